import re,shutil
def sub(p,a,b,n=1):
    s=open(p).read(); assert a in s,(p,a); open(p,'w').write(s.replace(a,b,n))
def between(p,a,b,new):
    s=open(p).read(); i=s.index(a); j=s.index(b,i) if b else len(s); open(p,'w').write(s[:i]+new+s[j:])
shutil.copytree('/tmp/stage/lookahead','src/synth/tree/lookahead')
S='src/synth/'
sub(S+'tree/lookahead/mod.rs','1 << 15','1 << 14')
sub(S+'options.rs',"    /// Another number may","    /// A tree's rounds of look-ahead before each coin. By default, the forecast decides.\n    pub lookahead: Option<usize>,\n    /// Another number may")
sub(S+'emit/search.rs',"    pub steps: SearchSteps,","    /// The most rounds of look-ahead before a coin.\n    pub lookahead: usize,\n    pub steps: SearchSteps,")
s=open(S+'emit/mod.rs').read()
s=s.replace("reflection: reflection(&fitted, options),","reflection: reflection(&fitted, options),\nlookahead: 0,").replace("reflection: reflection(fitted, options),","reflection: reflection(fitted, options),\nlookahead,").replace("tree_search(layout: Layout, fitted: &Fitted,","tree_search(layout: Layout, fitted: &Fitted, lookahead: usize,")
open(S+'emit/mod.rs','w').write(s)
sub(S+'network/mod.rs',"    /// See [`Node::Flag`].","""    /// The signal through a gate of its own, which nothing folds.
    pub fn buffer(&mut self, signal: Signal) -> Signal {
        self.lookup(Table::Rows(vec![vec![true]]), vec![signal])
    }

    /// See [`Node::Flag`].""")
p=S+'schedule/budget.rs'
sub(p,"    const FREE_WIDTH: usize;","    fn free_width(&self) -> usize;"); sub(p,"S::FREE_WIDTH","scripts.free_width()"); sub(p,"fit<S: Scripts>(scripts: &S,","fit(scripts: &impl Scripts,")
sub(S+'schedule/oracle.rs',"    const FREE_WIDTH: usize = 0;","    fn free_width(&self) -> usize {\n        0\n    }")
p=S+'tree/branching.rs'
sub(p,"    /// All that some option claims","""    /// The options that claim a resource.
    pub fn claiming(&self, resource: ResourceId) -> TruthTable {
        TruthTable::from_fn(self.option_count(), |it| self.claims(it).binary_search(&resource).is_ok())
    }

    /// All that some option claims""")
sub(p,"ResourceId};\n","ResourceId};\nuse crate::synth::lookup::TruthTable;\n")
between(S+'tree/flags.rs',"                let claims = |option| tree[id]","                flags[resource.index()].parity =","                let own = Parity::of(id, tree[id].claiming(resource));\n")
sub(S+'tree/space.rs',"    /// For each group, the rules that","""    /// Whether some option claims a resource that is contested.
    pub fn has_claims(&self) -> bool {
        self.branchings.iter().any(|group| !group.resources().is_empty())
    }

    /// For each group, the rules that""")
p=S+'tree/forecast.rs'
between(p,"    pub fn new(tree: &TreeSpace, watch","        let forecast =\n","    pub fn new(tree: &TreeSpace, Priors { priors, passes }: Priors) -> Self {\n")
sub(p,"        Ok(forecast)\n","        forecast\n"); sub(p,"priors::{self, Priors}","priors::Priors"); sub(p,"use crate::{Result, Watch};\n","")
p=S+'tree/writer.rs'
sub(p,"use super::openness","use super::lookahead::{Lookahead, LookaheadGates};\nuse super::openness")
sub(p,"/// Each batch of checks","""/// Any device has this many qubits.
const FREE_WIDTH: usize = 32;

/// A tree that looks ahead may take so many qubits for each search qubit. Scratch that is left as it
/// is halves the look-ahead's gates.
const LOOKAHEAD_WIDTH_FACTOR: usize = 16;

/// Each batch of checks""")
sub(p,"    pub order: &'a [RegisterVisit],\n","    pub order: &'a [RegisterVisit],\n    pub lookahead: Option<&'a Lookahead>,\n")
between(p,"    /// Any device has this many qubits.\n    const","    fn widest","""    fn free_width(&self) -> usize {
        FREE_WIDTH.max(self.lookahead.map_or(0, |_| LOOKAHEAD_WIDTH_FACTOR * self.tree.space.width()))
    }

""")
sub(p,"Self::FREE_WIDTH","FREE_WIDTH")
sub(p,"Self { tree, order, options, watch } = *self","Self { tree, order, lookahead, options, watch } = *self")
between(p,"        let mut writer = Writer","        for (place, visit)","""        let mut rules = tree.rules_by_group(order.first().map(|visit| visit.group));
        for rules in &mut rules {
            rules.retain(|&rule| !lookahead.is_some_and(|it| it.checks(rule)));
        }
        let lookahead = lookahead.map(|it| LookaheadGates::new(it, &tree.space));
        let mut writer = Writer { tree, options, budget, script, flags, decided, lookahead };
""")
between(p,"            writer.record(place, &sure);","        }\n        Ok(writer.script)","            writer.record(place, visit, &sure);\n")
sub(p,"    decided: Decided<'a>,\n","    decided: Decided<'a>,\n    lookahead: Option<LookaheadGates<'a>>,\n")
s=open(p).read(); s=re.sub(r"let needs =\s+Feasibility","let mut needs = Feasibility",s); open(p,'w').write(s)
sub(p,"            let (start, spilled)","""            if let Some(lookahead) = &self.lookahead {
                needs.iter_mut().zip(lookahead.needs(network, visit.group)).for_each(|(all, own)| all.extend(own));
            }
            let (start, spilled)""")
between(p,"    fn record(",None,"""    fn record(&mut self, place: usize, visit: &RegisterVisit, sure: &[ResourceId]) {
        let Self { options, budget, script, flags, decided, lookahead, .. } = self;
        script.in_stage(Stage::Claims, |script| {
            let complete = flags.record(script, place, budget.kept);
            flags.check(script, &complete, sure, (budget.scratch / 2).max(LEAST_BATCH));
        });
        if visit.bits.start == 0 {
            decided.add(visit.group);
            lookahead.iter_mut().for_each(|it| it.record(script, visit.group, options.level));
        }
    }
}
""")
p=S+'tree/mod.rs'
sub(p,"mod openness;","mod lookahead;\nmod openness;")
sub(p,"for each bit.\n","for each bit. With [`lookahead`], gates close more\n//! branches first.\n")
between(p,"use self::forecast","/// Orders are tried","""use self::forecast::CoinForecast;
use self::lookahead::Lookahead;
use self::priors::Priors;
use self::space::TreeSpace;
use self::writer::TreeScripts;
use super::emit::{self, Search};
use super::schedule::{self, AncillaBudget, Scripts};
use super::{Level, Options};
use crate::model::Model;
use crate::{Error, Result, Watch};

""")
between(p,"pub fn build(","    let mut random = ChaCha8Rng","""pub fn build(model: &Model, options: &Options, watch: &dyn Watch) -> Result<TreeSearch> {
    let tree = &TreeSpace::new(model);
    let priors = priors::of(tree, watch)?;
    let search = |order: &[RegisterVisit], lookahead: Option<&Lookahead>| {
        let fitted = schedule::fit(&TreeScripts { tree, order, lookahead, options, watch }, options)?;
        let rounds = lookahead.map_or(0, Lookahead::rounds);
        Ok(TreeSearch { search: emit::tree_search(tree.space.layout(), &fitted, rounds, options), order: order.to_vec() })
    };

    let random = &mut ChaCha8Rng::seed_from_u64(options.variant.into());
    let mut lookahead = match (options.lookahead, options.level) {
        (None, Level::Optimised) => Lookahead::by_forecast(tree, &priors.priors, random, watch)?,
        (None | Some(0), _) => None,
        (Some(rounds), _) => {
            let plain_order = || best_order(tree, &priors, options, watch);
            Some(Lookahead::with_rounds(tree, &priors.priors, rounds, plain_order, random, watch)?)
        }
    };
    // Where uncomputing all scratch is not enough to fit, it looks less far.
    while let Some(ahead) = lookahead.as_mut().filter(|it| it.rounds() > 0) {
        match search(&ahead.order, Some(ahead)) {
            Err(Error::TooFewQubits { .. }) => ahead.shorten(),
            result => return result,
        }
    }
    search(&best_order(tree, &priors, options, watch)?, None)
}

/// The order with the fewest CX in the whole search, as far as the forecast can tell.
fn best_order(tree: &TreeSpace, priors: &Priors, options: &Options, watch: &dyn Watch) -> Result<Vec<RegisterVisit>> {
    let forecast = CoinForecast::new(tree, priors);
""")
s=open(p).read(); s=s.replace("order: &order, options, watch }","order: &order, lookahead: None, options, watch }"); open(p,'w').write(s)
p=S+'tree/forecast.rs'
sub(p,"}: Priors)","}: &Priors)"); sub(p,".zip(&priors)",".zip(priors)"); sub(p,"passes: Vec<(GroupId, Vec<f64>)>) {","passes: &[(GroupId, Vec<f64>)]) {"); sub(p,"Filter { slot, others, passes }","Filter { slot, others, passes: passes.clone() }")
p=S+'tree/lookahead/mod.rs'
sub(p,"impl FnOnce(&mut ChaCha8Rng) ->","impl FnOnce() ->"); sub(p,"plain_order(random)","plain_order()")
sub('tests/it/synth/tree/mod.rs',"    variant: 0,","    lookahead: None,\n    variant: 0,")
sub('tests/it/synth/tree/mod.rs',"mod problems;","mod lookahead;\nmod problems;")
shutil.copy('/tmp/stage/lookahead_test.rs','tests/it/synth/tree/lookahead.rs')

//! The rules of inference: whether a statement follows for the [`Reason`] that is given.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Ground, Knowledge, Reason, Statement};
use crate::analysis::bdd::Bdd;
use crate::bits::ones;
use crate::model::ResourceId;
use crate::verify::kernel::logic::diagram::combine;
use crate::verify::kernel::logic::function::{Function, add};
use crate::verify::kernel::logic::span::{self, CONSTANT, Span};
use crate::verify::kernel::rules::PackingId;
use crate::verify::kernel::space::RegisterId;
use crate::verify::kernel::{Attempt, Failure, solutions};

/// How many solutions are listed for [`Reason::Solutions`], and the work that this may take.
const FEW_SOLUTIONS: [usize; 2] = [1 << 12, 1 << 24];

impl Knowledge<'_> {
    pub(super) fn follows(
        &mut self,
        statement: Statement,
        reason: &Reason,
        ground: Ground,
    ) -> Attempt<bool> {
        Ok(match (reason, statement) {
            (Reason::Solutions, Statement::Holds(f)) if ground == Ground::Solutions => {
                let list = || solutions::all(self.space, self.rules, FEW_SOLUTIONS, self.watch);
                let listed = self.solutions.get_or_insert_with(list).as_ref();
                listed.is_ok_and(|all| all.iter().all(|codes| self.functions.value(f, codes)))
            }
            (Reason::Propagation, _) => {
                let f = self.encode(ground, statement)?;
                self.add_lemma(ground, &[f])?
            }
            (Reason::Parity, Statement::Holds(f)) => {
                self.spans[ground as usize].implies(span::vector(&self.functions, !f))
            }
            (Reason::Product, Statement::Holds(f)) => {
                let is_known = |operand| self.is_known(Statement::Holds(operand));
                self.functions.operands(f).is_some_and(|both| both.into_iter().all(is_known))
            }
            (Reason::Diagram(premises), _) => {
                let (mut cases, mut premises) = (!self.diagram(statement)?, premises.iter());
                while !self.diagrams.is_empty(cases) {
                    let is_news = |it| !(matches!(it, Statement::Valid(_)) && self.is_known(it));
                    let Some(&premise) =
                        premises.find(|&&it| self.is_given(ground, it) && is_news(it))
                    else {
                        return Ok(false);
                    };
                    let premise = self.diagram(premise)?;
                    cases = self.diagrams.bdds.and(cases, premise);
                }
                true
            }
            (&Reason::Counting(id, _), Statement::Holds(f))
                if self.is_given(ground, Statement::Packing(id)) =>
            {
                self.counting(id, &[f])
                    .is_some_and(|[rule, _, f]| self.diagrams.bdds.and(rule, !f) == Bdd::FALSE)
            }
            (Reason::Counting(id, facts), Statement::Packing(own)) if *id == own => {
                let valid = self.rules.packings[id.index()]
                    .registers
                    .iter()
                    .map(|&id| Statement::Valid(id));
                valid.chain(facts.iter().map(|&f| Statement::Holds(f))).all(|it| self.is_known(it))
                    && self.counting(own, facts).is_some_and(|[rule, bound, facts]| {
                        let possible = self.diagrams.bdds.and(bound, facts);
                        self.diagrams.bdds.and(possible, !rule) == Bdd::FALSE
                    })
            }
            (Reason::Cases, Statement::Packing(id)) => {
                let packing = &self.rules.packings[id.index()];
                let is_covered = |resource: usize| {
                    let mut pairs = self.claimants[resource].iter().array_combinations();
                    self.is_known(Statement::Once(ResourceId::new(resource)))
                        || !self.rules.is_needed[resource]
                            && pairs.all(|[&a, &b]| self.is_known(Statement::Apart(id, a, b)))
                };
                packing.registers.iter().all(|&id| self.is_known(Statement::Valid(id)))
                    && packing.resources.clone().all(is_covered)
            }
            _ => false,
        })
    }

    /// Whether no candidate keeps the statement, which changes nothing that is known.
    pub fn is_impossible(&mut self, statement: Statement) -> Attempt<bool> {
        Ok(self.diagram(statement)? == Bdd::FALSE)
    }

    fn diagram(&mut self, statement: Statement) -> Attempt<Bdd> {
        if let Some(&diagram) = self.automata.get(&statement) {
            return Ok(diagram);
        }
        let diagram = self.new_diagram(statement)?;
        self.automata
            .extend((!matches!(statement, Statement::Holds(_))).then_some((statement, diagram)));
        Ok(diagram)
    }

    fn new_diagram(&mut self, statement: Statement) -> Attempt<Bdd> {
        if matches!(statement, Statement::Rule(id) if self.rules.rule(id).formula().is_some()) {
            let holds = self.function(statement)?;
            return self.new_diagram(Statement::Holds(holds));
        }
        let Self { space, rules, functions, diagrams, claims, .. } = self;
        match statement {
            Statement::Holds(f) => Ok(diagrams.of_function(functions, f)),
            Statement::Valid(id) => {
                let is_valid = functions.table(id, &self.valid[id.index()]);
                Ok(diagrams.of_function(functions, is_valid))
            }
            Statement::Rule(id) => {
                let rule = rules.rule(id);
                let moves = |progress: &_, id| {
                    let register = space.register(id);
                    let read = |row: &Option<Vec<_>>| {
                        Some(rule.read(progress, &register.variables, row.as_ref()?))
                    };
                    register.rows.iter().map(|row| read(row).filter(|it| !it.is_empty())).collect()
                };
                diagrams.of_automaton(&rule.registers, rule.start(), moves, |end| rule.holds(end))
            }
            Statement::Apart(packing, a, b) if a < b => {
                let inside = |it: &ResourceId| {
                    rules.packings[packing.index()].resources.contains(&it.index())
                };
                let moves = |taken: &Vec<ResourceId>, id: RegisterId| {
                    let read = |own: &Vec<ResourceId>| match id == a {
                        true => Some(own.iter().copied().filter(inside).collect()),
                        false => (!own.iter().any(|it| taken.contains(it))).then(Vec::new),
                    };
                    claims[id.index()].iter().map(read).collect()
                };
                diagrams.of_automaton(&[a, b], vec![], moves, |_| true)
            }
            Statement::Once(resource) => {
                let moves = |&count: &usize, id: RegisterId| {
                    let read = |own: &Vec<ResourceId>| count + usize::from(own.contains(&resource));
                    claims[id.index()]
                        .iter()
                        .map(|own| Some(read(own)).filter(|&it| it <= 1))
                        .collect()
                };
                let accepts = |&count: &usize| count == 1 || !rules.is_needed[resource.index()];
                diagrams.of_automaton(&self.claimants[resource.index()], 0, moves, accepts)
            }
            Statement::Apart(..) | Statement::Packing(_) => {
                Err(Failure::undecided("a statement has no diagram"))
            }
        }
    }

    /// Over a fresh variable for each independent parity: where the packing holds, where no more
    /// parities are odd than it has claims, and where all `facts` hold.
    fn counting(&mut self, id: PackingId, facts: &[Function]) -> Option<[Bdd; 3]> {
        let (resources, slack) = self.slack(id);
        let (slack, functions, bdds) = (slack?, &self.functions, &mut self.diagrams.bdds);
        // A variable's word comes after the tables, so what is left of a vector names its variables.
        let (mut span, first) =
            (self.spans[Ground::Known as usize].clone(), functions.table_words());
        let mut express = |span: &Span, f| {
            span.reduce(span::vector(functions, f)).iter().try_fold(
                Bdd::FALSE,
                |sum, &(word, bits)| {
                    let Some(word) = word.checked_sub(first).filter(|_| word != CONSTANT) else {
                        return (word == CONSTANT).then_some(!sum);
                    };
                    let variables =
                        ones(bits).map(|bit| self.space.width() as u32 + 64 * word + bit as u32);
                    Some(variables.fold(sum, |sum, variable| {
                        let variable = bdds.variable(variable);
                        bdds.xor(sum, variable)
                    }))
                },
            )
        };
        let mut parities = vec![];
        for (count, &resource) in (0_u32..).zip(&resources) {
            if express(&span, self.parities[resource]).is_none() {
                let variable = [(first + count / 64, 1 << (count % 64))];
                span.insert(add(&span::vector(functions, self.parities[resource]), &variable));
            }
            parities.push(express(&span, self.parities[resource])?);
        }
        let cone = functions.cone(facts, |f| functions.is_parity(f));
        let (leaves, inner): (Vec<_>, Vec<_>) =
            cone.into_iter().partition(|&f| functions.is_parity(f));
        let mut known: FxHashMap<_, _> =
            leaves.into_iter().map(|f| Some((f, express(&span, f)?))).collect::<Option<_>>()?;
        for f in inner {
            known.insert(f, combine(bdds, functions.form(f), &known));
        }

        // Entry i says that at least i parities are even.
        let (mut at_least, mut needed) = (vec![Bdd::FALSE; slack + 2], Bdd::TRUE);
        at_least[0] = Bdd::TRUE;
        for (&is_odd, &resource) in parities.iter().zip(&resources).rev() {
            for count in (1..at_least.len()).rev() {
                let just_reached = bdds.and(!is_odd, at_least[count - 1]);
                at_least[count] = bdds.or(at_least[count], just_reached);
            }
            needed =
                bdds.and(needed, if self.rules.is_needed[resource] { is_odd } else { Bdd::TRUE });
        }
        let exactly = bdds.and(at_least[slack], !at_least[slack + 1]);
        let facts = facts
            .iter()
            .fold(Bdd::TRUE, |all, f| bdds.and(all, known[&f.plain()] ^ f.is_negated()));
        Some([bdds.and(exactly, needed), at_least[slack], facts])
    }
}

//! Rules and resources as clauses, whose literals say that a group takes one of some options.
//!
//! Each clause follows from one rule or one resource. A rule that is a clause already, or that ties
//! two groups, is there whole. Of a wider one there is what it says of each pair of its groups, and
//! the rest if it is small.

use std::ops::{Index, Range};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::index::index_type;
use crate::model::GroupId;
use crate::synth::lookup::TruthTable;
use crate::synth::space::{GroupFunction, GroupRule, GroupSum, heaviest};
use crate::synth::tree::space::{ClaimRule, RuleId, TreeSpace};
use crate::{Result, Watch};

/// The most combinations of options that are listed for a rule on three groups or more.
const MOST_COMBINATIONS: usize = 256;

/// The steps that all listing may take. What is past that is not looked ahead on.
const EFFORT: usize = 1 << 24;

index_type! {
    /// A place in the list of literals.
    LiteralId
}

index_type! {
    /// A place in the list of clauses.
    ClauseId
}

index_type! {
    /// A place in the options of all groups, end to end.
    OptionId
}

pub struct Literal {
    pub group: GroupId,
    /// The options on which it holds. That is not all of them, nor none.
    pub table: TruthTable,
    /// The same options.
    pub options: SmallVec<[OptionId; 2]>,
    pub clauses: Vec<ClauseId>,
}

/// Two literals or more, each of another group.
type Clause = SmallVec<[LiteralId; 3]>;

#[derive(Default)]
pub struct Clauses {
    literals: Vec<Literal>,
    clauses: Vec<Clause>,
    /// For each group, its options and its literals.
    groups: Vec<(Range<usize>, Vec<LiteralId>)>,
    /// For each rule, whether its clauses say all that it does.
    is_whole: Vec<bool>,
    has_every_rule: bool,
}

struct Translator<'a> {
    tree: &'a TreeSpace<'a>,
    clauses: Clauses,
    known_literals: FxHashMap<GroupFunction, LiteralId>,
    known_clauses: FxHashSet<Clause>,
    effort_left: usize,
}

impl Clauses {
    pub fn new(tree: &TreeSpace, watch: &dyn Watch) -> Result<Self> {
        let groups = tree.branchings.iter().scan(0, |next, group| {
            Some((std::mem::replace(next, *next + group.option_count())..*next, vec![]))
        });
        let clauses = Self { groups: groups.collect(), has_every_rule: true, ..Self::default() };
        let (known_literals, known_clauses) = Default::default();
        let mut translator = Translator { tree, clauses, known_literals, known_clauses, effort_left: EFFORT };
        for rule in &tree.rules {
            watch.checkpoint()?;
            let groups = rule.groups();
            let is_whole = groups.len() > 1 && translator.add_rule(rule, &groups);
            translator.clauses.is_whole.push(is_whole);
            translator.clauses.has_every_rule &= is_whole || groups.len() < 2;
        }
        translator.add_resources(watch)?;
        Ok(translator.clauses)
    }

    pub fn has_whole(&self, rule: RuleId) -> bool {
        self.is_whole[rule.index()]
    }

    /// Whether each rule that ties groups together is there whole.
    pub fn has_every_rule(&self) -> bool {
        self.has_every_rule
    }

    /// The literals of all clauses.
    pub fn size(&self) -> usize {
        self.clauses.iter().map(|clause| clause.len()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[LiteralId]> {
        self.clauses.iter().map(|clause| &clause[..])
    }

    pub fn literals(&self) -> &[Literal] {
        &self.literals
    }

    pub fn group_ids(&self) -> impl ExactSizeIterator<Item = GroupId> + use<> {
        (0..self.groups.len()).map(GroupId::new)
    }

    pub fn options(&self, group: GroupId) -> impl ExactSizeIterator<Item = OptionId> + Clone + use<> {
        self.groups[group.index()].0.clone().map(OptionId::new)
    }

    pub fn literals_of(&self, group: GroupId) -> &[LiteralId] {
        &self.groups[group.index()].1
    }

    /// The options of its group on which a literal fails.
    pub fn excluded(&self, id: LiteralId) -> impl Iterator<Item = OptionId> {
        let Literal { group, table, .. } = &self[id];
        self.options(*group).enumerate().filter(|&(at, _)| !table.get(at)).map(|(_, option)| option)
    }
}

impl Index<LiteralId> for Clauses {
    type Output = Literal;

    fn index(&self, id: LiteralId) -> &Literal {
        &self.literals[id.index()]
    }
}

impl Index<ClauseId> for Clauses {
    type Output = [LiteralId];

    fn index(&self, id: ClauseId) -> &[LiteralId] {
        &self.clauses[id.index()]
    }
}

impl Translator<'_> {
    /// Says whether the clauses are the whole rule.
    fn add_rule(&mut self, rule: &GroupRule, groups: &[GroupId]) -> bool {
        if let Some(literals) = self.as_literals(rule) {
            return self.add(literals);
        }
        let options = |id: &GroupId| self.tree[*id].option_count();
        let combinations = groups.iter().map(options).fold(1, usize::saturating_mul);
        if groups.len() > 2 {
            let most_options = groups.iter().map(options).max().unwrap_or(0);
            let all_pairs = (groups.len() * most_options).pow(2).saturating_mul(size(rule));
            for pair in groups.iter().copied().array_combinations::<2>().take_while(|_| all_pairs <= EFFORT) {
                self.add_projection(rule, &pair);
            }
        }
        (groups.len() == 2 || combinations <= MOST_COMBINATIONS) && self.add_projection(rule, groups)
    }

    /// The rule's literals, if each of its alternatives is about one group.
    fn as_literals(&self, rule: &GroupRule) -> Option<Vec<GroupFunction>> {
        let GroupRule::Alternatives(alternatives) = rule else { return None };
        let literal = |sums: &Vec<GroupSum>| {
            let groups = sums.iter().flat_map(|sum| &sum.terms).map(|(group, _)| *group);
            let group = groups.dedup().at_most_one().ok()?.unwrap_or(GroupId(0));
            let holds = |option| sums.iter().all(|sum| sum.admits(sum.weights(group).map_or(0, |it| it[option])));
            Some((group, TruthTable::from_fn(self.tree[group].option_count(), holds)))
        };
        alternatives.iter().map(literal).collect()
    }

    /// For each way to decide all but the last of some groups, a clause for what that leaves the last.
    /// Says whether all of them were added.
    fn add_projection(&mut self, rule: &GroupRule, groups: &[GroupId]) -> bool {
        let (tree, (&last, others)) = (self.tree, groups.split_last().expect("there are two"));
        let count = |id: GroupId| tree[id].option_count();
        let steps = groups.iter().map(|&id| count(id)).fold(size(rule), usize::saturating_mul);
        let Some(effort_left) = self.effort_left.checked_sub(steps) else { return false };
        self.effort_left = effort_left;

        let options = |&id: &GroupId| (0..count(id)).map(move |option| (id, option));
        let mut has_all = true;
        for taken in others.iter().map(options).multi_cartesian_product() {
            let fits = |option| can_hold(tree, rule, &[&taken[..], &[(last, option)]].concat());
            let is_other = |&(id, option): &(_, _)| (id, TruthTable::from_fn(count(id), |it| it != option));
            let literals = taken.iter().map(is_other).chain([(last, TruthTable::from_fn(count(last), fits))]);
            has_all &= self.add(literals.collect());
        }
        has_all
    }

    /// No two groups claim a resource, and some group claims one that is needed.
    fn add_resources(&mut self, watch: &dyn Watch) -> Result<()> {
        let mut claims = vec![vec![]; self.tree.claim_rules.len()];
        for id in self.tree.group_ids() {
            for resource in self.tree[id].resources() {
                claims[resource.index()].push((id, self.tree[id].claiming(resource)));
            }
        }
        for (claims, rule) in claims.into_iter().zip(&self.tree.claim_rules) {
            watch.checkpoint()?;
            let Some(effort_left) = self.effort_left.checked_sub(16 * claims.len().pow(2)) else { break };
            self.effort_left = effort_left;
            for pair in claims.iter().array_combinations::<2>() {
                self.add(pair.map(|(id, table)| (*id, !table)).into());
            }
            if *rule != ClaimRule::Optional {
                self.add(claims);
            }
        }
        Ok(())
    }

    /// Says whether the clause is there now, or always holds. One on a single group is left out.
    fn add(&mut self, mut literals: Vec<GroupFunction>) -> bool {
        literals.sort_by_key(|(group, _)| *group);
        let either = |(a, first): GroupFunction, (b, second): GroupFunction| match a == b {
            true => Ok((a, !&(!&first).and(&!&second))),
            false => Err(((a, first), (b, second))),
        };
        let mut literals = literals.into_iter().coalesce(either).collect_vec();
        literals.retain(|(_, table)| table.constant() != Some(false));
        if literals.iter().any(|(_, table)| table.constant().is_some()) {
            return true;
        } else if literals.len() < 2 {
            return false;
        }
        let clause: Clause = literals.into_iter().map(|literal| self.literal(literal)).collect();
        if self.known_clauses.insert(clause.clone()) {
            let Clauses { literals, clauses, .. } = &mut self.clauses;
            clause.iter().for_each(|id| literals[id.index()].clauses.push(ClauseId::new(clauses.len())));
            clauses.push(clause);
        }
        true
    }

    fn literal(&mut self, function: GroupFunction) -> LiteralId {
        let Clauses { literals, groups, .. } = &mut self.clauses;
        *self.known_literals.entry(function).or_insert_with_key(|(group, table)| {
            let (id, (range, own)) = (LiteralId::new(literals.len()), &mut groups[group.index()]);
            let options = table.ones().map(|option| OptionId::new(range.start + option)).collect();
            literals.push(Literal { group: *group, table: table.clone(), options, clauses: vec![] });
            *own.push_mut(id)
        })
    }
}

/// The steps that [`can_hold`] takes.
fn size(rule: &GroupRule) -> usize {
    match rule {
        GroupRule::Alternatives(alternatives) => alternatives.iter().flatten().map(|sum| 1 + sum.terms.len()).sum(),
        GroupRule::Rows { columns, rows } => columns.len() * rows.len(),
    }
}

/// Whether the rule can hold where some groups take these options, going by the others' ranges. It is
/// exact if there are no others.
fn can_hold(tree: &TreeSpace, rule: &GroupRule, taken: &[(GroupId, usize)]) -> bool {
    let option = |group| taken.iter().find(|(id, _)| *id == group).map(|&(_, option)| option);
    match rule {
        GroupRule::Alternatives(alternatives) => {
            let is_in_reach = |sum: &GroupSum| {
                let (low, high) = sum.terms.iter().fold((0, 0), |(low, high), (group, weights)| match option(*group) {
                    Some(option) => (low + weights[option], high + weights[option]),
                    None => (low, high + heaviest(weights)),
                });
                match sum.is_negated {
                    true => low < sum.least || sum.most < high,
                    false => low.max(sum.least) <= high.min(sum.most),
                }
            };
            alternatives.iter().any(|sums| sums.iter().all(is_in_reach))
        }
        GroupRule::Rows { columns, rows } => rows.iter().any(|row| {
            columns.iter().zip(row).all(|(&(group, place), value)| {
                option(group).is_none_or(|option| tree.space.group(group).option(option)[place] == *value)
            })
        }),
    }
}

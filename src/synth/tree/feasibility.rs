//! Whether a rule can still be kept, if the group at hand takes a given option.
//!
//! The groups that are decided count as they are, and the rest as whatever suits. So the answer
//! never turns a solution away, and at a rule's last group it is exact.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::space::{RuleId, TreeSpace};
use crate::model::{GroupId, Value};
use crate::synth::lookup::TruthTable;
use crate::synth::network::{Network, Number, Signal};
use crate::synth::schedule::RunningTotal;
use crate::synth::script::{Script, Stage};
use crate::synth::space::{GroupRule, GroupSum, GroupTerm};

/// An AND. Functions of one register stay tables, so that several of them cost one lookup.
#[derive(Clone, Default)]
struct Condition {
    tables: BTreeMap<GroupId, TruthTable>,
    signals: Vec<Signal>,
}

impl Condition {
    fn of(signals: Vec<Signal>) -> Self {
        Self { signals, ..Self::default() }
    }

    fn on(group: GroupId, table: TruthTable) -> Self {
        match table.constant() {
            Some(value) => Self::of(vec![Signal::constant(value)]),
            None => Self { tables: [(group, table)].into(), ..Self::default() },
        }
    }

    fn is_false(&self) -> bool {
        self.signals.contains(&Signal::FALSE)
    }

    fn and(&mut self, other: Self) {
        self.signals.extend(other.signals.into_iter().filter(|&of| of != Signal::TRUE));
        for (group, table) in other.tables {
            let both = match self.tables.remove(&group) {
                Some(own) => own.and(&table),
                None => table,
            };
            self.tables.insert(group, both);
        }
    }
}

/// What the groups decided so far have left for the rules.
pub struct Decided<'a> {
    groups: Vec<bool>,
    /// For the terms of a sum, a total and the groups that are in it.
    totals: FxHashMap<&'a [GroupTerm], (RunningTotal, FxHashSet<GroupId>)>,
}

impl Decided<'_> {
    pub fn new(tree: &TreeSpace) -> Self {
        Self { groups: vec![false; tree.branchings.len()], totals: FxHashMap::default() }
    }

    pub fn add(&mut self, group: GroupId) {
        self.groups[group.index()] = true;
    }

    fn has(&self, group: GroupId) -> bool {
        self.groups[group.index()]
    }
}

pub struct Feasibility<'a, 'b> {
    pub tree: &'a TreeSpace<'a>,
    pub group: GroupId,
    pub decided: &'b mut Decided<'a>,
    pub network: &'b mut Network,
    /// A total is brought up to date here, when it is first needed.
    pub script: &'b mut Script,
}

impl<'a> Feasibility<'a, '_> {
    /// For each option, signals that are all 1 if the rules can still be kept.
    pub fn of(mut self, rules: &[RuleId]) -> Vec<Vec<Signal>> {
        let mut conditions = vec![Condition::default(); self.tree[self.group].option_count()];
        for &rule in rules {
            conditions.iter_mut().zip(self.of_rule(rule)).for_each(|(all, one)| all.and(one));
        }
        conditions.into_iter().map(|condition| self.signals(condition)).collect()
    }

    fn of_rule(&mut self, rule: RuleId) -> Vec<Condition> {
        let mut ways = vec![vec![]; self.tree[self.group].option_count()];
        match &self.tree.rules[rule.index()] {
            GroupRule::Alternatives(alternatives) => {
                for sums in alternatives {
                    let mut conditions = vec![Condition::default(); ways.len()];
                    for sum in sums {
                        // Where the sum is a must, every visit so far has kept it within its bounds.
                        let is_kept = alternatives.len() == 1 && !sum.is_negated;
                        let own =
                            self.of_sum(sum, if is_kept { sum.most.max(0) } else { i64::MAX });
                        conditions.iter_mut().zip(own).for_each(|(all, one)| all.and(one));
                    }
                    ways.iter_mut().zip(conditions).for_each(|(ways, way)| ways.push(way));
                }
            }
            GroupRule::Rows { columns, rows } => ways = self.of_rows(columns, rows),
        }
        ways.into_iter().map(|ways| self.any(ways)).collect()
    }

    /// The decided groups are known to weigh `limit` at most.
    fn of_sum(&mut self, sum: &'a GroupSum, limit: i64) -> Vec<Condition> {
        let (group, decided) = (self.group, &*self.decided);
        let earlier = sum.terms.iter().filter(|(id, _)| decided.has(*id)).collect_vec();
        let (behind, ahead) =
            (sum.span(|id| decided.has(id)), sum.span(|id| !decided.has(id) && id != group));
        // An inequation can fail only if no later group can move the sum, or move it far enough.
        let (early, late) = if sum.is_negated { (0, ahead) } else { (ahead, 0) };
        let (own, options, mut total) =
            (sum.weights(group), 0..self.tree[group].option_count(), None);
        let condition = |option| {
            let weight = own.map_or(0, |weights| weights[option]);
            let (least, most) =
                ((sum.least - weight - early).max(0), (sum.most - weight - late).min(behind));
            let inside = match earlier[..] {
                _ if least > most => Condition::of(vec![Signal::FALSE]),
                _ if least == 0 && most == behind => Condition::default(),
                [(id, weights)] => {
                    let fits = |option| (least..=most).contains(&weights[option]);
                    Condition::on(*id, TruthTable::from_fn(weights.len(), fits))
                }
                _ => {
                    let total = total.get_or_insert_with(|| self.total(sum, limit));
                    Condition::of(self.network.is_within(total, least as u128, most as u128))
                }
            };
            if sum.is_negated { self.negation(inside) } else { inside }
        };
        options.map(condition).collect()
    }

    /// What the decided groups add to a sum.
    fn total(&mut self, sum: &'a GroupSum, limit: i64) -> Number {
        let Decided { groups, totals } = &mut *self.decided;
        let (total, added) = totals.entry(&sum.terms).or_default();
        for (id, weights) in
            sum.terms.iter().filter(|(id, _)| groups[id.index()] && added.insert(*id))
        {
            let network = &mut Network::new();
            let addend = network.weight_of(&self.tree.space.register(*id), weights);
            self.script
                .in_stage(Stage::Sums, |script| total.add(script, network, &addend, limit as u128));
        }
        total.read(self.network)
    }

    /// For each option, the rows that agree with it, as conditions on the decided groups.
    fn of_rows(
        &mut self,
        columns: &[(GroupId, usize)],
        rows: &[Vec<Value>],
    ) -> Vec<Vec<Condition>> {
        let space = &self.tree.space;
        let own = columns.iter().positions(|(id, _)| *id == self.group).collect_vec();
        let earlier = columns.iter().positions(|(id, _)| self.decided.has(*id));
        let earlier = earlier.collect_vec();
        let pick = |row: &[Value], from: &[usize]| from.iter().map(|&at| row[at]).collect_vec();
        let parts = rows.iter().map(|row| (pick(row, &own), pick(row, &earlier)));
        let parts = parts.unique().into_group_map();
        let agreement = |values: &Vec<Value>| {
            let mut condition = Condition::default();
            for (&at, &value) in earlier.iter().zip(values) {
                let (id, place) = columns[at];
                let agrees = |option: usize| space.group(id).option(option)[place] == value;
                condition
                    .and(Condition::on(id, TruthTable::from_fn(space.option_count(id), agrees)));
            }
            condition
        };
        let places = own.iter().map(|&at| columns[at].1).collect_vec();
        let ways = |option: &[Value]| {
            parts.get(&pick(option, &places)).into_iter().flatten().map(agreement).collect()
        };
        space.group(self.group).options().map(ways).collect()
    }

    fn any(&mut self, mut ways: Vec<Condition>) -> Condition {
        ways.retain(|way| !way.is_false());
        if ways.len() == 1 {
            return ways.remove(0);
        }
        let mut none = Condition::default();
        for way in ways {
            none.and(self.negation(way));
        }
        self.negation(none)
    }

    fn negation(&mut self, mut condition: Condition) -> Condition {
        if condition.signals.is_empty() && condition.tables.len() == 1 {
            let (group, table) = condition.tables.pop_first().expect("there is one");
            return Condition::on(group, !&table);
        }
        let signals = self.signals(condition);
        Condition::of(vec![!self.network.all(signals)])
    }

    fn signals(&mut self, Condition { tables, mut signals }: Condition) -> Vec<Signal> {
        for (group, table) in tables {
            signals.push(self.network.function_of(&self.tree.space.register(group), &table));
        }
        signals
    }
}

//! Whether a requirement can still be met, if the group at hand takes a given option.
//!
//! The groups that are decided count as they are, and the rest as whatever suits. So the answer
//! never turns a solution away, and at a requirement's last group it is exact.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::accumulator::Accumulator;
use super::logic::{Formula, Formulas};
use super::registers::SearchWires;
use super::requirement::{Bound, Requirement};
use super::space::TreeSpace;
use crate::model::{GroupId, Value};
use crate::synth::Stage;
use crate::synth::script::Script;
use crate::synth::truth_table::TruthTable;

/// An AND. Functions of one register stay tables, so that several of them cost one lookup.
#[derive(Clone, Default)]
pub struct Proviso {
    tables: BTreeMap<GroupId, TruthTable>,
    formulas: Vec<Formula>,
}

impl Proviso {
    fn of(formulas: Vec<Formula>) -> Self {
        Self { formulas, ..Self::default() }
    }

    fn on(group: GroupId, table: TruthTable) -> Self {
        match table.constant() {
            Some(value) => Self::of(vec![Formula::of(value)]),
            None => Self { tables: [(group, table)].into(), ..Self::default() },
        }
    }

    fn is_false(&self) -> bool {
        self.formulas.contains(&Formula::FALSE)
    }

    pub fn and(&mut self, other: Self) {
        self.formulas.extend(other.formulas.into_iter().filter(|&of| of != Formula::TRUE));
        for (group, table) in other.tables {
            let both = match self.tables.remove(&group) {
                Some(own) => own.and(&table),
                None => table,
            };
            self.tables.insert(group, both);
        }
    }
}

/// What the groups decided so far have left for the requirements.
pub struct Past {
    is_decided: Vec<bool>,
    /// By requirement, alternative and bound: a sum, and the groups that are in it.
    totals: FxHashMap<[usize; 3], (Accumulator, FxHashSet<GroupId>)>,
}

impl Past {
    pub fn new(space: &TreeSpace) -> Self {
        Self { is_decided: vec![false; space.groups.len()], totals: FxHashMap::default() }
    }

    pub fn decide(&mut self, group: GroupId) {
        self.is_decided[group.index()] = true;
    }
}

pub struct Prospects<'a> {
    pub space: &'a TreeSpace,
    pub group: GroupId,
    pub past: &'a mut Past,
    pub registers: &'a mut SearchWires,
    pub logic: &'a mut Formulas,
    /// A sum is brought up to date here, when it is first needed.
    pub script: &'a mut Script,
}

impl Prospects<'_> {
    /// For each option, the condition under which requirement number `id` can still be met.
    pub fn of(&mut self, id: usize) -> Vec<Proviso> {
        let mut ways = vec![vec![]; self.space[self.group].option_count()];
        match &self.space.requirements[id] {
            Requirement::Alternatives(alternatives) => {
                for (way, bounds) in alternatives.iter().enumerate() {
                    let mut conditions = vec![Proviso::default(); ways.len()];
                    for (place, bound) in bounds.iter().enumerate() {
                        // Where the bound is a must, every visit so far has kept the sum within it.
                        let is_kept = alternatives.len() == 1 && !bound.is_negated;
                        let limit = if is_kept { bound.most.max(0) } else { i64::MAX };
                        let own = self.of_bound(bound, [id, way, place], limit);
                        conditions.iter_mut().zip(own).for_each(|(all, one)| all.and(one));
                    }
                    ways.iter_mut().zip(conditions).for_each(|(ways, way)| ways.push(way));
                }
            }
            Requirement::Rows { columns, rows } => ways = self.of_rows(columns, rows),
        }
        ways.into_iter().map(|ways| self.any(ways)).collect()
    }

    fn of_bound(&mut self, bound: &Bound, key: [usize; 3], limit: i64) -> Vec<Proviso> {
        let (group, is_decided) = (self.group, &self.past.is_decided);
        let earlier = bound.terms.iter().filter(|(id, _)| is_decided[id.index()]).collect_vec();
        let behind = bound.span(|id| is_decided[id.index()]);
        let ahead = bound.span(|id| !is_decided[id.index()] && id != group);
        // An inequation can fail only if no later group can move the sum, or move it far enough.
        let (early, late) = if bound.is_negated { (0, ahead) } else { (ahead, 0) };
        let (own, options) = (bound.weights(group), 0..self.space[group].option_count());
        let condition = |option| {
            let weight = own.map_or(0, |weights| weights[option]);
            let (least, most) = (bound.least - weight - early, bound.most - weight - late);
            let inside = match earlier[..] {
                _ if least.max(0) > most.min(behind) => Proviso::of(vec![Formula::FALSE]),
                _ if least <= 0 && behind <= most => Proviso::default(),
                [(id, weights)] => {
                    let fits = |option| (least..=most).contains(&weights[option]);
                    Proviso::on(*id, TruthTable::from_fn(weights.len(), fits))
                }
                _ => {
                    let (total, added) = self.past.totals.entry(key).or_default();
                    let label = std::mem::replace(&mut self.script.label, Stage::Sums.into());
                    for (id, weights) in earlier.iter().filter(|(id, _)| added.insert(*id)) {
                        total.add(self.script, &self.registers.prefix(*id, 0), weights, limit);
                    }
                    self.script.label = label;
                    Proviso::of(total.is_within(self.logic, least, most))
                }
            };
            if bound.is_negated { self.negation(inside) } else { inside }
        };
        options.map(condition).collect()
    }

    /// For each option, the rows that agree with it, as conditions on the decided groups.
    fn of_rows(&mut self, columns: &[(GroupId, usize)], rows: &[Vec<Value>]) -> Vec<Vec<Proviso>> {
        let space = self.space;
        let own = columns.iter().positions(|(id, _)| *id == self.group).collect_vec();
        let earlier = columns.iter().positions(|(id, _)| self.past.is_decided[id.index()]);
        let earlier = earlier.collect_vec();
        let pick = |row: &[Value], from: &[usize]| from.iter().map(|&at| row[at]).collect_vec();
        let parts = rows.iter().map(|row| (pick(row, &own), pick(row, &earlier)));
        let parts = parts.unique().into_group_map();
        let agreement = |values: &Vec<Value>| {
            let mut condition = Proviso::default();
            for (&at, &value) in earlier.iter().zip(values) {
                let (id, place) = columns[at];
                let agrees = |option: usize| space[id].rows[option][place] == value;
                condition.and(Proviso::on(id, TruthTable::from_fn(space[id].rows.len(), agrees)));
            }
            condition
        };
        let places = own.iter().map(|&at| columns[at].1).collect_vec();
        let ways = |option: &Vec<Value>| {
            parts.get(&pick(option, &places)).into_iter().flatten().map(agreement).collect()
        };
        space[self.group].rows.iter().map(ways).collect()
    }

    fn any(&mut self, mut ways: Vec<Proviso>) -> Proviso {
        ways.retain(|way| !way.is_false());
        if ways.len() == 1 {
            return ways.remove(0);
        }
        let mut none = Proviso::default();
        for way in ways {
            none.and(self.negation(way));
        }
        self.negation(none)
    }

    fn negation(&mut self, mut condition: Proviso) -> Proviso {
        if condition.formulas.is_empty() && condition.tables.len() == 1 {
            let (group, table) = condition.tables.pop_first().expect("there is one");
            return Proviso::on(group, !&table);
        }
        let formulas = self.formulas(condition);
        Proviso::of(vec![!self.logic.all(formulas)])
    }

    pub fn formulas(&mut self, Proviso { tables, mut formulas }: Proviso) -> Vec<Formula> {
        for (group, table) in tables {
            formulas.push(self.registers.prefix(group, 0).formula(self.logic, &table));
        }
        formulas
    }
}

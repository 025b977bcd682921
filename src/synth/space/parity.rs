//! Parities: XORs of functions of single groups. They are the leaves of an oracle's network.

use std::collections::hash_map::Entry;
use std::ops::{BitXor, Not};

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use crate::model::GroupId;
use crate::synth::lookup::TruthTable;

/// A function of one group's options.
pub type GroupFunction = (GroupId, TruthTable);

/// A function has one form as a parity, so equal parities are equal functions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parity {
    /// The value when every group takes its first option.
    pub constant: bool,
    /// In order of their groups. Each table is 0 on the first option, and not on all of them.
    pub parts: Vec<GroupFunction>,
}

impl Parity {
    pub fn constant(value: bool) -> Self {
        Self { constant: value, parts: vec![] }
    }

    /// `function` has a value for each option of the group.
    pub fn of(group: GroupId, function: TruthTable) -> Self {
        let constant = function.get(0);
        let table = if constant { !&function } else { function };
        let parts = if table.constant().is_none() { vec![(group, table)] } else { vec![] };
        Self { constant, parts }
    }

    pub fn sum<'a>(parities: impl IntoIterator<Item = &'a Self>) -> Self {
        parities.into_iter().fold(Self::default(), |sum, parity| &sum ^ parity)
    }

    /// The AND of parities that are all constant, or all functions of the same one group.
    pub fn product(parities: &[Self]) -> Self {
        let Some((group, first)) = parities.first().and_then(|parity| parity.parts.first()) else {
            return Self::constant(parities.iter().all(|parity| parity.constant));
        };
        let holds = |option| parities.iter().all(|it| it.constant ^ it.parts[0].1.get(option));
        Self::of(*group, TruthTable::from_fn(first.point_count(), holds))
    }

    pub fn as_constant(&self) -> Option<bool> {
        self.parts.is_empty().then_some(self.constant)
    }

    /// The first coordinate that is not 0, where the constant comes last.
    fn pivot(&self) -> Option<Pivot> {
        match self.parts.first() {
            Some((group, table)) => table.ones().next().map(|option| Pivot::Option(*group, option)),
            None => self.constant.then_some(Pivot::Constant),
        }
    }
}

impl BitXor for &Parity {
    type Output = Parity;

    fn bitxor(self, other: Self) -> Parity {
        let pairs = self.parts.iter().merge_join_by(&other.parts, |a, b| a.0.cmp(&b.0));
        let parts = pairs.filter_map(|pair| match pair {
            EitherOrBoth::Left(part) | EitherOrBoth::Right(part) => Some(part.clone()),
            EitherOrBoth::Both((group, a), (_, b)) => (a != b).then(|| (*group, a ^ b)),
        });
        Parity { constant: self.constant ^ other.constant, parts: parts.collect() }
    }
}

impl Not for Parity {
    type Output = Self;

    fn not(self) -> Self {
        Self { constant: !self.constant, ..self }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Pivot {
    Option(GroupId, usize),
    Constant,
}

/// The XORs of some parities. It only answers whether a parity is one of them: its reduced rows
/// would give a small puzzle's solution away, and never reach a circuit.
#[derive(Default)]
pub struct Span {
    rows: FxHashMap<Pivot, Parity>,
}

impl Span {
    /// Adds the parity, and returns whether it was new.
    pub fn insert(&mut self, mut rest: Parity) -> bool {
        while let Some(pivot) = rest.pivot() {
            match self.rows.entry(pivot) {
                Entry::Occupied(row) => rest = &rest ^ row.get(),
                Entry::Vacant(place) => {
                    place.insert(rest);
                    return true;
                }
            }
        }
        false
    }
}

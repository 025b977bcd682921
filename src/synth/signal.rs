//! Signals: the bits that checks are made from. Each is an XOR of functions of single groups.

use std::collections::hash_map::Entry;
use std::fmt;
use std::ops::{BitXor, Not};

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::truth_table::TruthTable;
use crate::model::GroupId;

/// A function of one group's options.
pub type Part = (GroupId, TruthTable);

/// A function has one form as a signal, so equal signals are equal functions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signal {
    /// The value when every group takes its first option.
    pub constant: bool,
    /// In order of their groups. Each table is 0 on the first option, and not on all of them.
    pub parts: Vec<Part>,
}

impl Signal {
    /// `function` has a value for each option of the group.
    pub fn of(group: GroupId, function: TruthTable) -> Self {
        let constant = function.get(0);
        let table = if constant { !&function } else { function };
        let parts = if table.constant().is_none() { vec![(group, table)] } else { vec![] };
        Self { constant, parts }
    }

    pub fn sum<'a>(signals: impl IntoIterator<Item = &'a Self>) -> Self {
        signals.into_iter().fold(Self::default(), |sum, signal| &sum ^ signal)
    }

    /// The AND of signals that are all constant, or all functions of the same one group.
    pub fn product(signals: &[Self]) -> Self {
        let Some((group, first)) = signals.first().and_then(|signal| signal.parts.first()) else {
            return Self { constant: signals.iter().all(|signal| signal.constant), parts: vec![] };
        };
        let holds = |option| signals.iter().all(|it| it.constant ^ it.parts[0].1.get(option));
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

impl BitXor for &Signal {
    type Output = Signal;

    fn bitxor(self, other: Self) -> Signal {
        let pairs = self.parts.iter().merge_join_by(&other.parts, |a, b| a.0.cmp(&b.0));
        let parts = pairs.filter_map(|pair| match pair {
            EitherOrBoth::Left(part) | EitherOrBoth::Right(part) => Some(part.clone()),
            EitherOrBoth::Both((group, a), (_, b)) => (a != b).then(|| (*group, a ^ b)),
        });
        Signal { constant: self.constant ^ other.constant, parts: parts.collect() }
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        Self { constant: !self.constant, ..self }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", u8::from(self.constant))?;
        self.parts.iter().try_for_each(|(group, table)| write!(f, " ^ g{}[{table}]", group.0))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Pivot {
    Option(GroupId, usize),
    Constant,
}

/// The XORs of some signals. It only answers whether a signal is one of them: its reduced rows
/// would give a small puzzle's solution away, and never reach a circuit.
#[derive(Default)]
pub struct Span {
    rows: FxHashMap<Pivot, Signal>,
}

impl Span {
    /// Adds the signal, and returns whether it was new.
    pub fn insert(&mut self, mut rest: Signal) -> bool {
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

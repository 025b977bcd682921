//! Adds up phases that depend on the same values, however far apart they are.
//!
//! The phases of a relative-phase Toffoli then cancel against those of its uncomputation, and those
//! of an exact Toffoli in H, T and CX against each other.

use rustc_hash::FxHashMap;

use super::history::{Factors, History, Name};
use super::ops::{Control, Controls, Op, Turn};
use crate::circuit::Qubit;

/// How many of the latest phases on a wire a flip of it looks at.
const MAX_RECENT: usize = 8;

/// The most controls of a phase that is split in two, to meet one with a negated control.
const MAX_SPLIT: usize = 3;

pub fn cancel(ops: Vec<Op>, width: usize) -> Vec<Op> {
    let mut merger = Merger {
        history: History::new(width),
        merged: Vec::with_capacity(ops.len()),
        places: FxHashMap::default(),
        recent: vec![Vec::new(); width],
    };
    for op in ops {
        match op {
            Op::Phase { controls: condition, turn } => merger.turn(&condition, turn),
            Op::Flip { controls, target } => merger.flip(controls, target),
            Op::Branch { target, .. } => {
                merger.history.forget(target);
                merger.recent[target.index()].clear();
                merger.merged.push(op);
            }
        }
    }
    merger.merged.retain(|op| !matches!(op, Op::Phase { turn: Turn::ZERO, .. }));
    merger.merged
}

struct Merger {
    history: History,
    merged: Vec<Op>,
    /// The one op that holds all the phase on each set of values, and how it negates them.
    places: FxHashMap<Name, (usize, Factors)>,
    /// For each wire, the conditions of the phases that were turned since it last changed.
    recent: Vec<Vec<Controls>>,
}

impl Merger {
    fn turn(&mut self, condition: &[Control], turn: Turn) {
        if condition.is_empty() {
            return;
        }
        let factors = self.history.factors(condition);
        let (place, known) = self.places.entry(self.history.hash(&factors)).or_insert_with(|| {
            self.merged.push(Op::Phase { controls: condition.into(), turn: Turn::ZERO });
            (self.merged.len() - 1, factors.clone())
        });
        let place = *place;
        if *known != factors {
            let is_odd = |&control: &Control| !known.contains(&self.history.factor(control));
            let odd = condition.iter().position(is_odd).filter(|_| condition.len() <= MAX_SPLIT);
            return self.turn_by_parts(condition, odd, turn);
        }
        let total = self.total_at(place);
        *total = (*total + turn).snapped();
        for control in condition {
            let recent = &mut self.recent[control.qubit().index()];
            if recent.len() == MAX_RECENT {
                recent.remove(0);
            }
            recent.push(condition.into());
        }
    }

    /// Meets the other polarity of one control, as (1 − x)·rest = rest − x·rest.
    fn turn_by_parts(&mut self, condition: &[Control], odd: Option<usize>, turn: Turn) {
        let mut controls = Controls::from(condition);
        let is_repeated = |pair: &[Name]| pair[0].unsigned() == pair[1].unsigned();
        let has_repeats = self.history.factors(condition).windows(2).any(is_repeated);
        let Some(odd) = odd.filter(|_| !has_repeats) else {
            return self.merged.push(Op::Phase { controls, turn });
        };
        controls[odd] = !controls[odd];
        self.turn(&controls, -turn);
        controls.remove(odd);
        self.turn(&controls, turn);
    }

    fn total_at(&mut self, place: usize) -> &mut Turn {
        match &mut self.merged[place] {
            Op::Phase { turn, .. } => turn,
            _ => unreachable!("only phases have their places noted"),
        }
    }

    /// The place of the phase on this condition's present values, unless it has cancelled, and
    /// whether its polarities are the same.
    fn find(&mut self, condition: &[Control]) -> Option<(usize, bool)> {
        let factors = self.history.factors(condition);
        let (place, known) = self.places.get(&self.history.hash(&factors))?;
        let (place, is_alike) = (*place, *known == factors);
        (*self.total_at(place) != Turn::ZERO).then_some((place, is_alike))
    }

    /// A phase on the target's old value moves to its new one if it meets another there. That uses
    /// old = new + c − 2·new·c, where c is the product of the controls.
    fn flip(&mut self, controls: Controls, target: Qubit) {
        let recent = std::mem::take(&mut self.recent[target.index()]);
        let pending: Vec<_> = recent
            .into_iter()
            .filter_map(|condition| {
                Some((self.find(&condition).filter(|found| found.1)?.0, condition))
            })
            .collect();
        self.history.flip(&controls, target);
        self.merged.push(Op::Flip { controls: controls.clone(), target });
        for (place, condition) in pending {
            let excludes = |&control: &Control| condition.contains(&!control);
            if self.find(&condition).is_none() || controls.iter().any(excludes) {
                continue;
            }
            let turn = std::mem::take(self.total_at(place));
            let mut with_controls = condition.clone();
            with_controls
                .extend(controls.iter().copied().filter(|control| !condition.contains(control)));
            self.turn(&condition, turn);
            self.turn(&with_controls, -(turn + turn));
            with_controls.retain(|control| control.qubit() != target);
            self.turn(&with_controls, turn);
        }
    }
}

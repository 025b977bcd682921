//! Adds up phases that depend on the same values, however far apart they are.
//!
//! The phases of a relative-phase Toffoli then cancel against those of its uncomputation, and those
//! of an exact Toffoli in H, T and CX against each other.

use rustc_hash::FxHashMap;

use super::history::{History, Product};
use super::ops::{Control, Controls, Op, Turn};
use crate::circuit::Qubit;

/// How many of the latest phases on a wire a flip of it looks at.
const MAX_RECENT: usize = 8;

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
    /// The one op that holds all the phase on each product.
    places: FxHashMap<Product, usize>,
    /// For each wire, the conditions of the phases that were turned since it last changed.
    recent: Vec<Vec<Controls>>,
}

impl Merger {
    fn turn(&mut self, condition: &[Control], turn: Turn) {
        let place = *self.places.entry(self.history.product(condition)).or_insert_with(|| {
            self.merged.push(Op::Phase { controls: condition.into(), turn: Turn::ZERO });
            self.merged.len() - 1
        });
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

    fn total_at(&mut self, place: usize) -> &mut Turn {
        match &mut self.merged[place] {
            Op::Phase { turn, .. } => turn,
            _ => unreachable!("only phases have their places noted"),
        }
    }

    /// The place of the phase on this condition's present values, unless it has cancelled.
    fn find(&mut self, condition: &[Control]) -> Option<usize> {
        let place = *self.places.get(&self.history.product(condition))?;
        (*self.total_at(place) != Turn::ZERO).then_some(place)
    }

    /// A phase on the target's old value moves to its new one if it meets another there. That uses
    /// old = new + c − 2·new·c, where c is the product of the controls.
    fn flip(&mut self, controls: Controls, target: Qubit) {
        let recent = std::mem::take(&mut self.recent[target.index()]);
        let pending: Vec<_> = recent
            .into_iter()
            .filter_map(|condition| Some((self.find(&condition)?, condition)))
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
            if !with_controls.is_empty() {
                self.turn(&with_controls, turn);
            }
        }
    }
}

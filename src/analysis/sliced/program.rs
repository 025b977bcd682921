//! Flips as Toffolis on planes, and the loop that runs them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};
use smallvec::SmallVec;

use super::plane::{Plane, WORDS};
use crate::analysis::ops::{Control, Op};
use crate::index::index_type;

index_type! {
    /// A plane of a [`Program`].
    PlaneId
}

/// Plane `q` is qubit `q`. A plane of ones follows those, and then planes that start as zeros.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub code: Vec<Toffoli>,
    pub ones: PlaneId,
    pub plane_count: usize,
    /// Planes that are zero between flips, for the ANDs of many controls.
    scratch: Vec<PlaneId>,
}

/// `target ^= controls[0] & controls[1]`. One shape for every gate keeps branches out of the loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Toffoli {
    pub controls: [Operand; 2],
    pub target: PlaneId,
}

/// A control as the loop reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub plane: PlaneId,
    /// All ones for a negated control, and otherwise zero.
    pub negation: u32,
}

pub(super) type Operands = SmallVec<[Operand; 6]>;

impl From<PlaneId> for Operand {
    fn from(plane: PlaneId) -> Self {
        Self { plane, negation: 0 }
    }
}

impl From<Control> for Operand {
    fn from(control: Control) -> Self {
        Self { plane: PlaneId(control.qubit().0), negation: if control.value() { 0 } else { !0 } }
    }
}

impl Program {
    /// The flips among the ops.
    pub fn new(ops: &[Op], width: usize) -> Self {
        let (ones, plane_count) = (PlaneId::new(width), width + 1);
        let mut program = Self { code: Vec::new(), ones, plane_count, scratch: Vec::new() };
        for op in ops {
            if let Op::Flip { controls, target } = op {
                let controls: Operands = controls.iter().map(|&control| control.into()).collect();
                program.push(&controls, PlaneId(target.0));
            }
        }
        program
    }

    /// Runs the flips on one plane for each qubit.
    pub fn apply(&self, planes: &mut Vec<Plane>, simd: Level) {
        assert_eq!(planes.len(), self.ones.index(), "each qubit has a plane");
        planes.push(Plane::ONES);
        planes.resize(self.plane_count, Plane::ZEROS);
        dispatch!(simd, simd => self.run(simd, planes));
        planes.truncate(self.ones.index());
    }

    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, planes: &mut [Plane]) {
        for &Toffoli { controls: [a, b], target } in &self.code {
            let (not_a, not_b) = (negation(simd, a), negation(simd, b));
            for start in (0..WORDS).step_by(8) {
                let both = (load(simd, &planes[a.plane.index()], start) ^ not_a)
                    & (load(simd, &planes[b.plane.index()], start) ^ not_b);
                let target = &mut planes[target.index()];
                (load(simd, target, start) ^ both).store_slice(&mut target.0[start..start + 8]);
            }
        }
    }

    pub(super) fn new_plane(&mut self) -> PlaneId {
        self.plane_count += 1;
        PlaneId::new(self.plane_count - 1)
    }

    /// XORs the AND of any number of controls into `target`.
    pub(super) fn push(&mut self, controls: &[Operand], target: PlaneId) {
        match *controls {
            [] => self.push(&[self.ones.into()], target),
            [a] => self.push(&[a, self.ones.into()], target),
            [a, b] => self.code.push(Toffoli { controls: [a, b], target }),
            [a, b, ref rest @ ..] => {
                let both = self.scratch.pop().unwrap_or_else(|| self.new_plane());
                self.push(&[a, b], both);
                self.push(&[&[both.into()], rest].concat(), target);
                self.push(&[a, b], both);
                self.scratch.push(both);
            }
        }
    }

    /// Drops the code that the outputs do not depend on.
    pub(super) fn keep_only(&mut self, outputs: impl Iterator<Item = PlaneId>) {
        let mut is_needed = vec![false; self.plane_count];
        outputs.for_each(|plane| is_needed[plane.index()] = true);
        self.code.reverse();
        self.code.retain(|Toffoli { controls, target }| {
            let keep = is_needed[target.index()];
            controls.iter().for_each(|control| is_needed[control.plane.index()] |= keep);
            keep
        });
        self.code.reverse();
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &Plane, start: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &plane.0[start..start + 8])
}

#[inline(always)]
fn negation<S: Simd>(simd: S, control: Operand) -> u64x8<S> {
    u32x16::splat(simd, control.negation).bitcast()
}

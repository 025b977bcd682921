//! The planes of one cache-sized batch of basis states, and the loop that runs a stretch on them.

use std::ops::Index;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};

use super::{Operand, PlaneId, Stretch, Toffoli};
use crate::analysis::plane::{Plane, WORDS};

pub struct Tile<'a> {
    stretch: &'a Stretch,
    planes: Vec<Plane>,
    simd: Level,
}

impl<'a> Tile<'a> {
    pub fn new(stretch: &'a Stretch, simd: Level) -> Self {
        let mut planes = vec![Plane::ZEROS; stretch.plane_count];
        planes[stretch.ones().index()] = Plane::ONES;
        Self { stretch, planes, simd }
    }

    /// Runs the stretch. `input` gives the plane of the wire at each place in [`Stretch::wires`].
    pub fn run<'p>(&mut self, input: impl Fn(usize) -> &'p Plane) {
        dispatch!(self.simd, simd => self.run_with(simd, input));
    }

    #[inline(always)]
    fn run_with<'p, S: Simd>(&mut self, simd: S, input: impl Fn(usize) -> &'p Plane) {
        let planes = &mut self.planes[..];
        let (wires, rest) = planes.split_at_mut(self.stretch.wires.len());
        for (place, plane) in wires.iter_mut().enumerate() {
            *plane = *input(place);
        }
        rest[1..].fill(Plane::ZEROS);

        for &Toffoli { controls: [a, b], target } in &self.stretch.code {
            let (not_a, not_b) = (negation(simd, a), negation(simd, b));
            for start in (0..WORDS).step_by(8) {
                let both = (load(simd, &planes[a.plane.index()], start) ^ not_a)
                    & (load(simd, &planes[b.plane.index()], start) ^ not_b);
                let target = &mut planes[target.index()];
                (load(simd, target, start) ^ both).store_slice(&mut target.0[start..start + 8]);
            }
        }
    }
}

impl Index<PlaneId> for Tile<'_> {
    type Output = Plane;

    fn index(&self, plane: PlaneId) -> &Plane {
        &self.planes[plane.index()]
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

//! The planes that a stretch runs on, for one cache-sized batch of basis states.

use std::ops::Index;

use fearless_simd::{Level, Simd, dispatch};

use super::plane::Plane;
use super::program::PlaneId;
use super::stretch::Stretch;
use crate::analysis::ops::Turn;

pub struct Tile<'a> {
    stretch: &'a Stretch,
    planes: Vec<Plane>,
    simd: Level,
}

impl<'a> Tile<'a> {
    pub fn new(stretch: &'a Stretch, simd: Level) -> Self {
        let mut planes = vec![Plane::ZEROS; stretch.program.plane_count];
        planes[stretch.program.ones.index()] = Plane::ONES;
        Self { stretch, planes, simd }
    }

    /// Runs the stretch. `input` gives the plane of the wire at each place in [`Stretch::wires`].
    pub fn run<'p>(&mut self, input: impl Fn(usize) -> &'p Plane) {
        dispatch!(self.simd, simd => self.run_with(simd, input));
    }

    #[inline(always)]
    fn run_with<'p, S: Simd>(&mut self, simd: S, input: impl Fn(usize) -> &'p Plane) {
        let (wires, rest) = self.planes.split_at_mut(self.stretch.wires.len());
        for (place, plane) in wires.iter_mut().enumerate() {
            *plane = *input(place);
        }
        rest[1..].fill(Plane::ZEROS);
        self.stretch.program.run(simd, &mut self.planes);
    }

    /// Runs the stretch in place, on one plane for each qubit of the circuit.
    pub fn apply(&mut self, planes: &mut [Plane]) {
        let Stretch { wires, changed, negated, .. } = self.stretch;
        self.run(|place| &planes[wires[place].index()]);
        changed.iter().for_each(|&(wire, plane)| planes[wire.index()] = self[plane]);
        negated.iter().for_each(|wire| planes[wire.index()] = !planes[wire.index()]);
    }

    /// The phase that the last run gave a lane.
    pub fn phase(&self, lane: usize) -> Turn {
        let turned = self.stretch.dials.iter().filter(|&&(plane, _)| self[plane].get(lane));
        turned.fold(Turn::ZERO, |total, &(_, turn)| total + turn)
    }
}

impl Index<PlaneId> for Tile<'_> {
    type Output = Plane;

    fn index(&self, plane: PlaneId) -> &Plane {
        &self.planes[plane.index()]
    }
}

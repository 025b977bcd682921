//! Proposes ways to read a circuit as an amplitude amplification, for the simulator and the prover.
//!
//! `period` finds the loop. `cut` looks in one round of it for the preparation and its inverse, among
//! the gates as they are written. Where the inverse is spelt in another way, or a transpiler has
//! merged and reordered the parts, `layers` sorts the lifted ops, and `borders` gives back to each
//! layer what has crossed its border.
//!
//! Every [`Proposal`] has the circuit's own outcomes: it only regroups the gates. That its parts are
//! an oracle and a reflection is a guess, which its user has to check.

mod borders;
mod cut;
mod layered;
mod layers;
mod period;

use std::cmp::Reverse;
use std::iter::once_with;

use itertools::Itertools;

pub use self::cut::{Cut, Mirrored};
use self::layered::Untrimmed;
pub use self::layered::{Layered, Section};
use self::period::Loop;
pub use self::period::{repeated_ending, repeated_middle};
use super::{Expander, Lifter, lift, lift_loop};
use crate::Watch;
use crate::analysis::ops::Op;
use crate::circuit::{Qubit, Unitary};

/// The most gates that are held while cuts are looked for.
const MAX_GATES: usize = 1 << 23;

/// The most gates in one round of a loop and around it, if it is to be lifted as a loop.
const MAX_LOOP_GATES: usize = 1 << 21;

/// The most gates that are lifted one by one. Lifted ops take a quarter of the room.
const MAX_LIFTED_GATES: usize = 1 << 24;
const MAX_UNROLLED_GATES: usize = 1 << 19;

/// A long circuit is lifted to its end only if it starts like a search within so many ops.
const TRIAL_OPS: usize = 1 << 13;

pub enum Proposal {
    Mirrored(Mirrored),
    Layered(Layered),
}

pub struct Recogniser<'a> {
    pub unitaries: &'a [&'a Unitary],
    pub expander: &'a Expander<'a>,
    /// For each qubit, whether it is part of an outcome.
    pub is_observed: &'a [bool],
    /// How many gates there is memory for.
    pub room: usize,
    /// An interruption ends the proposals.
    pub watch: &'a dyn Watch,
}

impl<'a> Recogniser<'a> {
    /// The likeliest come first, and each is worked out only when it is asked for.
    pub fn proposals(&self) -> impl Iterator<Item = Proposal> {
        let loops = self.loops();
        let longest = loops[0].clone();
        let as_written = loops.into_iter().flat_map(|it| {
            let (mirrored, others) = self.cut(&it);
            let layered =
                others.into_iter().filter_map(|cut| Untrimmed::of_cut(&cut, self.expander));
            mirrored.into_iter().map(Proposal::Mirrored).chain(self.trim(layered))
        });
        // Unrolling a loop that ends the circuit seldom shows more, so a long one is not worth it.
        let is_rolled = longest.times >= period::MANY_ROUNDS && longest.tail.is_empty();
        let most = if is_rolled { MAX_UNROLLED_GATES } else { MAX_LIFTED_GATES };
        let as_loop = once_with(move || self.lift_as_loop(&longest));
        let lifted = as_loop.chain(once_with(move || self.lift_whole(most))).flatten();
        let lifted = lifted.filter_map(|runs| Untrimmed::of_runs(&runs, self.width()));
        as_written.chain(self.trim(lifted))
    }

    /// The cuts that the proposals start from, in their order. They leave every gate as it is written.
    pub fn cuts(&self) -> impl Iterator<Item = Cut> {
        self.loops().into_iter().flat_map(|it| {
            let (mirrored, others) = self.cut(&it);
            mirrored.into_iter().map(|it| it.cut).chain(others)
        })
    }

    /// The whole circuit as a preparation. That fits any circuit, so it is not among the proposals.
    pub fn without_iterations(&self) -> Option<Mirrored> {
        let all = self.unitaries.iter().copied();
        self.fits(all.clone(), MAX_GATES).then(|| Mirrored::whole(self.expander.flatten(all)))
    }

    fn width(&self) -> usize {
        self.is_observed.len()
    }

    fn fits<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>, most: usize) -> bool {
        self.expander.size(unitaries).applied <= most.min(self.room) as f64
    }

    /// Gates at the end that touch no observed qubit may finish the last iteration, or only tidy the
    /// qubit that kicks the phase back. So there is a loop with them and one without.
    fn loops(&self) -> Vec<Loop<'a>> {
        let is_unobserved = |unitary: &&&Unitary| {
            let is_aside = |qubits: &[Qubit]| qubits.iter().all(|it| !self.is_observed[it.index()]);
            match unitary {
                Unitary::Gate(gate) => is_aside(&gate.qubits()),
                Unitary::Call(call) => is_aside(&call.qubits),
            }
        };
        let all = self.unitaries.len();
        let ends = [all, all - self.unitaries.iter().rev().take_while(is_unobserved).count()];
        let loops =
            ends.into_iter().dedup().map(|end| Loop::of(&self.unitaries[..end], self.expander));
        loops.sorted_by_key(|it| Reverse(it.times)).collect()
    }

    /// Those that are mirrored, and the others.
    fn cut(&self, circuit: &Loop) -> (Vec<Mirrored>, Vec<Cut>) {
        if self.watch.checkpoint().is_err() || !self.fits(circuit.opening(), MAX_GATES) {
            return Default::default();
        }
        cut::propose(circuit, self.is_observed, self.expander)
    }

    fn trim(&self, layers: impl Iterator<Item = Untrimmed>) -> impl Iterator<Item = Proposal> {
        layers.flat_map(|layers| layers.trimmings(self.watch)).map(Proposal::Layered)
    }

    /// Runs of lifted ops, each repeated so many times. Most rounds of the loop are never lifted.
    fn lift_as_loop(&self, circuit: &Loop) -> Option<Vec<(Vec<Op>, u64)>> {
        let body = circuit.body.iter().collect_vec();
        let parts = [circuit.head, &body, circuit.tail];
        let once = parts.iter().copied().flatten().copied();
        (circuit.times >= period::MANY_ROUNDS && self.fits(once, MAX_LOOP_GATES)).then_some(())?;
        let parts = parts.map(|part| self.expander.unroll(part.iter().copied()));
        // A round that ends the circuit ends with a whole iteration. Any other may end in mid-Toffoli.
        if circuit.tail.is_empty() {
            let [head, body, _] = parts.map(|ops| lift(ops, self.width()));
            return Some(vec![(head, 1), (body, circuit.times)]);
        }
        let parts = lift_loop(parts.each_ref().map(Vec::as_slice), self.width())?;
        let partition = layers::registers_of(parts.iter().flatten(), self.width())?;
        let [head, body, tail] = layers::align(parts, &partition);
        Some(vec![(head, 1), (body, circuit.times - 3), (tail, 1)])
    }

    /// One run of lifted ops, unless their start shows that they are no search.
    fn lift_whole(&self, most: usize) -> Option<Vec<(Vec<Op>, u64)>> {
        let gates = self.expander.size(self.unitaries.iter().copied()).applied;
        (gates <= most.min(self.room.saturating_mul(4)) as f64).then_some(())?;
        let (mut lifter, mut is_promising) = (Lifter::new(self.width()), None);
        for chunk in self.unitaries.chunks(1 << 10) {
            self.watch.checkpoint().ok()?;
            // One call may hold all the gates, so the trial cannot wait for the end of a chunk.
            self.expander.for_each_op(chunk.iter().copied(), |op| match is_promising {
                Some(true) => lifter.push(&op),
                Some(false) => {}
                None => {
                    lifter.push(&op);
                    let start = lifter.ops().get(..TRIAL_OPS);
                    is_promising = start.map(|it| layered::starts_like_a_search(it, self.width()));
                }
            });
            (is_promising != Some(false)).then_some(())?;
        }
        Some(vec![(lifter.finish().ops, 1)])
    }
}

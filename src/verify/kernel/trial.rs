//! Runs a marker on single candidates, and compares what happens with the model.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use num_complex::Complex64;

use super::lower::MATRIX_ERROR;
use super::marker::{Marker, MarkerFacts};
use super::rules::Rules;
use super::space::CandidateSpace;
use super::{Attempt, Claim, Condition, Failure, Flaw, ProofMethod, solutions};
use crate::Watch;
use crate::analysis::ops::{Control, Op, Turn};
use crate::bits::ones;
use crate::circuit::Qubit;

const MAX_AMPLITUDES: usize = 1 << 12;

/// Distinct basis states, each with its amplitude.
pub type State = Vec<(FixedBitSet, Complex64)>;

pub struct Trial<'a> {
    marker: &'a Marker,
    claim: &'a Claim<'a>,
    /// The phase of the candidates that are no solutions, and that of the solutions with the first.
    plain: Option<Turn>,
    marked: Option<(Turn, Vec<bool>)>,
    /// How many solutions were seen, and the most that a phase or a state was off by.
    solutions: u64,
    error: f64,
}

impl<'a> Trial<'a> {
    pub fn new(marker: &'a Marker, claim: &'a Claim) -> Self {
        Self { marker, claim, plain: None, marked: None, solutions: 0, error: 0.0 }
    }

    /// The work for one candidate, roughly in nanoseconds.
    pub fn cost(marker: &Marker, space: &CandidateSpace) -> u64 {
        let (ops, branches) = (marker.ops.len(), marker.ops.iter().any(Op::is_branch));
        (8 * space.width() + if branches { 256 * ops } else { ops / 16 }) as u64
    }

    /// Rule *Exhaustion*: every candidate comes back as it was, with one of two phases. Each that has
    /// the second phase is a solution, and they are as many as the solutions.
    pub(super) fn exhaust(mut self, rules: &Rules) -> Attempt<MarkerFacts> {
        self.run(self.claim.space.candidates(), false)?;
        let all = solutions::count(&self.claim.space, rules, self.solutions + 1, self.claim.watch)?;
        Failure::unless(all == self.solutions, "some solution is not marked").map(|()| self.marks())
    }

    /// What is shown, once every solution and every other phase was judged.
    pub(super) fn marks(&self) -> MarkerFacts {
        let phase =
            self.marked.as_ref().zip(self.plain).map(|((marked, _), plain)| *marked - plain);
        MarkerFacts {
            method: ProofMethod::Exhaustive,
            phase,
            error: self.marker.error + self.error,
        }
    }

    /// Fails on the first candidate that goes wrong. Only if it is `thorough` does it look at those
    /// with the plain phase, to see whether one is a solution.
    pub fn run(
        &mut self,
        candidates: impl Iterator<Item = Vec<bool>>,
        thorough: bool,
    ) -> Attempt<()> {
        let branches = self.marker.ops.iter().any(Op::is_branch);
        for batch in &candidates.chunks(if branches { 1 } else { 64 }) {
            let batch = batch.collect_vec();
            let turns = self.phases(&batch)?;
            // A global phase is free, so the commonest one is judged first, and taken to be right.
            let counts = turns.iter().counts();
            let unjudged =
                batch.iter().zip(&turns).filter(|it| thorough || Some(*it.1) != self.plain);
            for (bits, &turn) in unjudged.sorted_by_key(|it| (Reverse(counts[it.1]), *it.1)) {
                self.judge(bits, turn)?;
            }
        }
        Ok(())
    }

    /// The phase of each of at most 64 candidates. It fails if one does not come back as it was.
    pub fn phases(&mut self, batch: &[Vec<bool>]) -> Attempt<Vec<Turn>> {
        self.claim.watch.checkpoint()?;
        if self.marker.ops.iter().any(Op::is_branch) {
            return batch.iter().map(|bits| self.simulate(bits)).collect();
        }
        let mut planes = vec![0; self.marker.width];
        for (bit, qubit) in self.claim.search.iter().enumerate() {
            planes[qubit.index()] =
                batch.iter().rfold(0, |plane, bits| plane << 1 | u64::from(bits[bit]));
        }
        self.on_planes(&planes, batch.len())
    }

    /// The search bits in one lane of some planes.
    pub(super) fn lane(&self, planes: &[u64], lane: usize) -> Vec<bool> {
        self.claim.search.iter().map(|qubit| planes[qubit.index()] >> lane & 1 == 1).collect()
    }

    /// The phase of each of the first `lanes` basis states, of which each qubit has a plane of bits.
    pub(super) fn on_planes(&self, start: &[u64], lanes: usize) -> Attempt<Vec<Turn>> {
        let (mut planes, mut turns, mut eighths) =
            (start.to_vec(), vec![Turn::ZERO; 64], [0_u64; 3]);
        for op in &self.marker.ops {
            let plane =
                |it: &Control| planes[it.qubit().index()] ^ u64::from(!it.value()).wrapping_neg();
            let fires = op.controls().iter().map(plane).fold(!0, |all, plane| all & plane);
            match *op {
                Op::Flip { target, .. } => planes[target.index()] ^= fires,
                Op::Phase { turn, .. } if let Some(amount) = turn.as_eighths() => {
                    for place in ones(amount) {
                        eighths[place..]
                            .iter_mut()
                            .fold(fires, |carry, bit| carry & std::mem::replace(bit, *bit ^ carry));
                    }
                }
                Op::Phase { turn, .. } => ones(fires).for_each(|lane| turns[lane] += turn),
                Op::Branch { .. } => {
                    return Err(Failure::undecided("the oracle's gates make superpositions"));
                }
            }
        }
        for (qubit, (before, after)) in start.iter().zip(planes).enumerate() {
            if let Some(lane) = ones(before ^ after).next().filter(|&lane| lane < lanes) {
                return Err(self.changes(Qubit::new(qubit), &self.lane(start, lane)));
            }
        }
        let counted =
            |lane: usize| eighths.iter().rfold(0, |sum, bit| sum << 1 | (bit >> lane & 1) as u8);
        Ok((0..lanes).map(|lane| turns[lane] + Turn::eighths(counted(lane))).collect())
    }

    fn simulate(&mut self, bits: &[bool]) -> Attempt<Turn> {
        let ones = self.claim.search.iter().zip(bits).filter(|it| *it.1).map(|it| *it.0);
        let start = basis_state(ones, self.marker.width);
        let (mut state, dropped) = evolve(start.clone(), &self.marker.ops, self.claim.watch)?;
        let factor = state.extract_if(.., |it| it.0 == start[0].0).map(|it| it.1).sum();
        let astray = state.iter().map(|it| it.1.norm_sqr()).sum::<f64>().sqrt();
        let likeliest = state.iter().max_by(|a, b| a.1.norm().total_cmp(&b.1.norm()));
        if astray > self.claim.tolerance + self.marker.error + dropped
            && let Some(changed) =
                likeliest.and_then(|it| it.0.symmetric_difference(&start[0].0).next())
        {
            return Err(self.changes(Qubit::new(changed), bits));
        }
        // Unlike errors in the phases, those of different candidates could add up in one state.
        let candidates = (self.claim.space.width() as f64 / 2.0).exp2();
        self.error = self.error.max(candidates * (astray + dropped));
        Ok(Turn::of_factor(factor))
    }

    pub fn tolerance(&self) -> f64 {
        self.claim.tolerance + 2.0 * self.marker.error
    }

    /// Takes in a candidate's phase, and returns whether it is a solution.
    pub(super) fn judge(&mut self, bits: &[bool], turn: Turn) -> Attempt<bool> {
        let is_solution = self.claim.space.is_solution(bits);
        self.solutions += u64::from(is_solution);
        let due = match is_solution {
            true => self.marked.get_or_insert_with(|| (turn, bits.to_vec())).0,
            false => *self.plain.get_or_insert(turn),
        };
        let distance = |a: Turn, b: Turn| (a - b).angle().radians().abs();
        if distance(turn, due) > self.tolerance() {
            let by = distance(turn, due);
            let deed = match is_solution {
                true => format!("gives two solutions phases that differ by {by:?}"),
                false if turn - due == Turn::HALF => {
                    "flips the sign of a candidate that is no solution".into()
                }
                false => format!("applies the phase {by:?} to a candidate that is no solution"),
            };
            return Err(self.refuted(deed, bits));
        }
        self.error = self.error.max(distance(turn, due));
        match (&self.marked, self.plain) {
            (Some((marked, solution)), Some(plain))
                if distance(*marked, plain) <= self.tolerance() =>
            {
                Err(self.refuted("does not mark a solution".into(), solution))
            }
            _ => Ok(is_solution),
        }
    }

    fn changes(&self, qubit: Qubit, bits: &[bool]) -> Failure {
        let name = self.claim.names(&[qubit]);
        let deed = match self.claim.search.contains(&qubit) {
            true => format!("changes the search qubit {name}"),
            false => format!("leaves the ancilla {name} dirty: it is not uncomputed"),
        };
        self.refuted(deed, bits)
    }

    fn refuted(&self, deed: String, bits: &[bool]) -> Failure {
        let flaw = Flaw::new(Condition::Oracle, format!("the oracle {deed}"));
        Failure::Refuted(Flaw { counterexample: Some(self.claim.counterexample(bits)), ..flaw })
    }
}

/// What the ops make of a state, and the size of the amplitudes that were dropped as cancelled.
pub fn evolve(mut state: State, ops: &[Op], watch: &dyn Watch) -> Attempt<(State, f64)> {
    let mut dropped = 0.0;
    for op in ops {
        watch.checkpoint()?;
        let fires = |bits: &FixedBitSet| {
            op.controls().iter().all(|it| bits[it.qubit().index()] == it.value())
        };
        let mut moved = vec![];
        for (bits, amplitude) in state.iter_mut().filter(|(bits, _)| fires(bits)) {
            match op {
                Op::Phase { turn, .. } => *amplitude *= turn.factor(),
                Op::Flip { target, .. } => bits.toggle(target.index()),
                Op::Branch { matrix, target, .. } => {
                    let (value, mut other) = (usize::from(bits[target.index()]), bits.clone());
                    other.toggle(target.index());
                    moved.push((other, *amplitude * matrix.0[1 - value][value]));
                    *amplitude *= matrix.0[value][value];
                }
            }
        }
        if !moved.is_empty() {
            let all = state.into_iter().chain(moved).sorted_by(|a, b| a.0.cmp(&b.0));
            state = all
                .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) })
                .collect();
            dropped += state
                .extract_if(.., |it| it.1.norm() < MATRIX_ERROR)
                .map(|it| it.1.norm())
                .sum::<f64>();
            Failure::unless(
                state.len() <= MAX_AMPLITUDES,
                "gates that should keep basis states make a vast superposition",
            )?;
        }
    }
    Ok((state, dropped))
}

/// The basis state of `width` qubits in which just these are 1.
pub fn basis_state(ones: impl IntoIterator<Item = Qubit>, width: usize) -> State {
    let mut bits = FixedBitSet::with_capacity(width);
    bits.extend(ones.into_iter().map(Qubit::index));
    vec![(bits, Complex64::ONE)]
}

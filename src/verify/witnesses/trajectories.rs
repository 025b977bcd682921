//! Runs an oracle that measures on some candidates at once, as a device would.
//!
//! However its measurements fall, a right oracle changes nothing but the signs of the solutions. So
//! one run that ends otherwise shows a flaw.

use std::iter::once;

use fixedbitset::FixedBitSet;
use itertools::{Itertools, chain};
use num_bigint::BigUint;
use num_complex::Complex64;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{only_flaws, probes};
use crate::Watch;
use crate::analysis::{GateCounts, Inliner};
use crate::circuit::{Circuit, ClassicalRegisterId, Gate, Instruction, Qubit};
use crate::verify::failure::{Attempt, Condition, Failure, Flaw};
use crate::verify::kernel::trial::{State, basis_state, evolve};
use crate::verify::kernel::{Claim, lower};

/// A missing correction shows in every other run.
const RUNS: usize = 16;

/// The most gates that one call is expanded to.
const MAX_GATES: usize = 1 << 20;

/// A smaller change in an amplitude, as a part of it, is put down to rounding.
const TOLERANCE: f64 = 1e-4;

/// Fails with the flaw, if it finds one in an oracle that should apply a phase. Any `control` is 1.
pub fn against_measurements(
    circuit: &Circuit,
    control: Option<Qubit>,
    claim: &Claim,
) -> Attempt<()> {
    only_flaws(|| {
        let (space, solutions) = (&claim.space, probes::solutions(claim, None)?);
        let mut near = solutions.iter().flat_map(|it| probes::neighbours(space, it));
        let mut any = probes::random(space);
        for seed in 0..RUNS {
            let solutions = solutions.iter().take(8).cloned();
            let candidates = chain!(any.by_ref().take(24), near.by_ref().take(32), solutions);
            check_run(circuit, &candidates.unique().collect_vec(), control, claim, seed as u64)?;
        }
        Ok(())
    })
}

fn check_run(
    circuit: &Circuit,
    candidates: &[Vec<bool>],
    control: Option<Qubit>,
    claim: &Claim,
    seed: u64,
) -> Attempt<()> {
    let state_of = |bits: &Vec<bool>| {
        let ones = claim.search.iter().zip(bits).filter(|it| *it.1).map(|it| *it.0);
        basis_state(ones.chain(control), circuit.qubit_count())
    };
    let start = candidates.iter().flat_map(state_of).collect_vec();
    let mut run = Trajectory {
        circuit,
        counts: GateCounts::new(circuit),
        state: start.clone(),
        bits: FixedBitSet::with_capacity(circuit.bit_count()),
        random: ChaCha8Rng::seed_from_u64(seed),
        watch: claim.watch,
    };
    run.instructions(&circuit.body)?;

    // With the solutions' signs taken out, all should have come back with one phase.
    let unsigned = |((basis, _), bits): (&(FixedBitSet, _), &Vec<bool>)| {
        let end: Complex64 = run.state.iter().filter(|it| it.0 == *basis).map(|it| it.1).sum();
        if claim.space.is_solution(bits) { -end } else { end }
    };
    let ends = start.iter().zip(candidates).map(unsigned).collect_vec();
    let are_near = |a: &Complex64, b: &Complex64| (a - b).norm() < TOLERANCE;
    let phases = ends.iter().map(|end| Complex64::cis(end.arg()));
    let commonest = phases.max_by_key(|phase| ends.iter().filter(|it| are_near(it, phase)).count());
    let is_odd = |end| commonest.is_some_and(|phase| !are_near(end, &phase));
    let Some(odd) = ends.iter().position(is_odd) else { return Ok(()) };
    let message = "for some outcomes of its measurements, the oracle changes more than the signs of the \
                   solutions; check its erasures and their corrections";
    let counterexample = Some(claim.counterexample(&candidates[odd]));
    Err(Failure::Refuted(Flaw { counterexample, ..Flaw::new(Condition::Oracle, message) }))
}

/// One run, in which each measurement falls at random. The state keeps the norm that it starts with.
struct Trajectory<'a> {
    circuit: &'a Circuit,
    counts: GateCounts,
    state: State,
    bits: FixedBitSet,
    random: ChaCha8Rng,
    watch: &'a dyn Watch,
}

impl Trajectory<'_> {
    fn instructions(&mut self, instructions: &[Instruction]) -> Attempt<()> {
        for instruction in instructions {
            match *instruction {
                Instruction::Apply(ref unitary) => {
                    Failure::unless(
                        self.counts.total([unitary]) <= MAX_GATES.into(),
                        "it has too many gates",
                    )?;
                    let gates = Inliner::new(self.circuit, once(unitary)).into_gates(&self.counts);
                    gates.iter().try_for_each(|gate| self.gate(gate))?;
                }
                Instruction::Measure(qubit, bit) => {
                    let outcome = self.measure(qubit);
                    self.bits.set(bit.index(), outcome);
                }
                Instruction::Reset(qubit) if self.measure(qubit) => self.gate(&Gate::X(qubit))?,
                Instruction::Reset(_) => {}
                Instruction::If(ref it) => {
                    let register = self.value(it.register);
                    let read = it.bit.map(|bit| register.bit(bit as u64).into());
                    let holds = read.unwrap_or(register) == it.value;
                    self.instructions(if holds { &it.body } else { &it.otherwise })?;
                }
            }
        }
        Ok(())
    }

    fn gate(&mut self, gate: &Gate) -> Attempt<()> {
        match *gate {
            Gate::And(a, b, target) => self.apply(&Gate::and_spelling(a, b, target)),
            Gate::Erase(a, b, target) => {
                self.apply(&[Gate::H(target)])?;
                if self.measure(target) {
                    self.apply(&[Gate::Cz(a, b), Gate::X(target)])
                } else {
                    Ok(())
                }
            }
            _ => self.apply(std::slice::from_ref(gate)),
        }
    }

    fn apply(&mut self, gates: &[Gate]) -> Attempt<()> {
        (self.state, _) =
            evolve(std::mem::take(&mut self.state), &lower::lower(gates).0, self.watch)?;
        Ok(())
    }

    fn measure(&mut self, qubit: Qubit) -> bool {
        let mut weights = [0.0; 2];
        for (basis, amplitude) in &self.state {
            weights[usize::from(basis[qubit.index()])] += amplitude.norm_sqr();
        }
        let total = weights[0] + weights[1];
        let outcome = self.random.random::<f64>() * total < weights[1];
        self.state.retain(|(basis, _)| basis[qubit.index()] == outcome);
        let scale = (total / weights[usize::from(outcome)]).sqrt();
        self.state.iter_mut().for_each(|(_, amplitude)| *amplitude *= scale);
        outcome
    }

    fn value(&self, register: ClassicalRegisterId) -> BigUint {
        let (before, from) = self.circuit.classical_registers.split_at(register.index());
        let start: usize = before.iter().map(|it| it.size).sum();
        let bits = (start..start + from[0].size).rev().map(|bit| u8::from(self.bits[bit]));
        bits.fold(BigUint::ZERO, |value, bit| (value << 1) + bit)
    }
}

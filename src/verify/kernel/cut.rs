//! Reads a circuit as a preparation and equal iterations.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Attempt, Claim, Failure, promises};
use crate::Watch;
use crate::analysis::{GateCounts, Inlined, Inliner};
use crate::circuit::{Circuit, Gate, Instruction, Qubit, Unitary};

/// The most gates in a part.
const MAX_GATES: usize = 6 << 20;

/// How many gates each part has, not counting idle ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cut {
    pub preparation: usize,
    pub oracle: usize,
    pub diffuser: usize,
}

/// None of their gates makes a promise.
pub struct Parts {
    pub preparation: Vec<Gate>,
    pub oracle: Vec<Gate>,
    pub diffuser: Vec<Gate>,
    pub iterations: BigUint,
}

/// The circuit's gates, if all that it does besides is to reset qubits that it has yet to use, and
/// to measure those that it has done with.
pub fn unitaries(circuit: &Circuit) -> Attempt<impl Iterator<Item = &Unitary> + Clone> {
    let mut is_measured = vec![false; circuit.qubit_count()];
    let mut is_used = is_measured.clone();
    for instruction in &circuit.body {
        let mut take = |qubit: &Qubit| {
            is_used[qubit.index()] = true;
            !is_measured[qubit.index()]
        };
        let is_plain = match instruction {
            Instruction::Apply(Unitary::Gate(gate)) => gate.qubits().iter().all(&mut take),
            Instruction::Apply(Unitary::Call(call)) => call.qubits.iter().all(&mut take),
            Instruction::Measure(qubit, _) => {
                is_measured[qubit.index()] = true;
                true
            }
            Instruction::Reset(qubit) => !is_used[qubit.index()],
            Instruction::If(_) => false,
        };
        Failure::unless(is_plain, "it has a `reset`, an `if`, or a gate after a measurement")?;
    }
    Ok(circuit.body.iter().filter_map(Instruction::as_unitary))
}

/// Gates that make no promise, and do what the circuit does where only the `inputs` can be 1.
pub fn all_gates(circuit: &Circuit, inputs: &[Qubit], watch: &dyn Watch) -> Attempt<Vec<Gate>> {
    let size = GateCounts::new(circuit).total(unitaries(circuit)?).to_usize();
    let whole = Cut { preparation: size.unwrap_or(usize::MAX), ..Cut::default() };
    let mut gates = whole.parts(circuit, watch)?.0.preparation;
    promises::check_once(&mut gates, inputs, circuit, watch).map(|()| gates)
}

impl Cut {
    /// Rule *Cut*: after the preparation, the gates repeat those of the first iteration. Any that
    /// are left over touch no search qubit, so they cannot change what is measured.
    pub fn check(&self, circuit: &Circuit, claim: &Claim) -> Attempt<Parts> {
        claim.check(circuit)?;
        let (mut parts, rest) = self.parts(circuit, claim.watch)?;
        let mut touched = rest.iter().flat_map(Gate::qubits);
        Failure::unless(
            touched.all(|it| !claim.search.contains(&it)),
            "it does not end with a whole iteration",
        )?;
        promises::check_search(
            &mut parts.preparation,
            [&mut parts.oracle, &mut parts.diffuser],
            &claim.search,
            circuit,
            claim.watch,
        )?;
        Ok(parts)
    }

    fn parts(&self, circuit: &Circuit, watch: &dyn Watch) -> Attempt<(Parts, Vec<Gate>)> {
        let lengths = [self.preparation, self.oracle, self.diffuser];
        Failure::unless(
            lengths.iter().all(|&it| it <= MAX_GATES),
            "a part of it has too many gates",
        )?;
        let (mut inliner, period) =
            (Inliner::new(circuit, unitaries(circuit)?), self.oracle + self.diffuser);
        let counts = GateCounts::new(circuit);
        let size = counts.total(unitaries(circuit)?);
        Failure::unless(size >= self.preparation.into(), "it is shorter than its preparation")?;
        let iterations =
            if period == 0 { BigUint::ZERO } else { (&size - self.preparation) / period };
        // The gates of the iterations that are still to come, and the place in the present one.
        let (mut due, mut place) = (&iterations * period, 0);
        Failure::unless(
            size - &due <= (self.preparation + MAX_GATES).into(),
            "it does not repeat",
        )?;

        let (mut preparation, mut iteration, mut rest) = (vec![], vec![], vec![]);
        while let Some(step) = inliner.next() {
            watch.checkpoint()?;
            let is_preparing = preparation.len() < self.preparation;
            match step {
                Inlined::Gate(gate) if is_preparing => preparation.push(gate),
                Inlined::Gate(gate) if due.is_zero() => rest.push(gate),
                Inlined::Gate(gate) => {
                    match iteration.get(place) {
                        None => iteration.push(gate),
                        Some(first) => Failure::unless(*first == gate, "its iterations differ")?,
                    }
                    place = (place + 1) % period;
                    due -= 1_u8;
                }
                Inlined::Call(call) if counts.of(call.block).is_zero() => {}
                Inlined::Call(call) => {
                    // If one round of a call is whole iterations, so is every other.
                    let once = counts.of(call.block);
                    let all = once * &call.times;
                    let rounds =
                        if !is_preparing && all <= due && once.is_multiple_of(&period.into()) {
                            due -= all - once;
                            1
                        } else {
                            call.times
                                .to_u64()
                                .ok_or_else(|| Failure::undecided("its iterations differ"))?
                        };
                    inliner.enter(call, rounds);
                }
            }
        }
        let diffuser = iteration.split_off(self.oracle.min(iteration.len()));
        Ok((Parts { preparation, oracle: iteration, diffuser, iterations }, rest))
    }
}

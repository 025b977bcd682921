//! Follows each register's candidates back through the layers of a circuit.

use itertools::Itertools;
use num_complex::Complex64;

use super::candidates::Candidates;
use super::failure::Failure;
use crate::analysis::ops::{Op, ROUNDING};
use crate::analysis::registers::Partition;
use crate::circuit::Qubit;
use crate::sim::bits::Bits;

/// The most arithmetic that is spent on it.
const MAX_WORK: usize = 1 << 29;

/// The most rounding that is excused, however many layers it has added up over.
const MAX_TOLERANCE: f64 = 1e-10;

#[derive(Clone)]
pub struct Registers<'a> {
    partition: &'a Partition,
    /// By the partition's numbers.
    all: Vec<Track>,
    /// The largest amplitude that is put down to rounding.
    tolerance: f64,
}

#[derive(Clone, Default)]
struct Track {
    /// The register's state at the end of the layers.
    last: Vec<Complex64>,
    /// Each value that occurs there, and the state that it has come from.
    candidates: Vec<(usize, Vec<Complex64>)>,
}

impl<'a> Registers<'a> {
    /// Stands at the end of the layers, whose ops each keep to one register.
    pub fn after<'o>(
        layers: impl Iterator<Item = &'o [Op]>,
        partition: &'a Partition,
    ) -> Result<Self, Failure> {
        let basis_state = |qubits: &[Qubit], value| {
            let mut state = vec![Complex64::ZERO; 1 << qubits.len()];
            state[value] = Complex64::ONE;
            state
        };
        let track = |qubits| Track { last: basis_state(qubits, 0), candidates: Vec::new() };
        let mut all = partition.registers().map(track).collect_vec();
        let (mut work, mut tolerance) = (0, ROUNDING);
        for layer in layers {
            tolerance = MAX_TOLERANCE.min(tolerance + ROUNDING / 2.0);
            for (register, op) in layer.iter().map(|op| partition.localise(op)) {
                work += all[register].last.len().pow(2);
                if work > MAX_WORK {
                    return Err(Failure::Unfit("its registers are too wide to multiply out"));
                }
                op.apply(&mut all[register].last);
            }
        }
        for (track, qubits) in all.iter_mut().zip(partition.registers()) {
            let values =
                track.last.iter().positions(|entry| entry.norm_sqr() > tolerance * tolerance);
            track.candidates = values.map(|value| (value, basis_state(qubits, value))).collect();
        }
        Ok(Self { partition, all, tolerance })
    }

    pub fn candidates(&self) -> Candidates {
        let mut candidates = Candidates::new(self.partition.width());
        for (track, qubits) in self.tracks() {
            candidates.add_register(qubits, &track.last, self.tolerance * self.tolerance);
        }
        candidates
    }

    /// Steps back over a layer.
    pub fn undo(&mut self, layer: &[Op]) {
        for (register, op) in layer.iter().rev().map(|op| self.partition.localise(&op.inverse())) {
            self.all[register].candidates.iter_mut().for_each(|(_, state)| op.apply(state));
        }
    }

    /// Whether each register's candidates come from the same states, up to one phase.
    pub fn is_like(&self, other: &Self) -> bool {
        self.all.iter().zip(&other.all).all(|(ours, theirs)| {
            let [ours, theirs] = [ours, theirs].map(|it| it.candidates.iter().flat_map(|it| &it.1));
            let pairs = ours.zip(theirs);
            let overlap: Complex64 = pairs.clone().map(|(a, b)| a * b.conj()).sum();
            let phase = Complex64::cis(overlap.arg());
            pairs.into_iter().all(|(a, b)| (a - b * phase).norm() <= self.tolerance)
        })
    }

    /// The candidates with the values that they give these wires here, if they give them any.
    pub fn as_basis_states(&self, candidates: &Candidates, wires: &[Qubit]) -> Option<Candidates> {
        let mut inputs =
            Candidates { fixed: Bits::zeros(self.partition.width()), ..candidates.clone() };
        for (track, qubits) in self.tracks() {
            let read = mask(qubits, wires);
            let value = |(_, state): &(usize, Vec<Complex64>)| {
                self.support(state).map(|value| value & read).all_equal_value().ok()
            };
            let values: Vec<_> = track.candidates.iter().map(value).collect::<Option<_>>()?;
            match inputs.factors.iter_mut().find(|factor| factor.qubits == qubits) {
                Some(factor) => factor.values = values,
                None => write(values[0], qubits, &mut inputs.fixed),
            }
        }
        Some(inputs)
    }

    /// The basis state that the candidates' sum is here, if it is one, and the qubits in which any
    /// of them differs from it. A register with one candidate counts only if a wire is in it.
    pub fn as_origin(&self, wires: &[Qubit]) -> Option<(Bits, Bits)> {
        let [mut origin, mut reflected] = [(); 2].map(|()| Bits::zeros(self.partition.width()));
        for (track, qubits) in self.tracks() {
            if track.candidates.len() == 1 && mask(qubits, wires) == 0 {
                continue;
            }
            let mut sum = vec![Complex64::ZERO; track.last.len()];
            for (value, state) in &track.candidates {
                sum.iter_mut()
                    .zip(state)
                    .for_each(|(sum, entry)| *sum += entry * track.last[*value]);
            }
            let value = self.support(&sum).exactly_one().ok()?;
            let others = track.candidates.iter().flat_map(|(_, state)| self.support(state));
            write(value, qubits, &mut origin);
            write(others.fold(0, |bits, other| bits | (other ^ value)), qubits, &mut reflected);
        }
        Some((origin, reflected))
    }

    fn tracks(&self) -> impl Iterator<Item = (&Track, &[Qubit])> {
        self.all.iter().zip(self.partition.registers()).filter(|(_, qubits)| !qubits.is_empty())
    }

    fn support(&self, state: &[Complex64]) -> impl Iterator<Item = usize> {
        state.iter().positions(|entry| entry.norm_sqr() > self.tolerance * self.tolerance)
    }
}

/// The bits of a register that are among some wires, which are in order.
fn mask(qubits: &[Qubit], wires: &[Qubit]) -> usize {
    let bit = |qubit| usize::from(wires.binary_search(qubit).is_ok());
    qubits.iter().rev().fold(0, |mask, qubit| mask << 1 | bit(qubit))
}

fn write(value: usize, qubits: &[Qubit], state: &mut Bits) {
    qubits
        .iter()
        .enumerate()
        .for_each(|(bit, qubit)| state.set(qubit.index(), value >> bit & 1 == 1));
}

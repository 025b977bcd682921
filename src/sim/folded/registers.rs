//! Follows each register's candidates back through the layers of a circuit.

use itertools::{Itertools, izip};
use num_complex::Complex64;

use super::candidates::Candidates;
use super::failure::Failure;
use crate::analysis::ops::{self, Op, ROUNDING};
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

#[derive(Clone)]
struct Track {
    /// The register's state at the end of the layers.
    last: Vec<Complex64>,
    /// The amplitude of each value that occurs there, and the state that it has come from. If every
    /// stretch finds the register constant, as it does a kickback qubit, its state is one candidate.
    candidates: Vec<(Complex64, Vec<Complex64>)>,
}

impl<'a> Registers<'a> {
    /// Stands at the end of the layers. Each comes with the wires of the stretch that follows it.
    pub fn after<'o>(
        layers: impl Iterator<Item = (&'o [Op], &'o [Qubit])>,
        partition: &'a Partition,
    ) -> Result<Self, Failure> {
        let track = |qubits: &[Qubit]| Track {
            last: ops::column(&[], qubits.len(), 0),
            candidates: Vec::new(),
        };
        let mut this = Self {
            partition,
            all: partition.registers().map(track).collect(),
            tolerance: ROUNDING,
        };
        let (mut work, mut varies) = (0, vec![false; this.all.len()]);
        for (layer, wires) in layers {
            this.tolerance = MAX_TOLERANCE.min(this.tolerance + ROUNDING / 2.0);
            for (register, op) in layer.iter().map(|op| partition.localise(op)) {
                work += this.all[register].last.len().pow(2);
                if work > MAX_WORK {
                    return Err(Failure::Unfit("its registers are too wide to multiply out"));
                }
                op.apply(&mut this.all[register].last);
            }
            for (varies, track, qubits) in izip!(&mut varies, &this.all, partition.registers()) {
                *varies = *varies || this.reading(&track.last, mask(qubits, wires)).is_none();
            }
        }
        for (register, qubits) in partition.registers().enumerate() {
            let last = &this.all[register].last;
            let candidate = |value| (last[value], ops::column(&[], qubits.len(), value));
            this.all[register].candidates = match varies[register] {
                true => this.support(last).map(candidate).collect(),
                false => vec![(Complex64::ONE, last.clone())],
            };
        }
        Ok(this)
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
            let values = track.candidates.iter().map(|(_, state)| self.reading(state, read));
            let values: Vec<_> = values.collect::<Option<_>>()?;
            match inputs.factors.iter_mut().find(|factor| factor.qubits == qubits) {
                Some(factor) => {
                    factor.values = values.into_iter().cycle().take(factor.values.len()).collect();
                }
                None => write(values[0], qubits, &mut inputs.fixed),
            }
        }
        Some(inputs)
    }

    /// The basis state that the candidates' sum is here, if it is one, and the qubits in which any
    /// of them differs from it. A register with one candidate counts only on the wires.
    pub fn as_origin(&self, wires: &[Qubit]) -> Option<(Bits, Bits)> {
        let [mut origin, mut reflected] = [(); 2].map(|()| Bits::zeros(self.partition.width()));
        for (track, qubits) in self.tracks() {
            if let [(_, state)] = &track.candidates[..] {
                write(self.reading(state, mask(qubits, wires))?, qubits, &mut origin);
                continue;
            }
            let mut sum = vec![Complex64::ZERO; track.last.len()];
            for (amplitude, state) in &track.candidates {
                sum.iter_mut().zip(state).for_each(|(sum, entry)| *sum += entry * amplitude);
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

    /// The value of some of a state's bits, if they have one.
    fn reading(&self, state: &[Complex64], bits: usize) -> Option<usize> {
        self.support(state).map(|value| value & bits).all_equal_value().ok()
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

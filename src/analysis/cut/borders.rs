//! Moves out of a stretch what it does to each register alone.
//!
//! An oracle or a core should change phases and nothing else, and those of few states. Where a gate
//! at its edge has merged with the next layer, its partner is left over. Running the stretch on
//! some random states shows what that is. It and its inverse are then added, so a wrong guess
//! leaves the circuit as it was.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::analysis::ops::{Control, Matrix, Op, Turn};
use crate::analysis::registers::Partition;
use crate::analysis::{phases, table};
use crate::bits;
use crate::circuit::Qubit;

/// Of 64 random states, so many must agree on what is left over.
const QUORUM: usize = 40;

/// What may be left over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Residue {
    Flips,
    FlipsAndPhases,
}

/// A stretch as three parts in a row, of which the outer ones act on single registers.
pub struct Trimmed {
    pub before: Vec<Op>,
    pub stretch: Vec<Op>,
    pub after: Vec<Op>,
}

/// Follows a circuit from its start, with random states like those that it has at each point.
pub struct Borders<'a> {
    partition: &'a Partition,
    /// For each qubit, its value in 64 states.
    states: Vec<u64>,
    has_branched: Vec<bool>,
    random: ChaCha8Rng,
}

impl<'a> Borders<'a> {
    pub fn new(partition: &'a Partition) -> Self {
        let (width, random) = (partition.width(), ChaCha8Rng::seed_from_u64(0));
        Self { partition, states: vec![0; width], has_branched: vec![false; width], random }
    }

    pub fn pass(&mut self, layer: &[Op]) {
        for op in layer {
            let Some(target) = op.target().map(Qubit::index) else { continue };
            let moves = if op.is_branch() { self.random.random() } else { !0 };
            self.states[target] ^= holds(op.controls(), &self.states) & moves;
            self.has_branched[target] |= op.is_branch();
        }
    }

    pub fn trim(&self, stretch: Vec<Op>, residue: Residue) -> Trimmed {
        let width = self.states.len();
        let mut stretch = phases::cancel(stretch, width);
        let (ends, _) = run(&stretch, self.states.clone());
        let (mut is_read, mut is_touched) = (vec![false; width], vec![false; width]);
        for op in &stretch {
            op.controls().iter().for_each(|control| is_read[control.qubit().index()] = true);
            op.qubits().for_each(|qubit| is_touched[qubit.index()] = true);
        }
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for qubits in self.partition.registers() {
            let changes = |qubit: &Qubit| ends[qubit.index()] ^ self.states[qubit.index()];
            let has_branched = qubits.iter().any(|qubit| self.has_branched[qubit.index()]);
            let is_suspect =
                residue == Residue::FlipsAndPhases || qubits.iter().any(|it| changes(it) != 0);
            match *qubits {
                _ if !qubits.iter().any(|qubit| is_touched[qubit.index()]) => {}
                // Flips of a qubit that nothing reads are phases in its other basis.
                [only] if has_branched && !is_read[only.index()] => {
                    before.push(Op::branch(&[], Matrix::H, only));
                    stretch.iter_mut().for_each(|op| kick_back(op, only));
                }
                _ if has_branched && is_suspect => {
                    after.extend(self.own_part(&stretch, qubits, residue).unwrap_or_default());
                }
                _ => {
                    let negated = qubits.iter().filter(|qubit| changes(qubit) == !0);
                    after.extend(negated.map(|&qubit| Op::flip(&[], qubit)));
                }
            }
        }
        stretch.extend(after.iter().rev().map(Op::inverse));
        after.extend(before.iter().cloned());
        Trimmed { before, stretch: phases::cancel(stretch, width), after }
    }

    /// Whether the stretch leaves most states as they are, but for their phases.
    pub fn restores(&self, stretch: &[Op]) -> bool {
        let (ends, _) = run(stretch, self.states.clone());
        let changed = ends.iter().zip(&self.states).fold(0, |lanes, (a, b)| lanes | (a ^ b));
        changed.count_zeros() as usize >= QUORUM
    }

    /// What the stretch mostly does to each value of a register, whatever the other qubits hold.
    fn own_part(&self, stretch: &[Op], qubits: &[Qubit], residue: Residue) -> Option<Vec<Op>> {
        let (mut images, mut turns, mut first) = (Vec::new(), Vec::new(), None);
        for value in 0..1_usize << qubits.len() {
            let mut states = self.states.clone();
            for (bit, qubit) in qubits.iter().enumerate() {
                states[qubit.index()] = if value >> bit & 1 == 1 { !0 } else { 0 };
            }
            let (ends, phases) = run(stretch, states);
            let image = |lane: usize| {
                qubits.iter().rev().fold(0, |value, it| value << 1 | (ends[it.index()] >> lane & 1))
            };
            images.push(agreed(std::array::from_fn(image), |a, b| a == b)? as usize);
            let first: [Turn; 64] = *first.get_or_insert(phases);
            let turn =
                agreed(std::array::from_fn(|lane| phases[lane] - first[lane]), Turn::is_near);
            turns.push(turn.filter(|_| residue == Residue::FlipsAndPhases).unwrap_or_default());
        }
        images.iter().all_unique().then(|| table::lower(images, turns, qubits))
    }
}

fn kick_back(op: &mut Op, qubit: Qubit) {
    if op.target() == Some(qubit) {
        let controls = op.controls().iter().copied().chain([Control::on(qubit)]).collect();
        *op = Op::Phase { controls, turn: Turn::HALF };
    }
}

fn agreed<T: Copy>(votes: [T; 64], is_same: impl Fn(T, T) -> bool) -> Option<T> {
    votes.into_iter().find(|&it| votes.iter().filter(|&&vote| is_same(vote, it)).count() >= QUORUM)
}

fn holds(controls: &[Control], states: &[u64]) -> u64 {
    let lanes = |it: &Control| states[it.qubit().index()] ^ if it.value() { 0 } else { !0 };
    controls.iter().map(lanes).fold(!0, |all, lanes| all & lanes)
}

/// What flips and phases make of 64 states, and the phase of each.
fn run(stretch: &[Op], mut states: Vec<u64>) -> (Vec<u64>, [Turn; 64]) {
    let mut phases = [Turn::ZERO; 64];
    for op in stretch {
        let lanes = holds(op.controls(), &states);
        match *op {
            Op::Phase { turn, .. } => bits::ones(lanes).for_each(|lane| phases[lane] += turn),
            Op::Flip { target, .. } | Op::Branch { target, .. } => states[target.index()] ^= lanes,
        }
    }
    (states, phases)
}

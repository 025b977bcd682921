//! Moves out of a stretch what it does to each register alone.
//!
//! An oracle or a core should change phases and nothing else, and those of few states. Where a gate
//! at its edge has merged with the next layer, its partner is left over. Running the stretch on
//! some random states shows what that is. It and its inverse are then added, so a wrong guess
//! leaves the circuit as it was.

use fearless_simd::Level;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::analysis::ops::{Control, Matrix, Op, Turn};
use crate::analysis::registers::Partition;
use crate::analysis::sliced::{Plane, Program, Stretch, Tile, WORDS};
use crate::analysis::{phases, table};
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
    /// For each qubit, its value in 64 states. Every word of a plane has the same ones.
    states: Vec<Plane>,
    has_branched: Vec<bool>,
    random: ChaCha8Rng,
}

impl<'a> Borders<'a> {
    pub fn new(partition: &'a Partition) -> Self {
        let (width, random) = (partition.width(), ChaCha8Rng::seed_from_u64(0));
        Self {
            partition,
            states: vec![Plane::ZEROS; width],
            has_branched: vec![false; width],
            random,
        }
    }

    pub fn pass(&mut self, layer: &[Op]) {
        for op in layer {
            let Some(target) = op.target().map(Qubit::index) else { continue };
            let moves = if op.is_branch() { self.random.random() } else { !0 };
            let moved = Plane::holding(op.controls(), &self.states) & Plane([moves; WORDS]);
            self.states[target] = self.states[target] ^ moved;
            self.has_branched[target] |= op.is_branch();
        }
    }

    pub fn trim(&self, stretch: Vec<Op>, residue: Residue) -> Trimmed {
        let width = self.states.len();
        let mut stretch = phases::cancel(stretch, width);
        let changes = self.changes(&stretch);
        let (mut is_read, mut is_touched) = (vec![false; width], vec![false; width]);
        for op in &stretch {
            op.controls().iter().for_each(|control| is_read[control.qubit().index()] = true);
            op.qubits().for_each(|qubit| is_touched[qubit.index()] = true);
        }
        let (mut before, mut after, mut compiled) = (Vec::new(), Vec::new(), None);
        for qubits in self.partition.registers() {
            let changes = |qubit: &Qubit| changes[qubit.index()];
            let has_branched = qubits.iter().any(|qubit| self.has_branched[qubit.index()]);
            let is_suspect =
                residue == Residue::FlipsAndPhases || qubits.iter().any(|it| changes(it) != 0);
            match *qubits {
                _ if !qubits.iter().any(|qubit| is_touched[qubit.index()]) => {}
                // Flips of a qubit that nothing reads are phases in its other basis.
                [only] if has_branched && !is_read[only.index()] => {
                    before.push(Op::branch(&[], Matrix::H, only));
                    stretch.iter_mut().for_each(|op| kick_back(op, only));
                    compiled = None;
                }
                _ if has_branched && is_suspect => {
                    let compiled = compiled.get_or_insert_with(|| Stretch::compile(&stretch));
                    after.extend(self.own_part(compiled, qubits, residue).unwrap_or_default());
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
        let changed = self.changes(stretch).into_iter().fold(0, |any, changed| any | changed);
        changed.count_zeros() as usize >= QUORUM
    }

    /// For each qubit, the states in which the stretch flips it.
    fn changes(&self, stretch: &[Op]) -> Vec<u64> {
        let mut ends = self.states.clone();
        Program::new(stretch, ends.len()).apply(&mut ends, Level::new());
        ends.iter().zip(&self.states).map(|(end, start)| end.0[0] ^ start.0[0]).collect()
    }

    /// What the stretch mostly does to each value of a register, whatever the other qubits hold.
    fn own_part(&self, stretch: &Stretch, qubits: &[Qubit], residue: Residue) -> Option<Vec<Op>> {
        let (mut images, mut turns, mut first) = (Vec::new(), Vec::new(), None);
        let (mut tile, mut planes) = (Tile::new(stretch, Level::new()), Vec::new());
        for value in 0..1_usize << qubits.len() {
            // Each word of the planes tries another value.
            let word = value % WORDS;
            if word == 0 {
                planes.clone_from(&self.states);
                for (bit, qubit) in qubits.iter().enumerate() {
                    let fill = |word: usize| if (value + word) >> bit & 1 == 1 { !0 } else { 0 };
                    planes[qubit.index()] = Plane(std::array::from_fn(fill));
                }
                tile.apply(&mut planes);
            }
            let image = |state: usize| {
                let bits = qubits.iter().map(|qubit| planes[qubit.index()].get(64 * word + state));
                bits.rfold(0, |image, bit| image << 1 | usize::from(bit))
            };
            images.push(agreed(std::array::from_fn(image), |a, b| a == b)?);
            let phases = std::array::from_fn(|state| tile.phase(64 * word + state));
            let first: [Turn; 64] = *first.get_or_insert(phases);
            let turn =
                agreed(std::array::from_fn(|state| phases[state] - first[state]), Turn::is_near);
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

//! The sparse layout: a list of the basis states that have an amplitude, in no order.

use itertools::Itertools;
use num_complex::Complex64;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::state::Machine;
use crate::Result;
use crate::analysis::ops::{NEGLIGIBLE, Op, Qubits};
use crate::circuit::Qubit;
use crate::sim::bits::{self, ones};
use crate::sim::limits::{self, Memory};
use crate::sim::sliced::{LANES, Plane, Stretch, Tile, WORDS, transpose};

/// Finding the states that meet costs more than mixing them, so gates on this many qubits share it.
const GROUP_WIDTH: usize = 3;

/// Up to this many flips and phases are cheaper to apply state by state than to slice.
const MAX_UNSLICED: usize = 8;

pub struct Sparse {
    /// The words in a basis state.
    pub words: usize,
    pub states: Vec<u64>,
    pub amplitudes: Vec<Complex64>,
}

impl Sparse {
    pub fn with_capacity(words: usize, capacity: usize, memory: Memory) -> Result<Self> {
        let states = memory.vec(capacity * words)?;
        let amplitudes = memory.less(capacity * words * size_of::<u64>()).vec(capacity)?;
        Ok(Self { words, states, amplitudes })
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        memory.check(self.bytes() as f64)?;
        let (states, amplitudes) = (memory.copy(&self.states)?, memory.copy(&self.amplitudes)?);
        Ok(Self { words: self.words, states, amplitudes })
    }

    pub fn len(&self) -> usize {
        self.amplitudes.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.states) + size_of_val(&*self.amplitudes)
    }

    pub fn state(&self, entry: usize) -> &[u64] {
        &self.states[entry * self.words..][..self.words]
    }

    pub fn entries(&self) -> impl Iterator<Item = (&[u64], Complex64)> {
        self.states.chunks_exact(self.words).zip(self.amplitudes.iter().copied())
    }

    pub fn push(&mut self, state: &[u64], amplitude: Complex64) {
        self.states.extend_from_slice(state);
        self.amplitudes.push(amplitude);
    }

    pub fn varying_qubits(&self) -> Vec<Qubit> {
        let varying = |word: usize| {
            let column = self.states[word..].iter().step_by(self.words);
            let differences = column.fold(0, |any, value| any | value ^ self.states[word]);
            ones(differences).map(move |bit| Qubit::new(word * 64 + bit))
        };
        (0..self.words).flat_map(varying).collect()
    }

    /// Applies at least the first op, and returns how many it applied.
    pub fn apply_some(&mut self, ops: &[Op], machine: Machine) -> Result<usize> {
        let plain = ops.iter().take_while(|op| !op.is_branch()).count();
        if plain == 0 {
            return self.branch(ops, machine.memory);
        } else if plain <= MAX_UNSLICED || self.len() < WORDS {
            ops[..plain].iter().for_each(|op| self.apply_plain(op));
        } else {
            self.apply_stretch(&Stretch::compile(&ops[..plain]), machine)?;
        }
        Ok(plain)
    }

    fn apply_plain(&mut self, op: &Op) {
        let factor = if let Op::Phase { turn, .. } = op { turn.factor() } else { Complex64::ONE };
        for (state, amplitude) in self.states.chunks_exact_mut(self.words).zip(&mut self.amplitudes)
        {
            let acts = op
                .controls()
                .iter()
                .all(|control| bits::get(state, control.qubit().index()) == control.value());
            match op.target() {
                Some(target) => state[target.index() / 64] ^= u64::from(acts) << (target.0 % 64),
                None if acts => *amplitude *= factor,
                None => {}
            }
        }
    }

    /// Applies the first ops, as far as they keep to a few qubits. The states that differ only in
    /// those form a group, which is a small dense state.
    fn branch(&mut self, ops: &[Op], memory: Memory) -> Result<usize> {
        let (qubits, own_ops) = narrow_start(ops);
        let size = 1 << qubits.len();
        let (leaders, mut groups) = self.group(&qubits, memory.less(self.bytes()))?;
        groups.par_chunks_mut(size).with_min_len(LANES).for_each(|group| {
            own_ops.iter().for_each(|op| op.apply(group));
        });
        let survivors = groups.iter().positions(|amplitude| amplitude.norm_sqr() > NEGLIGIBLE);
        let memory = memory.less(self.bytes() + size_of_val(&*leaders) + size_of_val(&*groups));
        let mut next = Self::with_capacity(self.words, survivors.clone().count(), memory)?;
        for place in survivors {
            let start = next.states.len();
            next.push(self.state(leaders[place >> qubits.len()]), groups[place]);
            for (bit, qubit) in qubits.iter().enumerate() {
                bits::set(&mut next.states[start..], qubit.index(), place >> bit & 1 == 1);
            }
        }
        *self = next;
        Ok(own_ops.len())
    }

    /// Clears the qubits in every state. Returns an entry of each group, and the groups' amplitudes.
    fn group(&mut self, qubits: &[Qubit], memory: Memory) -> Result<(Vec<usize>, Vec<Complex64>)> {
        let size = 1 << qubits.len();
        let mut starts = FxHashMap::<&[u64], usize>::default();
        let table_bytes = 2 * self.len() * size_of::<(&[u64], usize)>();
        memory.check(table_bytes as f64)?;
        starts.try_reserve(self.len()).map_err(|_| limits::denied())?;
        let memory = memory.less(table_bytes);

        let (mut leaders, mut groups) = (memory.vec(self.len())?, Vec::new());
        for (entry, state) in self.states.chunks_exact_mut(self.words).enumerate() {
            let mut place = 0;
            for (bit, qubit) in qubits.iter().enumerate() {
                place |= usize::from(bits::get(state, qubit.index())) << bit;
                bits::set(state, qubit.index(), false);
            }
            let start = *starts.entry(state).or_insert(groups.len());
            if start == groups.len() {
                memory.grow(&mut groups, size)?;
                groups.resize(start + size, Complex64::ZERO);
                leaders.push(entry);
            }
            groups[start + place] = self.amplitudes[entry];
        }
        Ok((leaders, groups))
    }

    pub fn apply_stretch(&mut self, stretch: &Stretch, machine: Machine) -> Result<()> {
        let dials: Vec<_> =
            stretch.dials.iter().map(|&(plane, turn)| (plane, turn.factor())).collect();
        self.slice(stretch, machine, |tile, amplitudes| {
            for &(plane, factor) in &dials {
                tile[plane]
                    .lanes_below(amplitudes.len())
                    .for_each(|lane| amplitudes[lane] *= factor);
            }
        })
    }

    /// Applies a stretch without its phases.
    pub fn permute(&mut self, stretch: &Stretch, machine: Machine) -> Result<()> {
        self.slice(stretch, machine, |_, _| {})
    }

    fn slice(
        &mut self,
        stretch: &Stretch,
        machine: Machine,
        turn_phases: impl Fn(&Tile, &mut [Complex64]) + Sync,
    ) -> Result<()> {
        let words = self.words;
        let tiles =
            self.states.par_chunks_mut(LANES * words).zip(self.amplitudes.par_chunks_mut(LANES));
        let scratch =
            || (Tile::new(stretch, machine.simd), vec![Plane::ZEROS; stretch.wires.len()]);
        tiles.try_for_each_init(scratch, |(tile, inputs), (states, amplitudes)| {
            read_planes(states, words, &stretch.wires, inputs);
            tile.run(|place| &inputs[place]);
            turn_phases(tile, amplitudes);
            write_planes(states, words, stretch, tile, inputs);
            machine.watch.checkpoint()
        })
    }

    pub fn weights(&self, qubit: Qubit) -> [f64; 2] {
        let mut weights = [0.0; 2];
        for (state, amplitude) in self.entries() {
            weights[usize::from(bits::get(state, qubit.index()))] += amplitude.norm_sqr();
        }
        weights
    }

    pub fn collapse(&mut self, qubit: Qubit, value: bool, scale: f64) {
        let mut kept = 0;
        for entry in 0..self.len() {
            if bits::get(self.state(entry), qubit.index()) == value {
                self.states
                    .copy_within(entry * self.words..(entry + 1) * self.words, kept * self.words);
                self.amplitudes[kept] = self.amplitudes[entry] * scale;
                kept += 1;
            }
        }
        self.states.truncate(kept * self.words);
        self.amplitudes.truncate(kept);
    }

    pub fn clear(&mut self, qubit: Qubit) {
        let states = self.states.chunks_exact_mut(self.words);
        states.for_each(|state| bits::set(state, qubit.index(), false));
    }
}

/// The first ops as far as they keep to [`GROUP_WIDTH`] qubits, numbered by their places in a list.
fn narrow_start(ops: &[Op]) -> (Qubits, Vec<Op>) {
    let (mut qubits, mut own_ops) = (Qubits::new(), Vec::new());
    for op in ops {
        let more: Qubits = op.qubits().filter(|qubit| !qubits.contains(qubit)).collect();
        if qubits.len() + more.len() > GROUP_WIDTH || !(more.is_empty() || op.is_branch()) {
            break;
        }
        qubits.extend(more);
        let own = |qubit| Qubit::new(qubits.iter().take_while(|&&known| known != qubit).count());
        own_ops.push(op.map_qubits(own));
    }
    (qubits, own_ops)
}

fn word_of(qubit: Qubit) -> usize {
    qubit.index() / 64
}

/// Fills a plane for each of the wires, which are in order.
fn read_planes(states: &[u64], words: usize, wires: &[Qubit], planes: &mut [Plane]) {
    for (column, states) in states.chunks(64 * words).enumerate() {
        let mut planes = planes.iter_mut();
        for wires in wires.chunk_by(|&a, &b| word_of(a) == word_of(b)) {
            let mut square = [0; 64];
            let rows = states[word_of(wires[0])..].iter().step_by(words);
            square.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = row);
            transpose(&mut square);
            for (wire, plane) in wires.iter().zip(&mut planes) {
                plane.0[column] = square[wire.index() % 64];
            }
        }
    }
}

/// Flips each bit of the states that the stretch has flipped.
fn write_planes(
    states: &mut [u64],
    words: usize,
    stretch: &Stretch,
    tile: &Tile,
    inputs: &[Plane],
) {
    for (column, states) in states.chunks_mut(64 * words).enumerate() {
        for changed in stretch.changed.chunk_by(|a, b| word_of(a.0) == word_of(b.0)) {
            let mut square = [0; 64];
            for &(wire, plane) in changed {
                square[wire.index() % 64] = tile[plane].0[column] ^ inputs[plane.index()].0[column];
            }
            transpose(&mut square);
            let rows = states[word_of(changed[0].0)..].iter_mut().step_by(words);
            rows.zip(square).for_each(|(row, flips)| *row ^= flips);
        }
    }
    for negated in stretch.negated.chunk_by(|&a, &b| word_of(a) == word_of(b)) {
        let flips = negated.iter().fold(0, |flips, wire| flips | 1 << (wire.0 % 64));
        states[word_of(negated[0])..].iter_mut().step_by(words).for_each(|row| *row ^= flips);
    }
}

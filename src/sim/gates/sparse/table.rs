//! The list itself: its columns, and the changes that do not depend on any gate.

use std::f64::consts::FRAC_1_SQRT_2;

use fearless_simd::{Level, dispatch};
use num_complex::Complex64;

use crate::Result;
use crate::analysis::ops::Control;
use crate::bits::ones;
use crate::circuit::Qubit;
use crate::sim::gates::context::Context;
use crate::sim::limits::Memory;

/// The qubits in a column.
pub const COLUMN_WIDTH: u32 = u32::BITS;

/// The basis states that have an amplitude, in no order. A place in the list is an *entry*.
pub struct Sparse {
    /// In the order of their numbers. A qubit that has no place in them is 0.
    pub columns: Vec<Column>,
    pub amplitudes: Vec<Complex64>,
    /// For each entry, eighths of a turn that its amplitude has yet to be turned by. Most are
    /// undone again before anything needs the amplitude.
    pub eighths: Vec<u32>,
}

/// The values of 32 neighbouring qubits in each entry.
pub struct Column {
    pub number: u32,
    /// The bits whose qubits belong to the state. The others are 0.
    pub own: u32,
    /// Whether one of those may have come to be the same in all entries.
    pub is_written: bool,
    pub values: Vec<u32>,
}

impl Column {
    pub fn qubits(&self, bits: u32) -> impl Iterator<Item = Qubit> + use<> {
        let first = self.number * COLUMN_WIDTH;
        ones(bits).map(move |bit| Qubit(first + bit as u32))
    }
}

impl AsRef<[u32]> for Column {
    #[inline(always)]
    fn as_ref(&self) -> &[u32] {
        &self.values
    }
}

/// The column and the bit of a branch's target.
#[derive(Clone, Copy)]
pub struct Target {
    pub column: usize,
    pub bit: u32,
}

impl Target {
    /// Its bit in a column, or none.
    #[inline(always)]
    pub fn within(self, column: usize) -> u32 {
        if column == self.column { self.bit } else { 0 }
    }
}

/// The bit of a qubit in its column.
#[inline]
pub fn mask_of(qubit: Qubit) -> u32 {
    1 << (qubit.0 % COLUMN_WIDTH)
}

/// An amplitude, turned by so many eighths.
#[inline]
pub fn turned(amplitude: Complex64, eighths: u32) -> Complex64 {
    const R: f64 = FRAC_1_SQRT_2;
    const COSINES: [f64; 8] = [1.0, R, 0.0, -R, -1.0, -R, 0.0, R];
    let cosine = |eighths: u32| COSINES[eighths as usize % 8];
    amplitude * Complex64::new(cosine(eighths), cosine(eighths.wrapping_sub(2)))
}

impl Sparse {
    /// Entries whose qubits are all 0 as yet.
    pub fn blank(amplitudes: Vec<Complex64>, memory: Memory) -> Result<Self> {
        let eighths = memory.less(size_of_val(&*amplitudes)).filled(0, amplitudes.len())?;
        Ok(Self { columns: Vec::new(), amplitudes, eighths })
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        memory.check(self.bytes() as f64)?;
        let copy = |column: &Column| Ok(Column { values: memory.copy(&column.values)?, ..*column });
        Ok(Self {
            columns: self.columns.iter().map(copy).collect::<Result<_>>()?,
            amplitudes: memory.copy(&self.amplitudes)?,
            eighths: memory.copy(&self.eighths)?,
        })
    }

    pub fn len(&self) -> usize {
        self.amplitudes.len()
    }

    pub fn entry_bytes(&self) -> usize {
        size_of::<Complex64>() + size_of::<u32>() * (1 + self.columns.len())
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.entry_bytes()
    }

    pub fn qubits(&self) -> impl Iterator<Item = Qubit> {
        self.columns.iter().flat_map(|column| column.qubits(column.own))
    }

    pub fn width(&self) -> usize {
        self.columns.iter().map(|column| column.own.count_ones() as usize).sum()
    }

    /// The place of the column with this qubit, if it belongs to the state.
    #[inline]
    pub fn column_of(&self, qubit: Qubit) -> Option<usize> {
        let place = self.find(qubit).ok()?;
        (self.columns[place].own & mask_of(qubit) != 0).then_some(place)
    }

    #[inline]
    fn find(&self, qubit: Qubit) -> Result<usize, usize> {
        self.columns.binary_search_by_key(&(qubit.0 / COLUMN_WIDTH), |column| column.number)
    }

    /// Makes the qubit one of the state's, ready to be written, and returns its column's place.
    #[inline]
    pub fn open(&mut self, qubit: Qubit, memory: Memory) -> Result<usize> {
        let place = self.find(qubit).or_else(|place| {
            let values = memory.less(self.bytes()).filled(0, self.len())?;
            let column =
                Column { number: qubit.0 / COLUMN_WIDTH, own: 0, is_written: true, values };
            self.columns.insert(place, column);
            Result::<usize>::Ok(place)
        })?;
        self.columns[place].own |= mask_of(qubit);
        self.columns[place].is_written = true;
        Ok(place)
    }

    #[inline]
    pub fn amplitude(&self, entry: usize) -> Complex64 {
        turned(self.amplitudes[entry], self.eighths[entry])
    }

    /// The columns' values and the eighths.
    pub fn lists(&mut self) -> impl Iterator<Item = &mut Vec<u32>> {
        self.columns.iter_mut().map(|column| &mut column.values).chain([&mut self.eighths])
    }

    /// Removes the qubits that are the same in every entry, and reports each with its value.
    pub fn release(&mut self, level: Level, mut released: impl FnMut(Control)) {
        for column in self.columns.iter_mut().filter(|column| column.is_written) {
            let (first, values) = (column.values[0], &mut column.values);
            let varying = dispatch!(level, _ => differences(values, first));
            let set = first & !varying;
            if set != 0 {
                values.iter_mut().for_each(|value| *value ^= set);
            }
            for qubit in column.qubits(column.own & !varying) {
                released(Control::new(qubit, set & mask_of(qubit) != 0));
            }
            (column.own, column.is_written) = (varying, false);
        }
        self.columns.retain(|column| column.own != 0);
    }

    /// The state of both.
    pub fn times(&self, other: &Self, context: Context) -> Result<Self> {
        let memory = context.memory.less(self.bytes() + other.bytes());
        memory.check_entries(self.len() as f64 * other.len() as f64, self.entry_bytes())?;
        context.charge(10.0, self.len() * other.len())?;
        let mut amplitudes = memory.vec(self.len() * other.len())?;
        for scale in (0..other.len()).map(|entry| other.amplitude(entry)) {
            amplitudes.extend((0..self.len()).map(|entry| self.amplitude(entry) * scale));
        }
        let mut product = Self::blank(amplitudes, memory)?;
        for column in &self.columns {
            let runs = product.open_column(column, memory)?.chunks_exact_mut(self.len());
            runs.for_each(|run| run.copy_from_slice(&column.values));
        }
        for column in &other.columns {
            let runs = product.open_column(column, memory)?.chunks_exact_mut(self.len());
            for (run, bits) in runs.zip(&column.values) {
                run.iter_mut().for_each(|value| *value |= bits);
            }
        }
        Ok(product)
    }

    /// Opens the qubits of another state's column.
    fn open_column(&mut self, column: &Column, memory: Memory) -> Result<&mut [u32]> {
        let first = column.qubits(column.own).next().expect("an empty column is dropped");
        let place = self.open(first, memory)?;
        self.columns[place].own |= column.own;
        Ok(&mut self.columns[place].values)
    }

    fn values_of(&self, qubit: Qubit) -> impl Iterator<Item = bool> {
        let column = self.column_of(qubit).expect("only the state's own qubits are measured");
        self.columns[column].values.iter().map(move |value| value & mask_of(qubit) != 0)
    }

    /// The probabilities that the qubit is 0 and 1.
    pub fn weights(&self, qubit: Qubit) -> [f64; 2] {
        let mut weights = [0.0; 2];
        for (value, amplitude) in self.values_of(qubit).zip(&self.amplitudes) {
            weights[usize::from(value)] += amplitude.norm_sqr();
        }
        weights
    }

    /// Keeps the entries where the control holds, scaled.
    pub fn collapse(&mut self, outcome: Control, scale: f64) {
        let values = self.values_of(outcome.qubit()).enumerate();
        let lost = values.filter(|&(_, value)| value != outcome.value());
        self.remove(&lost.map(|(entry, _)| entry as u32).collect::<Vec<_>>());
        self.amplitudes.iter_mut().for_each(|amplitude| *amplitude *= scale);
        self.columns.iter_mut().for_each(|column| column.is_written = true);
    }

    /// Removes entries, which are in order, by moving the last ones into their places.
    pub fn remove(&mut self, entries: &[u32]) {
        // Those at the very end need no moving.
        let last = entries.iter().rev().zip((0..self.len()).rev());
        let trailing = last.take_while(|&(&entry, last)| entry as usize == last).count();
        let (length, entries) = (self.len() - trailing, &entries[..entries.len() - trailing]);
        fn remove_from<T: Copy>(list: &mut Vec<T>, length: usize, entries: &[u32]) {
            let items = &mut list[..length];
            for (&entry, last) in entries.iter().rev().zip((0..length).rev()) {
                items[entry as usize] = items[last];
            }
            list.truncate(length - entries.len());
        }
        self.lists().for_each(|list| remove_from(list, length, entries));
        remove_from(&mut self.amplitudes, length, entries);
    }
}

/// The bits in which any value differs from `first`.
#[inline(always)]
fn differences(values: &[u32], first: u32) -> u32 {
    let mut any = 0;
    for value in values {
        any |= value ^ first;
    }
    any
}

//! A long stretch on a large sparse state, by way of bit planes.

use fearless_simd::{Level, dispatch};
use num_complex::Complex64;

use super::condition::GROUP;
use super::table::{COLUMN_WIDTH, Sparse, mask_of};
use crate::analysis::sliced::{LANES, Plane, PlaneId, Stretch, Tile, WORDS};
use crate::circuit::Qubit;

/// The planes of a column's qubits.
type Planes = [Plane; COLUMN_WIDTH as usize];

/// Where the wires of a stretch lie in the columns of a state.
pub struct Wiring {
    /// The column and bit of each wire. One that has none is 0.
    wires: Vec<Option<(usize, usize)>>,
    /// The column and bit of each wire that may change, and its plane.
    changed: Vec<(usize, usize, PlaneId)>,
    /// For each column, the bits that only end negated.
    negated: Vec<u32>,
    dials: Vec<(PlaneId, Complex64)>,
}

impl Wiring {
    /// The state has opened every target.
    pub fn of(stretch: &Stretch, sparse: &Sparse) -> Self {
        let find = |wire: Qubit| Some((sparse.column_of(wire)?, (wire.0 % COLUMN_WIDTH) as usize));
        let changed = |&(wire, plane): &_| find(wire).map(|(column, bit)| (column, bit, plane));
        let mut negated = vec![0; sparse.columns.len()];
        for &wire in &stretch.negated {
            sparse.column_of(wire).into_iter().for_each(|column| negated[column] |= mask_of(wire));
        }
        Self {
            wires: stretch.wires.iter().copied().map(find).collect(),
            changed: stretch.changed.iter().filter_map(changed).collect(),
            negated,
            dials: stretch.dials.iter().map(|&(plane, turn)| (plane, turn.factor())).collect(),
        }
    }

    /// Runs the stretch on a tile's worth of entries. `planes` is scratch space.
    pub fn run(
        &self,
        tile: &mut Tile,
        planes: &mut Vec<Planes>,
        columns: &mut [&mut [u32]],
        amplitudes: &mut [Complex64],
        level: Level,
    ) {
        planes.resize(self.negated.len(), [Plane::ZEROS; _]);
        for (planes, column) in planes.iter_mut().zip(columns.iter()) {
            dispatch!(level, _ => slice(column, planes));
        }
        let input = |wire: usize| self.wires[wire].map(|(column, bit)| &planes[column][bit]);
        tile.run(|wire| input(wire).unwrap_or(&Plane::ZEROS));
        for &(plane, factor) in &self.dials {
            for entry in tile[plane].lanes_below(LANES).map(entry_of) {
                amplitudes.get_mut(entry).into_iter().for_each(|amplitude| *amplitude *= factor);
            }
        }
        for changed in self.changed.chunk_by(|a, b| a.0 == b.0) {
            let column = changed[0].0;
            changed.iter().for_each(|&(_, bit, plane)| planes[column][bit] = tile[plane]);
            dispatch!(level, _ => unslice(&mut planes[column], columns[column]));
        }
        for (column, &bits) in columns.iter_mut().zip(&self.negated).filter(|(_, bits)| **bits != 0)
        {
            column.iter_mut().for_each(|value| *value ^= bits);
        }
    }
}

/// The entries that fill a plane when they are laid end to end.
const ROW: usize = 2 * WORDS;

const _: () = assert!(GROUP.is_multiple_of(ROW), "columns are padded to whole rows");

/// Entries are laid out in 32 rows, and each place in a row is transposed with the same place in
/// the others. So every step acts on whole vectors, and the lanes come out in another order.
fn entry_of(lane: usize) -> usize {
    lane % 32 * ROW + lane / 32
}

#[inline(always)]
fn slice(column: &[u32], planes: &mut Planes) {
    for (plane, row) in planes.iter_mut().zip(column.as_chunks::<ROW>().0) {
        for (word, &[low, high]) in plane.0.iter_mut().zip(row.as_chunks().0) {
            *word = u64::from(low) | u64::from(high) << 32;
        }
    }
    transpose(planes);
}

#[inline(always)]
fn unslice(planes: &mut Planes, column: &mut [u32]) {
    transpose(planes);
    for (plane, row) in planes.iter().zip(column.as_chunks_mut::<ROW>().0) {
        for (&word, pair) in plane.0.iter().zip(row.as_chunks_mut().0) {
            *pair = [word as u32, (word >> 32) as u32];
        }
    }
}

/// In each half of each word, bit `j` of plane `i` changes places with bit `i` of plane `j`.
#[inline(always)]
fn transpose(planes: &mut Planes) {
    for half in [16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for rows in planes.chunks_exact_mut(2 * half) {
            let (upper, lower) = rows.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for (upper, lower) in upper.0.iter_mut().zip(&mut lower.0) {
                    let difference = ((*upper >> half) ^ *lower) & low_halves;
                    *upper ^= difference << half;
                    *lower ^= difference;
                }
            }
        }
    }
}

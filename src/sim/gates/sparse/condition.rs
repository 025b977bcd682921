//! Which entries an op's controls hold for.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use num_complex::Complex64;
use smallvec::SmallVec;

use super::table::{Sparse, mask_of};
use crate::analysis::ops::Control;

/// The entries in a vector.
pub const VECTOR: usize = 16;

/// The vectors that are tested together, which shares out the cost of finding the columns.
pub const VECTORS: usize = 4;

/// The entries that are tested together.
pub const GROUP: usize = VECTOR * VECTORS;

/// Holds where a column has the `wanted` bits under the `mask`.
#[derive(Clone, Copy)]
pub struct Test {
    pub column: usize,
    pub mask: u32,
    pub wanted: u32,
}

/// Holds where all its tests do.
#[derive(Default)]
pub struct Condition(pub SmallVec<[Test; 3]>);

impl Condition {
    /// `None` if it needs a 1 on a qubit that is not the state's.
    #[inline]
    pub fn of(controls: &[Control], sparse: &Sparse) -> Option<Self> {
        let mut tests = SmallVec::<[Test; 3]>::new();
        for control in controls {
            let Some(column) = sparse.column_of(control.qubit()) else {
                if control.value() { return None } else { continue }
            };
            let mask = mask_of(control.qubit());
            let wanted = if control.value() { mask } else { 0 };
            match tests.iter_mut().find(|test| test.column == column) {
                Some(test) => (test.mask, test.wanted) = (test.mask | mask, test.wanted | wanted),
                None => tests.push(Test { column, mask, wanted }),
            }
        }
        Some(Self(tests))
    }

    /// Tests the [`GROUP`] entries from `start` on.
    #[inline(always)]
    pub fn holds<S: Simd>(
        &self,
        simd: S,
        columns: &[impl AsRef<[u32]>],
        start: usize,
    ) -> [mask32x16<S>; VECTORS] {
        let mut misses = [u32x16::splat(simd, 0); VECTORS];
        for &Test { column, mask, wanted } in &self.0 {
            let vectors = columns[column].as_ref()[start..start + GROUP].as_chunks().0;
            for (misses, &values) in misses.iter_mut().zip(vectors) {
                *misses |= (u32x16::load_array(simd, values) ^ wanted) & mask;
            }
        }
        let [a, b, c, d] = misses;
        [a.simd_eq(0), b.simd_eq(0), c.simd_eq(0), d.simd_eq(0)]
    }
}

/// A bit for each entry of a group.
#[inline(always)]
pub fn as_word<S: Simd>([a, b, c, d]: [mask32x16<S>; VECTORS]) -> u64 {
    a.to_bitmask() | b.to_bitmask() << 16 | c.to_bitmask() << 32 | d.to_bitmask() << 48
}

impl Sparse {
    /// Makes the columns and the eighths up to whole groups, until they are [trimmed](Self::trim).
    pub(super) fn pad(&mut self) {
        let length = self.len().next_multiple_of(GROUP);
        self.lists().for_each(|list| list.resize(length, 0));
    }

    pub(super) fn trim(&mut self) {
        let length = self.len();
        self.lists().for_each(|list| list.truncate(length));
    }

    /// Lends the columns, then the eighths, all padded; and the amplitudes.
    pub(super) fn padded<T>(
        &mut self,
        work: impl FnOnce(Vec<&mut [u32]>, &mut [Complex64]) -> T,
    ) -> T {
        self.pad();
        let columns = self.columns.iter_mut().map(|column| &mut column.values[..]);
        let result = work(columns.chain([&mut self.eighths[..]]).collect(), &mut self.amplitudes);
        self.trim();
        result
    }
}

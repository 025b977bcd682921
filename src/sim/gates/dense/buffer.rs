//! Numbers that start at a cache line, so that no vector straddles two.

use std::ops::{Deref, DerefMut};

use rayon::prelude::*;

use crate::Result;
use crate::sim::gates::context::TASK;
use crate::sim::limits::Memory;

/// The numbers in a cache line, and in a vector.
pub const VECTOR: usize = 8;

/// It holds at least one vector. Any numbers past those that were asked for are zero.
pub struct Buffer {
    values: Vec<f64>,
    start: usize,
}

impl Buffer {
    pub fn zeros(length: usize, memory: Memory) -> Result<Self> {
        let length = length.max(VECTOR);
        let mut values: Vec<f64> = memory.vec(length + VECTOR - 1)?;
        let start = values.as_ptr().addr().wrapping_neg() / size_of::<f64>() % VECTOR;
        if length > TASK {
            // Touching fresh pages is most of the cost.
            values.par_extend(rayon::iter::repeat_n(0.0, start + length).with_min_len(TASK));
        }
        values.resize(start + length, 0.0);
        Ok(Self { values, start })
    }

    pub fn copy(values: &[f64], memory: Memory) -> Result<Self> {
        let mut copy = Self::zeros(values.len(), memory)?;
        copy[..values.len()].copy_from_slice(values);
        Ok(copy)
    }

    /// Keeps so many numbers.
    pub fn truncate(&mut self, length: usize) {
        self.values.truncate(self.start + length);
        self.values.resize(self.start + length.max(VECTOR), 0.0);
    }

    pub fn bytes(&self) -> usize {
        self.values.capacity() * size_of::<f64>()
    }
}

impl Deref for Buffer {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.values[self.start..]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values[self.start..]
    }
}

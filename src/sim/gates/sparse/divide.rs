//! Divides a sparse state into parts that can never meet again.

use super::partners::multipliers;
use super::table::{Column, Sparse, mask_of};
use crate::Result;
use crate::circuit::Qubit;
use crate::sim::gates::context::Context;

impl Sparse {
    /// Sorts the entries into at most `count` parts, so that those which agree on the qubits that
    /// are `finished` are in the same one. There are none if no qubit is.
    pub fn parts(
        &self,
        finished: impl Fn(Qubit) -> bool,
        count: usize,
        context: Context,
    ) -> Result<Vec<Vec<u32>>> {
        let mask = |column: &Column| -> u32 {
            column.qubits(column.own).filter(|&qubit| finished(qubit)).map(mask_of).sum()
        };
        let masks: Vec<_> = self.columns.iter().map(mask).collect();
        if masks.iter().all(|&mask| mask == 0) {
            return Ok(Vec::new());
        }
        context.charge(10.0 + self.columns.len() as f64, self.len())?;
        let mut hashes = context.memory.filled(0_u64, self.len())?;
        // Other multipliers next time separate what these leave together.
        let multipliers = multipliers(masks.len(), self.len() as u64);
        for ((column, mask), multiplier) in self.columns.iter().zip(masks).zip(multipliers) {
            for (hash, value) in hashes.iter_mut().zip(&column.values) {
                *hash = hash.wrapping_add(u64::from(value & mask).wrapping_mul(multiplier));
            }
        }
        let mut parts = vec![Vec::new(); count];
        for (entry, hash) in (0..).zip(hashes) {
            parts[(((hash >> 32) * count as u64) >> 32) as usize].push(entry);
        }
        parts.retain(|part| !part.is_empty());
        Ok(parts)
    }

    /// The probability of some entries.
    pub fn weight(&self, entries: &[u32]) -> f64 {
        entries.iter().map(|&entry| self.amplitudes[entry as usize].norm_sqr()).sum()
    }

    /// The state that is left if it is found among these entries.
    pub fn restricted_to(&self, entries: &[u32]) -> Self {
        let scale = self.weight(entries).sqrt().recip();
        let entries = entries.iter().map(|&entry| entry as usize);
        let pick = |list: &[u32]| entries.clone().map(|entry| list[entry]).collect();
        let column = |old: &Column| Column { values: pick(&old.values), is_written: true, ..*old };
        Self {
            columns: self.columns.iter().map(column).collect(),
            amplitudes: entries.clone().map(|entry| self.amplitudes[entry] * scale).collect(),
            eighths: pick(&self.eighths),
        }
    }
}

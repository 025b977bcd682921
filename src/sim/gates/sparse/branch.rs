//! A branch on a sparse state. It costs time only for the entries where its controls hold.
//!
//! [Partners](super::partners) are mixed where they are, and an entry without one gets one.

use std::ops::Mul;

use fearless_simd::{Simd, dispatch};
use num_complex::Complex64;

use super::condition::{Condition, GROUP, Test, as_word};
use super::partners::Side;
use super::table::{Sparse, Target, mask_of, turned};
use crate::Result;
use crate::analysis::ops::{Control, Matrix, NEGLIGIBLE};
use crate::bits::{lowest, ones_in};
use crate::circuit::Qubit;
use crate::sim::gates::context::Context;
use crate::sim::limits::Memory;

/// What finding partners takes for each entry, beside the state.
const SCRATCH_BYTES: usize = 36;

impl Sparse {
    pub fn branch(
        &mut self,
        controls: &[Control],
        matrix: &Matrix,
        target: Qubit,
        context: Context,
    ) -> Result<()> {
        let target = Target { column: self.open(target, context.memory)?, bit: mask_of(target) };
        let Some(condition) = Condition::of(controls, self) else { return Ok(()) };
        self.pad();
        let mut sides = dispatch!(context.simd, simd => self.select(simd, &condition, target));
        let count = sides[0].count + sides[1].count;
        context.charge(12.0 + self.columns.len() as f64, count + 16 + self.len() / 128)?;
        if sides.iter().all(|side| side.count > 0) {
            context.memory.less(self.bytes()).check((count * SCRATCH_BYTES) as f64)?;
        }
        let pairs = self.pairs(&sides, target, context)?;
        self.trim();
        if count == 0 {
            return Ok(());
        }
        context.watch.checkpoint()?;
        let cancelled = match matrix.is_real() {
            true => self.mix(&pairs, matrix.0.map(|row| row.map(|entry| entry.re)), target),
            false => self.mix(&pairs, matrix.0, target),
        };
        for (place, side) in sides.iter_mut().enumerate() {
            side.remove(pairs.iter().map(|pair| pair[place]));
        }
        self.split(&sides, matrix, target, &cancelled, context.memory)
    }

    /// Whether most entries have a partner, by a sample. If so, a branch adds few.
    pub fn is_paired_on(&self, qubit: Qubit) -> bool {
        const SAMPLE: [usize; 7] = [8, 3, 13, 5, 11, 1, 15];
        let Some(column) = self.column_of(qubit) else { return false };
        let (target, values) =
            (Target { column, bit: mask_of(qubit) }, &self.columns[column].values);
        let has_partner = |entry: usize| {
            let wanted = values[entry] ^ target.bit;
            let is_partner = |other: usize| {
                values[other] == wanted
                    && self.are_partners(&[[entry as u32, other as u32]], target)
            };
            let mut groups = (0..).step_by(GROUP).zip(values.chunks(GROUP));
            groups.any(|(start, group)| {
                group.contains(&wanted) && (start..start + group.len()).any(is_partner)
            })
        };
        // The sample stops as soon as it leans one way, since a miss takes a whole scan.
        let mut lead = 0;
        for place in SAMPLE {
            lead += if has_partner(self.len() * place / 16) { 1 } else { -1 };
            if lead == 3 || lead == -2 {
                break;
            }
        }
        lead > 0
    }

    /// The entries where the condition holds and the target is 0, and those where it is 1.
    #[inline(always)]
    fn select<S: Simd>(&self, simd: S, condition: &Condition, target: Target) -> [Side; 2] {
        let mut is_one = Condition::default();
        is_one.0.push(Test { column: target.column, mask: target.bit, wanted: target.bit });
        let groups = self.len().div_ceil(GROUP);
        let mut sides = [(); 2].map(|()| Side { words: Vec::with_capacity(groups), count: 0 });
        for start in (0..self.len()).step_by(GROUP) {
            let holds =
                as_word(condition.holds(simd, &self.columns, start)) & lowest(self.len() - start);
            let set = as_word(is_one.holds(simd, &self.columns, start));
            for (side, word) in sides.iter_mut().zip([holds & !set, holds & set]) {
                side.words.push(word);
                side.count += word.count_ones() as usize;
            }
        }
        sides
    }

    /// Mixes the pairs, and returns the entries that have cancelled.
    #[inline(always)]
    fn mix<T>(
        &mut self,
        pairs: &[[u32; 2]],
        [[a, b], [c, d]]: [[T; 2]; 2],
        target: Target,
    ) -> Vec<u32>
    where
        T: Copy + Mul<Complex64, Output = Complex64>,
    {
        let (amplitudes, eighths) = (&mut self.amplitudes[..], &mut self.eighths[..]);
        let (values, mut cancelled) =
            (&mut self.columns[target.column].values[..], Vec::with_capacity(pairs.len()));
        for &[zero, one] in pairs {
            let (zero, one) = (zero as usize, one as usize);
            let (x, y) = (take(amplitudes, eighths, zero), take(amplitudes, eighths, one));
            let (x, y) = (a * x + b * y, c * x + d * y);
            let (has_zero, has_one) = (x.norm_sqr() > NEGLIGIBLE, y.norm_sqr() > NEGLIGIBLE);
            if has_zero && has_one {
                (amplitudes[zero], amplitudes[one]) = (x, y);
                continue;
            }
            // What is left takes the earlier entry, so undoing a branch only shortens the list.
            let (early, late) = (zero.min(one), zero.max(one));
            values[early] = values[early] & !target.bit | if has_one { target.bit } else { 0 };
            amplitudes[early] = [x, y][usize::from(has_one)];
            cancelled.push(late as u32);
            if !has_zero && !has_one {
                cancelled.push(early as u32);
            }
        }
        if !cancelled.is_sorted() {
            let mut set = vec![0_u64; amplitudes.len().div_ceil(64)];
            cancelled.drain(..).for_each(|entry| set[entry as usize / 64] |= 1 << (entry % 64));
            ones_in(&set).for_each(|entry| cancelled.push(entry as u32));
        }
        cancelled
    }

    /// Gives a partner to each entry on the sides. The new entries fill the places of the
    /// cancelled ones first.
    fn split(
        &mut self,
        sides: &[Side; 2],
        matrix: &Matrix,
        target: Target,
        cancelled: &[u32],
        memory: Memory,
    ) -> Result<()> {
        let (old, count) = (self.len(), sides[0].count + sides[1].count);
        let more = count.saturating_sub(cancelled.len());
        memory.check_entries((old + more) as f64, self.entry_bytes())?;
        memory.grow(&mut self.amplitudes, more)?;
        self.amplitudes.resize(old + more, Complex64::ZERO);
        let (amplitudes, eighths) = (&mut self.amplitudes[..], &mut self.eighths[..]);
        let mut parents = memory.vec(count)?;
        for (value, side) in sides.iter().enumerate().filter(|(_, side)| side.count > 0) {
            let (stays, moves) = (matrix.0[value][value], matrix.0[1 - value][value]);
            ones_in(&side.words).for_each(|parent| {
                let amplitude = take(amplitudes, eighths, parent);
                let (kept, moved) = (stays * amplitude, moves * amplitude);
                if kept.norm_sqr() <= NEGLIGIBLE {
                    self.columns[target.column].values[parent] ^= target.bit;
                    amplitudes[parent] = moved;
                    return;
                }
                amplitudes[parent] = kept;
                if moved.norm_sqr() > NEGLIGIBLE {
                    let child = match cancelled.get(parents.len()) {
                        Some(&place) => place as usize,
                        None => old + parents.len() - cancelled.len(),
                    };
                    amplitudes[child] = moved;
                    parents.push(parent as u32);
                }
            });
        }
        let (refilled, appended) = parents.split_at(parents.len().min(cancelled.len()));
        self.amplitudes.truncate(old + appended.len());
        // The eighths of all these entries have been taken.
        memory.grow(&mut self.eighths, more + GROUP)?;
        self.eighths.resize(old + appended.len(), 0);
        for (place, column) in self.columns.iter_mut().enumerate().filter(|_| !parents.is_empty()) {
            memory.grow(&mut column.values, more + GROUP)?;
            column.values.resize(old + appended.len(), 0);
            let ((values, new), flip) = (column.values.split_at_mut(old), target.within(place));
            for (&child, &parent) in cancelled.iter().zip(refilled) {
                values[child as usize] = values[parent as usize] ^ flip;
            }
            for (child, &parent) in new.iter_mut().zip(appended) {
                *child = values[parent as usize] ^ flip;
            }
        }
        self.remove(&cancelled[refilled.len()..]);
        Ok(())
    }
}

/// The amplitude of an entry, which is about to be replaced.
#[inline(always)]
fn take(amplitudes: &[Complex64], eighths: &mut [u32], entry: usize) -> Complex64 {
    match eighths[entry] {
        0 => amplitudes[entry],
        _ => turned(amplitudes[entry], std::mem::take(&mut eighths[entry])),
    }
}

//! A branch on a sparse state. It costs time only for the entries where its controls hold.
//!
//! [Partners](super::partners) are mixed where they are, and an entry without one gets one.

use fearless_simd::{Simd, dispatch};
use num_complex::Complex64;

use super::condition::{Condition, GROUP, Test, as_word};
use super::partners::Side;
use super::table::{Sparse, Target, mask_of};
use crate::Result;
use crate::analysis::ops::{Control, Matrix, NEGLIGIBLE};
use crate::bits::{lowest, ones_in};
use crate::circuit::Qubit;
use crate::sim::gates::machine::Machine;
use crate::sim::limits::Memory;

/// What finding partners takes for each entry, beside the state.
const SCRATCH_BYTES: usize = 36;

impl Sparse {
    pub fn branch(
        &mut self,
        controls: &[Control],
        matrix: &Matrix,
        target: Qubit,
        machine: Machine,
    ) -> Result<()> {
        let target = Target { column: self.open(target, machine.memory)?, bit: mask_of(target) };
        let Some(condition) = Condition::of(controls, self) else { return Ok(()) };
        self.pad();
        let mut sides = dispatch!(machine.simd, simd => self.select(simd, &condition, target));
        let count = sides[0].count + sides[1].count;
        machine.charge(12.0 + self.columns.len() as f64, count + 16 + self.len() / 128)?;
        if sides.iter().all(|side| side.count > 0) {
            machine.memory.less(self.bytes()).check((count * SCRATCH_BYTES) as f64)?;
        }
        let pairs = self.pairs(&sides, target, machine)?;
        self.trim();
        if count == 0 {
            return Ok(());
        }
        machine.watch.checkpoint()?;
        let cancelled = self.mix(&pairs, matrix, target, &mut sides);
        self.split(&sides, count - 2 * pairs.len(), matrix, target, cancelled, machine.memory)
    }

    /// Whether most entries have a partner, by a sample. If so, a branch adds few.
    pub fn is_paired_on(&self, qubit: Qubit) -> bool {
        const SAMPLE: usize = 3;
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
        (0..SAMPLE).all(|place| has_partner(self.len() * (2 * place + 1) / (2 * SAMPLE)))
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

    /// The amplitude of an entry, which is about to be replaced.
    #[inline(always)]
    fn take(&mut self, entry: usize) -> Complex64 {
        if self.eighths[entry] == 0 {
            return self.amplitudes[entry];
        }
        let amplitude = self.amplitude(entry);
        self.eighths[entry] = 0;
        amplitude
    }

    /// Mixes the pairs, takes them off their sides, and returns the entries that have cancelled.
    fn mix(
        &mut self,
        pairs: &[[u32; 2]],
        matrix: &Matrix,
        target: Target,
        sides: &mut [Side; 2],
    ) -> Vec<u32> {
        let [[a, b], [c, d]] = matrix.0;
        let mut cancelled = vec![0_u64; if pairs.is_empty() { 0 } else { sides[0].words.len() }];
        let mut cancel = |entry: usize| cancelled[entry / GROUP] |= 1 << (entry % GROUP);
        for &[zero, one] in pairs {
            let (zero, one) = (zero as usize, one as usize);
            sides[0].words[zero / GROUP] ^= 1 << (zero % GROUP);
            sides[1].words[one / GROUP] ^= 1 << (one % GROUP);
            let (x, y) = (self.take(zero), self.take(one));
            let (x, y) = (a * x + b * y, c * x + d * y);
            let (has_zero, has_one) = (x.norm_sqr() > NEGLIGIBLE, y.norm_sqr() > NEGLIGIBLE);
            if has_zero && has_one {
                (self.amplitudes[zero], self.amplitudes[one]) = (x, y);
                continue;
            }
            // What is left takes the earlier entry, so undoing a branch only shortens the list.
            let (early, late) = (zero.min(one), zero.max(one));
            let value = &mut self.columns[target.column].values[early];
            *value = if has_one { *value | target.bit } else { *value & !target.bit };
            self.amplitudes[early] = if has_one { y } else { x };
            cancel(late);
            if !has_zero && !has_one {
                cancel(early);
            }
        }
        ones_in(&cancelled).map(|entry| entry as u32).collect()
    }

    /// Gives a partner to each of the `count` entries left on the sides. The new entries fill the
    /// places of the cancelled ones first.
    fn split(
        &mut self,
        sides: &[Side; 2],
        count: usize,
        matrix: &Matrix,
        target: Target,
        cancelled: Vec<u32>,
        memory: Memory,
    ) -> Result<()> {
        let more = count.saturating_sub(cancelled.len());
        memory.check_entries((self.len() + more) as f64, self.entry_bytes())?;
        memory.grow(&mut self.amplitudes, more)?;
        let mut copies = memory.vec(count)?;
        for (value, side) in sides.iter().enumerate().filter(|_| count > 0) {
            let (stays, moves) = (matrix.0[value][value], matrix.0[1 - value][value]);
            for parent in ones_in(&side.words) {
                let amplitude = self.take(parent);
                let (kept, moved) = (stays * amplitude, moves * amplitude);
                if kept.norm_sqr() <= NEGLIGIBLE {
                    self.columns[target.column].values[parent] ^= target.bit;
                    self.amplitudes[parent] = moved;
                    continue;
                }
                self.amplitudes[parent] = kept;
                if moved.norm_sqr() > NEGLIGIBLE {
                    let child =
                        cancelled.get(copies.len()).map_or(self.len(), |&place| place as usize);
                    match self.amplitudes.get_mut(child) {
                        Some(place) => *place = moved,
                        None => self.amplitudes.push(moved),
                    }
                    copies.push([parent as u32, child as u32]);
                }
            }
        }
        let length = self.len();
        for (place, list) in self.lists().enumerate().filter(|_| !copies.is_empty()) {
            memory.grow(list, more + GROUP)?;
            list.resize(length, 0);
            let (list, flip) = (&mut list[..], target.within(place));
            copies
                .iter()
                .for_each(|&[parent, child]| list[child as usize] = list[parent as usize] ^ flip);
        }
        self.remove(cancelled.get(copies.len()..).unwrap_or_default());
        Ok(())
    }
}

//! Sets of options, as the bits of one vector.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::bits::ones;

/// The words in a vector.
pub(super) const WORDS: usize = 16;

pub(super) const MAX_OPTIONS: usize = 32 * WORDS;

pub(super) type Options<S> = u32x16<S>;

#[inline(always)]
pub(super) fn nowhere<S: Simd>(simd: S) -> Options<S> {
    u32x16::splat(simd, 0)
}

#[inline(always)]
pub(super) fn insert<S: Simd>(options: &mut Options<S>, option: usize) {
    options[option / 32] |= 1 << (option % 32);
}

/// The options in a set, from the lowest, at one branch for each.
pub(super) struct Members {
    words: [u32; WORDS],
    /// A bit for each word that is not zero.
    occupied: u32,
}

impl Members {
    #[inline(always)]
    pub(super) fn of<S: Simd>(options: Options<S>) -> Self {
        Self { words: options.to_array(), occupied: options.simd_ne(0).to_bitmask() as u32 }
    }
}

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let at = ones(self.occupied).next()?;
        let word = &mut self.words[at % WORDS];
        let place = word.trailing_zeros() as usize;
        *word &= *word - 1;
        self.occupied ^= u32::from(*word == 0) << at;
        Some(32 * at + place)
    }
}

//! Strings of bits: a basis state of the qubits, or the values of the classical bits.

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bits(pub SmallVec<[u64; 2]>);

impl Bits {
    /// There is always a word, even for no bits.
    pub fn zeros(width: usize) -> Self {
        Self(smallvec![0; width.div_ceil(64).max(1)])
    }

    pub fn get(&self, place: usize) -> bool {
        get(&self.0, place)
    }

    pub fn set(&mut self, place: usize, value: bool) {
        set(&mut self.0, place, value);
    }

    pub fn keep_only(&mut self, mask: &Self) {
        keep_only(&mut self.0, mask);
    }

    pub fn flip(&mut self, place: usize) {
        self.set(place, !self.get(place));
    }
}

#[inline]
pub fn get(words: &[u64], place: usize) -> bool {
    words[place / 64] >> (place % 64) & 1 == 1
}

#[inline]
pub fn set(words: &mut [u64], place: usize, value: bool) {
    let (word, shift) = (&mut words[place / 64], place % 64);
    *word = *word & !(1 << shift) | u64::from(value) << shift;
}

pub fn keep_only(words: &mut [u64], mask: &Bits) {
    words.iter_mut().zip(&mask.0).for_each(|(word, mask)| *word &= mask);
}

//! Boolean functions of a few bits, as a value for each point of a domain.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{BitXor, BitXorAssign, Not, Range};

use smallvec::SmallVec;

/// Nearly every table fits in two words, and planning a lookup makes thousands of them.
#[derive(Debug, Eq)]
pub struct TruthTable {
    len: usize,
    words: SmallVec<[u64; 2]>,
}

impl TruthTable {
    pub fn zeros(len: usize) -> Self {
        Self { len, words: SmallVec::from_elem(0, len.div_ceil(64)) }
    }

    pub fn from_fn(len: usize, mut value: impl FnMut(usize) -> bool) -> Self {
        let mut table = Self::zeros(len);
        (0..len).filter(|&point| value(point)).for_each(|point| table.flip(point));
        table
    }

    /// The function that is 1 on `points` alone.
    pub fn indicator(len: usize, points: &Range<usize>) -> Self {
        let mut table = Self::zeros(len);
        word_masks(points).for_each(|(word, mask)| table.words[word] = mask);
        table
    }

    #[inline]
    pub fn get(&self, point: usize) -> bool {
        self.words[point / 64] >> (point % 64) & 1 == 1
    }

    #[inline]
    pub fn flip(&mut self, point: usize) {
        self.words[point / 64] ^= 1 << (point % 64);
    }

    /// The points at which the function is 1, in order.
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
                .map(move |word| index * 64 + word.trailing_zeros() as usize)
        })
    }

    /// The function's value on `points`, if it has only one.
    pub fn constant_on(&self, points: &Range<usize>) -> Option<bool> {
        let (value, words) = (self.get(points.start), &self.words[..]);
        let expected = if value { u64::MAX } else { 0 };
        word_masks(points).all(|(word, mask)| (words[word] ^ expected) & mask == 0).then_some(value)
    }

    #[inline]
    pub fn constant(&self) -> Option<bool> {
        self.constant_on(&(0..self.len))
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own &= other);
        self
    }

    pub fn point_count(&self) -> usize {
        self.len
    }

    /// The values, 64 to a word.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }
}

impl fmt::Display for TruthTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.len).try_for_each(|point| write!(f, "{}", u8::from(self.get(point))))
    }
}

// The derived forms go through `SmallVec`'s general ones, which are slow on one word.
impl Clone for TruthTable {
    #[inline]
    fn clone(&self) -> Self {
        Self { len: self.len, words: SmallVec::from_slice(&self.words) }
    }
}

impl PartialEq for TruthTable {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.words.iter().eq(&other.words)
    }
}

impl Hash for TruthTable {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words.iter().for_each(|word| word.hash(state));
    }
}

/// The words that `points` touch, each with the bits that they take in it.
fn word_masks(points: &Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (points.start, points.end - 1);
    (first / 64..last / 64 + 1).map(move |word| {
        let from = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
        let to = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
        (word, from & to)
    })
}

impl BitXorAssign<&TruthTable> for TruthTable {
    #[inline]
    fn bitxor_assign(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own ^= other);
    }
}

impl BitXor for &TruthTable {
    type Output = TruthTable;

    #[inline]
    fn bitxor(self, other: Self) -> TruthTable {
        let mut result = self.clone();
        result ^= other;
        result
    }
}

impl Not for &TruthTable {
    type Output = TruthTable;

    fn not(self) -> TruthTable {
        let mut result = self.clone();
        word_masks(&(0..self.len)).for_each(|(word, mask)| result.words[word] ^= mask);
        result
    }
}

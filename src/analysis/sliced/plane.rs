//! One bit of each of many basis states.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::analysis::ops::Control;
use crate::bits;

/// A hundred planes of this many words fit in a level 1 cache.
pub const WORDS: usize = 32;

/// The basis states in a plane.
pub const LANES: usize = WORDS * 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Plane(pub [u64; WORDS]);

impl Plane {
    pub const ZEROS: Self = Self([0; WORDS]);
    pub const ONES: Self = Self([!0; WORDS]);

    pub fn splat(value: bool) -> &'static Self {
        if value { &Self::ONES } else { &Self::ZEROS }
    }

    /// Ones in the first `count` lanes.
    pub fn lowest(count: usize) -> Self {
        Self(std::array::from_fn(|word| bits::lowest(count.saturating_sub(word * 64).min(64))))
    }

    pub fn from_fn(mut bit: impl FnMut(usize) -> bool) -> Self {
        let mut word = |word| (0..64).fold(0, |bits, i| bits | u64::from(bit(word * 64 + i)) << i);
        Self(std::array::from_fn(&mut word))
    }

    /// The lanes in which all the controls hold, given a plane for each qubit.
    #[inline(always)]
    pub fn holding(controls: &[Control], planes: &[Self]) -> Self {
        let mut lanes = Self::ONES;
        for control in controls {
            let negation = if control.value() { 0 } else { !0 };
            lanes = lanes.zip(&planes[control.qubit().index()], |a, b| a & (b ^ negation));
        }
        lanes
    }

    #[inline(always)]
    pub fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut plane = *self;
        for word in 0..WORDS {
            plane.0[word] = combine(self.0[word], other.0[word]);
        }
        plane
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn get(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// The lanes whose bits are set.
    #[inline]
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        bits::ones_in(&self.0)
    }

    /// The lanes before `end` whose bits are set.
    pub fn lanes_below(&self, end: usize) -> impl Iterator<Item = usize> {
        bits::ones_in(&self.0[..end.div_ceil(64).min(WORDS)]).filter(move |&lane| lane < end)
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Plane {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(&other, u64::$method)
            }
        }
    )*};
}

lane_by_lane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Plane {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ONES
    }
}

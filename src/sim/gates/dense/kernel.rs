//! The vector loops that apply one gate to amplitudes in the cache.
//!
//! The lowest three bits of an index pick a lane of a vector. A control there becomes coefficients
//! that leave some lanes alone, and a target there pairs a vector with a shuffle of itself.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8, u64x8};
use num_complex::Complex64;

use super::buffer::VECTOR;
use crate::analysis::ops::{Matrix, Op};
use crate::circuit::Qubit;

pub type Line = [f64; VECTOR];

/// The indices that have the `wanted` bits under the `mask`.
#[derive(Clone, Copy, Default)]
pub struct Pattern {
    pub mask: usize,
    pub wanted: usize,
}

impl Pattern {
    pub fn map(self, moved: impl Fn(usize) -> usize) -> Self {
        Self { mask: moved(self.mask), wanted: moved(self.wanted) }
    }

    #[inline(always)]
    pub fn matches(self, index: usize) -> bool {
        index & self.mask == self.wanted
    }

    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S) -> mask64x8<S> {
        let indices = u64x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        (indices & (self.mask % VECTOR) as u64).simd_eq((self.wanted % VECTOR) as u64)
    }
}

/// A gate on the bits of a slot's index.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub controls: Pattern,
    /// The matrix multiplies each pair of slots that differ in this mask's one bit. A phase has no
    /// target, and its factor is the matrix's first entry.
    pub target: usize,
    pub matrix: Matrix,
    pub is_real: bool,
}

/// A complex number in each lane.
#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    re: f64x8<S>,
    im: f64x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn splat(simd: S, value: Complex64) -> Self {
        Self { re: f64x8::splat(simd, value.re), im: f64x8::splat(simd, value.im) }
    }

    #[inline(always)]
    fn load(simd: S, re: Line, im: Line) -> Self {
        Self { re: f64x8::load_array(simd, re), im: f64x8::load_array(simd, im) }
    }

    #[inline(always)]
    fn lines(self) -> (Line, Line) {
        (self.re.to_array(), self.im.to_array())
    }

    /// `self` in the `chosen` lanes, and `other` in the rest.
    #[inline(always)]
    fn or(self, other: Self, chosen: mask64x8<S>) -> Self {
        Self { re: chosen.select(self.re, other.re), im: chosen.select(self.im, other.im) }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self {
            re: self.re.mul_sub(other.re, self.im * other.im),
            im: self.re.mul_add(other.im, self.im * other.re),
        }
    }

    /// `self · other + sum`.
    #[inline(always)]
    fn times_plus(self, other: Self, sum: Self) -> Self {
        Self {
            re: self.re.mul_sub(other.re, self.im.mul_sub(other.im, sum.re)),
            im: self.re.mul_add(other.im, self.im.mul_add(other.re, sum.im)),
        }
    }
}

/// The vectors that a kernel changes: their indices have the `set` bits, and any of the `free`.
struct Region<'a, S> {
    simd: S,
    set: usize,
    free: usize,
    is_real: bool,
    re: &'a mut [Line],
    /// Empty if the state is real.
    im: &'a mut [Line],
}

impl Kernel {
    pub fn of(op: &Op, bit_of: impl Fn(Qubit) -> usize) -> Self {
        let mut controls = Pattern::default();
        for control in op.controls() {
            let bit = bit_of(control.qubit());
            controls.mask |= 1 << bit;
            controls.wanted |= usize::from(control.value()) << bit;
        }
        let matrix = match op {
            Op::Flip { .. } => Matrix::X,
            Op::Phase { turn, .. } => Matrix([[turn.factor(); 2]; 2]),
            Op::Branch { matrix, .. } => **matrix,
        };
        let target = op.target().map_or(0, |target| 1 << bit_of(target));
        Self { controls, target, matrix, is_real: matrix.is_real() }
    }

    /// Applies the gate to the vectors from `start` on. `im` is empty if the state is real.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, start: usize, re: &mut [Line], im: &mut [Line]) {
        let (within, controls) = (re.len() - 1, self.controls.map(|bits| bits / VECTOR));
        if !controls.map(|bits| bits & !within).matches(start) {
            return;
        }
        let stride = self.target / VECTOR;
        let (set, free) = (controls.wanted & within, within & !controls.mask & !stride);
        let region = Region { simd, set, free, is_real: self.is_real, re, im };

        let acts = self.controls.lanes(simd);
        let (one, zero) = (Lanes::splat(simd, Complex64::ONE), Lanes::splat(simd, Complex64::ZERO));
        let [top, bottom] = self.matrix.0;
        let a = Lanes::splat(simd, top[0]).or(one, acts);
        let b = Lanes::splat(simd, top[1]).or(zero, acts);
        let c = Lanes::splat(simd, bottom[0]).or(zero, acts);
        let d = Lanes::splat(simd, bottom[1]).or(one, acts);
        let is_zero = Pattern { mask: self.target, wanted: 0 }.lanes(simd);
        match self.target {
            0 => region.scale(a),
            1 => region.mix_lanes::<1>(a.or(d, is_zero), b.or(c, is_zero)),
            2 => region.mix_lanes::<2>(a.or(d, is_zero), b.or(c, is_zero)),
            4 => region.mix_lanes::<4>(a.or(d, is_zero), b.or(c, is_zero)),
            _ => region.mix_vectors([a, b, c, d], stride),
        }
    }
}

impl<S: Simd> Region<'_, S> {
    #[inline(always)]
    fn places(&self) -> impl Iterator<Item = usize> + Clone + use<S> {
        let set = self.set;
        subsets(self.free).map(move |subset| subset | set)
    }

    #[inline(always)]
    fn scale(self, factor: Lanes<S>) {
        let (places, Self { simd, re, im, .. }) = (self.places(), self);
        if im.is_empty() {
            for at in places {
                re[at] = (factor.re * f64x8::load_array(simd, re[at])).to_array();
            }
        } else {
            for at in places {
                (re[at], im[at]) = factor.times(Lanes::load(simd, re[at], im[at])).lines();
            }
        }
    }

    #[inline(always)]
    fn mix_vectors(self, [a, b, c, d]: [Lanes<S>; 4], stride: usize) {
        let (places, Self { simd, re, im, is_real, .. }) = (self.places(), self);
        if is_real {
            for part in [re, im].into_iter().filter(|part| !part.is_empty()) {
                for at in places.clone() {
                    let x = f64x8::load_array(simd, part[at]);
                    let y = f64x8::load_array(simd, part[at + stride]);
                    part[at] = a.re.mul_add(x, b.re * y).to_array();
                    part[at + stride] = c.re.mul_add(x, d.re * y).to_array();
                }
            }
        } else {
            for at in places {
                let far = at + stride;
                let (x, y) =
                    (Lanes::load(simd, re[at], im[at]), Lanes::load(simd, re[far], im[far]));
                (re[at], im[at]) = a.times_plus(x, b.times(y)).lines();
                (re[far], im[far]) = c.times_plus(x, d.times(y)).lines();
            }
        }
    }

    /// Each lane becomes `own` times itself, plus `other` times the lane that is `DISTANCE` away.
    #[inline(always)]
    fn mix_lanes<const DISTANCE: usize>(self, own: Lanes<S>, other: Lanes<S>) {
        let (places, Self { simd, re, im, is_real, .. }) = (self.places(), self);
        if is_real {
            for part in [re, im].into_iter().filter(|part| !part.is_empty()) {
                for at in places.clone() {
                    let x = f64x8::load_array(simd, part[at]);
                    part[at] = own.re.mul_add(x, other.re * partners::<S, DISTANCE>(x)).to_array();
                }
            }
        } else {
            for at in places {
                let x = Lanes::load(simd, re[at], im[at]);
                let y =
                    Lanes { re: partners::<S, DISTANCE>(x.re), im: partners::<S, DISTANCE>(x.im) };
                (re[at], im[at]) = own.times_plus(x, other.times(y)).lines();
            }
        }
    }
}

/// Takes each kernel that is `wanted`, if it commutes with those that are left before it.
pub fn take_early(
    kernels: &mut Vec<Kernel>,
    mut wanted: impl FnMut(&Kernel) -> bool,
) -> impl Iterator<Item = Kernel> {
    let (mut left_targets, mut left_controls) = (0, 0);
    kernels.extract_if(.., move |kernel| {
        let Kernel { target, controls, .. } = *kernel;
        let commutes = target & left_controls == 0 && (target | controls.mask) & left_targets == 0;
        let is_taken = commutes && wanted(kernel);
        if !is_taken {
            left_targets |= target;
            left_controls |= controls.mask;
        }
        is_taken
    })
}

/// Every number whose bits are among those of `mask`.
#[inline(always)]
pub fn subsets(mask: usize) -> impl Iterator<Item = usize> + Clone {
    let mut next = 0_usize;
    (0..1_usize << mask.count_ones()).map(move |_| {
        let subset = next;
        next = next.wrapping_sub(mask) & mask;
        subset
    })
}

/// Swaps the lanes that are `DISTANCE` apart.
#[inline(always)]
fn partners<S: Simd, const DISTANCE: usize>(vector: f64x8<S>) -> f64x8<S> {
    let (low, high) = vector.split();
    match DISTANCE {
        1 => vector.slide_within_blocks::<1>(vector),
        2 => low.slide::<2>(low).combine(high.slide::<2>(high)),
        _ => high.combine(low),
    }
}

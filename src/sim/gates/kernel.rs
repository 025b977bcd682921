//! The vector loops that apply one gate to amplitudes in the cache.
//!
//! The lowest two bits of an index pick a lane of a vector. A control there becomes coefficients
//! that leave some lanes alone, and a target there pairs a vector with a shuffle of itself.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use num_complex::Complex64;

use crate::analysis::ops::Matrix;

/// The amplitudes in a vector.
pub const VECTOR: usize = 4;

/// A gate on the bits of a slot's index.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub controls: usize,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Multiplies each pair of slots that differ in this bit by the matrix.
    Mix(usize, Matrix),
    Scale(Complex64),
}

/// Four complex numbers.
#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    re: f64x4<S>,
    im: f64x4<S>,
}

impl<S: Simd> Lanes<S> {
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

/// The places of the vectors whose indices have all the `set` bits, and any of the `free` ones.
#[derive(Clone, Copy)]
struct Places {
    set: usize,
    free: usize,
}

impl Places {
    #[inline(always)]
    fn iter(self) -> impl Iterator<Item = usize> {
        let mut subset = 0_usize;
        (0..1_usize << self.free.count_ones()).map(move |_| {
            let place = subset | self.set;
            subset = subset.wrapping_sub(self.free) & self.free;
            place
        })
    }
}

impl Kernel {
    pub fn target_mask(&self) -> usize {
        match self.action {
            Action::Mix(bit, _) => 1 << bit,
            Action::Scale(_) => 0,
        }
    }

    pub fn is_real(&self) -> bool {
        match self.action {
            Action::Mix(_, matrix) => matrix.is_real(),
            Action::Scale(factor) => factor.im == 0.0,
        }
    }

    /// The same gate, once the bits of the index have moved.
    pub fn map_masks(mut self, moved: impl Fn(usize) -> usize) -> Self {
        self.controls = moved(self.controls);
        if let Action::Mix(bit, _) = &mut self.action {
            *bit = moved(1 << *bit).ilog2() as usize;
        }
        self
    }

    /// Applies the gate to the vectors from `start` on. `im` is empty if the state is real.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, start: usize, re: &mut [f64x4<S>], im: &mut [f64x4<S>]) {
        let (within, controls) = (re.len() - 1, self.controls / VECTOR);
        if controls & !within & !start != 0 {
            return;
        }
        let stride = self.target_mask() / VECTOR;
        let places = Places { set: controls & within, free: within & !controls & !stride };
        let (one, zero, is_real) = (Complex64::ONE, Complex64::ZERO, self.is_real());
        match self.action {
            Action::Scale(factor) => scale(self.lanes(simd, one, |_| factor), places, re, im),
            Action::Mix(bit @ (0 | 1), Matrix(matrix)) => {
                let row = |lane: usize| lane >> bit & 1;
                let own = self.lanes(simd, one, |lane| matrix[row(lane)][row(lane)]);
                let other = self.lanes(simd, zero, |lane| matrix[row(lane)][1 - row(lane)]);
                match bit {
                    0 => mix_lanes::<S, 1>([own, other], is_real, places, re, im),
                    _ => mix_lanes::<S, 2>([own, other], is_real, places, re, im),
                }
            }
            Action::Mix(_, Matrix([[a, b], [c, d]])) => {
                let matrix = [
                    self.lanes(simd, one, |_| a),
                    self.lanes(simd, zero, |_| b),
                    self.lanes(simd, zero, |_| c),
                    self.lanes(simd, one, |_| d),
                ];
                mix_vectors(matrix, is_real, places, stride, re, im);
            }
        }
    }

    /// A coefficient for each lane, which is `idle` where a control is not set.
    #[inline(always)]
    fn lanes<S: Simd>(
        &self,
        simd: S,
        idle: Complex64,
        active: impl Fn(usize) -> Complex64,
    ) -> Lanes<S> {
        let controls = self.controls % VECTOR;
        let value = |lane: usize| if lane & controls == controls { active(lane) } else { idle };
        let [a, b, c, d] = [value(0), value(1), value(2), value(3)];
        Lanes {
            re: f64x4::load_array(simd, [a.re, b.re, c.re, d.re]),
            im: f64x4::load_array(simd, [a.im, b.im, c.im, d.im]),
        }
    }
}

#[inline(always)]
fn scale<S: Simd>(factor: Lanes<S>, places: Places, re: &mut [f64x4<S>], im: &mut [f64x4<S>]) {
    if im.is_empty() {
        for at in places.iter() {
            re[at] *= factor.re;
        }
    } else {
        for at in places.iter() {
            Lanes { re: re[at], im: im[at] } = factor.times(Lanes { re: re[at], im: im[at] });
        }
    }
}

#[inline(always)]
fn mix_vectors<S: Simd>(
    [a, b, c, d]: [Lanes<S>; 4],
    is_real: bool,
    places: Places,
    stride: usize,
    re: &mut [f64x4<S>],
    im: &mut [f64x4<S>],
) {
    if is_real {
        for part in [re, im].into_iter().filter(|part| !part.is_empty()) {
            for at in places.iter() {
                let (x, y) = (part[at], part[at + stride]);
                part[at] = a.re.mul_add(x, b.re * y);
                part[at + stride] = c.re.mul_add(x, d.re * y);
            }
        }
    } else {
        for at in places.iter() {
            let far = at + stride;
            let (x, y) = (Lanes { re: re[at], im: im[at] }, Lanes { re: re[far], im: im[far] });
            Lanes { re: re[at], im: im[at] } = a.times_plus(x, b.times(y));
            Lanes { re: re[far], im: im[far] } = c.times_plus(x, d.times(y));
        }
    }
}

#[inline(always)]
fn mix_lanes<S: Simd, const DISTANCE: usize>(
    [own, other]: [Lanes<S>; 2],
    is_real: bool,
    places: Places,
    re: &mut [f64x4<S>],
    im: &mut [f64x4<S>],
) {
    if is_real {
        for part in [re, im].into_iter().filter(|part| !part.is_empty()) {
            for at in places.iter() {
                part[at] = own.re.mul_add(part[at], other.re * partners::<S, DISTANCE>(part[at]));
            }
        }
    } else {
        for at in places.iter() {
            let x = Lanes { re: re[at], im: im[at] };
            let y = Lanes { re: partners::<S, DISTANCE>(x.re), im: partners::<S, DISTANCE>(x.im) };
            Lanes { re: re[at], im: im[at] } = own.times_plus(x, other.times(y));
        }
    }
}

/// Swaps the lanes that are `DISTANCE` apart.
#[inline(always)]
fn partners<S: Simd, const DISTANCE: usize>(vector: f64x4<S>) -> f64x4<S> {
    if DISTANCE == 1 { vector.slide_within_blocks::<1>(vector) } else { vector.slide::<2>(vector) }
}

//! One-qubit unitaries.

use std::f64::consts::FRAC_1_SQRT_2;
use std::fmt;
use std::ops::Mul;

use num_complex::Complex64;

use super::{ROUNDING, Turn};
use crate::circuit::Angle;

/// Indexed by row, then column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [[Complex64; 2]; 2]);

impl Matrix {
    pub const IDENTITY: Self = Self::real(1.0, 0.0, 0.0, 1.0);
    pub const X: Self = Self::real(0.0, 1.0, 1.0, 0.0);
    pub const H: Self = Self::real(FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2, -FRAC_1_SQRT_2);

    const fn real(a: f64, b: f64, c: f64, d: f64) -> Self {
        Self([
            [Complex64::new(a, 0.0), Complex64::new(b, 0.0)],
            [Complex64::new(c, 0.0), Complex64::new(d, 0.0)],
        ])
    }

    pub fn phase(turn: Turn) -> Self {
        Self([[Complex64::ONE, Complex64::ZERO], [Complex64::ZERO, turn.factor()]])
    }

    /// `u3(θ, φ, λ)`.
    pub fn euler(theta: Angle, phi: Angle, lambda: Angle) -> Self {
        let Complex64 { re: cos, im: sin } = match theta.half() {
            Angle::Radians(radians) => Complex64::cis(radians),
            exact => Turn::of_angle(exact).factor(),
        };
        let phase = |angle| Self::phase(Turn::of_angle(angle));
        phase(phi) * Self::real(cos, -sin, sin, cos) * phase(lambda)
    }

    /// A basis whose first state is a multiple of this one.
    pub fn with_column(column: [Complex64; 2]) -> Self {
        let length = (column[0].norm_sqr() + column[1].norm_sqr()).sqrt();
        let [top, bottom] = column.map(|entry| entry / length);
        Self([[top, -bottom.conj()], [bottom, top.conj()]])
    }

    #[inline]
    pub fn adjoint(self) -> Self {
        let [[a, b], [c, d]] = self.0;
        Self([[a.conj(), c.conj()], [b.conj(), d.conj()]])
    }

    #[inline]
    pub fn apply(&self, pair: [Complex64; 2]) -> [Complex64; 2] {
        self.0.map(|[left, right]| left * pair[0] + right * pair[1])
    }

    /// Whether the matrix flips its qubit, if it takes each basis state to a single one.
    #[inline]
    pub fn flips(&self) -> Option<bool> {
        let [stays, moves] = self.0[0].map(|entry| entry.norm_sqr() > ROUNDING * ROUNDING);
        (stays != moves).then_some(moves)
    }

    /// Whether it takes each basis state to an even mixture of both.
    pub fn is_balanced(&self) -> bool {
        (self.0[0][0].norm_sqr() - self.0[0][1].norm_sqr()).abs() <= 2.0 * ROUNDING
    }

    /// A matrix that [flips](Self::flips) or does not, without its rounding and its global phase.
    pub fn tidied(self, flips: bool) -> Self {
        let [zero, one] = [0, 1].map(|value| self.0[value ^ usize::from(flips)][value]);
        let factor = one * zero.conj();
        let factor = Turn::near_eighths(factor)
            .map_or_else(|| factor / factor.norm_sqr().sqrt(), Turn::factor);
        let rows = [[Complex64::ONE, Complex64::ZERO], [Complex64::ZERO, factor]];
        Self(if flips { [rows[1], rows[0]] } else { rows })
    }

    /// The same matrix with real entries if only rounding is in the way, and exactly even if it is
    /// also [balanced](Self::is_balanced).
    pub fn tidied_real(self) -> Self {
        if self.0.as_flattened().iter().any(|entry| entry.im.abs() > ROUNDING) {
            return self;
        }
        let is_balanced = self.is_balanced();
        let tidy = |real: f64| if is_balanced { FRAC_1_SQRT_2.copysign(real) } else { real };
        Self(self.0.map(|row| row.map(|entry| tidy(entry.re).into())))
    }

    /// A basis of eigenvectors, the phase of the first, and that of the second relative to it.
    pub fn diagonalise(self) -> (Self, [Turn; 2]) {
        let [[a, b], [c, d]] = self.0;
        // The matrix less its trace is a multiple of x·X + y·Y + z·Z. For a tiny rotation, rounding in
        // these would tilt the axis far more than it changes the matrix.
        let parts = [b + c, (b - c) * Complex64::I, a - d];
        let largest = parts.into_iter().max_by(|p, q| p.norm_sqr().total_cmp(&q.norm_sqr()));
        let unit = largest.map_or(Complex64::ZERO, |part| part.conj() / part.norm_sqr().sqrt());
        let [x, y, z] = parts
            .map(|part| (part * unit).re)
            .map(|part| if part.abs() > 2.0 * ROUNDING { part } else { 0.0 });
        let basis = if x == 0.0 && y == 0.0 {
            Self::IDENTITY
        } else {
            let length = (x * x + y * y + z * z).sqrt().copysign(z);
            Self::with_column([(length + z).into(), Complex64::new(x, y)])
        };
        let [[first, _], [_, second]] = (basis.adjoint() * self * basis).0;
        (basis, [Turn::of_factor(first), Turn::of_factor(second * first.conj())])
    }

    pub fn is_real(&self) -> bool {
        self.0.as_flattened().iter().all(|entry| entry.im == 0.0)
    }

    /// The same gate with real entries, if only a global phase and rounding are in the way.
    pub fn real_if_possible(self) -> Self {
        let [a, b] = self.0[0];
        let pivot = if a.norm_sqr() > b.norm_sqr() { a } else { b };
        let turned = self.0.map(|row| row.map(|entry| entry * pivot.conj() / pivot.norm()));
        if self.is_real() || turned.as_flattened().iter().any(|entry| entry.im.abs() > ROUNDING) {
            return self;
        }
        Self(turned.map(|row| row.map(|entry| entry.re.into())))
    }
}

impl Mul for Matrix {
    type Output = Self;

    #[inline]
    fn mul(self, first: Self) -> Self {
        let [top, bottom] = first.0;
        let row = |[a, b]: [Complex64; 2]| [a * top[0] + b * bottom[0], a * top[1] + b * bottom[1]];
        Self([row(self.0[0]), row(self.0[1])])
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [[a, b], [c, d]] = self.0;
        write!(f, "[{a:.3} {b:.3}; {c:.3} {d:.3}]")
    }
}

//! Gates as the CX and one-qubit gates that `qelib1.inc` spells them with.

use super::{Angle, Gate, Qubit};

#[derive(Clone, Copy)]
pub enum Primitive {
    Cx(Qubit, Qubit),
    /// The CZ of an erasure, which waits for the measurement of the third qubit.
    Correction(Qubit, Qubit, Qubit),
    /// With its numbers of rotations by an odd multiple of π/4, and by no multiple of it.
    Single {
        qubit: Qubit,
        t: u8,
        rotations: u8,
    },
}

#[inline]
pub fn expand(gate: &Gate, visit: impl FnMut(Primitive)) {
    use Primitive::{Correction, Cx, Single};
    let h = |qubit| Single { qubit, t: 0, rotations: 0 };
    let t = |qubit| Single { qubit, t: 1, rotations: 0 };
    let turn = |angles: &[Angle], qubit| Single {
        qubit,
        t: angles.iter().filter_map(|angle| angle.eighths()).map(|eighths| eighths % 2).sum(),
        rotations: angles.iter().map(|angle| u8::from(angle.eighths().is_none())).sum(),
    };
    let primitives: &[Primitive] = match *gate {
        Gate::X(q) | Gate::Y(q) | Gate::Z(q) | Gate::H(q) => &[h(q)],
        Gate::Phase(angle, q) | Gate::Rx(angle, q) | Gate::Ry(angle, q) | Gate::Rz(angle, q) => {
            &[turn(&[angle], q)]
        }
        Gate::U(ref angles, q) => &[turn(&angles[..], q)],
        Gate::Cx(a, b) => &[Cx(a, b)],
        Gate::Cz(a, b) => &[h(b), Cx(a, b), h(b)],
        Gate::CPhase(angle, a, b) => {
            let half = |qubit| turn(&[angle.half()], qubit);
            &[half(a), Cx(a, b), half(b), Cx(a, b), half(b)]
        }
        #[rustfmt::skip]
        Gate::Ccx(a, b, c) => &[
            h(c), Cx(b, c), t(c), Cx(a, c), t(c), Cx(b, c), t(c), Cx(a, c), t(c),
            h(c), t(b), Cx(a, b), t(a), t(b), Cx(a, b),
        ],
        Gate::Rccx(a, b, c) => &[h(c), t(c), Cx(b, c), t(c), Cx(a, c), t(c), Cx(b, c), t(c), h(c)],
        #[rustfmt::skip]
        Gate::And(a, b, c) => &[
            h(c), t(c), Cx(a, c), Cx(b, c), Cx(c, a), Cx(c, b), t(a), t(b), t(c),
            Cx(c, a), Cx(c, b), h(c), h(c),
        ],
        // The measurement and the reset take a layer each, as a Hadamard does.
        Gate::Erase(a, b, c) => &[h(c), h(c), Correction(a, b, c), h(c)],
    };
    primitives.iter().copied().for_each(visit);
}

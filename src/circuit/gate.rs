//! The primitive gates. Every other gate is a block of these.

use arrayvec::ArrayVec;

use super::{Angle, Qubit};

/// A unitary on distinct qubits, with Qiskit's matrix. Controls come first and the target last.
///
/// [`Gate::And`] and [`Gate::Erase`] each make a *promise* about their target. Where it holds, each is
/// exactly a Toffoli. Passes and analyses rely on that; the simulator and the prover check it first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    X(Qubit),
    Y(Qubit),
    Z(Qubit),
    H(Qubit),
    /// diag(1, e^iθ): `u1`, and with it `s` and `t`.
    Phase(Angle, Qubit),
    Rx(Angle, Qubit),
    Ry(Angle, Qubit),
    /// diag(e^-iθ/2, e^iθ/2).
    Rz(Angle, Qubit),
    /// `u3(θ, φ, λ)`.
    U(Box<[Angle; 3]>, Qubit),
    Cx(Qubit, Qubit),
    Cz(Qubit, Qubit),
    /// diag(1, 1, 1, e^iθ): `cu1`.
    CPhase(Angle, Qubit, Qubit),
    Ccx(Qubit, Qubit, Qubit),
    /// A Toffoli up to phases that depend on the basis state, for 3 CX in place of 6. It is its
    /// own inverse, and [`Gate::relative_toffoli_spelling`] defines it.
    Rccx(Qubit, Qubit, Qubit),
    /// Computes an AND with 4 T gates, and promises that the target is 0.
    /// [`Gate::and_spelling`] defines it.
    And(Qubit, Qubit, Qubit),
    /// Clears the target with no T gate, by a [measurement](super::erasure), and promises that it holds
    /// the AND of the controls.
    Erase(Qubit, Qubit, Qubit),
}

impl Gate {
    pub fn qubits(&self) -> ArrayVec<Qubit, 3> {
        let mut qubits = ArrayVec::new();
        match *self {
            Self::X(q) | Self::Y(q) | Self::Z(q) | Self::H(q) | Self::U(_, q) => qubits.push(q),
            Self::Phase(_, q) | Self::Rx(_, q) | Self::Ry(_, q) | Self::Rz(_, q) => qubits.push(q),
            Self::Cx(a, b) | Self::Cz(a, b) | Self::CPhase(_, a, b) => qubits.extend([a, b]),
            Self::Ccx(a, b, c)
            | Self::Rccx(a, b, c)
            | Self::And(a, b, c)
            | Self::Erase(a, b, c) => qubits.extend([a, b, c]),
        }
        qubits
    }

    /// The same gate on other qubits.
    pub fn map_qubits(&self, mut rename: impl FnMut(Qubit) -> Qubit) -> Self {
        let mut gate = self.clone();
        match &mut gate {
            Self::X(q) | Self::Y(q) | Self::Z(q) | Self::H(q) | Self::U(_, q) => *q = rename(*q),
            Self::Phase(_, q) | Self::Rx(_, q) | Self::Ry(_, q) | Self::Rz(_, q) => *q = rename(*q),
            Self::Cx(a, b) | Self::Cz(a, b) | Self::CPhase(_, a, b) => {
                (*a, *b) = (rename(*a), rename(*b));
            }
            Self::Ccx(a, b, c)
            | Self::Rccx(a, b, c)
            | Self::And(a, b, c)
            | Self::Erase(a, b, c) => {
                (*a, *b, *c) = (rename(*a), rename(*b), rename(*c));
            }
        }
        gate
    }

    /// The exact inverse: angles are the same literals, negated.
    pub fn inverse(&self) -> Self {
        match *self {
            Self::Phase(angle, q) => Self::Phase(-angle, q),
            Self::Rx(angle, q) => Self::Rx(-angle, q),
            Self::Ry(angle, q) => Self::Ry(-angle, q),
            Self::Rz(angle, q) => Self::Rz(-angle, q),
            Self::CPhase(angle, a, b) => Self::CPhase(-angle, a, b),
            Self::U(ref angles, q) => {
                let [theta, phi, lambda] = **angles;
                Self::U(Box::new([-theta, -lambda, -phi]), q)
            }
            Self::And(a, b, target) => Self::Erase(a, b, target),
            Self::Erase(a, b, target) => Self::And(a, b, target),
            Self::X(_) | Self::Y(_) | Self::Z(_) | Self::H(_) => self.clone(),
            Self::Cx(..) | Self::Cz(..) | Self::Ccx(..) | Self::Rccx(..) => self.clone(),
        }
    }

    /// [`Gate::Rccx`] in H, T and CX (Maslov, arXiv 1508.03273). It is also Qiskit's `rccx`.
    pub fn relative_toffoli_spelling(a: Qubit, b: Qubit, target: Qubit) -> [Self; 9] {
        let turn = |eighths| Self::Phase(Angle::pi(eighths, 4), target);
        let flip = |control| Self::Cx(control, target);
        let h = || Self::H(target);
        [h(), turn(1), flip(b), turn(-1), flip(a), turn(1), flip(b), turn(-1), h()]
    }

    /// [`Gate::And`] in H, T, S and CX (Gidney, arXiv 1709.06648). The controls wait for one layer of T.
    #[rustfmt::skip]
    pub fn and_spelling(a: Qubit, b: Qubit, target: Qubit) -> [Self; 13] {
        use Gate::{Cx, H};
        let turn = |eighths, qubit| Self::Phase(Angle::pi(eighths, 4), qubit);
        [
            H(target), turn(1, target), Cx(a, target), Cx(b, target), Cx(target, a), Cx(target, b),
            turn(-1, a), turn(-1, b), turn(1, target),
            Cx(target, a), Cx(target, b), H(target), turn(2, target),
        ]
    }

    /// Whether it is a Toffoli only if its target holds the right value.
    pub fn makes_promise(&self) -> bool {
        matches!(self, Self::And(..) | Self::Erase(..))
    }
}

/// The gates that undo `gates`.
pub fn mirror(gates: &[Gate]) -> impl Iterator<Item = Gate> {
    gates.iter().rev().map(Gate::inverse)
}

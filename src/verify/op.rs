//! The few gates that the verifier reasons about. Up to a global phase, they spell all others.

use arrayvec::ArrayVec;

use crate::circuit::{Angle, Gate, Qubit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Op {
    pub action: Action,
    /// The action is applied where all of these hold 1.
    pub controls: ArrayVec<Qubit, 2>,
    pub target: Qubit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Flip,
    /// [`Gate::Rccx`]: a flip under controls a and b, and the phase π/2·a·b + π·a·target.
    RelativeFlip,
    /// diag(1, e^iθ).
    Phase(Angle),
    /// Never controlled.
    H,
    /// Never controlled.
    Ry(Angle),
}

impl Op {
    pub fn new(action: Action, controls: &[Qubit], target: Qubit) -> Self {
        let action = match action {
            Action::Phase(angle) => Action::Phase(reduced(angle)),
            Action::Ry(angle) => Action::Ry(reduced(angle)),
            other => other,
        };
        Self { action, controls: controls.iter().copied().collect(), target }
    }

    pub fn qubits(&self) -> impl Iterator<Item = Qubit> {
        self.controls.iter().copied().chain([self.target])
    }

    /// Whether it can take a basis state to a superposition.
    pub fn branches(&self) -> bool {
        matches!(self.action, Action::H | Action::Ry(_))
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.action, Action::Phase(angle) | Action::Ry(angle) if angle == Angle::ZERO)
    }

    pub fn inverse(&self) -> Self {
        let action = match self.action {
            Action::Phase(angle) => Action::Phase(-angle),
            Action::Ry(angle) => Action::Ry(-angle),
            other => other,
        };
        Self::new(action, &self.controls, self.target)
    }
}

/// The ops that undo `ops`.
pub fn undo(ops: &[Op]) -> Vec<Op> {
    ops.iter().rev().map(Op::inverse).collect()
}

/// Appends the ops that spell `gate`.
pub fn spell(gate: &Gate, ops: &mut Vec<Op>) {
    use Action::{Flip, H, Phase, RelativeFlip, Ry};
    let qubits = gate.qubits();
    let Some((&target, controls)) = qubits.split_last() else { return };
    let actions: &[Action] = match *gate {
        Gate::X(_) | Gate::Cx(..) | Gate::Ccx(..) => &[Flip],
        Gate::Rccx(..) => &[RelativeFlip],
        Gate::Y(_) => &[Ry(Angle::PI)],
        Gate::Z(_) | Gate::Cz(..) => &[Phase(Angle::PI)],
        Gate::H(_) => &[H],
        Gate::Phase(angle, _) | Gate::Rz(angle, _) | Gate::CPhase(angle, ..) => &[Phase(angle)],
        Gate::Rx(angle, _) => &[Phase(Angle::pi(1, 2)), Ry(angle), Phase(Angle::pi(-1, 2))],
        Gate::Ry(angle, _) => &[Ry(angle)],
        Gate::U(ref angles, _) => &[Phase(angles[2]), Ry(angles[0]), Phase(angles[1])],
    };
    for op in actions.iter().map(|&action| Op::new(action, controls, target)) {
        if op.action == Ry(Angle::PI) {
            ops.extend([Phase(Angle::PI), Flip].map(|action| Op::new(action, &[], target)));
        } else if !op.is_idle() {
            ops.push(op);
        }
    }
}

/// A multiple of π, moved to above −π and at most π, so that equal gates are equal ops.
fn reduced(angle: Angle) -> Angle {
    let Angle::Pi(ratio) = angle else { return angle };
    let (numerator, half_turn) = (i128::from(*ratio.numer()), i128::from(*ratio.denom()));
    let numerator = half_turn - (half_turn - numerator).rem_euclid(2 * half_turn);
    Angle::pi(numerator as i64, *ratio.denom())
}

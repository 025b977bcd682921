//! A phase on some basis states: compute, apply the phase, and mirror.

use crate::circuit::{Angle, Gate, Qubit};
use crate::synth::script::{Label, Stage};

/// Marks the states on which `compute` leaves every root holding 1.
#[derive(Clone, Debug, Default)]
pub struct Marker {
    /// Permutes the basis states, up to phases that its mirror image cancels.
    pub compute: Vec<(Gate, Label)>,
    /// At most three.
    pub roots: Vec<Qubit>,
}

impl Marker {
    /// Gates that multiply the marked states by `phase`, and change nothing else.
    pub fn gates(&self, phase: Angle) -> impl Iterator<Item = (Gate, Label)> {
        let core = controlled_phase(phase, &self.roots).into_iter();
        let core = core.map(|gate| (gate, Stage::Conjunction.into()));
        let mirror = self.compute.iter().rev().map(|(gate, label)| (gate.inverse(), *label));
        self.compute.iter().cloned().chain(core).chain(mirror)
    }
}

/// Applies `phase` where all of up to three qubits hold 1.
fn controlled_phase(phase: Angle, qubits: &[Qubit]) -> Vec<Gate> {
    use Gate::{CPhase, Cx, Cz, Phase, X, Z};
    match *qubits {
        [] => vec![Phase(phase, Qubit(0)), X(Qubit(0)), Phase(phase, Qubit(0)), X(Qubit(0))],
        [a] if phase == Angle::PI => vec![Z(a)],
        [a] => vec![Phase(phase, a)],
        [a, b] if phase == Angle::PI => vec![Cz(a, b)],
        [a, b] => vec![CPhase(phase, a, b)],
        // 4abc = a + b + c − (b⊕c) + (a⊕b⊕c) − (a⊕c) − (a⊕b)
        [a, b, c] => {
            let quarter = phase.half().half();
            let (add, subtract) = (|q| Phase(quarter, q), |q| Phase(-quarter, q));
            let on_c = [Cx(b, c), subtract(c), Cx(a, c), add(c), Cx(b, c), subtract(c), Cx(a, c)];
            [&[add(a), add(b), add(c)][..], &on_c, &[Cx(a, b), subtract(b), Cx(a, b)]].concat()
        }
        _ => unreachable!("a conjunction has at most three roots"),
    }
}

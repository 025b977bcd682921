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
    /// A qubit that stays at 0. The AND of two roots on it turns three rotations into one.
    pub spare: Option<Qubit>,
}

impl Marker {
    /// Gates that multiply the marked states by `phase`, and change nothing else.
    pub fn gates(&self, phase: Angle) -> impl Iterator<Item = (Gate, Label)> {
        self.around(match (&self.roots[..], self.spare) {
            (&[a, b], Some(both)) if phase != Angle::PI => {
                vec![Gate::And(a, b, both), Gate::Phase(phase, both), Gate::Erase(a, b, both)]
            }
            (roots, _) => controlled_phase(phase, roots),
        })
    }

    /// Gates that flip the sign of the marked states where `control` holds 1. Every qubit before
    /// the control belongs to the search.
    pub fn controlled_sign_flip(&self, control: Qubit) -> impl Iterator<Item = (Gate, Label)> {
        let spare = (0..control.0).map(Qubit).find(|qubit| !self.roots.contains(qubit));
        self.around(match (&self.roots[..], spare) {
            // ab·s ⊕ ab·(s ⊕ c·control) leaves out s, so the spare qubit may hold anything.
            (&[a, b, c], Some(spare)) => {
                let mut half = controlled_phase(Angle::PI, &[a, b, spare]);
                half.push(Gate::Ccx(c, control, spare));
                [half.clone(), half].concat()
            }
            (roots, _) => controlled_phase(Angle::PI, &[roots, &[control]].concat()),
        })
    }

    fn around(&self, core: Vec<Gate>) -> impl Iterator<Item = (Gate, Label)> {
        let core = core.into_iter().map(|gate| (gate, Stage::Conjunction.into()));
        let mirror = self.compute.iter().rev().map(|(gate, label)| (gate.inverse(), *label));
        self.compute.iter().cloned().chain(core).chain(mirror)
    }
}

/// Applies `phase` where all of up to four qubits hold 1.
fn controlled_phase(phase: Angle, qubits: &[Qubit]) -> Vec<Gate> {
    use Gate::{CPhase, Ccx, Cx, Cz, Phase, X, Z};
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
        // 2abcd = cd − (ab⊕c)d + abd, which takes rotations that no T gates spell exactly.
        [a, b, c, d] => {
            let half = phase.half();
            let on_cd = [CPhase(half, c, d), Ccx(a, b, c), CPhase(-half, c, d), Ccx(a, b, c)];
            [&on_cd[..], &controlled_phase(half, &[a, b, d])].concat()
        }
        _ => unreachable!("a conjunction has at most three roots, and one control"),
    }
}

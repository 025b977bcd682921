//! A gate under any number of controls, in the gates of the IR and on no other qubits.
//!
//! In its eigenbasis each gate is a phase on qubits that all hold 1, which a control only joins. Such a
//! phase on n qubits takes O(n²) Toffolis and smaller phases (Barenco et al., quant-ph/9503016).

use super::allowance::Allowance;
use super::fault::Cause;
use crate::circuit::{Angle, Gate, Qubit, Unitary, mirror};

/// A gate as `basis`, then `phase` where all of its qubits hold 1, then `basis` undone. The whole is
/// multiplied by `offset`.
pub struct Diagonalised {
    pub basis: Vec<Gate>,
    pub qubits: Vec<Qubit>,
    pub phase: Angle,
    pub offset: Angle,
}

impl Diagonalised {
    /// `None` for a gate that has [`factors`].
    pub fn of(gate: &Gate) -> Option<Self> {
        use Gate::*;
        let qubits = gate.qubits().to_vec();
        let target = *qubits.last()?;
        let basis = match gate {
            Z(_) | Cz(..) | Phase(..) | CPhase(..) | Rz(..) => vec![],
            X(_) | Cx(..) | Ccx(..) | Rx(..) => vec![H(target)],
            Y(_) | Ry(..) => vec![Phase(Angle::pi(-1, 2), target), H(target)],
            H(_) => vec![Ry(Angle::pi(-1, 4), target)],
            U(..) | Rccx(..) | And(..) | Erase(..) => return None,
        };
        let (phase, offset) = match *gate {
            Phase(angle, _) | CPhase(angle, ..) => (angle, Angle::ZERO),
            Rx(angle, _) | Ry(angle, _) | Rz(angle, _) => (angle, -angle.half()),
            _ => (Angle::PI, Angle::ZERO),
        };
        Some(Self { basis, qubits, phase, offset })
    }
}

/// Simpler gates with exactly the gate's matrix.
pub fn factors(gate: &Gate) -> Vec<Gate> {
    match *gate {
        Gate::U(ref angles, q) => {
            vec![Gate::Phase(angles[2], q), Gate::Ry(angles[0], q), Gate::Phase(angles[1], q)]
        }
        Gate::Rccx(a, b, target) => Gate::relative_toffoli_spelling(a, b, target).into(),
        Gate::And(a, b, target) => Gate::and_spelling(a, b, target).into(),
        _ => unreachable!("a definition cannot erase, and all other gates are diagonalised"),
    }
}

/// The body of a block, as it is written.
pub struct Body<'b, 'w> {
    pub unitaries: Vec<Unitary>,
    pub allowance: &'b mut Allowance<'w>,
}

impl Body<'_, '_> {
    pub fn add(&mut self, gates: impl IntoIterator<Item = Gate>) -> Result<(), Cause> {
        let mut unitaries = gates.into_iter().map(Unitary::Gate);
        unitaries.try_for_each(|it| self.allowance.append(&mut self.unitaries, it))
    }

    pub fn controlled(&mut self, gate: &Gate, controls: &[Qubit]) -> Result<(), Cause> {
        let all = [controls, &gate.qubits()].concat();
        match (gate, &all[..]) {
            _ if controls.is_empty() => self.add([gate.clone()]),
            (Gate::X(_) | Gate::Cx(..), [controls @ .., target]) if controls.len() <= 2 => {
                self.flip(controls, *target, &[])
            }
            _ => match Diagonalised::of(gate) {
                Some(diagonalised) => self.diagonalised(&diagonalised, controls),
                None => factors(gate).iter().try_for_each(|it| self.controlled(it, controls)),
            },
        }
    }

    /// Without a control, the offset is left out.
    pub fn diagonalised(&mut self, gate: &Diagonalised, controls: &[Qubit]) -> Result<(), Cause> {
        self.add(gate.basis.iter().cloned())?;
        self.phase(gate.phase, &[controls, &gate.qubits].concat())?;
        self.add(mirror(&gate.basis))?;
        self.phase(gate.offset, controls)
    }

    /// Applies `phase` where all the qubits hold 1.
    pub fn phase(&mut self, mut phase: Angle, qubits: &[Qubit]) -> Result<(), Cause> {
        let Some((&last, mut others)) = qubits.split_last().filter(|_| phase != Angle::ZERO) else {
            return Ok(());
        };
        // For the AND a of the rest, 2ab = b − (a ⊕ b) + a.
        while let [rest @ .., b] = others
            && !rest.is_empty()
        {
            phase = phase.half();
            for part in [phase, -phase] {
                self.add([Gate::CPhase(part, *b, last)])?;
                self.flip(rest, *b, &[last])?;
            }
            others = rest;
        }
        self.add([match *others {
            [other] if phase == Angle::PI => Gate::Cz(other, last),
            [other] => Gate::CPhase(phase, other, last),
            _ => Gate::Phase(phase, last),
        }])
    }

    /// A NOT under the controls. More than two need a `spare` qubit, which may hold anything.
    fn flip(&mut self, controls: &[Qubit], target: Qubit, spare: &[Qubit]) -> Result<(), Cause> {
        match *controls {
            [] => self.add([Gate::X(target)]),
            [a] => self.add([Gate::Cx(a, target)]),
            [a, b] => self.add([Gate::Ccx(a, b, target)]),
            // A ladder of Toffolis (lemma 7.2).
            [a, b, ref rest @ .., last] if spare.len() > rest.len() => {
                let rung = |at: usize| Gate::Ccx(rest[at], spare[at], spare[at + 1]);
                let up = (0..rest.len()).map(rung);
                let top = Gate::Ccx(last, spare[rest.len()], target);
                let half = [top].into_iter().chain(up.clone().rev());
                let half = half.chain([Gate::Ccx(a, b, spare[0])]).chain(up);
                self.add(half.clone().chain(half))
            }
            // Each half of the controls has the other to spare (lemma 7.3).
            _ => {
                let (first, second) = controls.split_at(controls.len().div_ceil(2));
                (0..2).try_for_each(|_| {
                    self.flip(first, spare[0], &[second, &[target]].concat())?;
                    self.flip(&[second, &spare[..1]].concat(), target, first)
                })
            }
        }
    }
}

//! Steps as gates. Besides this, only a tree's choice of coin depends on the gate target.

use arrayvec::ArrayVec;

use crate::circuit::{Angle, Gate, Qubit};
use crate::synth::Toffoli;
use crate::synth::script::{CoinControl, Odds, Step, Wire};

impl Odds {
    /// The θ for which X·cos θ + Z·sin θ tosses at these odds. It is a Hadamard at π/4.
    pub fn tilt(self) -> Angle {
        let Self(zero, one) = self;
        // libm gives the same digits on every platform, and so the same file.
        let uneven = || libm::acos((f64::from(one) / (f64::from(zero) + f64::from(one))).sqrt());
        if zero == one { Angle::pi(1, 4) } else { Angle::Radians(uneven()) }
    }

    /// The gate that tosses a qubit which holds 0, with no control.
    pub fn gate(self, qubit: Qubit) -> Gate {
        match self.tilt() {
            Angle::Pi(_) => Gate::H(qubit),
            Angle::Radians(tilt) => {
                Gate::Ry(Angle::Radians(std::f64::consts::PI - 2.0 * tilt), qubit)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Spelling {
    pub toffoli: Toffoli,
    /// A Toffoli onto this qubit or a later one finds it at 0.
    pub first_dedicated: usize,
}

impl Spelling {
    /// The gates of a step whose wires are the numbers of qubits.
    pub fn gates(self, step: Step) -> ArrayVec<Gate, 3> {
        let qubit = |wire: Wire| Qubit(wire.0);
        let gate = match step {
            Step::Not(target) => Gate::X(qubit(target)),
            Step::Cx(control, target) => Gate::Cx(qubit(control), qubit(target)),
            Step::Toffoli(a, b, target) => match self.toffoli {
                Toffoli::Exact => Gate::Ccx(qubit(a), qubit(b), qubit(target)),
                Toffoli::Measured if target.index() >= self.first_dedicated => {
                    Gate::And(qubit(a), qubit(b), qubit(target))
                }
                Toffoli::Relative | Toffoli::Measured => {
                    Gate::Rccx(qubit(a), qubit(b), qubit(target))
                }
            },
            Step::Coin(control, target, odds) => {
                let target = qubit(target);
                let flip = match control {
                    CoinControl::Always => return [odds.gate(target)].into_iter().collect(),
                    CoinControl::If(a) => Gate::Cx(qubit(a), target),
                    CoinControl::IfBoth(a, b) => Gate::Ccx(qubit(a), qubit(b), target),
                    CoinControl::IfOrFlip(a, b) => Gate::Rccx(qubit(a), qubit(b), target),
                };
                // A relative Toffoli applies Z where just its first control holds, and Z is tilted from
                // the other end than X.
                let tilts_z = matches!(control, CoinControl::IfOrFlip(..));
                let tilt = if tilts_z { odds.reversed() } else { odds }.tilt();
                return [Gate::Ry(tilt, target), flip, Gate::Ry(-tilt, target)].into();
            }
            Step::Take(_)
            | Step::Release(_)
            | Step::Require(_)
            | Step::Guard(_)
            | Step::Settle(_) => {
                unreachable!("only gates are left after allocation")
            }
        };
        [gate].into_iter().collect()
    }
}

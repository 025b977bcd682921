//! A plain simulation that keeps a list of the basis states in a superposition.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;

use num_complex::Complex64 as C;
use qcage::circuit::{Gate, Qubit};

#[derive(Clone)]
pub struct State(pub Vec<(Vec<bool>, C)>);

impl State {
    pub fn zero(width: usize) -> Self {
        Self(vec![(vec![false; width], C::ONE)])
    }

    pub fn run<'a>(mut self, gates: impl IntoIterator<Item = &'a Gate>) -> Self {
        for gate in gates {
            match *gate {
                Gate::H(qubit) => {
                    self.turn(qubit, [1.0, 1.0, 1.0, -1.0].map(|of| of * FRAC_1_SQRT_2))
                }
                Gate::Ry(angle, qubit) => {
                    let (sin, cos) = (angle.radians() / 2.0).sin_cos();
                    self.turn(qubit, [cos, -sin, sin, cos]);
                }
                _ => self.0.iter_mut().for_each(|(bits, amplitude)| permute(gate, bits, amplitude)),
            }
        }
        self
    }

    fn turn(&mut self, qubit: Qubit, matrix: [f64; 4]) {
        let mut sums = BTreeMap::new();
        for (mut bits, amplitude) in self.0.drain(..) {
            let column = usize::from(bits[qubit.index()]);
            for row in 0..2 {
                bits[qubit.index()] = row == 1;
                *sums.entry(bits.clone()).or_insert(C::ZERO) +=
                    amplitude * matrix[2 * row + column];
            }
        }
        self.0 = sums.into_iter().filter(|(_, amplitude)| amplitude.norm() > 1e-12).collect();
    }

    pub fn probability(&self, holds: impl Fn(&[bool]) -> bool) -> f64 {
        self.0.iter().filter(|(bits, _)| holds(bits)).map(|(_, of)| of.norm_sqr()).sum()
    }
}

fn permute(gate: &Gate, bits: &mut [bool], amplitude: &mut C) {
    let at = |qubit: Qubit| bits[qubit.index()];
    let phase = |holds: bool, factor: C| if holds { factor } else { C::ONE };
    match *gate {
        Gate::X(t) => bits[t.index()] ^= true,
        Gate::Cx(a, t) => bits[t.index()] ^= at(a),
        Gate::Ccx(a, b, t) => bits[t.index()] ^= at(a) && at(b),
        // Z on the target where a is 1, and then iX where b is 1 too.
        Gate::Rccx(a, b, t) => {
            *amplitude *= phase(at(a) && at(t), -C::ONE) * phase(at(a) && at(b), C::I);
            bits[t.index()] ^= at(a) && at(b);
        }
        Gate::And(a, b, t) | Gate::Erase(a, b, t) => {
            let both = at(a) && at(b);
            let erases = matches!(gate, Gate::Erase(..));
            assert_eq!(at(t), both && erases, "{gate:?} breaks its promise");
            bits[t.index()] ^= both;
        }
        Gate::Z(a) => *amplitude *= phase(at(a), -C::ONE),
        Gate::Cz(a, b) => *amplitude *= phase(at(a) && at(b), -C::ONE),
        Gate::Phase(angle, a) => *amplitude *= phase(at(a), C::cis(angle.radians())),
        Gate::CPhase(angle, a, b) => *amplitude *= phase(at(a) && at(b), C::cis(angle.radians())),
        _ => panic!("a tree has no {gate:?}"),
    }
}

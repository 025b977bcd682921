//! The basis states of a product of registers, numbered in mixed radix, and their probabilities.

use std::collections::BTreeMap;

use num_complex::Complex64;

use crate::circuit::Qubit;
use crate::sim::bits::Bits;

#[derive(Clone, PartialEq)]
pub struct Candidates {
    /// The first is the lowest digit of a candidate's number.
    pub factors: Vec<Factor>,
    /// The values of the qubits that are in no factor.
    pub fixed: Bits,
}

/// A register that takes several values.
#[derive(Clone, PartialEq)]
pub struct Factor {
    pub qubits: Vec<Qubit>,
    /// The first qubit is bit 0. They are in order, but in an oracle's inputs.
    pub values: Vec<usize>,
    pub weights: Vec<f64>,
}

impl Factor {
    pub fn radix(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn write(&self, digit: usize, state: &mut Bits) {
        for (bit, qubit) in self.qubits.iter().enumerate() {
            state.set(qubit.index(), self.values[digit] >> bit & 1 == 1);
        }
    }

    fn digit(&self, state: &Bits) -> Option<usize> {
        self.values.binary_search(&value_of(&self.qubits, state)).ok()
    }
}

impl Candidates {
    pub fn new(width: usize) -> Self {
        Self { factors: Vec::new(), fixed: Bits::zeros(width) }
    }

    /// Leaves out the values that have no more than a `negligible` probability.
    pub fn add_register(&mut self, qubits: &[Qubit], amplitudes: &[Complex64], negligible: f64) {
        let weights = amplitudes.iter().map(Complex64::norm_sqr).enumerate();
        self.add_factor(qubits.to_vec(), weights.filter(|&(_, weight)| weight > negligible));
    }

    /// Keeps the largest factors first, where a scan holds their planes.
    fn add_factor(&mut self, qubits: Vec<Qubit>, rows: impl IntoIterator<Item = (usize, f64)>) {
        let (values, weights): (Vec<_>, Vec<f64>) = rows.into_iter().unzip();
        let total: f64 = weights.iter().sum();
        let factor = Factor {
            qubits,
            values,
            weights: weights.iter().map(|weight| weight / total).collect(),
        };
        if factor.radix() == 1 {
            return factor.write(0, &mut self.fixed);
        }
        let place = self.factors.partition_point(|known| known.radix() >= factor.radix());
        self.factors.insert(place, factor);
    }

    pub fn count(&self) -> f64 {
        self.factors.iter().map(|factor| factor.radix() as f64).product()
    }

    pub fn digits(&self, mut number: u64) -> impl Iterator<Item = (&Factor, usize)> {
        self.factors.iter().map(move |factor| {
            let digit = number % factor.radix();
            number /= factor.radix();
            (factor, digit as usize)
        })
    }

    pub fn weight(&self, number: u64) -> f64 {
        self.digits(number).map(|(factor, digit)| factor.weights[digit]).product()
    }

    pub fn state(&self, number: u64) -> Bits {
        let mut state = self.fixed.clone();
        self.digits(number).for_each(|(factor, digit)| factor.write(digit, &mut state));
        state
    }

    /// The candidate that agrees with the state in every factor.
    pub fn number(&self, state: &Bits) -> Option<u64> {
        let append = |number: u64, factor: &Factor| {
            Some(number * factor.radix() + factor.digit(state)? as u64)
        };
        self.factors.iter().rev().try_fold(0, append)
    }

    /// The product that is left when the other qubits are summed over, and set to 0.
    pub fn marginal(&self, measured: &Bits) -> Self {
        let mut marginal = Self { factors: Vec::new(), fixed: self.fixed.clone() };
        marginal.fixed.keep_only(measured);
        for factor in &self.factors {
            let seen = value_of(&factor.qubits, measured);
            let mut rows = BTreeMap::new();
            for (value, weight) in factor.values.iter().zip(&factor.weights) {
                *rows.entry(value & seen).or_default() += weight;
            }
            marginal.add_factor(factor.qubits.clone(), rows);
        }
        marginal
    }
}

fn value_of(qubits: &[Qubit], state: &Bits) -> usize {
    qubits.iter().rev().fold(0, |value, qubit| value << 1 | usize::from(state.get(qubit.index())))
}

//! Names the value on each wire as flips change it, so that an uncomputation is seen to be one.
//!
//! A value is an XOR of inputs and of products of earlier values, and its name is the XOR of their
//! hashes. Those have 127 bits and a fresh random key, so equal names mean equal values on every
//! basis state, whoever wrote the circuit. Unequal names prove nothing.

use std::hash::{BuildHasher, RandomState};
use std::ops::BitXor;

use smallvec::SmallVec;

use super::ops::{Control, Op};
use crate::circuit::Qubit;

/// The name of a value. Negating the value flips its lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u128);

pub type Factors = SmallVec<[Name; 3]>;

pub struct History {
    wires: Vec<Name>,
    inputs: Vec<Name>,
    key: u128,
    unknowns: u128,
}

impl Name {
    pub const FALSE: Self = Self(0);
    const TRUE: Self = Self(1);

    pub fn unsigned(self) -> Self {
        Self(self.0 & !1)
    }
}

impl BitXor for Name {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl History {
    pub fn new(width: usize) -> Self {
        let random = RandomState::new();
        let key = u128::from(random.hash_one(0)) << 64 | u128::from(random.hash_one(1));
        let mut history = Self { wires: Vec::new(), inputs: Vec::new(), key, unknowns: 0 };
        history.inputs = (0..width).map(|_| history.unknown()).collect();
        history.wires = history.inputs.clone();
        history
    }

    /// The value that is true where all the controls hold.
    fn product(&self, controls: &[Control]) -> Name {
        let mut factors = self.factors(controls);
        factors.retain(|factor| *factor != Name::TRUE);
        match factors[..] {
            [] => Name::TRUE,
            [only] | [only @ Name::FALSE, ..] => only,
            // (a + α)(b + β) = ab + βa + αb + αβ, so that a negated control does not hide a product.
            [a, b] => {
                let (alpha, beta) = (a.0 & 1, b.0 & 1);
                let (a, b) = (a.unsigned(), b.unsigned());
                Name(self.pair(a, b).0 ^ (beta * a.0) ^ (alpha * b.0) ^ (alpha * beta))
            }
            _ => Name(factors.iter().fold(self.key, |hash, factor| mix(hash ^ factor.0)) << 1),
        }
    }

    /// The product of two unsigned values, the lesser first. As ab = a + a(a + b), one hash serves any
    /// two of a, b and a + b.
    fn pair(&self, a: Name, b: Name) -> Name {
        match a ^ b {
            Name::FALSE => a,
            sum if sum < b => a ^ self.hash(&[a.min(sum), a.max(sum)]),
            _ => self.hash(&[a, b]),
        }
    }

    /// The value that is true where the control holds.
    pub fn factor(&self, control: Control) -> Name {
        Name(self.wires[control.qubit().index()].0 ^ u128::from(!control.value()))
    }

    /// Those of all the controls, in order.
    pub fn factors(&self, controls: &[Control]) -> Factors {
        let mut factors: Factors = controls.iter().map(|&control| self.factor(control)).collect();
        factors.sort_unstable();
        factors
    }

    /// One name for the factors, whichever of them are negated.
    pub fn hash(&self, factors: &[Name]) -> Name {
        Name(factors.iter().fold(!self.key, |hash, factor| mix(hash ^ factor.unsigned().0)) << 1)
    }

    /// Whether the wire holds its input again, negated or not.
    pub fn is_restored(&self, qubit: Qubit) -> bool {
        self.wires[qubit.index()].0 ^ self.inputs[qubit.index()].0 <= 1
    }

    /// Whether the wire holds exactly the negation of its input.
    pub fn is_negated(&self, qubit: Qubit) -> bool {
        self.wires[qubit.index()].0 ^ self.inputs[qubit.index()].0 == 1
    }

    pub fn is_zero(&self, qubit: Qubit) -> bool {
        self.wires[qubit.index()] == Name::FALSE
    }

    pub fn clear(&mut self, qubit: Qubit) {
        self.wires[qubit.index()] = Name::FALSE;
    }

    /// Gives the wire a value that has nothing to do with any other.
    pub fn forget(&mut self, qubit: Qubit) {
        self.wires[qubit.index()] = self.unknown();
    }

    pub fn flip(&mut self, controls: &[Control], target: Qubit) {
        self.wires[target.index()].0 ^= self.product(controls).0;
    }

    pub fn apply(&mut self, op: &Op) {
        match op {
            Op::Flip { controls, target } => self.flip(controls, *target),
            Op::Branch { target, .. } => self.forget(*target),
            Op::Phase { .. } => {}
        }
    }

    fn unknown(&mut self) -> Name {
        self.unknowns += 1;
        Name(mix(mix(self.key) ^ self.unknowns) << 1)
    }
}

/// A permutation in which each bit of the result depends on every bit of the word.
fn mix(word: u128) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    (0..3).fold(word, |word, _| {
        let product = word.wrapping_mul(ODD);
        product ^ product >> 64
    })
}

//! Conditions on single qubits.

use std::fmt;
use std::ops::Not;

use smallvec::SmallVec;

use crate::circuit::Qubit;

/// Holds where a qubit has a given value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Control(u32);

/// Holds where each of them does. They are on distinct qubits.
pub type Controls = SmallVec<[Control; 4]>;

impl Control {
    #[inline]
    pub fn new(qubit: Qubit, value: bool) -> Self {
        Self(qubit.0 << 1 | u32::from(!value))
    }

    /// Holds where the qubit is 1.
    #[inline]
    pub fn on(qubit: Qubit) -> Self {
        Self::new(qubit, true)
    }

    #[inline]
    pub fn qubit(self) -> Qubit {
        Qubit(self.0 >> 1)
    }

    #[inline]
    pub fn value(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Control {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}q{}", if self.value() { "" } else { "!" }, self.qubit().0)
    }
}

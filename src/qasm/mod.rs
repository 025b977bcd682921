//! OpenQASM 2, to and from a [`Circuit`](crate::circuit::Circuit).

mod reader;
mod standard;
mod writer;

pub use reader::{UnstableAngle, header, read, read_checking_angles};
pub use writer::{Style, erasure_bits, write, write_with_comments};

/// The most text in a program, with all that it includes.
pub const MAX_BYTES: usize = 256 << 20;

/// The most qubits in a circuit, and the most classical bits.
pub const MAX_QUBITS: usize = 1 << 16;

/// The deepest that brackets and gate definitions nest, and the most files that are included.
pub const MAX_NESTING: usize = 1 << 12;

//! OpenQASM 2 and 3, to and from a [`Circuit`](crate::circuit::Circuit).

mod reader;
mod standard;
mod writer;

use clap::ValueEnum;
pub use reader::{UnstableAngle, header, read, read_checking_angles};
pub use writer::{Format, Style, erasure_bits, write, write_with_comments};

/// A version of OpenQASM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Version {
    /// Most tools read it.
    #[default]
    #[value(name = "2")]
    Two,
    /// It has a loop for the iterations.
    #[value(name = "3")]
    Three,
}

/// The most text in a program, with all that it includes.
pub const MAX_BYTES: usize = 256 << 20;

/// The most qubits in a circuit, and the most classical bits.
pub const MAX_QUBITS: usize = 1 << 16;

/// The deepest that brackets and gate definitions nest, and the most files that are included.
pub const MAX_NESTING: usize = 1 << 12;

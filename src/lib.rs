//! Compiles KenKen and IQ Digits puzzles to Grover circuits, and simulates and proves them.

// The stages are public for this crate's tests, benchmarks and fuzzers, and carry no promise of
// stability.
#[doc(hidden)]
pub mod advice;
#[doc(hidden)]
pub mod circuit;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod generate;
#[doc(hidden)]
pub mod grover;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod native;
#[doc(hidden)]
pub mod puzzle;
#[doc(hidden)]
pub mod qasm;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod sim;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod synth;
#[doc(hidden)]
pub mod verify;

mod diagnostic;
mod error;
mod index;
mod pipeline;
mod watch;

pub use circuit::resources::Cost;
pub use diagnostic::{Diagnostic, Report, Source};
pub use error::{Error, Result};
pub use num_bigint::BigUint;
pub use pipeline::*;
pub use puzzle::{Board, Puzzle};
pub use qasm::Style;
pub use syntax::{Letters, ReadOptions, parse};
pub use synth::{Encoding, Level, Toffoli};
pub use watch::{Unwatched, Watch};

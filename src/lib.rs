//! Compiles puzzles and constraint problems to Grover circuits, and simulates and proves them.
//!
//! ```
//! use qcage::{CompileOptions, ReadOptions, SimulateOptions, Source, Style, Unwatched};
//!
//! let text = "kenken 3
//!             3+ r1c1 r1c2
//!             6* r1c3 r2c2 r2c3
//!             3* r2c1 r3c1
//!             1- r3c2 r3c3";
//! let puzzle = qcage::parse(&Source::new("example", text), &ReadOptions::default())?;
//!
//! let compiled = qcage::compile(&puzzle, &CompileOptions::default(), &Unwatched)?;
//! assert_eq!(compiled.estimate().search_space, 96_u32.into());
//! let qasm = compiled.qasm(Style::Blocks)?;
//! assert!(qcage::verify(&qasm, None, None, &Unwatched)?.is_proved());
//!
//! // These counts could as well have come from Qiskit.
//! let run = qcage::simulate(&qasm, None, &SimulateOptions::default(), &Unwatched)?;
//! let decoded = qcage::decode(&qasm, &run.counts.unwrap_or_default())?;
//! let likeliest = &decoded.outcomes[0];
//! assert!(likeliest.valid && likeliest.count > 1000);
//! # Ok::<(), qcage::Error>(())
//! ```
//!
//! [`solve`] does all of that in one call. Work that can take long has a [`Watch`], which hears of
//! its progress and can stop it.
//!
//! Each stage is a module, and imports run one way:
//!
//! ```text
//! text ─ syntax ─ puzzle ─ model ─┬─ native ─────────────────────────── solutions
//!                                 └─ synth ─ circuit ─ qasm ─┬─ Qiskit, IBM ─┬─ decode
//!                                                            ├─ sim ─────────┘
//!                                                            └─ verify
//! ```

// The stages are public for this crate's tests and benchmarks, and carry no promise of stability.
#[doc(hidden)]
pub mod advice;
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod circuit;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod device;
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
pub mod start_probability;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod synth;
#[doc(hidden)]
pub mod verify;

mod bits;
mod diagnostic;
mod error;
mod index;
mod message;
mod options;
mod pipeline;
#[cfg(feature = "python")]
mod python;
mod request;
mod watch;

pub use circuit::resources::Cost;
pub use diagnostic::{Diagnostic, Report, Source};
pub use error::{Error, Result};
pub use grover::Part;
pub use message::{Mention, Message};
pub use model::Sense;
pub use num_bigint::BigUint;
pub use pipeline::*;
pub use puzzle::problem::Decimal;
pub use puzzle::{Board, Puzzle};
pub use qasm::{Format as QasmFormat, Style, Version as QasmVersion};
pub use sim::{Method as Simulator, Options as SimulateOptions};
pub use start_probability::Basis as StartProbabilityBasis;
pub use syntax::{Letters, ReadOptions, parse};
pub use synth::{Encoding, Level, Toffoli};
pub use watch::{Unwatched, Watch};

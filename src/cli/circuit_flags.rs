//! The flags that choose a circuit, for every command that compiles one.

use clap::Args;
use num_bigint::BigUint;

use super::arguments::one_of;
use crate::{CompileOptions, Encoding, Level, Toffoli, names};

const HEADING: &str = "Circuit options";

#[derive(Args)]
pub struct CircuitFlags {
    /// Search over each cage's or piece's options (the default), or over binary cells
    #[arg(long, help_heading = HEADING)]
    #[arg(value_parser = one_of(names::ENCODINGS))]
    encoding: Option<Encoding>,
    /// The textbook circuit, or the optimised one (the default)
    #[arg(short = 'O', help_heading = HEADING)]
    #[arg(value_parser = one_of(names::LEVELS))]
    level: Option<Level>,
    /// Plain Grover for K iterations [default: enough to succeed with probability 0.999]
    #[arg(long, value_name = "K", value_parser = whole_number, help_heading = HEADING)]
    iterations: Option<BigUint>,
    /// Schedule the search for M solutions [default: as many as the native solver counts]
    #[arg(long, value_name = "M", value_parser = whole_number, help_heading = HEADING)]
    solutions: Option<BigUint>,
    /// Trade gates for width until the circuit has at most Q qubits
    #[arg(long, value_name = "Q", help_heading = HEADING)]
    max_qubits: Option<usize>,
    /// Toffolis of 3 CX each (the default at -O1), or plain `ccx`
    #[arg(long, help_heading = HEADING)]
    #[arg(value_parser = one_of(names::TOFFOLIS))]
    toffoli: Option<Toffoli>,
}

impl CircuitFlags {
    pub fn options(self) -> CompileOptions {
        CompileOptions {
            encoding: self.encoding.unwrap_or_default(),
            level: self.level.unwrap_or_default(),
            toffoli: self.toffoli,
            max_qubits: self.max_qubits,
            iterations: self.iterations,
            solutions: self.solutions,
            oracle_only: false,
        }
    }
}

/// For the commands that have a use for part of a search.
#[derive(Args)]
pub struct PartFlags {
    #[command(flatten)]
    circuit: CircuitFlags,
    /// The whole search (the default), or one unmeasured oracle call for other algorithms
    #[arg(long = "part", value_name = "PART", help_heading = HEADING)]
    #[arg(value_parser = one_of([("search", false), ("oracle", true)]))]
    oracle_only: Option<bool>,
}

impl PartFlags {
    pub fn options(self) -> CompileOptions {
        CompileOptions { oracle_only: self.oracle_only == Some(true), ..self.circuit.options() }
    }
}

fn whole_number(text: &str) -> Result<BigUint, &'static str> {
    text.parse().map_err(|_| "this needs a whole number, in digits")
}

//! `qcage minizinc`: qcage as a solver for MiniZinc, after its FlatZinc specification.

mod register;
mod search;
mod solve;

use std::ffi::OsString;

use clap::{Args, Subcommand};

use super::console::Console;
use crate::Result;

const EXAMPLES: &str = "\
Examples:
  qcage minizinc register                 Once
  minizinc --solver qcage model.mzn       Solve a model
  minizinc --solver qcage -c model.mzn    Write model.fzn, which every command reads";

/// Be a solver for MiniZinc
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct MiniZinc {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    Register(register::Register),
    Solve(solve::Solve),
}

impl MiniZinc {
    /// `launcher` is the words that start qcage, unless this process is qcage itself.
    pub fn run(self, console: &Console, launcher: Option<Vec<OsString>>) -> Result<()> {
        match self.action {
            Action::Register(command) => command.run(console, launcher),
            Action::Solve(command) => command.run(console),
        }
    }
}

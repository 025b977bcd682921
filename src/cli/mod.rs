//! The command line: a file for each command, over the public functions of the library.

mod arguments;
mod compile;
mod console;
mod convert;
mod decode;
mod draw;
mod estimate;
mod explain;
mod files;
mod generate;
mod minizinc;
mod progress;
mod simulate;
mod solve;
mod spreadsheet;
mod verify;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::request::figures;
use crate::{Error, Result};
use console::Console;

const EXAMPLES: &str = "\
Examples:
  qcage generate kenken 4 -o my.puzzle    Make a puzzle
  qcage solve my.puzzle                   Solve it by simulating its circuit
  qcage compile my.puzzle -o my.qasm      Write the circuit for Qiskit
  qcage verify my.qasm                    Prove the circuit right

Exit codes:
  0 done; 1 no solution, or a wrong circuit; 2 bad input or usage; 3 over a limit, or not proved";

/// Compiles puzzles and constraint problems to Grover circuits, and simulates and proves them
#[derive(Parser)]
#[command(name = "qcage", bin_name = "qcage", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Compile(compile::Compile),
    Estimate(estimate::Estimate),
    Explain(explain::Explain),
    Simulate(simulate::Simulate),
    Decode(decode::Decode),
    Verify(verify::Verify),
    Convert(convert::Convert),
    Draw(draw::Draw),
    Generate(generate::Generate),
    Minizinc(minizinc::MiniZinc),
    /// Write a shell's completion script
    #[command(after_help = "Example:\n  source <(qcage completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// There is no solution, or the circuit is wrong.
    Refuted = 1,
    BadInput = 2,
    OverLimit = 3,
    Interrupted = 130,
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::NoSolution(_) | Error::Miscompiled(_) => Self::Refuted,
            Error::Source(_) | Error::Usage(_) => Self::BadInput,
            Error::Limit(_) | Error::TooFewQubits { .. } => Self::OverLimit,
            Error::Interrupted => Self::Interrupted,
        }
    }
}

/// Runs a command line, whose first word is the program's name, and gives its exit code.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    run_from(None, words)
}

/// `launcher` is the words that start qcage, where this process is another program, such as Python.
pub(crate) fn run_from(
    launcher: Option<Vec<OsString>>,
    words: impl IntoIterator<Item = OsString>,
) -> u8 {
    let console = Console::default();
    let exit = match Arguments::try_parse_from(words) {
        Ok(Arguments { command }) => command.run(&console, launcher).unwrap_or_else(|error| {
            console.error(&error);
            Exit::from(&error)
        }),
        Err(message) => {
            // Help that nobody is left to read is no failure.
            let _ = message.print();
            if message.use_stderr() { Exit::BadInput } else { Exit::Done }
        }
    };
    exit as u8
}

impl Command {
    fn run(self, console: &Console, launcher: Option<Vec<OsString>>) -> Result<Exit> {
        match self {
            Self::Verify(command) => return command.run(console),
            Self::Estimate(command) => return command.run(console),
            Self::Solve(command) => command.run(console),
            Self::Compile(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Simulate(command) => command.run(console),
            Self::Decode(command) => command.run(console),
            Self::Convert(command) => command.run(console),
            Self::Draw(command) => command.run(console),
            Self::Generate(command) => command.run(console),
            Self::Minizinc(command) => command.run(console, launcher),
            Self::Completions { shell } => console.document(None, &completions(shell)),
        }
        .map(|()| Exit::Done)
    }
}

fn completions(shell: Shell) -> String {
    let mut script = vec![];
    clap_complete::generate(shell, &mut Arguments::command(), "qcage", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

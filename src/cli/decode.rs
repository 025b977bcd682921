//! `qcage decode`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::figures::{counted, whole};
use super::files;
use crate::{Counts, Outcome, Result, decode, qasm, render};

const EXAMPLES: &str = "\
Examples:
  qcage decode my.qasm counts.json    After json.dump(result.get_counts(), file) in Python
  qcage simulate my.qasm --json | qcage decode my.qasm -";

/// Turn measured counts into boards, and check each against the rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Decode {
    /// The file that `qcage compile` wrote
    #[arg(value_name = "FILE.qasm")]
    circuit: PathBuf,
    /// Qiskit's dictionary of counts, or the JSON of `qcage simulate`; `-` for standard input
    #[arg(value_name = "COUNTS.json")]
    counts: PathBuf,
    /// Report every outcome, in JSON
    #[arg(long)]
    json: bool,
}

impl Decode {
    pub fn run(self, console: &Console) -> Result<()> {
        files::share_no_input(&self.circuit, &self.counts)?;
        let circuit = files::read_qasm(&self.circuit)?;
        let counts = Counts::parse(&files::read(&self.counts, "counts", qasm::MAX_BYTES)?)?;
        let decoded = decode(&circuit, &counts)?;
        if self.json {
            return console.json(&decoded);
        }
        let outcomes = &decoded.outcomes;
        if let Some(best) = outcomes.iter().find(|outcome| outcome.valid) {
            console.print(render::board(&decoded.puzzle, best.board.as_ref()) + "\n")?;
        }
        console.print(histogram(outcomes) + &tally(outcomes))
    }
}

pub fn histogram(outcomes: &[Outcome]) -> String {
    let bars = outcomes.iter().map(|outcome| render::Outcome {
        board: outcome.board.as_ref(),
        count: outcome.count,
        valid: outcome.valid,
    });
    render::histogram(&bars.collect::<Vec<_>>())
}

/// How many shots found a solution.
pub fn tally(outcomes: &[Outcome]) -> String {
    let shots = |outcome: &Outcome| u128::from(outcome.count);
    let valid: u128 = outcomes.iter().filter(|outcome| outcome.valid).map(shots).sum();
    let all: u128 = outcomes.iter().map(shots).sum();
    format!("{} of {} gave a solution.", whole(valid), counted(all, "shot"))
}

//! `qcage decode`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::files;
use crate::pipeline::best_solution;
use crate::request::outcomes::{histogram, reversal_advice, tally};
use crate::{DecodeOptions, Result, decode_file, qasm, render};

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
    /// A dictionary of counts or probabilities, or the JSON of `qcage simulate`; `-` for standard input
    #[arg(value_name = "COUNTS.json")]
    counts: PathBuf,
    /// Report every outcome, in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: DecodeOptions,
}

impl Decode {
    pub fn run(self, console: &Console) -> Result<()> {
        files::share_no_input(&self.circuit, &self.counts)?;
        let circuit = files::read_qasm(&self.circuit)?;
        let counts = files::read(&self.counts, "counts", qasm::MAX_BYTES)?;
        let decoded = decode_file(&circuit, &counts, self.options)?;
        let advice = reversal_advice(&decoded, self.options.reversed);
        if self.json {
            advice.into_iter().for_each(|advice| console.remark(advice));
            return console.json(&decoded);
        }
        let outcomes = &decoded.outcomes;
        if let Some(best) = best_solution(&decoded.puzzle, outcomes) {
            console.print(render::board(&decoded.puzzle, best.board.as_ref()) + "\n")?;
        }
        console.print(format_args!("{}{}", histogram(outcomes), tally(outcomes)))?;
        console.print_each(advice)
    }
}

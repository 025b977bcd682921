//! `qcage compile`.

use clap::Args;

use super::arguments::{Output, PuzzleFile};
use super::console::Console;
use super::progress::Progress;
use super::{estimate, figures};
use crate::request::CompileRequest;
use crate::{Finding, Result, compile};

const EXAMPLES: &str = "\
Examples:
  qcage compile my.puzzle -o my.qasm
  qcage compile my.puzzle --encoding cells -O0 --iterations 1    As in the lecture notes
  qcage compile my.puzzle --max-qubits 30 -o narrow.qasm
  qcage compile my.puzzle --part oracle --flat -o oracle.qasm    For other algorithms and tools";

/// Write a puzzle's Grover circuit as OpenQASM 2
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compile {
    #[command(flatten)]
    puzzle: PuzzleFile,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    request: CompileRequest,
}

impl Compile {
    pub fn run(self, console: &Console) -> Result<()> {
        let output = self.output.apart_from(&[&self.puzzle.path])?;
        let (puzzle, progress) = (self.puzzle.read()?, Progress::start());
        let compiled = compile(&puzzle, &self.request.circuit, &progress)?;
        let (qasm, verification) = self.request.write(&compiled, &progress)?;
        drop(progress);
        console.document(output, &qasm.text)?;
        let estimate = compiled.estimate();
        let odds = estimate.success_probability.map(figures::probability);
        let odds = odds.map(|odds| format!("; success probability {odds}")).unwrap_or_default();
        console.remark(format_args!("{}{odds}.", estimate::size(&estimate)));
        console.remark(match verification.map(|it| it.finding) {
            Some(Finding::Proved { method, .. }) => format!("Proved ({method})."),
            Some(Finding::Undecided { reason, is_out_of_time: true }) => {
                format!("Unproved: {reason}. `qcage verify` tries for longer.")
            }
            Some(
                Finding::Consistent { reason, .. }
                | Finding::Undecided { reason, .. }
                | Finding::Wrong { reason, .. },
            ) => {
                format!("Unproved: {reason}.")
            }
            None => "Unproved: the proof was skipped.".into(),
        });
        Ok(())
    }
}

//! `qcage compile`.

use clap::Args;

use super::arguments::{Output, PuzzleFile};
use super::console::Console;
use super::progress::Progress;
use super::{estimate, figures};
use crate::request::{CompileRequest, objective, odds};
use crate::{Estimate, Finding, Result, StartProbabilityBasis, compile};

const EXAMPLES: &str = "\
Examples:
  qcage compile my.puzzle -o my.qasm
  qcage compile my.puzzle --encoding cells -O0 --iterations 1    As in the lecture notes
  qcage compile my.puzzle --max-qubits 30 -o narrow.qasm
  qcage compile my.puzzle --part oracle --flat -o oracle.qasm    For other algorithms and tools
  qcage compile my.puzzle --part iteration --controlled          For quantum counting";

/// Write a puzzle's Grover circuit as OpenQASM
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
        let success = odds::success(&estimate).map(|it| format!("; success probability {it}"));
        console.remark(format_args!(
            "{}{}.",
            estimate::size(&estimate),
            success.unwrap_or_default()
        ));
        if let Some(bound) = &estimate.bound {
            console.remark(format_args!("It marks an objective of {}.", objective::bound(bound)));
        }
        estimate::bounded_search(&estimate).into_iter().for_each(|remark| console.remark(remark));
        console.remark(match verification.map(|it| it.finding) {
            Some(Finding::Proved { method, success_probability, .. }) => {
                format!("Proved ({method}).{}", true_success(&estimate, success_probability))
            }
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

/// What the proof says of a success probability that was assumed.
fn true_success(estimate: &Estimate, proved: Option<f64>) -> String {
    match (estimate.start_probability_basis, proved.map(figures::probability)) {
        (Some(StartProbabilityBasis::Assumed), Some(proved)) => {
            format!(" By the real solutions, the success probability is {proved}.")
        }
        (Some(StartProbabilityBasis::Assumed), None) => " The assumption was not checked.".into(),
        _ => String::new(),
    }
}

//! `qcage verify`.

use std::path::PathBuf;

use clap::Args;
use num_traits::Zero;

use super::arguments;
use super::console::Console;
use super::figures::{counted, probability};
use super::progress::Progress;
use super::{Exit, files};
use crate::request::VerifyRequest;
use crate::{Finding, Result, Verification, render, verify_with};

const EXAMPLES: &str = "\
Examples:
  qcage verify my.qasm
  qcage verify my.qasm --puzzle my.puzzle --json
  qcage verify my.qasm --search search                 Name the register of the search qubits

Exit codes:
  0 proved; 1 wrong; 3 consistent or undecided";

const SEARCH_IS_RIGHT: &str = "\
the file is a correct search for the puzzle.
  The preparation leaves no solution out.
  The oracle applies its phase to exactly the solutions, and leaves every qubit as it found it.
  The diffuser reflects about the prepared state.";

const ORACLE_IS_RIGHT: &str = "\
the file is a correct oracle for the puzzle.
  It marks exactly the solutions, by their sign or on an output qubit, and restores every ancilla.";

const PREPARATION_IS_RIGHT: &str = "\
the file is a preparation that leaves no solution out. It has no oracle and no diffuser.";

const OUTCOMES_ARE_RIGHT: &str =
    "  Its outcomes are those of an ideal search, but no oracle was checked.";

/// Prove from its gates that a circuit is a correct search for its puzzle
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// A compiled file, or `-` for standard input
    #[arg(value_name = "FILE.qasm")]
    file: PathBuf,
    /// Hold the circuit against this puzzle [default: the one in its header]
    #[arg(long, value_name = "FILE")]
    puzzle: Option<PathBuf>,
    #[command(flatten)]
    request: VerifyRequest,
    /// Report in JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let read_puzzle = |path: &PathBuf| {
            files::share_no_input(&self.file, path)?;
            arguments::read_puzzle(path, &self.request.reading)
        };
        let puzzle = self.puzzle.as_ref().map(read_puzzle).transpose()?;
        let (file, folder) = (files::read_qasm(&self.file)?, files::folder_of(&self.file));
        let verification = verify_with(
            &file,
            Some(&folder),
            puzzle.as_ref(),
            &self.request.options,
            &Progress::start(),
        )?;
        if self.json {
            console.json(&verification)?;
        } else {
            console.print_each(lines(&verification))?;
        }
        Ok(match verification.finding {
            Finding::Proved { .. } => Exit::Done,
            Finding::Wrong { .. } => Exit::Refuted,
            Finding::Consistent { .. } | Finding::Undecided { .. } => Exit::OverLimit,
        })
    }
}

fn lines(Verification { puzzle, finding }: &Verification) -> Vec<String> {
    match finding {
        Finding::Proved { method, iterations: None, .. } => {
            vec![format!("Proved ({method}): {ORACLE_IS_RIGHT}")]
        }
        Finding::Proved {
            method,
            iterations: Some(count),
            solution_count,
            success_probability,
        } => {
            let iterations = counted(count.clone(), "iteration");
            let odds = match (
                solution_count.map(|count| counted(count, "solution")),
                success_probability,
            ) {
                (Some(solutions), &Some(chance)) => {
                    format!(
                        "With {iterations} and {solutions}, it succeeds with probability {}.",
                        probability(chance)
                    )
                }
                (Some(_), None) => format!(
                    "It makes {iterations}. So many amplify the rounding of its angles, so no success \
                     probability can be stated."
                ),
                (None, _) => {
                    format!("It makes {iterations}. The solutions could not be counted in time.")
                }
            };
            let claim = if count.is_zero() { PREPARATION_IS_RIGHT } else { SEARCH_IS_RIGHT };
            vec![format!("Proved ({method}): {claim}"), odds]
        }
        Finding::Consistent { reason, success_probability, .. } => {
            let mut lines = vec![
                format!("Consistent, but not proved: {reason}."),
                OUTCOMES_ARE_RIGHT.to_owned(),
            ];
            lines.extend(success_probability.map(|chance| {
                format!("It measures a solution with probability {}.", probability(chance))
            }));
            lines
        }
        Finding::Wrong { condition, reason, counterexample, bits } => {
            let mut lines = vec![format!("Wrong ({condition}): {reason}.")];
            lines.extend(bits.iter().map(|bits| format!("Search bits, with bit 0 last: {bits}")));
            lines.extend(counterexample.iter().map(|board| render::board(puzzle, Some(board))));
            lines
        }
        Finding::Undecided { reason, .. } => vec![format!("Undecided: {reason}.")],
    }
}

//! `qcage verify`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use num_traits::Zero;
use serde_json::{Value, json};

use super::arguments;
use super::console::Console;
use super::figures::{counted, probability};
use super::progress::Progress;
use super::{Exit, files, spreadsheet};
use crate::request::VerifyRequest;
use crate::{Error, Finding, Puzzle, Result, Verification, render, verify_with};

const EXAMPLES: &str = "\
Examples:
  qcage verify my.qasm
  qcage verify my.qasm --puzzle my.puzzle --json
  qcage verify my.qasm --search search                 Name the register of the search qubits
  qcage verify a.qasm b.qasm --puzzle my.puzzle --csv  Mark a class

Exit codes:
  0 proved; 1 wrong; 3 consistent or undecided. Of many files, the first that is not proved decides.";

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

/// The keys of the JSON that are columns of the CSV, after the file's name.
const COLUMNS: [&str; 7] = [
    "verdict",
    "iterations",
    "success_probability",
    "best_iterations",
    "condition",
    "reason",
    "counterexample",
];

/// Prove from its gates that a circuit is a correct search for its puzzle
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// OpenQASM files, or `-` for standard input
    #[arg(value_name = "FILE.qasm", required = true)]
    paths: Vec<PathBuf>,
    /// Hold the circuit against this puzzle [default: the one in its header]
    #[arg(long, value_name = "FILE")]
    puzzle: Option<PathBuf>,
    #[command(flatten)]
    request: VerifyRequest,
    /// Report in JSON, a line for each file
    #[arg(long)]
    json: bool,
    /// Report in CSV, a row for each file
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Verify {
    /// A file that cannot be read does not cost the others their verdicts.
    pub fn run(self, console: &Console) -> Result<Exit> {
        let inputs = self.paths.iter().chain(&self.puzzle);
        if let Some((first, second)) =
            inputs.filter(|it| files::is_standard_stream(it)).next_tuple()
        {
            files::share_no_input(first, second)?;
        }
        let read_puzzle = |path: &PathBuf| arguments::read_puzzle(path, &self.request.reading);
        let puzzle = self.puzzle.as_ref().map(read_puzzle).transpose()?;
        let (mut rows, mut exit) = (vec![], Exit::Done);
        let is_alone = self.paths.len() == 1 && !self.csv;
        for path in &self.paths {
            let outcome = match self.verify(path, puzzle.as_ref()) {
                Err(error) if is_alone || matches!(error, Error::Interrupted) => return Err(error),
                outcome => outcome,
            };
            if exit == Exit::Done {
                exit = outcome.as_ref().map_or_else(Exit::from, exit_code);
            }
            match outcome {
                Ok(verification) if is_alone && self.json => console.json(&verification)?,
                Ok(verification) if is_alone => console.print_each(lines(&verification))?,
                _ if self.csv => rows.push(row(path, &report(path, &outcome))),
                _ if self.json => console.json(&report(path, &outcome))?,
                _ => {
                    let lines = outcome
                        .map_or_else(|it| vec![format!("Unreadable: {it}")], |it| lines(&it));
                    let text = lines.join("\n");
                    let indented = text.lines().map(|line| format!("  {line}"));
                    console.print_each(
                        [format!("{}:", files::name(path))].into_iter().chain(indented),
                    )?;
                }
            }
        }
        if self.csv {
            let heading = ["file"].into_iter().chain(COLUMNS).map(String::from).collect();
            console.document(None, &spreadsheet::write([heading].into_iter().chain(rows)))?;
        }
        Ok(exit)
    }

    fn verify(&self, path: &Path, puzzle: Option<&Puzzle>) -> Result<Verification> {
        let (file, folder) = (files::read_qasm(path)?, files::folder_of(path));
        verify_with(&file, Some(&folder), puzzle, &self.request.options, &Progress::start())
    }
}

fn exit_code(verification: &Verification) -> Exit {
    match verification.finding {
        Finding::Proved { .. } => Exit::Done,
        Finding::Wrong { .. } => Exit::Refuted,
        Finding::Consistent { .. } | Finding::Undecided { .. } => Exit::OverLimit,
    }
}

/// The JSON for one of many files.
fn report(path: &Path, outcome: &Result<Verification>) -> Value {
    let mut report = match outcome {
        Ok(verification) => json!(verification),
        Err(error) => json!({ "ok": false, "verdict": "unreadable", "reason": error.to_string() }),
    };
    report["file"] = path.to_string_lossy().into();
    report
}

fn row(path: &Path, report: &Value) -> Vec<String> {
    let cell = |key| match &report[key] {
        Value::Null => String::new(),
        // An error may start with a file's name, which must not pass for a formula.
        Value::String(text) if !text.starts_with(char::is_alphanumeric) => format!("'{text}"),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    [spreadsheet::as_text(path)].into_iter().chain(COLUMNS.map(cell)).collect()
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
            best,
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
                    format!(
                        "It makes {iterations}. The solutions are too many or too hard to count quickly."
                    )
                }
            };
            let claim = if count.is_zero() { PREPARATION_IS_RIGHT } else { SEARCH_IS_RIGHT };
            let advice = best.map(|best| {
                let (count, chance) =
                    (counted(best.iterations, "iteration"), probability(best.success_probability));
                format!("{count} would be best, with probability {chance}.")
            });
            [format!("Proved ({method}): {claim}"), odds].into_iter().chain(advice).collect()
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

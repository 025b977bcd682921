//! `qcage solve`.

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::arguments::PuzzleFile;
use super::console::Console;
use super::figures::{counted, probability, whole};
use super::progress::Progress;
use super::{estimate, simulate};
use crate::pipeline::{certainty, reasons};
use crate::request::{SolveRequest, objective, odds, outcomes};
use crate::{
    Backend, CompileOptions, Error, Estimate, Method, Puzzle, Result, Sense, Solved,
    StartProbabilityBasis as Basis, render,
};

const EXAMPLES: &str = "\
Examples:
  qcage solve my.puzzle
  qcage solve my.puzzle --iterations 3    Stop the search early, and see its histogram
  qcage solve my.puzzle --blind           Without counting the solutions first
  qcage solve best.puzzle                 Climb to the optimum, from shot to shot
  qcage solve my.puzzle --all --json      Every solution, natively
  qcage solve my.puzzle --hint            One cell or piece, and no more
  qcage solve 3:a_a3_a_,a3m6m3s1          A Keen game ID";

const FOLDED_ROUNDS: &str = "\
Method folded: each oracle that was called was simulated once on every candidate, and its iterations
in closed form. A round without iterations was drawn from the preparation.";

/// Solve a puzzle, by its Grover circuit or natively
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    puzzle: PuzzleFile,
    /// Report in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    request: SolveRequest,
}

impl Solve {
    pub fn run(self, console: &Console) -> Result<()> {
        let puzzle = self.puzzle.read()?;
        let progress = Progress::start();
        let solved = self.request.solve(&puzzle, &progress, &mut |board, backend| {
            let source = if backend == Backend::Native { "natively" } else { "from shots" };
            if let Some(best) = puzzle.objective_of(board) {
                progress.report(format!("best {source}: {best}"));
            }
        });
        drop(progress);
        if let (Err(Error::NoSolution(reason)), true) = (&solved, self.json) {
            console.json(&json!({
                "backend": Backend::Native,
                "encoding": null,
                "method": null,
                "skipped": [],
                "solutions": [],
                "solution_count": 0,
                "solutions_seen": 0,
                "start_probability": null,
                "start_probability_basis": null,
                "success_probability": null,
                "oracle_calls": null,
                "objective": null,
                "optimal": null,
                "rounds": [],
                "reason": reason,
            }))?;
        }
        let ((solved, hint), options) = (solved?, &self.request.options);
        let is_by_choice = solved.backend == Backend::Native && solved.skipped.is_empty();
        let no_circuit = CompileOptions { bound: options.circuit.bound, ..Default::default() };
        if is_by_choice && options.circuit != no_circuit {
            console.remark("The circuit options apply only with `--backend quantum`.");
        }
        match (self.request.hint, self.json) {
            (true, _) => report_hint(console, &solved, hint, self.json),
            (false, true) => console.json(&solved),
            (false, false) => report(console, &puzzle, &solved, options.circuit.bound.is_some()),
        }
    }
}

fn report_hint(console: &Console, solved: &Solved, hint: Option<String>, json: bool) -> Result<()> {
    if json {
        let mut report = json!(solved);
        report["hint"] = hint.into();
        return console.json(&report);
    }
    let hint = match (hint, solved.solution_count, solved.optimal) {
        (None, ..) => "Nothing is left to reveal.".into(),
        (Some(hint), Some(1), _) => format!("Hint: {hint}."),
        (Some(hint), _, Some(true)) => format!("Hint: in one best solution, {hint}."),
        (Some(hint), ..) => format!("Hint: in one solution, {hint}."),
    };
    let remark = match solved.optimal {
        None => Some(uniqueness(solved)),
        Some(false) => Some("There may be a better solution.".into()),
        Some(true) => None,
    };
    console.print_each([hint].into_iter().chain(remark))
}

fn report(console: &Console, puzzle: &Puzzle, solved: &Solved, is_bound_given: bool) -> Result<()> {
    let boards = solved.solutions.iter().map(|board| render::board(puzzle, Some(board)));
    let mut notes = match puzzle.sense() {
        Some(sense) => optimisation(sense, solved, is_bound_given),
        None => vec![uniqueness(solved)],
    };
    match solved.compiled.as_ref().zip(solved.method) {
        Some((compiled, method)) => notes.extend(circuit(solved, &compiled.estimate(), method)),
        None if solved.skipped.is_empty() => notes.push("Found by the native solver.".into()),
        None => {
            notes.push("Found by the native solver, since no method gave a board:".into());
            notes.extend(reasons(&solved.skipped).lines().map(|line| format!("  {line}")));
        }
    }
    if let Some(sense) = puzzle.sense().filter(|_| !solved.rounds.is_empty()) {
        notes.push(format!("\n{}", objective::rounds(sense, &solved.rounds)));
    }
    if solved.outcomes.len() > 1 {
        notes.push(format!("\n{}", outcomes::histogram(&solved.outcomes)));
    }
    // As comments, the notes leave an IQ Digits board valid as input.
    let mark = if matches!(puzzle, Puzzle::Digits(_)) { "# " } else { "" };
    let notes = notes.iter().flat_map(|note| note.lines());
    let notes = notes.map(|line| format!("{mark}{line}").trim_end().to_owned()).join("\n");
    console.print_each(boards.map(|board| board + "\n").chain([notes]))
}

fn circuit(
    solved: &Solved,
    estimate: &Estimate,
    method: Method,
) -> impl Iterator<Item = String> + use<> {
    let round = if solved.oracle_calls.is_some() { "Last circuit" } else { "Circuit" };
    let start = odds::start(estimate).zip(odds::basis(estimate));
    let start = start.filter(|_| estimate.start_probability_basis != Some(Basis::Counted));
    let success = match estimate.start_probability_basis {
        Some(Basis::Sampled) => odds::success(estimate),
        _ => solved.success_probability.map(probability),
    };
    let bound = estimate.bound.as_ref().map(objective::bound);
    let notes = [
        Some(format!("{round}: {}.", estimate::size(estimate))),
        bound.map(|bound| format!("It marks an objective of {bound}.")),
        start.map(|(start, basis)| format!("Its start probability is {start} ({basis}).")),
        estimate::needless_search(estimate).map(String::from),
        estimate::bounded_search(estimate).filter(|_| success.is_none()).map(String::from),
        Some(match method {
            Method::Folded if !solved.rounds.is_empty() => FOLDED_ROUNDS.into(),
            _ => simulate::describe(method).into(),
        }),
        success.map(|success| format!("A shot measures a solution with probability {success}.")),
    ];
    notes.into_iter().flatten()
}

fn optimisation(sense: Sense, solved: &Solved, is_bound_given: bool) -> Vec<String> {
    let mut notes = Vec::from_iter(objective::verdict(sense, solved));
    let effort = objective::effort(solved);
    match (solved.backend, solved.rounds.last(), solved.solution_count) {
        (_, None, Some(count)) => {
            let verb = if count == 1 { "reaches" } else { "reach" };
            let is_optimum = solved.optimal == Some(true) && !is_bound_given;
            let target = if is_optimum { "it" } else { "the bound" };
            notes.push(format!("{} {verb} {target}.", counted(count, "solution")));
        }
        (_, None, None) => {}
        (Backend::Native, Some(_), _) => notes.push(format!("Shots were given up after {effort}.")),
        (Backend::Quantum, Some(last), _) => {
            notes.push(format!("Found from shots, in {effort}."));
            if !solved.skipped.is_empty() {
                notes.push("The search for a better one could not be simulated:".into());
                notes.push(format!("  {}", reasons(&solved.skipped)));
            } else if last.objective.is_none() {
                notes.push(format!(
                    "They would have found a better one with a probability of at least {}.",
                    certainty()
                ));
            }
        }
    }
    notes
}

fn uniqueness(solved: &Solved) -> String {
    if let Some(calls) = solved.oracle_calls.clone() {
        return format!(
            "Found blindly, in {}. There may be other solutions.",
            counted(calls, "oracle call")
        );
    }
    match (solved.solution_count, solved.solutions_seen) {
        (Some(1), _) => "The solution is unique.".into(),
        (Some(count), _) => format!("The solution is not unique: there are {}.", whole(count)),
        (None, 0 | 1) => "The search for a second solution did not finish.".into(),
        (None, seen) => format!("The solution is not unique: there are at least {}.", whole(seen)),
    }
}

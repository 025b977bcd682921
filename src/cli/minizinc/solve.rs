//! Solves FlatZinc with MiniZinc's standard flags, and prints what MiniZinc reads back.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use rustc_hash::FxHashSet;

use super::search::{Deadline, Event, Search};
use crate::cli::console::Console;
use crate::cli::files;
use crate::options::name_of;
use crate::pipeline::{each_solution, reasons};
use crate::syntax::{self, FlatZinc};
use crate::{Backend, Board, Encoding, Error, Puzzle, Result, SolveOptions, Solved};

const SEPARATOR: &str = "----------";
const COMPLETE: &str = "==========";
const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====";
const UNKNOWN: &str = "=====UNKNOWN=====";

/// Solve FlatZinc, as MiniZinc calls a solver to
#[derive(Args)]
pub struct Solve {
    /// FlatZinc, as text or as JSON
    path: PathBuf,
    /// Print every solution, natively; with an objective, each better one
    #[arg(short)]
    all: bool,
    /// With an objective, print each better solution
    #[arg(short)]
    intermediate: bool,
    /// Without an objective, stop after this many solutions; 0 is all
    #[arg(short, value_name = "COUNT")]
    number: Option<u64>,
    /// Ignore search annotations, as qcage always does
    #[arg(short)]
    free: bool,
    /// Print statistics
    #[arg(short)]
    statistics: bool,
    /// Say why a method was skipped, or why there is no solution
    #[arg(short)]
    verbose: bool,
    /// The simulator's threads
    #[arg(short = 'p', value_name = "COUNT")]
    threads: Option<usize>,
    /// The seed of the shots
    #[arg(short = 'r', value_name = "SEED", allow_negative_numbers = true)]
    seed: Option<i128>,
    /// Stop after this many milliseconds; 0 is no limit
    #[arg(short, value_name = "MS")]
    time: Option<u64>,
    /// Search classically, without a circuit
    #[arg(long)]
    native: bool,
    /// How the circuit holds the variables
    #[arg(long)]
    encoding: Option<Encoding>,
}

/// How a search ended.
#[derive(Default)]
struct Ending {
    has_solution: bool,
    is_complete: bool,
    statistics: Vec<(&'static str, String)>,
    /// Why it did not get further.
    error: Option<Error>,
}

impl Solve {
    pub fn run(self, console: &Console) -> Result<()> {
        let start = Instant::now();
        let limit = self.time.filter(|&it| it > 0).map(Duration::from_millis);
        let deadline = Deadline(limit.and_then(|it| start.checked_add(it)));
        let model =
            syntax::parse_flatzinc(&files::read(&self.path, "FlatZinc", syntax::MAX_BYTES)?)?;
        let reading = start.elapsed();
        let wanted = self.number.or((!self.all).then_some(1)).and_then(NonZeroU64::new);
        let mut ending = match wanted.map(NonZeroU64::get) {
            wanted if wanted != Some(1) && model.problem.sense().is_none() => {
                list(console, &model, wanted, &deadline)?
            }
            _ => self.best(console, &model, deadline)?,
        };

        match ending.error.take() {
            None | Some(Error::Interrupted) => {}
            Some(Error::NoSolution(reason)) => {
                ending.is_complete = true;
                self.verbose.then(|| console.remark(reason));
            }
            Some(Error::Limit(reason)) => console.remark(reason),
            Some(error) => return Err(error),
        }
        console.print_each(match (ending.has_solution, ending.is_complete) {
            (false, true) => Some(UNSATISFIABLE),
            (false, false) => Some(UNKNOWN),
            (true, is_complete) => is_complete.then_some(COMPLETE),
        })?;
        if !self.statistics {
            return Ok(());
        }
        let times = [("initTime", reading), ("solveTime", start.elapsed() - reading)];
        let times = times.map(|(name, time)| (name, format!("{:.3}", time.as_secs_f64())));
        let lines = ending.statistics.into_iter().chain(times);
        let lines = lines.map(|(name, value)| format!("%%%mzn-stat: {name}={value}"));
        console.print_each(lines.chain(["%%%mzn-stat-end".into()]))
    }

    /// One solution, or the best. Each better one that is asked for is printed at once, since the user
    /// may stop there. So the shot may follow a native solution that is as good.
    fn best(&self, console: &Console, model: &FlatZinc, deadline: Deadline) -> Result<Ending> {
        let puzzle = Puzzle::Problem(model.problem.clone());
        let is_better = |new: &Board, old: &Board| match (
            puzzle.sense(),
            puzzle.objective_units_of(new),
            puzzle.objective_units_of(old),
        ) {
            (Some(sense), Some(new), Some(old)) => sense.relation().holds(new, sense.improved(old)),
            _ => false,
        };
        let prints_each = (self.all || self.intermediate) && puzzle.sense().is_some();
        let mut last_printed = None;
        let mut print = |board: &Board| {
            let text = solution(model, board);
            let is_new = last_printed.replace(text.clone()).as_ref() != Some(&text);
            console.print_each(is_new.then_some(text))
        };

        let mut search = Search::start(puzzle.clone(), self.options(), deadline);
        let (mut best, mut backend, mut ending) = (None, Backend::Native, Ending::default());
        let solved = loop {
            match search.next_event() {
                Event::Found(board, finder) => {
                    if best.as_ref().is_none_or(|old| is_better(&board, old)) {
                        prints_each.then(|| print(&board)).transpose()?;
                        (best, backend) = (Some(board), finder);
                    }
                }
                Event::ProvedOptimal => ending.is_complete = true,
                Event::Ended(solved) => break *solved,
            }
        };
        match solved {
            Ok(solved) => {
                if self.verbose && !solved.skipped.is_empty() {
                    console.remark(reasons(&solved.skipped));
                }
                ending.is_complete = solved.optimal == Some(true);
                ending.statistics = statistics(&solved);
                best = solved.solutions.into_iter().next();
            }
            Err(error) => {
                ending.statistics = vec![("method", method(backend, None))];
                ending.error = Some(error);
            }
        }
        if let Some(board) = best {
            print(&board)?;
            ending.has_solution = true;
            ending
                .statistics
                .extend(puzzle.objective_of(&board).map(|it| ("objective", it.to_string())));
        }
        Ok(ending)
    }

    fn options(&self) -> SolveOptions {
        let backend = self.native.then_some(Backend::Native);
        let mut options = SolveOptions { backend, ..SolveOptions::default() };
        options.circuit.encoding = self.encoding.unwrap_or(options.circuit.encoding);
        options.simulation.threads = self.threads.and_then(NonZeroUsize::new);
        options.simulation.seed = self.seed.map_or(options.simulation.seed, |it| it as u64);
        options
    }
}

/// Solutions that differ only in what is not printed count as one.
fn list(
    console: &Console,
    model: &FlatZinc,
    wanted: Option<u64>,
    deadline: &Deadline,
) -> Result<Ending> {
    let (mut seen, puzzle) = (FxHashSet::default(), Puzzle::Problem(model.problem.clone()));
    let listed = each_solution(&puzzle, deadline, |board| {
        let text = solution(model, board);
        console.print_each(seen.insert(text.clone()).then_some(text))?;
        Ok(Some(seen.len() as u64) != wanted && !console.is_closed())
    });
    Ok(Ending {
        has_solution: !seen.is_empty(),
        is_complete: matches!(listed, Ok(true)),
        statistics: vec![("method", method(Backend::Native, None))],
        error: listed.err(),
    })
}

fn solution(model: &FlatZinc, board: &Board) -> String {
    let assignment = board.as_assignment().expect("FlatZinc is a problem");
    model.output.text(assignment) + SEPARATOR
}

/// As a MiniZinc string.
fn method(backend: Backend, method: Option<crate::Method>) -> String {
    format!("\"{}\"", method.map_or(name_of(&backend), |it| name_of(&it)))
}

fn statistics(solved: &Solved) -> Vec<(&'static str, String)> {
    let mut statistics = vec![("method", method(solved.backend, solved.method))];
    let estimate = solved.compiled.as_ref().map(|it| it.estimate());
    if let Some(estimate) = estimate.filter(|_| solved.backend == Backend::Quantum) {
        statistics.push(("encoding", format!("\"{}\"", name_of(&estimate.encoding))));
        statistics.push(("qubits", estimate.qubits.to_string()));
        statistics.push(("searchQubits", estimate.search_qubits.to_string()));
        let calls = solved.oracle_calls.clone().or(estimate.iterations);
        statistics.extend(calls.map(|it| ("oracleCalls", it.to_string())));
    }
    statistics
}

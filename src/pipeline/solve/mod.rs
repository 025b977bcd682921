//! A puzzle to its solution, by the circuit or by the native solver.
//!
//! Unless the options name one, it goes down `gates`, `folded`, `proof` and the native solver, and
//! takes the next whenever one is out of reach, fails or overruns. An objective is [`climb`]ed.

mod blind;
mod circuit;
mod climb;
mod method;
mod options;
mod rounds;

use std::ops::Neg;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::Serialize;

pub use self::method::{Method, Skipped};
pub use self::options::{Backend, SolveOptions};
pub use self::rounds::Round;
use self::rounds::Rounds;
pub(crate) use self::rounds::certainty;
use super::estimate::optional_number;
use super::solution_count::{self, Budget, SolutionCount};
use super::subject::Subject;
use super::{BoundBasis, CompileOptions, Compiled, Outcome};
use crate::message::{message, option};
use crate::model::Sense;
use crate::options::name_of;
use crate::puzzle::problem::Decimal;
use crate::puzzle::{Board, Puzzle};
use crate::start_probability::Basis;
use crate::synth::Encoding;
use crate::{Error, Message, Result, Watch};

/// A solved puzzle. It serialises as the JSON of `qcage solve`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solved {
    /// What solved it.
    pub backend: Backend,
    /// The one that the circuit has. `None` for the native back end.
    pub encoding: Option<Encoding>,
    /// `None` for the native back end.
    pub method: Option<Method>,
    /// The methods that came before, and did not give the board.
    pub skipped: Vec<Skipped>,
    /// One board, checked against the rules, or all if they were asked for.
    pub solutions: Vec<Board>,
    /// By the native solver. `None` if it was not asked or could not count them quickly, and past
    /// 64 bits.
    pub solution_count: Option<u64>,
    /// A lower bound that is known even then.
    pub solutions_seen: u64,
    /// The one that set the circuit's iterations.
    pub start_probability: Option<f64>,
    /// What that rests on.
    pub start_probability_basis: Option<Basis>,
    /// The chance that one shot measures a solution on a machine without noise, as simulated or as
    /// proved. Where the start probability is sampled, so is this. It never rests on an assumption.
    pub success_probability: Option<f64>,
    /// How often a blind search or a climb called the oracle, over all its rounds. `None` for any other.
    #[serde(serialize_with = "optional_number")]
    pub oracle_calls: Option<BigUint>,
    /// That of the first board, if the problem has one.
    pub objective: Option<Decimal>,
    /// Whether it is known that no solution has a better objective.
    pub optimal: Option<bool>,
    /// The shots of a blind search or of a climb, in order.
    pub rounds: Vec<Round>,
    /// The simulated shots, most frequent first.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
    /// The circuit of the quantum back end.
    #[serde(skip)]
    pub compiled: Option<Compiled>,
}

/// Hears of each board that is better than the last from the same back end.
pub type Improved<'a> = dyn FnMut(&Board, Backend) + Send + 'a;

/// Solves a puzzle, and optimises any objective. The quantum back end works from the OpenQASM text that
/// [`compile`](crate::compile) would write, read back in.
///
/// # Errors
/// [`Error::NoSolution`] names the clues that conflict. [`Error::Limit`] means that the method or
/// the back end in the options is out of reach, that no shot of the schedule in them gave a
/// solution, or that even the native solver found none.
pub fn solve(puzzle: &Puzzle, options: &SolveOptions, watch: &dyn Watch) -> Result<Solved> {
    solve_with(puzzle, options, watch, &mut |_, _| ())
}

/// [`solve`], for a caller who wants to hear how an optimisation is getting on.
pub fn solve_with(
    puzzle: &Puzzle,
    options: &SolveOptions,
    watch: &dyn Watch,
    improved: &mut Improved,
) -> Result<Solved> {
    let backend = options.backend(puzzle)?;
    let solved = if puzzle.sense().is_some() && options.climbs() {
        climb::optimise(puzzle, options, watch, improved)?
    } else {
        let subject = Subject::bounded(puzzle, &options.circuit, Budget::ANSWER, watch)?;
        let optimal = subject.bound.map(|bound| options.all || bound.basis == BoundBasis::Optimum);
        Solved { optimal, ..search(subject, options, backend, watch)? }
    };
    let objective = solved.solutions.first().and_then(|board| puzzle.objective_of(board));
    Ok(Solved { objective, ..solved })
}

fn search(
    subject: Subject,
    options: &SolveOptions,
    backend: Backend,
    watch: &dyn Watch,
) -> Result<Solved> {
    let puzzle = &*subject.puzzle;
    if options.all {
        let boards = all_boards(&subject, watch)?;
        let count = boards.len() as u64;
        let solved = Solved::natively(boards);
        return Ok(Solved { solution_count: Some(count), solutions_seen: count, ..solved });
    }
    if options.blind {
        return blind::search(&subject, options, watch);
    }
    let count = SolutionCount::of_solvable(puzzle, Budget::ANSWER, watch)?;
    let board = puzzle.board(&count.solutions().next().ok_or_else(solution_count::none_found)?);
    let solution_count = count.exact().and_then(|count| count.to_u64());
    let solutions_seen = count.seen().to_u64().unwrap_or(u64::MAX);
    let (subject, mut skipped) = (Subject { count: Some(count), ..subject }, vec![]);
    let measured = match backend {
        Backend::Quantum => circuit::solve(&subject, options, &board, &mut skipped, watch)?,
        Backend::Native => None,
    };
    let solved = match measured {
        Some(solved) => solved,
        None if options.requires_circuit() => return Err(out_of_reach(reasons(&skipped))),
        None => Solved::natively(vec![board]),
    };
    Ok(Solved { skipped, solution_count, solutions_seen, ..solved })
}

/// With an objective the best come first, and only a bound that was given admits others.
fn all_boards(Subject { puzzle, bound, .. }: &Subject, watch: &dyn Watch) -> Result<Vec<Board>> {
    let solutions = solution_count::all(puzzle, watch)?;
    let mut boards = solutions.iter().map(|values| puzzle.board(values)).collect_vec();
    let Some(bound) = bound else { return Ok(boards) };
    let cost = |board: &Board| match bound.sense {
        Sense::Minimize => puzzle.objective_of(board),
        Sense::Maximize => puzzle.objective_of(board).map(Neg::neg),
    };
    if bound.basis != BoundBasis::Given {
        return Ok(boards.into_iter().min_set_by_key(cost));
    }
    boards.sort_by_cached_key(cost);
    Ok(boards)
}

/// A solution from the native solver, which does not go on to count the others. With an objective
/// it reaches the bound of the options.
pub(crate) fn any_solution(
    puzzle: &Puzzle,
    options: &CompileOptions,
    watch: &dyn Watch,
) -> Result<Board> {
    let Subject { puzzle, .. } = Subject::bounded(puzzle, options, Budget::ANSWER, watch)?;
    Ok(puzzle.board(&solution_count::any(&puzzle, watch)?))
}

impl Solved {
    fn natively(solutions: Vec<Board>) -> Self {
        Self {
            backend: Backend::Native,
            encoding: None,
            method: None,
            skipped: vec![],
            solutions,
            solution_count: None,
            solutions_seen: 1,
            start_probability: None,
            start_probability_basis: None,
            success_probability: None,
            oracle_calls: None,
            objective: None,
            optimal: None,
            rounds: vec![],
            outcomes: vec![],
            compiled: None,
        }
    }

    fn after(self, rounds: Rounds) -> Self {
        Self { oracle_calls: Some(rounds.oracle_calls()), rounds: rounds.taken, ..self }
    }

    fn by_circuit(board: Board, compiled: Compiled, method: Method) -> Self {
        Self {
            backend: Backend::Quantum,
            encoding: Some(compiled.encoding),
            method: Some(method),
            start_probability: compiled.start().and_then(|start| start.probability()),
            start_probability_basis: compiled.start().map(|start| start.basis),
            compiled: Some(compiled),
            ..Self::natively(vec![board])
        }
    }
}

/// A line for each reason, after the methods that it holds for.
pub(crate) fn reasons(skipped: &[Skipped]) -> String {
    let line = |alike: &[Skipped]| {
        let methods = alike.iter().map(|it| name_of(&it.method)).join(", ");
        format!("{methods}: {}", alike[0].reason)
    };
    skipped.chunk_by(|a, b| a.reason == b.reason).map(line).join("\n")
}

fn out_of_reach(cause: impl Into<Message>) -> Error {
    let native = option("backend").is("native");
    Error::limit(message!(cause, "\n", native, " solves the puzzle without a circuit"))
}

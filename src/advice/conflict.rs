//! Why a puzzle has no solution.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;

use super::budget::Budget;
use super::judge::{Judge, Subset, first_solution};
use super::smallest::{self, FULL_EFFORT, MOST_LISTED};
use crate::puzzle::kenken::KenKen;
use crate::puzzle::problem::NameId;
use crate::puzzle::{Given, Puzzle};
use crate::{Result, Watch};

/// The work that a search for a smaller conflict may take: about two seconds.
const STEPS: u64 = 1 << 31;

/// How many names and how many givens the summary of a long conflict shows.
const SUMMARY_NAMES: usize = 8;
const SUMMARY_GIVENS: usize = 5;

/// Givens that cannot all hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// In the puzzle's order.
    pub givens: Vec<Given>,
    /// Whether it was proved that no fewer givens conflict.
    pub is_smallest: bool,
    /// The variables or cells that the givens name, the most often named first.
    pub names: Vec<String>,
}

/// A smallest conflict in a puzzle that is known to have no solution, or the smallest that a fixed
/// amount of work finds.
pub fn conflict(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Conflict> {
    if let Puzzle::KenKen(puzzle) = puzzle
        && let Some(conflict) = impossible_cage(puzzle, watch)?
    {
        return Ok(conflict);
    }
    let searched = puzzle.as_problem().and_then(|it| it.with_most_searched()).map(Puzzle::Problem);
    let puzzle = searched.as_ref().unwrap_or(puzzle);
    let (givens, budget) = (puzzle.givens(), Budget::new(STEPS, watch));
    let judge = Judge::new(puzzle, &givens, &budget);
    let found = smallest::search(givens.len(), suspects(puzzle, &givens), judge, &budget)?;
    watch.checkpoint()?;
    // The judge took for granted each equation that computes a variable.
    let mut subset = found.subset.clone();
    if let Some(problem) = puzzle.as_problem() {
        subset.extend(
            problem.equations_behind(found.subset.ones().flat_map(|at| mentions(&givens[at]))),
        );
    }
    let is_smallest = found.is_smallest && subset == found.subset;
    Ok(Conflict::new(puzzle, subset.ones().map(|at| givens[at].clone()).collect(), is_smallest))
}

/// Each name in a problem's given, once.
fn mentions(given: &Given) -> Vec<NameId> {
    let mut names = vec![];
    if let Given::Statement(statement, _) = given {
        statement.for_each_mention(|id| names.push(id));
    }
    names.into_iter().unique().collect()
}

/// A cage that no digits satisfy, whatever the other cages are.
pub fn impossible_cage(puzzle: &KenKen, watch: &dyn Watch) -> Result<Option<Conflict>> {
    let (whole, budget) = (Puzzle::KenKen(puzzle.clone()), Budget::new(STEPS, watch));
    // The cages are the first givens.
    for (cage, member) in puzzle.cages().iter().zip(whole.givens()) {
        let fillings = first_solution(&cage.model(puzzle.size()), FULL_EFFORT, &budget)?;
        if fillings.complete && fillings.count == 0 {
            return Ok(Some(Conflict::new(&whole, vec![member], true)));
        }
    }
    Ok(None)
}

impl Conflict {
    fn new(puzzle: &Puzzle, givens: Vec<Given>, is_smallest: bool) -> Self {
        let named = givens.iter().flat_map(|given| match puzzle {
            Puzzle::Problem(problem) => {
                let name = |id: NameId| problem.declarations()[id.index()].name.clone();
                mentions(given).into_iter().map(name).collect()
            }
            _ => given.cells().iter().map(ToString::to_string).collect_vec(),
        });
        let named = named.collect_vec();
        let counts = named.iter().counts();
        let names = named.iter().unique().sorted_by_key(|name| Reverse(counts[name]));
        let names = names.cloned().collect();
        Self { givens, is_smallest, names }
    }

    fn summarise(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { givens, names, .. } = self;
        let is_problem = matches!(givens[0], Given::Statement(..));
        let (members, named) =
            if is_problem { ("constraints", "variable") } else { ("clues", "cell") };
        write!(f, "{} {members} conflict, and perhaps fewer of them do.", givens.len())?;
        let shown = names.iter().take(SUMMARY_NAMES).format(", ");
        match names.len() {
            0 => {}
            1..=SUMMARY_NAMES => write!(f, "\nThey name only {shown}.")?,
            count => write!(f, "\nThey name {count} {named}s, most often {shown}.")?,
        }
        write!(f, "\nChange at least one of them:")?;
        givens[..SUMMARY_GIVENS].iter().try_for_each(|given| write!(f, "\n  {given}"))?;
        write!(f, "\n  and {} more", givens.len() - SUMMARY_GIVENS)
    }
}

/// The givens along each line, then along each pair of neighbouring lines. A wrong clue most often
/// shows there.
fn suspects(puzzle: &Puzzle, givens: &[Given]) -> Vec<Subset> {
    let Puzzle::KenKen(puzzle) = puzzle else { return vec![] };
    let mut lines = [(); 2].map(|()| vec![Subset::with_capacity(givens.len()); puzzle.size()]);
    for (at, given) in givens.iter().enumerate() {
        for cell in given.cells() {
            lines[0][cell.row].insert(at);
            lines[1][cell.column].insert(at);
        }
    }
    let pairs = lines.iter().flat_map(|lines| lines.iter().tuple_windows().map(|(a, b)| a | b));
    lines.iter().flatten().cloned().chain(pairs).collect()
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.givens[..] {
            [] => write!(f, "the rules alone cannot be met"),
            [
                given @ (Given::Cage(_)
                | Given::KillerCage(_)
                | Given::Digit(..)
                | Given::Inequality(_)),
            ] => write!(f, "no digits satisfy {given}"),
            [statement @ Given::Statement(..)] => write!(f, "no values satisfy {statement}"),
            [piece @ Given::Piece(..)] => write!(f, "{piece} cannot be where it is; take it back"),
            [clue @ Given::Clue(_)] => write!(f, "no way of placing the pieces meets {clue}"),
            givens if givens.len() > MOST_LISTED => self.summarise(f),
            givens => {
                let is_piece = |given| matches!(given, &Given::Piece(..));
                let verb = if givens.iter().all(is_piece) { "take back" } else { "change" };
                write!(f, "these {} conflict, so {verb} at least one of them", givens.len())?;
                if !self.is_smallest {
                    write!(f, " (perhaps fewer of them conflict too)")?;
                }
                write!(f, ":")?;
                givens.iter().try_for_each(|given| write!(f, "\n  {given}"))
            }
        }
    }
}

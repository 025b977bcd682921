//! As much of a tree as fits a picture. The ways to its first solutions are unfolded first, and then
//! its heaviest branches.

use std::cmp::Reverse;

use itertools::Itertools;

use super::branch::{Branch, BranchEnd, BranchStep, Branches, weight};
use super::rule_names::RuleNames;
use crate::message::{message, option};
use crate::pipeline::{CompileOptions, Compiled, Estimate, solution_count};
use crate::synth::Encoding;
use crate::{Error, Puzzle, Result, Watch};

const MAX_ENDS: usize = 20;
const MAX_COINS_IN_A_ROW: usize = 10;

/// The ways to so many solutions come before any other branch.
const LEADING_SOLUTIONS: usize = 2;

/// Folded branches count the solutions that they hold among so many.
const MAX_SOLUTIONS: usize = 1 << 12;

pub struct TreeOutline {
    pub root: Subtree,
    pub estimate: Estimate,
    /// Whether the folded branches know of every solution.
    pub has_all_solutions: bool,
}

pub struct Subtree {
    /// The coin that leads here, unless this is the root, and then the forced steps.
    pub steps: Vec<BranchStep>,
    /// The probability of getting here.
    pub weight: f64,
    pub end: SubtreeEnd,
}

pub enum SubtreeEnd {
    Coin(Box<[Subtree; 2]>),
    Solution,
    /// With what is wrong there, if a rule shows that.
    DeadEnd(Option<String>),
    /// More coins, which lead to so many of the solutions that the native solver found.
    Folded(usize),
}

/// An end of the outline so far.
struct Tip {
    /// Any that leads through it.
    branch: Branch,
    /// How many of that one's steps lead to the tip.
    length: usize,
    /// The places of the solutions that lie beyond it.
    solutions: Vec<usize>,
}

impl TreeOutline {
    pub fn of(puzzle: &Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Self> {
        let is_open = options.encoding == Encoding::Auto;
        let encoding = if is_open { Encoding::Tree } else { options.encoding };
        let compiled =
            Compiled::best(puzzle, &CompileOptions { encoding, ..options.clone() }, watch)?;
        if compiled.encoding != Encoding::Tree {
            return Err(Error::usage(message!(
                "only a whole search with ",
                option("encoding").is("tree"),
                " has a tree to draw"
            )));
        }
        let (search, puzzle) = (compiled.search(), compiled.puzzle());
        let model = puzzle.model();
        let names = RuleNames::of(puzzle, &model);
        let branches = Branches::new(search, &model, &names);
        let listed = solution_count::quick_list(&model, MAX_SOLUTIONS, watch)?;
        let solutions = listed.found.iter().filter_map(|it| search.layout.encode(it)).collect_vec();

        let branch = branches.by_coins(&vec![false; search.layout.width()], watch)?;
        let mut tips = vec![Tip::new(branch, 0, (0..solutions.len()).collect())];
        while tips.len() < MAX_ENDS
            && let Some(at) = next_to_unfold(&tips)
        {
            let Tip { branch, length, solutions: beyond } = tips.remove(at);
            let mut wanted = vec![false; search.layout.width()];
            for &(bit, value) in branch.steps[..length].iter().flat_map(|step| &step.bits) {
                wanted[bit] = value;
            }
            // Every branch was walked with 0 for the coins past its tip.
            let bit = branch.steps[length].bits[0].0;
            wanted[bit] = true;
            let (ones, zeros) = beyond.into_iter().partition(|&place| solutions[place][bit]);
            let halves = [(branch, zeros), (branches.by_coins(&wanted, watch)?, ones)];
            tips.splice(
                at..at,
                halves.map(|(branch, beyond)| Tip::new(branch, length + 1, beyond)),
            );
        }
        let root = subtree(&tips, 0);
        Ok(Self { root, estimate: compiled.estimate(), has_all_solutions: listed.complete })
    }
}

impl Tip {
    /// It goes on from so many steps, up to the next coin.
    fn new(branch: Branch, steps: usize, solutions: Vec<usize>) -> Self {
        Self { length: next_coin(&branch, steps), branch, solutions }
    }

    fn steps(&self) -> &[BranchStep] {
        &self.branch.steps[..self.length]
    }

    fn is_folded(&self) -> bool {
        self.length < self.branch.steps.len()
    }
}

/// The place of the first coin from `start` on, or else the end.
fn next_coin(branch: &Branch, start: usize) -> usize {
    start + branch.steps[start..].iter().take_while(|step| step.odds.is_none()).count()
}

fn next_to_unfold(tips: &[Tip]) -> Option<usize> {
    let coins = |tip: &Tip| tip.steps().iter().filter(|step| step.odds.is_some()).count();
    let rank = |tip: &Tip| {
        let solution = tip.solutions.first().map_or(usize::MAX, |&it| it).min(LEADING_SOLUTIONS);
        // Rounded, so that no platform's last digit decides between equal weights.
        (solution, Reverse((weight(tip.steps()) as f32).to_bits()))
    };
    let open = tips.iter().positions(|tip| tip.is_folded() && coins(tip) < MAX_COINS_IN_A_ROW);
    open.min_by_key(|&at| rank(&tips[at]))
}

/// The tips are in order, and share their first `start` steps, of which the last is a coin.
fn subtree(tips: &[Tip], start: usize) -> Subtree {
    let branch = &tips[0].branch;
    let fork = next_coin(branch, start);
    let end = match tips {
        [tip] if tip.is_folded() => SubtreeEnd::Folded(tip.solutions.len()),
        [_] if branch.end == BranchEnd::Solution => SubtreeEnd::Solution,
        [_] => SubtreeEnd::DeadEnd(branch.reason.clone()),
        _ => {
            let halves = tips.split_at(tips.partition_point(|it| !it.branch.steps[fork].bits[0].1));
            SubtreeEnd::Coin(Box::new([halves.0, halves.1].map(|half| subtree(half, fork + 1))))
        }
    };
    let steps = branch.steps[start.saturating_sub(1)..fork].to_vec();
    Subtree { steps, weight: weight(&branch.steps[..fork]), end }
}

impl Subtree {
    /// Whether it is known to lead to a solution.
    pub fn has_solution(&self) -> bool {
        match &self.end {
            SubtreeEnd::Coin(halves) => halves.iter().any(Self::has_solution),
            SubtreeEnd::Solution | SubtreeEnd::Folded(1..) => true,
            SubtreeEnd::DeadEnd(_) | SubtreeEnd::Folded(0) => false,
        }
    }
}

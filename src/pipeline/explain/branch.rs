//! A walk down a tree in the puzzle's own terms.
//!
//! The gates say which steps are coins and which are forced, and whether a branch dies. The
//! [`PartialBoard`] adds the rules that account for that.

use serde::Serialize;

use super::partial_board::PartialBoard;
use super::rule_names::RuleNames;
use super::walk::{Pick, Walk, Walker};
use crate::model::Model;
use crate::synth::Search;
use crate::{Result, Watch};

/// A path from the root of a tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Branch {
    /// From the root down.
    pub steps: Vec<BranchStep>,
    /// What comes after the last step.
    pub end: BranchEnd,
    /// What is wrong at a dead end, such as `it breaks row 2`.
    pub reason: Option<String>,
}

/// A coin, or some bits of one register that are forced.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BranchStep {
    /// What it settles, such as `r1c1=2 r1c2=3` or `a=1|2`.
    pub picks: String,
    /// The probability with which its coin falls this way. `None` if it is forced.
    pub odds: Option<f64>,
    /// The rules that the options which it passes over would break, if each breaks one outright.
    pub forced_by: Option<String>,
    /// The search bits that it sets, with their values. A coin has one.
    #[serde(skip)]
    pub(super) bits: Vec<(usize, bool)>,
}

/// How a branch ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BranchEnd {
    /// Every check passes.
    Solution,
    /// A check fails.
    DeadEnd,
    /// The last step is forced, and differs from the board that was followed.
    Diverges,
}

impl Branch {
    /// The probability that the preparation takes these steps.
    pub fn weight(&self) -> f64 {
        weight(&self.steps)
    }
}

pub fn weight(steps: &[BranchStep]) -> f64 {
    steps.iter().filter_map(|step| step.odds).product()
}

/// Follows the branches of one tree.
pub struct Branches<'a> {
    walker: Walker,
    root: PartialBoard<'a>,
    /// For each search bit that is in use, the place of its field and its place in that.
    places: Vec<(usize, usize)>,
}

impl<'a> Branches<'a> {
    pub fn new(search: &'a Search, model: &'a Model, names: &'a RuleNames) -> Self {
        let fields = search.layout.fields.iter().enumerate();
        let places = fields.flat_map(|(at, field)| (0..field.width()).map(move |bit| (at, bit)));
        let root = PartialBoard::new(&search.layout, model, names);
        Self { walker: Walker::new(search), root, places: places.collect() }
    }

    /// The whole branch on which each coin gives its search bit the `wanted` value.
    pub fn by_coins(&self, wanted: &[bool], watch: &dyn Watch) -> Result<Branch> {
        let Walk { picks, is_dead, next_bit } = self.walker.walk(wanted, watch)?;
        let field_of = |bit: usize| self.places.get(bit).map(|place| place.0);
        let is_one_step = |a: &Pick, b: &Pick| {
            a.odds.is_none() && b.odds.is_none() && field_of(a.bit) == field_of(b.bit)
        };
        let mut coins_left = picks.iter().filter(|pick| pick.odds.is_some()).count();
        let (mut board, mut steps, mut next) =
            (self.root.clone(), vec![], next_bit.and_then(field_of));
        for run in picks.chunk_by(is_one_step) {
            let (Some(field), odds) = (field_of(run[0].bit), run[0].odds) else { continue };
            // The gates may fill a register that has no option left, and only fail it later.
            if is_dead && coins_left == 0 && board.exhausted(field).is_some() {
                next = Some(field);
                break;
            }
            coins_left -= usize::from(odds.is_some());
            let fits = |code: usize| {
                run.iter().all(|pick| (code >> self.places[pick.bit].1 & 1 == 1) == pick.value)
            };
            let forced_by = odds.is_none().then(|| board.closing(field, |code| !fits(code)));
            if let Some(picks) = board.narrow(field, fits) {
                let bits = run.iter().map(|pick| (pick.bit, pick.value)).collect();
                steps.push(BranchStep { picks, odds, forced_by: forced_by.flatten(), bits });
            }
        }
        Ok(match is_dead {
            true => Branch { steps, end: BranchEnd::DeadEnd, reason: board.failure(next) },
            false => Branch { steps, end: BranchEnd::Solution, reason: None },
        })
    }

    /// The same, but only as far as it agrees with a board's search bits.
    pub fn toward(&self, board: &[bool], watch: &dyn Watch) -> Result<Branch> {
        let mut branch = self.by_coins(board, watch)?;
        let differs = |step: &BranchStep| step.bits.iter().any(|&(bit, value)| board[bit] != value);
        if let Some(last) = branch.steps.iter().position(differs) {
            branch.steps.truncate(last + 1);
            (branch.end, branch.reason) = (BranchEnd::Diverges, None);
        }
        Ok(branch)
    }
}

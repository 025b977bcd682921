//! A preparation that grows a backtracking tree, and the oracle on its leaves.
//!
//! Rule *Tree*: no two paths through the preparation meet, so its state is its leaves. Every solution
//! is a leaf, and the oracle gives the solutions one phase and the other leaves another. That is shown
//! by [`symbolic`] reasoning, or by visiting the [`leaves`].

mod leaves;
mod paths;
mod symbolic;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;
use num_complex::Complex64;

use super::logic::exhaustion;
use super::lower::{MATRIX_ERROR, lower};
use super::marker::{Marker, MarkerFacts};
use super::rules::Rules;
use super::{Attempt, Claim, Failure, Hints, MAX_ERROR, MAY_BE_EMPTY, ProofMethod, solutions};
use crate::analysis::leaves::{Evaluator, Tree};
use crate::analysis::ops::Op;
use crate::analysis::sliced::Plane;
use crate::circuit::{Gate, Qubit};

/// The most search bits of all solutions together.
const MAX_SOLUTION_BITS: usize = 1 << 25;

pub(super) struct TreeFacts {
    pub marks: MarkerFacts,
    pub has_both_kinds: bool,
    /// How many solutions there are and their probability, if they could be listed.
    pub solutions: Option<(u64, f64)>,
    /// A bound on the rounding in that probability's root, as a part of it.
    pub relative_error: f64,
    /// Undoing the preparation on a leaf leaves only these qubits other than 0.
    pub turned: Vec<Qubit>,
}

/// The preparation's ops, which are at most `rounding` from its gates.
struct Preparation {
    ops: Vec<Op>,
    width: usize,
    tree: Tree<Flips>,
    rounding: f64,
    /// The least amplitude with which a coin's target stays or moves.
    least_entry: f64,
}

pub(super) fn prove(
    gates: &[Gate],
    oracle: Option<&Marker>,
    claim: &Claim,
    width: usize,
    hints: &dyn Hints,
) -> Attempt<TreeFacts> {
    let preparation = Preparation::new(gates, width);
    let Some(oracle) = oracle else { return leaves::visit(&preparation, None, claim, hints) };
    let mut outcome = Err(Failure::undecided("no way was found to check its tree"));
    for method in hints.tree_methods(&preparation.ops, width, claim.space.model) {
        if let Err(Failure::Undecided(_)) = outcome {
            outcome = match method {
                ProofMethod::Symbolic => symbolic::prove(&preparation, oracle, claim, hints),
                ProofMethod::Exhaustive => leaves::visit(&preparation, Some(oracle), claim, hints),
            };
        }
    }
    outcome
}

/// Each register's code in each solution, unless backtracking would look at more options than `work`.
/// A formula prunes little, so there it tries every candidate if it can.
fn find_solutions(claim: &Claim, work: usize, hints: &dyn Hints) -> Attempt<Vec<Vec<usize>>> {
    let (space, mut rules) = (&claim.space, Rules::new(&claim.space));
    let limit = MAX_SOLUTION_BITS / space.width();
    if rules.rules.iter().any(|rule| rule.is_arithmetic() && rule.formula().is_some()) {
        // The layout must have them all, since only its candidates are tried.
        solutions::check_candidates(space, &rules, claim.watch)?;
        match exhaustion::solutions(
            space,
            &rules,
            (limit, exhaustion::LONG.min(work as f64)),
            claim.watch,
        ) {
            Ok(all) => {
                return Failure::unless(all.len() < limit, solutions::TOO_MANY).map(|()| all);
            }
            Err(Failure::Undecided(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
    if rules.has_arithmetic() {
        rules.add_sum(space, &hints.multipliers(&rules));
    }
    solutions::all(space, &rules, [limit, work], claim.watch)
}

impl Preparation {
    fn new(gates: &[Gate], width: usize) -> Self {
        let (ops, rounding) = lower(gates);
        let coins = ops.iter().filter(|op| op.is_branch());
        let entries = coins.filter_map(|op| Some(op.matrix_on(op.target()?).0[0]));
        let least_entry = entries.flatten().map(Complex64::norm).fold(1.0, f64::min);
        Self { tree: Tree::with_evaluator(&ops, width), ops, width, rounding, least_entry }
    }

    /// Fails unless each coin can fall both ways, whatever was rounded.
    fn check_coins(&self) -> Attempt<()> {
        Failure::unless(self.rounding <= MAX_ERROR * self.least_entry, MAY_BE_EMPTY)
    }

    fn facts(
        &self,
        marks: MarkerFacts,
        has_both_kinds: bool,
        solutions: Option<(u64, f64)>,
    ) -> TreeFacts {
        let summing = MATRIX_ERROR * solutions.map_or(0, |(count, _)| count) as f64;
        let relative_error = (self.rounding + summing) / self.least_entry;
        let turned = self.tree.unsettled().into_iter().positions(|it| it).map(Qubit::new).collect();
        TreeFacts { marks, has_both_kinds, solutions, relative_error, turned }
    }
}

/// The kernel's own evaluator, so that a bug in the simulator's cannot fool it.
struct Flips(Vec<Op>);

impl Evaluator for Flips {
    fn compile(ops: &[Op], _: usize) -> Self {
        Self(ops.iter().filter(|op| op.target().is_some()).cloned().collect())
    }

    fn apply(&self, planes: &mut Vec<Plane>, simd: Level) {
        dispatch!(simd, _ => for op in &self.0 {
            if let Op::Flip { controls, target } = op {
                planes[target.index()] = Plane::holding(controls, planes) ^ planes[target.index()];
            }
        });
    }
}

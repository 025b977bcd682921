//! A finished search as flips and coins, which can be followed along many paths at once.

use fearless_simd::Level;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::analysis::leaves::Tree;
use crate::analysis::ops::{Control, Matrix, Op};
use crate::analysis::sliced::{Plane, Program};
use crate::circuit::Qubit;
use crate::grover::Share;
use crate::synth::{CoinControl, Odds, Search, Step, Wire};

/// The paths through a preparation. No two of them meet, so phases play no part.
pub struct Paths<'a> {
    pub(super) search: &'a Search,
    preparation: Tree,
    /// The half of the oracle that computes its roots.
    checks: Program,
    op_count: usize,
    coin_count: usize,
    /// The odds of every coin of a tree, with the likelier side first.
    pub(super) lean: Odds,
}

/// A coin, as the paths reach it.
pub(super) struct Toss {
    pub target: Qubit,
    /// The lanes whose paths toss it.
    pub lanes: Plane,
    /// The probability that it flips its target.
    pub odds: f64,
}

impl<'a> Paths<'a> {
    pub fn new(search: &'a Search) -> Self {
        let [preparation, checks] =
            [&search.steps.preparation, &search.steps.oracle].map(|steps| {
                let mut ops = vec![];
                steps.iter().for_each(|&step| lower(step, &mut ops));
                ops
            });
        let coin_count = preparation.iter().filter(|op| op.is_branch()).count();
        let lean = search.steps.preparation.iter().find_map(|step| match *step {
            Step::Coin(_, _, Odds(zero, one)) => Some(Odds(zero.max(one), zero.min(one))),
            _ => None,
        });
        Self {
            search,
            lean: lean.unwrap_or(Odds::EVEN),
            op_count: preparation.len() + checks.len(),
            preparation: Tree::new(&preparation, search.width),
            checks: Program::new(&checks, search.width),
            coin_count,
        }
    }

    /// No leaf of a tree weighs less.
    pub fn least_share(&self) -> Share {
        let Odds(likely, unlikely) = self.lean;
        let power = |base: u32| BigUint::from(base).pow(self.coin_count as u32);
        Share { part: power(unlikely), whole: power(likely + unlikely) }
    }

    /// The work of following one plane of paths and marking them, in operations on planes.
    pub(super) fn work(&self) -> u64 {
        const WORK_OF_A_COIN: usize = 40;
        (self.op_count + self.search.width + WORK_OF_A_COIN * self.coin_count) as u64
    }

    /// The qubits at the end of a path in each lane. At each coin, `fall` is shown the qubits so
    /// far, and says in which lanes the target flips.
    pub(super) fn follow(&self, mut fall: impl FnMut(&Toss, &[Plane]) -> Plane) -> Vec<Plane> {
        self.preparation.walk(Level::new(), |coin, planes| {
            let toss = Toss { target: coin.target, lanes: coin.acts(planes), odds: coin.odds[1] };
            let moved = toss.lanes & fall(&toss, planes);
            planes[coin.target.index()] = planes[coin.target.index()] ^ moved;
        })
    }

    /// The lanes that the oracle marks.
    pub(super) fn marked(&self, mut planes: Vec<Plane>) -> Plane {
        self.checks.apply(&mut planes, Level::new());
        self.search.oracle.roots.iter().fold(Plane::ONES, |all, root| all & planes[root.index()])
    }
}

/// Appends what a step does to the qubits' values.
fn lower(step: Step, ops: &mut Vec<Op>) {
    let qubit = |wire: Wire| Qubit::new(wire.index());
    let target = qubit(step.target().expect("only gates are left in a finished search"));
    let controls = step.controls().map(qubit).collect_vec();
    let Step::Coin(control, _, Odds(zero, one)) = step else {
        return ops.push(Op::flip(&controls, target));
    };
    let mut conditions = controls.iter().copied().map(Control::on).collect_vec();
    if let CoinControl::IfOrFlip(..) = control {
        ops.push(Op::flip(&controls, target));
        conditions[1] = !conditions[1];
    }
    let total = f64::from(zero) + f64::from(one);
    let column = [zero, one].map(|weight| (f64::from(weight) / total).sqrt().into());
    ops.push(Op::branch(&conditions, Matrix::with_column(column), target));
}

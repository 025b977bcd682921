//! A finished search as flips and coins, which can be followed along many paths at once.

use fearless_simd::Level;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::analysis::leaves::Tree;
use crate::analysis::ops::{Control, Controls, Matrix, Op};
use crate::analysis::sliced::{Plane, Program};
use crate::circuit::{Gate, Qubit};
use crate::grover::Share;
use crate::synth::Search;

/// The paths through a preparation. No two of them meet, so phases play no part.
pub struct Paths<'a> {
    pub(super) search: &'a Search,
    preparation: Tree,
    /// The half of the oracle that computes its roots.
    checks: Program,
    op_count: usize,
    pub(super) coin_count: usize,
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
        let gates = |labelled: &'a [(Gate, _)]| labelled.iter().map(|(gate, _)| gate).collect_vec();
        let preparation = flips_and_coins(&gates(&search.preparation));
        let coin_count = preparation.iter().filter(|op| op.is_branch()).count();
        let checks = flips_and_coins(&gates(&search.oracle.compute));
        Self {
            search,
            op_count: preparation.len() + checks.len(),
            preparation: Tree::new(&preparation, search.width),
            checks: Program::new(&checks, search.width),
            coin_count,
        }
    }

    /// No leaf of a tree weighs less, since its coins are fair.
    pub fn least_share(&self) -> Share {
        Share { part: 1u32.into(), whole: BigUint::from(1u32) << self.coin_count }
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

/// A coin with controls is some gates on its target, between a rotation and its inverse.
///
/// The general [lifting](crate::analysis::lift) would find these too, but it moves NOTs across
/// them. Here a coin stays where it is written, and so leaves its bit as it will be measured.
fn flips_and_coins(mut gates: &[&Gate]) -> Vec<Op> {
    let mut ops = vec![];
    while let Some(first) = gates.first() {
        let coin = leading_coin(gates);
        match coin {
            Some((length, target)) => ops.extend(by_cases(&gates[..length], target)),
            None => Op::lower(first, &mut ops),
        }
        gates = &gates[coin.map_or(1, |(length, _)| length)..];
    }
    ops.retain(|op| op.target().is_some());
    ops
}

/// The length and the target of the coin that the gates start with, if they do.
fn leading_coin(gates: &[&Gate]) -> Option<(usize, Qubit)> {
    let &Gate::Ry(_, target) = gates[0] else { return None };
    let changes_only_target =
        |gate: &&&Gate| matches!(gate, Gate::Cz(..)) || gate.qubits().last() == Some(&target);
    let inverse = gates[0].inverse();
    let end = gates.iter().take_while(changes_only_target).position(|&gate| *gate == inverse)?;
    Some((end + 1, target))
}

/// What a few gates do to `target`, for each value of the other qubits that they read.
fn by_cases(gates: &[&Gate], target: Qubit) -> Vec<Op> {
    let mut ops = vec![];
    gates.iter().for_each(|gate| Op::lower(gate, &mut ops));
    ops.retain(|op| op.qubits().contains(&target));
    let others = ops.iter().flat_map(Op::qubits).filter(|&qubit| qubit != target).unique();
    let cases = others.map(|qubit| [Control::on(qubit), !Control::on(qubit)]);
    let case = |controls: Vec<Control>| {
        let acts = |op: &&Op| !op.controls().iter().any(|&control| controls.contains(&!control));
        let product = |so_far, op: &Op| op.matrix_on(target) * so_far;
        let matrix = ops.iter().filter(acts).fold(Matrix::IDENTITY, product);
        match matrix.flips() {
            None => Some(Op::branch(&controls, matrix, target)),
            Some(true) => Some(Op::Flip { controls: Controls::from_vec(controls), target }),
            Some(false) => None,
        }
    };
    cases.multi_cartesian_product().filter_map(case).collect()
}

//! Checks that ops prepare the uniform superposition over exactly the candidates.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::cluster::{Cluster, clusters};
use super::op::{Action, Op};
use super::phase::Phase;
use super::space::{RegisterId, Space};
use super::sparse::{MAX_AMPLITUDES, State};
use super::{Check, Condition, Stop};
use crate::Watch;
use crate::circuit::Qubit;

/// The amplitudes are compared within the tolerance in a space of any size. The error is made once,
/// and what follows is unitary, so it cannot grow.
pub fn check(ops: &[Op], space: &Space, watch: &dyn Watch) -> Check<()> {
    for cluster in clusters(ops, space) {
        watch.checkpoint()?;
        let uniform = State::uniform(cluster.candidates(space)?);
        if cluster.run(State::basis(BigUint::ZERO))?.factor_from(&uniform).is_none() {
            let name = cluster.name(space);
            let message = if cluster.registers.is_empty() {
                format!("the preparation does not leave {name} at 0")
            } else {
                format!("the preparation is not uniform over exactly the candidates for {name}")
            };
            return Err(Stop::wrong(Condition::Preparation, message));
        }
    }
    Ok(())
}

/// Whether the cluster's ops, from the basis state `start`, give an amplitude of exactly 0 to all
/// but the candidates. The oracle may mark anything else, so even a rounding error would be
/// amplified there as if it were a solution.
pub fn stays_inside(cluster: &Cluster, start: &BigUint, space: &Space) -> bool {
    let ones = (0..start.bits()).filter(|&bit| start.bit(bit));
    let start = Product(ones.map(|bit| (Qubit(bit as u32), Phase::pi(1, 1))).collect());
    let mut branches = vec![start];
    for op in &cluster.ops {
        branches = branches.into_iter().flat_map(|branch| branch.after(op)).collect();
        if branches.len() > MAX_AMPLITUDES {
            return false;
        }
    }
    branches.iter().all(|branch| branch.is_inside(space))
}

/// A product state, up to a factor. Each qubit is ry(θ)|0⟩ for an exact θ, which is 0 if absent.
/// The true state is a sum of these.
#[derive(Clone)]
struct Product(BTreeMap<Qubit, Phase>);

impl Product {
    fn bit(&self, qubit: Qubit) -> Option<bool> {
        match self.0.get(&qubit) {
            Some(angle) if !angle.is_zero() => (*angle == Phase::pi(1, 1)).then_some(true),
            _ => Some(false),
        }
    }

    fn after(mut self, op: &Op) -> Vec<Self> {
        let reads_target = matches!(op.action, Action::Phase(_) | Action::RelativeFlip);
        let mut read = op.controls.iter().copied().chain(reads_target.then_some(op.target));
        if let Some(open) = read.find(|&qubit| self.bit(qubit).is_none()) {
            let side = |half_turns| {
                let mut side = self.clone();
                side.0.insert(open, Phase::pi(half_turns, 1));
                side.after(op)
            };
            return [0, 1].into_iter().flat_map(side).collect();
        }
        if op.controls.iter().all(|&control| self.bit(control) == Some(true)) {
            let angle = self.0.entry(op.target).or_default();
            match op.action {
                Action::Flip | Action::RelativeFlip => *angle = &Phase::pi(1, 1) - angle,
                Action::H => *angle = &Phase::pi(1, 2) - angle,
                Action::Ry(turn) => *angle = &*angle + &turn.into(),
                Action::Phase(_) => {}
            }
        }
        vec![self]
    }

    fn is_inside(&self, space: &Space) -> bool {
        let mut highest: BTreeMap<RegisterId, usize> = BTreeMap::new();
        self.0.keys().filter(|&&qubit| self.bit(qubit) != Some(false)).all(|&qubit| {
            space.owner(qubit).is_some_and(|id| {
                let (register, code) = (space.register(id), highest.entry(id).or_default());
                *code |= 1 << (qubit.index() - register.bits.start);
                *code < register.rows.len()
            })
        })
    }
}

//! Splits ops into the small sets of qubits that they keep apart, so that each can be simulated.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::op::Op;
use super::space::{RegisterId, Space};
use super::sparse::{MAX_AMPLITUDES, State};
use super::{Check, Stop};
use crate::circuit::Qubit;

/// Whole registers and ancillas, with all the ops that touch them.
#[derive(Default)]
pub struct Cluster<'a> {
    pub registers: Vec<RegisterId>,
    pub ops: Vec<&'a Op>,
}

/// Every register with a qubit is in one of the clusters.
pub fn clusters<'a>(ops: &'a [Op], space: &Space) -> Vec<Cluster<'a>> {
    let touched = ops.iter().flat_map(Op::qubits).map(|qubit| qubit.index() + 1);
    let mut sets = UnionFind::new(touched.fold(space.width(), usize::max));
    for register in &space.registers {
        register.bits.clone().for_each(|bit| _ = sets.union(bit, register.bits.start));
    }
    for op in ops {
        op.qubits().for_each(|qubit| _ = sets.union(qubit.index(), op.target.index()));
    }

    let mut clusters: BTreeMap<usize, Cluster> = BTreeMap::new();
    for id in (0..space.width()).filter_map(|bit| space.owner(Qubit::new(bit))).dedup() {
        clusters
            .entry(sets.find_mut(space.register(id).bits.start))
            .or_default()
            .registers
            .push(id);
    }
    for op in ops {
        clusters.entry(sets.find_mut(op.target.index())).or_default().ops.push(op);
    }
    clusters.into_values().collect()
}

impl Cluster<'_> {
    /// The candidates of its registers, as basis states in which all other qubits hold 0.
    pub fn candidates(&self, space: &Space) -> Check<Vec<BigUint>> {
        let registers = self.registers.iter().map(|&id| space.register(id));
        let codes = registers.map(|register| {
            (0..register.rows.len()).map(|code| BigUint::from(code) << register.bits.start)
        });
        let states = codes.multi_cartesian_product().map(|codes| codes.into_iter().sum());
        let states = states.take(MAX_AMPLITUDES + 1).collect_vec();
        if states.len() > MAX_AMPLITUDES { Err(too_entangled()) } else { Ok(states) }
    }

    pub fn run(&self, state: State) -> Check<State> {
        state.after(self.ops.iter().copied()).ok_or_else(too_entangled)
    }

    pub fn name(&self, space: &Space) -> String {
        match &self.registers[..] {
            [] => space.qubit_name(self.ops[0].target),
            registers => registers.iter().map(|&id| space.name(id)).join(" "),
        }
    }
}

fn too_entangled() -> Stop {
    Stop::Undecided(format!(
        "the preparation entangles more than {MAX_AMPLITUDES} states at a time"
    ))
}

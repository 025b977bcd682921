//! One candidate's way through the real gates of a search.

use itertools::Itertools;

use crate::circuit::{Gate, Qubit};
use crate::sim::stepper::Stepper;
use crate::synth::Search;
use crate::{Result, Watch};

pub struct Path {
    /// Whether the preparation can give each search bit its value, after the bits that it settles
    /// sooner. It is `None` for those that come after a refusal.
    pub offered: Vec<Option<bool>>,
    /// That the preparation measures these bits.
    pub probability: f64,
    /// Whether the oracle's phase falls on them.
    pub is_marked: bool,
}

impl Path {
    /// Runs the preparation, and keeps only the branch with these `bits` as each one is settled.
    pub fn through_preparation(search: &Search, bits: &[bool], watch: &dyn Watch) -> Result<Self> {
        let gates = search.preparation.iter().map(|(gate, _)| gate.clone()).collect_vec();
        // After how many gates only X gates are left to change a bit, and what it must hold then.
        let (mut settled, mut wanted) = (vec![0; bits.len()], bits.to_vec());
        for (place, gate) in gates.iter().enumerate().rev() {
            match (gate, target(gate).index()) {
                (_, bit) if settled.get(bit) != Some(&0) => {}
                (Gate::X(_), bit) => wanted[bit] ^= true,
                (_, bit) => settled[bit] = place + 1,
            }
        }

        let mut path = Self { offered: vec![None; bits.len()], probability: 1.0, is_marked: false };
        let (mut state, mut done) = (Stepper::zero(search.width), 0);
        for bit in (0..bits.len()).sorted_by_key(|&bit| settled[bit]) {
            state.apply(&gates[done..settled[bit]], watch)?;
            done = settled[bit];
            let chance = state.select(Qubit::new(bit), wanted[bit]);
            path.probability *= chance;
            path.offered[bit] = Some(chance > 0.0);
            if chance == 0.0 {
                return Ok(path);
            }
        }
        state.apply(&gates[done..], watch)?;
        Ok(Self { is_marked: is_marked(search, state, watch)?, ..path })
    }
}

/// The last qubit of a gate, which is the only one whose value it can change.
pub fn target(gate: &Gate) -> Qubit {
    *gate.qubits().last().expect("a gate has a qubit")
}

fn is_marked(search: &Search, mut state: Stepper, watch: &dyn Watch) -> Result<bool> {
    let gates = search.oracle.compute.iter().map(|(gate, _)| gate.clone()).collect_vec();
    state.apply(&gates, watch)?;
    Ok(search.oracle.roots.iter().all(|&root| state.select(root, true) > 0.5))
}

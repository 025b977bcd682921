//! A preparation that gives every candidate the same amplitude.

use itertools::Itertools;
use num_complex::Complex64;
use petgraph::unionfind::UnionFind;

use super::lower::{MATRIX_ERROR, lower};
use super::space::RegisterId;
use super::{Attempt, Claim, Condition, Failure, Flaw};
use crate::analysis::ops::{Matrix, Op, column};
use crate::circuit::{Gate, Qubit};

const MAX_CLUSTER_QUBITS: usize = 20;

/// Whole registers and other qubits, with all the gates that touch them.
#[derive(Default)]
pub struct Cluster {
    pub registers: Vec<RegisterId>,
    /// Those of the registers come first, in order.
    pub qubits: Vec<Qubit>,
    pub gates: Vec<Gate>,
}

#[derive(Default)]
pub(super) struct Uniform {
    pub on_ancillas: Vec<Gate>,
    /// The most that an amplitude is off by, as a part of itself.
    pub relative_error: f64,
    /// The most amplitude outside the candidates, which the oracle may mark.
    pub leak: f64,
}

/// The smallest clusters that the gates keep apart. Every register with a qubit is in one.
pub fn clusters(gates: &[Gate], claim: &Claim, width: usize) -> Vec<Cluster> {
    let own = |id| &claim.search[claim.space.register(id).bits.clone()];
    let mut sets = UnionFind::new(width);
    let links = claim
        .space
        .register_ids()
        .map(|id| own(id).to_vec())
        .chain(gates.iter().map(|it| it.qubits().to_vec()));
    for qubits in links {
        qubits.iter().for_each(|qubit| _ = sets.union(qubit.index(), qubits[0].index()));
    }
    let mut clusters = (0..width).map(|_| Cluster::default()).collect_vec();
    for id in claim.space.register_ids().filter(|&id| !own(id).is_empty()) {
        let cluster = &mut clusters[sets.find_mut(own(id)[0].index())];
        cluster.registers.push(id);
        cluster.qubits.extend(own(id));
    }
    for gate in gates {
        let cluster = &mut clusters[sets.find_mut(gate.qubits()[0].index())];
        let new = gate.qubits().into_iter().filter(|it| !cluster.qubits.contains(it)).collect_vec();
        cluster.qubits.extend(new);
        cluster.gates.push(gate.clone());
    }
    clusters.retain(|cluster| !cluster.qubits.is_empty());
    clusters
}

/// Rule *Uniform*: each cluster of search qubits, simulated by itself, ends with one amplitude on all
/// its candidates. A second run adds up sizes only, so that nothing cancels: where that leaves 0, the
/// true amplitude is exactly 0.
pub(super) fn check_uniform(gates: &[Gate], claim: &Claim, width: usize) -> Attempt<Uniform> {
    let mut uniform = Uniform::default();
    for Cluster { registers, qubits, gates } in clusters(gates, claim, width) {
        claim.watch.checkpoint()?;
        if registers.is_empty() {
            uniform.on_ancillas.extend(gates);
            continue;
        }
        let is_small = qubits.len() <= MAX_CLUSTER_QUBITS && gates.len() << qubits.len() <= 1 << 30;
        Failure::unless(is_small, "the preparation entangles too many qubits")?;
        let local = |qubit| {
            Qubit::new(qubits.iter().position(|&own| own == qubit).expect("it is in the cluster"))
        };
        let (ops, rounding) = lower(&gates.iter().map(|gate| gate.map_qubits(local)).collect_vec());
        let registers = registers.iter().map(|&id| claim.space.register(id)).collect_vec();
        let is_candidate = |state: usize| {
            let rest = registers.iter().try_fold(state, |rest, it| {
                (rest % (1 << it.bits.len()) < it.rows.len()).then_some(rest >> it.bits.len())
            });
            rest == Some(0)
        };
        let run = |ops: &[Op]| {
            let mut state = column(&[], qubits.len(), 0);
            let apply = |op: &Op| claim.watch.checkpoint().map(|()| op.apply(&mut state));
            ops.iter().try_for_each(apply).map(|()| state)
        };
        let (state, reach) = (run(&ops)?, run(&ops.iter().filter_map(sizes_only).collect_vec())?);
        let count = registers.iter().map(|it| it.rows.len() as f64).product::<f64>();
        let due = Complex64::from_polar(count.sqrt().recip(), state[0].arg());
        let (inside, outside): (Vec<_>, Vec<_>) =
            (0..state.len()).partition(|&it| is_candidate(it));
        let uneven = inside.iter().map(|&it| (state[it] - due).norm()).fold(0.0, f64::max);
        let leak = outside.iter().map(|&it| state[it].norm_sqr()).sum::<f64>().sqrt();
        if uneven.max(leak) > claim.tolerance + 2.0 * rounding {
            let names = registers
                .iter()
                .flat_map(|it| &it.variables)
                .map(|&id| &claim.space.model.variable(id).name);
            let message = format!(
                "the preparation is not uniform over exactly the candidates for {}",
                names.format(" ")
            );
            return Err(Failure::Refuted(Flaw::new(Condition::Preparation, message)));
        }
        let search_qubits: usize = registers.iter().map(|it| it.bits.len()).sum();
        Failure::unless(qubits.len() == search_qubits, "the preparation uses ancillas")?;
        if outside.iter().any(|&it| reach[it] != Complex64::ZERO) {
            uniform.leak += leak + rounding;
        }
        // Hadamards on distinct qubits give exactly equal amplitudes.
        if gates.len() > qubits.len() || !gates.iter().all(|gate| matches!(gate, Gate::H(_))) {
            uniform.relative_error += (uneven + rounding + MATRIX_ERROR) * count.sqrt();
        }
    }
    Ok(uniform)
}

fn sizes_only(op: &Op) -> Option<Op> {
    match op {
        Op::Flip { .. } => Some(op.clone()),
        Op::Phase { .. } => None,
        Op::Branch { controls, target, .. } => {
            Some(Op::branch(controls, Matrix([[Complex64::ONE; 2]; 2]), *target))
        }
    }
}

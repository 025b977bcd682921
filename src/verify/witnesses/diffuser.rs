//! Tries a diffuser on states that a search can reach.
//!
//! With the preparation taken off both its ends, a diffuser is a core that should give the zero state
//! one phase and all else another. A state in which a few registers hold a candidate, and the rest are
//! as prepared, comes to that core with few amplitudes.

use itertools::Itertools;
use num_complex::Complex64;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::analysis::ops::Op;
use crate::circuit::{Gate, Qubit, mirror};
use crate::verify::failure::{Attempt, Condition, Failure};
use crate::verify::kernel::marker::Marker;
use crate::verify::kernel::preparation::{Cluster, clusters};
use crate::verify::kernel::trial::{basis_state, evolve};
use crate::verify::kernel::{Claim, lower};

/// Up to this many candidates, all are tried.
const MAX_EXHAUSTIVE: u32 = 1 << 10;
const RANDOM_PROBES: usize = 64;
const LEAF_PROBES: usize = 16;

/// A smaller amplitude may be nothing but rounding.
const FAINT: f64 = 1e-9;

/// An amplitude that no rounding explains.
const MIN_LEAF: f64 = 1e-6;

/// Some qubits that are 1, and the gates that take that state to the core.
type Probe = (Vec<Qubit>, Vec<Gate>);

pub fn try_out(core: &Marker, prepared: &[Gate], claim: &Claim) -> Attempt<()> {
    let wrong = |deed: &str| {
        Err(Failure::refuted(
            Condition::Diffuser,
            format!("the diffuser does not reflect about the prepared state: it {deed}"),
        ))
    };
    let (mut turned, mut plain) = (None, None);
    let probes = if claim.is_uniform { candidate_probes } else { leaf_probes };
    for (ones, gates) in probes(prepared, claim, core.width) {
        let (before, _) =
            evolve(basis_state(ones, core.width), &lower::lower(&gates).0, claim.watch)?;
        let (after, dropped) = evolve(before.clone(), &core.ops, claim.watch)?;
        let mut after: FxHashMap<_, _> = after.into_iter().collect();
        // A core without branches only scales each amplitude, so it rounds in proportion to that.
        let tolerance = claim.tolerance + 2.0 * core.error;
        let noise = if core.ops.iter().any(Op::is_branch) { tolerance + dropped } else { 0.0 };
        // The largest amplitudes go first, since they give the phases most exactly.
        for (bits, amplitude) in before.iter().sorted_by(|a, b| b.1.norm().total_cmp(&a.1.norm())) {
            let found = after.remove(bits).unwrap_or_default();
            if amplitude.norm() < FAINT {
                continue;
            }
            let (phase, deed) = match bits.is_clear() {
                true => (&mut turned, "changes that state"),
                false => (&mut plain, "does not treat all other states alike"),
            };
            let (first, size) =
                *phase.get_or_insert((Complex64::cis((found / amplitude).arg()), amplitude.norm()));
            if (found / amplitude - first).norm()
                > tolerance + noise / amplitude.norm() + noise / size
            {
                return wrong(deed);
            }
        }
        if after.values().any(|stray| stray.norm() > if noise > 0.0 { noise } else { FAINT }) {
            return wrong("leaves an ancilla dirty, or makes a state that is no candidate");
        }
        if turned.zip(plain).is_some_and(|(turned, plain)| (turned.0 - plain.0).norm() <= tolerance)
        {
            return wrong("gives that state the same phase as all others");
        }
    }
    Ok(())
}

/// The prepared state, and then some of its leaves, if they are few enough to be listed. They come
/// from running the preparation, since the diffuser may do anything to a state that is no leaf.
fn leaf_probes(prepared: &[Gate], claim: &Claim, width: usize) -> Vec<Probe> {
    let state = evolve(basis_state([], width), &lower::lower(prepared).0, claim.watch);
    let state = state.map(|(state, _)| state).unwrap_or_default();
    let leaves = state.iter().filter(|(_, amplitude)| amplitude.norm() > MIN_LEAF).collect_vec();
    let probes = leaves
        .sample(&mut ChaCha8Rng::seed_from_u64(0), LEAF_PROBES)
        .map(|(bits, _)| (bits.ones().map(Qubit::new).collect(), mirror(prepared).collect()));
    [Probe::default()].into_iter().chain(probes).collect()
}

/// The prepared state comes first.
fn candidate_probes(prepared: &[Gate], claim: &Claim, width: usize) -> Vec<Probe> {
    let space = &claim.space;
    let clusters = clusters(prepared, claim, width);
    let clusters = clusters.iter().filter(|cluster| !cluster.registers.is_empty()).collect_vec();
    let probe = |fixed: &[&Cluster], bits: &[bool]| {
        let own = fixed
            .iter()
            .flat_map(|it| &it.registers)
            .flat_map(|&id| space.register(id).bits.clone());
        let ones = own.filter(|&bit| bits[bit]).map(|bit| claim.search[bit]).collect();
        (ones, fixed.iter().flat_map(|it| mirror(&it.gates)).collect())
    };
    let mut probes = vec![probe(&[], &[])];
    if space.size() <= MAX_EXHAUSTIVE.into() {
        probes.extend(space.candidates().map(|bits| probe(&clusters, &bits)));
        return probes;
    }
    let (mut rng, mut candidates) = (ChaCha8Rng::seed_from_u64(0), super::probes::random(space));
    probes.extend(
        clusters.iter().zip(&mut candidates).map(|(&cluster, bits)| probe(&[cluster], &bits)),
    );
    for bits in candidates.take(RANDOM_PROBES) {
        let count = rng.random_range(2..=3);
        let fixed = clusters.sample(&mut rng, count).copied().collect_vec();
        if fixed.iter().map(|it| it.qubits.len()).sum::<usize>() <= 8 {
            probes.push(probe(&fixed, &bits));
        }
    }
    probes
}

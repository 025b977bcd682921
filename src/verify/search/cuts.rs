//! Guesses where a circuit's preparation, oracle and diffuser end.

use std::hash::BuildHasher;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use crate::analysis::{Inlined, Inliner, repeated_ending};
use crate::circuit::{Circuit, Gate, Qubit, Unitary};
use crate::verify::failure::Attempt;
use crate::verify::kernel::{Claim, Cut, unitaries};

/// The names by which a compiled file declares its parts.
const PARTS: [&str; 3] = ["g_prepare", "g_oracle", "g_diffuser"];

/// How many gates are looked at for a loop.
const MAX_SAMPLE: usize = 1 << 22;

/// The cut of a circuit that begins by calling its parts by name, however the calls are wrapped.
pub fn declared(circuit: &Circuit) -> Option<Cut> {
    let mut inliner = Inliner::new(circuit, unitaries(circuit).ok()?);
    let mut sizes = vec![];
    while sizes.len() < PARTS.len() {
        match inliner.next() {
            Some(Inlined::Call(call)) if circuit.block(call.block).name == PARTS[sizes.len()] => {
                sizes.push((inliner.size_of(call.block) * &call.times).to_usize()?);
            }
            Some(Inlined::Call(call)) => inliner.enter(call, 1),
            None if sizes.len() == 1 => sizes.extend([0, 0]),
            Some(Inlined::Gate(_)) | None => return None,
        }
    }
    Some(Cut { preparation: sizes[0], oracle: sizes[1], diffuser: sizes[2] })
}

/// Whether the circuit begins by calling the oracle by its name.
pub fn is_declared_oracle(circuit: &Circuit) -> bool {
    let first = unitaries(circuit).ok().and_then(|mut all| all.next());
    matches!(first, Some(Unitary::Call(call)) if circuit.block(call.block).name == PARTS[1])
}

/// The cuts that are worth trying on a circuit that does not declare its parts. A search whose
/// iterations do nothing would pass for a preparation, so that reading needs a count to be held against.
pub fn guessed(circuit: &Circuit, claim: &Claim, count: Option<&BigUint>) -> Attempt<Vec<Cut>> {
    let mut inliner = Inliner::new(circuit, unitaries(circuit)?);
    let (size, mut gates) = (inliner.size(), vec![]);
    while let Some(step) = inliner.next().filter(|_| gates.len() < MAX_SAMPLE) {
        claim.watch.checkpoint()?;
        match step {
            Inlined::Gate(gate) => gates.push(gate),
            Inlined::Call(call) => inliner.enter(call, call.times.to_u64().unwrap_or(u64::MAX)),
        }
    }
    let mut is_search = vec![false; circuit.qubit_count()];
    claim.search.iter().for_each(|qubit| is_search[qubit.index()] = true);
    let is_aside = |gate: &Gate| gate.qubits().iter().all(|qubit| !is_search[qubit.index()]);

    // Each guess is the length of a preparation and that of an iteration.
    let mut guesses = vec![];
    let is_whole = size == gates.len().into();
    let trailing = gates.iter().rev().take_while(|gate| is_whole && is_aside(gate)).count();
    for trailing in [0, trailing].into_iter().dedup() {
        let gates = &gates[..gates.len() - trailing];
        if let Some((period, _)) = repeated_ending(gates) {
            guesses.extend(((&size - trailing) % period).to_usize().map(|first| (first, period)));
        }
        if is_whole {
            let firsts = [common_ends(gates), hadamard_layer(gates, &claim.search, is_aside)];
            guesses.extend(firsts.into_iter().flatten().map(|first| (first, gates.len() - first)));
        }
    }
    let cuts = guesses.into_iter().unique().filter_map(|(first, period)| {
        let preparation =
            gates[..first].iter().filter(|gate| !claim.is_uniform || !is_aside(gate)).collect_vec();
        let oracle = undoing(&preparation, gates.get(first..first + period)?)?;
        Some(Cut { preparation: first, oracle, diffuser: period - oracle })
    });
    // A transpiler spells a Hadamard in up to three gates.
    let is_bare =
        gates.len() <= 3 * claim.search.len() && gates.iter().all(|it| it.qubits().len() == 1);
    let whole = (is_whole && (count.is_some() || is_bare))
        .then(|| Cut { preparation: gates.len(), ..Cut::default() });
    let is_classical = || gates.iter().all(|it| !matches!(it, Gate::H(_) | Gate::Ry(..)));
    let count = count.filter(|_| is_whole && is_classical()).and_then(ToPrimitive::to_usize);
    let unprepared = count.and_then(|count| without_preparation(gates.len(), count));
    Ok(cuts.chain(unprepared).chain(whole).collect())
}

/// A search over one candidate may prepare nothing. Its oracle has nothing to tell apart, so the
/// diffuser can be the whole iteration.
fn without_preparation(gates: usize, iterations: usize) -> Option<Cut> {
    (gates > 0 && gates.is_multiple_of(iterations))
        .then(|| Cut { diffuser: gates / iterations, ..Cut::default() })
}

/// The most gates with which the list both begins and ends, as a search does with its preparation.
fn common_ends(gates: &[Gate]) -> Option<usize> {
    (1..=gates.len() / 3).rev().find(|&length| gates[..length] == gates[gates.len() - length..])
}

/// The gates up to the last search qubit's first, and any that follow on single other qubits.
fn hadamard_layer(
    gates: &[Gate],
    search: &[Qubit],
    is_aside: impl Fn(&Gate) -> bool,
) -> Option<usize> {
    let last = gates.iter().positions(|gate| !is_aside(gate)).nth(search.len() - 1)?;
    let aside =
        gates[last + 1..].iter().take_while(|gate| is_aside(gate) && gate.qubits().len() == 1);
    Some(last + 1 + aside.count())
}

/// Where the iteration first has the inverses of the preparation's gates in a row, in any order.
fn undoing(preparation: &[&Gate], iteration: &[Gate]) -> Option<usize> {
    let hash = |gate: &Gate| {
        // Squared, since sums of plain hashes would not tell gates from their qubits.
        let hash = FxBuildHasher.hash_one(gate);
        hash.wrapping_mul(hash >> 32 | 1)
    };
    let wanted =
        preparation.iter().fold(0, |sum: u64, gate| sum.wrapping_add(hash(&gate.inverse())));
    let mut sums = vec![0_u64];
    iteration.iter().for_each(|gate| sums.push(sums[sums.len() - 1].wrapping_add(hash(gate))));
    let ends = sums.iter().skip(preparation.len());
    sums.iter().zip(ends).position(|(start, end)| end.wrapping_sub(*start) == wanted)
}

//! Where a circuit's preparation, oracle and diffuser end: as it declares, or as `analysis` proposes.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::analysis::recognise::{self, Mirrored, Recogniser};
use crate::analysis::{Expander, FlatGate, GateCounts, Inlined, Inliner};
use crate::circuit::{Circuit, Gate, Unitary};
use crate::verify::failure::Attempt;
use crate::verify::kernel::{Claim, Cut, unitaries};

/// The names by which a compiled file declares its parts.
const PARTS: [&str; 3] = ["g_prepare", "g_oracle", "g_diffuser"];

/// The most proposals that are passed on. Each may take a whole attempt at a proof.
const MAX_PROPOSALS: usize = 8;

/// The cut of a circuit that begins by calling its parts by name, however the calls are wrapped.
pub fn declared(circuit: &Circuit) -> Option<Cut> {
    let mut inliner = Inliner::new(circuit, unitaries(circuit).ok()?);
    let (counts, mut sizes) = (GateCounts::new(circuit), vec![]);
    while sizes.len() < PARTS.len() {
        match inliner.next() {
            Some(Inlined::Call(call)) if circuit.block(call.block).name == PARTS[sizes.len()] => {
                sizes.push((counts.of(call.block) * &call.times).to_usize()?);
            }
            Some(Inlined::Call(call)) if counts.of(call.block).is_zero() => {}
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
pub fn proposed(circuit: &Circuit, claim: &Claim, count: Option<&BigUint>) -> Attempt<Vec<Cut>> {
    let mut is_observed = vec![false; circuit.qubit_count()];
    claim.search.iter().for_each(|qubit| is_observed[qubit.index()] = true);
    let recogniser = Recogniser {
        unitaries: &unitaries(circuit)?.collect_vec(),
        expander: &Expander::new(circuit),
        is_observed: &is_observed,
        room: usize::MAX,
        watch: claim.watch,
    };
    // A transpiler spells a Hadamard in up to three gates.
    let is_bare = |Mirrored { cut, .. }: &Mirrored| {
        let [gates, ..] = cut.parts();
        gates.len() <= 3 * claim.search.len() && gates.iter().all(|it| it.qubits().len() == 1)
    };
    let whole = recogniser.without_iterations().filter(|it| count.is_some() || is_bare(it));
    let counts = GateCounts::new(circuit);
    let unprepared = whole
        .as_ref()
        .zip(count)
        .and_then(|(whole, count)| without_preparation(&whole.cut, count.to_usize()?, &counts));
    let cuts = recogniser.cuts().take(MAX_PROPOSALS).filter_map(|cut| in_gates(&cut, &counts));
    Ok(cuts.chain(unprepared).chain(whole.and_then(|it| in_gates(&it.cut, &counts))).collect())
}

/// A search over one candidate may prepare nothing. Its oracle has nothing to tell apart, so the
/// diffuser can be the whole iteration.
fn without_preparation(
    whole: &recognise::Cut,
    iterations: usize,
    counts: &GateCounts,
) -> Option<Cut> {
    let branches = |gate: &FlatGate| matches!(gate, FlatGate::Basic(Gate::H(_) | Gate::Ry(..)));
    let gates = in_gates(whole, counts)?.preparation;
    (gates > 0 && gates.is_multiple_of(iterations) && !whole.parts()[0].iter().any(branches))
        .then(|| Cut { diffuser: gates / iterations, ..Cut::default() })
}

/// The kernel counts the gates within a small block too.
fn in_gates(cut: &recognise::Cut, counts: &GateCounts) -> Option<Cut> {
    let count = |gate: &FlatGate| match *gate {
        FlatGate::Basic(_) => Some(1),
        FlatGate::Block(block, _) => counts.of(block).to_usize(),
    };
    let [preparation, oracle, diffuser @ ..] =
        cut.parts().map(|part| part.iter().map(count).sum::<Option<usize>>());
    let diffuser = diffuser.into_iter().sum::<Option<usize>>()?;
    Some(Cut { preparation: preparation?, oracle: oracle?, diffuser })
}

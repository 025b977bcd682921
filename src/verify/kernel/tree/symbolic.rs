//! Proves a tree as an oracle is proved, at a cost that follows its gates and not its leaves.

use fearless_simd::Level;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::paths::Paths;
use super::{Preparation, TreeFacts, find_solutions};
use crate::analysis::ops::{Control, Op, Turn};
use crate::analysis::sliced::{LANES, Plane};
use crate::verify::kernel::logic::listing::Listing;
use crate::verify::kernel::logic::{Flip, Marking};
use crate::verify::kernel::marker::{Marker, MarkerFacts};
use crate::verify::kernel::marks::decide;
use crate::verify::kernel::mirror::{Mirror, move_nots};
use crate::verify::kernel::rules::Rules;
use crate::verify::kernel::space::CandidateSpace;
use crate::verify::kernel::{Attempt, Claim, Failure, Hints, ProofMethod, solutions};

/// The options that backtracking may look at: for a probability that is claimed, and for one that is not.
const WORK_FOR_A_CLAIM: usize = 1 << 29;
const WORK_FOR_A_REMARK: usize = 1 << 20;

/// To be a marked leaf is a check on a candidate: its [`Paths`] reach it, and the oracle's roots then
/// hold. If that check passes exactly the solutions, the tree is right.
pub(super) fn prove(
    preparation: &Preparation,
    oracle: &Marker,
    claim: &Claim,
    hints: &dyn Hints,
) -> Attempt<TreeFacts> {
    preparation.check_coins()?;
    let rules = Rules::new(&claim.space);
    solutions::check_candidates(&claim.space, &rules, claim.watch)?;
    // A dead branch may leave any code in a register.
    let space = claim.space.clone().with_every_code();
    let (paths, mirror) = (Paths::new(preparation, &space, claim)?, oracle.mirror(claim, hints)?);
    let (method, phase) = prove_marking(&paths, &mirror, &space, claim, hints)?;

    let solutions = match list(claim, &rules, hints) {
        Ok(all) => Some((all.len() as u64, paths.weigh(&all, claim)?)),
        Err(Failure::Undecided(_)) => None,
        Err(failure) => return Err(failure),
    };
    let phase = phase.filter(|_| solutions.is_none_or(|(count, _)| count > 0));
    // A smaller weight may have lost its digits to underflow.
    let solutions = solutions.filter(|&(count, weight)| count == 0 || weight > 1e-280);
    let error = oracle.error + mirror.error;
    let marks = MarkerFacts { method, phase, error };
    Ok(preparation.facts(marks, phase.is_some() && meets_other_leaf(preparation, claim), solutions))
}

/// The phase of the marked leaves, unless there are known to be none.
fn prove_marking(
    paths: &Paths,
    mirror: &Mirror,
    space: &CandidateSpace,
    claim: &Claim,
    hints: &dyn Hints,
) -> Attempt<(ProofMethod, Option<Turn>)> {
    let checks = mirror.flips.iter().map(|Flip { controls, target }| {
        Op::Flip { controls: controls.clone(), target: *target }.map_qubits(|it| paths.wire(it))
    });
    let ops = paths.flips.iter().cloned().chain(checks).collect_vec();
    let (ops, is_negated) = move_nots(&ops, paths.width)?;
    let flip = |op: Op| Some(Flip { target: op.target()?, controls: op.controls().into() });
    let (flips, rules) = (ops.into_iter().filter_map(flip).collect_vec(), Rules::new(space));

    let attempts = mirror.readings.iter().map(|(roots, phase)| {
        let roots = roots.iter().map(|it| Control::new(paths.wire(it.qubit()), it.value()));
        let moved = |it: Control| if is_negated[it.qubit().index()] { !it } else { it };
        let roots = roots.chain(paths.checks()).map(moved).collect_vec();
        let (inputs, watch) = (paths.inputs(), claim.watch);
        let start = || Marking::new((space, &rules), (&flips, &roots), &inputs, paths.width, watch);
        let (method, may_mark) =
            decide(&rules, start, |it| hints.argue_by_clauses(it), |_| Ok(()))?;
        Ok((method, phase.filter(|_| may_mark)))
    });
    attempts.find_or_first(Result::is_ok).expect("a mirror has a reading")
}

/// Each register's code in each solution. Backtracking is slow to rule solutions out, but unlike a
/// list of clauses it does not slow down as it finds them.
fn list(claim: &Claim, rules: &Rules, hints: &dyn Hints) -> Attempt<Vec<Vec<usize>>> {
    let space = &claim.space;
    let certified = Listing::new(space, rules, claim.watch).and_then(|mut listing| {
        hints.list(&mut listing, claim)?;
        listing.conclude()
    });
    match certified {
        Err(Failure::Undecided(_)) => {
            let work = if claim.has_probability { WORK_FOR_A_CLAIM } else { WORK_FOR_A_REMARK };
            find_solutions(claim, work, hints)
        }
        outcome => outcome,
    }
}

/// Whether one of some random paths ends in no solution.
fn meets_other_leaf(preparation: &Preparation, claim: &Claim) -> bool {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let planes = preparation.tree.walk(Level::new(), |coin, planes| {
        let moves = coin.acts(planes) & Plane::from_fn(|_| random.random());
        planes[coin.target.index()] = planes[coin.target.index()] ^ moves;
    });
    let bits = |lane| claim.search.iter().map(|it| planes[it.index()].get(lane)).collect_vec();
    (0..LANES).any(|lane| !claim.space.is_solution(&bits(lane)))
}

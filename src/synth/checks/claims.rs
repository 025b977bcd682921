//! The checks on what options claim and weigh, and the numbering of options that makes them cheap.

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::alternatives::Alternatives;
use super::sums::Summands;
use super::{lines, packings};
use crate::model::{Claimants, ConstraintId, NormalForm, Rule, Weight};
use crate::synth::Level;
use crate::synth::lookup::cheap_order;
use crate::synth::network::{Network, Signal};
use crate::synth::schedule::{Check, price_swept};
use crate::synth::script::{self, Stage, Subject};
use crate::synth::space::{Space, Span};
use crate::{Result, Watch};

/// Numberings are tried again until about this many options have been placed. On a circuit small
/// enough for hardware, the best of many is several percent smaller than the first.
const EFFORT: usize = 512;

/// Whether the constraint is a sum of listed weights. Like a claim, such a weight is looked up however
/// the options are numbered.
pub fn is_weighing(space: &Space, id: ConstraintId) -> bool {
    let NormalForm::Rule(Rule::Alternatives(alternatives)) = space.model.normal_form(id) else {
        return false;
    };
    let first = alternatives.iter().flatten().flat_map(|sum| &sum.terms).next();
    first.is_some_and(|term| matches!(term.weight, Weight::Listed(_)))
}

/// The checks that lines, packings and `weighings` make on the groups' options.
pub fn checks(
    space: &Space,
    network: &mut Network,
    weighings: &[ConstraintId],
    level: Level,
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    if space.is_void {
        let subject = Subject::other("every group has an option");
        return Ok(vec![Check::new(Signal::FALSE, Stage::Cages, subject)]);
    }
    let (model, mut checks) = (space.model, vec![]);
    for line in space.groups.permutations() {
        watch.checkpoint()?;
        let variables = model.constraint(line.constraint).variables();
        let ranges =
            variables.iter().map(|&id| model.variable(id)).map(|it| (it.lowest, it.highest()));
        let numbers =
            ranges.unique().flat_map(|(lowest, highest)| lowest..=highest).sorted().dedup();
        let occurrences = space.occurrences(&variables, numbers.collect());
        let occurrences = occurrences.ok_or_else(script::too_large)?;
        let subject = Subject::new(line.constraint, "");
        checks.extend(lines::checks(space, network, &occurrences, &subject, level));
    }
    checks.extend(of_packings(space, network));
    for &id in weighings {
        if let NormalForm::Rule(Rule::Alternatives(sums)) = model.normal_form(id)
            && let Some(sums) = Alternatives::new(space, sums)
        {
            let way = sums.by_adders(network, Summands::Indicators).swap_remove(0);
            checks.extend(
                way.into_iter().map(|it| Check::new(it, Stage::Sums, Subject::new(id, ""))),
            );
        }
    }
    Ok(checks)
}

/// The checks of the packings that list their claims.
pub fn of_packings(space: &Space, network: &mut Network) -> Vec<Check> {
    let listed = space.groups.packings().iter().filter(|it| {
        matches!(
            space.model.normal_form(it.constraint),
            NormalForm::Resources(Claimants::Listed(_))
        )
    });
    listed.flat_map(|resources| packings::of_packing(space, network, resources)).collect()
}

/// Drops each parity check that is an XOR of cheaper ones.
pub fn independent(
    space: &Space,
    network: &Network,
    checks: Vec<Check>,
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    let parities =
        checks.iter().enumerate().filter_map(|(at, it)| Some((at, network.as_parity(it.passes)?)));
    let (mut is_kept, mut span) = (vec![true; checks.len()], Span::default());
    for (index, parity) in parities.sorted_by_cached_key(|(_, parity)| space.price(parity)) {
        watch.checkpoint()?;
        is_kept[index] = span.insert(!parity);
    }
    Ok(checks.into_iter().zip(is_kept).filter_map(|(check, kept)| kept.then_some(check)).collect())
}

/// The best numbering depends on the checks, and the best checks on the numbering, so they take turns.
pub fn renumber_and_check(
    space: &mut Space,
    network: &mut Network,
    weighings: &[ConstraintId],
    variant: u32,
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    let check = |space: &Space, network: &mut Network, level| {
        let checks = checks(space, network, weighings, level, watch)?;
        independent(space, network, checks, watch)
    };
    let mut checks = check(space, network, Level::Textbook)?;
    if checks.is_empty() {
        return Ok(checks);
    }
    // Adders and comparisons read a variable's bits, which are free only in the natural order.
    let mut is_fixed = vec![false; space.group_ids().len()];
    for id in space.groups.left().iter().filter(|id| weighings.binary_search(id).is_err()) {
        for home in space.model.constraint(*id).variables().into_iter().map(|it| space.home(it)) {
            is_fixed[home.index()] = space.group(home).variables().len() == 1;
        }
    }
    let mut random = ChaCha8Rng::seed_from_u64(variant.into());
    let mut best: Option<(usize, _, _)> = None;
    let options: usize = space.group_ids().map(|id| space.option_count(id)).sum();
    for _ in 0..2 + EFFORT / options.max(1) {
        let parities = checks.iter().flat_map(|check| network.parities_under(check.passes));
        let parts = parities.flat_map(|(_, parity)| &parity.parts);
        let functions =
            parts.filter(|(id, _)| !is_fixed[id.index()]).map(|(id, table)| (*id, table));
        for (id, functions) in functions.into_group_map().into_iter().sorted_by_key(|(id, _)| *id) {
            watch.checkpoint()?;
            let order = cheap_order(space.option_count(id), &functions, &mut random);
            space.groups[id].reorder(&order);
        }
        checks = check(space, network, Level::Optimised)?;
        let price = price_swept(space, network, &checks, watch)?;
        if best.as_ref().is_none_or(|(least, ..)| price < *least) {
            best = Some((price, space.groups.clone(), checks.clone()));
        }
    }
    (_, space.groups, checks) = best.expect("there are two rounds at least");
    Ok(checks)
}

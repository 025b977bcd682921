//! The checks of formulas. Those that have much in common are one check, which computes that once.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::ConstraintId;
use crate::synth::Level;
use crate::synth::network::{Calculator, Leaves, Lowering, Network, Node, NodeId, Signal};
use crate::synth::schedule::Check;
use crate::synth::script::{Stage, Subject};
use crate::synth::space::{ComputedSum, Space};
use crate::{Result, Watch};

/// A formula joins an earlier check that has one in so many of its ANDs. For fewer, it is worth more
/// that the two can use the same scratch in turn.
const SHARE_WORTH_JOINING: usize = 4;

pub fn checks(
    space: &Space,
    network: &mut Network,
    constraints: &[ConstraintId],
    level: Level,
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    let mut lowering = Lowering::new(space, Calculator { network, level }, Leaves::Parities);
    let truth = |&id: &ConstraintId| {
        watch.checkpoint()?;
        Ok((id, lowering.truth(space.formulas.truth(id).expect("it is a formula"))))
    };
    let truths: Vec<_> = constraints.iter().map(truth).collect::<Result<_>>()?;
    let formulas = truths.into_iter().map(|(id, truth)| (id, truth, ands_under(network, truth)));
    let largest_first = formulas.sorted_by_key(|(_, _, ands)| std::cmp::Reverse(ands.len()));

    let (mut joined, mut owners) = (vec![], FxHashMap::default());
    for (id, truth, ands) in largest_first {
        let shares = ands.iter().filter_map(|and| owners.get(and).copied()).counts();
        let best = shares.into_iter().map(|(place, count)| (count, place)).max();
        let is_worth_it =
            |count| level == Level::Optimised && count * SHARE_WORTH_JOINING > ands.len();
        let place =
            best.filter(|&(count, _)| is_worth_it(count)).map_or(joined.len(), |(_, it)| it);
        joined.resize(joined.len().max(place + 1), vec![]);
        joined[place].push((id, truth));
        ands.into_iter().for_each(|and| _ = owners.entry(and).or_insert(place));
    }
    joined.iter_mut().for_each(|members| members.sort_unstable());
    let check = |members: Vec<(ConstraintId, Signal)>| {
        let (constraints, truths): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let sums = constraints.iter().flat_map(|&id| ComputedSum::untried(space, id)).collect();
        let subject = Subject { constraints, ..Subject::default() };
        Check { sums, ..Check::new(network.all(truths), Stage::Constraints, subject) }
    };
    Ok(joined.into_iter().sorted().map(check).collect())
}

fn ands_under(network: &Network, signal: Signal) -> Vec<NodeId> {
    let (mut open, mut seen) = (vec![signal.node()], FxHashSet::default());
    while let Some(id) = open.pop() {
        if seen.insert(id) {
            open.extend(network.operands(id));
        }
    }
    seen.into_iter().filter(|&id| matches!(network.node(id), Node::And(..))).collect()
}

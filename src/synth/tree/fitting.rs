//! The trade between a tree's qubits and its gates.

use super::grower::Thrift;
use crate::synth::conjunction::{self, Conjunction};
use crate::synth::garbage::skip_last_uncomputes;
use crate::synth::script::{Script, Step};
use crate::synth::{Level, Options, Stage};
use crate::{Error, Result};

/// Any device has this many qubits, so up to here they are spent to save gates.
const FREE_WIDTH: usize = 32;

/// The cheapest tree within the qubits allowed.
pub fn fit(options: &Options, grow: impl Fn(Thrift) -> Result<Conjunction>) -> Result<Conjunction> {
    let allowed = options.max_qubits.unwrap_or(usize::MAX);
    let mut tree = grow(Thrift::NONE)?;
    if width(&tree) > allowed {
        tree = narrowed(&tree, allowed, grow)?;
    } else if options.level == Level::Optimised && width(&tree) <= 2 * FREE_WIDTH {
        // A small tree reads each flag once or twice, so it can do without keeping any.
        let lean = grow(Thrift { flags: 0, ..Thrift::NONE })?;
        if width(&lean) < width(&tree) && 5 * lean.script.cost() <= 6 * tree.script.cost() {
            tree = lean;
        }
    }
    if options.level == Level::Optimised {
        let room = width(&tree).max(FREE_WIDTH).min(allowed);
        skip_last_uncomputes(&mut tree.script, room);
    }
    Ok(tree)
}

/// Flags give their wires up first, since that costs only gates. Leaving them unread costs coins.
fn narrowed(
    lavish: &Conjunction,
    allowed: usize,
    grow: impl Fn(Thrift) -> Result<Conjunction>,
) -> Result<Conjunction> {
    let mut least = width(lavish);
    let lower = |&scratch: &usize| (scratch > 0).then(|| scratch * 4 / 5);
    // The steps are the same for every budget, so the least width among them can be asked for.
    for scratch in std::iter::successors(Some(least - lavish.script.inputs), lower) {
        let mut best = grow(Thrift { scratch, flags: 0 })?;
        least = least.min(width(&best));
        if width(&best) > allowed {
            continue;
        }
        let (mut fits, mut too_many) = (0, allowed);
        while fits + 1 < too_many {
            let flags = usize::midpoint(fits, too_many);
            let tree = grow(Thrift { scratch, flags })?;
            if width(&tree) > allowed {
                too_many = flags;
            } else {
                (fits, best) = (flags, std::cmp::min_by_key(best, tree, |of| of.script.cost()));
            }
        }
        return Ok(best);
    }
    Err(Error::TooFewQubits { allowed, least })
}

/// The qubits of the whole search.
pub fn width(tree: &Conjunction) -> usize {
    tree.script.width().max(conjunction::least_width(&zero_test(&tree.script)))
}

/// Undoing the preparation clears whatever is a function of the coins, so only they are tested.
pub fn zero_test(tree: &Script) -> Script {
    let mut script = Script::new(tree.inputs, Stage::Diffuser);
    for &(step, _) in &tree.steps {
        if let Step::Coin(_, bit) | Step::CoinOrFlip(_, _, bit) = step {
            script.not(bit);
            script.require(bit);
        }
    }
    script
}

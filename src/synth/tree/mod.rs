//! The `tree` encoding: a preparation whose leaves are those of a backtracking search.
//!
//! ```text
//! model ─ space ─ forecast ─ ordering ─ grower ─ gates
//! ```
//!
//! The [`space`] puts each group's options on a binary trie. The [`ordering`] lines the registers'
//! bits up so that the [`forecast`] expects few coins. The [`grower`] then visits them: it finds
//! the [`openness`] of each branch from the [`flags`] and the requirements' [`prospects`], makes a
//! [`decision`] of that, writes a [`toss`] for each bit, and tracks whether the branch is [`alive`].
//!
//! No step follows a path through the tree. Only [`Paths`] does, once the circuit is finished, to
//! weigh the solutions that it is given.

mod alive;
mod branching;
mod decision;
mod flags;
mod forecast;
mod grower;
mod logic;
mod odds;
mod openness;
mod ordering;
mod paths;
mod prospects;
mod read_off;
mod registers;
mod requirement;
mod space;
mod toss;
mod total;

pub use branching::Visit;
pub use paths::Paths;

use self::forecast::Forecast;
use self::grower::Thrift;
use self::space::TreeSpace;
use super::conjunction::{self, Conjunction};
use super::garbage::skip_last_uncomputes;
use super::script::{Script, Step};
use super::{Level, Options, Search, Stage, emit};
use crate::model::Model;
use crate::{Error, Result, Watch};

pub struct Tree {
    pub search: Search,
    /// The order in which the bits are decided. Each group is a field of the layout.
    pub order: Vec<Visit>,
    pub paths: Paths,
}

pub fn build(model: &Model, options: &Options, watch: &dyn Watch) -> Result<Tree> {
    let is_optimised = options.level == Level::Optimised;
    let space = TreeSpace::new(model);
    let order = ordering::order(&space, &Forecast::new(&space), options, watch)?;
    let allowed = options.max_qubits.unwrap_or(usize::MAX);
    let mut tree = fit(allowed, |thrift| grower::grow(&space, &order, options, thrift, watch))?;
    let (paths, zero) = (Paths::new(&tree.script), zero_test(&tree.script));

    let width = width(&tree);
    if is_optimised {
        skip_last_uncomputes(&mut tree.script, width);
    }
    let (preparation, oracle) = emit::preparation_and_marker(&tree, width, options);
    let reflection = emit::marker(&conjunction::narrow(&zero, width), width, options);
    let search = Search {
        layout: space.layout(),
        width,
        preparation,
        oracle,
        reflection,
        conditions: Default::default(),
        checks: Default::default(),
    };
    Ok(Tree { search, order, paths })
}

/// The least thrifty tree within `allowed` qubits. Flags give their wires up first, since that
/// costs only gates. Leaving them unread costs coins.
fn fit(allowed: usize, grow: impl Fn(Thrift) -> Result<Conjunction>) -> Result<Conjunction> {
    let lavish = grow(Thrift::NONE)?;
    let mut least = width(&lavish);
    if least <= allowed {
        return Ok(lavish);
    }
    let ladder = |top| std::iter::successors(Some(top), |&n: &usize| (n > 0).then(|| n * 7 / 8));
    // The ladder is the same for every budget, so the least width that it finds can be asked for.
    for scratch in ladder(least - lavish.script.inputs) {
        let mut best = grow(Thrift { scratch, flags: 0 })?;
        least = least.min(width(&best));
        if width(&best) > allowed {
            continue;
        }
        let (mut fits, mut too_many) = (0, allowed);
        while fits + 1 < too_many {
            let flags = usize::midpoint(fits, too_many);
            match grow(Thrift { scratch, flags })? {
                tree if width(&tree) <= allowed => (fits, best) = (flags, tree),
                _ => too_many = flags,
            }
        }
        return Ok(best);
    }
    Err(Error::TooFewQubits { allowed, least })
}

fn width(tree: &Conjunction) -> usize {
    tree.script.width().max(conjunction::least_width(&zero_test(&tree.script)))
}

/// Undoing the preparation clears whatever is a function of the coins, so only they are tested.
fn zero_test(tree: &Script) -> Script {
    let mut script = Script::new(tree.inputs, Stage::Diffuser);
    for &(step, _) in &tree.steps {
        if let Step::Coin(_, bit) | Step::CoinOrFlip(_, _, bit) = step {
            script.not(bit);
            script.require(bit);
        }
    }
    script
}

//! The `tree` encoding: a preparation whose leaves are those of a backtracking search.
//!
//! ```text
//! model ─ space ─ forecast ─ ordering ─ grower ─ fitting ─ gates
//! ```
//!
//! The [`space`] puts each group's options on a binary trie. The [`ordering`] lines the registers'
//! bits up so that the [`forecast`] expects few coins. The [`grower`] then visits them: it finds
//! the [`openness`] of each branch from the [`flags`] and the requirements' [`prospects`], makes a
//! [`decision`] of that, writes a [`toss`] for each bit, and tracks whether the branch is [`alive`].
//! [`fitting`] has it do so within the qubits allowed.
//!
//! No step follows a path through the tree.

mod accumulator;
mod alive;
mod branching;
mod decision;
mod fitting;
mod flags;
mod forecast;
mod grower;
mod logic;
mod odds;
mod openness;
mod ordering;
mod prospects;
mod read_off;
mod registers;
mod requirement;
mod space;
mod toss;

pub use branching::RegisterVisit;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::forecast::CoinForecast;
use self::grower::Thrift;
use self::space::TreeSpace;
use super::{Options, Search, conjunction, emit};
use crate::model::Model;
use crate::{Result, Watch};

/// Orders are tried until their sizes add up to this, since in a small tree the order moves the
/// gates as much as the coins.
const EFFORT: usize = 400;
const MOST_ORDERS: usize = 8;

pub struct TreeSearch {
    pub search: Search,
    /// The order in which the bits are decided. Each group is a field of the layout.
    pub order: Vec<RegisterVisit>,
}

pub fn build(model: &Model, options: &Options, watch: &dyn Watch) -> Result<TreeSearch> {
    let space = TreeSpace::new(model);
    let order = best_order(&space, options, watch)?;
    let tree =
        fitting::fit(options, |thrift| grower::grow(&space, &order, options, thrift, watch))?;

    let width = fitting::width(&tree);
    let (preparation, oracle) = emit::preparation_and_marker(&tree, width, options);
    let zero_test = conjunction::narrow(&fitting::zero_test(&tree.script), width);
    let search = Search {
        layout: space.layout(),
        width,
        preparation,
        oracle,
        reflection: emit::marker(&zero_test, width, options),
        conditions: Default::default(),
        checks: Default::default(),
    };
    Ok(TreeSearch { search, order })
}

/// The order with the fewest CX in the whole search, as far as the forecast can tell.
fn best_order(
    space: &TreeSpace,
    options: &Options,
    watch: &dyn Watch,
) -> Result<Vec<RegisterVisit>> {
    let forecast = CoinForecast::new(space, watch)?;
    let mut random = ChaCha8Rng::seed_from_u64(options.variant.into());
    let mut anneal = || ordering::order(space, &forecast, options.level, &mut random, watch);
    let tries = (EFFORT / space.size().max(1)).min(MOST_ORDERS);
    if tries < 2 {
        return anneal();
    }
    let mut best = (f64::INFINITY, vec![]);
    for _ in 0..tries {
        let order = anneal()?;
        let gates = grower::grow(space, &order, options, Thrift::NONE, watch)?.script.cost();
        let total = (gates + 1) as f64 * libm::exp2(forecast.total_coins(&order) / 2.0);
        if total < best.0 {
            best = (total, order);
        }
    }
    Ok(best.1)
}

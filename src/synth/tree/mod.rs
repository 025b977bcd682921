//! The `tree` encoding: a preparation whose leaves are those of a backtracking search.
//!
//! ```text
//! space ─ forecast ─ ordering ─ writer ─ (schedule ─ emit)
//! ```
//!
//! The [`space`] puts each group's options on a binary trie. The [`ordering`] lines the registers'
//! bits up so that the [`forecast`] expects few coins. The [`writer`] then visits them: it finds the
//! [`openness`] of each branch from the [`flags`] and the rules' [`feasibility`], makes a
//! [`decision`] of that, and writes a [`toss`] for each bit, which may [`lean`] toward a board. With
//! [`lookahead`], gates close more branches first.
//!
//! A formula, or an objective's bound, is kept as a [`schedule::PartialSum`], and the objective's
//! [`stakes`] have a say in the order.
//!
//! No step follows a path through the tree.

mod branching;
mod decision;
mod feasibility;
mod flags;
mod forecast;
mod lean;
mod lookahead;
mod openness;
mod ordering;
mod priors;
mod read_off;
mod space;
mod stakes;
mod toss;
mod writer;

pub use branching::RegisterVisit;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::forecast::CoinForecast;
use self::lookahead::Lookahead;
use self::priors::Priors;
use self::space::TreeSpace;
use self::writer::TreeScripts;
use super::emit::{self, Search};
use super::schedule::{self, AncillaBudget, Scripts};
use super::{Level, Options};
use crate::model::Model;
use crate::{Error, Result, Watch};

/// Orders are tried until their sizes add up to this, since in a small tree the order moves the
/// gates as much as the coins.
const EFFORT: usize = 400;
const MOST_ORDERS: usize = 8;

/// The forecast sees nothing of what a bound closes. So the order that suits the objective is taken
/// unless it is forecast to toss this many more coins.
const COINS_FOR_THE_OBJECTIVE: f64 = 1.5;

pub struct TreeSearch {
    pub search: Search,
    /// The order in which the bits are decided. Each group is a field of the layout.
    pub order: Vec<RegisterVisit>,
}

pub fn build(model: &Model, options: &Options, watch: &dyn Watch) -> Result<TreeSearch> {
    let tree = &TreeSpace::new(model, options.level);
    let priors = priors::of(tree, watch)?;
    let search = |order: &[RegisterVisit], lookahead: Option<&Lookahead>| {
        let fitted =
            schedule::fit(&TreeScripts { tree, order, lookahead, options, watch }, options)?;
        let rounds = lookahead.map_or(0, Lookahead::rounds);
        Ok(TreeSearch {
            search: emit::tree_search(tree.space.layout(), &fitted, rounds, options),
            order: order.to_vec(),
        })
    };

    let random = &mut ChaCha8Rng::seed_from_u64(options.variant.into());
    let mut lookahead = match (options.lookahead, options.level) {
        (None, Level::Optimised) => Lookahead::by_forecast(tree, &priors.priors, random, watch)?,
        (None | Some(0), _) => None,
        (Some(rounds), _) => {
            let plain_order = || best_order(tree, &priors, options, watch);
            Some(Lookahead::with_rounds(tree, &priors.priors, rounds, plain_order, random, watch)?)
        }
    };
    // Where uncomputing all scratch is not enough to fit, it looks less far.
    while let Some(ahead) = lookahead.as_mut().filter(|it| it.rounds() > 0) {
        match search(&ahead.order, Some(ahead)) {
            Err(Error::TooFewQubits { .. }) => ahead.shorten(),
            result => return result,
        }
    }
    search(&best_order(tree, &priors, options, watch)?, None)
}

/// The order with the fewest CX in the whole search, as far as the forecast can tell.
fn best_order(
    tree: &TreeSpace,
    priors: &Priors,
    options: &Options,
    watch: &dyn Watch,
) -> Result<Vec<RegisterVisit>> {
    let forecast = CoinForecast::new(tree, priors);
    let mut random = ChaCha8Rng::seed_from_u64(options.variant.into());
    let mut anneal = || ordering::order(tree, &forecast, options.level, &mut random, watch);
    if let Some(bound) = tree.sums.iter().find(|sum| sum.is_bound) {
        let annealed = anneal()?;
        let by_stakes = stakes::order(tree, bound, &annealed);
        let extra = forecast.total_coins(&by_stakes) - forecast.total_coins(&annealed);
        return Ok(if extra <= COINS_FOR_THE_OBJECTIVE { by_stakes } else { annealed });
    }
    let tries = (EFFORT / tree.size().max(1)).min(MOST_ORDERS);
    if tries < 2 {
        return anneal();
    }
    let mut best = (f64::INFINITY, vec![]);
    for _ in 0..tries {
        let order = anneal()?;
        let script = TreeScripts { tree, order: &order, lookahead: None, options, watch }
            .within(AncillaBudget::UNLIMITED)?;
        let total = (script.cost() + 1) as f64 * libm::exp2(forecast.total_coins(&order) / 2.0);
        if total < best.0 {
            best = (total, order);
        }
    }
    Ok(best.1)
}

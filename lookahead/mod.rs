//! Look-ahead: before a coin, gates assume each option and run some rounds of unit propagation. An
//! option that leads to a conflict is closed, which saves the coin wherever it is the wrong one.
//!
//! The rules are first put as [`clauses`]. One routine does the [`propagation`], on [`chances`] for
//! the [`forecast`] and the [`ordering`], and on a network for the [`gates`]. It is the same for
//! every state of the search qubits, so the compiler deduces nothing by it.

mod chances;
mod clauses;
mod forecast;
mod gates;
mod ordering;
mod propagation;

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;

pub use gates::LookaheadGates;

use self::chances::Chances;
use self::clauses::Clauses;
use self::forecast::Depth;
use super::branching::RegisterVisit;
use super::space::{RuleId, TreeSpace};
use crate::model::GroupId;
use crate::{Result, Watch};

/// By default, a step runs this many rounds at most. More have not been seen to pay.
const DEFAULT_ROUNDS: usize = 4;

/// By default, a tree looks ahead only if that is forecast to save this many coins, or half its
/// gates. A smaller gain is within the forecast's error, and takes several times the qubits.
const LEAST_GAIN: f64 = 2.0;

/// The most literals in all clauses for which it is considered by default.
const MOST_LITERALS: usize = 1 << 15;

pub struct Lookahead {
    clauses: Clauses,
    /// For each group and option, the chance that it is the right one.
    priors: Vec<Vec<f64>>,
    /// Each visit is to a whole register.
    pub order: Vec<RegisterVisit>,
    /// For each group, the rounds before its coins.
    rounds: Vec<usize>,
    /// What an AND is worth, in coins. A deduction that is too unlikely to pay that is left out.
    price: f64,
}

impl Lookahead {
    /// The look-ahead that is forecast to cost least, unless that is none.
    pub fn by_forecast(
        tree: &TreeSpace,
        priors: &[Vec<f64>],
        random: &mut ChaCha8Rng,
        watch: &dyn Watch,
    ) -> Result<Option<Self>> {
        // The forecast knows nothing of flags and totals, and where they act it could not compare.
        if tree.has_claims() || tree.size() > MOST_LITERALS {
            return Ok(None);
        }
        let clauses = Clauses::new(tree, watch)?;
        if !clauses.has_every_rule() || clauses.size() > MOST_LITERALS {
            return Ok(None);
        }
        let (start, mut order) = (Chances::new(&clauses, priors), ordering::greedy(&clauses));
        let depth = Depth::balanced(&start, &order, DEFAULT_ROUNDS, watch)?;
        let [plain, ahead] = [Depth::NONE, depth].map(|it| forecast::search(&start, &order, it, watch));
        if plain?.cost() - ahead?.cost() < LEAST_GAIN {
            return Ok(None);
        }
        ordering::anneal(&start, &mut order, depth, random, watch)?;
        let mut rounds = vec![0; order.len()];
        for (group, step) in order.iter().zip(forecast::search(&start, &order, depth, watch)?.steps) {
            rounds[group.index()] = step.rounds;
        }
        let (order, priors) = (whole_visits(tree, order), priors.to_vec());
        Ok(Some(Self { clauses, priors, order, rounds, price: depth.price }))
    }

    /// So many whole rounds before every coin. `plain_order` serves where the clauses leave rules out.
    pub fn with_rounds(
        tree: &TreeSpace,
        priors: &[Vec<f64>],
        rounds: usize,
        plain_order: impl FnOnce(&mut ChaCha8Rng) -> Result<Vec<RegisterVisit>>,
        random: &mut ChaCha8Rng,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let clauses = Clauses::new(tree, watch)?;
        let order = if clauses.has_every_rule() && !tree.has_claims() {
            let (start, mut order) = (Chances::new(&clauses, priors), ordering::greedy(&clauses));
            let depth = Depth::balanced(&start, &order, rounds, watch)?;
            ordering::anneal(&start, &mut order, depth, random, watch)?;
            order
        } else {
            plain_order(random)?.into_iter().map(|visit| visit.group).unique().collect()
        };
        let (rounds, order) = (vec![rounds; order.len()], whole_visits(tree, order));
        Ok(Self { clauses, priors: priors.to_vec(), order, rounds, price: 0.0 })
    }

    /// The most rounds of any step.
    pub fn rounds(&self) -> usize {
        self.rounds.iter().copied().max().unwrap_or(0)
    }

    /// Takes a round from the steps that have the most.
    pub fn shorten(&mut self) {
        let most = self.rounds().saturating_sub(1);
        self.rounds.iter_mut().for_each(|rounds| *rounds = most.min(*rounds));
    }

    /// Whether the look-ahead's gates check the rule exactly, so that no others need to.
    pub fn checks(&self, rule: RuleId) -> bool {
        self.clauses.has_whole(rule)
    }
}

fn whole_visits(tree: &TreeSpace, order: Vec<GroupId>) -> Vec<RegisterVisit> {
    order.into_iter().map(|group| RegisterVisit { group, bits: 0..tree[group].width() }).collect()
}

//! The coins and the ANDs that a look-ahead can be expected to take, for a given order.

use std::f64::consts::LN_2;

use smallvec::SmallVec;

use super::chances::Chances;
use super::clauses::{LiteralId, OptionId};
use super::propagation::{Logic, conflict};
use crate::model::GroupId;
use crate::{Result, Watch};

/// No AND is taken to be worth fewer coins, which keeps a large search to a size that compiles.
const LEAST_PRICE: f64 = 2e-4;

/// A check, a link of the guard, a coin and a share of the zero test.
const ANDS_FOR_A_BIT: usize = 4;

/// How far to look.
#[derive(Clone, Copy)]
pub struct Depth {
    pub most_rounds: usize,
    /// What an AND is worth, in coins.
    pub price: f64,
}

#[derive(Clone, Copy)]
pub struct StepForecast {
    pub rounds: usize,
    coins: f64,
    ands: usize,
}

pub struct SearchForecast {
    pub steps: Vec<StepForecast>,
    /// Of one preparation.
    ands: usize,
}

/// Counts ANDs. A bit is whether it is sure to be 1, which takes none.
struct Counter(usize);

impl Logic for Counter {
    type Bit = bool;

    fn all(&mut self, bits: &[bool]) -> bool {
        let unsure = bits.iter().filter(|&&is_sure| !is_sure).count();
        self.0 += unsure.saturating_sub(1);
        unsure == 0
    }

    fn any(&mut self, bits: &[bool]) -> bool {
        let is_sure = bits.contains(&true);
        self.0 += if is_sure { 0 } else { bits.len().saturating_sub(1) };
        is_sure
    }

    fn is_closed(&mut self, _: OptionId) -> bool {
        false
    }

    fn fails(&mut self, _: LiteralId) -> bool {
        false
    }

    fn deduced(&mut self, _: bool) -> bool {
        false
    }
}

impl Depth {
    pub const NONE: Self = Self { most_rounds: 0, price: 0.0 };

    /// A search costs its ANDs times 2 to the half of its coins. So the more ANDs it has, the less one
    /// more matters, and this looks for the price that agrees with the ANDs that it buys.
    pub fn balanced(start: &Chances, order: &[GroupId], most_rounds: usize, watch: &dyn Watch) -> Result<Self> {
        (0..3).try_fold(Self::NONE, |depth, _| {
            let ands = search(start, order, depth, watch)?.ands;
            Ok(Self { most_rounds, price: (2.0 / LN_2 / ands as f64).max(LEAST_PRICE) })
        })
    }
}

impl StepForecast {
    /// In coins.
    pub fn cost(&self, depth: Depth) -> f64 {
        self.coins + depth.price * self.ands as f64
    }
}

impl SearchForecast {
    /// Twice the logarithm of the search's ANDs, which is in coins.
    pub fn cost(&self) -> f64 {
        let coins = self.steps.iter().enumerate().map(|(at, it)| credence(at, self.steps.len()) * it.coins);
        coins.sum::<f64>() + 2.0 * libm::log2(self.ands as f64)
    }
}

/// How much of a step's forecast comes true. A late coin seldom does, or else costs nothing, since
/// a problem with few solutions has by then decided more than independent chances show.
pub fn credence(place: usize, places: usize) -> f64 {
    (1.0 - place as f64 / places as f64).max(0.1)
}

pub fn search(start: &Chances, order: &[GroupId], depth: Depth, watch: &dyn Watch) -> Result<SearchForecast> {
    let (mut chances, mut forecast) = (start.clone(), SearchForecast { steps: vec![], ands: 0 });
    for &group in order {
        watch.checkpoint()?;
        forecast.ands += ANDS_FOR_A_BIT + forecast.steps.push_mut(step(&chances, group, depth)).ands;
        chances.decide(group, |(clause, _)| forecast.ands += start.clauses[clause].len() - 1);
    }
    Ok(forecast)
}

/// The number of rounds that costs least.
pub fn step(chances: &Chances, group: GroupId, depth: Depth) -> StepForecast {
    let negligible = negligible(chances, group, depth.price);
    let with_rounds = |rounds| {
        let mut counter = Counter(0);
        let stays_open = |option| 1.0 - conflict(&mut counter, chances, (group, option), rounds, negligible).chance;
        StepForecast { rounds, coins: coins(chances, group, stays_open), ands: counter.0 }
    };
    let forecasts = (0..=depth.most_rounds).map(with_rounds);
    forecasts.min_by(|a, b| a.cost(depth).total_cmp(&b.cost(depth))).expect("there is one")
}

/// The chance below which a conflict cannot pay for the two ANDs that it takes.
pub fn negligible(chances: &Chances, group: GroupId, price: f64) -> f64 {
    2.0 * price / coins(chances, group, |_| 1.0).max(f64::MIN_POSITIVE)
}

/// The coins on the way to the right option, if a wrong one that is open `stays_open` by this chance.
fn coins(chances: &Chances, group: GroupId, mut stays_open: impl FnMut(OptionId) -> f64) -> f64 {
    let options = chances.clauses.options(group);
    let open: SmallVec<[f64; 4]> = options.clone().map(|it| chances.open(it) * stays_open(it)).collect();
    let all_open: f64 = open.iter().sum();
    // Between none and one, the expected number of rivals is the chance that there is one.
    let among = |rivals: f64| if rivals > 1.0 { libm::log2(1.0 + rivals) } else { rivals };
    options.zip(&open).map(|(right, own)| chances.prior(right) * among(all_open - own)).sum()
}

//! Which circuit a search gets, and what its start probability is.

use num_bigint::BigUint;

use super::solution_count::SolutionCount;
use crate::circuit::Angle;
use crate::circuit::resources::{self, PRECISION};
use crate::grover::{Schedule, Share};
use crate::message::{message, option};
use crate::model::Model;
use crate::start_probability::{Basis, Paths, StartProbability};
use crate::synth::{self, Encoding, Options, Search, Toffoli};
use crate::{Error, Result, Watch};

/// Up to this many iterations, `auto` keeps to `choices`, which has the fewest qubits.
const MAX_CHOICES_ITERATIONS: u32 = 1000;

/// The operations on planes that a sample may take: about two seconds of one core.
const SAMPLING_BUDGET: u64 = 200_000_000;

/// A search in a definite encoding, and the share of its starting state that it is made to find.
pub(super) struct Choice {
    pub encoding: Encoding,
    pub search: Search,
    pub start: StartProbability,
    /// The best for that share, if it has one.
    pub schedule: Option<Schedule>,
}

/// What is known of the solutions.
#[derive(Clone, Copy)]
pub(super) enum Evidence<'a> {
    /// What the native solver found.
    Found(&'a SolutionCount),
    Assumed(Assumption<'a>),
    /// Nothing, so the search has to allow for the least share that any solution could have.
    Nothing,
}

/// A figure that the user gave.
#[derive(Clone, Copy)]
pub(super) enum Assumption<'a> {
    /// It says nothing of a tree, whose leaves differ in weight.
    Solutions(&'a BigUint),
    Probability(f64),
}

impl Choice {
    /// The search in each encoding that was worth building, with the best first. There is at least
    /// one.
    pub fn ranked(
        model: &Model,
        options: &Options,
        known: Evidence,
        watch: &dyn Watch,
    ) -> Result<Vec<Self>> {
        let in_encoding =
            |encoding| Self::new(model, &Options { encoding, ..*options }, known, watch);
        if options.encoding != Encoding::Auto {
            return Ok(vec![in_encoding(options.encoding)?]);
        }
        let choices = in_encoding(Encoding::Choices);
        let is_settled = match &choices {
            Ok(choices) => choices.is_short(),
            Err(error) => matches!(error, Error::Interrupted),
        };
        // A figure that was given is one encoding's, and says nothing of another.
        if is_settled || matches!(known, Evidence::Assumed(_)) {
            return Ok(vec![choices?]);
        }
        match (choices, in_encoding(Encoding::Tree)) {
            (_, Err(Error::Interrupted)) => Err(Error::Interrupted),
            (Ok(choices), Ok(tree)) => {
                let is_cheaper =
                    !matches!(known, Evidence::Nothing) && choices.beats(&tree, options.toffoli());
                Ok(if is_cheaper { vec![choices, tree] } else { vec![tree, choices] })
            }
            (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok(vec![only]),
            (
                Err(Error::TooFewQubits { allowed, least }),
                Err(Error::TooFewQubits { least: other, .. }),
            ) => Err(Error::TooFewQubits { allowed, least: least.min(other) }),
            (Err(error), Err(_)) => Err(error),
        }
    }

    fn new(model: &Model, options: &Options, known: Evidence, watch: &dyn Watch) -> Result<Self> {
        let encoding = options.encoding;
        if encoding == Encoding::Tree
            && matches!(known, Evidence::Assumed(Assumption::Solutions(_)))
        {
            return Err(count_is_no_weight());
        }
        let search = synth::search(model, options, watch)?;
        let start = match known {
            Evidence::Found(count) => match counted_share(&search, encoding, count, watch)? {
                Some(share) => StartProbability::new(share, Basis::Counted),
                None => sample_or_bound(&search, encoding, count, watch)?,
            },
            Evidence::Assumed(assumption) => assumption.start(&search)?,
            Evidence::Nothing if encoding == Encoding::Tree => {
                StartProbability::new(Paths::new(&search).least_share(), Basis::Bound)
            }
            Evidence::Nothing => {
                StartProbability::new(even_share(&search, 1u32.into()), Basis::Bound)
            }
        };
        let mut choice = Self { encoding, schedule: start.schedule(), search, start };
        if options.toffoli() == Toffoli::Measured {
            choice.schedule_for_t_gates();
        }
        Ok(choice)
    }

    /// More iterations without rotations may take fewer T gates than matched phases. They can lie past
    /// the first peak, so the start probability has to be exact.
    fn schedule_for_t_gates(&mut self) {
        let is_exact = matches!(self.start.basis, Basis::Counted | Basis::Assumed);
        if let Some(matched) = self.schedule.take_if(|it| is_exact && it.phase != Angle::PI) {
            let schedules = Schedule::without_rotations(&self.start.share).chain([matched]);
            self.schedule = schedules.min_by_key(|it| self.price(it, Toffoli::Measured));
        }
    }

    /// The whole search's T gates if ANDs are measured, and otherwise its CX.
    fn price(&self, schedule: &Schedule, toffoli: Toffoli) -> BigUint {
        let cost = resources::of_circuit(&self.search.circuit(schedule));
        if toffoli == Toffoli::Measured { cost.t_total(PRECISION) } else { cost.cx }
    }

    fn is_short(&self) -> bool {
        self.schedule.as_ref().is_some_and(|it| it.iterations <= MAX_CHOICES_ITERATIONS.into())
    }

    /// Whether the whole search has the lower price. One without a schedule costs too much to count.
    fn beats(&self, other: &Self, toffoli: Toffoli) -> bool {
        let price = |choice: &Self| Some(choice.price(choice.schedule.as_ref()?, toffoli));
        price(self).is_some_and(|own| price(other).is_none_or(|other| own < other))
    }
}

impl Assumption<'_> {
    pub fn start(self, search: &Search) -> Result<StartProbability> {
        let share = match self {
            Self::Solutions(count) => even_share(search, count.clone()),
            Self::Probability(probability) => Share::of_float(probability),
        };
        if let Share { part, whole } = &share
            && part > whole
        {
            let message = message!(option("solutions"), " is more than the {whole} candidates");
            return Err(Error::usage(message));
        }
        Ok(StartProbability::new(share, Basis::Assumed))
    }
}

/// The solutions' exact share of the starting state, if the count has all that this takes.
pub(super) fn counted_share(
    search: &Search,
    encoding: Encoding,
    count: &SolutionCount,
    watch: &dyn Watch,
) -> Result<Option<Share>> {
    let is_known =
        if encoding == Encoding::Tree { count.is_listed() } else { count.exact().is_some() };
    is_known.then(|| found_share(search, encoding, count, watch)).transpose()
}

/// The share of the solutions that were found.
fn found_share(
    search: &Search,
    encoding: Encoding,
    count: &SolutionCount,
    watch: &dyn Watch,
) -> Result<Share> {
    match encoding {
        Encoding::Tree => Paths::new(search).weigh(&count.listings, watch),
        _ => Ok(even_share(search, count.seen())),
    }
}

fn even_share(search: &Search, solutions: BigUint) -> Share {
    Share { part: solutions, whole: search.layout.search_space() }
}

fn sample_or_bound(
    search: &Search,
    encoding: Encoding,
    count: &SolutionCount,
    watch: &dyn Watch,
) -> Result<StartProbability> {
    let found = found_share(search, encoding, count, watch)?;
    // Random runs will not meet what the native solver could not find.
    let sample = match found.part == BigUint::ZERO {
        true => None,
        false => Paths::new(search).sample(SAMPLING_BUDGET, 0, watch)?,
    };
    // The solutions that were found may show that the runs missed a heavy branch.
    let sample = sample.filter(|sample| found.probability() <= sample.interval[1]);
    Ok(sample.map_or_else(|| StartProbability::new(found, Basis::Bound), StartProbability::from))
}

fn count_is_no_weight() -> Error {
    Error::usage(message!(
        "the leaves of a tree differ in weight, so ",
        option("solutions"),
        " cannot set its iterations; leave it out, or give ",
        option("start_probability"),
        " or ",
        option("iterations")
    ))
}

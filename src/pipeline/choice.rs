//! Which circuit a search gets, and how long it runs.

use num_bigint::BigUint;

use super::census::{COUNTING_TIME, Census, listable};
use crate::grover::{Schedule, Share};
use crate::message::{message, option};
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::start_probability::{Listing, Paths};
use crate::synth::{self, Encoding, Options, Search};
use crate::{Error, Result, Watch, circuit};

/// Up to this many iterations, `auto` keeps to `choices`, which has the fewest qubits.
const MAX_CHOICES_ITERATIONS: u32 = 1000;

/// A search in a definite encoding, and the share of its starting state that it is made to find.
pub(super) struct Choice {
    pub encoding: Encoding,
    pub search: Search,
    pub share: Share,
}

/// What is known of the solutions.
#[derive(Clone, Copy)]
pub(super) enum Evidence<'a> {
    /// A complete count.
    Census(&'a Puzzle, &'a Census),
    /// A number that the user gave. It says nothing of a tree, whose leaves differ in weight.
    Count(&'a BigUint),
    /// Nothing, so the search has to allow for the least share that any solution could have.
    Nothing,
}

impl Choice {
    pub fn make(
        model: &Model,
        options: &Options,
        known: Evidence,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let in_encoding =
            |encoding| Self::within(model, &Options { encoding, ..*options }, known, watch);
        if options.encoding != Encoding::Auto {
            return in_encoding(options.encoding);
        }
        let choices = in_encoding(Encoding::Choices);
        match (&choices, known) {
            (Err(Error::Interrupted), _) | (_, Evidence::Count(_)) => return choices,
            (Ok(it), _) if it.schedule().iterations <= MAX_CHOICES_ITERATIONS.into() => {
                return choices;
            }
            _ => {}
        }
        match (choices, in_encoding(Encoding::Tree)) {
            (_, Err(Error::Interrupted)) => Err(Error::Interrupted),
            (Ok(_), Ok(tree)) if matches!(known, Evidence::Nothing) => Ok(tree),
            (Ok(choices), Ok(tree)) => Ok(std::cmp::min_by_key(tree, choices, Self::total_cx)),
            (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok(only),
            (
                Err(Error::TooFewQubits { allowed, least }),
                Err(Error::TooFewQubits { least: other, .. }),
            ) => Err(Error::TooFewQubits { allowed, least: least.min(other) }),
            (Err(error), Err(_)) => Err(error),
        }
    }

    fn within(
        model: &Model,
        options: &Options,
        known: Evidence,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let encoding = options.encoding;
        if encoding != Encoding::Tree {
            let search = synth::search(model, options, watch)?;
            let part = match known {
                Evidence::Census(_, census) => census.seen.into(),
                Evidence::Count(count) => count.clone(),
                Evidence::Nothing => 1u32.into(),
            };
            let share = Share { part, whole: search.layout.search_space() };
            return Ok(Self { encoding, search, share });
        }
        let relisted;
        let solutions = match known {
            Evidence::Count(_) => return Err(count_is_no_weight()),
            Evidence::Nothing => None,
            Evidence::Census(_, census) if census.has_all() => Some(&census.found),
            Evidence::Census(puzzle, census) if census.seen > listable(puzzle) as u64 => {
                return Err(too_many_to_weigh(census.seen));
            }
            Evidence::Census(puzzle, census) => {
                relisted = Census::take(puzzle, listable(puzzle), 2 * COUNTING_TIME, watch)?;
                if !relisted.has_all() {
                    return Err(too_many_to_weigh(census.seen));
                }
                Some(&relisted.found)
            }
        };
        let search = synth::search(model, options, watch)?;
        let paths = Paths::new(&search);
        let share = match solutions {
            Some(solutions) => paths.weigh(
                &[Listing {
                    variables: model.variable_ids().collect(),
                    solutions: solutions.clone(),
                }],
                watch,
            )?,
            None => paths.least_share(),
        };
        Ok(Self { encoding, search, share })
    }

    pub fn schedule(&self) -> Schedule {
        Schedule::best(&self.share.whole, &self.share.part)
    }

    fn total_cx(&self) -> BigUint {
        circuit::resources::of_circuit(&self.search.circuit(&self.schedule())).cx
    }
}

fn count_is_no_weight() -> Error {
    Error::usage(message!(
        "the leaves of a tree differ in weight, so ",
        option("solutions"),
        " cannot set its iterations; leave it out, or give ",
        option("iterations")
    ))
}

fn too_many_to_weigh(count: u64) -> Error {
    Error::limit(message!(
        "the tree's {count} solutions are too many to weigh, which sets the number of iterations; \
         give ",
        option("iterations"),
        ", or use ",
        option("encoding").is("choices")
    ))
}

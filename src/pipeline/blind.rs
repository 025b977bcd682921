//! A search that knows nothing of the solutions, not even whether there is one.
//!
//! It follows Boyer, Brassard, Høyer and Tapp (quant-ph/9605034). Each round takes one shot after a
//! random number of iterations, below a bound that grows by a fifth. Once the bound is past 1/√p,
//! where p is the solutions' share of the starting state, a round succeeds at least one time in four.

use std::time::Instant;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::census::SEARCH_TIME;
use super::decode::Decoder;
use super::{CompileOptions, Compiled, Counts, Outcome};
use crate::grover::Schedule;
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::qasm::{self, Style};
use crate::{Error, Result, Watch, sim};

/// So many rounds at the greatest bound all miss a solution less than once in a thousand times.
const FINAL_ROUNDS: i32 = 25;

/// The round that measured a solution.
pub(super) struct Hit {
    pub compiled: Compiled,
    pub method: sim::Method,
    pub outcome: Outcome,
    /// Over all rounds.
    pub oracle_calls: BigUint,
}

pub(super) fn search(
    puzzle: &Puzzle,
    circuit: &CompileOptions,
    simulation: &sim::Options,
    watch: &dyn Watch,
) -> Result<Hit> {
    let (mut compiled, least_share) = Compiled::unscheduled(puzzle, circuit, watch)?;
    let greatest = (least_share.whole / least_share.part).sqrt() + 1u32;
    let (start, mut random) = (Instant::now(), ChaCha8Rng::seed_from_u64(simulation.seed));
    let (mut oracle_calls, mut final_rounds) = (BigUint::ZERO, 0);
    // In 2^-32ths, so that it can grow from 1 by less than 1.
    let mut fine_bound = BigUint::from(1u32) << 32u32;
    while final_rounds < FINAL_ROUNDS && start.elapsed() < SEARCH_TIME {
        let bound = (((&fine_bound - 1u32) >> 32u32) + 1u32).min(greatest.clone());
        let iterations = (&bound * random.random::<u128>()) >> u128::BITS;
        oracle_calls += &iterations;
        compiled.reschedule(Schedule::plain(iterations));

        let circuit = qasm::read(&compiled.qasm(Style::Blocks)?, None, watch)?;
        let shot = sim::Options { shots: 1, seed: random.random(), ..simulation.clone() };
        let run = sim::run(&circuit, &shot, watch)?;
        let outcomes =
            Decoder::new(puzzle, &compiled.header.layout).outcomes(&Counts(run.counts))?;
        if let Some(outcome) = outcomes.into_iter().find(|outcome| outcome.valid) {
            return Ok(Hit { compiled, method: run.method, outcome, oracle_calls });
        }
        final_rounds += i32::from(bound == greatest);
        fine_bound = fine_bound * 6u32 / 5u32;
    }
    Err(found_nothing(&oracle_calls, final_rounds))
}

fn found_nothing(oracle_calls: &BigUint, final_rounds: i32) -> Error {
    let certainty = match final_rounds {
        0 => format!("it stopped after {} s, too soon to rule one out", SEARCH_TIME.as_secs()),
        _ => {
            let percent = (1e4 * (1.0 - 0.75_f64.powi(final_rounds))).floor() / 100.0;
            format!("it would have found one with a probability of at least {percent}%")
        }
    };
    Error::limit(message!(
        "the blind search found no solution in {oracle_calls} oracle calls; {certainty}\n",
        option("backend").is("native"),
        " settles whether there is one"
    ))
}

//! A search that knows nothing of the solutions, not even whether there is one.
//!
//! It follows Boyer, Brassard, Høyer and Tapp (quant-ph/9605034). Each round takes one shot after a
//! random number of iterations, below a bound that grows by a fifth. Once the bound is past 1/√p,
//! where p is the solutions' share of the starting state, a round succeeds at least one time in four.

use std::time::Duration;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::method::{self, Allowance, Method};
use super::{SolveOptions, Solved, reasons};
use crate::grover::Schedule;
use crate::message::{message, option};
use crate::pipeline::decode::Decoder;
use crate::pipeline::{Compiled, Counts};
use crate::puzzle::Puzzle;
use crate::{Error, Result, Watch, sim};

/// So many rounds at the greatest bound all miss a solution less than once in a thousand times.
const FINAL_ROUNDS: i32 = 25;

/// What the simulations of all rounds together may be forecast to take one core.
const TOTAL_WORK: Duration = Duration::from_secs(120);

/// There are dozens of rounds, so one takes the quicker simulator unless `gates` is this quick.
const ROUND_GATES_WORK: Duration = Duration::from_millis(50);

pub(super) fn search(puzzle: &Puzzle, options: &SolveOptions, watch: &dyn Watch) -> Result<Solved> {
    let mut compiled = Compiled::ranked(puzzle, &options.circuit, None, watch)?.swap_remove(0);
    let least_share = &compiled.start().expect("the options set no iterations").share;
    let greatest = (&least_share.whole / &least_share.part).sqrt() + 1u32;
    let method = options.method.and_then(Method::simulator);
    let shot = sim::Options { method, shots: 1, ..options.simulation.clone() };
    let mut random = ChaCha8Rng::seed_from_u64(shot.seed);
    let (mut oracle_calls, mut final_rounds, mut work_left) = (BigUint::ZERO, 0, TOTAL_WORK);
    // In 2^-32ths, so that it can grow from 1 by less than 1.
    let mut fine_bound = BigUint::from(1u32) << 32u32;
    while final_rounds < FINAL_ROUNDS && !work_left.is_zero() {
        let bound = (((&fine_bound - 1u32) >> 32u32) + 1u32).min(greatest.clone());
        let iterations = (&bound * random.random::<u128>()) >> u128::BITS;
        compiled.reschedule(Schedule::plain(iterations.clone()));

        let (circuit, mut skipped) = (compiled.read_back(watch)?, vec![]);
        let shot = sim::Options { seed: random.random(), ..shot.clone() };
        let allowance = Allowance { preferring_gates: ROUND_GATES_WORK, folded: work_left };
        let Some(run) = method::simulate(&circuit, &shot, allowance, &mut skipped, watch)? else {
            let cause = format!("\nits next round could not be simulated:\n{}", reasons(&skipped));
            return Err(found_nothing(&oracle_calls, final_rounds, &cause));
        };
        oracle_calls += iterations;
        work_left = work_left.saturating_sub(run.work);

        let decoder = Decoder::new(puzzle, &compiled.header.layout);
        let outcomes = decoder.outcomes(&Counts(run.outcome.counts))?;
        if let Some(board) = outcomes.iter().find(|it| it.valid).and_then(|it| it.board.clone()) {
            let solved = Solved::by_circuit(board, compiled, run.outcome.method.into());
            return Ok(Solved { skipped, oracle_calls: Some(oracle_calls), outcomes, ..solved });
        }
        final_rounds += i32::from(bound == greatest);
        fine_bound = fine_bound * 6u32 / 5u32;
    }
    Err(found_nothing(&oracle_calls, final_rounds, ""))
}

fn found_nothing(oracle_calls: &BigUint, final_rounds: i32, cause: &str) -> Error {
    let certainty = match final_rounds {
        0 => "it stopped too soon to rule one out".into(),
        _ => {
            let percent = (1e4 * (1.0 - 0.75_f64.powi(final_rounds))).floor() / 100.0;
            format!("it would have found one with a probability of at least {percent}%")
        }
    };
    Error::limit(message!(
        "the blind search found no solution in {oracle_calls} oracle calls; {certainty}{cause}\n",
        option("backend").is("native"),
        " settles whether there is one"
    ))
}

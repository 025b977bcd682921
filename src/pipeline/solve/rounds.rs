//! A search for solutions whose share of the starting state is unknown.
//!
//! It follows Boyer, Brassard, Høyer and Tapp (quant-ph/9605034). Each round takes one shot after a
//! random number of iterations, below a ceiling that grows by a fifth. Once the ceiling is past
//! 1/√p, where p is that share, a round succeeds at least one time in four.

use std::iter;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::method::{self, FOLDED_WORK, Method};
use super::{SolveOptions, Solved};
use crate::grover::Schedule;
use crate::pipeline::decode::Decoder;
use crate::pipeline::{Compiled, Counts, Outcome};
use crate::puzzle::problem::Decimal;
use crate::{Result, Watch, sim};

/// So many rounds at the greatest ceiling all miss a solution less than once in a thousand times.
pub const FINAL_ROUNDS: usize = 25;

/// What the simulations of all rounds together may be forecast to take one core.
const TOTAL_WORK: Duration = Duration::from_secs(120);

/// If iterations take longer than this to simulate, so many rounds go without them first. A tree
/// has most leaves under a loose bound, and that is when its preparation alone often succeeds.
const QUICK_WORK: Duration = Duration::from_millis(300);
const PLAIN_ROUNDS: usize = 200;

/// One shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Round {
    /// The objective that it had to reach. `None` while any solution will do.
    pub bound: Option<Decimal>,
    /// Each calls the oracle once.
    pub iterations: u64,
    /// That of the board that it measured, if this is a solution that reaches the bound.
    pub objective: Option<Decimal>,
}

/// 1, and then a fifth more each time, rounded up.
pub fn ceilings() -> impl Iterator<Item = u64> + Send {
    iter::successors(Some(1.0_f64), |ceiling| Some(ceiling * 1.2)).map(|it| it.ceil() as u64)
}

/// The ceilings from `first` on, until the last rounds have all but ruled out a solution of a search
/// that is scheduled for the least share that one could have.
pub fn ceilings_to_the_end(
    first: u64,
    compiled: &Compiled,
    final_rounds: usize,
) -> impl Iterator<Item = u64> + Send + use<> {
    let least_share = &compiled.start().expect("the options set no iterations").share;
    let greatest = (&least_share.whole / &least_share.part).sqrt() + 1u32;
    let greatest = greatest.to_u64().unwrap_or(u64::MAX);
    let growing = ceilings().skip_while(move |&it| it < first).take_while(move |&it| it < greatest);
    growing.chain(iter::repeat_n(greatest, final_rounds))
}

/// The shot that was a solution, if one was, and its round's iterations.
type Found = Option<(Outcome, u64)>;

/// The rounds so far, over any number of circuits.
pub struct Rounds<'a> {
    options: &'a SolveOptions,
    watch: &'a dyn Watch,
    random: ChaCha8Rng,
    work_left: Duration,
    /// The simulator that was tried last.
    pub method: Method,
    pub taken: Vec<Round>,
}

impl<'a> Rounds<'a> {
    pub fn new(options: &'a SolveOptions, watch: &'a dyn Watch) -> Self {
        let random = ChaCha8Rng::seed_from_u64(options.simulation.seed);
        Self {
            options,
            watch,
            random,
            work_left: TOTAL_WORK,
            method: Method::Folded,
            taken: vec![],
        }
    }

    pub fn oracle_calls(&self) -> BigUint {
        self.taken.iter().map(|round| round.iterations).sum()
    }

    /// Takes a round for each ceiling, until one measures a solution.
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error::Limit) if a round cannot be simulated.
    pub fn search(
        &mut self,
        mut compiled: Compiled,
        mut ceilings: impl Iterator<Item = u64> + Send,
    ) -> Result<Option<Solved>> {
        let header = compiled.header.clone();
        let decoder = Decoder::new(&header.puzzle, &header.layout);
        let folded = match self.options.method {
            Some(Method::Gates) => None,
            _ => self.by_folding(&mut compiled, &decoder, &mut ceilings)?,
        };
        // A search with nothing to choose has no gates that repeat, and so cannot be folded.
        let found = folded.map_or_else(|| self.by_gates(&mut compiled, &decoder, ceilings), Ok)?;
        Ok(found.map(|(outcome, iterations)| {
            compiled.reschedule(Schedule::plain(iterations));
            let board = outcome.board.clone().expect("a solution is a board");
            Solved { outcomes: vec![outcome], ..Solved::by_circuit(board, compiled, self.method) }
        }))
    }

    /// Fails as [`search`](Self::search) would at its first iteration, and takes no round.
    pub fn require_reach(&mut self, mut compiled: Compiled) -> Result<()> {
        compiled.reschedule(Schedule::plain(sim::Rounds::ITERATIONS));
        let (circuit, options) = (compiled.read_back(self.watch)?, self.simulation(Method::Folded));
        let work = sim::rounds(&circuit, &options, self.watch, |folded| folded.work())?;
        work.map_or(Ok(()), |work| self.affordable(work).map(drop))
    }

    /// One folding serves all the rounds of a circuit.
    fn by_folding(
        &mut self,
        compiled: &mut Compiled,
        decoder: &Decoder,
        ceilings: impl Iterator<Item = u64> + Send,
    ) -> Result<Option<Found>> {
        compiled.reschedule(Schedule::plain(sim::Rounds::ITERATIONS));
        let (options, watch) = (self.simulation(Method::Folded), self.watch);
        sim::rounds(&compiled.read_back(watch)?, &options, watch, |mut folded| {
            let is_quick = folded.work().is_ok_and(|work| work <= QUICK_WORK);
            let plain = iter::repeat_n(1, if is_quick { 0 } else { PLAIN_ROUNDS });
            let mut is_paid = false;
            self.take(decoder, plain.chain(ceilings), |rounds, iterations| {
                if iterations > 0 && !std::mem::replace(&mut is_paid, true) {
                    rounds.work_left -= rounds.affordable(folded.work()?)?;
                }
                folded.shot(iterations)
            })
        })
    }

    fn by_gates(
        &mut self,
        compiled: &mut Compiled,
        decoder: &Decoder,
        ceilings: impl Iterator<Item = u64>,
    ) -> Result<Found> {
        self.take(decoder, ceilings, |rounds, iterations| {
            compiled.reschedule(Schedule::plain(iterations));
            let (options, watch) = (rounds.simulation(Method::Gates), rounds.watch);
            let run = method::run(&compiled.read_back(watch)?, &options, watch)?;
            Ok(run.counts.into_iter().next().expect("there is one shot").0)
        })
    }

    fn take(
        &mut self,
        decoder: &Decoder,
        ceilings: impl Iterator<Item = u64>,
        mut shot: impl FnMut(&mut Self, u64) -> Result<String>,
    ) -> Result<Found> {
        for ceiling in ceilings {
            let iterations = self.random.random_range(0..ceiling);
            let key = shot(self, iterations)?;
            let outcome = decoder.outcomes(&Counts(vec![(key, 1)]))?.swap_remove(0);
            let objective = outcome.objective.filter(|_| outcome.valid);
            self.taken.push(Round { bound: decoder.puzzle.bound(), iterations, objective });
            if outcome.valid {
                return Ok(Some((outcome, iterations)));
            }
        }
        Ok(None)
    }

    fn simulation(&mut self, method: Method) -> sim::Options {
        self.method = method;
        sim::Options {
            method: method.simulator(),
            shots: 1,
            seed: self.random.random(),
            max_work: self.allowance().map(method::with_overrun),
            ..self.options.simulation.clone()
        }
    }

    /// What one circuit may be forecast to take. A method that was named has only its own limits.
    fn allowance(&self) -> Option<Duration> {
        match self.options {
            SolveOptions { method: Some(_), .. } => None,
            options if options.requires_circuit() => Some(self.work_left),
            _ => Some(self.work_left.min(FOLDED_WORK)),
        }
    }

    /// What this work takes from the total, if it is within the allowance.
    fn affordable(&self, work: Duration) -> Result<Duration> {
        match self.allowance() {
            Some(allowed) if work > allowed => Err(method::too_slow(work)),
            _ => Ok(work.min(self.work_left)),
        }
    }
}

/// The chance that [`FINAL_ROUNDS`] find a solution, at the least and rounded down.
pub fn certainty() -> String {
    format!("{}%", (1e4 * (1.0 - 0.75_f64.powi(FINAL_ROUNDS as i32))).floor() / 100.0)
}

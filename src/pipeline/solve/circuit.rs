//! A board from a search that is scheduled for its solutions: simulated, or else proved.

use std::time::Duration;

use clap::ValueEnum;
use itertools::Itertools;

use super::method::{self, Method, Skipped, unless_skipped};
use super::{SolveOptions, Solved, out_of_reach};
use crate::message::{message, option};
use crate::pipeline::choice::counted_share;
use crate::pipeline::decode::{Decoder, best_solution, key};
use crate::pipeline::solution_count::SolutionCount;
use crate::pipeline::subject::Subject;
use crate::pipeline::verify::{Examination, PROOF_TIME};
use crate::pipeline::{Compiled, Counts, Finding};
use crate::puzzle::Board;
use crate::start_probability::Basis;
use crate::synth::Encoding;
use crate::{Error, Result, Watch, sim};

/// How long a proof may take while the native solver is still to come.
const QUICK_PROOF_TIME: Duration = Duration::from_secs(3);

/// No simulation of an even start gets through more candidates, and a forecast would take longer
/// than the proof.
const MAX_SIMULATED_BITS: u64 = 40;

/// The simulator looks each of these up among all its leaves, so it is asked about only so many.
const MAX_PROBES: u32 = 1024;

/// `None` if no method gave a board, and `skipped` then says why. `native_board` is used only by
/// the method `proof`.
pub(super) fn solve(
    subject: &Subject,
    options: &SolveOptions,
    native_board: &Board,
    skipped: &mut Vec<Skipped>,
    watch: &dyn Watch,
) -> Result<Option<Solved>> {
    let count = subject.count.as_ref().expect("the native solver went first");
    let ranked = (options.require_quick_size(&subject.puzzle.model()))
        .and_then(|()| Compiled::ranked(subject, &options.circuit, watch));
    let ranked = match ranked {
        Err(Error::Limit(cause)) if options.method.is_none() => {
            let skip = |&method| Skipped { method, reason: cause.to_string() };
            skipped.extend(Method::value_variants().iter().map(skip));
            return Ok(None);
        }
        ranked => ranked?,
    };
    let mut run = Run { options, count, skipped, watch };
    if options.method != Some(Method::Proof) {
        let solved = run.simulate(&ranked[0])?;
        if solved.is_some() || options.method.is_some() {
            return Ok(solved);
        }
    }
    // A tree's proof may have to visit its leaves, as the simulator could not. That of `choices`
    // never does.
    let is_provable = |it: &&Compiled| it.encoding != Encoding::Tree && !it.lacks_schedule;
    let compiled = ranked.iter().find_or_first(is_provable).expect("one was built");
    let proved = run.prove(compiled, native_board);
    unless_skipped(Method::Proof, proved, run.skipped)
}

struct Run<'a> {
    options: &'a SolveOptions,
    count: &'a SolutionCount,
    skipped: &'a mut Vec<Skipped>,
    watch: &'a dyn Watch,
}

impl Run<'_> {
    fn simulate(&mut self, compiled: &Compiled) -> Result<Option<Solved>> {
        let (count, layout) = (self.count, &compiled.header.layout);
        // These are only looked up in the result, and have no part in the run.
        let is_probed = count.is_listed() && count.seen() <= MAX_PROBES.into();
        let solutions = count.solutions().take_while(|_| is_probed);
        let probes = solutions.filter_map(|values| layout.encode(&values)).map(|bits| key(&bits));
        let options = sim::Options { probes: probes.collect(), ..self.options.simulation.clone() };
        let Some(run) = self.run_simulator(compiled, options)? else { return Ok(None) };

        let outcomes = Decoder::new(compiled.puzzle(), layout).outcomes(&Counts(run.counts))?;
        let Some(board) =
            best_solution(compiled.puzzle(), &outcomes).and_then(|it| it.board.clone())
        else {
            if self.options.sets_schedule() {
                return Err(no_shot_gave_a_solution());
            }
            let reason = "no shot gave a solution".into();
            self.skipped.push(Skipped { method: run.method.into(), reason });
            return Ok(None);
        };
        let success_probability = match is_probed {
            true => Some(run.probed.iter().sum::<f64>().min(1.0)),
            false => self.success_by_formula(compiled)?,
        };
        let solved = Solved::by_circuit(board, compiled.clone(), run.method.into());
        Ok(Some(Solved { success_probability, outcomes, ..solved }))
    }

    fn run_simulator(
        &mut self,
        compiled: &Compiled,
        options: sim::Options,
    ) -> Result<Option<sim::Outcome>> {
        if let Some(method) = self.options.method {
            let options = sim::Options { method: method.simulator(), ..options };
            let run = method::run(&compiled.read_back(self.watch)?, &options, self.watch);
            return run.map(Some).map_err(|error| match error {
                Error::Limit(cause) => out_of_reach(cause),
                other => other,
            });
        }
        let bits = compiled.header.layout.search_space().bits();
        let circuit = if compiled.encoding != Encoding::Tree && bits > MAX_SIMULATED_BITS {
            Err(Error::limit(format!("there are 2^{MAX_SIMULATED_BITS} candidates or more")))
        } else {
            compiled.read_back(self.watch)
        };
        match circuit {
            Err(Error::Limit(cause)) => {
                let skip = |method| Skipped { method, reason: cause.to_string() };
                self.skipped.extend([Method::Gates, Method::Folded].map(skip));
                Ok(None)
            }
            circuit => {
                let options = sim::Options { method: None, ..options };
                method::simulate(&circuit?, &options, self.skipped, self.watch)
            }
        }
    }

    fn success_by_formula(&self, compiled: &Compiled) -> Result<Option<f64>> {
        if compiled.start().is_some_and(|start| start.basis != Basis::Assumed) {
            return Ok(compiled.success_probability());
        }
        let share = counted_share(compiled.search(), compiled.encoding, self.count, self.watch)?;
        Ok(share.and_then(|share| compiled.success_from(&share)))
    }

    fn prove(&self, compiled: &Compiled, native_board: &Board) -> Result<Solved> {
        let time = if self.options.requires_circuit() { PROOF_TIME } else { QUICK_PROOF_TIME };
        let count = || Ok(self.count.exact());
        let circuit = compiled.read_back(self.watch)?;
        match Examination::new(&compiled.header, time).run(&circuit, count, self.watch)? {
            Finding::Proved { success_probability, .. } => {
                let success_probability =
                    success_probability.or(self.success_by_formula(compiled)?);
                let solved =
                    Solved::by_circuit(native_board.clone(), compiled.clone(), Method::Proof);
                Ok(Solved { success_probability, ..solved })
            }
            Finding::Consistent { reason, .. } | Finding::Undecided { reason, .. } => {
                Err(Error::limit(reason))
            }
            Finding::Wrong { reason, .. } => Err(Error::Miscompiled(reason)),
        }
    }
}

fn no_shot_gave_a_solution() -> Error {
    Error::limit(message!(
        "no shot gave a solution; leave out ",
        option("iterations"),
        ", ",
        option("solutions"),
        " and ",
        option("start_probability"),
        ", take more ",
        option("shots"),
        ", or use ",
        option("backend").is("native")
    ))
}

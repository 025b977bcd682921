//! Proves that ops apply one phase to exactly the solutions, and change nothing else.
//!
//! The ops are [traced](trace) into a [`graph`], from which the marking condition can be read, and
//! [`logic`] compares that with the model. If it cannot, [`probes`] look for a counterexample, and
//! if few candidates are left in doubt, all of those are tried.

mod condition;
pub mod graph;
mod probes;
mod trace;
mod trial;

use itertools::Itertools;
use num_bigint::BigUint;

use self::condition::Condition;
use self::trace::{Marked, Trace};
use self::trial::{Runner, Trial};
use super::logic::{self, Comparison};
use super::op::Op;
use super::phase::{Phase, Precision};
use super::space::Candidate;
use super::{Check, Context, Method, candidates};
use crate::circuit::Qubit;

/// How many candidates times ops are spent on each kind of probe, and on trying every candidate.
/// A trace runs this many times faster than a simulation.
const PROBE_WORK: usize = 1 << 25;
const EXHAUSTIVE_WORK: usize = 1 << 29;
const TRACE_SPEEDUP: usize = 1 << 8;

/// The most candidates that are all tried.
const MAX_EXHAUSTIVE: usize = 1 << 22;

/// How often a condition is restated, at most.
const MAX_RESTATEMENTS: usize = 16;

/// The most random candidates that are tried.
const MAX_RANDOM: usize = 1 << 14;

pub enum Outcome {
    /// The phase is relative to the unmarked candidates, and `None` if all or none are marked.
    Proved {
        method: Method,
        phase: Option<Phase>,
    },
    Refuted(Defect, Candidate),
    Undecided(String),
}

/// What the ops do wrong on one candidate.
pub enum Defect {
    Changes(Qubit),
    Branches,
    /// It is a solution, and gets no phase.
    Misses,
    /// It is no solution, and gets this phase.
    Marks(Phase),
    /// It is a solution, and its phase differs by this from another solution's.
    Uneven(Phase),
}

/// Why the symbolic proof failed, and which of the model's constraints the ops may not enforce.
struct Gap {
    reason: String,
    suspects: Vec<usize>,
    /// For each register, the codes beyond which the ops are proved right, if it got that far.
    doubtful: Option<Vec<Vec<usize>>>,
}

pub fn prove(ops: &[Op], context: &Context) -> Check<Outcome> {
    let space = context.space;
    let mut trace = Trace::of(ops, space.width());
    let mut trial = Trial::new(context);
    let solutions = probes::solutions(context);
    let opening = solutions.iter().cloned().chain(probes::random(space)).take(64);
    let runner = trace.as_ref().map_or(Runner::Simulated(ops), Runner::Traced);
    if let Some((defect, candidate)) = trial.run(runner, opening)? {
        return Ok(Outcome::Refuted(defect, candidate));
    }

    let gap = match &mut trace {
        Some(trace) => match symbolic(ops, trace, trial.plain.as_ref(), context)? {
            Ok(phase) => return Ok(Outcome::Proved { method: Method::Symbolic, phase }),
            Err(gap) => gap,
        },
        None => Gap::new("some gates make superpositions, which the proof cannot follow"),
    };

    let (runner, cost) = match &trace {
        Some(trace) => (Runner::Traced(trace), ops.len() / TRACE_SPEEDUP + 1),
        None => (Runner::Simulated(ops), ops.len()),
    };
    let can_conclude = trace.is_some() || context.precision == Precision::Rounded;
    let is_small = |size| size <= BigUint::from(MAX_EXHAUSTIVE.min(EXHAUSTIVE_WORK / cost));
    let (method, codes) = match gap.doubtful {
        Some(codes) if !is_small(space.size()) => (Method::Symbolic, codes),
        _ => (Method::Exhaustive, space.codes()),
    };
    let near = solutions.iter().flat_map(|solution| probes::neighbours(space, solution));
    let mut defect = trial.run(runner, near.take(PROBE_WORK / cost))?;
    if defect.is_none() && can_conclude && is_small(codes.iter().map(Vec::len).product()) {
        return Ok(match trial.run(runner, codes.into_iter().multi_cartesian_product())? {
            Some((defect, candidate)) => Outcome::Refuted(defect, candidate),
            None => Outcome::Proved { method, phase: trial.phase() },
        });
    }
    if defect.is_none() {
        defect =
            trial.run(runner, probes::random(space).take(MAX_RANDOM.min(PROBE_WORK / cost)))?;
    }
    let singly = gap.suspects.iter().map(std::slice::from_ref);
    for dropped in [&[][..], &gap.suspects].into_iter().chain(singly) {
        if defect.is_none() {
            let relaxed = probes::relaxed(context, |constraint| dropped.contains(&constraint))?;
            defect = trial.run(runner, relaxed.into_iter().take(PROBE_WORK / cost))?;
        }
    }
    Ok(match defect {
        Some((defect, candidate)) => Outcome::Refuted(defect, candidate),
        None => Outcome::Undecided(gap.reason + ", though no candidate that was tried goes wrong"),
    })
}

impl Gap {
    fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), suspects: vec![], doubtful: None }
    }
}

/// The phase, given the `plain` one of some candidate that is no solution.
fn symbolic(
    ops: &[Op],
    trace: &mut Trace,
    plain: Option<&Phase>,
    context: &Context,
) -> Check<Result<Option<Phase>, Gap>> {
    let Context { space, precision, watch, .. } = *context;
    if let Some(&(qubit, _)) = trace.changes.first() {
        return Ok(Err(Gap::new(format!(
            "the gates on {} do not cancel",
            space.qubit_name(qubit)
        ))));
    }
    let (comparison, phase) = match plain.and_then(|plain| trace.marked(plain, precision)) {
        None => return Ok(Err(Gap::new("the phases do not add up to one controlled phase"))),
        Some(Marked::Nowhere) => (Comparison::Never, None),
        Some(Marked::Where(condition, phase)) => (compare(*condition, ops, context)?, Some(phase)),
    };
    Ok(match comparison {
        Comparison::Equal => Ok(phase),
        Comparison::Never => match candidates::any_solution(space.model, watch)? {
            None => Ok(None),
            Some(_) => Err(Gap::new("no candidate is marked")),
        },
        Comparison::TooLarge => Err(Gap::new("a check is too large to compare with the rules")),
        Comparison::Unmatched { unenforced, codes, .. } => {
            let first = unenforced.first().map(|&index| &space.model.constraints()[index]);
            let reason = match first.map(|rule| space.model.describe(rule)) {
                Some(rule) => format!("no check was found for the rule `{rule}`"),
                None => "the checks could not be matched with the puzzle's rules".into(),
            };
            Err(Gap { reason, suspects: unenforced, doubtful: Some(codes) })
        }
    })
}

/// Compares the condition with the rules, and restates it for as long as that uncovers more checks.
fn compare(mut condition: Condition, ops: &[Op], context: &Context) -> Check<Comparison> {
    let Context { space, watch, .. } = *context;
    let mut comparison = logic::compare(&condition.graph, &condition.conjuncts, space, watch)?;
    for _ in 0..MAX_RESTATEMENTS {
        let Comparison::Unmatched { required, .. } = &comparison else { break };
        let restated = condition.restate(ops, space.width(), |literal| required.value(literal));
        match restated.filter(|new| new.conjuncts.len() > condition.conjuncts.len()) {
            Some(restated) => condition = restated,
            None => break,
        }
        comparison = logic::compare(&condition.graph, &condition.conjuncts, space, watch)?;
    }
    Ok(comparison)
}

//! How to solve a puzzle, as users ask for it.

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Method;
use crate::message::{message, option};
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::{CompileOptions, Error, Part, Result, sim};

/// The circuits of a larger model take many seconds to build, and no method is quick on them. This
/// counts each variable once, and again for each constraint that names it.
const MAX_QUICK_SIZE: usize = 100_000;

/// What solves a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// The compiled circuit, by one of the methods.
    Quantum,
    /// Classical search.
    Native,
}

/// How to solve a puzzle.
#[derive(Clone, Debug, Default, Args)]
#[command(mut_args = |arg| match arg.get_id().as_str() {
    "part" | "controlled" => arg.hide(true),
    _ => arg,
})]
pub struct SolveOptions {
    /// What solves it. By default quantum, and native for IQ Digits or where no circuit is in reach.
    #[arg(long)]
    pub backend: Option<Backend>,
    /// How the circuit's result is found. By default, the first that is forecast to be quick.
    #[arg(long)]
    pub method: Option<Method>,
    /// List every solution, or every best one, natively.
    #[arg(long)]
    pub all: bool,
    /// Search without the native solver: try growing random numbers of iterations.
    #[arg(long)]
    pub blind: bool,
    /// The circuit of the quantum back end.
    #[command(flatten)]
    pub circuit: CompileOptions,
    /// The shots, seed, threads and memory of a simulation.
    #[command(flatten)]
    pub simulation: sim::Options,
}

impl SolveOptions {
    pub(super) fn backend(&self, puzzle: &Puzzle) -> Result<Backend> {
        let wants_native = self.all || self.backend == Some(Backend::Native);
        let wants_quantum = self.requires_circuit();
        if self.blind && (wants_native || self.method == Some(Method::Proof)) {
            return Err(Error::usage(message!(
                option("blind"),
                " does without the native solver, so it goes with none of ",
                option("all"),
                ", ",
                option("backend").is("native"),
                " and ",
                option("method").is("proof")
            )));
        }
        if self.blind && self.sets_schedule() {
            return Err(Error::usage(message!(
                option("blind"),
                " picks its own numbers of iterations; leave out ",
                option("iterations"),
                ", ",
                option("solutions"),
                " and ",
                option("start_probability")
            )));
        }
        match (wants_native, wants_quantum, puzzle) {
            (true, true, _) => Err(Error::usage(message!(
                option("all"),
                " and ",
                option("backend").is("native"),
                " use no circuit, so they go with neither ",
                option("method"),
                " nor ",
                option("backend").is("quantum")
            ))),
            (true, _, _) | (_, false, Puzzle::Digits(_)) => Ok(Backend::Native),
            _ if self.circuit.part != Part::Search || self.circuit.controlled => {
                Err(Error::usage("a part of a search measures nothing, so it cannot solve"))
            }
            _ => Ok(Backend::Quantum),
        }
    }

    /// Whether the native solver may not stand in for a circuit.
    pub(super) fn requires_circuit(&self) -> bool {
        self.method.is_some() || self.backend == Some(Backend::Quantum) || self.blind
    }

    /// Whether an objective is to be optimised, and no one search was asked for.
    pub(crate) fn climbs(&self) -> bool {
        let is_one_search = self.sets_schedule() || self.method == Some(Method::Proof);
        !(self.all || is_one_search || self.circuit.bound.is_some())
    }

    pub(super) fn require_quick_size(&self, model: &Model) -> Result<()> {
        let mentions = model.constraints().iter().map(|constraint| constraint.variables().len());
        let size = model.variables().len() + mentions.sum::<usize>();
        match size > MAX_QUICK_SIZE && !self.requires_circuit() {
            true => Err(Error::limit("the problem is too large to compile quickly")),
            false => Ok(()),
        }
    }

    /// Whether the number of iterations follows from them, and not from the solutions.
    pub(super) fn sets_schedule(&self) -> bool {
        let CompileOptions { iterations, solutions, start_probability, .. } = &self.circuit;
        iterations.is_some() || solutions.is_some() || start_probability.is_some()
    }
}

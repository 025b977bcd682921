//! How to solve a puzzle, as users ask for it.

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Method;
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::{CompileOptions, Error, Part, Result, sim};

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
    /// List every solution, natively.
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
        let wants_quantum =
            self.method.is_some() || self.backend == Some(Backend::Quantum) || self.blind;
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

    /// Whether the number of iterations follows from them, and not from the solutions.
    pub(super) fn sets_schedule(&self) -> bool {
        let CompileOptions { iterations, solutions, start_probability, .. } = &self.circuit;
        iterations.is_some() || solutions.is_some() || start_probability.is_some()
    }
}

//! A puzzle to its solution, by the circuit or by the native solver.

use std::time::Duration;

use clap::{Args, ValueEnum};
use num_bigint::BigUint;
use serde::Serialize;

use super::census::{COUNTING_TIME, Census, OPTIONAL_COUNTING_TIME, SEARCH_TIME, listable};
use super::decode::{Decoder, key};
use super::estimate::optional_number;
use super::header::Header;
use super::verify::{Examination, PROOF_TIME};
use super::{CompileOptions, Compiled, Counts, Finding, Outcome, blind};
use crate::circuit::Circuit;
use crate::message::{message, option};
use crate::puzzle::{Board, Puzzle};
use crate::qasm::{self, Style};
use crate::synth::Encoding;
use crate::{Error, Message, Result, Watch, sim};

/// A method is chosen if it is forecast to need no longer than this.
const GATES_TIME: Duration = Duration::from_secs(1);
const FOLDED_TIME: Duration = Duration::from_secs(10);

/// No simulation of an even start gets through more candidates, and a forecast would take longer than the proof.
const MAX_FORECAST_BITS: u64 = 40;

/// What solves a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// The compiled circuit, by one of the methods.
    Quantum,
    /// Classical search.
    Native,
}

/// How to know what a circuit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Simulate every gate on every non-zero amplitude.
    Gates,
    /// Simulate the oracle once on every candidate or leaf, and all iterations in the plane they span.
    Folded,
    /// Prove that the circuit finds exactly the solutions, and take them from the native solver.
    /// This is no simulation.
    Proof,
}

impl Method {
    fn simulator(self) -> Option<sim::Method> {
        match self {
            Self::Gates => Some(sim::Method::Gates),
            Self::Folded => Some(sim::Method::Folded),
            Self::Proof => None,
        }
    }
}

impl From<sim::Method> for Method {
    fn from(method: sim::Method) -> Self {
        match method {
            sim::Method::Gates => Self::Gates,
            sim::Method::Folded => Self::Folded,
        }
    }
}

/// How to solve a puzzle.
#[derive(Clone, Debug, Default, Args)]
#[command(mut_args = |arg| if arg.get_id() == "oracle_only" { arg.hide(true) } else { arg })]
pub struct SolveOptions {
    /// What solves it. By default quantum, but native for IQ Digits unless a method is given.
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

/// A solved puzzle. It serialises as the JSON of `qcage solve`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solved {
    /// What solved it.
    pub backend: Backend,
    /// The one that the circuit has. `None` for the native back end.
    pub encoding: Option<Encoding>,
    /// `None` for the native back end.
    pub method: Option<Method>,
    /// One board, checked against the rules, or all if they were asked for.
    pub solutions: Vec<Board>,
    /// By the native solver. `None` if it was not asked, or could not count them in time.
    pub solution_count: Option<u64>,
    /// A lower bound that is known even then.
    pub solutions_seen: u64,
    /// The chance that one shot measures a solution on a machine without noise, as simulated or as
    /// proved.
    pub success_probability: Option<f64>,
    /// How often a blind search called the oracle, over all its rounds. `None` for any other.
    #[serde(serialize_with = "optional_number")]
    pub oracle_calls: Option<BigUint>,
    /// The simulated shots, most frequent first.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
    /// The circuit of the quantum back end.
    #[serde(skip)]
    pub compiled: Option<Compiled>,
}

/// Solves a puzzle. The quantum back end works from the OpenQASM text that
/// [`compile`](crate::compile) would write, read back in.
///
/// # Errors
/// [`Error::NoSolution`] names the clues that conflict. [`Error::Limit`] means that the method is
/// out of reach, or that no shot gave a solution.
pub fn solve(puzzle: &Puzzle, options: &SolveOptions, watch: &dyn Watch) -> Result<Solved> {
    match options.backend(puzzle)? {
        Backend::Native => {
            let take = if options.all { Census::list_all } else { Census::settle_uniqueness };
            solve_natively(puzzle, take(puzzle, watch)?, watch)
        }
        Backend::Quantum if options.blind => solve_blindly(puzzle, options, watch),
        Backend::Quantum => solve_by_circuit(puzzle, options, watch),
    }
}

impl SolveOptions {
    fn backend(&self, puzzle: &Puzzle) -> Result<Backend> {
        let CompileOptions { iterations, solutions, oracle_only, .. } = &self.circuit;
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
        if self.blind && (iterations.is_some() || solutions.is_some()) {
            return Err(Error::usage(message!(
                option("blind"),
                " picks its own numbers of iterations; leave out ",
                option("iterations"),
                " and ",
                option("solutions")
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
            _ if *oracle_only => {
                Err(Error::usage("an oracle alone measures nothing, so it cannot solve"))
            }
            _ => Ok(Backend::Quantum),
        }
    }
}

impl Solved {
    fn new(backend: Backend, solutions: Vec<Board>, census: &Census) -> Self {
        Self {
            backend,
            encoding: None,
            method: None,
            solutions,
            solution_count: census.count(),
            solutions_seen: census.seen.max(1),
            success_probability: None,
            oracle_calls: None,
            outcomes: vec![],
            compiled: None,
        }
    }
}

/// A solution from the native solver, which does not go on to count the others.
pub(crate) fn any_solution(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Board> {
    Ok(solve_natively(puzzle, Census::find_one(puzzle, watch)?, watch)?.solutions.swap_remove(0))
}

fn solve_natively(puzzle: &Puzzle, census: Census, watch: &dyn Watch) -> Result<Solved> {
    let census = census.refuse_if_unsolvable(puzzle, watch)?;
    if census.found.is_empty() {
        return Err(Error::limit(format!(
            "the native solver found no solution in {} s, and did not rule one out; add clues",
            SEARCH_TIME.as_secs()
        )));
    }
    Ok(Solved::new(Backend::Native, census.boards(puzzle), &census))
}

fn solve_blindly(puzzle: &Puzzle, options: &SolveOptions, watch: &dyn Watch) -> Result<Solved> {
    let method = options.method.and_then(Method::simulator);
    let simulation = sim::Options { method, ..options.simulation.clone() };
    let blind::Hit { compiled, method, outcome, oracle_calls } =
        blind::search(puzzle, &options.circuit, &simulation, watch)?;
    Ok(Solved {
        backend: Backend::Quantum,
        encoding: Some(compiled.encoding),
        method: Some(method.into()),
        solutions: outcome.board.iter().cloned().collect(),
        solution_count: None,
        solutions_seen: 1,
        success_probability: None,
        oracle_calls: Some(oracle_calls),
        outcomes: vec![outcome],
        compiled: Some(compiled),
    })
}

fn solve_by_circuit(puzzle: &Puzzle, options: &SolveOptions, watch: &dyn Watch) -> Result<Solved> {
    let time =
        if options.circuit.goal()?.is_some() { OPTIONAL_COUNTING_TIME } else { COUNTING_TIME };
    let census =
        Census::take(puzzle, listable(puzzle), time, watch)?.refuse_if_unsolvable(puzzle, watch)?;
    let build = |options: &CompileOptions| {
        let compiled = Compiled::build(puzzle, options, Some(&census), watch)?;
        let circuit = qasm::read(&compiled.qasm(Style::Blocks)?, None, watch)?;
        Ok::<_, Error>((compiled, circuit))
    };
    let (mut compiled, mut circuit) = build(&options.circuit)?;
    let is_tree = compiled.encoding == Encoding::Tree;
    let is_vast = !is_tree && compiled.header.layout.search_space().bits() > MAX_FORECAST_BITS;
    let method = options.method.or(is_vast.then_some(Method::Proof));
    let method = method.unwrap_or_else(|| quickest(&circuit, &options.simulation));
    // A tree is proved leaf by leaf, as it is simulated. The proof of `choices` has no such limit.
    if method == Method::Proof && is_tree && options.circuit.encoding == Encoding::Auto {
        match build(&CompileOptions { encoding: Encoding::Choices, ..options.circuit.clone() }) {
            Err(Error::TooFewQubits { .. }) => {}
            built => (compiled, circuit) = built?,
        }
    }

    let run = Run { compiled: &compiled, circuit: &circuit, census: &census, watch };
    let solved = match method.simulator() {
        Some(simulator) => run.simulate(simulator, &options.simulation),
        None => run.prove(),
    }?;
    let encoding = Some(compiled.encoding);
    Ok(Solved { encoding, method: Some(method), compiled: Some(compiled), ..solved })
}

fn quickest(circuit: &Circuit, options: &sim::Options) -> Method {
    match sim::forecast(circuit, options) {
        sim::Forecast { gates: Some(time), .. } if time <= GATES_TIME => Method::Gates,
        sim::Forecast { folded: Some(time), .. } if time <= FOLDED_TIME => Method::Folded,
        _ => Method::Proof,
    }
}

/// A circuit that has been written and read back, ready for either kind of method.
struct Run<'a> {
    compiled: &'a Compiled,
    circuit: &'a Circuit,
    census: &'a Census,
    watch: &'a dyn Watch,
}

impl Run<'_> {
    fn simulate(&self, method: sim::Method, options: &sim::Options) -> Result<Solved> {
        let Header { puzzle, layout, .. } = &self.compiled.header;
        // These are only looked up in the result, and have no part in the run.
        let solutions = self.census.found.iter().filter_map(|values| layout.encode(values));
        let probes = solutions.map(|bits| key(&bits)).collect();
        let options = sim::Options { method: Some(method), probes, ..options.clone() };
        let run = sim::run(self.circuit, &options, self.watch).map_err(|error| match error {
            Error::Limit(cause) | Error::Usage(cause) => out_of_reach(cause),
            other => other,
        })?;
        let outcomes = Decoder::new(puzzle, layout).outcomes(&Counts(run.counts))?;
        let Some(best) = outcomes.iter().find(|it| it.valid).and_then(|it| it.board.clone()) else {
            return Err(Error::limit(message!(
                "no shot gave a solution; leave out ",
                option("iterations"),
                " and ",
                option("solutions"),
                ", take more ",
                option("shots"),
                ", or use ",
                option("backend").is("native")
            )));
        };
        let has_all = self.census.has_all();
        let success_probability = has_all.then(|| run.probed.iter().sum::<f64>().min(1.0));
        let solved = Solved::new(Backend::Quantum, vec![best], self.census);
        Ok(Solved { success_probability, outcomes, ..solved })
    }

    fn prove(&self) -> Result<Solved> {
        let header = &self.compiled.header;
        let Some(values) = self.census.found.first() else {
            return Err(out_of_reach("the native solver did not name a solution in time"));
        };
        match Examination::new(header, PROOF_TIME).run(
            self.circuit,
            || Ok(self.census.count()),
            self.watch,
        )? {
            Finding::Proved { success_probability, .. } => {
                let solutions = vec![header.puzzle.board(values)];
                let solved = Solved::new(Backend::Quantum, solutions, self.census);
                Ok(Solved { success_probability, ..solved })
            }
            Finding::Consistent { reason, .. } | Finding::Undecided { reason, .. } => {
                Err(out_of_reach(format!("the circuit could not be proved: {reason}")))
            }
            Finding::Wrong { reason, .. } => Err(out_of_reach(format!(
                "the compiled circuit is wrong, which is a bug in qcage: {reason}"
            ))),
        }
    }
}

fn out_of_reach(cause: impl Into<Message>) -> Error {
    let native = option("backend").is("native");
    Error::limit(message!(cause, "\n", native, " solves the puzzle without a circuit"))
}

//! The encodings side by side, each with the classical search that it is the square root of.

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::solution_count::{self, SolutionCount};
use super::subject::Subject;
use super::{CompileOptions, Compiled, Estimate};
use crate::circuit::resources;
use crate::grover::Share;
use crate::message::{message, option};
use crate::options::name_of;
use crate::puzzle::Puzzle;
use crate::start_probability::Basis;
use crate::synth::{Encoding, Search};
use crate::{Error, Result, Watch};

const ENCODINGS: [Encoding; 3] = [Encoding::Cells, Encoding::Choices, Encoding::Tree];

/// An encoding is worth a remark if it takes this many times fewer CX.
const REMARKABLE_SAVING: u32 = 10;

/// Only for a remark, no encoding is built whose constraints name variables more often than this. A
/// 9×9 is well below it, and a formula that takes seconds to plan look-ahead for is above.
const MAX_MENTIONS: usize = 500;

/// What each way to find a solution takes. It serialises as the JSON of `qcage estimate --compare`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Grover's search in each encoding, then the random tries of each, and last the native solver.
    pub rows: Vec<ComparisonRow>,
    /// The encodings that gave no circuit, each with the reason.
    pub left_out: Vec<(Encoding, Error)>,
}

/// A way to find a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SearchMethod {
    /// The circuit that `compile` writes. Its work is iterations.
    Grover,
    /// Classical: check random candidates until one passes. Its work is the mean number of them.
    Guesses,
    /// Classical: run down the tree until a run ends on a solution. Its work is the mean number of runs.
    Restarts,
    /// Classical: the native solver, up to its first solution. Its work is its own steps.
    Native,
}

/// One method in one encoding. A figure is `None` where it does not apply or is not known.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// How it searches.
    pub method: SearchMethod,
    /// `None` for the native solver.
    pub encoding: Option<Encoding>,
    /// What the work rests on. With a `bound`, it is the most that is needed.
    pub basis: Option<Basis>,
    /// The chance that one try, or the preparation alone, gives a solution.
    pub start_probability: Option<f64>,
    /// In the method's own unit. A mean is rounded to a whole number.
    pub work: Option<BigUint>,
    /// In all that work. A classical try computes the circuit's own ANDs once, and undoes none.
    pub toffoli: Option<BigUint>,
    /// The circuit, for Grover's search.
    pub estimate: Option<Estimate>,
}

/// Builds the search in every encoding, and works out what classical searches take.
///
/// # Errors
/// [`Error::Usage`] for options that suit only one encoding, and that of `choices` if no encoding
/// gives a circuit.
pub fn compare(puzzle: &Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Comparison> {
    if options.encoding != Encoding::Auto
        || options.start_probability.is_some()
        || options.goal()?.is_some()
    {
        return Err(Error::usage(message!(
            "a comparison has the whole search in every encoding, each with its own iterations; \
             leave out ",
            option("encoding"),
            ", ",
            option("iterations"),
            ", ",
            option("start_probability"),
            " and ",
            option("part")
        )));
    }
    let subject = Subject::new(puzzle, options, watch)?;
    let (mut circuits, mut failures) = (vec![], vec![]);
    for encoding in ENCODINGS {
        match in_encoding(&subject, options, encoding, watch) {
            Ok(compiled) => circuits.push(compiled),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => failures.push((encoding, error)),
        }
    }
    let Some(first) = circuits.first() else {
        return Err(failures.swap_remove(1).1);
    };
    let native = ComparisonRow::native(first.puzzle(), watch)?;
    let quantum = circuits.iter().map(ComparisonRow::grover);
    let rows = quantum.chain(circuits.iter().map(ComparisonRow::random_tries)).chain([native]);
    Ok(Comparison { rows: rows.collect(), left_out: failures })
}

/// As [`estimate`](crate::estimate), and also the cheapest other encoding if that saves much. The
/// others are built only where that is quick.
pub(crate) fn estimate_with_cheaper(
    puzzle: &Puzzle,
    options: &CompileOptions,
    watch: &dyn Watch,
) -> Result<(Estimate, Option<Estimate>)> {
    let subject = Subject::new(puzzle, options, watch)?;
    let own = Compiled::ranked(&subject, options, watch)?.swap_remove(0).estimate();
    let mentions: usize = puzzle.model().constraints().iter().map(|it| it.variables().len()).sum();
    // Without a list of the solutions, a tree would have to be sampled.
    let is_quick =
        mentions <= MAX_MENTIONS && subject.count.as_ref().is_some_and(SolutionCount::is_listed);
    let has_won = options.encoding == Encoding::Auto && own.encoding == Encoding::Tree;
    if !is_quick || has_won || !own.has_total() {
        return Ok((own, None));
    }
    let others = ENCODINGS.into_iter().filter(|&encoding| encoding != own.encoding);
    let cheaper = others
        .filter_map(|encoding| in_encoding(&subject, options, encoding, watch).ok())
        .map(|other| other.estimate())
        .filter(|other| other.has_total() && &other.total.cx * REMARKABLE_SAVING < own.total.cx)
        .min_by_key(|other| other.total.cx.clone());
    watch.checkpoint()?;
    Ok((own, cheaper))
}

fn in_encoding(
    subject: &Subject,
    options: &CompileOptions,
    encoding: Encoding,
    watch: &dyn Watch,
) -> Result<Compiled> {
    let lookahead = options.lookahead.filter(|_| encoding == Encoding::Tree);
    let near = options.near.clone().filter(|_| encoding == Encoding::Tree);
    let options = CompileOptions { encoding, lookahead, near, ..options.clone() };
    Ok(Compiled::ranked(subject, &options, watch)?.swap_remove(0))
}

impl ComparisonRow {
    fn new(method: SearchMethod, compiled: Option<&Compiled>) -> Self {
        let start = compiled.and_then(Compiled::start);
        Self {
            method,
            encoding: compiled.map(|compiled| compiled.encoding),
            basis: start.map(|start| start.basis),
            start_probability: start.and_then(|start| start.probability()),
            work: None,
            toffoli: None,
            estimate: None,
        }
    }

    fn grover(compiled: &Compiled) -> Self {
        let estimate = compiled.estimate();
        Self {
            work: estimate.iterations.clone(),
            toffoli: estimate.has_total().then(|| estimate.total.toffoli.clone()),
            estimate: Some(estimate),
            ..Self::new(SearchMethod::Grover, Some(compiled))
        }
    }

    /// Measuring the preparation alone is a classical algorithm, which takes 1/p tries on average.
    fn random_tries(compiled: &Compiled) -> Self {
        let method = match compiled.encoding {
            Encoding::Tree => SearchMethod::Restarts,
            _ => SearchMethod::Guesses,
        };
        let share = compiled.start().map(|start| &start.share).filter(|it| it.part > BigUint::ZERO);
        let mean = |each: BigUint| {
            share.map(|Share { part, whole }| (each * whole * 2u32 + part) / (part * 2u32))
        };
        Self {
            work: mean(1u32.into()),
            toffoli: mean(ands_of_a_try(compiled.search())),
            ..Self::new(method, Some(compiled))
        }
    }

    fn native(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Self> {
        let work = solution_count::steps_to_first(&puzzle.model(), watch)?.map(BigUint::from);
        let basis = work.is_some().then_some(Basis::Counted);
        Ok(Self { work, basis, ..Self::new(SearchMethod::Native, None) })
    }

    /// The circuit, if the cost of the whole of it is known.
    pub fn whole_circuit(&self) -> Option<&Estimate> {
        self.estimate.as_ref().filter(|estimate| estimate.has_total())
    }
}

impl SearchMethod {
    /// What its work is counted in, in the singular and the plural.
    pub(crate) fn unit(self) -> (&'static str, &'static str) {
        match self {
            Self::Grover => ("iteration", "iterations"),
            Self::Guesses | Self::Restarts => ("try", "tries"),
            Self::Native => ("step", "steps"),
        }
    }
}

/// Those of the preparation, of the oracle's computing half, and of joining its roots.
fn ands_of_a_try(search: &Search) -> BigUint {
    let gates = search.preparation.iter().chain(&search.oracle.compute);
    let gates = gates.map(|(gate, _)| gate.clone()).collect_vec();
    resources::of_gates(&gates).toffoli + search.oracle.roots.len().saturating_sub(1)
}

impl Serialize for ComparisonRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (estimate, whole) = (self.estimate.as_ref(), self.whole_circuit());
        let row = json!({
            "method": self.method,
            "encoding": self.encoding,
            "basis": self.basis,
            "start_probability": self.start_probability,
            "work": self.work.as_ref().map(BigUint::to_string),
            "unit": self.method.unit().1,
            "toffoli": self.toffoli.as_ref().map(BigUint::to_string),
            "qubits": estimate.map(|it| it.qubits),
            "cx": whole.map(|it| it.total.cx.to_string()),
            "t_total": whole.map(|it| it.t_total().to_string()),
            "success_probability": estimate.and_then(|it| it.success_probability),
        });
        row.serialize(serializer)
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let reasons = self.left_out.iter().map(|(of, error)| (name_of(of), error.to_string()));
        let left_out = Value::from_iter(reasons);
        json!({ "rows": self.rows, "left_out": left_out }).serialize(serializer)
    }
}

//! The resources of a compiled circuit.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::{Bound, CompileOptions, Compiled};
use crate::circuit::BlockId;
use crate::circuit::resources::{self, Cost, RotationCost};
use crate::grover::Part;
use crate::options::name_of;
use crate::puzzle::Puzzle;
use crate::start_probability::Basis;
use crate::synth::{Encoding, Operator, Stage};
use crate::{Result, Watch};

/// What a circuit costs, once it is expanded to CX and one-qubit gates. It serialises as the JSON
/// of `qcage estimate`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The whole search, or which of its operators.
    pub part: Part,
    /// What the search qubits stand for. It is the one that was taken, so never `auto`.
    pub encoding: Encoding,
    /// The most rounds of look-ahead before a coin. Only a tree has any.
    pub lookahead: usize,
    /// What a solution has to reach, if the problem has an objective.
    pub bound: Option<Bound>,
    /// The search qubits and the ancillas.
    pub qubits: usize,
    /// The qubits that hold a candidate.
    pub search_qubits: usize,
    /// The number of candidates.
    pub search_space: BigUint,
    /// As counted, or as assumed in the options.
    pub solution_count: Option<BigUint>,
    /// The native solver saw so many, if it was asked.
    pub solutions_seen: BigUint,
    /// The chance that the preparation alone measures a solution. `None` where that is not known.
    pub start_probability: Option<f64>,
    /// What the start probability rests on, and with it the iterations and the success.
    pub start_probability_basis: Option<Basis>,
    /// If it was sampled: the least and the most that it is, with 99.9% confidence.
    pub start_probability_interval: Option<[f64; 2]>,
    /// `None` for an operator alone, and for a search that is not [scheduled](Self::has_total).
    pub iterations: Option<BigUint>,
    /// On a machine without noise, if the start probability is right. `None` without that, or if it
    /// is only a bound.
    pub success_probability: Option<f64>,
    /// The least success over the interval of a sampled start probability.
    pub least_success_probability: Option<f64>,
    /// Each stage once, with the gates that undo it.
    pub stages: Vec<(&'static str, Cost)>,
    /// The preparation, which the diffuser also undoes and repeats. `None` for any other part.
    pub preparation: Option<Cost>,
    /// One call of the oracle.
    pub oracle: Cost,
    /// The oracle and the diffuser. `None` for a part that lacks either.
    pub iteration: Option<Cost>,
    /// The whole file, or without [a total](Self::has_total) the preparation and one iteration.
    pub total: Cost,
    /// The error that the whole file's rotations may add up to, once they are spelt in T gates.
    pub precision: f64,
}

/// What the circuit of [`compile`](crate::compile) costs. Where that fails for want of a schedule,
/// this still gives the cost of an iteration.
pub fn estimate(puzzle: &Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Estimate> {
    Ok(Compiled::best(puzzle, options, watch)?.estimate())
}

impl Compiled {
    /// What the circuit costs, and how likely it is to succeed.
    pub fn estimate(&self) -> Estimate {
        Estimate::of(self)
    }
}

impl Estimate {
    /// The default for [`precision`](Self::precision).
    pub const PRECISION: f64 = resources::PRECISION;

    /// Whether the cost of the whole file is known. It is not for a search of which no solution was
    /// found, or whose iterations are too many to work out.
    pub fn has_total(&self) -> bool {
        self.iterations.is_some() || self.part != Part::Search
    }

    /// What the whole file's rotations cost at the [`precision`](Self::precision).
    pub fn rotation_cost(&self) -> RotationCost {
        self.total.rotation_cost(self.precision)
    }

    /// All the T gates of the whole file, with those that spell its rotations.
    pub fn t_total(&self) -> BigUint {
        self.total.t_total(self.precision)
    }

    /// As Microsoft's resource estimator counts the file. It prices a `ccx` by itself, and sees any
    /// other AND as its T gates.
    fn logical_counts(&self) -> Value {
        let total = &self.total;
        json!({
            "numQubits": self.qubits,
            "tCount": number(&(&total.t - &total.exact_toffoli * 7_u8)),
            "rotationCount": number(&total.rotations),
            "rotationDepth": number(&total.rotation_depth),
            "cczCount": number(&total.exact_toffoli),
            "ccixCount": 0,
            "measurementCount": number(&total.measurements),
        })
    }

    fn of(compiled: &Compiled) -> Self {
        let Compiled { synthesis, solution_count, lacks_schedule, .. } = compiled;
        let interval = compiled.start().and_then(|start| start.interval);
        let circuit = &synthesis.circuit;
        let block = |name: &str| {
            let place = circuit.blocks.iter().position(|block| block.name == name)?;
            Some(resources::of_block(circuit, BlockId::new(place)))
        };
        let oracle =
            Operator { search: &synthesis.search, part: Part::Oracle, is_controlled: false };
        let search_space = synthesis.layout.search_space();
        let schedule = synthesis.schedule.as_ref();
        let stage =
            |(stage, gates): &(Stage, Vec<_>)| (stage_name(*stage), resources::of_gates(gates));
        Self {
            part: synthesis.part,
            encoding: compiled.encoding,
            lookahead: synthesis.search.lookahead,
            bound: compiled.bound,
            qubits: circuit.qubit_count(),
            search_qubits: synthesis.layout.width(),
            solution_count: solution_count.clone(),
            solutions_seen: compiled.solutions_seen.clone(),
            iterations: schedule.filter(|_| !lacks_schedule).map(|it| it.iterations.clone()),
            start_probability: compiled.start().and_then(|start| start.probability()),
            start_probability_basis: compiled.start().map(|start| start.basis),
            start_probability_interval: interval,
            least_success_probability: schedule
                .zip(interval)
                .map(|(it, ends)| it.least_success(ends)),
            success_probability: compiled.success_probability(),
            search_space,
            preparation: block("g_prepare"),
            stages: synthesis.stages().iter().map(stage).collect(),
            oracle: block("g_oracle").unwrap_or_else(|| resources::of_circuit(&oracle.circuit())),
            iteration: block("g_iteration"),
            total: resources::of_circuit(circuit),
            precision: Self::PRECISION,
        }
    }
}

pub(super) fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Preparation => "preparation",
        Stage::Openness => "open options",
        Stage::Coins => "coins",
        Stage::Claims => "claims",
        Stage::Ranges => "ranges",
        Stage::Constraints => "constraints",
        Stage::Cliques => "cliques",
        Stage::Cages => "cages",
        Stage::Lines => "lines",
        Stage::Packing => "packing",
        Stage::Sums => "sums",
        Stage::Conjunction => "final AND",
        Stage::Diffuser => "diffuser",
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stage = |(stage, cost): &(&str, Cost)| {
            let mut row = figures(cost, number);
            row["stage"] = (*stage).into();
            row
        };
        let if_known = |figure: Value| self.has_total().then_some(figure);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("encoding", &name_of(&self.encoding))?;
        map.serialize_entry("lookahead", &self.lookahead)?;
        map.serialize_entry("bound", &self.bound.map(|bound| bound.value))?;
        map.serialize_entry("bound_basis", &self.bound.map(|bound| bound.basis))?;
        map.serialize_entry("qubits", &self.qubits)?;
        map.serialize_entry("search_qubits", &self.search_qubits)?;
        map.serialize_entry("search_space", &decimal(&self.search_space))?;
        map.serialize_entry("solution_count", &self.solution_count.as_ref().map(number))?;
        map.serialize_entry("solutions_seen", &number(&self.solutions_seen))?;
        map.serialize_entry("start_probability", &self.start_probability)?;
        map.serialize_entry("start_probability_basis", &self.start_probability_basis)?;
        map.serialize_entry("start_probability_interval", &self.start_probability_interval)?;
        map.serialize_entry("iterations", &self.iterations.as_ref().map(decimal))?;
        map.serialize_entry("success_probability", &self.success_probability)?;
        map.serialize_entry("least_success_probability", &self.least_success_probability)?;
        let preparation = self.preparation.as_ref().map(|it| figures(it, number));
        map.serialize_entry("preparation", &preparation)?;
        map.serialize_entry("oracle", &figures(&self.oracle, number))?;
        map.serialize_entry("iteration", &self.iteration.as_ref().map(|it| figures(it, number)))?;
        map.serialize_entry("total", &if_known(figures(&self.total, decimal)))?;
        map.serialize_entry("stages", &Value::from_iter(self.stages.iter().map(stage)))?;
        let RotationCost { each, total } = self.rotation_cost();
        let rotation_t =
            json!({ "precision": self.precision, "each": each, "total": decimal(&total) });
        map.serialize_entry("rotation_t", &if_known(rotation_t))?;
        map.serialize_entry("t_total", &if_known(decimal(&self.t_total())))?;
        map.serialize_entry("logical_counts", &if_known(self.logical_counts()))?;
        map.end()
    }
}

fn figures(cost: &Cost, show: fn(&BigUint) -> Value) -> Value {
    json!({
        "cx": show(&cost.cx),
        "t": show(&cost.t),
        "rotations": show(&cost.rotations),
        "depth": show(&cost.depth),
        "toffoli": show(&cost.toffoli),
        "t_depth": show(&cost.t_depth),
        "toffoli_depth": show(&cost.toffoli_depth),
        "measurements": show(&cost.measurements),
    })
}

/// A figure that may outgrow what JSON's readers keep exact.
fn decimal(figure: &BigUint) -> Value {
    figure.to_string().into()
}

fn number(figure: &BigUint) -> Value {
    figure.to_u64().map_or_else(|| decimal(figure), Value::from)
}

pub(super) fn optional_number<S: Serializer>(
    figure: &Option<BigUint>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    figure.as_ref().map(number).serialize(serializer)
}

//! What a search checks, what each check costs, and what it finds on one board.

mod branch;
mod outline;
mod partial_board;
mod path;
mod rule_names;
mod walk;

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use self::branch::Branches;
pub use self::branch::{Branch, BranchEnd, BranchStep};
pub use self::outline::{Subtree, SubtreeEnd, TreeOutline};
use self::path::{Path, target};
use self::rule_names::RuleNames;
use super::decode::key;
use super::estimate::stage_name;
use super::{Compiled, Estimate};
use crate::circuit::{Angle, Gate, Qubit, resources};
use crate::grover::{Schedule, Share};
use crate::layout::Field;
use crate::model::{Model, Value};
use crate::options::name_of;
use crate::puzzle::{Board, Puzzle};
use crate::synth::{Encoding, Stage};
use crate::{Result, Watch, syntax};

/// A search, check by check. It serialises as the JSON of `qcage explain`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The puzzle that is searched.
    pub puzzle: Puzzle,
    /// What the whole search costs.
    pub estimate: Estimate,
    /// What the preparation sees to, and then what the oracle does.
    pub checks: Vec<ExplainedCheck>,
    /// `None` for plain Grover, whose phase is π.
    pub phase_matching: Option<PhaseMatching>,
    /// What became of the board, if one was given.
    pub trial: Option<BoardTrial>,
}

/// A phase below π, with which the last iteration ends on the solutions and not past them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PhaseMatching {
    /// Of the oracle and the diffuser, in radians.
    pub phase: f64,
    /// Where plain Grover has its first peak.
    pub plain_iterations: u32,
    /// Its success probability there.
    pub plain_probability: f64,
}

impl PhaseMatching {
    fn of(schedule: &Schedule, start_probability: f64) -> Option<Self> {
        if schedule.phase == Angle::PI {
            return None;
        }
        let Share { part, whole } = Share::of_float(start_probability);
        let plain = Schedule::first_peak(&whole, &part);
        let (plain_iterations, plain_probability) =
            (plain.iterations.to_u32()?, plain.success_probability(&whole, &part));
        Some(Self { phase: schedule.phase.radians(), plain_iterations, plain_probability })
    }
}

/// One condition that a solution meets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedCheck {
    /// Such as `row 1: r1c1 and r1c2 differ`.
    pub name: String,
    /// As [`Estimate::stages`] names it.
    pub stage: &'static str,
    /// Those that its gates touch, with the search qubits numbered first.
    pub qubits: Vec<usize>,
    /// Of its own gates. In the oracle, that includes those that undo them.
    pub cx: u64,
    /// `None` without a board, or if an earlier failure leaves this check nothing to decide.
    pub passed: Option<bool>,
    pub(crate) kind: CheckKind,
}

/// How a circuit sees to a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckKind {
    /// A register has only options that meet it.
    Prepared,
    /// The oracle tests how often a line holds some numbers, modulo 2.
    Parity,
    /// The oracle tests the condition itself.
    Direct,
}

/// One board, run through the gates.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BoardTrial {
    /// The board itself.
    pub board: Board,
    /// Its search bits, with bit 0 on the right. `None` if no candidate stands for it.
    pub bits: Option<String>,
    /// The chance that the preparation alone measures it.
    pub prepared: f64,
    /// Whether the oracle marks it.
    pub marked: bool,
    /// Its way down the tree, if the search has one and the board is a candidate.
    pub branch: Option<Branch>,
    /// The rules that it breaks, such as `clauses 2, 6`. One check may hold several rules.
    #[serde(skip)]
    pub broken: Option<String>,
}

/// Takes a circuit apart into its checks, and runs a `board` such as `2 1/1 2` through its gates.
pub fn explain(compiled: &Compiled, board: Option<&str>, watch: &dyn Watch) -> Result<Explanation> {
    let (puzzle, search) = (&compiled.header.puzzle, compiled.search());
    let model = puzzle.model();
    let names = RuleNames::of(puzzle, &model);
    let is_tree = compiled.encoding == Encoding::Tree;
    let values = board.map(|text| syntax::parse_board(text, puzzle)).transpose()?;
    let bits = values.as_ref().and_then(|values| search.layout.encode(values));
    let path = bits.as_ref().map(|bits| Path::through_preparation(search, bits, watch));
    let path = path.transpose()?;

    let registers = Registers::of(compiled, &model, &names.names);
    let mut checks = registers.checks(values.as_deref(), path.as_ref());
    let is_prepared = path.as_ref().is_some_and(|path| path.probability > 0.0);
    let results = bits.as_ref().filter(|_| is_prepared && !is_tree).map(|it| search.run_checks(it));
    checks.extend(search.checks.iter().enumerate().map(|(place, check)| ExplainedCheck {
        name: names.of_check(&check.subject),
        stage: stage_name(check.stage),
        qubits: check.qubits(&search.oracle).into_iter().map(Qubit::index).collect(),
        cx: small(&check.cost(&search.oracle).cx),
        passed: results.as_ref().and_then(|results| results[place]),
        kind: if check.subject.is_parity { CheckKind::Parity } else { CheckKind::Direct },
    }));
    let (estimate, marked) = (compiled.estimate(), path.as_ref().is_some_and(|it| it.is_marked));
    if is_tree {
        let touched = search.oracle.compute.iter().flat_map(|(gate, _)| gate.qubits());
        checks.push(ExplainedCheck {
            name: "the branch has met no dead end".into(),
            stage: stage_name(Stage::Conjunction),
            qubits: numbers(touched.chain(search.oracle.roots.iter().copied())),
            cx: small(&estimate.oracle.cx),
            passed: is_prepared.then_some(marked),
            kind: CheckKind::Direct,
        });
    }
    let branch = bits.as_ref().filter(|_| is_tree);
    let branch = branch.map(|bits| Branches::new(search, &model, &names).toward(bits, watch));
    let branch = branch.transpose()?;
    let broken = |values: &[_]| {
        let is_broken = |&id: &_| !model.constraint(id).holds(model.variables(), values);
        let ids = model.constraint_ids().filter(is_broken).collect_vec();
        (!ids.is_empty()).then(|| names.list(&ids))
    };
    let trial = values.map(|values| BoardTrial {
        broken: broken(&values),
        board: puzzle.board(&values),
        bits: bits.as_deref().map(key),
        prepared: path.map_or(0.0, |path| path.probability),
        marked,
        branch,
    });
    let odds = compiled.schedule().zip(estimate.start_probability);
    let phase_matching = odds.and_then(|(schedule, start)| PhaseMatching::of(schedule, start));
    Ok(Explanation { puzzle: puzzle.clone(), estimate, checks, phase_matching, trial })
}

/// The registers that pick one of a list of options, and so keep some rules without being asked.
struct Registers<'a> {
    compiled: &'a Compiled,
    model: &'a Model,
    /// The name of a constraint, by the variables that it ties.
    rules: FxHashMap<Vec<usize>, &'a str>,
}

impl<'a> Registers<'a> {
    fn of(compiled: &'a Compiled, model: &'a Model, names: &'a [String]) -> Self {
        let scopes = model.constraints().iter().map(|constraint| {
            constraint.variables().iter().map(|id| id.index()).sorted().collect()
        });
        Self { compiled, model, rules: scopes.zip(names.iter().map(String::as_str)).collect() }
    }

    fn checks(&self, values: Option<&[Value]>, path: Option<&Path>) -> Vec<ExplainedCheck> {
        let spent = self.spent_on_each_bit();
        let check = |(field, bits): (&Field, Range<usize>)| {
            let Field::Table { variables, rows } = field else { return None };
            let own = |values: &[Value]| variables.iter().map(|id| values[id.index()]).collect();
            let passed = match (values, path) {
                (_, Some(Path { offered, .. })) if offered[bits.clone()].contains(&Some(false)) => {
                    Some(false)
                }
                (_, Some(Path { offered, .. })) => {
                    offered[bits.clone()].iter().all(Option::is_some).then_some(true)
                }
                (values, None) => values.map(|values| rows.contains(&own(values))),
            };
            Some(ExplainedCheck {
                name: self.name(field),
                stage: stage_name(Stage::Preparation),
                cx: spent[bits.clone()].iter().sum(),
                qubits: bits.collect(),
                passed,
                kind: CheckKind::Prepared,
            })
        };
        let search = self.compiled.search();
        let mut fields = search.layout.placed_fields().collect_vec();
        if self.compiled.encoding == Encoding::Tree {
            // In the order of the picks.
            let sets = search.preparation.iter().enumerate().rev();
            let sets = sets.filter(|(_, (gate, _))| !matches!(gate, Gate::X(_)));
            let first: FxHashMap<_, _> =
                sets.map(|(at, (gate, _))| (target(gate).index(), at)).collect();
            fields.sort_by_key(|(_, bits)| bits.clone().filter_map(|bit| first.get(&bit)).min());
        }
        fields.into_iter().filter_map(check).collect()
    }

    fn name(&self, field: &Field) -> String {
        let scope = field.variables().iter().map(|id| id.index()).sorted().collect_vec();
        let cells = field.variables().iter().map(|&id| &self.model.variable(id).name).join(" ");
        let subject = self.rules.get(&scope).copied().unwrap_or(&cells);
        match (field.candidates(), self.compiled.encoding) {
            (1, _) => format!("{subject}: its only option"),
            (count, Encoding::Tree) => format!("{subject}: an open one of its {count} options"),
            (count, _) => format!("{subject}: one of its {count} options"),
        }
    }

    /// A tree spends gates to learn what is open. They count for the next search bit that is set.
    fn spent_on_each_bit(&self) -> Vec<u64> {
        let search = self.compiled.search();
        let mut spent = vec![0; search.layout.width()];
        if self.compiled.encoding != Encoding::Tree {
            return spent;
        }
        let gates = search.preparation.iter().map(|(gate, _)| gate.clone()).collect_vec();
        let sets = |gate: &Gate| {
            Some(target(gate).index())
                .filter(|&bit| bit < search.layout.width() && !matches!(gate, Gate::X(_)))
        };
        for run in gates.split_inclusive(|gate| sets(gate).is_some()) {
            if let Some(bit) = run.last().and_then(sets) {
                spent[bit] += small(&resources::of_gates(run).cx);
            }
        }
        spent
    }
}

fn numbers(qubits: impl Iterator<Item = Qubit>) -> Vec<usize> {
    qubits.map(Qubit::index).sorted().dedup().collect()
}

fn small(count: &BigUint) -> u64 {
    count.to_u64().expect("these gates are listed one by one")
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let check = |ExplainedCheck { name, stage, qubits, cx, passed, .. }: &ExplainedCheck| {
            let mut row = json!({ "name": name, "stage": stage, "qubits": qubits, "cx": cx });
            if self.trial.is_some() {
                row["passed"] = json!(passed);
            }
            row
        };
        let mut report = self.trial.as_ref().map_or_else(|| json!({}), |trial| json!(trial));
        report["encoding"] = name_of(&self.estimate.encoding).into();
        report["checks"] = self.checks.iter().map(check).collect();
        report["phase_matching"] = json!(self.phase_matching);
        report.serialize(serializer)
    }
}

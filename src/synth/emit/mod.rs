//! From scripts to a search in gates: wires get qubits, and each step is spelt for the target.

mod check_list;
mod marker;
mod part;
mod placed;
mod search;
mod spelling;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use check_list::{CheckList, PlacedCheck, Reading};
pub use marker::Marker;
pub use part::Operator;
pub use search::{Search, SearchSteps};

use self::placed::{Placed, allocate, light_cone, tidy, writing_length};
use self::spelling::Spelling;
use super::schedule::{Conjunction, FittedSearch};
use super::script::{Label, Script, Stage, Step, Wire};
use super::{Level, Options};
use crate::circuit::{Gate, Qubit};
use crate::layout::Layout;

/// A conjunction on qubits.
struct Allocated<'a> {
    script: &'a Script,
    steps: Vec<Placed>,
    /// The last qubit of each wire.
    qubits: Vec<Qubit>,
    roots: Vec<Qubit>,
    spare: Option<Qubit>,
    width: usize,
    level: Level,
    spelling: Spelling,
}

/// A search whose preparation is a script of its own, on the search qubits alone.
pub fn even_search(
    layout: Layout,
    preparation: &Script,
    fitted: FittedSearch,
    mut checks: CheckList,
    options: &Options,
) -> Search {
    let allocated = Allocated::new(&fitted.oracle, fitted.width, options);
    let steps = allocated.tidy(&allocated.steps, &allocated.roots);
    let (oracle, readings) = (allocated.marker(&steps), allocated.readings(&steps, &fitted.oracle));
    let results = fitted.oracle.results.iter().map(|(check, wire)| (*check, readings[wire]));
    checks.place(&oracle, results.collect());
    Search {
        layout,
        width: fitted.width,
        preparation: gates(preparation.steps.iter().copied(), allocated.spelling),
        oracle,
        reflection: reflection(&fitted, options),
        lookahead: 0,
        steps: SearchSteps {
            preparation: bare(&preparation.steps),
            oracle: bare(&steps),
            conditions: Some(fitted.conditions),
        },
        checks,
    }
}

/// A search whose one script first writes the search qubits, and then goes on as the oracle.
pub fn tree_search(
    layout: Layout,
    fitted: &FittedSearch,
    lookahead: usize,
    options: &Options,
) -> Search {
    let allocated = Allocated::new(&fitted.oracle, fitted.width, options);
    let Allocated { script, steps, roots, width, .. } = &allocated;
    let checks = last_checks(script);
    let decided = steps.partition_point(|&(_, origin)| origin < checks);
    let (writing, checking) = steps.split_at(writing_length(&steps[..decided], script.inputs));
    let preparation = allocated.tidy(writing, &(0..*width).map(Qubit::new).collect_vec());
    let oracle = match options.level {
        Level::Optimised => allocated.tidy(&light_cone(checking, roots, *width), roots),
        Level::Textbook => checking.to_vec(),
    };
    Search {
        layout,
        width: *width,
        preparation: allocated.gates(&preparation),
        oracle: allocated.marker(&oracle),
        reflection: reflection(fitted, options),
        lookahead,
        steps: SearchSteps {
            preparation: bare(&preparation),
            oracle: bare(&oracle),
            conditions: None,
        },
        checks: CheckList::default(),
    }
}

/// Where a tree's formulas are checked after its last decision. They change search wires only for a
/// moment, which is no part of the preparation.
fn last_checks(script: &Script) -> usize {
    let stages = script.steps.iter().map(|(_, label)| label.stage).enumerate().rev();
    let after = stages.take_while(|(_, stage)| !matches!(stage, Stage::Openness | Stage::Coins));
    let checks = after.filter(|&(_, stage)| stage == Stage::Constraints);
    checks.last().map_or(usize::MAX, |(place, _)| place)
}

fn reflection(fitted: &FittedSearch, options: &Options) -> Marker {
    let allocated = Allocated::new(&fitted.reflection, fitted.width, options);
    allocated.marker(&allocated.tidy(&allocated.steps, &allocated.roots))
}

fn gates(steps: impl Iterator<Item = (Step, Label)>, spelling: Spelling) -> Vec<(Gate, Label)> {
    steps
        .flat_map(|(step, label)| spelling.gates(step).into_iter().map(move |it| (it, label)))
        .collect()
}

fn bare<Tag>(steps: &[(Step, Tag)]) -> Vec<Step> {
    steps.iter().map(|(step, _)| *step).collect()
}

impl<'a> Allocated<'a> {
    fn new(joined: &'a Conjunction, width: usize, options: &Options) -> Self {
        let (steps, qubits) = allocate(joined, width);
        let roots = joined.roots.iter().map(|root| qubits[root.index()]).collect();
        let spare = joined.spare.map(|spare| qubits[spare.index()]);
        let spelling =
            Spelling { toffoli: options.toffoli(), first_dedicated: width - joined.dedicated };
        Self {
            script: &joined.script,
            steps,
            qubits,
            roots,
            spare,
            width,
            level: options.level,
            spelling,
        }
    }

    fn tidy(&self, steps: &[Placed], read: &[Qubit]) -> Vec<Placed> {
        match self.level {
            Level::Textbook => steps.to_vec(),
            Level::Optimised => {
                tidy(steps, read, self.script.steps.len(), self.width, self.spelling)
            }
        }
    }

    fn gates(&self, steps: &[Placed]) -> Vec<(Gate, Label)> {
        let label = |origin: usize| {
            self.script.steps.get(origin).map_or(Stage::Conjunction.into(), |it| it.1)
        };
        gates(steps.iter().map(|&(step, origin)| (step, label(origin))), self.spelling)
    }

    fn marker(&self, steps: &[Placed]) -> Marker {
        Marker { compute: self.gates(steps), roots: self.roots.clone(), spare: self.spare }
    }

    /// For each operand of the conjunction, where its ANDs or its phase read it. Each of the `steps`
    /// is one gate, since an oracle tosses no coin.
    fn readings(&self, steps: &[Placed], conjunction: &Conjunction) -> FxHashMap<Wire, Reading> {
        // The NOTs that a step was waiting for have its place, and come before it.
        let reading = |(wire, at): (Wire, usize)| {
            let is_before = |&(step, origin): &Placed| {
                origin < at || origin == at && matches!(step, Step::Not(_))
            };
            (
                wire,
                Reading {
                    place: steps.partition_point(is_before),
                    qubit: self.qubits[wire.index()],
                },
            )
        };
        let script = &self.script.steps;
        let ands = script.iter().enumerate().filter(|(_, it)| it.1.stage == Stage::Conjunction);
        let operands = ands.flat_map(|(at, (step, _))| step.controls().map(move |wire| (wire, at)));
        let roots = conjunction.roots.iter().map(|&root| (root, script.len()));
        operands.chain(roots).map(reading).collect()
    }
}

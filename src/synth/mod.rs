//! From a model to a Grover circuit.
//!
//! ```text
//! model ─ space ─┬─ checks ─┬─ network ─ schedule ─ script ─ emit
//!                └─ tree ───┘
//! ```
//!
//! The [`space`] puts each group on a register. An encoding, [`checks`] or [`tree`], says which
//! Boolean functions of the registers it needs, in a [`network`]. The [`schedule`] decides what to
//! compute, keep and uncompute within the qubits allowed, and writes that as a [`script`] of
//! reversible steps, with a [`lookup`] for each table. [`emit`] spells the steps as gates. The result
//! is a [`Search`], which any number of iterations turns into a circuit. No stage looks for a solution.

mod checks;
mod emit;
mod lookup;
mod network;
mod options;
mod schedule;
mod script;
mod space;
pub mod tree;

pub use emit::{CheckList, Marker, Operator, PlacedCheck, Reading, Search, SearchSteps};
pub use options::{Encoding, Goal, Level, Options, Toffoli};
pub use script::{CheckId, CoinControl, Label, Odds, Script, Stage, Step, Subject, Wire};

use itertools::Itertools;

use crate::circuit::{Circuit, Gate};
use crate::grover::{Part, Schedule};
use crate::layout::Layout;
use crate::model::Model;
use crate::{Error, Result, Watch};

/// A search, assembled for one goal.
#[derive(Clone, Debug)]
pub struct Synthesis {
    pub circuit: Circuit,
    pub layout: Layout,
    pub part: Part,
    pub is_controlled: bool,
    /// Only a whole search has one.
    pub schedule: Option<Schedule>,
    pub search: Search,
}

impl Synthesis {
    pub fn whole(search: Search, schedule: Schedule) -> Self {
        let (circuit, layout) = (search.circuit(&schedule), search.layout.clone());
        let (part, is_controlled) = (Part::Search, false);
        Self { circuit, layout, part, is_controlled, schedule: Some(schedule), search }
    }

    fn operator(search: Search, part: Part, is_controlled: bool) -> Self {
        let circuit = Operator { search: &search, part, is_controlled }.circuit();
        Self { circuit, layout: search.layout.clone(), part, is_controlled, schedule: None, search }
    }

    /// The circuit's gates by stage, with one iteration for all. Empty stages are left out.
    pub fn stages(&self) -> Vec<(Stage, Vec<Gate>)> {
        let &Self { ref search, part, is_controlled, .. } = self;
        let gates = match &self.schedule {
            Some(schedule) => search.gates(schedule.phase).collect_vec(),
            None => Operator { search, part, is_controlled }.gates().collect(),
        };
        let stages = gates.into_iter().map(|(gate, label)| (label.stage, gate)).into_group_map();
        stages.into_iter().sorted_by_key(|(stage, _)| *stage).collect()
    }
}

/// A goal of so many solutions suits only an even start, which a tree does not have.
pub fn synthesize(
    model: &Model,
    options: &Options,
    goal: &Goal,
    watch: &dyn Watch,
) -> Result<Synthesis> {
    let search = match goal {
        Goal::Operator { part: Part::Oracle, .. } => oracle(model, options, watch),
        Goal::Operator { .. } => search_with_room_for_oracle(model, options, watch),
        Goal::Iterations(_) | Goal::Solutions(_) => search(model, options, watch),
    }?;
    let schedule = match *goal {
        Goal::Operator { part, is_controlled } => {
            return Ok(Synthesis::operator(search, part, is_controlled));
        }
        Goal::Iterations(ref count) => Schedule::plain(count.clone()),
        Goal::Solutions(ref count) => Schedule::best(&search.layout.search_space(), count),
    };
    Ok(Synthesis::whole(search, schedule))
}

/// The search for the model's solutions. With nothing to choose by, `auto` means `choices`.
pub fn search(model: &Model, options: &Options, watch: &dyn Watch) -> Result<Search> {
    match options.encoding {
        Encoding::Tree => Ok(tree::build(model, options, watch)?.search),
        Encoding::Auto | Encoding::Choices | Encoding::Cells => {
            checks::build(model, options, false, watch)
        }
    }
}

/// An oracle alone rejects more states than that of a search, which may take more ancillas. With
/// as many, the other operators can be composed with it.
fn search_with_room_for_oracle(
    model: &Model,
    options: &Options,
    watch: &dyn Watch,
) -> Result<Search> {
    let mut search = search(model, options, watch)?;
    if options.encoding != Encoding::Tree {
        match oracle(model, options, watch) {
            Ok(oracle) => search.width = search.width.max(oracle.width),
            Err(Error::TooFewQubits { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(search)
}

/// A search of which only the oracle is of use. That is right on every basis state of
/// the search qubits, and no qubit is spent on a reflection.
pub fn oracle(model: &Model, options: &Options, watch: &dyn Watch) -> Result<Search> {
    checks::build(model, options, true, watch)
}

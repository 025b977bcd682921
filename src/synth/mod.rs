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

pub use emit::{CheckList, Marker, PlacedCheck, Reading, Search, SearchSteps};
pub use options::{Encoding, Goal, Level, Options, Toffoli};
pub use script::{CheckId, CoinControl, Label, Odds, Script, Stage, Step, Subject, Wire};

use crate::circuit::Circuit;
use crate::grover::Schedule;
use crate::layout::Layout;
use crate::model::Model;
use crate::{Result, Watch};

/// A search, assembled for one goal.
#[derive(Clone, Debug)]
pub struct Synthesis {
    pub circuit: Circuit,
    pub layout: Layout,
    /// `None` for a bare oracle.
    pub schedule: Option<Schedule>,
    pub search: Search,
}

impl Synthesis {
    /// Without a schedule, the circuit is the bare oracle.
    pub fn new(search: Search, schedule: Option<Schedule>) -> Self {
        let circuit =
            schedule.as_ref().map_or_else(|| search.bare_oracle(), |it| search.circuit(it));
        Self { circuit, layout: search.layout.clone(), schedule, search }
    }
}

/// A goal of so many solutions suits only an even start, which a tree does not have.
pub fn synthesize(
    model: &Model,
    options: &Options,
    goal: &Goal,
    watch: &dyn Watch,
) -> Result<Synthesis> {
    let search = if *goal == Goal::Oracle { oracle } else { search }(model, options, watch)?;
    let schedule = match goal {
        Goal::Oracle => None,
        Goal::Iterations(count) => Some(Schedule::plain(count.clone())),
        Goal::Solutions(count) => Some(Schedule::best(&search.layout.search_space(), count)),
    };
    Ok(Synthesis::new(search, schedule))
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

/// A search of which only [`Search::bare_oracle`] is of use. That is right on every basis state of
/// the search qubits, and no qubit is spent on a reflection.
pub fn oracle(model: &Model, options: &Options, watch: &dyn Watch) -> Result<Search> {
    checks::build(model, options, true, watch)
}

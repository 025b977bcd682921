//! From a model to a Grover circuit.
//!
//! ```text
//! model ─ space ─ checks ─ script ─ conjunction ─ gates
//! ```
//!
//! The [`space`] puts each group on a register. The [`plan`] picks the checks, which are predicates
//! on XORs of table lookups. They become a script of reversible logic: [`local`] checks one at a
//! time, and the rest in a [`sweep`] that shares their lookups. The [`conjunction`] joins their
//! results within the [`budget`], and [`emit`] puts it on qubits. The result is a [`Search`], which
//! any schedule turns into a circuit. No step looks for a solution.

mod arithmetic;
mod budget;
mod checks;
mod conjunction;
mod emit;
mod explain;
mod garbage;
mod label;
mod local;
mod lookup;
mod marker;
mod options;
mod oracles;
mod order;
mod plan;
mod prepare;
mod rule;
mod script;
mod search;
mod signal;
mod space;
mod sweep;
mod textbook;
pub mod tree;
mod truth_table;
mod xag;

pub use explain::{CheckList, PlacedCheck, Reading};
pub use label::{CheckId, Label, Stage, Subject};
pub use marker::Marker;
pub use options::{Encoding, Goal, Level, Options, Toffoli};
pub use script::{Script, Step, Wire};
pub use search::Search;

use self::space::Space;
use crate::circuit::Circuit;
use crate::grover::Schedule;
use crate::layout::Layout;
use crate::message::{message, option};
use crate::model::{Constraint, Model};
use crate::{Error, Result, Watch};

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
        Encoding::Auto | Encoding::Choices | Encoding::Cells => build(model, options, false, watch),
    }
}

/// A search of which only [`Search::bare_oracle`] is of use. That is right on every basis state of
/// the search qubits, and no qubit is spent on a reflection.
pub fn oracle(model: &Model, options: &Options, watch: &dyn Watch) -> Result<Search> {
    build(model, options, true, watch)
}

fn build(model: &Model, options: &Options, is_bare: bool, watch: &dyn Watch) -> Result<Search> {
    let options = &Options { encoding: options.encoding.unconditioned(), ..*options };
    let is_packed = |rule: &_| matches!(rule, Constraint::Packing(_) | Constraint::Sum(_));
    if options.encoding == Encoding::Cells && model.constraints().iter().any(is_packed) {
        let choices = option("encoding").is("choices");
        let message = message!("the `cells` encoding is for grids of digits; use ", choices);
        return Err(Error::usage(message));
    }
    let mut space = Space::new(model, options.encoding);
    let diffuser = oracles::diffuser(&space, is_bare);
    let oracles = oracles::Oracles::new(&mut space, options, is_bare, watch)?;
    let fitted = budget::fit(&oracles, &diffuser, options)?;
    let mut checks = oracles.checks;
    watch.checkpoint()?;

    let (oracle, readings) = emit::with_readings(&fitted.oracle, fitted.width, options);
    let results = fitted.conditions.steps.iter().filter_map(|(step, label)| match step {
        Step::Require(wire) => Some((label.check?, readings[wire])),
        _ => None,
    });
    checks.place(&oracle, results.collect());
    let preparation = prepare::preparation(&space).into_iter();
    Ok(Search {
        layout: space.layout(),
        width: fitted.width,
        preparation: preparation.map(|gate| (gate, Stage::Preparation.into())).collect(),
        oracle,
        reflection: emit::marker(&fitted.diffuser, fitted.width, options),
        conditions: Some(fitted.conditions),
        checks,
    })
}

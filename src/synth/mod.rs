//! From a model to a Grover circuit.
//!
//! ```text
//! model ─ space ─ checks ─ script ─ conjunction ─ gates
//! ```
//!
//! The [`space`] puts each group on a register. The [`plan`] picks the checks, which are tests on
//! XORs of table lookups. A [`sweep`] computes them as a script of reversible logic, the
//! [`conjunction`] joins their results within the [`budget`], and [`emit`] adds the phase and the
//! mirror image. No step looks for a solution.

mod arithmetic;
mod assemble;
mod budget;
mod checks;
mod conjunction;
mod emit;
mod litter;
mod lookup;
mod marks;
mod options;
mod order;
mod plan;
mod prepare;
mod rule;
mod script;
mod signal;
mod space;
mod sweep;
mod textbook;
mod truth_table;

use itertools::Itertools;

pub use options::{Encoding, Goal, Level, Options, Stage, Toffoli};

use self::space::Space;
use crate::circuit::{Angle, Circuit, Gate, mirror};
use crate::grover::Schedule;
use crate::layout::Layout;
use crate::model::{Constraint, Model};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Synthesis {
    pub circuit: Circuit,
    pub layout: Layout,
    /// `None` for a bare oracle.
    pub schedule: Option<Schedule>,
    /// The gates of the preparation and of one iteration, by stage. Empty stages are left out.
    pub stages: Vec<(Stage, Vec<Gate>)>,
}

pub fn synthesize(model: &Model, options: &Options, goal: &Goal) -> Result<Synthesis> {
    let is_grid = |rule: &_| matches!(rule, Constraint::Arithmetic(_) | Constraint::Permutation(_));
    if options.encoding == Encoding::Cells && !model.constraints.iter().all(is_grid) {
        let message = "the `cells` encoding is for grids of digits; use `--encoding choices`";
        return Err(Error::Usage(message.into()));
    }
    let mut space = Space::new(model, options.encoding);
    let is_bare = *goal == Goal::Oracle;
    let diffuser = marks::diffuser(&space, is_bare);
    let oracles = marks::Oracles::new(model, &mut space, options.level, is_bare);
    let fitted = budget::fit(&oracles, &diffuser, options)?;

    let layout = space.layout();
    let schedule = match goal {
        Goal::Oracle => None,
        Goal::Iterations(count) => Some(Schedule::plain(count.clone())),
        Goal::Solutions(count) => Some(Schedule::best(&layout.search_space(), count)),
    };
    let phase = schedule.as_ref().map_or(Angle::PI, |schedule| schedule.phase);
    let mark = |part| emit::marker(part, fitted.width, phase, options).into_iter();
    let (oracle, tags): (Vec<_>, Vec<_>) = mark(&fitted.oracle).unzip();
    let mut stages = tags.into_iter().zip(oracle.clone()).into_group_map();

    let frame = assemble::Frame::new(layout.width(), fitted.width);
    let circuit = match &schedule {
        None => frame.bare_oracle(oracle),
        Some(schedule) => {
            let preparation = prepare::preparation(&space);
            let on_zero = mark(&fitted.diffuser).map(|(gate, _)| gate);
            let diffuser = mirror(&preparation).chain(on_zero).chain(preparation.clone());
            let diffuser = diffuser.collect_vec();
            stages.insert(Stage::Preparation, preparation.clone());
            stages.insert(Stage::Diffuser, diffuser.clone());
            frame.search(preparation, oracle, diffuser, &schedule.iterations)
        }
    };
    let stages = stages.into_iter().filter(|(_, gates)| !gates.is_empty());
    let stages = stages.sorted_by_key(|(stage, _)| *stage).collect();
    Ok(Synthesis { circuit, layout, schedule, stages })
}

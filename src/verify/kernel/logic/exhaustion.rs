//! Compares some flips with the model on every candidate, which needs no search.

use super::Marking;
use super::enumeration::Enumeration;
use super::function::Function;
use super::knowledge::Knowledge;
use crate::Watch;
use crate::analysis::sliced::LANES;
use crate::verify::kernel::rules::Rules;
use crate::verify::kernel::space::CandidateSpace;
use crate::verify::kernel::{Attempt, Failure};

/// Amounts of work, in operations on planes: about a second, and about ten.
pub const SHORT: f64 = (1 << 27) as f64;
pub const LONG: f64 = (1 << 30) as f64;

const TOO_MANY: &str = "it has too many candidates to try each";

pub enum Comparison {
    Same {
        has_solutions: bool,
    },
    /// The codes of a candidate that is either marked or a solution, and not both.
    Differs(Vec<usize>),
}

impl Marking<'_> {
    /// Rule *Exhaustion*, for flips that have not run yet: their roots hold on exactly the candidates
    /// that keep the model. It fails if that takes more `work`.
    pub(in crate::verify::kernel) fn exhaust(mut self, work: f64) -> Attempt<Comparison> {
        let (knowledge, wires) = (&mut self.knowledge, &mut self.wires);
        Failure::unless(self.place == 0 && may_fit(knowledge.space, work), TOO_MANY)?;
        for flip in self.flips {
            wires.run(flip, false, &mut knowledge.functions);
            knowledge.functions.check_size()?;
            knowledge.watch.checkpoint()?;
        }
        let roots = self.roots.iter().map(|it| wires.values[it.qubit().index()] ^ !it.value());
        let (is_marked, is_solution) = (knowledge.functions.all(roots), knowledge.model()?);
        let differs = knowledge.functions.xor(is_marked, is_solution);
        Ok(match ones(knowledge, differs, 1, work)?.pop() {
            Some(codes) => Comparison::Differs(codes),
            None => Comparison::Same {
                has_solutions: !ones(knowledge, is_solution, 1, f64::INFINITY)?.is_empty(),
            },
        })
    }
}

/// Each register's code in each solution, or in the first `limit`. It fails if that takes more `work`.
pub fn solutions(
    space: &CandidateSpace,
    rules: &Rules,
    (limit, work): (usize, f64),
    watch: &dyn Watch,
) -> Attempt<Vec<Vec<usize>>> {
    Failure::unless(may_fit(space, work), TOO_MANY)?;
    let mut knowledge = Knowledge::new(space, rules, watch);
    let is_solution = knowledge.model()?;
    ones(&knowledge, is_solution, limit, work)
}

/// Each plane of candidates takes one operation at least.
fn may_fit(space: &CandidateSpace, work: f64) -> bool {
    space.registers.iter().map(|it| it.rows.len() as f64).product::<f64>() <= work * LANES as f64
}

fn ones(knowledge: &Knowledge, f: Function, limit: usize, work: f64) -> Attempt<Vec<Vec<usize>>> {
    let Knowledge { space, functions, watch, .. } = knowledge;
    let enumeration = Enumeration::new(functions, space, f, space.register_ids());
    Failure::unless(enumeration.fits_memory() && enumeration.work() <= work, TOO_MANY)?;
    enumeration.ones(limit, *watch)
}

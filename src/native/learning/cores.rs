//! Decides subsets of a model's constraints, and says which of them a proof of conflict used.

use batsat::Lit;
use itertools::Itertools;

use super::colouring;
use super::encoding::Encoding;
use super::sat::{Outcome, Sat};
use crate::model::{ConstraintId, Model, Value};
use crate::{Result, Watch};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// A value for each variable, which keeps the constraints that were asked about.
    Solution(Vec<Value>),
    /// Those of them that are enough to leave no solution.
    Core(Vec<ConstraintId>),
    OutOfSteps,
}

/// What it learns about one subset helps with the next.
pub struct CoreFinder<'a> {
    encoding: Encoding<'a>,
}

impl<'a> CoreFinder<'a> {
    /// `None` if its clauses take more than `steps` to write, or too much memory.
    pub fn new(model: &'a Model, steps: u64, watch: &'a dyn Watch) -> Option<Self> {
        let mut encoding = Encoding::new(model, steps, watch, Sat::new_selector)?;
        colouring::break_symmetry(model, &mut encoding);
        Some(Self { encoding })
    }

    pub fn decide(&mut self, constraints: &[ConstraintId], steps: u64) -> Result<Finding> {
        let Encoding { sat, conditions, .. } = &mut self.encoding;
        let selector = |id: &ConstraintId| -> Lit { conditions[id.index()] };
        sat.meter.allow(steps);
        Ok(match sat.solve(&constraints.iter().map(selector).collect_vec())? {
            Outcome::Satisfiable => Finding::Solution(self.encoding.values()),
            Outcome::Unsatisfiable => {
                let used = constraints.iter().filter(|id| sat.is_in_core(selector(id)));
                Finding::Core(used.copied().collect())
            }
            Outcome::OutOfSteps => Finding::OutOfSteps,
        })
    }

    /// All the work so far, in the units of [`Limits::steps`](crate::native::Limits::steps).
    pub fn steps(&self) -> u64 {
        self.encoding.sat.meter.steps()
    }
}

//! Lowers a cost, by asking for a solution under a bound.
//!
//! While that succeeds, each bound is twice as far below the best solution as the last was. So a wide
//! objective takes few calls, and few bounds are written as clauses.

use batsat::Lit;

use super::encoding::{Encoding, MAX_SPARE_EDGES};
use super::number::Linear;
use super::sat::Outcome;
use crate::model::{Model, Objective, Relation, Value};
use crate::native::cost;
use crate::{Result, Watch};

pub(in crate::native) struct Descent<'a> {
    model: &'a Model,
    encoding: Encoding<'a>,
    cost: Linear,
    /// No solution costs less than the first, or more than the second.
    pub floor: i64,
    worst: i64,
    stride: i64,
    /// The last bound, and the literal that switches it on.
    probe: Option<(i64, Lit)>,
}

impl<'a> Descent<'a> {
    /// `None` if its clauses take more than `steps` to write, or too much memory.
    pub fn new(
        model: &'a Model,
        objective: &Objective,
        steps: u64,
        watch: &'a dyn Watch,
    ) -> Option<Self> {
        let mut encoding = Encoding::new(model, steps, watch, |sat| sat.truth)?;
        let Encoding { sat, domains, formulas, .. } = &mut encoding;
        let Linear { terms, constant } = formulas.result(sat, domains, &objective.formula)?;
        let (sign, interval) = (cost::sign(objective), objective.formula.interval());
        let terms = terms.into_iter().map(|(number, times)| (number, sign * times)).collect();
        let cost = Linear { terms, constant: sign * constant };
        let [a, b] = [interval.lowest, interval.highest].map(|end| sign * end);
        Some(Self {
            model,
            encoding,
            cost,
            floor: a.min(b),
            worst: a.max(b),
            stride: 0,
            probe: None,
        })
    }

    /// Allows this many steps from now on.
    pub fn allow(&self, steps: u64) {
        self.encoding.sat.meter.allow(steps);
    }

    pub fn steps(&self) -> u64 {
        self.encoding.sat.meter.steps()
    }

    pub fn is_full(&self) -> bool {
        self.encoding.sat.is_full()
    }

    /// A solution that costs `ceiling` at most, which never rises from call to call. `None` if the
    /// steps run out, or if there is none, and then the floor is above the ceiling.
    pub fn find(&mut self, ceiling: i64) -> Result<Option<Vec<Value>>> {
        while self.floor <= ceiling && self.encoding.sat.check_room().is_some() {
            let ceiling = ceiling.min(self.worst);
            let bound = ceiling.saturating_sub(self.stride).max(self.floor);
            let selector = self.selector(bound, ceiling);
            match self.encoding.sat.solve(&[selector])? {
                Outcome::Satisfiable => {
                    let values = self.encoding.values();
                    assert!(self.model.accepts(&values), "the clauses allow what is forbidden");
                    self.stride = self.stride.saturating_mul(2).saturating_add(1);
                    return Ok(Some(values));
                }
                Outcome::Unsatisfiable if bound == ceiling => self.floor = i64::MAX,
                Outcome::Unsatisfiable => self.floor = bound + 1,
                Outcome::OutOfSteps => {}
            }
            self.stride = 0;
        }
        Ok(None)
    }

    fn selector(&mut self, bound: i64, ceiling: i64) -> Lit {
        let sat = &mut self.encoding.sat;
        match self.probe {
            Some((last, selector)) if last == bound => return selector,
            // What was learnt under a bound that still holds stays of use.
            Some((last, selector)) => sat.add([if last >= ceiling { selector } else { !selector }]),
            None => {}
        }
        let selector = sat.new_selector();
        self.cost.require(sat, selector, (Relation::LessOrEqual, bound), MAX_SPARE_EDGES / 4);
        self.probe = Some((bound, selector));
        selector
    }
}

//! Lists solutions, by ruling out each one that is found.

use std::ops::Range;

use itertools::{Itertools, Permutations};

use super::colouring;
use super::encoding::Encoding;
use super::sat::Outcome;
use crate::model::{Model, Value};
use crate::native::{Limits, Solutions};
use crate::{Result, Watch};

/// The steps for checking a solution against one constraint.
const CHECK_STEPS: u64 = 16;

/// The steps by which each clause that rules out a solution slows the search for another.
const BLOCKING_STEPS: u64 = 8;

pub(in crate::native) struct Lister<'a> {
    model: &'a Model,
    encoding: Encoding<'a>,
    limits: Limits,
    /// In a colouring, their number.
    colours: Option<u32>,
    /// In a colouring, the last solution and the ways to rename its colours that are still to list.
    renamings: Option<(Vec<Value>, Permutations<Range<u32>>)>,
    blocking_clauses: u64,
    pub solutions: Solutions,
}

impl<'a> Lister<'a> {
    /// It keeps and counts solutions as `limits` say. `None` if its clauses take more than `steps`
    /// to write, or too much memory.
    pub fn new(model: &'a Model, limits: Limits, steps: u64, watch: &'a dyn Watch) -> Option<Self> {
        let mut encoding = Encoding::new(model, steps, watch, |sat| sat.truth)?;
        let colours = colouring::break_symmetry(model, &mut encoding);
        let solutions = Solutions { steps: encoding.sat.meter.steps(), ..Solutions::default() };
        Some(Self {
            model,
            encoding,
            limits,
            colours,
            renamings: None,
            blocking_clauses: 0,
            solutions,
        })
    }

    /// Goes on for about this many steps, or until it has all that was asked for.
    pub fn run(&mut self, steps: u64) -> Result<()> {
        self.encoding.sat.meter.allow(steps);
        while !self.solutions.satisfy(&self.limits) && self.encoding.sat.check_room().is_some() {
            if let Some(values) = self.next_renaming() {
                self.record(values);
                continue;
            }
            match self.encoding.sat.solve(&[])? {
                Outcome::Satisfiable => self.take_solution(),
                Outcome::Unsatisfiable => self.solutions.complete = true,
                Outcome::OutOfSteps => break,
            }
        }
        self.solutions.steps = self.encoding.sat.meter.steps();
        self.encoding.sat.meter.watch.checkpoint()
    }

    /// Whether it has no room to rule out more solutions.
    pub fn is_full(&self) -> bool {
        self.encoding.sat.is_full()
    }

    fn take_solution(&mut self) {
        let values = self.encoding.values();
        let Encoding { sat, domains, .. } = &mut self.encoding;
        sat.add(domains.iter().zip(&values).map(|(domain, value)| !domain.is[value.index()]));
        self.blocking_clauses += 1;
        sat.meter.spend(BLOCKING_STEPS * self.blocking_clauses);
        sat.meter.spend(CHECK_STEPS * self.model.constraints().len() as u64);
        assert!(self.model.accepts(&values), "the clauses allow what the constraints forbid");
        match self.colours {
            Some(colours) => {
                let used = values.iter().max().map_or(0, |last| last.index() + 1);
                self.renamings = Some((values, (0..colours).permutations(used)));
            }
            None => self.record(values),
        }
    }

    fn next_renaming(&mut self) -> Option<Vec<Value>> {
        let (values, renamings) = self.renamings.as_mut()?;
        let names = renamings.next()?;
        self.encoding.sat.meter.spend(64 + values.len() as u64);
        Some(values.iter().map(|value| Value(names[value.index()])).collect())
    }

    fn record(&mut self, values: Vec<Value>) {
        self.solutions.count += 1;
        if self.solutions.found.len() < self.limits.keep {
            self.solutions.found.push(values);
        }
    }
}

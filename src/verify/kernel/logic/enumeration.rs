//! Finds where a function is 1 by running it on every candidate, thousands at a time.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;

use super::function::{Codes, Form, Function, Functions, has};
use crate::Watch;
use crate::analysis::sliced::{LANES, Plane};
use crate::verify::kernel::Attempt;
use crate::verify::kernel::space::{CandidateSpace, RegisterId};

const MAX_PLANES: usize = 1 << 20;

/// The codes of the *inner* registers vary from lane to lane. Those of the *outer* ones count up
/// like the digits of a number, and a step is only run again once a digit that it reads has changed.
pub struct Enumeration {
    /// Each register with its number of codes. The last outer one changes most often.
    inner: Vec<(RegisterId, usize)>,
    outer: Vec<(RegisterId, usize)>,
    /// Step i writes plane i. Each comes with the number of outer registers up to the last that it
    /// depends on, and they are in that order.
    steps: Vec<(usize, Step)>,
    result: Operand,
    register_count: usize,
}

/// A plane, and a mask that negates it.
type Operand = (usize, u64);

enum Step {
    Zero,
    Table(RegisterId, Codes),
    Sum(Operand, Operand),
    Product(Operand, Operand),
}

impl Enumeration {
    /// The registers include all that the function reads.
    pub fn new(
        functions: &Functions,
        space: &CandidateSpace,
        f: Function,
        registers: impl Iterator<Item = RegisterId>,
    ) -> Self {
        let sized = registers.map(|id| (id, space.register(id).rows.len()));
        let (mut inner, mut outer, mut lanes) = (vec![], vec![], 1);
        for register in sized.sorted_by_key(|it| Reverse(it.1)) {
            if lanes < LANES {
                lanes *= register.1;
                inner.push(register);
            } else {
                outer.push(register);
            }
        }

        let cone = functions.cone(&[f], |_| false).into_iter().collect_vec();
        let place = |g: Function| cone.partition_point(|&other| other < g.plain());
        let mut depths: Vec<usize> = vec![];
        for &g in &cone {
            depths.push(match functions.form(g) {
                Form::Zero => 0,
                Form::Table(id) => outer.iter().position(|it| it.0 == id).map_or(0, |at| at + 1),
                Form::Sum(a, b) | Form::Product(a, b) => depths[place(a)].max(depths[place(b)]),
            });
        }
        let order = (0..cone.len()).sorted_by_key(|&at| depths[at]).collect_vec();
        let mut planes = vec![0; cone.len()];
        order.iter().enumerate().for_each(|(plane, &at)| planes[at] = plane);
        let operand = |g: Function| (planes[place(g)], u64::from(g.is_negated()).wrapping_neg());
        let step = |at: usize| match functions.form(cone[at]) {
            Form::Zero => Step::Zero,
            Form::Table(id) => Step::Table(id, functions.codes(cone[at], id)),
            Form::Sum(a, b) => Step::Sum(operand(a), operand(b)),
            Form::Product(a, b) => Step::Product(operand(a), operand(b)),
        };
        let steps = order.iter().map(|&at| (depths[at], step(at))).collect();
        Self { inner, outer, steps, result: operand(f), register_count: space.registers.len() }
    }

    pub fn fits_memory(&self) -> bool {
        self.steps.len() <= MAX_PLANES
    }

    /// How many operations on planes a whole run takes.
    pub fn work(&self) -> f64 {
        let mut runs = vec![self.inner_count().div_ceil(LANES) as f64];
        self.outer.iter().for_each(|it| runs.push(runs[runs.len() - 1] * it.1 as f64));
        self.steps.iter().map(|&(depth, _)| runs[depth]).sum::<f64>() + runs[runs.len() - 1]
    }

    /// Up to `limit` candidates on which the function is 1, as a code for each register of the space.
    pub fn ones(&self, limit: usize, watch: &dyn Watch) -> Attempt<Vec<Vec<usize>>> {
        let (mut planes, mut found) = (vec![Plane::ZEROS; self.steps.len()], vec![]);
        for first in (0..self.inner_count()).step_by(LANES) {
            let lanes = (self.inner_count() - first).min(LANES);
            let (mut codes, mut changed) = (vec![0; self.register_count], Some(0));
            while let Some(depth) = changed {
                watch.checkpoint()?;
                self.evaluate(depth, (first, lanes), &codes, &mut planes);
                let result = Plane(planes[self.result.0].0.map(|word| word ^ self.result.1));
                for lane in result.lanes_below(lanes) {
                    let mut codes = codes.clone();
                    self.inner_codes(first + lane).for_each(|(id, code)| codes[id.index()] = code);
                    found.push(codes);
                    if found.len() >= limit {
                        return Ok(found);
                    }
                }
                changed = self.count_up(&mut codes);
            }
        }
        Ok(found)
    }

    fn inner_count(&self) -> usize {
        self.inner.iter().map(|it| it.1).product()
    }

    fn inner_codes(&self, mut number: usize) -> impl Iterator<Item = (RegisterId, usize)> {
        self.inner.iter().map(move |&(id, count)| {
            let code = number % count;
            number /= count;
            (id, code)
        })
    }

    /// Goes on to the next codes of the outer registers, and returns the depth of the first that changed.
    fn count_up(&self, codes: &mut [usize]) -> Option<usize> {
        let at = self.outer.iter().rposition(|&(id, count)| codes[id.index()] + 1 < count)?;
        codes[self.outer[at].0.index()] += 1;
        self.outer[at + 1..].iter().for_each(|(id, _)| codes[id.index()] = 0);
        Some(at + 1)
    }

    /// Runs the steps from a depth on. The `lanes` have the inner codes from the `first` on.
    fn evaluate(
        &self,
        depth: usize,
        (first, lanes): (usize, usize),
        codes: &[usize],
        planes: &mut [Plane],
    ) {
        let start = self.steps.partition_point(|step| step.0 < depth);
        dispatch!(Level::new(), _ => for (at, (depth, step)) in self.steps.iter().enumerate().skip(start) {
            planes[at] = match *step {
                Step::Zero => Plane::ZEROS,
                Step::Table(id, ref table) if *depth > 0 => *Plane::splat(has(table, codes[id.index()])),
                Step::Table(id, ref table) => self.inner_table(id, table, (first, lanes)),
                Step::Sum((a, _), (b, _)) => planes[a].zip(&planes[b], |a, b| a ^ b),
                Step::Product((a, u), (b, v)) => planes[a].zip(&planes[b], |a, b| (a ^ u) & (b ^ v)),
            };
        });
    }

    fn inner_table(&self, id: RegisterId, table: &[u64], (first, lanes): (usize, usize)) -> Plane {
        let at = self.inner.iter().position(|it| it.0 == id).expect("every register is given");
        let stride: usize = self.inner[..at].iter().map(|it| it.1).product();
        let mut plane = Plane::ZEROS;
        let ones = (0..lanes).filter(|lane| has(table, (first + lane) / stride % self.inner[at].1));
        ones.for_each(|lane| plane.set(lane));
        plane
    }
}

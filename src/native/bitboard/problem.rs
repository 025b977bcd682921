//! A small packing problem, with all its resources numbered in one mask.
//!
//! The first resources stand for the variables, each of which must be claimed by one of its own
//! options. Those of the packings follow. The search surveys only the first 64; the rest just make
//! options clash.

use itertools::Itertools;

use super::options::MAX_OPTIONS;
use crate::bits::{lowest, ones, word_of, word_where};
use crate::model::{
    BoundedSum, Claimants, Demand, Model, NormalForm, Packing, Rule, Term, Value, VariableId,
    Weight,
};

pub(super) const SURVEYED: usize = 64;
const MAX_RESOURCES: usize = 127;

/// One option.
pub(super) struct Entry {
    pub variable: VariableId,
    pub value: Value,
    pub claims: u128,
}

impl Entry {
    #[inline(always)]
    pub(super) fn for_each_claim(&self, mut visit: impl FnMut(usize)) {
        ones(self.claims as u64).for_each(&mut visit);
        ones((self.claims >> 64) as u64).for_each(|resource| visit(64 + resource));
    }
}

/// A sum of listed weights that must meet a target.
pub(super) struct Equation<'a> {
    pub terms: Vec<(VariableId, &'a [u32])>,
    pub target: u32,
}

impl<'a> Equation<'a> {
    fn new(sum: BoundedSum<'a>) -> Option<Self> {
        let is_equation = sum.least == sum.most && !sum.is_negated;
        let target = u32::try_from(sum.least).ok().filter(|_| is_equation)?;
        let terms = sum.terms.into_iter().map(|Term { variable, weight }| match weight {
            Weight::Listed(weights) => Some((variable, weights)),
            _ => None,
        });
        Some(Self { terms: terms.collect::<Option<_>>()?, target })
    }
}

pub(super) struct SmallPacking<'a> {
    /// For each variable, a bit for each value that it may take.
    domains: Vec<u64>,
    /// Each packing, with the number of its first resource.
    packings: Vec<(usize, &'a Packing)>,
    pub sums: Vec<Equation<'a>>,
    pub resources: usize,
}

impl<'a> SmallPacking<'a> {
    /// The problem, if the model has only packings and sums, and is small enough.
    pub(super) fn new(model: &'a Model) -> Option<Self> {
        let domains = model.variables().iter().map(|of| (of.size <= 64).then(|| lowest(of.size)));
        let mut domains: Vec<_> = domains.collect::<Option<_>>()?;
        let (mut packings, mut sums, mut resources) = (vec![], vec![], domains.len());
        for id in model.constraint_ids() {
            match model.normal_form(id) {
                NormalForm::Resources(Claimants::Listed(packing))
                    if packing.demands.len() <= 64 =>
                {
                    packings.push((resources, packing));
                    resources += packing.demands.len();
                }
                NormalForm::Rule(Rule::Rows(rows)) if let [variable] = rows.variables => {
                    domains[variable.index()] &= word_of(rows.iter().map(|row| row[0].index()));
                }
                NormalForm::Rule(Rule::Alternatives(alternatives)) => {
                    for sum in alternatives.into_iter().exactly_one().ok()? {
                        sums.push(Equation::new(sum)?);
                    }
                }
                NormalForm::Resources(_) | NormalForm::Rule(Rule::Rows(_) | Rule::Formula(_)) => {
                    return None;
                }
            }
        }
        let is_suited = domains.len() <= SURVEYED && resources <= MAX_RESOURCES;
        is_suited.then_some(Self { domains, packings, sums, resources })
    }

    /// Leaves out the options that clash with a variable which has no choice.
    #[inline(always)]
    pub(super) fn options(&self) -> Vec<Entry> {
        let mut options = Vec::with_capacity(MAX_OPTIONS);
        let mut taken = 0;
        for (variable, &domain) in self.domains.iter().enumerate() {
            if domain.is_power_of_two() {
                self.list(VariableId::new(variable), 0, &mut options);
                taken |= options.pop().map_or(0, |only| only.claims);
            }
        }
        for (variable, &domain) in self.domains.iter().enumerate() {
            self.list(
                VariableId::new(variable),
                if domain.is_power_of_two() { 0 } else { taken },
                &mut options,
            );
        }
        options
    }

    /// Adds the variable's options that claim nothing `taken`.
    #[inline(always)]
    fn list(&self, variable: VariableId, taken: u128, options: &mut Vec<Entry>) {
        let mut domain = self.domains[variable.index()];
        let mut claims = [1 << variable.0; 64];
        for &(first, packing) in &self.packings {
            let Some((_, table)) = packing.claims.iter().find(|(of, _)| *of == variable) else {
                continue;
            };
            let (masks, taken) = (table.masks().unwrap_or_default(), (taken >> first) as u64);
            domain &= word_where(masks, |mask| mask & taken == 0);
            ones(domain).for_each(|value| claims[value] |= u128::from(masks[value]) << first);
        }
        options.extend(ones(domain).map(|value| Entry {
            variable,
            value: Value::new(value),
            claims: claims[value],
        }));
    }

    /// The resources that must be claimed, if they are all surveyed.
    pub(super) fn needed(&self) -> Option<u64> {
        let mut needed = u128::from(lowest(self.domains.len()));
        for &(first, packing) in &self.packings {
            for (resource, &demand) in (first..).zip(&packing.demands) {
                needed |= u128::from(demand == Demand::ExactlyOnce) << resource;
            }
        }
        needed.try_into().ok()
    }

    /// The surveyed packing that can leave the fewest of its resources unclaimed, and how many.
    #[inline(always)]
    pub(super) fn tightest(&self, options: &[Entry]) -> (u64, u32) {
        let mut tightest = (0, u32::MAX);
        for &(first, packing) in &self.packings {
            let Ok(resources) = u64::try_from(((1_u128 << packing.demands.len()) - 1) << first)
            else {
                continue;
            };
            let size = |entry: &Entry| (entry.claims as u64 & resources).count_ones();
            let by_variable = options.chunk_by(|a, b| a.variable == b.variable);
            let least_claimed = by_variable.filter_map(|own| own.iter().map(size).min()).sum();
            let spare = resources.count_ones().saturating_sub(least_claimed);
            if spare < tightest.1 {
                tightest = (resources, spare);
            }
        }
        tightest
    }
}

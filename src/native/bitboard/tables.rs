//! A small packing problem, as masks.

use std::array;

use super::sum::Sum;
use crate::model::{Constraint, Demand, Model, Packing};
use crate::native::bits::{lowest, ones, word_of};

/// The most variables: three vectors of 256 bits.
pub(super) const VARIABLES: usize = 12;

/// The most resources, and the most values of a variable.
pub(super) const WORD: usize = 64;

/// A set of options: for each variable, a bit for each value.
pub(super) type Options = [u64; VARIABLES];

pub(in crate::native) struct Tables {
    pub(super) variables: usize,
    /// The options to start from.
    pub(super) live: Options,
    /// For each variable and each of its values, the resources that it claims.
    pub(super) claims: [[u64; WORD]; VARIABLES],
    /// For each resource, the options that claim it.
    pub(super) claimants: [Options; WORD],
    /// The resources that must be claimed.
    pub(super) needed: u64,
    /// The resources of the tightest packing, of which at most `spare` can stay unclaimed.
    pub(super) tight: u64,
    pub(super) spare: u32,
    pub(super) sums: Vec<Sum>,
}

impl Tables {
    /// The tables, if the model has only packings and simple sums, and is small enough.
    pub(in crate::native) fn new(model: &Model) -> Option<Box<Self>> {
        let variables = &model.variables;
        if variables.len() > VARIABLES || variables.iter().any(|variable| variable.size > WORD) {
            return None;
        }
        let mut tables = Box::new(Self {
            variables: variables.len(),
            live: array::from_fn(|at| variables.get(at).map_or(0, |of| lowest(of.size))),
            claims: [[0; WORD]; VARIABLES],
            claimants: [[0; VARIABLES]; WORD],
            needed: 0,
            tight: 0,
            spare: u32::MAX,
            sums: vec![],
        });
        let mut packings = vec![];
        for constraint in &model.constraints {
            match constraint {
                Constraint::Fixed(variable, value) => tables.live[variable.index()] &= 1 << value.0,
                Constraint::OneOf(variable, values) => {
                    tables.live[variable.index()] &= word_of(values.iter().map(|of| of.index()));
                }
                Constraint::Packing(packing) => packings.push(packing),
                Constraint::Sum(sum) => tables.sums.push(Sum::new(sum)?),
                Constraint::Permutation(_) | Constraint::Arithmetic(_) => return None,
            }
        }
        let mut first = 0;
        for packing in packings {
            tables.add(packing, first)?;
            first += packing.demands.len();
        }
        tables.list_claimants();
        Some(tables)
    }

    /// Numbers the packing's resources from `first`.
    fn add(&mut self, packing: &Packing, first: usize) -> Option<()> {
        let resources = packing.demands.len();
        if first + resources.max(1) > WORD {
            return None;
        }
        let mut least_claimed = 0;
        for (variable, claims) in &packing.claims {
            let mut least = resources;
            for value in ones(self.live[variable.index()]) {
                let claimed = word_of(claims[value].iter().map(|resource| resource.index()));
                self.claims[variable.index()][value] |= claimed << first;
                least = least.min(claims[value].len());
            }
            least_claimed += least;
        }
        let demands = packing.demands.iter().enumerate();
        self.needed |= demands.fold(0, |needed, (resource, &demand)| {
            needed | u64::from(demand == Demand::ExactlyOnce) << (first + resource)
        });
        let spare = resources.saturating_sub(least_claimed) as u32;
        if spare < self.spare {
            (self.tight, self.spare) = (lowest(resources) << first, spare);
        }
        Some(())
    }

    /// Leaves out the options that clash with a variable which has no choice.
    fn list_claimants(&mut self) {
        let settled = |variable: usize| {
            let live = self.live[variable];
            if live.is_power_of_two() { self.claims[variable][live.ilog2() as usize] } else { 0 }
        };
        let taken = (0..self.variables).fold(0, |taken, variable| taken | settled(variable));
        for (variable, (live, claims)) in self.live.iter_mut().zip(&self.claims).enumerate() {
            if !live.is_power_of_two() {
                *live &=
                    claims.iter().rfold(0, |fit, claims| fit << 1 | u64::from(claims & taken == 0));
            }
            for value in ones(*live) {
                ones(claims[value])
                    .for_each(|resource| self.claimants[resource][variable] |= 1 << value);
            }
        }
    }
}

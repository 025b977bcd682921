//! A small packing problem, as masks.
//!
//! The first resources stand for the variables, each of which must be claimed by one of its own
//! options. Those of the packings follow. The search surveys only the first 64; the rest just make
//! options clash.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::sum::Sum;
use crate::bits::{lowest, ones, word_of, word_where};
use crate::model::{Constraint, Demand, Model, Packing, Value, VariableId};

/// The words in a vector.
pub(super) const LANES: usize = 16;

const MAX_OPTIONS: usize = 32 * LANES;
const MAX_RESOURCES: usize = 128;
const SURVEYED: usize = 64;

/// A set of options.
pub(super) type Options<S> = u32x16<S>;

/// A word for each surveyed resource.
pub(super) type Survey<S> = [u32x16<S>; SURVEYED / LANES];

pub(in crate::native) struct Tables<S: Simd> {
    /// In order of their variables.
    pub(super) options: Vec<Entry>,
    pub(super) everything: Options<S>,
    /// For each option, itself and the options that it does not clash with.
    pub(super) compatible: Vec<Options<S>>,
    /// For each resource, the options that claim it.
    pub(super) claimants: Vec<Options<S>>,
    /// The same bits, for each word of options.
    pub(super) claimants_by_word: Vec<Survey<S>>,
    /// What breaks ties between resources: their claimants at the start, then their own numbers.
    pub(super) ranks: Survey<S>,
    /// The resources that stand for variables.
    pub(super) variables: u64,
    /// The resources that must be claimed.
    pub(super) needed: u64,
    /// The resources of the tightest packing, of which at most `spare` can stay unclaimed.
    pub(super) tight: u64,
    pub(super) spare: u32,
    pub(super) sums: Vec<Sum<S>>,
}

/// One option.
pub(super) struct Entry {
    pub variable: VariableId,
    pub value: Value,
    pub claims: u128,
}

impl<S: Simd> Tables<S> {
    /// The tables, if the model has only packings and simple sums, and is small enough.
    #[inline(always)]
    pub(in crate::native) fn new(simd: S, model: &Model) -> Option<Self> {
        let outline = Outline::new(model)?;
        let options = outline.options();
        if options.len() > MAX_OPTIONS {
            return None;
        }
        let mut everything = nowhere(simd);
        let mut claimants = vec![nowhere(simd); outline.resources.max(SURVEYED)];
        for (option, entry) in options.iter().enumerate() {
            insert(&mut everything, option);
            entry.for_each_claim(|resource| insert(&mut claimants[resource], option));
        }
        let mut claimants_by_word = vec![[nowhere(simd); _]; options.len().div_ceil(32)];
        for (word, survey) in claimants_by_word.iter_mut().enumerate() {
            for (resource, claimants) in claimants[..SURVEYED].iter().enumerate() {
                survey[resource / LANES][resource % LANES] = claimants[word];
            }
        }
        let mut compatible = Vec::with_capacity(options.len());
        for (option, entry) in options.iter().enumerate() {
            let mut rest = everything;
            entry.for_each_claim(
                #[inline(always)]
                |resource| rest &= !claimants[resource],
            );
            compatible.push(rest);
            insert(&mut compatible[option], option);
        }
        let mut ranks = [nowhere(simd); _];
        for (part, ranks) in ranks.iter_mut().enumerate() {
            *ranks = u32x16::from_fn(simd, |lane| (part * LANES + lane) as u32);
            for survey in &claimants_by_word {
                *ranks += survey[part].count_ones() * SURVEYED as u32;
            }
        }
        let mut sums = vec![];
        for constraint in &model.constraints {
            if let Constraint::Sum(sum) = constraint {
                sums.push(Sum::new(simd, sum, &options)?);
            }
        }
        let (variables, needed) = (lowest(model.variables.len()), outline.needed()?);
        let (tight, spare) = outline.tightest(&options);
        Some(Self {
            options,
            everything,
            compatible,
            claimants,
            claimants_by_word,
            ranks,
            variables,
            needed,
            tight,
            spare,
            sums,
        })
    }
}

impl Entry {
    #[inline(always)]
    fn for_each_claim(&self, mut visit: impl FnMut(usize)) {
        ones(self.claims as u64).for_each(&mut visit);
        ones((self.claims >> 64) as u64).for_each(|resource| visit(64 + resource));
    }
}

/// The parts of a model that the tables are made from.
struct Outline<'a> {
    /// For each variable, a bit for each value that it may take.
    domains: Vec<u64>,
    /// Each packing, with the number of its first resource.
    packings: Vec<(usize, &'a Packing)>,
    resources: usize,
}

impl<'a> Outline<'a> {
    fn new(model: &'a Model) -> Option<Self> {
        let domains = model.variables.iter().map(|of| (of.size <= 64).then(|| lowest(of.size)));
        let mut domains: Vec<_> = domains.collect::<Option<_>>()?;
        let (mut packings, mut resources) = (vec![], domains.len());
        for constraint in &model.constraints {
            match constraint {
                Constraint::Fixed(variable, value) => domains[variable.index()] &= 1 << value.0,
                Constraint::OneOf(variable, values) => {
                    domains[variable.index()] &= word_of(values.iter().map(|value| value.index()));
                }
                Constraint::Packing(packing) if packing.demands.len() > 64 => return None,
                Constraint::Packing(packing) => {
                    packings.push((resources, packing));
                    resources += packing.demands.len();
                }
                Constraint::Sum(_) => {}
                Constraint::Permutation(_) | Constraint::Arithmetic(_) => return None,
            }
        }
        (domains.len() <= SURVEYED && resources < MAX_RESOURCES).then_some(Self {
            domains,
            packings,
            resources,
        })
    }

    /// Leaves out the options that clash with a variable which has no choice.
    #[inline(always)]
    fn options(&self) -> Vec<Entry> {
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
    fn needed(&self) -> Option<u64> {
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
    fn tightest(&self, options: &[Entry]) -> (u64, u32) {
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

#[inline(always)]
pub(super) fn nowhere<S: Simd>(simd: S) -> Options<S> {
    u32x16::splat(simd, 0)
}

#[inline(always)]
pub(super) fn insert<S: Simd>(options: &mut Options<S>, option: usize) {
    options[option / 32] |= 1 << (option % 32);
}

/// The options in a set, from the lowest, at one branch for each.
pub(super) struct Members {
    words: [u32; LANES],
    /// A bit for each word that is not zero.
    occupied: u32,
}

impl Members {
    #[inline(always)]
    pub(super) fn of<S: Simd>(options: Options<S>) -> Self {
        Self { words: options.to_array(), occupied: options.simd_ne(0).to_bitmask() as u32 }
    }
}

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let at = ones(self.occupied).next()?;
        let word = &mut self.words[at % LANES];
        let place = word.trailing_zeros() as usize;
        *word &= *word - 1;
        self.occupied ^= u32::from(*word == 0) << at;
        Some(32 * at + place)
    }
}

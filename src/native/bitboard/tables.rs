//! What the search looks up about a problem.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::options::{MAX_OPTIONS, Options, WORDS, insert, nowhere};
use super::problem::{Entry, SURVEYED, SmallPacking};
use super::sum::SmallSum;
use crate::bits::lowest;
use crate::model::Model;

/// A word for each surveyed resource.
pub(super) type Survey<S> = [u32x16<S>; SURVEYED / WORDS];

pub(in crate::native) struct Masks<S: Simd> {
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
    pub(super) sums: Vec<SmallSum<S>>,
}

impl<S: Simd> Masks<S> {
    /// The tables, if the model suits the fast path.
    #[inline(always)]
    pub(in crate::native) fn new(simd: S, model: &Model) -> Option<Self> {
        let problem = SmallPacking::new(model)?;
        let options = problem.options();
        if options.len() > MAX_OPTIONS {
            return None;
        }
        let mut everything = nowhere(simd);
        let mut claimants = vec![nowhere(simd); problem.resources.max(SURVEYED)];
        for (option, entry) in options.iter().enumerate() {
            insert(&mut everything, option);
            entry.for_each_claim(|resource| insert(&mut claimants[resource], option));
        }
        let claimants_by_word = by_word(simd, &claimants, options.len().div_ceil(32));
        let (compatible, ranks) =
            (compatible(&options, &claimants, everything), ranks(simd, &claimants_by_word));
        let mut sums = vec![];
        for sum in &problem.sums {
            sums.push(SmallSum::new(simd, sum, &options)?);
        }
        let (variables, needed) = (lowest(model.variables().len()), problem.needed()?);
        let (tight, spare) = problem.tightest(&options);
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

#[inline(always)]
fn by_word<S: Simd>(simd: S, claimants: &[Options<S>], words: usize) -> Vec<Survey<S>> {
    let mut surveys = vec![[nowhere(simd); _]; words];
    for (word, survey) in surveys.iter_mut().enumerate() {
        for (resource, claimants) in claimants[..SURVEYED].iter().enumerate() {
            survey[resource / WORDS][resource % WORDS] = claimants[word];
        }
    }
    surveys
}

#[inline(always)]
fn compatible<S: Simd>(
    options: &[Entry],
    claimants: &[Options<S>],
    everything: Options<S>,
) -> Vec<Options<S>> {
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
    compatible
}

#[inline(always)]
fn ranks<S: Simd>(simd: S, claimants_by_word: &[Survey<S>]) -> Survey<S> {
    let mut ranks = [nowhere(simd); _];
    for (part, ranks) in ranks.iter_mut().enumerate() {
        *ranks = u32x16::from_fn(simd, |at| (part * WORDS + at) as u32);
        for survey in claimants_by_word {
            *ranks += survey[part].count_ones() * SURVEYED as u32;
        }
    }
    ranks
}

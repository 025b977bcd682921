//! A line of N cells is all different exactly when each digit occurs in it an odd number of times.

use itertools::Itertools;

use super::Check;
use crate::layout::bits_for;
use crate::synth::signal::{Signal, Span};
use crate::synth::space::Space;
use crate::synth::{Level, Stage};
use crate::{Result, Watch};

/// Up to this many digits, every XOR of a line's checks is priced.
const SEARCHED_SIZE: usize = 6;

pub fn checks(
    space: &Space,
    claims: &[Vec<Signal>],
    level: Level,
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    let line = |resources: &std::ops::Range<usize>| {
        watch.checkpoint()?;
        let faults =
            claims[resources.clone()].iter().map(|claims| !Signal::sum(claims)).collect_vec();
        Ok(match level {
            Level::Textbook => faults,
            Level::Optimised => cheapest_basis(space, &faults),
        })
    };
    let faults = space.groups.permutations().iter().map(|of| line(&of.range)).flatten_ok();
    faults.map_ok(|fault| Check::parity(Stage::Lines, !fault)).collect()
}

/// Signals that are all 0 exactly when all of `faults` are.
fn cheapest_basis(space: &Space, faults: &[Signal]) -> Vec<Signal> {
    let sum = |digits: Vec<usize>| Signal::sum(digits.iter().map(|&digit| &faults[digit]));
    let candidates = digit_sets(faults.len()).into_iter().map(sum);
    let mut span = Span::default();
    let rank = faults.iter().filter(|fault| span.insert(fault)).count();
    span = Span::default();
    let cheapest_first = candidates.sorted_by_cached_key(|signal| space.price(signal));
    cheapest_first.filter(|signal| span.insert(signal)).take(rank).collect()
}

/// The sets of digits whose joint parity may be cheaper than their own.
fn digit_sets(size: usize) -> Vec<Vec<usize>> {
    if size <= SEARCHED_SIZE {
        return (1..=size.div_ceil(2)).flat_map(|count| (0..size).combinations(count)).collect();
    }
    // A binary cell has its bits and its aligned blocks at hand, and a cage often has pairs.
    let bits = (0..bits_for(size)).map(|bit| (0..size).filter(|d| d >> bit & 1 == 1).collect());
    let digits = (0..size).collect_vec();
    let blocks =
        (1..bits_for(size)).rev().flat_map(|bit| digits.chunks(1 << bit).map(<[_]>::to_vec));
    let few = (1..=2).flat_map(|count| (0..size).combinations(count));
    bits.chain(blocks).chain(few).collect()
}

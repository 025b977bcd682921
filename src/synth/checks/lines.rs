//! N variables over N numbers all differ exactly when each number occurs an odd number of times.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::layout::bits_for;
use crate::synth::Level;
use crate::synth::lookup::TruthTable;
use crate::synth::network::Network;
use crate::synth::schedule::Check;
use crate::synth::script::{Stage, Subject};
use crate::synth::space::{Occurrences, Parity, Space, Span};

/// Up to this many numbers, every XOR of a line's checks is priced.
const SEARCHED_SIZE: usize = 6;

/// Up to this many, every pair is.
const PAIRED_SIZE: usize = 32;

/// Places in a line's numbers.
type NumberSet = SmallVec<[usize; 4]>;

/// The parities of a line, whose `subject` gains a word on each.
pub fn checks(
    space: &Space,
    network: &mut Network,
    line: &Occurrences,
    subject: &Subject,
    level: Level,
) -> Vec<Check> {
    let sets = match level {
        Level::Textbook => (0..line.numbers.len()).map(|at| [at].into_iter().collect()).collect(),
        Level::Optimised => cheapest_basis(space, line),
    };
    let check = |set: NumberSet| {
        let parity = if set.len() % 2 == 1 { "odd" } else { "even" };
        let numbers =
            set.iter().format_with(" and ", |&at, f| f(&format_args!("{}s", line.numbers[at])));
        let detail = format!("{}an {parity} number of {numbers}", subject.detail);
        let subject = Subject { constraints: subject.constraints.clone(), detail, is_parity: true };
        Check::new(!network.parity(fault(line, &set)), Stage::Lines, subject)
    };
    sets.into_iter().map(check).collect()
}

/// Whether the numbers of a set together have the wrong parity.
fn fault(line: &Occurrences, set: &[usize]) -> Parity {
    let mut fault = Parity { constant: set.len() % 2 == 1, parts: vec![] };
    for (group, tables) in &line.groups {
        let part = Parity::of(*group, sum(tables, set));
        fault.constant ^= part.constant;
        fault.parts.extend(part.parts);
    }
    fault
}

fn sum(tables: &[TruthTable], set: &[usize]) -> TruthTable {
    let mut sum = tables[set[0]].clone();
    set[1..].iter().for_each(|&at| sum ^= &tables[at]);
    sum
}

/// Sets whose parities are all right exactly when that of each number is.
fn cheapest_basis(space: &Space, line: &Occurrences) -> Vec<NumberSet> {
    let price = |set: &NumberSet| -> usize {
        let tables = line.groups.iter();
        tables.map(|(id, tables)| space.lookup_price(*id, &sum(tables, set))).sum()
    };
    let mut span = Span::default();
    let rank = (0..line.numbers.len()).filter(|&at| span.insert(fault(line, &[at]))).count();
    span = Span::default();
    let cheapest_first = number_sets(line.numbers.len()).into_iter().sorted_by_cached_key(price);
    cheapest_first.filter(|set| span.insert(fault(line, set))).take(rank).collect()
}

/// The sets whose joint parity may be cheaper than those of their own numbers.
fn number_sets(size: usize) -> Vec<NumberSet> {
    if size <= SEARCHED_SIZE {
        let sets = (1..=size.div_ceil(2)).flat_map(|count| (0..size).combinations(count));
        return sets.map(NumberSet::from_vec).collect();
    }
    // A binary cell has its bits and its aligned blocks at hand, and a cage often has pairs.
    let bits = (0..bits_for(size)).map(|bit| (0..size).filter(|d| d >> bit & 1 == 1).collect());
    let block = |bit: usize, first: usize| (first..size.min(first + (1 << bit))).collect();
    let blocks = (0..bits_for(size)).rev();
    let blocks = blocks.flat_map(|bit| (0..size).step_by(1 << bit).map(move |at| block(bit, at)));
    let paired = if size <= PAIRED_SIZE { size } else { 0 };
    let pairs =
        (0..paired).flat_map(|a| (a + 1..paired).map(move |b| [a, b].into_iter().collect()));
    bits.chain(blocks).chain(pairs).collect()
}

//! What a check does with its signals, once they are on wires.

use std::fmt;
use std::rc::Rc;

use itertools::Itertools;

use crate::layout::bits_for;
use crate::model::Arithmetic;
use crate::synth::arithmetic::Number;
use crate::synth::lookup::Trie;
use crate::synth::script::{Script, Step, Wire};
use crate::synth::truth_table::TruthTable;
use crate::synth::xag::{Affine, Xag, XagWriter};

#[derive(Clone)]
pub enum Predicate {
    /// Every signal is 1.
    All,
    AtMostOne,
    /// This formula of the signals is 0.
    Never(Xag<usize>),
    /// The weights of the signals that are 1 add up to the target.
    Tally {
        weights: Vec<u128>,
        target: u128,
    },
    /// They add up to the bound or more. It is above 0, and within their reach.
    AtLeast {
        weights: Vec<u128>,
        bound: u128,
    },
    /// The signals are the bits of a code, on which the function is 1.
    Table {
        trie: Rc<Trie>,
        function: TruthTable,
        /// The trie has only fillings whose cells differ along each line. On any other the lookup
        /// leaves garbage on its scratch wires, which must not reach the checks of those lines.
        presumes_lines: bool,
    },
    /// The signals, of which there is one at least, are one of these distinct rows, in order.
    Rows(Vec<Vec<bool>>),
    /// The signals are the bits of the rule's variables, each of which has `size` values.
    Rule {
        rule: Arithmetic,
        size: usize,
    },
    /// Each holds of its own so many signals.
    Each(Vec<(usize, Self)>),
    Not(Box<Self>),
}

impl Predicate {
    pub fn presumes_lines(&self) -> bool {
        matches!(self, Self::Table { presumes_lines: true, .. })
    }

    /// Whether [`conditions`](Self::conditions) may change the signals' wires, or return them.
    pub fn overwrites(&self) -> bool {
        !matches!(self, Self::Never(_) | Self::Table { .. } | Self::Rows(_))
    }

    /// Wires that all hold 1 if the predicate does.
    pub fn conditions(&self, script: &mut Script, signals: &[Wire]) -> Vec<Wire> {
        let weigh = |script: &mut Script, weights: &[u128]| {
            let terms = signals.iter().zip(weights);
            terms.map(|(&wire, &weight)| script.weighted(wire, weight)).collect_vec()
        };
        match self {
            Self::All => signals.to_vec(),
            Self::AtMostOne => at_most_one(script, signals),
            Self::Never(violation) => {
                let leaves = signals.iter().copied().map(Affine::of).collect_vec();
                let passes = script.constant(true);
                XagWriter::new(script, &leaves, &[]).add(violation, passes);
                vec![passes]
            }
            Self::Tally { weights, target } => {
                let terms = weigh(script, weights);
                script.sum_equals(terms, *target)
            }
            Self::AtLeast { weights, bound } => {
                let terms = weigh(script, weights);
                let sum = script.sum(&terms);
                vec![script.is_at_least(&sum, *bound)]
            }
            Self::Table { trie, function, .. } => vec![script.evaluate(trie, signals, function)],
            Self::Rows(rows) => vec![is_one_of(script, signals, rows)],
            Self::Rule { rule, size } => {
                let width = bits_for(*size);
                let value =
                    |place| Number::new(&signals[place * width..][..width], *size as u128 - 1);
                script.rule(rule, &(0..rule.variables.len()).map(value).collect_vec())
            }
            Self::Each(parts) => {
                let mut rest = signals;
                let apply = |(count, part): &(usize, Self)| {
                    part.conditions(script, rest.split_off(..*count).expect("it has its signals"))
                };
                parts.iter().flat_map(apply).collect()
            }
            Self::Not(inner) => {
                let conditions = inner.conditions(script, signals).into_iter();
                let holds = conditions.reduce(|so_far, wire| script.and(so_far, wire));
                vec![holds.map(|wire| script.not(wire)).unwrap_or_else(|| script.constant(false))]
            }
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => write!(f, "all"),
            Self::AtMostOne => write!(f, "at most one"),
            Self::Never(violation) => write!(f, "never {violation}"),
            Self::Tally { weights, target } => write!(f, "{weights:?} = {target}"),
            Self::AtLeast { weights, bound } => write!(f, "{weights:?} >= {bound}"),
            Self::Table { function, .. } => write!(f, "table {function}"),
            Self::Rows(rows) => write!(f, "one of {} rows", rows.len()),
            Self::Rule { rule, .. } => write!(f, "clue {}", rule.target),
            Self::Each(parts) => write!(f, "({})", parts.iter().map(|it| &it.1).format(" and ")),
            Self::Not(inner) => write!(f, "not {inner}"),
        }
    }
}

fn at_most_one(script: &mut Script, signals: &[Wire]) -> Vec<Wire> {
    let no_clash = |(index, &signal)| {
        let seen = signals[0];
        let clash = script.and(seen, signal);
        if index + 1 < signals.len() {
            script.cx(signal, seen);
        }
        script.not(clash)
    };
    signals.iter().enumerate().skip(1).map(no_clash).collect()
}

/// Takes the rows in turn, with a wire for each prefix of the current one. Rows that share a prefix
/// share its gates.
fn is_one_of(script: &mut Script, bits: &[Wire], rows: &[Vec<bool>]) -> Wire {
    let (found, last) = (script.take(), bits.len() - 1);
    let prefixes = (0..last).map(|_| script.take()).collect_vec();
    let toggle = |script: &mut Script, place: usize, row: &[bool]| {
        let (bit, target) = (bits[place], *prefixes.get(place).unwrap_or(&found));
        let inversion = (!row[place]).then_some(Step::Not(bit));
        let step = match place {
            0 => Step::Cx(bit, target),
            _ => Step::Toffoli(prefixes[place - 1], bit, target),
        };
        [inversion, Some(step), inversion].into_iter().flatten().for_each(|it| script.push(it));
    };
    let mut ready = 0;
    for (index, row) in rows.iter().enumerate() {
        (ready..=last).for_each(|place| toggle(script, place, row));
        let fork =
            rows.get(index + 1).and_then(|next| row.iter().zip(next).position(|(a, b)| a != b));
        ready = fork.map_or(0, |fork| last.min(fork + 1));
        (ready..last).rev().for_each(|place| toggle(script, place, row));
        // A prefix and its sibling add up to their parent.
        match fork.filter(|&fork| fork < last) {
            Some(0) => drop(script.not(prefixes[0])),
            Some(fork) => script.cx(prefixes[fork - 1], prefixes[fork]),
            None => {}
        }
    }
    prefixes.iter().for_each(|&wire| script.push(Step::Release(wire)));
    found
}

//! What a check does with its signals, once they are on wires.

use std::rc::Rc;

use itertools::Itertools;

use crate::layout::bits_for;
use crate::model::Arithmetic;
use crate::synth::arithmetic::Number;
use crate::synth::lookup::Trie;
use crate::synth::script::{Script, Wire};
use crate::synth::truth_table::TruthTable;

#[derive(Clone)]
pub enum Predicate {
    /// The only signal is 1.
    One,
    AtMostOne,
    /// The weights of the signals that are 1 add up to the target.
    Tally {
        weights: Vec<u64>,
        target: u64,
    },
    /// The signals are the bits of a code, on which the function is 1.
    Table {
        trie: Rc<Trie>,
        function: TruthTable,
    },
    /// The signals are the bits of the rule's variables, each of which has `size` values.
    Rule {
        rule: Arithmetic,
        size: usize,
    },
}

impl Predicate {
    /// A table knows only fillings whose cells differ along each line. On any other it leaves
    /// garbage on its scratch wires, which must not reach the checks of those lines.
    pub fn presumes_lines(&self) -> bool {
        matches!(self, Self::Table { .. })
    }

    /// Wires that all hold 1 if the test passes. The signals may be overwritten.
    pub fn conditions(&self, script: &mut Script, signals: &[Wire]) -> Vec<Wire> {
        match self {
            Self::One => signals.to_vec(),
            Self::AtMostOne => at_most_one(script, signals),
            Self::Tally { weights, target } => {
                let term = |(&wire, &weight)| script.weighted(wire, u128::from(weight));
                let terms = signals.iter().zip(weights).map(term).collect();
                script.sum_equals(terms, u128::from(*target))
            }
            Self::Table { trie, function } => vec![script.evaluate(trie, signals, function)],
            Self::Rule { rule, size } => {
                let width = bits_for(*size);
                let value =
                    |place| Number::new(&signals[place * width..][..width], *size as u128 - 1);
                script.rule(rule, &(0..rule.variables.len()).map(value).collect_vec())
            }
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

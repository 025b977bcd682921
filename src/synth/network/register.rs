//! Functions of a register, spelt out in the network so that they share their ANDs with the rest.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Network, Number, Signal};
use crate::synth::lookup::{Terms, Trie, TrieNodeId, TruthTable};
use crate::synth::space::{CodeRegister, heaviest};

/// Some bits, lowest first, and the codes that they can hold.
pub trait Code {
    fn trie(&self) -> &Trie;

    fn bit(&self, network: &mut Network, place: usize) -> Signal;
}

impl Code for CodeRegister {
    fn trie(&self) -> &Trie {
        &self.trie
    }

    fn bit(&self, network: &mut Network, place: usize) -> Signal {
        network.read(self.wires[place])
    }
}

/// A code that gates compute, such as a place in a list.
pub struct ComputedCode {
    pub bits: Vec<Signal>,
    pub trie: Trie,
}

impl Code for ComputedCode {
    fn trie(&self) -> &Trie {
        &self.trie
    }

    fn bit(&self, _: &mut Network, place: usize) -> Signal {
        self.bits[place]
    }
}

impl Network {
    /// `function` has a value for each of the register's codes.
    pub fn function_of(&mut self, register: &impl Code, function: &TruthTable) -> Signal {
        if let Some(value) = function.constant() {
            return Signal::constant(value);
        }
        let terms = Terms::new(register.trie(), function);
        let mut parts = terms.input_bits().map(|bit| register.bit(self, bit)).collect_vec();
        parts.extend(terms.nodes.iter().map(|&node| self.is_under(register, node)));
        self.odd(parts).is(!terms.constant)
    }

    /// The one of `weights`, of which each code has one, that belongs to the register's code.
    pub fn weight_of(&mut self, register: &CodeRegister, weights: &[i64]) -> Number {
        Number::from_fn(heaviest(weights) as u128, |place| {
            let is_set = TruthTable::from_fn(weights.len(), |code| weights[code] >> place & 1 == 1);
            self.function_of(register, &is_set)
        })
    }

    /// The one of `signals`, of which each code has one, that belongs to the register's code.
    pub fn select(&mut self, register: &impl Code, signals: &[Signal]) -> Signal {
        let mut users = BTreeMap::new();
        let mut add = |signal, code| {
            users.entry(signal).or_insert_with(|| TruthTable::zeros(signals.len())).flip(code);
        };
        for (code, &signal) in signals.iter().enumerate() {
            // A signal and its negation differ by a constant, so they share one AND.
            let is_shared = !signal.is_constant() && signals.contains(&!signal);
            match is_shared && signal.is_negated() {
                true => [!signal, Signal::TRUE].into_iter().for_each(|part| add(part, code)),
                false => add(signal, code),
            }
        }
        let term = |(signal, codes)| {
            let is_taken = self.function_of(register, &codes);
            self.and(is_taken, signal)
        };
        let terms = users.into_iter().map(term).collect_vec();
        self.odd(terms)
    }

    fn is_under(&mut self, register: &impl Code, node: TrieNodeId) -> Signal {
        let trie = register.trie();
        let code = trie.node(node).points.start;
        let (mut at, mut signal) = (Trie::ROOT, Signal::TRUE);
        while at != node {
            let children = trie.node(at).children.expect("the node is further down");
            at = children[code >> trie.node(children[0]).bit & 1];
            let child = trie.node(at);
            let bit = child.alias.unwrap_or(child.bit);
            let agrees = register.bit(self, bit).is(code >> bit & 1 == 1);
            signal = if child.alias.is_some() { agrees } else { self.and(signal, agrees) };
        }
        signal
    }
}

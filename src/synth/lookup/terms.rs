//! A function of a register, as a short XOR of terms that a lookup has at hand.

use super::trie::{Trie, TrieNodeId};
use crate::synth::truth_table::TruthTable;

/// Up to this many input bits, every XOR of them is tried.
const SEARCHED_WIDTH: usize = 5;

/// In quarters of a CX. Both take one CX, but a node also takes its share of the walk.
const BIT_PRICE: usize = 4;
const NODE_PRICE: usize = 7;

pub struct Terms {
    pub constant: bool,
    /// A mask of input bits.
    inputs: usize,
    pub nodes: Vec<TrieNodeId>,
}

impl Terms {
    pub fn new(trie: &Trie, function: &TruthTable) -> Self {
        let (_, mut inputs) = cheapest_inputs(trie, function);
        let mut nodes = trie.cover(&without(trie, function, inputs));
        nodes.retain(|&id| trie.node(id).alias.inspect(|bit| inputs ^= 1 << bit).is_none());
        let at_first_point = nodes.iter().filter(|&&id| trie.node(id).points.start == 0).count();
        let constant = without(trie, function, inputs).get(0) ^ (at_first_point % 2 == 1);
        Self { constant, inputs, nodes }
    }

    /// What the terms of `function` cost, in quarters of a CX.
    pub fn price(trie: &Trie, function: &TruthTable) -> usize {
        cheapest_inputs(trie, function).0
    }

    pub fn input_bits(&self) -> impl Iterator<Item = usize> + use<> {
        set_bits(self.inputs)
    }
}

/// The least price, and the input bits that give it.
fn cheapest_inputs(trie: &Trie, function: &TruthTable) -> (usize, usize) {
    *trie.prices.borrow_mut().entry(function.clone()).or_insert_with(|| search(trie, function))
}

fn search(trie: &Trie, function: &TruthTable) -> (usize, usize) {
    let masks = if trie.inputs.len() <= SEARCHED_WIDTH { 1 << trie.inputs.len() } else { 1 };
    let mut best = (usize::MAX, 0);
    for mask in 0..masks {
        let bits = BIT_PRICE * usize::count_ones(mask) as usize;
        if bits < best.0 {
            best = best
                .min((bits + NODE_PRICE * trie.cover_size(&without(trie, function, mask)), mask));
        }
    }
    best
}

fn without(trie: &Trie, function: &TruthTable, inputs: usize) -> TruthTable {
    let mut rest = function.clone();
    set_bits(inputs).for_each(|bit| rest ^= &trie.inputs[bit]);
    rest
}

fn set_bits(mask: usize) -> impl Iterator<Item = usize> {
    (0..(usize::BITS - mask.leading_zeros()) as usize).filter(move |bit| mask >> bit & 1 == 1)
}

//! A function of a register, as a short XOR of terms that a lookup has at hand.

use super::trie::{Trie, TrieNodeId};
use super::truth_table::TruthTable;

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
    if let Some(&known) = trie.prices.borrow().get(function) {
        return known;
    }
    *trie.prices.borrow_mut().entry(function.clone()).or_insert(search(trie, function))
}

fn search(trie: &Trie, function: &TruthTable) -> (usize, usize) {
    let is_searched = trie.width() <= SEARCHED_WIDTH;
    let masks = (0..if is_searched { 1 << trie.width() } else { 1 })
        .chain((!is_searched).then(|| linear_part(trie, function)));
    let mut best = (usize::MAX, 0);
    for mask in masks {
        let bits = BIT_PRICE * usize::count_ones(mask) as usize;
        if bits < best.0 {
            let nodes = NODE_PRICE * trie.cover_size(&without(trie, function, mask));
            best = best.min((bits + nodes, mask));
        }
    }
    best
}

/// The input bits that the function is the XOR of, if there are such and the codes have no gaps.
fn linear_part(trie: &Trie, function: &TruthTable) -> usize {
    let codes = (0..trie.width()).map(|bit| 1 << bit).filter(|&code| code < trie.point_count());
    let mask = codes.filter(|&code| function.get(code) != function.get(0)).sum();
    if without(trie, function, mask).constant().is_some() { mask } else { 0 }
}

fn without(trie: &Trie, function: &TruthTable, inputs: usize) -> TruthTable {
    let mut rest = function.clone();
    set_bits(inputs).for_each(|bit| rest ^= &trie.inputs[bit]);
    rest
}

fn set_bits(mask: usize) -> impl Iterator<Item = usize> {
    (0..(usize::BITS - mask.leading_zeros()) as usize).filter(move |bit| mask >> bit & 1 == 1)
}

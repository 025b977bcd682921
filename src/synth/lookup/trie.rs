//! The codes that a lookup must be right on, as a binary trie.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::truth_table::TruthTable;
use crate::index::index_type;
use crate::synth::script::Step;

index_type! {
    /// A place in a [`Trie`].
    TrieNodeId
}

/// A node stands for the codes that share some high bits. Its function is 1 on those alone.
#[derive(Debug)]
pub struct TrieNode {
    pub points: Range<usize>,
    /// The bit that tells this node from its sibling. It falls along every path.
    pub bit: usize,
    parent: Option<TrieNodeId>,
    pub children: Option<[TrieNodeId; 2]>,
    /// The input bit that equals the node's function or its negation, if there is one.
    pub alias: Option<usize>,
}

/// A part of a walk. Its steps depend on nothing but the trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum WalkPart {
    /// Changes the path that is on the scratch wires.
    Move { from: TrieNodeId, to: TrieNodeId },
    /// XORs a node onto an output.
    Feed { at: TrieNodeId, node: TrieNodeId },
    /// Clears the scratch wires, except those of the bits in a mask.
    Clear { at: TrieNodeId, kept: u64 },
}

/// Point `i` of a truth table is the `i`th smallest code. Other codes are don't-cares.
#[derive(Debug)]
pub struct Trie {
    nodes: Vec<TrieNode>,
    /// Each input bit as a function.
    pub inputs: Vec<TruthTable>,
    /// [`Terms`](super::Terms) keeps its searches here, since a few functions come up again and
    /// again.
    pub(super) prices: RefCell<FxHashMap<TruthTable, (usize, usize)>>,
    /// So do the parts of walks, whose steps are kept here.
    pub(super) parts: RefCell<FxHashMap<WalkPart, Vec<Step>>>,
    /// A mask of the input bits that are not the same in every code.
    varying: usize,
}

impl Trie {
    pub const ROOT: TrieNodeId = TrieNodeId(0);

    /// `codes` are in order, and there is at least one.
    pub fn new(width: usize, codes: &[usize]) -> Self {
        let input = |bit| TruthTable::from_fn(codes.len(), |point| codes[point] >> bit & 1 == 1);
        let inputs = (0..width).map(input).collect();
        let varying = codes.iter().fold(0, |mask, code| mask | code ^ codes[0]);
        let (prices, parts) = Default::default();
        let mut trie = Self { nodes: vec![], inputs, prices, parts, varying };
        trie.grow(codes, 0..codes.len(), width, None);
        trie
    }

    /// The trie of the codes below `count`.
    pub fn below(width: usize, count: usize) -> Self {
        Self::new(width, &(0..count).collect::<Vec<_>>())
    }

    fn grow(
        &mut self,
        codes: &[usize],
        points: Range<usize>,
        bit: usize,
        parent: Option<TrieNodeId>,
    ) -> TrieNodeId {
        let id = TrieNodeId::new(self.nodes.len());
        let alias = self.inputs.iter().position(|input| {
            let Some(inside) = input.constant_on(&points) else { return false };
            let outside = [0..points.start, points.end..codes.len()];
            outside.iter().all(|part| part.is_empty() || input.constant_on(part) == Some(!inside))
        });
        self.nodes.push(TrieNode { points: points.clone(), bit, parent, children: None, alias });
        let own = &codes[points.clone()];
        if let Some(split) = (own[0] ^ own[own.len() - 1]).checked_ilog2() {
            let middle = points.start + own.partition_point(|code| code >> split & 1 == 0);
            let halves = [points.start..middle, middle..points.end];
            let children = halves.map(|half| self.grow(codes, half, split as usize, Some(id)));
            self.nodes[id.index()].children = Some(children);
        }
        id
    }

    pub fn node(&self, id: TrieNodeId) -> &TrieNode {
        &self.nodes[id.index()]
    }

    /// The node and those above it, without the root.
    pub fn ancestors(&self, id: TrieNodeId) -> impl Iterator<Item = TrieNodeId> {
        std::iter::successors(Some(id), |&id| self.node(id).parent)
            .take_while(|&id| id != Self::ROOT)
    }

    /// The number of input bits.
    pub fn width(&self) -> usize {
        self.inputs.len()
    }

    pub fn varies(&self, bit: usize) -> bool {
        self.varying >> bit & 1 == 1
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn point_count(&self) -> usize {
        self.node(Self::ROOT).points.end
    }

    /// The fewest nodes whose functions XOR to `table`, up to a constant. This is Fitch's
    /// parsimony: a node is used where the table's value changes on the way down.
    pub fn cover_size(&self, table: &TruthTable) -> usize {
        self.parsimony(Self::ROOT, table).0
    }

    /// The nodes that [`Trie::cover_size`] counts.
    pub fn cover(&self, table: &TruthTable) -> Vec<TrieNodeId> {
        let mut cover = vec![];
        let background = self.parsimony(Self::ROOT, table).1.unwrap_or(false);
        let mut open = vec![(Self::ROOT, background)];
        while let Some((id, inherited)) = open.pop() {
            let (changes_below, wanted) = self.parsimony(id, table);
            let value = wanted.unwrap_or(inherited);
            if value != inherited {
                cover.push(id);
            }
            if changes_below > 0 {
                open.extend(self.node(id).children.into_iter().flatten().map(|id| (id, value)));
            }
        }
        cover
    }

    /// The fewest changes below a node, and the value that the node needs for that, if it matters.
    fn parsimony(&self, id: TrieNodeId, table: &TruthTable) -> (usize, Option<bool>) {
        let node = self.node(id);
        let (word, shift) = (node.points.start / 64, node.points.start % 64);
        if let (true, Some(children)) = (shift + node.points.len() > 64, node.children) {
            return join(children.map(|child| self.parsimony(child, table)));
        }
        self.parsimony_in_word(id, table.words()[word])
    }

    /// The same for a node whose points all lie in one word of the table.
    fn parsimony_in_word(&self, id: TrieNodeId, word: u64) -> (usize, Option<bool>) {
        let TrieNode { points, children, .. } = self.node(id);
        let all = u64::MAX >> (64 - points.len());
        let own = word >> (points.start % 64) & all;
        match *children {
            _ if own == 0 || own == all => (0, Some(own == all)),
            Some([low, high]) if points.len() > 2 => {
                join([self.parsimony_in_word(low, word), self.parsimony_in_word(high, word)])
            }
            _ => (1, None),
        }
    }
}

fn join([(a, low), (b, high)]: [(usize, Option<bool>); 2]) -> (usize, Option<bool>) {
    match (low, high) {
        (Some(low), Some(high)) if low != high => (a + b + 1, None),
        _ => (a + b, low.or(high)),
    }
}

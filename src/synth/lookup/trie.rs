//! The codes that a lookup must be right on, as a binary trie.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::index::index_type;
use crate::synth::truth_table::TruthTable;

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
    pub children: Option<[TrieNodeId; 2]>,
    /// The input bit that equals the node's function or its negation, if there is one.
    pub alias: Option<usize>,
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
}

impl Trie {
    pub const ROOT: TrieNodeId = TrieNodeId(0);

    /// `codes` are in order, and there is at least one.
    pub fn new(width: usize, codes: &[usize]) -> Self {
        let input = |bit| TruthTable::from_fn(codes.len(), |point| codes[point] >> bit & 1 == 1);
        let inputs = (0..width).map(input).collect();
        let mut trie = Self { nodes: vec![], inputs, prices: RefCell::default() };
        trie.grow(codes, 0..codes.len(), width);
        trie
    }

    /// The trie of the codes below `count`.
    pub fn below(width: usize, count: usize) -> Self {
        Self::new(width, &(0..count).collect::<Vec<_>>())
    }

    fn grow(&mut self, codes: &[usize], points: Range<usize>, bit: usize) -> TrieNodeId {
        let id = TrieNodeId::new(self.nodes.len());
        let alias = self.inputs.iter().position(|input| {
            let Some(inside) = input.constant_on(&points) else { return false };
            let outside = [0..points.start, points.end..codes.len()];
            outside.iter().all(|part| part.is_empty() || input.constant_on(part) == Some(!inside))
        });
        self.nodes.push(TrieNode { points: points.clone(), bit, children: None, alias });
        let own = &codes[points.clone()];
        if let Some(split) = (own[0] ^ own[own.len() - 1]).checked_ilog2() {
            let middle = points.start + own.partition_point(|code| code >> split & 1 == 0);
            let halves = [points.start..middle, middle..points.end];
            let children = halves.map(|half| self.grow(codes, half, split as usize));
            self.nodes[id.index()].children = Some(children);
        }
        id
    }

    pub fn node(&self, id: TrieNodeId) -> &TrieNode {
        &self.nodes[id.index()]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn point_count(&self) -> usize {
        self.node(Self::ROOT).points.end
    }

    pub fn function(&self, id: TrieNodeId) -> TruthTable {
        TruthTable::indicator(self.point_count(), &self.node(id).points)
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
        let constant = table.constant_on(&node.points);
        let (None, Some([low, high])) = (constant, node.children) else { return (0, constant) };
        let ((a, low), (b, high)) = (self.parsimony(low, table), self.parsimony(high, table));
        match (low, high) {
            (Some(low), Some(high)) if low != high => (a + b + 1, None),
            _ => (a + b, low.or(high)),
        }
    }
}

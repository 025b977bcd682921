//! Boolean functions of the search bits, as a graph of XORs and ANDs.
//!
//! Two XORs of the same inputs and ANDs are the same node, in whatever order they were formed. So
//! a gate that is applied again leads back to the node from before, and a mirror image cancels
//! without any reasoning.

use std::ops::{BitXor, Not};

use rustc_hash::FxHashMap;

use crate::index::index_type;
use crate::verify::op::Op;

index_type! {
    /// A place in a [`Graph`]. A node comes after its operands.
    NodeId
}

/// A node or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub node: NodeId,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    False,
    Input(usize),
    And(Literal, Literal),
    /// The first way in which this function was formed: a wire, and what was added to it.
    Xor(Literal, Literal),
}

#[derive(Clone)]
pub struct Graph {
    nodes: Vec<Node>,
    /// For each node, the inputs and ANDs of which it is the XOR.
    terms: Vec<SetId>,
    by_terms: FxHashMap<SetId, NodeId>,
    by_operands: FxHashMap<[Literal; 2], NodeId>,
    sets: Sets,
}

impl Literal {
    pub const FALSE: Self = Self { node: NodeId(0), negated: false };
    pub const TRUE: Self = Self { node: NodeId(0), negated: true };
}

impl From<NodeId> for Literal {
    fn from(node: NodeId) -> Self {
        Self { node, negated: false }
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true
    }
}

impl BitXor<bool> for Literal {
    type Output = Self;

    fn bitxor(self, negate: bool) -> Self {
        Self { negated: self.negated ^ negate, ..self }
    }
}

impl Node {
    pub fn operands(self) -> Option<[Literal; 2]> {
        match self {
            Self::False | Self::Input(_) => None,
            Self::And(a, b) | Self::Xor(a, b) => Some([a, b]),
        }
    }
}

impl Graph {
    /// A graph with room to run `ops`, and each qubit's first value. The first `width` qubits are
    /// the inputs, and the others start at 0.
    pub fn start(ops: &[Op], width: usize) -> (Self, Vec<Literal>) {
        let qubits = ops.iter().flat_map(Op::qubits).map(|qubit| qubit.index() + 1);
        let mut graph = Self::new(width + 2 * ops.len());
        let mut wires: Vec<_> = (0..width).map(|bit| graph.input(bit)).collect();
        wires.resize(qubits.fold(width, usize::max), Literal::FALSE);
        (graph, wires)
    }

    /// A graph with room for this many inputs and ANDs.
    fn new(capacity: usize) -> Self {
        let by_terms = FxHashMap::from_iter([(Sets::EMPTY, NodeId(0))]);
        let (nodes, terms) = (vec![Node::False], vec![Sets::EMPTY]);
        Self {
            nodes,
            terms,
            by_terms,
            by_operands: FxHashMap::default(),
            sets: Sets::new(capacity),
        }
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id.index()]
    }

    fn input(&mut self, bit: usize) -> Literal {
        let terms = self.sets.fresh_singleton();
        self.push(Node::Input(bit), terms).into()
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        let (a, b) = (a.min(b), a.max(b));
        if a == Literal::FALSE || a == !b {
            return Literal::FALSE;
        }
        if a == Literal::TRUE || a == b {
            return b;
        }
        if let Some(&node) = self.by_operands.get(&[a, b]) {
            return node.into();
        }
        let terms = self.sets.fresh_singleton();
        let node = self.push(Node::And(a, b), terms);
        self.by_operands.insert([a, b], node);
        node.into()
    }

    pub fn all(&mut self, literals: impl Iterator<Item = Literal>) -> Literal {
        literals.fold(Literal::TRUE, |all, one| self.and(all, one))
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        let terms = self.sets.xor(self.terms[a.node.index()], self.terms[b.node.index()]);
        let known = self.by_terms.get(&terms).copied();
        let node =
            known.unwrap_or_else(|| self.push(Node::Xor(a.node.into(), b.node.into()), terms));
        Literal { node, negated: a.negated ^ b.negated }
    }

    fn push(&mut self, node: Node, terms: SetId) -> NodeId {
        let id = NodeId::new(self.nodes.len());
        self.nodes.push(node);
        self.terms.push(terms);
        self.by_terms.insert(terms, id);
        id
    }

    /// Evaluates 64 points at once, given a word for each input, and returns a word for a literal.
    pub fn evaluate(&self, inputs: &[u64]) -> impl Fn(Literal) -> u64 + use<> {
        let read = |words: &[u64], literal: Literal| {
            words[literal.node.index()] ^ u64::from(literal.negated).wrapping_neg()
        };
        let mut words = Vec::with_capacity(self.nodes.len());
        for &node in &self.nodes {
            words.push(match node {
                Node::False => 0,
                Node::Input(bit) => inputs[bit],
                Node::And(a, b) => read(&words, a) & read(&words, b),
                Node::Xor(a, b) => read(&words, a) ^ read(&words, b),
            });
        }
        move |literal| read(&words, literal)
    }
}

index_type! {
    /// A place in [`Sets`]. Equal sets have equal ids.
    SetId
}

/// Sets of numbers, as binary tries that share their equal branches.
#[derive(Clone)]
struct Sets {
    /// A leaf is a bit mask, and any other cell the ids of its two halves.
    cells: Vec<u64>,
    ids: FxHashMap<u64, SetId>,
    height: u32,
    next_member: usize,
}

impl Sets {
    const EMPTY: SetId = SetId(0);

    fn new(capacity: usize) -> Self {
        let height = capacity.div_ceil(64).next_power_of_two().ilog2();
        Self {
            cells: vec![0],
            ids: FxHashMap::from_iter([(0, Self::EMPTY)]),
            height,
            next_member: 0,
        }
    }

    fn intern(&mut self, cell: u64) -> SetId {
        *self.ids.entry(cell).or_insert_with(|| {
            self.cells.push(cell);
            SetId::new(self.cells.len() - 1)
        })
    }

    /// The set of one number that no other set has.
    fn fresh_singleton(&mut self) -> SetId {
        let (word, bit) = (self.next_member / 64, self.next_member % 64);
        assert_eq!(word >> self.height, 0, "the capacity covers every member");
        self.next_member += 1;
        let leaf = self.intern(1 << bit);
        (0..self.height)
            .fold(leaf, |half, level| self.intern(u64::from(half.0) << (32 * (word >> level & 1))))
    }

    fn xor(&mut self, a: SetId, b: SetId) -> SetId {
        self.xor_at(self.height, a, b)
    }

    fn xor_at(&mut self, height: u32, a: SetId, b: SetId) -> SetId {
        match (a, b) {
            _ if a == b => return Self::EMPTY,
            (Self::EMPTY, other) | (other, Self::EMPTY) => return other,
            _ => {}
        }
        let (a, b) = (self.cells[a.index()], self.cells[b.index()]);
        let mut half = |shift: u32| {
            let [a, b] = [a, b].map(|cell| SetId((cell >> shift) as u32));
            u64::from(self.xor_at(height - 1, a, b).0) << shift
        };
        let cell = if height == 0 { a ^ b } else { half(0) | half(32) };
        self.intern(cell)
    }
}

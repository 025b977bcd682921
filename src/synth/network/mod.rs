//! Boolean functions as one graph of XORs and ANDs, in which equal parts are shared.
//!
//! Both encodings say here what they need computed. A signal costs nothing until a schedule puts it
//! on a wire, so the ways that were tried and not taken may stay.
//!
//! A formula's [`lowering`] makes each node a [`bit_sum`], by the [`operations`]. Only where digits are
//! needed does it add up their [`columns`], on the adders of [`arithmetic`].
//!
//! The network folds constants and repeated operands, and nothing else. It does not know what a wire
//! holds, so whatever follows from that is left to gates.

mod arithmetic;
mod bit_sum;
mod columns;
mod lowering;
mod operations;
mod register;

use std::ops::Not;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use arithmetic::Number;
pub use bit_sum::BitSum;
pub use columns::Calculator;
pub use lowering::{Leaves, Lowering};

use super::lookup::Table;
use super::script::Wire;
use super::space::Parity;
use crate::index::index_type;

/// Past this many operands, an AND is not searched for pairs that it could share.
const SEARCHED_OPERANDS: usize = 24;

index_type! {
    /// A place in a network. A node comes after its operands.
    NodeId
}

/// A node, or with the lowest bit set its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signal(u32);

impl Signal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    /// The signal if `value` is true, and otherwise its negation.
    pub fn is(self, value: bool) -> Self {
        Self(self.0 ^ u32::from(!value))
    }

    pub fn is_constant(self) -> bool {
        self.positive() == Self::FALSE
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    pub fn node(self) -> NodeId {
        NodeId(self.0 / 2)
    }
}

impl From<NodeId> for Signal {
    fn from(node: NodeId) -> Self {
        Self(2 * node.0)
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        self.is(false)
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    False,
    /// What the wire holds. That must not change while anything computed from it is on a wire.
    Wire(Wire),
    /// Its constant is 0.
    Parity(Rc<Parity>),
    And(Signal, Signal),
    Xor(NodeId, NodeId),
    /// The table's value where its bits, lowest first, are these.
    Lookup(Rc<Table>, Rc<[Signal]>),
    /// The signal, computed from its leaves onto a flag. All its scratch is uncomputed at once, which
    /// trades gates for wires.
    Flag {
        inner: Signal,
        leaves: Rc<[NodeId]>,
    },
}

#[derive(PartialEq, Eq, Hash)]
enum NodeKey {
    Wire(Wire),
    Parity(Rc<Parity>),
    And(Signal, Signal),
    Xor(NodeId, NodeId),
}

pub struct Network {
    nodes: Vec<Node>,
    known: FxHashMap<NodeKey, NodeId>,
    pinned: FxHashSet<NodeId>,
}

impl Network {
    pub fn new() -> Self {
        Self { nodes: vec![Node::False], known: FxHashMap::default(), pinned: FxHashSet::default() }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// A node's operands, each as often as it is read.
    pub fn operands(&self, id: NodeId) -> SmallVec<[NodeId; 2]> {
        match self.node(id) {
            Node::False | Node::Wire(_) | Node::Parity(_) => SmallVec::new(),
            Node::And(a, b) => [a.node(), b.node()].into(),
            Node::Xor(a, b) => [*a, *b].into(),
            Node::Lookup(_, bits) => bits.iter().map(|bit| bit.node()).collect(),
            Node::Flag { leaves, .. } => leaves[..].into(),
        }
    }

    /// The wires and parities that a signal depends on, in the order in which they were made.
    pub fn leaves(&self, signal: Signal) -> Vec<NodeId> {
        let (mut open, mut seen, mut leaves) = (vec![signal.node()], FxHashSet::default(), vec![]);
        while let Some(id) = open.pop() {
            match self.node(id) {
                _ if !seen.insert(id) => {}
                Node::Wire(_) | Node::Parity(_) => leaves.push(id),
                _ => open.extend(self.operands(id)),
            }
        }
        leaves.sort_unstable();
        leaves
    }

    /// Those of its leaves that are parities.
    pub fn parities_under(
        &self,
        signal: Signal,
    ) -> impl Iterator<Item = (NodeId, &Parity)> + use<'_> {
        self.leaves(signal).into_iter().filter_map(|leaf| match self.node(leaf) {
            Node::Parity(parity) => Some((leaf, &**parity)),
            _ => None,
        })
    }

    /// The signal as a parity, if it is one or a constant.
    pub fn as_parity(&self, signal: Signal) -> Option<Parity> {
        let parts = match self.node(signal.node()) {
            Node::False => vec![],
            Node::Parity(parity) => parity.parts.clone(),
            _ => return None,
        };
        Some(Parity { constant: signal.is_negated(), parts })
    }

    /// Asks that the signal get a wire, after all that were pinned before it. An adder so computes
    /// each carry before the sum that overwrites an operand.
    pub fn pin(&mut self, signal: Signal) -> Signal {
        if matches!(self.node(signal.node()), Node::And(..) | Node::Xor(..)) {
            self.pinned.insert(signal.node());
        }
        signal
    }

    pub fn is_pinned(&self, id: NodeId) -> bool {
        self.pinned.contains(&id)
    }

    fn push(&mut self, node: Node) -> Signal {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1).into()
    }

    fn shared(&mut self, key: NodeKey, node: Node) -> Signal {
        let next = NodeId::new(self.nodes.len());
        let id = *self.known.entry(key).or_insert(next);
        if id == next { self.push(node) } else { id.into() }
    }

    pub fn read(&mut self, wire: Wire) -> Signal {
        self.shared(NodeKey::Wire(wire), Node::Wire(wire))
    }

    pub fn parity(&mut self, Parity { constant, parts }: Parity) -> Signal {
        if parts.is_empty() {
            return Signal::constant(constant);
        }
        let parity = Rc::new(Parity { constant: false, parts });
        self.shared(NodeKey::Parity(Rc::clone(&parity)), Node::Parity(parity)).is(!constant)
    }

    pub fn parities(&mut self, parities: impl IntoIterator<Item = Parity>) -> Vec<Signal> {
        parities.into_iter().map(|parity| self.parity(parity)).collect()
    }

    pub fn lookup(&mut self, table: Table, bits: Vec<Signal>) -> Signal {
        self.push(Node::Lookup(Rc::new(table), bits.into()))
    }

    /// The signal through a gate of its own, which nothing folds.
    pub fn buffer(&mut self, signal: Signal) -> Signal {
        self.lookup(Table::Rows(vec![vec![true]]), vec![signal])
    }

    /// See [`Node::Flag`].
    pub fn flag(&mut self, inner: Signal) -> Signal {
        match self.operands(inner.node()).is_empty() {
            true => inner,
            false => self.push(Node::Flag { inner, leaves: self.leaves(inner).into() }),
        }
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        match (a.min(b), a.max(b)) {
            (a, b) if a == Signal::FALSE || a == !b => Signal::FALSE,
            (a, b) if a == Signal::TRUE || a == b => b,
            (a, b) => self.shared(NodeKey::And(a, b), Node::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        let sum = match (a.min(b).positive(), a.max(b).positive()) {
            (Signal::FALSE, b) => b,
            (a, b) if a == b => Signal::FALSE,
            (a, b) => self.shared(NodeKey::Xor(a.node(), b.node()), Node::Xor(a.node(), b.node())),
        };
        sum.is(a.is_negated() == b.is_negated())
    }

    /// `one` where the selector is 1, and `zero` where it is 0. It takes one AND.
    pub fn mux(&mut self, selector: Signal, one: Signal, zero: Signal) -> Signal {
        let difference = self.xor(zero, one);
        let change = self.and(selector, difference);
        self.xor(zero, change)
    }

    /// The AND of the operands, which starts from the pairs of them that are known already.
    pub fn all(&mut self, operands: impl IntoIterator<Item = Signal>) -> Signal {
        let mut operands = operands.into_iter().filter(|&of| of != Signal::TRUE).collect_vec();
        while (3..=SEARCHED_OPERANDS).contains(&operands.len()) {
            let is_known = |&[a, b]: &[usize; 2]| {
                let (a, b) = (operands[a], operands[b]);
                self.known.contains_key(&NodeKey::And(a.min(b), a.max(b)))
            };
            let [a, b] = (0..operands.len()).array_combinations().find(is_known).unwrap_or([0, 1]);
            let second = operands.remove(b);
            operands[a] = self.and(operands[a], second);
        }
        operands.into_iter().tree_reduce(|a, b| self.and(a, b)).unwrap_or(Signal::TRUE)
    }

    pub fn all_of(&mut self, parities: impl IntoIterator<Item = Parity>) -> Signal {
        let signals = self.parities(parities);
        self.all(signals)
    }

    pub fn any(&mut self, operands: impl IntoIterator<Item = Signal>) -> Signal {
        !self.all(operands.into_iter().map(Not::not))
    }

    /// The XOR of the terms.
    pub fn odd(&mut self, terms: impl IntoIterator<Item = Signal>) -> Signal {
        terms.into_iter().tree_reduce(|a, b| self.xor(a, b)).unwrap_or(Signal::FALSE)
    }
}

//! Which nodes of a network are on wires, and how often each has yet to be read.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::affine::Affine;
use crate::synth::network::{Network, Node, NodeId};
use crate::synth::script::Wire;

pub struct Liveness<'a> {
    network: &'a Network,
    reads_left: FxHashMap<NodeId, u32>,
    /// The nodes that are on wires. A node leaves after its last read, and its wires are garbage.
    held: FxHashMap<NodeId, Affine>,
    /// For each wire, how many of those nodes have it.
    holders: FxHashMap<Wire, u32>,
    /// The wires that may be overwritten once no node has them.
    writable: FxHashSet<Wire>,
    /// The pinned nodes that are to be read, and not yet computed.
    pending: BTreeSet<NodeId>,
}

impl<'a> Liveness<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (reads_left, held, holders, writable, pending) = Default::default();
        Self { network, reads_left, held, holders, writable, pending }
    }

    /// Counts one more read of a node, and the reads that computing it takes.
    pub fn expect(&mut self, id: NodeId) {
        let mut open = vec![id];
        while let Some(id) = open.pop() {
            let reads = self.reads_left.entry(id).or_default();
            *reads += 1;
            if *reads == 1 {
                open.extend(self.network.operands(id));
                self.pending.extend(self.network.is_pinned(id).then_some(id));
            }
        }
    }

    pub fn reads_left(&self, id: NodeId) -> u32 {
        self.reads_left.get(&id).copied().unwrap_or(0)
    }

    pub fn held(&self, id: NodeId) -> Option<&Affine> {
        self.held.get(&id)
    }

    /// Whether the node is an AND or an XOR that can go straight onto the wire of its only reader.
    pub fn needs_no_wire(&self, id: NodeId) -> bool {
        matches!(self.network.node(id), Node::And(..) | Node::Xor(..))
            && self.reads_left(id) == 1
            && !self.held.contains_key(&id)
            && !self.network.is_pinned(id)
    }

    /// The first pending node up to `id`, which is then no longer pending.
    pub fn next_pinned(&mut self, id: NodeId) -> Option<NodeId> {
        self.pending.first().filter(|&&first| first <= id)?;
        self.pending.pop_first()
    }

    pub fn put(&mut self, id: NodeId, value: Affine) {
        value.wires.iter().for_each(|&wire| *self.holders.entry(wire).or_default() += 1);
        self.held.insert(id, value);
    }

    pub fn allow_overwriting(&mut self, wires: impl IntoIterator<Item = Wire>) {
        self.writable.extend(wires);
    }

    /// The node's only wire, if that is free to be overwritten after one more read.
    pub fn dying_wire(&self, id: NodeId) -> Option<Wire> {
        let [wire] = self.held.get(&id)?.wires[..] else { return None };
        (self.reads_left(id) == 1 && self.holders[&wire] == 1 && self.writable.contains(&wire))
            .then_some(wire)
    }

    /// Counts one read as done, and returns the node's value if it is on wires.
    pub fn read(&mut self, id: NodeId) -> Option<Affine> {
        let reads = self.reads_left.get_mut(&id).expect("every read is expected");
        *reads -= 1;
        if *reads > 0 { self.held.get(&id).cloned() } else { self.forget(id) }
    }

    pub fn forget(&mut self, id: NodeId) -> Option<Affine> {
        self.reads_left.remove(&id);
        let value = self.held.remove(&id)?;
        value.wires.iter().for_each(|wire| *self.holders.get_mut(wire).expect("it was put") -= 1);
        Some(value)
    }

    /// About how many scratch wires the expected reads will take.
    pub fn footprint(&self) -> usize {
        let shared = self.reads_left.iter().filter(|(_, reads)| **reads > 1).map(|(id, _)| *id);
        let ands =
            self.reads_left.keys().filter(|id| matches!(self.network.node(**id), Node::And(..)));
        let mut wired: FxHashSet<_> = ands.flat_map(|&id| self.network.operands(id)).collect();
        wired.extend(shared);
        wired.into_iter().filter(|&id| !self.network.operands(id).is_empty()).count()
    }
}

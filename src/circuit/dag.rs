//! Gates as a graph, in which an edge leads from a gate to the one before it on a qubit.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Gate, Qubit};

/// How far back a search goes on one qubit. This keeps the passes linear.
const REACH: usize = 64;

/// Each gate carries a tag. A gate that was removed leaves an empty node, so its edges still hold.
pub struct Dag<Tag> {
    graph: DiGraph<Option<(Gate, Tag)>, Qubit>,
    /// The last node on each qubit.
    frontier: Vec<Option<NodeIndex>>,
}

/// The Pauli operator that a gate commutes with on one of its qubits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    X,
    Y,
    Z,
}

impl<Tag> Dag<Tag> {
    pub fn new(width: usize) -> Self {
        Self { graph: DiGraph::new(), frontier: vec![None; width] }
    }

    pub fn push(&mut self, gate: Gate, tag: Tag) {
        let qubits = gate.qubits();
        let node = self.graph.add_node(Some((gate, tag)));
        for qubit in qubits {
            if let Some(before) = self.frontier[qubit.index()].replace(node) {
                self.graph.add_edge(node, before, qubit);
            }
        }
    }

    /// Finds an earlier gate on the same qubits that `gate` can be moved next to and that `fuse`
    /// accepts, and puts the result in its place. Returns whether there was one.
    pub fn absorb(&mut self, gate: &Gate, fuse: impl Fn(&Gate) -> Option<Option<Gate>>) -> bool {
        let qubits = gate.qubits();
        let (&last, others) = qubits.split_last().expect("a gate has a qubit");
        let found = self.within_reach(gate, last).find_map(|(node, earlier)| {
            let fused = fuse(earlier)?;
            let is_reached = |&qubit| self.within_reach(gate, qubit).any(|(at, _)| at == node);
            others.iter().all(is_reached).then_some((node, fused))
        });
        let Some((node, fused)) = found else { return false };
        let tag = self.graph[node].take().map(|(_, tag)| tag);
        self.graph[node] = fused.zip(tag);
        true
    }

    pub fn into_gates(self) -> Vec<(Gate, Tag)> {
        self.graph.into_nodes_edges().0.into_iter().filter_map(|node| node.weight).collect()
    }

    /// The gates on `qubit`, last first, up to and including the first that `gate` cannot pass.
    fn within_reach(&self, gate: &Gate, qubit: Qubit) -> impl Iterator<Item = (NodeIndex, &Gate)> {
        let before = move |&node: &NodeIndex| {
            self.graph.edges(node).find(|edge| *edge.weight() == qubit).map(|edge| edge.target())
        };
        let nodes = std::iter::successors(self.frontier[qubit.index()], before).take(REACH);
        let gates = nodes.filter_map(|node| Some((node, &self.graph[node].as_ref()?.0)));
        let own = axis(gate, qubit);
        gates.scan(true, move |is_open, (node, earlier)| {
            let passes = own.is_some() && own == axis(earlier, qubit);
            std::mem::replace(is_open, passes).then_some((node, earlier))
        })
    }
}

/// Two gates commute if they have the same axis on every qubit that they share.
fn axis(gate: &Gate, qubit: Qubit) -> Option<Axis> {
    match *gate {
        Gate::H(_) | Gate::U(..) => None,
        Gate::Rccx(_, _, target) | Gate::And(_, _, target) | Gate::Erase(_, _, target)
            if target == qubit =>
        {
            None
        }
        Gate::Cx(_, target) | Gate::Ccx(_, _, target) if target == qubit => Some(Axis::X),
        Gate::X(_) | Gate::Rx(..) => Some(Axis::X),
        Gate::Y(_) | Gate::Ry(..) => Some(Axis::Y),
        Gate::Z(_) | Gate::Phase(..) | Gate::Rz(..) | Gate::Cz(..) | Gate::CPhase(..) => {
            Some(Axis::Z)
        }
        Gate::Cx(..) | Gate::Ccx(..) | Gate::Rccx(..) | Gate::And(..) | Gate::Erase(..) => {
            Some(Axis::Z)
        }
    }
}

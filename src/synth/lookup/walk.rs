//! One walk over a trie, in Gray order, that feeds every output on the way.
//!
//! The nodes on the current path sit on scratch wires: a node on the wire of its own bit. So a
//! node's parent is always at hand, and a Toffoli can always set or clear the node.

use super::Output;
use super::trie::{Trie, TrieNodeId};
use super::workspace::Workspace;
use crate::synth::script::{Step, Wire};
use crate::synth::truth_table::TruthTable;

#[derive(Clone, Copy)]
pub struct Route {
    /// The walk ends as near to this code as it can.
    pub end: usize,
    /// Whether a node that feeds one output, and has no use besides, skips its scratch wire.
    pub direct: bool,
}

/// Steps on the wires of a [`Workspace`].
pub struct Walk {
    pub steps: Vec<Step>,
    /// Where each output ends up.
    pub homes: Vec<Wire>,
}

impl Walk {
    pub fn plan(trie: &Trie, outputs: &[Output], route: Route) -> Self {
        let mut feeds = vec![vec![]; trie.node_count()];
        for (index, output) in outputs.iter().enumerate() {
            output.nodes.iter().for_each(|node| feeds[node.index()].push(index));
        }
        let workspace = Workspace::new(&trie.inputs, trie.point_count());
        let homes = (0..outputs.len()).map(|output| Wire::new(2 * trie.inputs.len() + output));
        let mut planner = Planner { trie, outputs, feeds, workspace, homes: homes.collect() };

        let mut paths = vec![];
        planner.list_paths(&mut vec![Trie::ROOT], &mut { route }, &mut paths);
        planner.choose_heirs(paths.first().map_or(&[], Vec::as_slice));
        for path in paths.iter().rev() {
            planner.move_to(path);
            planner.feed(path, route.direct);
        }
        planner.feed(&[Trie::ROOT], route.direct);
        planner.clear();
        Self { steps: planner.workspace.steps, homes: planner.homes }
    }

    /// CX first; then the wires that the outputs add.
    pub fn cost(&self) -> (usize, usize) {
        let spread = self.homes.iter().map(|home| home.index()).sum();
        (self.steps.iter().map(|step| step.cost()).sum(), spread)
    }
}

struct Planner<'a> {
    trie: &'a Trie,
    outputs: &'a [Output],
    /// For each node, the outputs that it has yet to feed.
    feeds: Vec<Vec<usize>>,
    workspace: Workspace,
    homes: Vec<Wire>,
}

impl Planner<'_> {
    fn scratch(&self, bit: usize) -> Wire {
        Wire::new(self.trie.inputs.len() + bit)
    }

    /// Lists the paths to stop at, last first, and returns how many feeds lie at or below the end
    /// of `path`. `route.end` tracks the last code, so that neighbours differ in one bit.
    fn list_paths(
        &self,
        path: &mut Vec<TrieNodeId>,
        route: &mut Route,
        paths: &mut Vec<Vec<TrieNodeId>>,
    ) -> usize {
        let id = path[path.len() - 1];
        let (own, listed) = (self.feeds[id.index()].len(), paths.len());
        let mut below = 0;
        if let Some(children) = self.trie.node(id).children {
            let bit = self.trie.node(children[0]).bit;
            let first = route.end >> bit & 1;
            for side in [first, 1 - first] {
                path.push(children[side]);
                let feeds = self.list_paths(path, route, paths);
                path.pop();
                if feeds > 0 {
                    route.end = route.end & !(1 << bit) | side << bit;
                }
                below += feeds;
            }
            let is_fed_by_a_child = children.iter().any(|id| !self.feeds[id.index()].is_empty());
            if route.direct && below == 1 && is_fed_by_a_child {
                paths.truncate(listed);
            }
        }
        if own + below > 0 && paths.len() == listed {
            paths.push(path.clone());
        }
        own + below
    }

    /// Lets a new output take over the scratch wire on which the walk leaves its only node. That
    /// saves a wire, a CX, and the Toffoli that would clear it.
    fn choose_heirs(&mut self, last_path: &[TrieNodeId]) {
        for &node in last_path {
            let is_heir = |output: &Output| output.wire.is_none() && output.nodes == [node];
            if let Some(heir) = self.outputs.iter().position(is_heir) {
                self.feeds[node.index()].retain(|&output| output != heir);
                self.homes[heir] = self.scratch(self.trie.node(node).bit);
            }
        }
    }

    fn move_to(&mut self, path: &[TrieNodeId]) {
        let zero = TruthTable::zeros(self.trie.point_count());
        let mut wanted = vec![zero.clone(); self.trie.inputs.len()];
        for &id in path[1..].iter().filter(|&&id| self.trie.node(id).alias.is_none()) {
            wanted[self.trie.node(id).bit] = self.trie.function(id);
        }
        // Children go first, while their parents can still clear them.
        for (bit, function) in wanted.iter().enumerate() {
            let wire = self.scratch(bit);
            if *self.workspace.held(wire) != zero && !self.workspace.try_set(wire, function) {
                self.set(wire, &zero);
            }
        }
        for (bit, function) in wanted.iter().enumerate().rev() {
            self.set(self.scratch(bit), function);
        }
    }

    fn set(&mut self, wire: Wire, function: &TruthTable) {
        let is_set = self.workspace.try_set(wire, function);
        assert!(is_set, "a node is the product of its parent and one input bit");
    }

    /// Feeds the outputs from the nodes of `path` and, if `direct`, from a last child below it.
    fn feed(&mut self, path: &[TrieNodeId], direct: bool) {
        let children = self.trie.node(path[path.len() - 1]).children.filter(|_| direct);
        for &id in path.iter().chain(children.iter().flatten()) {
            for output in std::mem::take(&mut self.feeds[id.index()]) {
                let target = self.homes[output];
                let recipe = self.workspace.recipe(&self.trie.function(id), target);
                self.workspace.apply(&recipe.expect("the node or its parent is on a wire"), target);
            }
        }
    }

    /// Clears the scratch wires that no output has taken over.
    fn clear(&mut self) {
        let zero = TruthTable::zeros(self.trie.point_count());
        for bit in 0..self.trie.inputs.len() {
            if !self.homes.contains(&self.scratch(bit)) {
                self.set(self.scratch(bit), &zero);
            }
        }
    }
}

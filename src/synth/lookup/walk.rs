//! One walk over a trie, in Gray order, that feeds every output on the way.
//!
//! The nodes on the current path sit on scratch wires: a node on the wire of its own bit. So a
//! node's parent is always at hand, and a Toffoli can always set or clear the node.

use smallvec::SmallVec;

use super::trie::{Trie, TrieNodeId, WalkPart};
use super::workspace;
use crate::synth::script::{Step, Wire};

/// On a trie with more points, the choice of route saves too little to pay for trying them.
const SEARCHED_POINTS: usize = 32;

/// Trie nodes, and the wire to XOR them onto. Without a wire, the lookup finds one.
pub struct Output {
    pub nodes: Vec<TrieNodeId>,
    pub wire: Option<Wire>,
}

/// Wires are numbered from 0: the inputs, a scratch wire for each input, then the outputs.
pub struct Walk<'a> {
    trie: &'a Trie,
    outputs: &'a [Output],
    /// For each node, the outputs that it feeds.
    feeds: Vec<SmallVec<[u32; 4]>>,
    route: Route,
}

#[derive(Default)]
struct Route {
    /// Whether a node that feeds one output, and has no use besides, skips its scratch wire.
    is_direct: bool,
    /// Last first.
    stops: Vec<TrieNodeId>,
    /// The new outputs that take over the scratch wire on which the walk leaves their only node.
    /// That saves a wire, a CX, and the Toffoli that would clear it.
    heirs: SmallVec<[(TrieNodeId, u32); 4]>,
}

impl<'a> Walk<'a> {
    pub fn cheapest(trie: &'a Trie, outputs: &'a [Output]) -> Self {
        let mut feeds = vec![SmallVec::new(); trie.node_count()];
        for (index, output) in (0..).zip(outputs) {
            output.nodes.iter().for_each(|node| feeds[node.index()].push(index));
        }
        let mut walk = Self { trie, outputs, feeds, route: Route::default() };
        let ends = if trie.point_count() <= SEARCHED_POINTS { 1 << trie.width().min(3) } else { 1 };
        let routes = (0..ends).flat_map(|end| [true, false].map(|direct| walk.route(end, direct)));
        walk.route = routes.min_by_key(|route| walk.cost(route)).expect("there is a route");
        walk
    }

    pub fn for_each_step(&self, mut visit: impl FnMut(Step)) {
        self.for_each_part(&self.route, |part| {
            self.with_steps(part, |steps| match part {
                WalkPart::Feed { node, .. } => {
                    let fed = self.feeds[node.index()].iter();
                    for &output in fed.filter(|&&to| !self.route.heirs.contains(&(node, to))) {
                        let rename =
                            |wire| if wire == self.own(0) { self.own(output) } else { wire };
                        steps.iter().for_each(|step| visit(step.map_wires(rename)));
                    }
                }
                WalkPart::Move { .. } | WalkPart::Clear { .. } => {
                    steps.iter().for_each(|&step| visit(step))
                }
            });
        });
    }

    /// Where each output ends up.
    pub fn homes(&self) -> Vec<Wire> {
        let mut homes: Vec<_> = (0..self.outputs.len() as u32).map(|at| self.own(at)).collect();
        for &(node, heir) in &self.route.heirs {
            homes[heir as usize] = self.scratch(node);
        }
        homes
    }

    fn own(&self, output: u32) -> Wire {
        Wire(2 * self.trie.width() as u32 + output)
    }

    fn scratch(&self, node: TrieNodeId) -> Wire {
        Wire::new(self.trie.width() + self.trie.node(node).bit)
    }

    /// The route that ends as near to the code `end` as it can.
    fn route(&self, mut end: usize, is_direct: bool) -> Route {
        let mut route = Route { is_direct, ..Route::default() };
        self.list_stops(Trie::ROOT, &mut end, &mut route);
        for node in route.stops.first().into_iter().flat_map(|&last| self.trie.ancestors(last)) {
            let is_heir = |&&index: &&u32| {
                let Output { nodes, wire } = &self.outputs[index as usize];
                wire.is_none() && nodes.len() == 1
            };
            route.heirs.extend(self.feeds[node.index()].iter().find(is_heir).map(|&to| (node, to)));
        }
        route
    }

    /// Lists the stops at or below a node, and returns how many feeds lie there. `end` tracks the
    /// last code, so that neighbours differ in one bit.
    fn list_stops(&self, id: TrieNodeId, end: &mut usize, route: &mut Route) -> usize {
        let (own, listed) = (self.feeds[id.index()].len(), route.stops.len());
        let mut below = 0;
        if let Some(children) = self.trie.node(id).children {
            let bit = self.trie.node(children[0]).bit;
            let first = *end >> bit & 1;
            for side in [first, 1 - first] {
                let feeds = self.list_stops(children[side], end, route);
                if feeds > 0 {
                    *end = *end & !(1 << bit) | side << bit;
                }
                below += feeds;
            }
            let is_fed_by_a_child = children.iter().any(|id| !self.feeds[id.index()].is_empty());
            if route.is_direct && below == 1 && is_fed_by_a_child {
                route.stops.truncate(listed);
            }
        }
        if own + below > 0 && route.stops.len() == listed {
            route.stops.push(id);
        }
        own + below
    }

    /// CX first; then how far the heirs bring the outputs' wires down.
    fn cost(&self, route: &Route) -> (usize, isize) {
        let mut cx = 0;
        self.for_each_part(route, |part| {
            let times = match part {
                WalkPart::Feed { node, .. } => self.feed_count(route, node),
                WalkPart::Move { .. } | WalkPart::Clear { .. } => 1,
            };
            cx += times
                * self.with_steps(part, |steps| steps.iter().map(|s| s.cost()).sum::<usize>());
        });
        let shift =
            |&(node, heir): &(_, _)| self.scratch(node).0 as isize - self.own(heir).0 as isize;
        (cx, route.heirs.iter().map(shift).sum())
    }

    fn feed_count(&self, route: &Route, node: TrieNodeId) -> usize {
        let has_heir = route.heirs.iter().any(|&(of, _)| of == node);
        self.feeds[node.index()].len() - usize::from(has_heir)
    }

    /// Each stop feeds from the nodes above it and, on a direct route, from its children.
    fn for_each_part(&self, route: &Route, mut visit: impl FnMut(WalkPart)) {
        let mut is_done = SmallVec::<[bool; 64]>::from_elem(false, self.trie.node_count());
        let mut at = Trie::ROOT;
        for stop in route.stops.iter().rev().copied().map(Some).chain([None]) {
            if let Some(to) = stop {
                visit(WalkPart::Move { from: std::mem::replace(&mut at, to), to });
            }
            let stop = stop.unwrap_or(Trie::ROOT);
            let above = self.trie.ancestors(stop).take_while(|id| !is_done[id.index()]);
            let above: SmallVec<[_; 16]> = above.collect();
            let children = self.trie.node(stop).children.filter(|_| route.is_direct);
            for &node in above.iter().rev().chain(children.iter().flatten()) {
                let was_done = std::mem::replace(&mut is_done[node.index()], true);
                if !was_done && self.feed_count(route, node) > 0 {
                    visit(WalkPart::Feed { at, node });
                }
            }
        }
        let kept = route.heirs.iter().map(|&(node, _)| 1 << self.trie.node(node).bit).sum();
        visit(WalkPart::Clear { at, kept });
    }

    fn with_steps<T>(&self, part: WalkPart, read: impl FnOnce(&[Step]) -> T) -> T {
        let mut parts = self.trie.parts.borrow_mut();
        read(parts.entry(part).or_insert_with(|| workspace::plan(self.trie, part)))
    }
}

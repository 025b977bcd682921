//! Table lookup: XORs functions of one small register onto any number of wires.
//!
//! Each function is written as an XOR of input bits and trie nodes. One walk over the trie (unary
//! iteration) then brings each node onto a scratch wire, from where a CX feeds each output.

mod terms;
mod trie;
mod walk;
mod workspace;

pub use terms::Terms;
pub use trie::{Trie, TrieNodeId};

use self::walk::{Route, Walk};
use super::script::{Script, Step, Wire};
use super::truth_table::TruthTable;

/// On a trie with more points, the choice of route saves too little to pay for trying them.
const SEARCHED_POINTS: usize = 32;

/// Trie nodes, and the wire to XOR them onto. Without a wire, the lookup finds one.
pub struct Output {
    pub nodes: Vec<TrieNodeId>,
    pub wire: Option<Wire>,
}

impl Script {
    /// Returns the wire of each output. On a code outside the trie, the outputs and the scratch
    /// wires are left with garbage, so a range check must be required first if one can occur.
    pub fn lookup(&mut self, trie: &Trie, inputs: &[Wire], outputs: &[Output]) -> Vec<Wire> {
        let ends = if trie.point_count() <= SEARCHED_POINTS { 1 << inputs.len().min(3) } else { 1 };
        let routes = (0..ends).flat_map(|end| [true, false].map(|direct| Route { end, direct }));
        let walk = routes
            .map(|route| Walk::plan(trie, outputs, route))
            .min_by_key(Walk::cost)
            .expect("there is at least one route");

        let scratch = inputs.len()..2 * inputs.len();
        let mut real: Vec<_> = inputs.iter().copied().map(Some).collect();
        real.extend(scratch.clone().map(|_| None));
        real.extend(outputs.iter().map(|output| output.wire));
        let mut resolve = |script: &mut Self, local: Wire| {
            *real[local.index()].get_or_insert_with(|| script.take())
        };
        for &step in &walk.steps {
            let step = step.map_wires(|local| resolve(self, local));
            self.push(step);
        }
        let homes = walk.homes.iter().map(|&local| resolve(self, local)).collect();
        let cleared = scratch.filter(|&local| !walk.homes.contains(&Wire::new(local)));
        cleared.filter_map(|local| real[local]).for_each(|wire| self.push(Step::Release(wire)));
        homes
    }

    /// A new wire that holds `function`.
    pub fn evaluate(&mut self, trie: &Trie, inputs: &[Wire], function: &TruthTable) -> Wire {
        let terms = Terms::new(trie, function);
        let bits = terms.input_bits();
        let wire = self.lookup(trie, inputs, &[Output { nodes: terms.nodes, wire: None }])[0];
        bits.for_each(|bit| self.cx(inputs[bit], wire));
        if terms.constant { self.not(wire) } else { wire }
    }
}

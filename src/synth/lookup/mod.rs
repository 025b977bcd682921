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
pub use walk::Output;

use self::walk::Walk;
use super::script::{Script, Step, Wire};
use super::truth_table::TruthTable;

impl Script {
    /// Returns the wire of each output. On a code outside the trie, the outputs and the scratch
    /// wires are left with garbage, so a range check must be required first if one can occur.
    pub fn lookup(&mut self, trie: &Trie, inputs: &[Wire], outputs: &[Output]) -> Vec<Wire> {
        let walk = Walk::cheapest(trie, outputs);
        let scratch = inputs.len()..2 * inputs.len();
        let mut real: Vec<_> = inputs.iter().copied().map(Some).collect();
        real.extend(scratch.clone().map(|_| None));
        real.extend(outputs.iter().map(|output| output.wire));
        let mut resolve = |script: &mut Self, local: Wire| {
            *real[local.index()].get_or_insert_with(|| script.take())
        };
        walk.for_each_step(|step| {
            let step = step.map_wires(|local| resolve(self, local));
            self.push(step);
        });
        let local_homes = walk.homes();
        let homes = local_homes.iter().map(|&local| resolve(self, local)).collect();
        let cleared = scratch.filter(|&local| !local_homes.contains(&Wire::new(local)));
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

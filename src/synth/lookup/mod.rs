//! Table lookup: XORs functions of one small register onto any number of wires.
//!
//! Each function is written as an XOR of input bits and trie nodes. One walk over the trie (unary
//! iteration) then brings each node onto a scratch wire, from where a CX feeds each output.

mod numbering;
mod rows;
mod terms;
mod trie;
mod truth_table;
mod walk;
mod workspace;

use std::rc::Rc;

use itertools::Itertools;

pub use numbering::cheap_order;
pub use terms::Terms;
pub use trie::{Trie, TrieNodeId};
pub use truth_table::TruthTable;
pub use walk::Output;

use self::walk::Walk;
use super::script::{Script, Step, Wire};

/// A function of some bits, given by listing it.
#[derive(Debug)]
pub enum Table {
    /// A value for each code of the trie. On any other code, a lookup leaves garbage on the scratch
    /// wires that it releases.
    Function(Rc<Trie>, TruthTable),
    /// It is 1 on these distinct rows, in order. There is one at least, and one bit at least.
    Rows(Vec<Vec<bool>>),
}

impl Script {
    /// XORs nodes onto each output, and returns its wire. On a code outside the trie, the outputs
    /// and the scratch wires are left with garbage, so a range check must be required first if one
    /// can occur.
    pub fn walk(&mut self, trie: &Trie, inputs: &[Wire], outputs: &[Output]) -> Vec<Wire> {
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

    /// XORs each function onto its wire or a new one, in one [`walk`](Self::walk).
    pub fn look_up(
        &mut self,
        trie: &Trie,
        inputs: &[Wire],
        functions: &[(Terms, Option<Wire>)],
    ) -> Vec<Wire> {
        let output =
            |(terms, wire): &(Terms, _)| Output { nodes: terms.nodes.clone(), wire: *wire };
        let wires = self.walk(trie, inputs, &functions.iter().map(output).collect_vec());
        for ((terms, _), &wire) in functions.iter().zip(&wires) {
            terms.input_bits().for_each(|bit| self.cx(inputs[bit], wire));
            if terms.constant {
                self.not(wire);
            }
        }
        wires
    }

    /// A new wire that holds the table's value.
    pub fn evaluate(&mut self, table: &Table, inputs: &[Wire]) -> Wire {
        match table {
            Table::Function(trie, function) => {
                self.look_up(trie, inputs, &[(Terms::new(trie, function), None)])[0]
            }
            Table::Rows(rows) => rows::is_one_of(self, inputs, rows),
        }
    }
}

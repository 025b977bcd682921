//! The search wires of each group, and functions of them as formulas.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::logic::{Formula, Formulas};
use super::space::TreeSpace;
use crate::layout::bits_for;
use crate::model::GroupId;
use crate::synth::lookup::{Terms, Trie, TrieNodeId};
use crate::synth::script::Wire;
use crate::synth::truth_table::TruthTable;

pub struct SearchWires {
    /// For each group, its search wires and its number of options.
    places: Vec<(Range<usize>, usize)>,
    tries: FxHashMap<usize, Rc<Trie>>,
}

/// The bits of a register from some height up. They spell the prefix of a branch.
pub struct UpperBits {
    pub wires: Vec<Wire>,
    pub trie: Rc<Trie>,
}

impl SearchWires {
    pub fn new(space: &TreeSpace) -> Self {
        let places = space.groups.iter().scan(0, |next, group| {
            let first = std::mem::replace(next, *next + group.width());
            Some((first..*next, group.option_count()))
        });
        Self { places: places.collect(), tries: FxHashMap::default() }
    }

    /// The number of search wires, with the idle one of a search over one candidate.
    pub fn width(&self) -> usize {
        self.places.last().map_or(0, |(bits, _)| bits.end).max(1)
    }

    pub fn wire(&self, group: GroupId, bit: usize) -> Wire {
        Wire::new(self.places[group.index()].0.start + bit)
    }

    pub fn prefix(&mut self, group: GroupId, height: usize) -> UpperBits {
        let (bits, options) = &self.places[group.index()];
        let count = options.div_ceil(1 << height);
        let trie = self.tries.entry(count);
        let trie = trie.or_insert_with(|| Rc::new(Trie::below(bits_for(count), count)));
        UpperBits {
            wires: bits.clone().skip(height).map(Wire::new).collect(),
            trie: Rc::clone(trie),
        }
    }
}

impl UpperBits {
    /// `function` has a value for each branch.
    pub fn formula(&self, logic: &mut Formulas, function: &TruthTable) -> Formula {
        if let Some(value) = function.constant() {
            return Formula::of(value);
        }
        let terms = Terms::new(&self.trie, function);
        let mut parts: Vec<_> = terms.input_bits().map(|bit| logic.read(self.wires[bit])).collect();
        parts.extend(terms.nodes.iter().map(|&node| self.is_under(logic, node)));
        logic.sum(parts).is(!terms.constant)
    }

    /// The one of `formulas`, of which each branch has one, that belongs to the branch taken.
    pub fn select(&self, logic: &mut Formulas, formulas: &[Formula]) -> Formula {
        let mut users = std::collections::BTreeMap::new();
        let mut add = |formula, branch| {
            users.entry(formula).or_insert_with(|| TruthTable::zeros(formulas.len())).flip(branch);
        };
        for (branch, &formula) in formulas.iter().enumerate() {
            // A formula and its negation differ by a constant, so they share one AND.
            let is_shared = !formula.is_constant() && formulas.contains(&!formula);
            match is_shared && formula.is_negated() {
                true => [!formula, Formula::TRUE].into_iter().for_each(|part| add(part, branch)),
                false => add(formula, branch),
            }
        }
        let term = |(formula, branches)| {
            let is_taken = self.formula(logic, &branches);
            logic.and(is_taken, formula)
        };
        let terms: Vec<_> = users.into_iter().map(term).collect();
        logic.sum(terms)
    }

    fn is_under(&self, logic: &mut Formulas, node: TrieNodeId) -> Formula {
        let code = self.trie.node(node).points.start;
        let (mut at, mut formula) = (Trie::ROOT, Formula::TRUE);
        while at != node {
            let children = self.trie.node(at).children.expect("the node is further down");
            at = children[code >> self.trie.node(children[0]).bit & 1];
            let child = self.trie.node(at);
            let bit = child.alias.unwrap_or(child.bit);
            let agrees = logic.read(self.wires[bit]).is(code >> bit & 1 == 1);
            formula = if child.alias.is_some() { agrees } else { logic.and(formula, agrees) };
        }
        formula
    }
}

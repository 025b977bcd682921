//! The search space: the model's groups, each on a register of search wires.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Encoding;
use super::lookup::{Terms, Trie};
use super::script::Wire;
use super::signal::Signal;
use super::truth_table::TruthTable;
use crate::layout::{Field, Layout, bits_for};
use crate::model::{Choice, Choices, Group, GroupId, Model, Value, VariableId};

/// A register holds the number of its group's option. In the `cells` encoding every variable is a
/// group, whose options are its values.
pub struct Space {
    pub encoding: Encoding,
    pub choices: Choices,
    /// Whether some group has no option. It is given one, and the oracle must reject that.
    pub is_void: bool,
    registers: Vec<GroupRegister>,
    homes: Vec<GroupId>,
}

pub struct GroupRegister {
    bits: Range<usize>,
    /// The codes that name an option.
    pub trie: Rc<Trie>,
}

impl GroupRegister {
    pub fn wires(&self) -> Vec<Wire> {
        self.bits.clone().map(Wire::new).collect()
    }

    pub fn options(&self) -> usize {
        self.trie.point_count()
    }
}

impl Space {
    pub fn new(model: &Model, encoding: Encoding) -> Self {
        let mut choices =
            model.choices_listing(|fillings| encoding == Encoding::Choices && !fillings.is_empty());
        let mut is_void = false;
        for group in choices.groups.iter_mut().filter(|group| group.options.is_empty()) {
            is_void = true;
            group
                .options
                .push(Choice { values: vec![Value(0); group.variables.len()], claims: vec![] });
        }

        let mut homes = vec![GroupId(0); model.variables.len()];
        let (mut registers, mut tries, mut next) = (vec![], FxHashMap::default(), 0);
        for (id, group) in choices.groups.iter().enumerate() {
            group.variables.iter().for_each(|variable| homes[variable.index()] = GroupId::new(id));
            let (count, width) = (group.options.len(), bits_for(group.options.len()));
            let trie = tries.entry(count).or_insert_with(|| Rc::new(Trie::below(width, count)));
            registers.push(GroupRegister { bits: next..next + width, trie: Rc::clone(trie) });
            next += width;
        }
        Self { encoding, choices, is_void, registers, homes }
    }

    pub fn layout(&self) -> Layout {
        let field = |group: &Group| match self.encoding {
            Encoding::Cells => {
                Field::Binary { variable: group.variables[0], width: bits_for(group.options.len()) }
            }
            Encoding::Choices => Field::Table {
                variables: group.variables.clone(),
                rows: group.options.iter().map(|option| option.values.clone()).collect(),
            },
        };
        Layout { fields: self.choices.groups.iter().map(field).collect() }
    }

    /// The number of search wires that belong to a register.
    pub fn used_width(&self) -> usize {
        self.registers.last().map_or(0, |register| register.bits.end)
    }

    /// The number of search wires, with the idle one of a search over one candidate.
    pub fn width(&self) -> usize {
        self.used_width().max(1)
    }

    pub fn group_ids(&self) -> impl Iterator<Item = GroupId> + use<> {
        (0..self.registers.len()).map(GroupId::new)
    }

    pub fn group(&self, id: GroupId) -> &Group {
        &self.choices.groups[id.index()]
    }

    pub fn register(&self, id: GroupId) -> &GroupRegister {
        &self.registers[id.index()]
    }

    pub fn home(&self, variable: VariableId) -> GroupId {
        self.homes[variable.index()]
    }

    /// The group whose register has this search wire.
    pub fn owner(&self, wire: Wire) -> GroupId {
        GroupId::new(self.registers.partition_point(|register| register.bits.end <= wire.index()))
    }

    /// The signal that says whether a variable's value passes `test`.
    pub fn signal(&self, variable: VariableId, test: impl Fn(Value) -> bool) -> Signal {
        let id = self.home(variable);
        let Group { variables, options } = self.group(id);
        let place = variables.iter().position(|&own| own == variable).expect("it is at home");
        Signal::of(
            id,
            TruthTable::from_fn(options.len(), |option| test(options[option].values[place])),
        )
    }

    /// For each resource, a signal for each group that can claim it.
    pub fn claims(&self) -> Vec<Vec<Signal>> {
        let mut claims = vec![vec![]; self.choices.demands.len()];
        for id in self.group_ids() {
            let options = &self.group(id).options;
            let mut tables = FxHashMap::default();
            for (point, option) in options.iter().enumerate() {
                for resource in &option.claims {
                    let zeros = || TruthTable::zeros(options.len());
                    tables.entry(resource.index()).or_insert_with(zeros).flip(point);
                }
            }
            for (resource, table) in tables {
                claims[resource].push(Signal::of(id, table));
            }
        }
        claims
    }

    /// What a signal costs to look up, in quarters of a CX.
    pub fn price(&self, signal: &Signal) -> usize {
        signal.parts.iter().map(|(id, table)| Terms::price(&self.register(*id).trie, table)).sum()
    }

    /// Renumbers a group's options, so that option `i` is the one that was `order[i]`.
    pub fn reorder(&mut self, id: GroupId, order: &[usize]) {
        fn pick<T: Clone>(items: &mut Vec<T>, order: &[usize]) {
            *items = order.iter().map(|&old| items[old].clone()).collect();
        }
        pick(&mut self.choices.groups[id.index()].options, order);
        let terms = self.choices.sums.iter_mut().flat_map(|sum| &mut sum.terms);
        terms.filter(|(of, _)| *of == id).for_each(|(_, weights)| pick(weights, order));
    }
}

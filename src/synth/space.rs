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
use crate::model::{
    Arithmetic, Constraint, Group, GroupId, Groups, MAX_OPTIONS, Model, Value, VariableId,
    WeightedSum,
};

/// A register holds the number of its group's option. In the `cells` encoding every variable is a
/// group, whose options are its values.
pub struct Space {
    pub encoding: Encoding,
    pub groups: Groups,
    /// The cages and sums that are left to check.
    pub arithmetic: Vec<Arithmetic>,
    pub sums: Vec<WeightedSum>,
    /// Whether some group has no option. It is given one, and the oracle must reject that.
    pub is_void: bool,
    registers: Vec<GroupRegister>,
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
        let mut groups = match encoding {
            Encoding::Choices | Encoding::Auto | Encoding::Tree => {
                Groups::listing(model, |_| MAX_OPTIONS, |group| group.option_count() > 0)
            }
            Encoding::Cells => Groups::unrestricted(model),
        };
        let is_void = groups.ids().filter(|&id| groups[id].fill_if_empty()).count() > 0;
        let (mut arithmetic, mut sums) = (vec![], vec![]);
        for &id in groups.left() {
            if let Constraint::Arithmetic(rule) = model.constraint(id) {
                arithmetic.push(rule.clone());
            } else if let Constraint::Sum(sum) = model.constraint(id) {
                sums.push(sum.clone());
            }
        }

        let (mut registers, mut tries, mut next) = (vec![], FxHashMap::default(), 0);
        for group in groups.iter() {
            let (count, width) = (group.option_count(), bits_for(group.option_count()));
            let trie = tries.entry(count).or_insert_with(|| Rc::new(Trie::below(width, count)));
            registers.push(GroupRegister { bits: next..next + width, trie: Rc::clone(trie) });
            next += width;
        }
        Self { encoding, groups, arithmetic, sums, is_void, registers }
    }

    pub fn layout(&self) -> Layout {
        let field = |group: &Group| match self.encoding {
            Encoding::Cells => Field::Binary {
                variable: group.variables()[0],
                width: bits_for(group.option_count()),
            },
            _ => Field::Table {
                variables: group.variables().to_vec(),
                rows: group.options().map(<[_]>::to_vec).collect(),
            },
        };
        Layout { fields: self.groups.iter().map(field).collect() }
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
        &self.groups[id]
    }

    pub fn register(&self, id: GroupId) -> &GroupRegister {
        &self.registers[id.index()]
    }

    pub fn home(&self, variable: VariableId) -> GroupId {
        self.groups.home(variable).0
    }

    /// The group whose register has this search wire.
    pub fn owner(&self, wire: Wire) -> GroupId {
        GroupId::new(self.registers.partition_point(|register| register.bits.end <= wire.index()))
    }

    /// The signal that says whether a variable's value passes `test`.
    pub fn signal(&self, variable: VariableId, test: impl Fn(Value) -> bool) -> Signal {
        let (id, place) = self.groups.home(variable);
        let group = self.group(id);
        Signal::of(
            id,
            TruthTable::from_fn(group.option_count(), |at| test(group.option(at)[place])),
        )
    }

    /// For each resource, a signal for each group that can claim it.
    pub fn claims(&self) -> Vec<Vec<Signal>> {
        let mut claims = vec![vec![]; self.groups.demands().len()];
        for id in self.group_ids() {
            let options = self.group(id).option_count();
            let mut tables = FxHashMap::default();
            for point in 0..options {
                for resource in self.groups.option_claims(id, point) {
                    let zeros = || TruthTable::zeros(options);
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
        self.groups[id].reorder(order);
    }
}

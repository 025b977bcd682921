//! The search space: the model's groups, each on a register of search wires.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Encoding;
use super::lookup::{Terms, Trie};
use super::script::Wire;
use super::signal::Signal;
use super::truth_table::TruthTable;
use crate::layout::{Field, Layout, bits_for};
use crate::model::{Group, GroupId, Groups, MAX_OPTIONS, Model, Value, VariableId};

/// The most words in the tables of one [`Occurrences`].
const MAX_OCCURRENCE_WORDS: usize = 1 << 21;

/// A register holds the number of its group's option. In the `cells` encoding every variable is a
/// group, whose options are its values.
pub struct Space<'a> {
    pub model: &'a Model,
    pub encoding: Encoding,
    pub groups: Groups,
    /// Whether some group has no option. It is given one, and the oracle must reject that.
    pub is_void: bool,
    registers: Vec<GroupRegister>,
}

/// Which numbers some variables take.
pub struct Occurrences {
    pub numbers: Vec<i64>,
    /// For each of their groups, in order, and each number, the options in which an odd number of
    /// them take it.
    pub groups: Vec<(GroupId, Vec<TruthTable>)>,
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

impl<'a> Space<'a> {
    pub fn new(model: &'a Model, encoding: Encoding) -> Self {
        let mut groups = match encoding {
            Encoding::Choices | Encoding::Auto | Encoding::Tree => {
                Groups::listing(model, |_| MAX_OPTIONS, |group| group.option_count() > 0)
            }
            Encoding::Cells => Groups::unrestricted(model),
        };
        let is_void = groups.ids().filter(|&id| groups[id].fill_if_empty()).count() > 0;

        let (mut registers, mut tries, mut next) = (vec![], FxHashMap::default(), 0);
        for group in groups.iter() {
            let (count, width) = (group.option_count(), bits_for(group.option_count()));
            let trie = tries.entry(count).or_insert_with(|| Rc::new(Trie::below(width, count)));
            registers.push(GroupRegister { bits: next..next + width, trie: Rc::clone(trie) });
            next += width;
        }
        Self { model, encoding, groups, is_void, registers }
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

    /// The bits of a variable's value.
    pub fn bits(&self, variable: VariableId) -> impl Iterator<Item = Signal> {
        let places = 0..bits_for(self.model.variable(variable).size);
        places.map(move |place| self.signal(variable, |value| value.0 >> place & 1 == 1))
    }

    /// The number that a variable stands for in each option of its group.
    pub fn numbers(&self, variable: VariableId) -> impl Iterator<Item = i64> {
        let (id, place) = self.groups.home(variable);
        self.group(id).options().map(move |it| self.model.variable(variable).number(it[place]))
    }

    /// `numbers` are in order, and have all that the variables can take. `None` if the tables would
    /// be too large.
    pub fn occurrences(&self, variables: &[VariableId], numbers: Vec<i64>) -> Option<Occurrences> {
        let words = variables.iter().map(|&id| self.register(self.home(id)).options().div_ceil(64));
        if words.sum::<usize>() * numbers.len() > MAX_OCCURRENCE_WORDS {
            return None;
        }
        let by_group = variables.iter().sorted_by_key(|&&id| self.home(id));
        let by_group = by_group.chunk_by(|&&id| self.home(id));
        let groups = by_group.into_iter().map(|(id, variables)| {
            let mut tables = vec![TruthTable::zeros(self.register(id).options()); numbers.len()];
            for (option, number) in variables.flat_map(|&id| self.numbers(id).enumerate()) {
                tables[numbers.partition_point(|&lower| lower < number)].flip(option);
            }
            (id, tables)
        });
        Some(Occurrences { groups: groups.collect(), numbers })
    }

    /// For each of some resources, a signal for each group that can claim it.
    pub fn claims(&self, resources: &Range<usize>) -> Vec<Vec<Signal>> {
        let mut claims = vec![vec![]; resources.len()];
        for id in self.group_ids() {
            let (options, mut tables) = (self.register(id).options(), FxHashMap::default());
            for option in 0..options {
                let claimed = self.groups.option_claims(id, option).map(|it| it.index());
                for resource in claimed.filter(|resource| resources.contains(resource)) {
                    tables
                        .entry(resource)
                        .or_insert_with(|| TruthTable::zeros(options))
                        .flip(option);
                }
            }
            for (resource, table) in tables {
                claims[resource - resources.start].push(Signal::of(id, table));
            }
        }
        claims
    }

    pub fn say_differ(&self, pair: [VariableId; 2]) -> String {
        let [a, b] = pair.map(|id| &self.model.variable(id).name);
        format!("{a} and {b} differ")
    }

    pub fn say_in_range(&self, id: GroupId) -> String {
        let names = self.group(id).variables().iter().map(|&id| &self.model.variable(id).name);
        match self.encoding {
            Encoding::Cells => format!("{} is in range", names.format(" ")),
            _ => format!("the code for {} names an option", names.format(" ")),
        }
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

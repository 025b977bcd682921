//! The search space: the model's groups, each on a register of search wires.

mod computed;
mod formulas;
mod parity;
mod quadratic;
mod rule;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use computed::ComputedSum;
pub use formulas::{Formulas, admitted};
pub use parity::{GroupFunction, Parity, Span};
pub use rule::{GroupRule, GroupSum, GroupTerm, heaviest};

use super::lookup::{Terms, Trie, TruthTable};
use super::script::Wire;
use super::{Encoding, Level};
use crate::layout::{Field, Layout, bits_for};
use crate::model::{Group, GroupId, Groups, Model, Value, VariableId};

/// The most words in the tables of one [`Occurrences`].
const MAX_OCCURRENCE_WORDS: usize = 1 << 21;

/// A register holds the number of its group's option. In the `cells` encoding every variable is a
/// group, whose options are its values.
pub struct Space<'a> {
    pub model: &'a Model,
    pub encoding: Encoding,
    pub groups: Groups,
    /// Those that are left to check.
    pub formulas: Formulas<'a>,
    /// Whether some group has no option. It is given one, and the oracle must reject that.
    pub is_void: bool,
    /// Whether the ways to check a constraint compete in ANDs, and not in CX.
    pub is_priced_in_ands: bool,
    /// For each group, the numbers of its search wires.
    places: Vec<Range<usize>>,
    /// For each number of codes, their trie.
    tries: RefCell<FxHashMap<usize, Rc<Trie>>>,
}

/// Which numbers some variables take.
pub struct Occurrences {
    pub numbers: Vec<i64>,
    /// For each of their groups, in order, and each number, the options in which an odd number of
    /// them take it.
    pub groups: Vec<(GroupId, Vec<TruthTable>)>,
}

/// Some wires, lowest bit first, and the codes that they can hold.
pub struct CodeRegister {
    pub wires: Vec<Wire>,
    pub trie: Rc<Trie>,
}

impl<'a> Space<'a> {
    pub fn new(model: &'a Model, encoding: Encoding, level: Level, mut groups: Groups) -> Self {
        let is_void = groups.ids().filter(|&id| groups[id].fill_if_empty()).count() > 0;
        let places = groups.iter().scan(0, |next, group| {
            let first = std::mem::replace(next, *next + bits_for(group.option_count()));
            Some(first..*next)
        });
        Self {
            model,
            encoding,
            is_void,
            is_priced_in_ands: false,
            formulas: Formulas::new(model, groups.left(), level),
            places: places.collect(),
            groups,
            tries: RefCell::default(),
        }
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
        self.places.last().map_or(0, |bits| bits.end)
    }

    /// The number of search wires, with the idle one of a search over one candidate.
    pub fn width(&self) -> usize {
        self.used_width().max(1)
    }

    pub fn group_ids(&self) -> impl ExactSizeIterator<Item = GroupId> + Clone + use<> {
        self.groups.ids()
    }

    pub fn group(&self, id: GroupId) -> &Group {
        &self.groups[id]
    }

    pub fn option_count(&self, id: GroupId) -> usize {
        self.group(id).option_count()
    }

    pub fn wires(&self, id: GroupId) -> impl Iterator<Item = Wire> + use<> {
        self.places[id.index()].clone().map(Wire::new)
    }

    pub fn register(&self, id: GroupId) -> CodeRegister {
        self.upper_bits(id, 0)
    }

    /// The bits of a group's register from some height up.
    pub fn upper_bits(&self, id: GroupId, height: usize) -> CodeRegister {
        let trie = self.trie(self.option_count(id).div_ceil(1 << height));
        CodeRegister { wires: self.wires(id).skip(height).collect(), trie }
    }

    /// The trie of the codes below `count`.
    pub fn trie(&self, count: usize) -> Rc<Trie> {
        let mut tries = self.tries.borrow_mut();
        Rc::clone(
            tries.entry(count).or_insert_with(|| Rc::new(Trie::below(bits_for(count), count))),
        )
    }

    pub fn terms(&self, (id, table): &GroupFunction) -> Terms {
        Terms::new(&self.trie(self.option_count(*id)), table)
    }

    /// What a function of a group costs to look up, in quarters of a CX.
    pub fn lookup_price(&self, id: GroupId, table: &TruthTable) -> usize {
        Terms::price(&self.trie(self.option_count(id)), table)
    }

    pub fn home(&self, variable: VariableId) -> GroupId {
        self.groups.home(variable).0
    }

    /// The group whose register has this search wire.
    pub fn owner(&self, wire: Wire) -> GroupId {
        GroupId::new(self.places.partition_point(|bits| bits.end <= wire.index()))
    }

    /// Whether a variable's value passes `test`.
    pub fn test(&self, variable: VariableId, test: impl Fn(Value) -> bool) -> Parity {
        let (id, place) = self.groups.home(variable);
        let group = self.group(id);
        Parity::of(
            id,
            TruthTable::from_fn(group.option_count(), |at| test(group.option(at)[place])),
        )
    }

    /// The bits of a variable's value.
    pub fn bits(&self, variable: VariableId) -> impl Iterator<Item = Parity> {
        let places = 0..bits_for(self.model.variable(variable).size);
        places.map(move |place| self.test(variable, |value| value.0 >> place & 1 == 1))
    }

    /// The number that a variable stands for in each option of its group.
    pub fn numbers(&self, variable: VariableId) -> impl Iterator<Item = i64> {
        let (id, place) = self.groups.home(variable);
        self.group(id).options().map(move |it| self.model.variable(variable).number(it[place]))
    }

    /// `numbers` are in order, and have all that the variables can take. `None` if the tables would
    /// be too large.
    pub fn occurrences(&self, variables: &[VariableId], numbers: Vec<i64>) -> Option<Occurrences> {
        let words = variables.iter().map(|&id| self.option_count(self.home(id)).div_ceil(64));
        if words.sum::<usize>() * numbers.len() > MAX_OCCURRENCE_WORDS {
            return None;
        }
        let by_group = variables.iter().sorted_by_key(|&&id| self.home(id));
        let by_group = by_group.chunk_by(|&&id| self.home(id));
        let groups = by_group.into_iter().map(|(id, variables)| {
            let mut tables = vec![TruthTable::zeros(self.option_count(id)); numbers.len()];
            for (option, number) in variables.flat_map(|&id| self.numbers(id).enumerate()) {
                tables[numbers.partition_point(|&lower| lower < number)].flip(option);
            }
            (id, tables)
        });
        Some(Occurrences { groups: groups.collect(), numbers })
    }

    /// For each of some resources, a parity for each group that can claim it.
    pub fn claims(&self, resources: &Range<usize>) -> Vec<Vec<Parity>> {
        let mut claims = vec![vec![]; resources.len()];
        for id in self.group_ids() {
            let (options, mut tables) = (self.option_count(id), FxHashMap::default());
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
                claims[resource - resources.start].push(Parity::of(id, table));
            }
        }
        claims
    }

    /// For each option of `id`, whether it claims something that another group's option does.
    pub fn clashes(&self, id: GroupId, (other, option): (GroupId, usize)) -> Vec<bool> {
        let taken = self.groups.option_claims(other, option).collect_vec();
        let clashes = |own| self.groups.option_claims(id, own).any(|it| taken.contains(&it));
        (0..self.option_count(id)).map(clashes).collect()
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

    /// What a parity costs to look up, in quarters of a CX.
    pub fn price(&self, parity: &Parity) -> usize {
        parity.parts.iter().map(|(id, table)| self.lookup_price(*id, table)).sum()
    }
}

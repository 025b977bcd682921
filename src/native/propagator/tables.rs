//! The groups, laid out for propagation.
//!
//! Resources come in *blocks* of up to 32, such as the digits of one line, so that a set of them is
//! one word. A *port* is where a group meets a block.

use std::array;
use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::rule::{Column, Rule};
use crate::bits::lowest;
use crate::model::{
    Claimants, Constraint, Demand, Group, Groups, MAX_OPTIONS, Model, NormalForm, ResourceId,
    Value, VariableId,
};
use crate::native::limits::MAX_BYTES;

/// The most options of all listed rules together, which bounds the size of a position.
const ALL_OPTIONS: usize = 1 << 18;

/// The ports that are handled at once: one vector of 256 bits.
pub(super) const BANK: usize = 8;

/// A set of resources at each of some ports.
pub(super) type Bank = [u32; BANK];

pub(in crate::native) struct Tables {
    /// For each group, its variables and their values.
    pub(super) listed: Vec<Group>,
    pub(super) groups: Vec<GroupEntry>,
    pub(super) blocks: Vec<Block>,
    pub(super) rules: Vec<Rule>,
    /// For each rule, the groups that it is about.
    pub(super) scopes: Vec<Vec<usize>>,
    /// For each port, its group and its block. A group's last bank may end in unused ports.
    pub(super) ports: Vec<Port>,
    /// The options to start from.
    pub(super) live: Vec<u64>,
    pub(super) variables: usize,
    /// Whether an all-different has fewer numbers than variables. A search would try them all.
    pub(super) is_overfull: bool,
}

pub(super) struct GroupEntry {
    /// Its words in a set of options.
    pub words: Range<usize>,
    pub ports: Range<usize>,
    /// For each bank of its ports, what each option claims there.
    pub claims: Vec<Vec<Bank>>,
    /// The rules that it takes part in.
    pub rules: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Block {
    /// The resources that must be claimed.
    pub needed: u32,
    pub ports: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Port {
    pub group: usize,
    pub block: usize,
}

impl Tables {
    /// No more rules are listed once `must_hurry` says so. `None` if they would be too large,
    /// or if a formula ties several groups.
    pub(in crate::native) fn new(model: &Model, must_hurry: impl Fn() -> bool) -> Option<Self> {
        let share = MAX_OPTIONS.min(ALL_OPTIONS / model.constraints().len().max(1));
        let limit = |constraint: &Constraint| {
            if matches!(constraint, Constraint::Arithmetic(_)) && !must_hurry() { share } else { 0 }
        };
        let view = Groups::listing(model, limit, |_| true);
        let (blocks, places) = blocks(&view);
        let (listed, groups, rules, scopes, ports, live) = Default::default();
        let variables = model.variables().len();
        let is_overfull = view.packings().iter().any(|resources| {
            matches!(model.normal_form(resources.constraint), NormalForm::Resources(Claimants::Numbers(all)) if all.len() > resources.range.len())
        });
        let mut tables =
            Self { listed, groups, blocks, rules, scopes, ports, live, variables, is_overfull };
        let mut bytes = 0;
        for table in view.iter() {
            tables.add_group(model, table, |variable, value| {
                view.claims(variable, value).map(|id| places[id.index()])
            });
            let banks = tables.groups.last().map_or(0, |group| group.claims.len());
            bytes += banks * table.option_count() * size_of::<Bank>();
            if bytes > MAX_BYTES {
                return None;
            }
        }
        tables.add_rules(model, &view, MAX_BYTES - bytes)?;
        tables.listed = view.into_groups();
        Some(tables)
    }

    /// Whether every group competes for resources that must be claimed, as in a grid.
    pub(in crate::native) fn is_exact_cover(&self) -> bool {
        let is_needed = |port: &Port| self.blocks[port.block].needed != 0;
        self.groups.iter().all(|group| self.ports[group.ports.clone()].iter().any(is_needed))
    }

    pub(super) fn position_bytes(&self) -> usize {
        8 * self.live.len() + 4 * self.groups.len() + 8 * self.ports.len()
    }

    /// `claimed` gives the places of the resources that one value claims.
    fn add_group<Places: Iterator<Item = Place>>(
        &mut self,
        model: &Model,
        table: &Group,
        claimed: impl Fn(VariableId, Value) -> Places,
    ) {
        let (group, first_port) = (self.groups.len(), self.ports.len());
        let options = table.options().len();
        let mut live = (0..options).step_by(64).map(|first| lowest(options - first)).collect_vec();

        // For each bank, what each value of each variable claims there.
        let mut by_value: Vec<Vec<Bank>> = vec![];
        let size = model.variable(table.variables()[0]).size;
        for ((at, &variable), value) in iproduct!(table.variables().iter().enumerate(), 0..size) {
            for Place { block, bit } in claimed(variable, Value::new(value)) {
                let ports = &mut self.blocks[block].ports;
                if ports.last().is_none_or(|&port| port < first_port) {
                    ports.push(self.ports.len());
                    self.ports.push(Port { group, block });
                }
                let port = ports[ports.len() - 1] - first_port;
                if port / BANK == by_value.len() {
                    by_value.push(vec![[0; BANK]; table.variables().len() * size]);
                }
                by_value[port / BANK][at * size + value][port % BANK] |= bit;
            }
        }
        let claims = by_value.iter().map(|by_value| {
            let claims = table.options().enumerate().map(|(option, row)| {
                let (mut all, mut twice): (Bank, Bank) = ([0; BANK], [0; BANK]);
                for (at, value) in row.iter().enumerate() {
                    let own = by_value[at * size + value.index()];
                    twice = array::from_fn(|port| twice[port] | (all[port] & own[port]));
                    all = array::from_fn(|port| all[port] | own[port]);
                }
                live[option / 64] &= !(u64::from(twice != [0; BANK]) << (option % 64));
                all
            });
            claims.collect()
        });
        let claims = claims.collect();

        let (words, ports) =
            (self.live.len()..self.live.len() + live.len(), first_port..self.ports.len());
        self.live.append(&mut live);
        self.ports.resize(self.ports.len().next_multiple_of(BANK), Port::default());
        self.groups.push(GroupEntry { words, ports, claims, rules: vec![] });
    }

    /// `None` if they take more than `bytes`.
    fn add_rules(&mut self, model: &Model, view: &Groups, mut bytes: usize) -> Option<()> {
        let column = |variable: VariableId| {
            let (group, at) = view.home(variable);
            let keys = view[group].options().map(|row| row[at].0).collect();
            Column { group: group.index(), words: self.groups[group.index()].words.clone(), keys }
        };
        let options = |id: VariableId| view[view.home(id).0].option_count();
        for rule in view.left().iter().filter_map(|&id| model.normal_form(id).into_rule()) {
            bytes = bytes.checked_sub(Rule::bytes(&rule, options)?)?;
            self.rules.extend(Rule::new(model, &rule, column));
        }
        self.scopes = self.rules.iter().map(Rule::groups).collect();
        for (rule, scope) in self.scopes.iter().enumerate() {
            scope.iter().for_each(|&group| self.groups[group].rules.push(rule));
        }
        Some(())
    }
}

/// Where a resource is kept.
#[derive(Clone, Copy, Default)]
struct Place {
    block: usize,
    bit: u32,
}

/// The blocks, as yet without ports, and the place of each resource.
fn blocks(view: &Groups) -> (Vec<Block>, Vec<Place>) {
    let mut blocks = vec![];
    let mut places = vec![Place::default(); view.demands().len()];
    for resources in view.permutations().iter().chain(view.packings()) {
        for resources in &resources.range.clone().map(ResourceId::new).chunks(32) {
            let mut block = Block::default();
            for (place, resource) in resources.enumerate() {
                places[resource.index()] = Place { block: blocks.len(), bit: 1 << place };
                let is_needed = view.demands()[resource.index()] == Demand::ExactlyOnce;
                block.needed |= u32::from(is_needed) << place;
            }
            blocks.push(block);
        }
    }
    (blocks, places)
}

//! The choices view, laid out for propagation.
//!
//! Resources come in *blocks* of up to 32, such as the digits of one line, so that a set of them is
//! one word. A *port* is where a group meets a block.

use std::ops::Range;

use itertools::Itertools;

use super::arithmetic::Rule;
use crate::model::{Choice, Choices, Demand, MAX_OPTIONS, Model, ResourceId};

/// The most options of all listed rules together, which bounds the size of a position.
const ALL_OPTIONS: usize = 1 << 18;

/// The ports that are handled at once: one vector of 256 bits.
pub(super) const BANK: usize = 8;

/// A set of resources at each of some ports.
pub(super) type Bank = [u32; BANK];

pub(in crate::native) struct Tables {
    pub(super) choices: Choices,
    pub(super) groups: Vec<Group>,
    pub(super) blocks: Vec<Block>,
    pub(super) rules: Vec<Rule>,
    /// For each port, its group and its block. A group's last bank may end in unused ports.
    pub(super) ports: Vec<Port>,
    /// The options to start from.
    pub(super) live: Vec<u64>,
    pub(super) variables: usize,
}

pub(super) struct Group {
    /// Its words in a set of options.
    pub words: Range<usize>,
    pub ports: Range<usize>,
    /// For each bank of its ports, what each option claims there.
    pub claims: Vec<Vec<Bank>>,
    /// The rules and sums that it takes part in.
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
    /// No more rules are listed once `must_hurry` says so.
    pub(in crate::native) fn new(model: &Model, must_hurry: impl Fn() -> bool) -> Self {
        let share = MAX_OPTIONS.min(ALL_OPTIONS / model.constraints.len().max(1));
        let choices = model.choices_up_to(|| if must_hurry() { 0 } else { share });
        let (blocks, places) = blocks(&choices);
        let mut tables = Self {
            choices,
            groups: vec![],
            blocks,
            rules: vec![],
            ports: vec![],
            live: vec![],
            variables: model.variables.len(),
        };
        (0..tables.choices.groups.len()).for_each(|group| tables.add_group(group, &places));
        tables.rules = Rule::all(&tables.choices);
        for (id, rule) in tables.rules.iter().enumerate() {
            rule.groups().for_each(|group| tables.groups[group].rules.push(id));
        }
        tables
    }

    fn add_group(&mut self, group: usize, places: &[Place]) {
        let options = &self.choices.groups[group].options;
        let mut port_of = vec![None; self.blocks.len()];
        let (first_port, first_word) = (self.ports.len(), self.live.len());
        let mut claims: Vec<Vec<Bank>> = vec![];
        self.live.resize(first_word + options.len().div_ceil(64), 0);
        for (option, Choice { claims: resources, .. }) in options.iter().enumerate() {
            let mut clashes = 0;
            for &Place { block, bit } in resources.iter().map(|id| &places[id.index()]) {
                let port = *port_of[block].get_or_insert_with(|| {
                    self.blocks[block].ports.push(self.ports.len());
                    self.ports.push(Port { group, block });
                    self.ports.len() - 1 - first_port
                });
                if port / BANK == claims.len() {
                    claims.push(vec![[0; BANK]; options.len()]);
                }
                let claimed = &mut claims[port / BANK][option][port % BANK];
                clashes |= *claimed & bit;
                *claimed |= bit;
            }
            self.live[first_word + option / 64] |= u64::from(clashes == 0) << (option % 64);
        }
        let (words, ports) = (first_word..self.live.len(), first_port..self.ports.len());
        self.ports.resize(self.ports.len().next_multiple_of(BANK), Port::default());
        self.groups.push(Group { words, ports, claims, rules: vec![] });
    }
}

/// Where a resource is kept.
#[derive(Clone, Copy, Default)]
struct Place {
    block: usize,
    bit: u32,
}

/// The blocks, as yet without ports, and the place of each resource.
fn blocks(choices: &Choices) -> (Vec<Block>, Vec<Place>) {
    let mut blocks = vec![];
    let mut places = vec![Place::default(); choices.demands.len()];
    for resources in choices.lines.iter().chain(&choices.packings) {
        for resources in &resources.clone().map(ResourceId::new).chunks(32) {
            let mut block = Block::default();
            for (place, resource) in resources.enumerate() {
                places[resource.index()] = Place { block: blocks.len(), bit: 1 << place };
                let is_needed = choices.demands[resource.index()] == Demand::ExactlyOnce;
                block.needed |= u32::from(is_needed) << place;
            }
            blocks.push(block);
        }
    }
    (blocks, places)
}

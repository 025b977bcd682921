//! The general path: any model, through its choices view.
//!
//! At each port a position knows the resources that the group *may* claim, and those that it *must*.
//! Blocks and groups tighten these for each other until nothing changes.

mod arithmetic;
mod tables;

pub(super) use tables::Tables;

use std::array;
use std::collections::VecDeque;

use self::tables::{BANK, Bank};
use super::bits::{ones_in, retain};
use super::search::{Explorer, Outcome};
use crate::model::Value;

#[derive(Clone)]
pub(super) struct Propagator<'a> {
    tables: &'a Tables,
    groups: Queue,
    blocks: Queue,
    rules: Queue,
    /// For each block, how often it has been where a position died.
    blame: Vec<f32>,
    group_blame: Vec<f32>,
    steps: u64,
}

#[derive(Clone, Default)]
struct Position {
    live: Vec<u64>,
    /// For each group, the number of its live options.
    sizes: Vec<u32>,
    may: Vec<u32>,
    must: Vec<u32>,
}

pub(super) struct Node {
    position: Position,
    split: Split,
    is_tried: bool,
}

/// A question whose two answers are the moves from a position.
#[derive(Clone, Copy)]
enum Split {
    Takes { group: usize, option: usize },
    Claims { port: usize, resource: u32 },
}

#[derive(Clone)]
struct Queue {
    items: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Queue {
    fn full(len: usize) -> Self {
        Self { items: (0..len).collect(), is_queued: vec![true; len] }
    }

    fn push(&mut self, item: usize) {
        if !std::mem::replace(&mut self.is_queued[item], true) {
            self.items.push_back(item);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        self.items.pop_front().inspect(|&item| self.is_queued[item] = false)
    }

    fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}

impl<'a> Propagator<'a> {
    pub(super) fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            groups: Queue::full(tables.groups.len()),
            blocks: Queue::full(tables.blocks.len()),
            rules: Queue::full(tables.rules.len()),
            blame: vec![1.0; tables.blocks.len()],
            group_blame: vec![1.0; tables.groups.len()],
            steps: 0,
        }
    }

    fn settle(&mut self, mut position: Position) -> Outcome<Node> {
        self.steps += (position.live.len() + position.may.len()) as u64;
        if self.propagate(&mut position).is_none() {
            [&mut self.groups, &mut self.blocks, &mut self.rules]
                .into_iter()
                .for_each(Queue::clear);
            return Outcome::Dead;
        }
        match self.choose(&position) {
            Some(split) => Outcome::Open(Node { position, split, is_tried: false }, 2),
            None => Outcome::Solved(Node {
                position,
                split: Split::Takes { group: 0, option: 0 },
                is_tried: true,
            }),
        }
    }

    fn propagate(&mut self, position: &mut Position) -> Option<()> {
        loop {
            if let Some(block) = self.blocks.pop() {
                if self.revise_block(position, block).is_none() {
                    self.blame[block] += 1.0;
                    return None;
                }
            } else if let Some(group) = self.groups.pop() {
                if self.revise_group(position, group).is_none() {
                    self.group_blame[group] += 1.0;
                    return None;
                }
            } else if let Some(rule) = self.rules.pop() {
                let rule = &self.tables.rules[rule];
                if rule
                    .narrow(self.tables, &mut position.live, &mut self.steps, |group| {
                        self.groups.push(group)
                    })
                    .is_none()
                {
                    rule.groups().for_each(|group| self.group_blame[group] += 1.0);
                    return None;
                }
            } else {
                return Some(());
            }
        }
    }

    fn revise_block(&mut self, position: &mut Position, block: usize) -> Option<()> {
        let block = &self.tables.blocks[block];
        self.steps += 4 * block.ports.len() as u64;
        let (mut offered, mut contested, mut taken, mut clashes) = (0, 0, 0, 0);
        for &port in &block.ports {
            contested |= offered & position.may[port];
            offered |= position.may[port];
            clashes |= taken & position.must[port];
            taken |= position.must[port];
        }
        if clashes | block.needed & !offered != 0 {
            return None;
        }
        for &port in &block.ports {
            let (may, must) = (position.may[port], position.must[port]);
            let tighter = (may & !taken | must, must | may & block.needed & !contested);
            if tighter != (may, must) {
                (position.may[port], position.must[port]) = tighter;
                self.groups.push(self.tables.ports[port].group);
            }
        }
        Some(())
    }

    fn revise_group(&mut self, position: &mut Position, id: usize) -> Option<()> {
        let group = &self.tables.groups[id];
        let live = &mut position.live[group.words.clone()];
        let banks = || group.claims.iter().zip(group.ports.start / BANK..);
        for (claims, bank) in banks() {
            let may = position.may.as_chunks::<BANK>().0[bank];
            let must = position.must.as_chunks::<BANK>().0[bank];
            retain(live, |option| {
                let own = &claims[option];
                (0..BANK).fold(0, |wrong, at| wrong | own[at] & !may[at] | must[at] & !own[at]) == 0
            });
        }
        let size = live.iter().map(|word| word.count_ones()).sum();
        self.steps += 40 + 2 * u64::from(position.sizes[id]);
        if size == 0 {
            return None;
        }
        if std::mem::replace(&mut position.sizes[id], size) != size {
            group.rules.iter().for_each(|&rule| self.rules.push(rule));
        }
        for (claims, bank) in banks() {
            let (mut may, mut must): (Bank, Bank) = ([0; BANK], [!0; BANK]);
            ones_in(live).for_each(|option| {
                may = array::from_fn(|at| may[at] | claims[option][at]);
                must = array::from_fn(|at| must[at] & claims[option][at]);
            });
            for (port, at) in (bank * BANK..group.ports.end).zip(0..BANK) {
                if (position.may[port], position.must[port]) != (may[at], must[at]) {
                    (position.may[port], position.must[port]) = (may[at], must[at]);
                    self.blocks.push(self.tables.ports[port].block);
                }
            }
        }
        Some(())
    }

    fn choose(&self, position: &Position) -> Option<Split> {
        let tables = self.tables;
        let undecided = |port: usize| position.may[port] ^ position.must[port];
        let open_ports =
            |group: usize| tables.groups[group].ports.clone().filter(|&port| undecided(port) != 0);
        let blame = |port: usize| self.blame[tables.ports[port].block];
        let open = (0..tables.groups.len()).filter(|&group| position.sizes[group] > 1);
        let scored = open.map(|group| {
            (
                position.sizes[group] as f32
                    / (self.group_blame[group] + open_ports(group).map(blame).sum::<f32>()),
                group,
            )
        });
        let (_, group) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(match open_ports(group).max_by(|&a, &b| blame(a).total_cmp(&blame(b))) {
            Some(port) => Split::Claims { port, resource: 1 << undecided(port).trailing_zeros() },
            None => Split::Takes {
                group,
                option: ones_in(&position.live[tables.groups[group].words.clone()]).next()?,
            },
        })
    }
}

impl Explorer for Propagator<'_> {
    type Node = Node;

    fn root(&mut self) -> Outcome<Node> {
        let tables = self.tables;
        self.settle(Position {
            live: tables.live.clone(),
            sizes: vec![0; tables.groups.len()],
            may: vec![!0; tables.ports.len()],
            must: vec![0; tables.ports.len()],
        })
    }

    fn advance(&mut self, node: &mut Node) -> Outcome<Node> {
        let answer = !std::mem::replace(&mut node.is_tried, true);
        let mut position =
            if answer { node.position.clone() } else { std::mem::take(&mut node.position) };
        match node.split {
            Split::Takes { group, option } => {
                let live = &mut position.live[self.tables.groups[group].words.clone()];
                retain(live, |other| (other == option) == answer);
                self.groups.push(group);
            }
            Split::Claims { port, resource } => {
                if answer {
                    position.must[port] |= resource
                } else {
                    position.may[port] &= !resource
                }
                self.groups.push(self.tables.ports[port].group);
                self.blocks.push(self.tables.ports[port].block);
            }
        }
        self.settle(position)
    }

    fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    fn values(&self, node: &Node) -> Vec<Value> {
        let mut values = vec![Value(0); self.tables.variables];
        for (group, listed) in self.tables.groups.iter().zip(&self.tables.choices.groups) {
            for option in ones_in(&node.position.live[group.words.clone()]) {
                for (variable, &value) in
                    listed.variables.iter().zip(&listed.options[option].values)
                {
                    values[variable.index()] = value;
                }
            }
        }
        values
    }
}

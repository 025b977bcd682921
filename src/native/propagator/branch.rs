//! Branches where there are the fewest options for the most past failures (dom/wdeg).

use super::position::Position;
use super::revise::Propagator;
use crate::bits::{ones_in, retain};
use crate::model::Value;
use crate::native::queue::Queue;
use crate::native::search::{Children, Explorer};

/// A position, and an answer whose consequences have yet to be drawn.
pub(in crate::native) struct Branch {
    position: Position,
    decision: Option<(Question, bool)>,
}

#[derive(Clone, Copy)]
enum Question {
    Takes { group: usize, option: usize },
    Claims { port: usize, bit: u32 },
}

impl Propagator<'_> {
    #[inline(always)]
    fn decide(&mut self, position: &mut Position, question: Question, answer: bool) {
        match question {
            Question::Takes { group, option } => {
                let live = &mut position.live[self.tables.groups[group].words.clone()];
                retain(live, |other| (other == option) == answer);
                self.groups.push(group);
            }
            Question::Claims { port, bit } => {
                if answer {
                    position.must[port] |= bit;
                } else {
                    position.may[port] &= !bit;
                }
                self.groups.push(self.tables.ports[port].group);
                self.blocks.push(self.tables.ports[port].block);
            }
        }
    }

    /// The question to branch on, unless every group is down to one option.
    #[inline(always)]
    fn choose(&self, position: &Position) -> Option<Question> {
        let tables = self.tables;
        let undecided = |port: usize| position.may[port] ^ position.must[port];
        let open_ports =
            |group: usize| tables.groups[group].ports.clone().filter(|&port| undecided(port) != 0);
        let failures = |port: usize| self.block_failures[tables.ports[port].block];
        let freedom = |group: usize| {
            position.sizes[group] as f32
                / (self.group_failures[group] + open_ports(group).map(failures).sum::<f32>())
        };
        let open = (0..tables.groups.len()).filter(|&group| position.sizes[group] > 1);
        let (_, group) =
            open.map(|group| (freedom(group), group)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(match open_ports(group).max_by(|&a, &b| failures(a).total_cmp(&failures(b))) {
            Some(port) => Question::Claims { port, bit: 1 << undecided(port).trailing_zeros() },
            None => Question::Takes { group, option: self.first_option(position, group) },
        })
    }

    fn first_option(&self, position: &Position, group: usize) -> usize {
        let live = &position.live[self.tables.groups[group].words.clone()];
        ones_in(live).next().expect("a position dies when a group has no options")
    }
}

impl Explorer for Propagator<'_> {
    type State = Branch;

    fn root(&mut self, children: &mut Children<Branch>) {
        let tables = self.tables;
        if tables.is_overfull {
            return;
        }
        [&mut self.groups, &mut self.blocks, &mut self.rules].into_iter().for_each(Queue::push_all);
        let position = Position {
            live: tables.live.clone(),
            sizes: vec![0; tables.groups.len()],
            may: vec![!0; tables.ports.len()],
            must: vec![0; tables.ports.len()],
        };
        children.push(Branch { position, decision: None });
    }

    #[inline(always)]
    fn expand(&mut self, node: Branch, children: &mut Children<Branch>) -> Option<Branch> {
        let Branch { mut position, decision } = node;
        if let Some((question, answer)) = decision {
            self.decide(&mut position, question, answer);
        }
        self.steps += self.tables.position_bytes() as u64 / 8;
        if self.propagate(&mut position).is_err() {
            [&mut self.groups, &mut self.blocks, &mut self.rules]
                .into_iter()
                .for_each(Queue::clear);
            return None;
        }
        let Some(question) = self.choose(&position) else {
            return Some(Branch { position, decision });
        };
        children.push(Branch { position: position.clone(), decision: Some((question, false)) });
        children.push(Branch { position, decision: Some((question, true)) });
        None
    }

    fn values(&self, node: &Branch) -> Vec<Value> {
        let mut values = vec![Value(0); self.tables.variables];
        for (group, table) in self.tables.listed.iter().enumerate() {
            let row = table.option(self.first_option(&node.position, group));
            table
                .variables()
                .iter()
                .zip(row)
                .for_each(|(variable, &value)| values[variable.index()] = value);
        }
        values
    }

    fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    fn node_bytes(&self) -> usize {
        self.tables.position_bytes()
    }

    fn stack_height(&self) -> usize {
        self.tables.variables
    }
}

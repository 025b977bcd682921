//! Draws the consequences of a decision.

use std::array;

use super::position::Position;
use super::tables::{BANK, Bank, GroupEntry, Tables};
use crate::bits::{ones, retain};
use crate::native::queue::Queue;
use crate::native::search::Dead;

#[derive(Clone)]
pub(in crate::native) struct Propagator<'a> {
    pub(super) tables: &'a Tables,
    pub(super) groups: Queue,
    pub(super) blocks: Queue,
    pub(super) rules: Queue,
    /// For each block and each group, one more than the number of positions that died there.
    pub(super) block_failures: Vec<f32>,
    pub(super) group_failures: Vec<f32>,
    pub(super) steps: u64,
}

impl<'a> Propagator<'a> {
    pub(in crate::native) fn new(tables: &'a Tables) -> Self {
        // Like a block, a rule counts from the start.
        let failures = |group: &GroupEntry| 1.0 + group.rules.len() as f32;
        Self {
            tables,
            groups: Queue::new(tables.groups.len()),
            blocks: Queue::new(tables.blocks.len()),
            rules: Queue::new(tables.rules.len()),
            block_failures: vec![1.0; tables.blocks.len()],
            group_failures: tables.groups.iter().map(failures).collect(),
            steps: 0,
        }
    }

    /// Empties the queues, the cheapest first.
    #[inline(always)]
    pub(super) fn propagate(&mut self, position: &mut Position) -> Result<(), Dead> {
        loop {
            if let Some(block) = self.blocks.pop() {
                self.revise_block(position, block)
                    .inspect_err(|_| self.block_failures[block] += 1.0)?;
            } else if let Some(group) = self.groups.pop() {
                self.revise_group(position, group)
                    .inspect_err(|_| self.group_failures[group] += 1.0)?;
            } else if let Some(rule) = self.rules.pop() {
                self.revise_rule(position, rule)?;
            } else {
                return Ok(());
            }
        }
    }

    /// What one port must claim, no other may. What is needed and only one port offers, it must.
    #[inline(always)]
    fn revise_block(&mut self, position: &mut Position, block: usize) -> Result<(), Dead> {
        let block = &self.tables.blocks[block];
        self.steps += 4 * block.ports.len() as u64;
        let (mut offered, mut contested, mut taken, mut clashes) = (0, 0, 0, 0);
        for &port in &block.ports {
            contested |= offered & position.may[port];
            offered |= position.may[port];
            clashes |= taken & position.must[port];
            taken |= position.must[port];
        }
        if clashes != 0 || block.needed & !offered != 0 {
            return Err(Dead);
        }
        for &port in &block.ports {
            let (may, must) = (position.may[port], position.must[port]);
            let tighter = ((may & !taken) | must, must | (may & block.needed & !contested));
            if tighter != (may, must) {
                (position.may[port], position.must[port]) = tighter;
                self.groups.push(self.tables.ports[port].group);
            }
        }
        Ok(())
    }

    /// Keeps the options that suit the ports, and tells the ports what those options claim.
    #[inline(always)]
    fn revise_group(&mut self, position: &mut Position, id: usize) -> Result<(), Dead> {
        let group = &self.tables.groups[id];
        let live = &mut position.live[group.words.clone()];
        let banks = group.claims.iter().zip(group.ports.start / BANK..);
        for (claims, bank) in banks.clone() {
            let may = position.may.as_chunks::<BANK>().0[bank];
            let must = position.must.as_chunks::<BANK>().0[bank];
            retain(
                live,
                #[inline(always)]
                |option| {
                    let own = &claims[option];
                    (0..BANK)
                        .fold(0, |wrong, at| wrong | (own[at] & !may[at]) | (must[at] & !own[at]))
                        == 0
                },
            );
        }
        let size = live.iter().map(|word| word.count_ones()).sum();
        self.steps += (40 + 2 * u64::from(position.sizes[id])) * group.claims.len().max(1) as u64;
        if size == 0 {
            return Err(Dead);
        }
        if std::mem::replace(&mut position.sizes[id], size) != size {
            group.rules.iter().for_each(|&rule| self.rules.push(rule));
        }
        for (claims, bank) in banks {
            let (mut may, mut must): (Bank, Bank) = ([0; BANK], [!0; BANK]);
            for (&word, claims) in live.iter().zip(claims.chunks(64)) {
                for option in ones(word) {
                    may = array::from_fn(|at| may[at] | claims[option][at]);
                    must = array::from_fn(|at| must[at] & claims[option][at]);
                }
            }
            for (port, at) in (bank * BANK..group.ports.end).zip(0..BANK) {
                if (position.may[port], position.must[port]) != (may[at], must[at]) {
                    (position.may[port], position.must[port]) = (may[at], must[at]);
                    self.blocks.push(self.tables.ports[port].block);
                }
            }
        }
        Ok(())
    }

    fn revise_rule(&mut self, position: &mut Position, rule: usize) -> Result<(), Dead> {
        let (rule, scope) = (&self.tables.rules[rule], &self.tables.scopes[rule]);
        self.steps += rule.cost(&position.sizes);
        rule.narrow(&mut position.live, |group| self.groups.push(group))
            .inspect_err(|_| scope.iter().for_each(|&group| self.group_failures[group] += 1.0))
    }
}

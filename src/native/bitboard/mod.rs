//! The fast path: a packing problem whose whole position fits in three vector registers.
//!
//! A move takes one of the options that claim the most constrained resource, or leaves that
//! resource unclaimed. A position is dead once more resources have lost all their claimants than
//! the packing can spare.

mod dead_ends;
mod sum;
mod tables;

pub(super) use tables::Tables;

use std::array;

use fearless_simd::{Level, dispatch};

use self::dead_ends::{DeadEnds, Key};
use self::tables::{Options, VARIABLES, WORD};
use super::bits::{lowest, ones};
use super::search::{Explorer, Outcome};
use crate::model::Value;

/// The steps that one move counts as.
const MOVE_STEPS: u64 = 64;

#[derive(Clone)]
pub(super) struct Bitboard<'a> {
    tables: &'a Tables,
    level: Level,
    dead_ends: DeadEnds,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    live: Options,
    /// The options that have yet to be tried. After them comes the move that takes none.
    untried: Options,
    key: Key,
}

impl<'a> Bitboard<'a> {
    pub(super) fn new(tables: &'a Tables) -> Self {
        Self { tables, level: Level::new(), dead_ends: DeadEnds::default() }
    }

    #[inline(always)]
    fn make_move(&self, node: &mut Node) -> Outcome<Node> {
        let Some(variable) = ones(occupied(&node.untried)).next() else {
            return self.examine(node.live, node.key);
        };
        let value = node.untried[variable].trailing_zeros() as usize;
        node.untried[variable] ^= 1 << value;
        node.live[variable] ^= 1 << value;

        let claims = self.tables.claims[variable][value % WORD];
        let mut live = node.live;
        for resource in ones(claims) {
            let claimants = &self.tables.claimants[resource];
            live = array::from_fn(|at| live[at] & !claimants[at]);
        }
        live = array::from_fn(|at| if at == variable { 1 << value } else { live[at] });
        let Key { closed, open, unclaimed } = node.key;
        self.examine(live, Key { closed: closed | claims, open: open ^ 1 << variable, unclaimed })
    }

    /// Judges a new position, and chooses its moves.
    #[inline(always)]
    fn examine(&self, mut live: Options, mut key: Key) -> Outcome<Node> {
        let tables = self.tables;
        tables.sums.iter().for_each(|sum| sum.narrow(&mut live));
        if u64::from(occupied(&live)) != lowest(tables.variables) {
            return Outcome::Dead;
        }
        let (lost, scarcest) = self.survey(&live, (tables.tight | tables.needed) & !key.closed);
        key.closed |= lost;
        key.unclaimed += lost.count_ones();
        if lost & tables.needed != 0 || key.unclaimed > tables.spare || self.dead_ends.contains(key)
        {
            return Outcome::Dead;
        }
        let sizes = ones(key.open).map(|at| (live[at].count_ones() as usize) << 8 | at);
        let Some(smallest) = sizes.min() else {
            return Outcome::Solved(Node { live, untried: live, key });
        };
        let (mut moves, variable) = ((smallest >> 8) as u32, smallest & 0xff);
        let mut untried = array::from_fn(|at| if at == variable { live[at] } else { 0 });
        if let Some(resource) = scarcest {
            let claimants: Options = array::from_fn(|at| live[at] & tables.claimants[resource][at]);
            let may_stay = key.unclaimed < tables.spare && tables.needed >> resource & 1 == 0;
            let ways =
                claimants.iter().map(|of| of.count_ones()).sum::<u32>() + u32::from(may_stay);
            if ways < moves {
                (moves, untried) = (ways, claimants);
            }
        }
        Outcome::Open(Node { live, untried, key }, moves)
    }

    /// Among `resources`, those that no live option claims, and the one with about the fewest
    /// claimants of the rest. Claimants are counted roughly, with all variables laid over each other.
    #[inline(always)]
    fn survey(&self, live: &Options, resources: u64) -> (u64, Option<usize>) {
        let (mut lost, mut least) = (0, u32::MAX);
        for resource in ones(resources) {
            let claimants = live.iter().zip(&self.tables.claimants[resource]);
            let count = claimants.fold(0, |all, (live, own)| all | live & own).count_ones();
            lost |= u64::from(count == 0) << resource;
            // A count of zero wraps round to the back.
            least = least.min(count.wrapping_sub(1) << 8 | resource as u32);
        }
        (lost, (lost != resources).then_some(least as usize % WORD))
    }
}

/// A bit for each variable that has an option in the set.
#[inline(always)]
fn occupied(options: &Options) -> u32 {
    (0..VARIABLES).fold(0, |all, at| all | u32::from(options[at] != 0) << at)
}

impl Explorer for Bitboard<'_> {
    type Node = Node;

    fn root(&mut self) -> Outcome<Node> {
        let key = Key { closed: 0, open: lowest(self.tables.variables) as u32, unclaimed: 0 };
        dispatch!(self.level, _simd => self.examine(self.tables.live, key))
    }

    #[inline(always)]
    fn advance(&mut self, node: &mut Node) -> Outcome<Node> {
        dispatch!(self.level, _simd => self.make_move(node))
    }

    fn take_steps(&mut self) -> u64 {
        MOVE_STEPS
    }

    fn values(&self, node: &Node) -> Vec<Value> {
        node.live[..self.tables.variables].iter().map(|live| Value(live.ilog2())).collect()
    }

    fn remember_dead(&mut self, node: &Node) {
        // A key does not say how much of a sum is still wanted.
        if self.tables.sums.is_empty() {
            self.dead_ends.insert(node.key);
        }
    }
}

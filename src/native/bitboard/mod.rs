//! The fast path: a packing problem whose whole position is one vector of 512 bits.
//!
//! A move takes one of the options that claim the most constrained resource, or leaves that
//! resource unclaimed. A position is dead once more resources have lost all their claimants than
//! the packing can spare.
//!
//! All that touches a vector is inlined, so that it is compiled for the caller's instruction set.

mod dead_ends;
mod options;
mod problem;
mod sum;
mod tables;

pub(super) use tables::Masks;

use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use self::dead_ends::DeadEnds;
use self::options::{Members, Options, WORDS, nowhere};
use self::problem::SURVEYED;
use self::tables::Survey;
use super::search::{Children, Explorer};
use crate::model::Value;

/// The steps that one move counts as.
const MOVE_STEPS: u64 = 48;

#[derive(Clone)]
pub(super) struct Bitboard<'a, S: Simd> {
    simd: S,
    tables: &'a Masks<S>,
    dead_ends: DeadEnds,
    steps: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Position<S: Simd> {
    /// The options that were taken, and those that still can be.
    live: Options<S>,
    claimed: u128,
    /// The resources that no live option claims.
    lost: u64,
    /// The resource that the moves are about.
    resource: usize,
}

impl<'a, S: Simd> Bitboard<'a, S> {
    pub(super) fn new(simd: S, tables: &'a Masks<S>) -> Self {
        Self { simd, tables, dead_ends: DeadEnds::default(), steps: 0 }
    }

    /// Makes a node of a new position, unless it is dead.
    #[inline(always)]
    fn examine(
        &mut self,
        mut live: Options<S>,
        claimed: u128,
        children: &mut Children<Position<S>>,
    ) {
        let tables = self.tables;
        for sum in &tables.sums {
            live = sum.narrow(live);
        }
        let survey = self.survey(live);
        let lost = self.lost(&survey);
        self.steps += MOVE_STEPS;
        if (lost & tables.needed == 0) & ((lost & tables.tight).count_ones() <= tables.spare) {
            let resource =
                self.scarcest(&survey, (tables.needed | tables.tight) & !lost & !claimed as u64);
            children.push(Position { live, claimed, lost, resource });
        }
    }

    /// For each resource, the words of its live claimants laid over each other. That is zero just
    /// when there are none, and otherwise has about one bit for each.
    #[inline(always)]
    fn survey(&self, live: Options<S>) -> Survey<S> {
        let mut survey = [nowhere(self.simd); _];
        for (&live, claimants) in live.as_array().iter().zip(&self.tables.claimants_by_word) {
            for (overlay, &claimants) in survey.iter_mut().zip(claimants) {
                *overlay |= claimants & live;
            }
        }
        survey
    }

    #[inline(always)]
    fn lost(&self, survey: &Survey<S>) -> u64 {
        let mut lost = 0;
        for overlay in survey.iter().rev() {
            lost = lost << WORDS | overlay.simd_eq(0).to_bitmask();
        }
        lost
    }

    /// The one of `resources` with about the fewest claimants.
    #[inline(always)]
    fn scarcest(&self, survey: &Survey<S>, resources: u64) -> usize {
        let mut least = !nowhere(self.simd);
        for (part, (overlay, &ranks)) in survey.iter().zip(&self.tables.ranks).enumerate() {
            let is_wanted = mask32x16::from_bitmask(self.simd, resources >> (part * WORDS));
            least = least
                .min(overlay.count_ones() << 16 | ranks | !is_wanted.to_vector().cast_unsigned());
        }
        least.reduce_min() as usize % SURVEYED
    }
}

impl<S: Simd> Explorer for Bitboard<'_, S> {
    type State = Position<S>;

    #[inline(always)]
    fn root(&mut self, children: &mut Children<Position<S>>) {
        self.examine(self.tables.everything, 0, children);
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: Position<S>,
        children: &mut Children<Position<S>>,
    ) -> Option<Position<S>> {
        let (tables, Position { live, claimed, lost, resource }) = (self.tables, node);
        // A key does not say how much of a sum is still wanted.
        if tables.sums.is_empty()
            && self.dead_ends.visit(children.depth, claimed | u128::from(lost))
        {
            return None;
        }
        if tables.variables & !claimed as u64 == 0 {
            self.dead_ends.spare_ancestors();
            return Some(node);
        }
        let claimants = tables.claimants[resource];
        if (tables.needed >> resource & 1 == 0)
            & ((lost & tables.tight).count_ones() < tables.spare)
        {
            self.examine(live & !claimants, claimed, children);
        }
        for option in Members::of(live & claimants) {
            self.examine(
                live & tables.compatible[option],
                claimed | tables.options[option].claims,
                children,
            );
        }
        None
    }

    fn values(&self, node: &Position<S>) -> Vec<Value> {
        Members::of(node.live).map(|option| self.tables.options[option].value).collect()
    }

    #[inline(always)]
    fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    fn node_bytes(&self) -> usize {
        size_of::<Position<S>>()
    }

    fn stack_height(&self) -> usize {
        self.tables.options.len()
    }

    fn lose_nodes(&mut self) {
        self.dead_ends.spare_ancestors();
    }
}

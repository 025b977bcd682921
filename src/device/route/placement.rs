//! What each site holds, part of the way through the logic, and how a move changes that.
//!
//! The marked states are those where all operands hold 0. Joining two operands frees their sites,
//! which are known to hold 0 wherever the result does (Khattar and Gidney's conditionally clean
//! ancillas, arXiv 2407.17966). So each clean site has a *condition*: the operands that must hold 0
//! for it to be clean. The logic may use any clean site, since what it computes matters only if all
//! operands hold 0. A join may use one whose condition has neither of the operands that it replaces.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::moves::{Arrangement, Move};
use crate::bits::ones;
use crate::device::logic::{Logic, MAX_WIRES, WINDOW, WireOp};
use crate::device::native::{GateSink, NativeGate, Rotation};
use crate::device::site::{PerSite, Site, Sites};
use crate::synth::Wire;

#[derive(Clone, Debug)]
pub struct Placement {
    /// The first operation that is not done, and which of those from it on are.
    next: usize,
    done: u32,
    sites: [Option<Site>; MAX_WIRES],
    /// A site that is neither an operand, nor clean, nor a wire's holds garbage.
    wires: PerSite<Option<u8>>,
    pub operands: Sites,
    pub clean: Sites,
    conditions: PerSite<Sites>,
    /// The clean sites that the oracle has not touched. A search wire that has no site yet can be
    /// said to have been on one of them all along.
    vacant: Sites,
    unplaced_search_wires: usize,
}

/// Takes the gates of a move, and what it does to the wires.
pub trait MoveSink: GateSink {
    /// The wire has its first site, and the rotations that it has had so far belong there.
    fn place(&mut self, wire: Wire, site: Site);

    /// The wire is rotated before it has a site.
    fn defer(&mut self, _wire: Wire, _rotation: Rotation) {}

    /// The next gates put this site in superposition.
    fn superpose(&mut self, _site: Site) {}

    fn turn(&mut self, site: Site, rotation: Rotation) {
        if rotation.mixes() {
            self.superpose(site);
        }
        self.rotate(site, rotation);
    }

    /// The preparation ends here.
    fn prepared(&mut self, _placement: &Placement) {}
}

impl Placement {
    /// Every site is clean, but for the `operands`.
    pub fn start(logic: &Logic, sites: Sites, operands: Sites, sink: &mut impl MoveSink) -> Self {
        let mut start = Self {
            next: 0,
            done: 0,
            sites: [None; MAX_WIRES],
            wires: PerSite::default(),
            operands,
            clean: sites - operands,
            conditions: PerSite::default(),
            vacant: sites - operands,
            unplaced_search_wires: logic.search_wires,
        };
        if logic.prepared_at == 0 {
            sink.prepared(&start);
        }
        start.do_what_is_free(logic, sink);
        start
    }

    #[inline]
    pub fn site(&self, wire: Wire) -> Option<Site> {
        self.sites[wire.index() % MAX_WIRES]
    }

    /// Where the wire is, or else where it could start.
    #[inline]
    pub fn possible_sites(&self, wire: Wire, logic: &Logic) -> Sites {
        match self.site(wire) {
            Some(site) => site.into(),
            None if wire.index() < logic.search_wires => self.vacant,
            None => self.clean,
        }
    }

    /// The clean sites that can take the place of these operands.
    #[inline]
    pub fn clean_without(&self, operands: Sites) -> Sites {
        self.clean.iter().filter(|&site| !self.conditions[site].meets(operands)).collect()
    }

    #[inline]
    pub fn holds_wire(&self, site: Site) -> bool {
        self.wires[site].is_some()
    }

    /// How many clean sites are not owed to search wires, unless there are too few for them.
    #[inline]
    pub fn spare_sites(&self) -> Option<usize> {
        let owed = self.unplaced_search_wires;
        (self.vacant.len() >= owed).then(|| self.clean.len() - owed)
    }

    /// The first operations that are not done, with their places, and whether each can be.
    #[inline]
    pub fn pending(&self, logic: &Logic) -> impl Iterator<Item = (usize, WireOp, bool)> {
        let window = WINDOW.min(logic.operations.len() - self.next);
        ones(!self.done).take_while(move |&offset| offset < window).map(move |offset| {
            let at = self.next + offset;
            let waits_for = logic.waits_for[at].unbounded_shr((WINDOW - offset) as u32);
            (at, logic.operations[at], waits_for & !self.done == 0)
        })
    }

    /// The operations that lie beyond [`Placement::pending`].
    #[inline]
    pub fn horizon(&self, logic: &Logic) -> usize {
        (self.next + WINDOW).min(logic.operations.len())
    }

    pub fn is_finished(&self, logic: &Logic) -> bool {
        self.next == logic.operations.len()
    }

    #[inline]
    pub fn is_preparing(&self, logic: &Logic) -> bool {
        self.next < logic.prepared_at
    }

    /// The same for placements that have the same moves before them.
    pub fn fingerprint(&self) -> u64 {
        let Self { next, done, wires, operands, clean, conditions, vacant, .. } = self;
        FxBuildHasher.hash_one((next, done, wires, operands, clean, conditions, vacant))
    }

    #[inline]
    pub fn play(&mut self, step: Move, logic: &Logic, sink: &mut impl MoveSink) {
        match step {
            Move::Place(wire, site) => self.place(wire, site, logic, sink),
            Move::Swap(a, b) => {
                let is_exact = logic.interferes && self.is_preparing(logic);
                sink.push(if is_exact { NativeGate::Swap(a, b) } else { NativeGate::CzSwap(a, b) });
                return self.exchange(a, b, logic);
            }
            Move::Copy { from, to } => {
                sink.cx(from, to);
                if self.operands.contains(from) {
                    return self.replace(from.into(), to);
                }
                self.occupy(to);
                return self.exchange(from, to, logic);
            }
            Move::Join(arrangement) => {
                arrangement.spell_join(sink);
                let operands = arrangement.inner.into_iter().chain([arrangement.outer]).collect();
                self.replace(operands, arrangement.target);
                return self.follow(arrangement, logic);
            }
            Move::Flip(at, arrangement) => self.flip(at as usize, arrangement, logic, sink),
        }
        self.do_what_is_free(logic, sink);
    }

    fn flip(
        &mut self,
        at: usize,
        arrangement: Arrangement,
        logic: &Logic,
        sink: &mut impl MoveSink,
    ) {
        let flip = logic.operations[at];
        let WireOp::Flip { controls: (first, second), target, tilt } = flip else {
            unreachable!("only a flip has an arrangement")
        };
        let (outer, inner) = match second {
            Some(second) if !arrangement.is_reversed => (second, Some(first)),
            _ => (first, second),
        };
        let inner = inner.map(|control| control.wire).zip(arrangement.inner);
        for (wire, site) in
            [(target, arrangement.target), (outer.wire, arrangement.outer)].into_iter().chain(inner)
        {
            if self.site(wire).is_none() {
                self.place(wire, site, logic, sink);
            }
        }
        if tilt.is_some() {
            sink.superpose(arrangement.target);
        }
        arrangement.spell_flip(flip, sink);
        self.follow(arrangement, logic);
        self.finish(at, logic, sink);
    }

    /// Does the operations that need no choice, for as long as there are any.
    fn do_what_is_free(&mut self, logic: &Logic, sink: &mut impl MoveSink) {
        loop {
            let is_free = |&(_, operation, is_ready): &(_, WireOp, bool)| match operation {
                WireOp::Flip { .. } => false,
                WireOp::Release(_) => is_ready,
                // A rotation is deferred only as far as the end of the preparation.
                WireOp::Rotate(..) if self.is_preparing(logic) => is_ready,
                WireOp::Rotate(wire, _) | WireOp::Require(wire) | WireOp::Place(wire) => {
                    is_ready && self.site(wire).is_some()
                }
            };
            let Some((at, operation, _)) = self.pending(logic).find(is_free) else { return };
            match operation {
                WireOp::Rotate(wire, rotation) => match self.site(wire) {
                    Some(site) => sink.turn(site, rotation),
                    None => sink.defer(wire, rotation),
                },
                WireOp::Release(wire) => {
                    if let Some(site) = self.retire(wire) {
                        self.clean = self.clean | site;
                        self.conditions[site] = self.operands;
                    }
                }
                WireOp::Require(wire) => {
                    let site = self.retire(wire).expect("the wire has a site");
                    self.operands = self.operands | site;
                }
                WireOp::Flip { .. } | WireOp::Place(_) => {}
            }
            self.finish(at, logic, sink);
        }
    }

    fn finish(&mut self, at: usize, logic: &Logic, sink: &mut impl MoveSink) {
        let was_preparing = self.is_preparing(logic);
        self.done |= 1 << (at - self.next);
        let run = self.done.trailing_ones();
        self.done = self.done.unbounded_shr(run);
        self.next += run as usize;
        if was_preparing && !self.is_preparing(logic) {
            sink.prepared(self);
        }
    }

    fn place(&mut self, wire: Wire, site: Site, logic: &Logic, sink: &mut impl MoveSink) {
        self.occupy(site);
        self.sites[wire.index()] = Some(site);
        self.wires[site] = Some(wire.0 as u8);
        self.unplaced_search_wires -= usize::from(wire.index() < logic.search_wires);
        sink.place(wire, site);
    }

    fn retire(&mut self, wire: Wire) -> Option<Site> {
        self.sites[wire.index()].take().inspect(|&site| self.wires[site] = None)
    }

    #[inline]
    fn occupy(&mut self, site: Site) {
        self.clean = self.clean - site;
        self.vacant = self.vacant - site;
        self.conditions[site] = Sites::NONE;
    }

    /// Makes `by` an operand in place of `operands`.
    fn replace(&mut self, operands: Sites, by: Site) {
        let condition = self.conditions[by] | by;
        self.occupy(by);
        for site in self.clean.iter() {
            if self.conditions[site].meets(operands) {
                self.conditions[site] = (self.conditions[site] - operands) | condition;
            }
        }
        operands.iter().for_each(|site| self.conditions[site] = condition);
        self.clean = self.clean | operands;
        self.operands = (self.operands - operands) | by;
    }

    #[inline]
    fn follow(&mut self, arrangement: Arrangement, logic: &Logic) {
        if arrangement.exchanges() {
            self.exchange(arrangement.outer, arrangement.target, logic);
        }
    }

    fn exchange(&mut self, a: Site, b: Site, logic: &Logic) {
        self.wires.swap(a, b);
        self.conditions.swap(a, b);
        for site in [a, b] {
            if let Some(wire) = self.wires[site] {
                self.sites[usize::from(wire)] = Some(site);
            }
        }
        self.operands = self.operands.exchanged(a, b);
        self.clean = self.clean.exchanged(a, b);
        self.clean
            .iter()
            .for_each(|site| self.conditions[site] = self.conditions[site].exchanged(a, b));
        self.vacant = if self.is_preparing(logic) { self.clean } else { self.vacant - a - b };
    }
}

//! Lists the moves that a placement allows.

use itertools::Itertools;

use super::moves::{Arrangement, Move, Roots};
use super::placement::Placement;
use crate::device::logic::{Logic, WireOp};
use crate::device::region::Region;
use crate::device::site::{Site, Sites};

/// Only the first so many flips that are ready are tried.
const FLIPS: usize = 6;

pub fn moves(placement: &Placement, logic: &Logic, region: &Region, moves: &mut Vec<Move>) {
    let options = |wire| placement.possible_sites(wire, logic);
    let ready = || placement.pending(logic).filter(|&(.., is_ready)| is_ready);
    let flips = ready().filter_map(|(at, operation, _)| match operation {
        WireOp::Flip { controls, target, tilt } => Some((at as u32, controls, target, tilt)),
        _ => None,
    });

    let (mut wanted, mut has_flip) = (Sites::NONE, false);
    for (at, (first, second), target, tilt) in flips.take(FLIPS) {
        has_flip = true;
        let wires = [first.wire, second.unwrap_or(first).wire, target];
        wanted =
            wanted | wires.into_iter().filter_map(|wire| placement.site(wire)).collect::<Sites>();
        let [a, b, target] = wires.map(options);
        let mut add = |arrangement| moves.push(Move::Flip(at, arrangement));
        arrangements(region, target, b, second.map(|_| a), &mut add);
        // The order of the controls decides the phases, which matter inside a coin.
        if second.is_some() && tilt.is_none() {
            arrangements(region, target, a, Some(b), |it| {
                add(Arrangement { is_reversed: true, ..it })
            });
        }
    }
    if !has_flip && let Some((_, operation, _)) = ready().next() {
        // Nothing can go on until this wire has a site.
        let wire = operation.written();
        return moves.extend(options(wire).iter().map(|site| Move::Place(wire, site)));
    }

    if placement.operands.len() > 2 || has_flip && placement.operands.len() == 2 {
        for [a, b] in placement.operands.iter().collect_vec().into_iter().array_combinations() {
            let targets = placement.clean_without(Sites::of(a) | b);
            for (outer, inner) in [(a, b), (b, a)] {
                let add = |arrangement| moves.push(Move::Join(arrangement));
                arrangements(region, targets, outer.into(), Some(inner.into()), add);
            }
        }
    }

    let may_copy = !(logic.interferes && placement.is_preparing(logic));
    let wanted = wanted | placement.operands;
    for from in wanted.iter() {
        for to in region.neighbours[from].iter() {
            if !wanted.contains(to) || from.index() < to.index() {
                moves.push(Move::Swap(from, to));
            }
        }
        let unless = if placement.holds_wire(from) { Sites::NONE } else { from.into() };
        let clean = region.neighbours[from] & placement.clean_without(unless);
        moves.extend(clean.iter().filter(|_| may_copy).map(|to| Move::Copy { from, to }));
    }
}

/// The operands as roots, if the phase can be applied to them as they stand.
pub fn roots(placement: &Placement, logic: &Logic, region: &Region) -> Option<Roots> {
    let operands = placement.operands;
    if !placement.is_finished(logic) || operands.len() > 3 {
        return None;
    }
    let is_path = |sites: &Vec<Site>| {
        sites.iter().tuple_windows().all(|(&a, &b)| region.neighbours[a].contains(b))
    };
    operands.iter().permutations(operands.len()).find(is_path).map(Roots)
}

/// Every way to do a flip with its target and its controls on sites of these sets.
#[inline]
fn arrangements(
    region: &Region,
    targets: Sites,
    outers: Sites,
    inners: Option<Sites>,
    mut add: impl FnMut(Arrangement),
) {
    for outer in outers.iter() {
        for target in (region.neighbours[outer] & targets).iter() {
            let arrangement =
                |inner, swaps| Arrangement { target, outer, inner, is_reversed: false, swaps };
            for (swaps_first, middle) in [(false, target), (true, outer)] {
                let Some(inners) = inners else {
                    add(arrangement(None, [swaps_first, false]));
                    continue;
                };
                for inner in ((region.neighbours[middle] & inners) - outer - target).iter() {
                    add(arrangement(Some(inner), [swaps_first, false]));
                    add(arrangement(Some(inner), [swaps_first, true]));
                }
            }
        }
    }
}

//! Estimates the faults of a whole routing from its beginning, so that beginnings can be compared.
//!
//! The weights were fitted on small KenKens and three of IBM's processors. Halving or doubling one
//! changes the faults of the result by about 1%.

use super::placement::Placement;
use crate::device::logic::{Logic, MAX_WIRES, WireOp};
use crate::device::native::Tally;
use crate::device::region::{Price, Region};
use crate::device::site::{Site, Sites};
use crate::synth::Wire;

/// The share of a region's qubits that have something to lose by decay.
const EXPOSURE: f32 = 0.6;

/// How much the mean of the clocks counts beside the end. It favours leaving qubits free early.
const SLACK: f32 = 0.5;

// The rest are in swaps.
/// For each site between the wires of the next flip. It fades for each flip after that.
const GAP: f32 = 0.5;
const FADING: f32 = 0.9;
/// For a Toffoli whose target is not between its controls.
const TARGET_ASIDE: f32 = 0.3;
/// For each site between the operands.
const SPREAD: f32 = 0.8;
/// For having no clean site.
const SCARCITY: f32 = 2.0;

pub struct Heuristic<'a> {
    logic: &'a Logic,
    region: &'a Region,
    cx: Price,
    toffoli: Price,
    swap: Price,
    /// Faults a second, over the whole region.
    decay: f32,
    /// From each operation to the end: the faults of the flips, and the number of operands.
    remaining: Vec<(f32, usize)>,
}

/// What is left, with the pending operations played through as if none of them moved a wire.
struct Remainder {
    faults: f32,
    swaps: f32,
    operands: usize,
    /// The sites of the operands, and of the wires that will be.
    gathered: Sites,
    /// When the last flip ends.
    end: f32,
    /// The sum of 2^t over the operands, where each is ready t joins' time from now. No tree of
    /// joins can end sooner than its logarithm.
    kraft_sum: f32,
}

impl<'a> Heuristic<'a> {
    pub fn new(logic: &'a Logic, region: &'a Region) -> Self {
        let (cz, pulse) = (region.typical_cz(), region.typical_pulse());
        let price = |gates: f32, pulses: f32, in_series: f32| Price {
            faults: gates * cz.faults + pulses * pulse.faults,
            time: gates * cz.time + in_series * pulse.time,
        };
        let (cx, toffoli, swap) =
            (price(1.0, 2.0, 1.0), price(3.0, 8.0, 6.5), price(2.0, 5.0, 2.5));
        let mut remaining = vec![(0.0, 0)];
        for operation in logic.operations.iter().rev() {
            let (faults, operands) = remaining[remaining.len() - 1];
            remaining.push(match operation {
                WireOp::Flip { controls: (_, None), .. } => (faults + cx.faults, operands),
                WireOp::Flip { .. } => (faults + toffoli.faults, operands),
                WireOp::Require(_) => (faults, operands + 1),
                _ => (faults, operands),
            });
        }
        remaining.reverse();
        let decay = EXPOSURE * region.sites.iter().map(|site| region.decay[site]).sum::<f32>();
        Self { logic, region, cx, toffoli, swap, decay, remaining }
    }

    /// The faults of the gates so far, and of the decay while they run.
    pub fn faults(&self, tally: &Tally) -> f32 {
        tally.faults + self.decay * tally.duration()
    }

    /// `None` at a dead end.
    pub fn estimate(&self, placement: &Placement, tally: &Tally) -> Option<f32> {
        let (spare, now) = (placement.spare_sites()?, tally.duration());
        let rest = self.rest(placement, tally, now);
        // The phase takes two operands for next to nothing, or three for about a join.
        let joins = rest.operands.saturating_sub(2) as f32;
        let is_finished = placement.is_finished(self.logic);
        if is_finished && joins > 1.0 && spare == 0 {
            return None;
        }
        // A join has a use for a site between its operands.
        let gaps = self.region.gaps(rest.gathered) as f32;
        let spread = SPREAD * max(gaps - 0.5 * joins, 0.4 * gaps);
        let scarcity =
            if is_finished && joins == 0.0 { 0.0 } else { SCARCITY / (1 + spare) as f32 };
        let swaps = rest.swaps + spread + scarcity;
        let faults = rest.faults + joins * self.toffoli.faults + swaps * self.swap.faults;

        let joined = now + self.join_time() * (max(rest.kraft_sum, 1.0).log2() - 1.0);
        let end = max(rest.end, joined) + 0.5 * spread * self.swap.time;
        let mean = tally.clocks.0.iter().sum::<f32>() / self.region.qubits.len() as f32;
        Some(tally.faults + faults + self.decay * (end + SLACK * mean))
    }

    #[inline]
    fn rest(&self, placement: &Placement, tally: &Tally, now: f32) -> Remainder {
        let term = |time: f32| ((time - now) / self.join_time()).min(100.0).exp2();
        let (faults, operands) = self.remaining[placement.horizon(self.logic)];
        let mut rest = Remainder {
            faults,
            swaps: 0.0,
            operands: operands + placement.operands.len(),
            gathered: placement.operands,
            end: now,
            kraft_sum: placement.operands.iter().map(|site| term(tally.clocks[site])).sum(),
        };
        let (mut busy_until, mut weight) = ([0_f32; MAX_WIRES], GAP);
        for (_, operation, is_ready) in placement.pending(self.logic) {
            let free_at = |wire: Wire| {
                let clock = placement.site(wire).map_or(0.0, |site| tally.clocks[site]);
                max(clock, busy_until[wire.index()])
            };
            match operation {
                WireOp::Flip { controls: (first, second), target, .. } => {
                    let wires = [first.wire, second.unwrap_or(first).wire, target];
                    let price = if second.is_some() { self.toffoli } else { self.cx };
                    let swaps =
                        self.gaps(placement, wires, is_ready) * if is_ready { GAP } else { weight };
                    let start = wires.into_iter().map(free_at).fold(0.0, max);
                    let end = start + price.time + swaps * self.swap.time;
                    wires.iter().for_each(|wire| busy_until[wire.index()] = end);
                    weight *= FADING;
                    rest.swaps += swaps;
                    rest.faults += price.faults;
                    rest.end = max(rest.end, end);
                }
                WireOp::Require(wire) => {
                    rest.operands += 1;
                    rest.kraft_sum += term(free_at(wire));
                    rest.gathered =
                        placement.site(wire).map_or(rest.gathered, |it| rest.gathered | it);
                }
                WireOp::Rotate(..) | WireOp::Release(_) | WireOp::Place(_) => {}
            }
        }
        rest
    }

    /// The sites between the wires of a flip, whose target is the last of them.
    #[inline]
    fn gaps(&self, placement: &Placement, wires: [Wire; 3], is_ready: bool) -> f32 {
        let sites = wires.map(|wire| placement.site(wire));
        let placed: Sites = sites.into_iter().flatten().collect();
        let gaps = self.region.gaps(placed) as f32;
        match sites.iter().rposition(Option::is_none) {
            None => {
                let is_between =
                    |target: Site| (self.region.neighbours[target] & placed).len() == 2;
                let is_aside = placed.len() == 3 && !sites[2].is_some_and(is_between);
                gaps + if is_aside { TARGET_ASIDE } else { 0.0 }
            }
            Some(unplaced) if is_ready && !placed.is_empty() => {
                let options = placement.possible_sites(wires[unplaced], self.logic).iter();
                let least = options.map(|site| self.region.gaps(placed | site)).min();
                // With no clean site left, a join has to free one first.
                least.map_or(gaps + 3.0, |gaps| gaps as f32)
            }
            Some(_) => max(gaps - 1.0, 0.0),
        }
    }

    /// Never 0, even where durations are unknown.
    #[inline]
    fn join_time(&self) -> f32 {
        self.toffoli.time + 0.5 * self.swap.time + f32::MIN_POSITIVE
    }
}

/// `f32::max`, without its care for NaN.
#[inline]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

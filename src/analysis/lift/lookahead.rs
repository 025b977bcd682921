//! What lies ahead of each leg, which guides the choice of bases. A wrong guess costs branches,
//! and changes no result.

use std::f64::consts::FRAC_1_SQRT_2;

use num_complex::Complex64;
use smallvec::SmallVec;

use super::couplings::{Couplings, LegId, Role};
use crate::analysis::ops::{Matrix, Turn};

/// How many legs of a target may pass before a control is met again.
const REACH: usize = 24;

/// The axis on which a qubit is next sure to be read, as a state in the axis of a leg.
#[derive(Clone, Copy)]
pub struct NextRead {
    pub state: [Complex64; 2],
    /// The leg that reads it, or one past the last.
    pub leg: LegId,
    /// Whether that is the control of a Toffoli, with no resynthesised gates on the way.
    pub is_certain: bool,
}

/// How an axis lies in a basis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Along,
    Across,
    Tilted,
}

#[derive(Clone, Copy, Default)]
pub struct LegAhead {
    pub next: Option<LegId>,
    /// The legs of a qubit that follow each other on one axis share a number.
    run: u32,
    /// The same, if gates that may have been resynthesised are taken to keep the axis.
    loose_run: u32,
    /// Whether an odd number of the qubit's later entries flip it.
    is_negated: bool,
    /// Whether the leg is a control of a Toffoli, whole or spelt out.
    pub is_read: bool,
    /// Whether it is the middle one, which is in doubt unless its partner is off its basis.
    pub is_middle: bool,
    /// Whether it seems to be the target of one that is spelt out.
    pub is_in_toffoli: bool,
    /// Whether it ends that Toffoli on the other value of the control than began it, so that the
    /// two together always make a half turn.
    reflects: bool,
    pub next_read: Option<NextRead>,
}

#[derive(Default)]
pub struct LegsAhead(Vec<LegAhead>);

impl Alignment {
    pub fn of(state: [Complex64; 2]) -> Self {
        match (state[0].norm_sqr() - state[1].norm_sqr()).abs() {
            ..1e-11 => Self::Across,
            _ if state[0].norm_sqr().min(state[1].norm_sqr()) < 1e-22 => Self::Along,
            _ => Self::Tilted,
        }
    }
}

impl NextRead {
    /// How it lies in the basis of a frame.
    pub fn in_frame(&self, frame: &Matrix) -> Alignment {
        Alignment::of(frame.adjoint().apply(self.state))
    }
}

impl std::ops::Index<LegId> for LegsAhead {
    type Output = LegAhead;

    fn index(&self, leg: LegId) -> &LegAhead {
        &self.0[leg.index()]
    }
}

impl LegsAhead {
    pub fn scan(&mut self, couplings: &Couplings) {
        let backwards = (0..couplings.legs.len()).rev().map(LegId::new);
        self.0.clear();
        self.0.resize(couplings.legs.len(), LegAhead::default());
        let mut upcoming = vec![None; couplings.width()];
        for id in backwards.clone() {
            let (leg, coupling) = (couplings.leg(id), couplings.of(id));
            let next = upcoming[leg.qubit.index()];
            let is_idle = coupling.turn == Turn::ZERO && leg.entry == Matrix::IDENTITY;
            if !is_idle || leg.role == Role::Fence {
                upcoming[leg.qubit.index()] = Some(id);
            }
            let (run, loose_run, is_negated) = next.map_or((0, 0, false), |next: LegId| {
                let (later, flips) = (self[next], couplings.leg(next).entry.flips());
                let is_resynthesised =
                    coupling.is_resynthesised() || couplings.of(next).is_resynthesised();
                (
                    later.run + u32::from(flips.is_none()),
                    later.loose_run + u32::from(flips.is_none() && !is_resynthesised),
                    later.is_negated ^ (flips == Some(true)),
                )
            });
            let is_read = coupling.legs().len() > 2 && leg.role != Role::Target;
            self.0[id.index()] =
                LegAhead { next, run, loose_run, is_negated, is_read, ..LegAhead::default() };
        }
        self.find_toffolis(couplings);
        for id in backwards {
            self.0[id.index()].next_read = self.next_read(id, couplings);
        }
    }

    fn find_toffolis(&mut self, couplings: &Couplings) {
        // The end of one Toffoli, a read of its target and the start of the next look like one too.
        let mut is_last = vec![false; self.0.len()];
        for first in (0..self.0.len()).map(LegId::new) {
            if is_last[first.index()] {
                continue;
            }
            let Some(targets) = self.toffoli_from(first, couplings) else { continue };
            let last = targets[targets.len() - 1];
            // With more controls the angles are smaller, and such runs of gates share their ends.
            is_last[last.index()] = (tilt(couplings, last) - FRAC_1_SQRT_2).abs() < 1e-9;
            targets.iter().for_each(|target| self.0[target.index()].is_in_toffoli = true);
            // A controlled H, several reads of its target and the same controlled H have this shape
            // too, so only a lone control in between counts.
            let middle = couplings.partner(targets[1]).filter(|_| targets.len() == 3);
            let Some((a, b)) = couplings.partner(first).zip(couplings.partner(last)) else {
                continue;
            };
            [a, b].iter().chain(&middle).for_each(|control| self.0[control.index()].is_read = true);
            middle.iter().for_each(|control| self.0[control.index()].is_middle = true);
            self.0[last.index()].reflects = self[a].is_negated != self[b].is_negated;
        }
    }

    /// Half turns on one target: by a control, by others about a tilted axis, and as far on by the
    /// first again. Each spelling of a Toffoli in T gates has those, with tilts of 45°.
    fn toffoli_from(&self, first: LegId, couplings: &Couplings) -> Option<SmallVec<[LegId; 4]>> {
        let second =
            self[first].next.filter(|&leg| (1e-9..1.0 - 1e-9).contains(&tilt(couplings, leg)))?;
        let mut legs = SmallVec::from_slice(&[first, second]);
        let mut ahead = std::iter::successors(self[second].next, |&leg| self[leg].next).take(REACH);
        let last = ahead.find(|&leg| {
            legs.push(leg);
            couplings.leg(leg).entry.flips().is_none()
        })?;
        let is_toffoli = (tilt(couplings, last) - tilt(couplings, second)).abs() < 1e-9
            && legs.iter().all(|&leg| couplings.of(leg).turn == Turn::HALF)
            && self.is_same_run(couplings.partner(first)?, couplings.partner(last)?, couplings)
            && !couplings.of(second).is_resynthesised();
        is_toffoli.then_some(legs)
    }

    fn next_read(&self, leg: LegId, couplings: &Couplings) -> Option<NextRead> {
        let is_plain = !couplings.of(leg).is_resynthesised();
        if self[leg].is_read || couplings.leg(leg).role == Role::Fence {
            let is_certain = self[leg].is_read && is_plain;
            return Some(NextRead { state: [Complex64::ONE, Complex64::ZERO], leg, is_certain });
        }
        let Some(next) = self[leg].next else {
            // A qubit that rests until past the couplings in sight is likeliest read as it lies.
            let exit = couplings.pending(couplings.leg(leg).qubit)?;
            let state = exit.adjoint().apply([Complex64::ONE, Complex64::ZERO]);
            return Some(NextRead { state, leg: LegId::new(self.0.len()), is_certain: false });
        };
        let next_read = self[next].next_read?;
        let [zero, one] = next_read.state;
        // A tilted rotation turns the axis on one value of its control, and that may be either.
        let is_sure =
            self[next].is_in_toffoli || Alignment::of(next_read.state) != Alignment::Tilted;
        let state = [zero, if self[next].reflects { -one } else { one }];
        Some(NextRead {
            state: couplings.leg(next).entry.adjoint().apply(state),
            is_certain: next_read.is_certain && is_plain && is_sure,
            ..next_read
        })
    }

    /// Whether two legs are on one qubit, which seems to keep its value between them.
    fn is_same_run(&self, a: LegId, b: LegId, couplings: &Couplings) -> bool {
        let is_resynthesised =
            || couplings.of(a).is_resynthesised() || couplings.of(b).is_resynthesised();
        couplings.leg(a).qubit == couplings.leg(b).qubit
            && (self[a].run == self[b].run
                || self[a].loose_run == self[b].loose_run && is_resynthesised())
    }

    /// Whether the control soon meets the target again, with the value that it has now.
    pub fn returns(&self, control: LegId, target: LegId, couplings: &Couplings) -> bool {
        let ahead = std::iter::successors(self[target].next, |&leg| self[leg].next).take(REACH);
        let unread = ahead.take_while(|&leg| !self[leg].is_read);
        let mut met = unread.flat_map(|leg| couplings.of(leg).legs());
        met.any(|leg| self.is_same_run(leg, control, couplings))
    }
}

/// The cosine of the angle between a leg's axis and the one before it.
fn tilt(couplings: &Couplings, leg: LegId) -> f64 {
    let [stays, moves] = couplings.leg(leg).entry.0[0].map(|entry| entry.norm_sqr());
    (stays - moves).abs()
}

//! Chooses the basis of each qubit at each coupling, so that few branches are needed and those stand
//! where the circuit's author put them.

use smallvec::SmallVec;

use super::couplings::{CouplingId, Couplings, LegId, Role};
use super::frame::{Frame, MAX_CONTROLS};
use super::outlook::{Bearing, Due, Outlook};
use super::tangle::{Exchange, Tangle, Untangled};
use super::wires::Wires;
use crate::analysis::ops::{Control, Controls, Matrix, Op, Qubits, Turn};
use crate::circuit::Qubit;

/// Any gate on two qubits takes three couplings.
const MAX_TANGLE: usize = 3;

/// An exchange may be written as XX, YY and ZZ rotations, each with two CX gates.
const MAX_EXCHANGE: usize = 6;

type Legs = SmallVec<[LegId; 4]>;

pub struct Chooser<'a> {
    pub couplings: &'a Couplings,
    pub outlook: &'a Outlook,
    pub wires: &'a mut Wires,
    pub lifts_exchanges: bool,
}

impl Chooser<'_> {
    /// Lifts a coupling, and returns the sequels that went with it.
    pub fn lift(&mut self, id: CouplingId) -> SmallVec<[CouplingId; MAX_EXCHANGE]> {
        let coupling = &self.couplings.list[id.index()];
        if coupling.sequel.is_some() {
            let all = std::iter::successors(Some(id), |id| self.couplings.list[id.index()].sequel);
            let mut pieces: SmallVec<_> =
                all.take(if self.lifts_exchanges { MAX_EXCHANGE } else { MAX_TANGLE }).collect();
            while pieces.len() > 1 {
                let is_lifted = pieces.len() <= MAX_TANGLE && self.lift_tangle(&pieces).is_some();
                if is_lifted || self.lifts_exchanges && self.lift_exchange(&pieces).is_some() {
                    return pieces;
                }
                pieces.pop();
            }
        }
        let legs: Legs = coupling.legs().collect();
        self.enter(&legs);
        if self.couplings.leg(legs[0]).role == Role::Fence {
            self.wires.clear(self.qubit(legs[0]));
            self.record(&[id]);
        } else if coupling.turn == Turn::ZERO {
            self.lift_idle(id, &legs);
        } else {
            self.lift_phase(id, &legs, coupling.turn);
        }
        SmallVec::new()
    }

    fn qubit(&self, leg: LegId) -> Qubit {
        self.couplings.leg(leg).qubit
    }

    fn frame(&self, leg: LegId) -> &Frame {
        &self.wires[self.qubit(leg)].frame
    }

    /// Whether the leg's axis is other than its qubit's basis.
    fn is_off(&self, leg: LegId) -> bool {
        self.wires[self.qubit(leg)].reading().is_none()
    }

    fn enter(&mut self, legs: &[LegId]) {
        for &leg in legs {
            self.wires.enter(self.qubit(leg), self.couplings.leg(leg).entry, self.outlook[leg].due);
        }
    }

    /// Makes the leg's axis its qubit's basis.
    fn settle(&mut self, leg: LegId) {
        self.wires.rebase(self.qubit(leg), Matrix::IDENTITY);
    }

    /// Gates that cancel still take a window, which must not grow too wide.
    fn lift_idle(&mut self, id: CouplingId, legs: &[LegId]) {
        if legs.iter().map(|&leg| self.frame(leg).controls.len()).sum::<usize>() >= MAX_CONTROLS {
            legs.iter().for_each(|&leg| self.wires.flatten(self.couplings.leg(leg).qubit));
        }
        self.record(&[id]);
    }

    fn lift_phase(&mut self, id: CouplingId, legs: &[LegId], turn: Turn) {
        for &leg in legs.iter().filter(|&&leg| self.outlook[leg].is_read) {
            self.wires.flatten(self.couplings.leg(leg).qubit);
        }
        self.branch_early(legs, turn);
        let off = legs.iter().copied().filter(|&leg| self.is_off(leg));
        let target = off.max_by_key(|&leg| self.fitness_as_target(leg));
        let mut reads: Legs = legs.iter().copied().filter(|&leg| Some(leg) != target).collect();
        for &leg in &reads {
            if self.is_off(leg) {
                self.settle(leg);
            }
        }
        let target = target.filter(|&target| self.prepare_target(target, &reads, turn));
        if target.is_none() {
            reads = legs.into();
        }
        let controls: Controls =
            reads.iter().map(|&leg| self.wires.control(self.couplings.leg(leg).qubit)).collect();
        let Some(target) = target else {
            self.wires.emit(Op::Phase { controls, turn });
            return self.record(&[id]);
        };
        let qubit = self.qubit(target);
        if self.is_flip(target, turn) {
            self.wires.flip(controls, qubit);
            return self.record(&[id]);
        }
        if let Some(&frame) = self.frame(target).as_plain().filter(|_| reads.len() > MAX_CONTROLS) {
            let matrix = frame.adjoint() * Matrix::phase(turn) * frame;
            self.wires.emit(Op::branch(&controls, matrix, qubit));
            return self.record(&[id]);
        }
        self.wires.absorb(&controls, turn, qubit);
        self.record(&[id]);
        self.flatten_unless_awaited(target, &reads);
    }

    fn flatten_unless_awaited(&mut self, target: LegId, reads: &[LegId]) {
        let (couplings, outlook, qubit) = (self.couplings, self.outlook, self.qubit(target));
        let is_held: SmallVec<[bool; 4]> = (reads.iter())
            .map(|&leg| self.frame(target).place_of(Control::on(self.qubit(leg))).is_some())
            .collect();
        let news = reads.iter().zip(is_held).map(|(&leg, is_held)| {
            (couplings.leg(leg).qubit, is_held && outlook.returns(leg, target, couplings))
        });
        self.wires.await_controls(qubit, news);
    }

    fn is_flip(&self, leg: LegId, turn: Turn) -> bool {
        turn == Turn::HALF && self.frame(leg).as_plain().is_some_and(Matrix::is_balanced)
    }

    /// Where a qubit is due to be read, if it must branch before then.
    fn debt(&self, leg: LegId) -> Option<Due> {
        let frame = self.frame(leg).as_plain()?;
        self.outlook[leg].due.filter(|due| due.is_firm && due.in_frame(frame) != Bearing::Along)
    }

    /// A Hadamard can slide through a CX or a CZ, so a qubit that must branch soon may do so before
    /// this coupling or after it. It does so before if the coupling seems to belong after.
    fn branch_early(&mut self, legs: &[LegId], turn: Turn) {
        if legs.iter().all(|&leg| self.debt(leg).is_none()) {
            return;
        }
        let is_idle =
            |leg: LegId| self.debt(leg).is_some() && self.wires[self.qubit(leg)].is_restored();
        let are_all_idle = legs.iter().all(|&leg| is_idle(leg));
        for &leg in legs {
            let Some(due) = self.debt(leg).filter(|_| self.is_off(leg)) else { continue };
            let role = self.couplings.leg(leg).role;
            let was_read = role == Role::Control || role == Role::Either && are_all_idle;
            let is_read = self.outlook[leg].is_read && !self.outlook[leg].is_middle;
            if is_read || was_read && Bearing::of(due.state) == Bearing::Along {
                self.settle(leg);
            }
        }
        for &leg in legs {
            let Some(due) = self.debt(leg) else { continue };
            let wire = &self.wires[self.qubit(leg)];
            let others = || legs.iter().copied().filter(|&other| other != leg);
            let lags = others().any(|other| self.wires[self.qubit(other)].level > wire.level);
            let is_across = Bearing::of(due.state) == Bearing::Across && turn == Turn::HALF;
            let stays_simple = match Bearing::of(due.state) {
                Bearing::Along => true,
                _ if others().any(|other| self.is_off(other)) => false,
                _ => is_across || due.in_frame(&wire.frame.matrices[0]) == Bearing::Across,
            };
            if lags && stays_simple && wire.is_restored() {
                self.rebase_to(leg, due);
            }
        }
    }

    fn rebase_to(&mut self, leg: LegId, due: Due) {
        let state = match Bearing::of(due.state) {
            Bearing::Along => return self.settle(leg),
            Bearing::Across => due.state.map(|entry| entry / entry.norm_sqr().sqrt()),
            Bearing::Tilted => due.state,
        };
        self.wires.rebase(self.qubit(leg), Matrix::with_column(state));
    }

    /// Of the legs that are off their qubits' bases, all but the fittest must branch.
    fn fitness_as_target(&self, leg: LegId) -> impl Ord + use<> {
        let (frame, prospect) = (self.frame(leg), &self.outlook[leg]);
        let keeps_basis = prospect.due.map_or(0, |due| {
            i8::from(due.in_frame(&frame.matrices[0]) == Bearing::Along)
                - i8::from(Bearing::of(due.state) == Bearing::Along)
        });
        let firmly = prospect.due.is_some_and(|due| due.is_firm) && keeps_basis < 0;
        (
            !prospect.is_read,
            !firmly,
            keeps_basis,
            !frame.controls.is_empty(),
            prospect.is_in_toffoli,
            self.couplings.leg(leg).role == Role::Target,
            prospect.due.map(|due| std::cmp::Reverse(due.leg)),
        )
    }

    /// Makes the target ready for the coupling. Returns false if it has become one more control.
    fn prepare_target(&mut self, target: LegId, reads: &[LegId], turn: Turn) -> bool {
        let qubit = self.qubit(target);
        let controls: Controls = reads.iter().map(|&leg| Control::on(self.qubit(leg))).collect();
        if !self.frame(target).has_room_for(&controls) {
            self.wires.flatten(qubit);
        }
        if self.frame(target).controls.is_empty()
            && self.is_off(target)
            && !self.is_flip(target, turn)
        {
            let (leg, prospect) = (self.couplings.leg(target), &self.outlook[target]);
            let frame = self.frame(target).matrices[0];
            let bearing = prospect.due.map(|due| Bearing::of(due.state));
            let is_due =
                |frame| prospect.due.is_some_and(|it| it.in_frame(&frame) == Bearing::Along);
            let is_next = |next| (self.couplings.leg(next).entry * frame).flips().is_some();
            let returns = |&read: &LegId| self.outlook.returns(read, target, self.couplings);
            let keeps_basis = is_due(frame)
                || is_due(Matrix::phase(turn) * frame)
                || prospect.next.is_some_and(is_next)
                || bearing != Some(Bearing::Along) && reads.iter().any(returns);
            match prospect.due {
                _ if keeps_basis => {}
                Some(due) if turn == Turn::HALF && bearing == Some(Bearing::Across) => {
                    self.rebase_to(target, due);
                }
                _ if leg.role == Role::Target
                    && bearing != Some(Bearing::Along)
                    && turn == Turn::HALF =>
                {
                    self.wires.rebase(qubit, Matrix::H);
                }
                _ => self.settle(target),
            }
        }
        if self.is_off(target) {
            self.wires.release(qubit, None);
        }
        self.is_off(target)
    }

    /// The product of the frames and some couplings on two qubits, and the last leg on each.
    fn tangle(&self, pieces: &[CouplingId]) -> Option<(Tangle, [LegId; 2])> {
        let piece = |id: &CouplingId| &self.couplings.list[id.index()];
        let qubits = piece(&pieces[0]).pair()?.map(|leg| self.qubit(leg));
        let side = |qubit: Qubit| qubits.iter().position(|&own| own == qubit);
        let mut tangle = Tangle::identity();
        let has_controls = |own: usize| !self.wires[qubits[own]].frame.controls.is_empty();
        for own in if has_controls(1) { [1, 0] } else { [0, 1] } {
            let Frame { controls, matrices } = &self.wires[qubits[own]].frame;
            tangle.apply(
                own,
                match controls[..] {
                    [] => [matrices[0]; 2],
                    [control] if side(control.qubit()).is_some() => {
                        [false, true].map(|value| matrices[usize::from(value == control.value())])
                    }
                    _ => return None,
                },
            );
        }
        let mut last_legs = piece(&pieces[0]).pair()?;
        for coupling in pieces.iter().map(piece) {
            for leg in coupling.legs() {
                let own = side(self.qubit(leg))?;
                tangle.apply(own, [self.couplings.leg(leg).entry; 2]);
                last_legs[own] = leg;
            }
            tangle.turn(coupling.turn);
        }
        Some((tangle, last_legs))
    }

    /// Taken one by one, the couplings of an exchange would leave both qubits in other bases. A
    /// state with few particles would then double in size with each qubit.
    fn lift_exchange(&mut self, pieces: &[CouplingId]) -> Option<()> {
        let (tangle, last_legs) = self.tangle(pieces)?;
        last_legs.iter().try_for_each(|&leg| self.frame(leg).as_plain().map(drop))?;
        let Exchange { is_odd, mixing, last } = tangle.as_exchange()?;
        let [a, b] = last_legs.map(|leg| self.qubit(leg));
        for (leg, last) in last_legs.into_iter().zip(last) {
            let qubit = self.qubit(leg);
            self.wires.release(qubit, None);
            self.wires.enter(qubit, Matrix::IDENTITY, self.outlook[leg].due);
            self.wires.replace_frame(qubit, Frame::plain(last));
        }
        let mix = Op::branch(&[Control::new(b, is_odd)], mixing.tidied_real(), a);
        [Op::flip(&[a], b), mix, Op::flip(&[a], b)].into_iter().for_each(|op| self.wires.emit(op));
        self.record(pieces);
        Some(())
    }

    fn lift_tangle(&mut self, pieces: &[CouplingId]) -> Option<()> {
        let (tangle, last_legs) = self.tangle(pieces)?;
        let qubits = last_legs.map(|leg| self.qubit(leg));
        let Untangled { flips, control, cases, last } = tangle.untangle()?;

        let (target, is_still) = (1 - control, |matrix: Matrix| matrix.flips() == Some(false));
        if !flips.is_empty() || !is_still(cases[0].adjoint() * cases[1]) {
            self.wires.release(qubits[target], Some(qubits[control]));
        }
        if flips.contains(&control) {
            self.wires.release(qubits[control], Some(qubits[target]));
        }
        for (leg, qubit) in last_legs.into_iter().zip(qubits) {
            self.wires.enter(qubit, Matrix::IDENTITY, self.outlook[leg].due);
        }
        flips.iter().for_each(|&own| self.wires.emit(Op::flip(&[qubits[1 - own]], qubits[own])));
        self.wires.replace_frame(qubits[control], Frame::plain(last));
        let controls = [Control::on(qubits[control])].into_iter().collect();
        self.wires.replace_frame(qubits[target], Frame { controls, matrices: cases[..].into() });
        self.wires.shed(qubits[target]);
        self.record(pieces);
        self.flatten_unless_awaited(last_legs[target], &[last_legs[control]]);
        Some(())
    }

    /// Ends the window that takes the ops of these couplings.
    fn record(&mut self, ids: &[CouplingId]) {
        let (Some(recorder), Some(provenance)) =
            (&mut self.wires.recorder, &self.couplings.provenance)
        else {
            return;
        };
        let mut qubits = Qubits::new();
        for id in ids {
            recorder.places.extend(&provenance.places[id.index()]);
            for leg in self.couplings.list[id.index()].legs() {
                let qubit = self.couplings.leg(leg).qubit;
                recorder.exits[qubit.index()] = provenance.exits[leg.index()];
                qubits.push(qubit);
            }
        }
        self.wires.record(&qubits);
    }
}

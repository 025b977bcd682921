//! Chooses the basis of each qubit at each coupling, so that few branches are needed and those stand
//! where the circuit's author put them.

use smallvec::SmallVec;

use super::couplings::{CouplingId, Couplings, LegId, Role};
use super::frame::{Frame, MAX_CONTROLS};
use super::lookahead::{Alignment, LegsAhead, NextRead};
use super::two_qubit::{Decomposition, Exchange, TwoQubitGate};
use super::wires::Wires;
use crate::analysis::ops::{Control, Controls, Matrix, Op, Qubits, Turn};
use crate::circuit::Qubit;

/// Any gate on two qubits takes three couplings.
const MAX_COUPLINGS: usize = 3;

/// An exchange may be written as XX, YY and ZZ rotations, each with two CX gates.
const MAX_EXCHANGE: usize = 6;

type Legs = SmallVec<[LegId; 4]>;

pub struct Chooser<'a> {
    pub couplings: &'a Couplings,
    pub lookahead: &'a LegsAhead,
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
                all.take(if self.lifts_exchanges { MAX_EXCHANGE } else { MAX_COUPLINGS }).collect();
            while pieces.len() > 1 {
                let is_lifted =
                    pieces.len() <= MAX_COUPLINGS && self.lift_two_qubit_gate(&pieces).is_some();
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
            self.wires.enter(
                self.qubit(leg),
                self.couplings.leg(leg).entry,
                self.lookahead[leg].next_read,
            );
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
        for &leg in legs.iter().filter(|&&leg| self.lookahead[leg].is_read) {
            self.wires.flatten(self.couplings.leg(leg).qubit);
        }
        self.branch_early(legs, turn);
        let off = legs.iter().copied().filter(|&leg| self.is_off(leg));
        let target = off.max_by_key(|&leg| self.rank_as_target(leg));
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
        let (couplings, lookahead, qubit) = (self.couplings, self.lookahead, self.qubit(target));
        let is_held: SmallVec<[bool; 4]> = (reads.iter())
            .map(|&leg| self.frame(target).place_of(Control::on(self.qubit(leg))).is_some())
            .collect();
        let news = reads.iter().zip(is_held).map(|(&leg, is_held)| {
            (couplings.leg(leg).qubit, is_held && lookahead.returns(leg, target, couplings))
        });
        self.wires.await_controls(qubit, news);
    }

    fn is_flip(&self, leg: LegId, turn: Turn) -> bool {
        turn == Turn::HALF && self.frame(leg).as_plain().is_some_and(Matrix::is_balanced)
    }

    /// Where a qubit is next read, if it must branch before then.
    fn read_needing_branch(&self, leg: LegId) -> Option<NextRead> {
        let frame = self.frame(leg).as_plain()?;
        self.lookahead[leg].next_read.filter(|next_read| {
            next_read.is_certain && next_read.in_frame(frame) != Alignment::Along
        })
    }

    /// A Hadamard can slide through a CX or a CZ, so a qubit that must branch soon may do so before
    /// this coupling or after it. It does so before if the coupling seems to belong after.
    fn branch_early(&mut self, legs: &[LegId], turn: Turn) {
        if legs.iter().all(|&leg| self.read_needing_branch(leg).is_none()) {
            return;
        }
        let is_idle = |leg: LegId| {
            self.read_needing_branch(leg).is_some() && self.wires[self.qubit(leg)].is_restored()
        };
        let are_all_idle = legs.iter().all(|&leg| is_idle(leg));
        for &leg in legs {
            let Some(next_read) = self.read_needing_branch(leg).filter(|_| self.is_off(leg)) else {
                continue;
            };
            let role = self.couplings.leg(leg).role;
            let was_read = role == Role::Control || role == Role::Either && are_all_idle;
            let is_read = self.lookahead[leg].is_read && !self.lookahead[leg].is_middle;
            if is_read || was_read && Alignment::of(next_read.state) == Alignment::Along {
                self.settle(leg);
            }
        }
        for &leg in legs {
            let Some(next_read) = self.read_needing_branch(leg) else { continue };
            let wire = &self.wires[self.qubit(leg)];
            let others = || legs.iter().copied().filter(|&other| other != leg);
            let lags = others().any(|other| self.wires[self.qubit(other)].level > wire.level);
            let is_across =
                Alignment::of(next_read.state) == Alignment::Across && turn == Turn::HALF;
            let stays_simple = match Alignment::of(next_read.state) {
                Alignment::Along => true,
                _ if others().any(|other| self.is_off(other)) => false,
                _ => is_across || next_read.in_frame(&wire.frame.matrices[0]) == Alignment::Across,
            };
            if lags && stays_simple && wire.is_restored() {
                self.rebase_to(leg, next_read);
            }
        }
    }

    fn rebase_to(&mut self, leg: LegId, next_read: NextRead) {
        let state = match Alignment::of(next_read.state) {
            Alignment::Along => return self.settle(leg),
            Alignment::Across => next_read.state.map(|entry| entry / entry.norm_sqr().sqrt()),
            Alignment::Tilted => next_read.state,
        };
        self.wires.rebase(self.qubit(leg), Matrix::with_column(state));
    }

    /// How well a leg suits as the target. Of the operands that have a pending rotation, the target
    /// keeps its own, and the others' are emitted as branches.
    fn rank_as_target(&self, leg: LegId) -> impl Ord + use<> {
        let (frame, ahead) = (self.frame(leg), &self.lookahead[leg]);
        let keeps_basis = ahead.next_read.map_or(0, |next_read| {
            i8::from(next_read.in_frame(&frame.matrices[0]) == Alignment::Along)
                - i8::from(Alignment::of(next_read.state) == Alignment::Along)
        });
        let is_sure_to_branch =
            ahead.next_read.is_some_and(|next_read| next_read.is_certain) && keeps_basis < 0;
        (
            !ahead.is_read,
            !is_sure_to_branch,
            keeps_basis,
            !frame.controls.is_empty(),
            ahead.is_in_toffoli,
            self.couplings.leg(leg).role == Role::Target,
            ahead.next_read.map(|next_read| std::cmp::Reverse(next_read.leg)),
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
            let (leg, ahead) = (self.couplings.leg(target), &self.lookahead[target]);
            let frame = self.frame(target).matrices[0];
            let alignment = ahead.next_read.map(|next_read| Alignment::of(next_read.state));
            let suits_next_read =
                |frame| ahead.next_read.is_some_and(|it| it.in_frame(&frame) == Alignment::Along);
            let is_next = |next| (self.couplings.leg(next).entry * frame).flips().is_some();
            let returns = |&read: &LegId| self.lookahead.returns(read, target, self.couplings);
            let keeps_basis = suits_next_read(frame)
                || suits_next_read(Matrix::phase(turn) * frame)
                || ahead.next.is_some_and(is_next)
                || alignment != Some(Alignment::Along) && reads.iter().any(returns);
            match ahead.next_read {
                _ if keeps_basis => {}
                Some(next_read) if turn == Turn::HALF && alignment == Some(Alignment::Across) => {
                    self.rebase_to(target, next_read);
                }
                _ if leg.role == Role::Target
                    && alignment != Some(Alignment::Along)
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
    fn product(&self, pieces: &[CouplingId]) -> Option<(TwoQubitGate, [LegId; 2])> {
        let piece = |id: &CouplingId| &self.couplings.list[id.index()];
        let qubits = piece(&pieces[0]).pair()?.map(|leg| self.qubit(leg));
        let side = |qubit: Qubit| qubits.iter().position(|&own| own == qubit);
        let mut product = TwoQubitGate::identity();
        let has_controls = |own: usize| !self.wires[qubits[own]].frame.controls.is_empty();
        for own in if has_controls(1) { [1, 0] } else { [0, 1] } {
            let Frame { controls, matrices } = &self.wires[qubits[own]].frame;
            product.apply(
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
                product.apply(own, [self.couplings.leg(leg).entry; 2]);
                last_legs[own] = leg;
            }
            product.turn(coupling.turn);
        }
        Some((product, last_legs))
    }

    /// Taken one by one, the couplings of an exchange would leave both qubits in other bases. A
    /// state with few particles would then double in size with each qubit.
    fn lift_exchange(&mut self, pieces: &[CouplingId]) -> Option<()> {
        let (product, last_legs) = self.product(pieces)?;
        last_legs.iter().try_for_each(|&leg| self.frame(leg).as_plain().map(drop))?;
        let Exchange { is_odd, mixing, last } = product.as_exchange()?;
        let [a, b] = last_legs.map(|leg| self.qubit(leg));
        for (leg, last) in last_legs.into_iter().zip(last) {
            let qubit = self.qubit(leg);
            self.wires.release(qubit, None);
            self.wires.enter(qubit, Matrix::IDENTITY, self.lookahead[leg].next_read);
            self.wires.replace_frame(qubit, Frame::plain(last));
        }
        let mix = Op::branch(&[Control::new(b, is_odd)], mixing.tidied_real(), a);
        [Op::flip(&[a], b), mix, Op::flip(&[a], b)].into_iter().for_each(|op| self.wires.emit(op));
        self.record(pieces);
        Some(())
    }

    fn lift_two_qubit_gate(&mut self, pieces: &[CouplingId]) -> Option<()> {
        let (product, last_legs) = self.product(pieces)?;
        let qubits = last_legs.map(|leg| self.qubit(leg));
        let Decomposition { flips, control, cases, last } = product.decompose()?;

        let (target, is_still) = (1 - control, |matrix: Matrix| matrix.flips() == Some(false));
        if !flips.is_empty() || !is_still(cases[0].adjoint() * cases[1]) {
            self.wires.release(qubits[target], Some(qubits[control]));
        }
        if flips.contains(&control) {
            self.wires.release(qubits[control], Some(qubits[target]));
        }
        for (leg, qubit) in last_legs.into_iter().zip(qubits) {
            self.wires.enter(qubit, Matrix::IDENTITY, self.lookahead[leg].next_read);
        }
        flips.iter().for_each(|&own| self.wires.emit(Op::flip(&[qubits[1 - own]], qubits[own])));
        self.wires.replace_frame(qubits[control], Frame::plain(last));
        let controls = [Control::on(qubits[control])].into_iter().collect();
        self.wires.replace_frame(qubits[target], Frame { controls, matrices: cases[..].into() });
        self.wires.emit_controlled_part(qubits[target]);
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

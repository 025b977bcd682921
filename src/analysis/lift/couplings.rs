//! A circuit as phases between changes of basis, which is the same however its gates are spelt.
//!
//! Every op on several qubits turns the phase of |1…1⟩ in some basis of each, its *axis* there. A CX
//! does so with an X axis on its target. All one-qubit gates merge into the changes between axes.

use std::ops::Range;

use crate::analysis::ops::{Control, Matrix, Op, Turn};
use crate::circuit::Qubit;
use crate::index::index_type;

index_type! {
    /// A place in [`Couplings::legs`].
    LegId
}

index_type! {
    /// A place in [`Couplings::list`].
    CouplingId
}

pub struct Coupling {
    pub turn: Turn,
    legs: Range<u32>,
    /// The next coupling on both of its two qubits, if there is one. A transpiler may have
    /// resynthesised the two together, so that their own axes mean nothing.
    pub sequel: Option<CouplingId>,
    pub is_sequel: bool,
    pub is_lifted: bool,
}

/// Where a coupling meets one qubit.
pub struct Leg {
    pub qubit: Qubit,
    pub coupling: CouplingId,
    /// From the axis of the qubit's previous leg to the axis of this one.
    pub entry: Matrix,
    pub role: Role,
}

/// What the qubit was to the op as it was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Control,
    Target,
    /// A qubit of a phase, which has no direction.
    Either,
    /// The only leg of a coupling that turns nothing. No gate on its qubit may move across it.
    Fence,
}

/// What ties the couplings to the ops that they came from.
#[derive(Default)]
pub struct Provenance {
    /// For each coupling, the places of its ops and of the one-qubit ops that lead to it.
    pub places: Vec<Vec<usize>>,
    /// For each leg, from its axis to the qubit's own basis after those ops.
    pub exits: Vec<Matrix>,
    /// For each qubit, the places of the one-qubit ops since its last leg.
    loose: Vec<Vec<usize>>,
    op_count: usize,
}

pub struct Couplings {
    pub list: Vec<Coupling>,
    pub legs: Vec<Leg>,
    /// For each qubit that has been touched, from the axis of its last leg to its own basis now.
    pending: Vec<Option<Matrix>>,
    last: Vec<Option<LegId>>,
    pub provenance: Option<Provenance>,
}

impl Coupling {
    pub fn legs(&self) -> impl ExactSizeIterator<Item = LegId> + Clone + use<> {
        self.legs.clone().map(LegId)
    }

    pub fn pair(&self) -> Option<[LegId; 2]> {
        (self.legs.len() == 2).then(|| [0, 1].map(|leg| LegId(self.legs.start + leg)))
    }

    pub fn is_resynthesised(&self) -> bool {
        self.is_sequel || self.sequel.is_some()
    }
}

impl Couplings {
    pub fn new(width: usize, keeps_provenance: bool) -> Self {
        let provenance = || Provenance { loose: vec![Vec::new(); width], ..Provenance::default() };
        Self {
            list: Vec::new(),
            legs: Vec::new(),
            pending: vec![None; width],
            last: vec![None; width],
            provenance: keeps_provenance.then(provenance),
        }
    }

    pub fn width(&self) -> usize {
        self.last.len()
    }

    pub fn leg(&self, leg: LegId) -> &Leg {
        &self.legs[leg.index()]
    }

    pub fn of(&self, leg: LegId) -> &Coupling {
        &self.list[self.leg(leg).coupling.index()]
    }

    /// From the axis of the qubit's last leg to its own basis now.
    pub fn pending(&self, qubit: Qubit) -> Option<Matrix> {
        self.pending[qubit.index()]
    }

    /// The other leg of a coupling that has two.
    pub fn partner(&self, leg: LegId) -> Option<LegId> {
        self.of(leg).pair()?.into_iter().find(|&other| other != leg)
    }

    pub fn push(&mut self, op: &Op) {
        let Some(qubit) = op.qubits().last() else { return };
        if let Some(provenance) = &mut self.provenance {
            provenance.loose[qubit.index()].push(provenance.op_count);
            provenance.op_count += 1;
        }
        match op {
            _ if op.qubits().nth(1).is_none() => self.rotate(qubit, op.matrix_on(qubit)),
            Op::Phase { controls, turn } => self.couple(controls, None, *turn),
            Op::Flip { controls, .. } => {
                self.couple(controls, Some((qubit, Matrix::H)), Turn::HALF);
            }
            Op::Branch { controls, matrix, .. } => {
                let (axis, [common, extra]) = matrix.diagonalise();
                self.push(&Op::Phase { controls: controls.clone(), turn: common });
                self.couple(controls, Some((qubit, axis)), extra);
            }
        }
    }

    pub fn fence(&mut self, qubit: Qubit) {
        self.add(&[(qubit, Matrix::IDENTITY, Role::Fence)], Turn::ZERO);
        self.pending[qubit.index()] = None;
    }

    /// Ends each qubit that has been touched with a fence.
    pub fn close(&mut self) {
        for qubit in (0..self.width()).map(Qubit::new) {
            if self.pending[qubit.index()].is_some() {
                self.fence(qubit);
            }
        }
    }

    /// Keeps later ops from merging into the couplings so far. Returns how many those are, and for
    /// each qubit the gate that follows its last one.
    pub fn seal(&mut self) -> (usize, Vec<Matrix>) {
        self.last.fill(None);
        (self.list.len(), self.pending.iter().map(|it| it.unwrap_or(Matrix::IDENTITY)).collect())
    }

    /// Forgets the first couplings, and renumbers the rest.
    pub fn forget(&mut self, count: usize) {
        let legs = self.list[count].legs.start;
        self.list.drain(..count);
        self.legs.drain(..legs as usize);
        for coupling in &mut self.list {
            coupling.legs = coupling.legs.start - legs..coupling.legs.end - legs;
            coupling.sequel = coupling.sequel.map(|it| CouplingId::new(it.index() - count));
        }
        self.legs.iter_mut().for_each(|leg| leg.coupling.0 -= count as u32);
        for last in &mut self.last {
            *last = last.and_then(|leg| leg.0.checked_sub(legs)).map(LegId);
        }
    }

    fn rotate(&mut self, qubit: Qubit, matrix: Matrix) {
        let pending = &mut self.pending[qubit.index()];
        *pending = Some(pending.map_or(matrix, |earlier| matrix * earlier));
    }

    /// The matrix of a target takes its axis to its own basis.
    fn couple(&mut self, controls: &[Control], target: Option<(Qubit, Matrix)>, turn: Turn) {
        let role = if target.is_some() { Role::Control } else { Role::Either };
        let read = |control: &Control| {
            (control.qubit(), if control.value() { Matrix::IDENTITY } else { Matrix::X }, role)
        };
        match (controls, target.map(|(qubit, axis)| (qubit, axis, Role::Target))) {
            ([first], Some(second)) => self.add(&[read(first), second], turn),
            ([first, second], None) => self.add(&[read(first), read(second)], turn),
            (_, target) => self.add(&Vec::from_iter(controls.iter().map(read).chain(target)), turn),
        }
    }

    fn add(&mut self, axes: &[(Qubit, Matrix, Role)], turn: Turn) {
        let (coupling, start) = (CouplingId::new(self.list.len()), self.legs.len() as u32);
        for &(qubit, axis, role) in axes {
            let pending = self.pending[qubit.index()].replace(axis).unwrap_or(Matrix::IDENTITY);
            self.legs.push(Leg { qubit, coupling, entry: axis.adjoint() * pending, role });
        }
        let legs = start..self.legs.len() as u32;
        let mut new = Coupling { turn, legs, sequel: None, is_sequel: false, is_lifted: false };
        if let Some(pair) = new.pair()
            && let Some(earlier) = self.earlier_pair(pair)
        {
            let previous = self.leg(earlier[0]).coupling;
            if self.merge(earlier, pair, turn) {
                self.legs.truncate(start as usize);
                return self.note_provenance(previous);
            }
            self.list[previous.index()].sequel = Some(coupling);
            new.is_sequel = true;
        }
        for (leg, (qubit, ..)) in new.legs().zip(axes) {
            self.last[qubit.index()] = Some(leg);
        }
        self.list.push(new);
        self.note_provenance(coupling);
    }

    /// The previous legs of two qubits, if those make up one coupling.
    fn earlier_pair(&self, pair: [LegId; 2]) -> Option<[LegId; 2]> {
        let [first, second] = pair.map(|leg| self.last[self.leg(leg).qubit.index()]);
        let (first, second) = (first?, second?);
        let is_one = self.leg(first).coupling == self.leg(second).coupling;
        (is_one && self.of(first).pair().is_some() && !self.of(first).is_lifted)
            .then_some([first, second])
    }

    /// Two couplings that share an axis on one qubit apply one matrix to the other for each value
    /// of the first. So they are a single coupling, whose second axis is that of the quotient.
    fn merge(&mut self, earlier: [LegId; 2], later: [LegId; 2], turn: Turn) -> bool {
        let entries = later.map(|leg| self.leg(leg).entry);
        let coupling = self.leg(earlier[0]).coupling.index();
        if self.list[coupling].turn == Turn::ZERO {
            self.list[coupling].turn = turn;
            for (old, new) in earlier.into_iter().zip(later) {
                let Leg { entry, role, .. } = *self.leg(new);
                let leg = &mut self.legs[old.index()];
                (leg.entry, leg.role) = (entry * leg.entry, role);
            }
            return true;
        }
        let Some((shared, flips)) = (0..2).find_map(|side| Some((side, entries[side].flips()?)))
        else {
            return false;
        };
        let other = 1 - shared;
        let mut cases = [entries[other], entries[other] * Matrix::phase(self.list[coupling].turn)];
        cases[usize::from(!flips)] = Matrix::phase(turn) * cases[usize::from(!flips)];
        let (axis, [common, extra]) = (cases[0].adjoint() * cases[1]).diagonalise();

        self.list[coupling].turn = extra;
        let leg = &mut self.legs[earlier[other].index()];
        leg.entry = axis.adjoint() * leg.entry;
        if extra != Turn::HALF {
            earlier.iter().for_each(|leg| self.legs[leg.index()].role = Role::Either);
        }
        let rests = [(shared, entries[shared] * Matrix::phase(common)), (other, cases[0] * axis)];
        for (side, mut rest) in rests {
            let leg = &mut self.legs[earlier[side].index()];
            // Gates that have cancelled leave no axis behind.
            if extra == Turn::ZERO {
                rest = rest * std::mem::replace(&mut leg.entry, Matrix::IDENTITY);
            }
            let pending = &mut self.pending[leg.qubit.index()];
            *pending = pending.map(|exit| exit * rest);
        }
        true
    }

    fn note_provenance(&mut self, coupling: CouplingId) {
        let Some(provenance) = &mut self.provenance else { return };
        provenance.places.resize(self.list.len(), Vec::new());
        provenance.exits.resize(self.legs.len(), Matrix::IDENTITY);
        for leg in self.list[coupling.index()].legs() {
            let qubit = self.legs[leg.index()].qubit.index();
            provenance.places[coupling.index()].append(&mut provenance.loose[qubit]);
            provenance.exits[leg.index()] = self.pending[qubit].unwrap_or(Matrix::IDENTITY);
        }
    }
}

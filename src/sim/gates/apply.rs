//! Applies an op to a state, at the least cost that the state allows.
//!
//! A control that is certain drops out, or disables the op. A target that is alone, and that the op
//! would only turn, kicks a phase back to the controls. What is left joins its qubits' factors.

use smallvec::SmallVec;

use super::amplitudes::Amplitudes;
use super::dense::Pair;
use super::factor::Factor;
use super::machine::Machine;
use super::state::{FactorId, Home, State, ZERO};
use crate::Result;
use crate::analysis::ops::{Control, Controls, Matrix, NEGLIGIBLE, Op, Turn};
use crate::circuit::Qubit;

/// Growth up to this many amplitudes is not worth avoiding.
const SMALL: f64 = 64.0;

/// A product of more amplitudes is not formed ahead of its turn. If it is going to outgrow the
/// memory, that often shows before any of it is formed.
const LARGE: f64 = (1 << 16) as f64;

/// Whether an op may be applied if it would make the state larger.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    Allowed,
    Avoided,
    /// It is avoided, and an op that is needed sooner is waiting.
    OutOfTurn,
}

/// What became of an op.
#[derive(Clone, Copy)]
pub enum Effect {
    /// After a branch, its factor has so many amplitudes.
    Applied(f64),
    WouldGrow,
    /// It would have a large product formed, or ancillas taken in, though it may not grow those.
    WouldForm,
}

const TRIVIAL: Effect = Effect::Applied(1.0);

/// The factors that an op's qubits are in, and how many of them are alone.
struct Footprint {
    factors: SmallVec<[FactorId; 4]>,
    alone: usize,
    /// The amplitudes in the product of them all.
    size: f64,
}

#[inline]
pub fn apply(state: &mut State, op: &Op, growth: Growth, machine: Machine) -> Result<Effect> {
    if let Some(effect) = queue_logic(state, op) {
        return Ok(effect);
    }
    apply_in_general(state, op, growth, machine)
}

/// A short cut for the commonest op: a flip or a phase that joins no factor to another.
#[inline]
fn queue_logic(state: &mut State, op: &Op) -> Option<Effect> {
    let (mut kept, mut count, mut home) = ([Control::on(Qubit(0)); 4], 0, None);
    for &control in op.controls() {
        let control = state.as_kept(control);
        match *state.home(control.qubit()) {
            Home::Zero if control.value() => return Some(TRIVIAL),
            Home::Zero => {}
            Home::Factor(id) if *home.get_or_insert(id) == id => {
                *kept.get_mut(count)? = control;
                count += 1;
            }
            Home::Factor(_) | Home::Alone(_) => return None,
        }
    }
    let (id, controls) = (
        home.filter(|&id| !state.factor(id).is_overdue())?,
        Controls::from_buf_and_len(kept, count),
    );
    let op = match *op {
        Op::Phase { turn, .. } => Op::Phase { controls, turn },
        Op::Flip { target, .. } => {
            match *state.home(target) {
                Home::Zero => state.invite(target, id),
                Home::Factor(own) if own == id => {}
                Home::Factor(_) | Home::Alone(_) => return None,
            }
            Op::Flip { controls, target }
        }
        Op::Branch { .. } => return None,
    };
    state.factor_mut(id).push_logic(op);
    Some(TRIVIAL)
}

fn apply_in_general(
    state: &mut State,
    op: &Op,
    growth: Growth,
    machine: Machine,
) -> Result<Effect> {
    let mut is_tidy = false;
    loop {
        let Some(op) = reduce(state, op) else { return Ok(TRIVIAL) };
        let span = Footprint::of(state, &op);
        let joins = span.factors.len() + span.alone > 1;
        let is_avoided = growth != Growth::Allowed;
        if is_avoided && joins && span.size > SMALL {
            return Ok(Effect::WouldGrow);
        }
        // Settling a factor may take qubits out of it, and then the op is reduced anew.
        if !is_tidy && (joins || op.is_branch()) {
            let mut due = span.factors.clone();
            due.retain(|id| {
                let factor = state.factor(*id);
                joins && factor.is_closed() || op.is_branch() && !factor.is_ready_to_branch()
            });
            let mut factors = due.iter().map(|&id| state.factor(id));
            let is_large = span.size > LARGE && factors.clone().any(|it| it.formed().is_none());
            // The ops that wait may be what clears the guests, which then never need any room.
            if is_avoided && is_large
                || growth == Growth::OutOfTurn && factors.any(Factor::has_guests)
            {
                return Ok(Effect::WouldForm);
            }
            for &id in &due {
                tidy(state, id, joins, op.is_branch(), machine)?;
            }
            is_tidy = true;
            if !due.is_empty() {
                continue;
            }
        }
        if is_avoided && op.is_branch() && !joins && would_grow(state, &op, &span) {
            return Ok(Effect::WouldGrow);
        }
        return enqueue(state, op, span, machine);
    }
}

/// The op as it acts on what the state keeps, unless it could be applied on the spot.
#[inline]
fn reduce(state: &mut State, op: &Op) -> Option<Op> {
    let mut controls = Controls::new();
    for &control in op.controls() {
        let kept = state.as_kept(control);
        match state.home(control.qubit()) {
            Home::Zero if kept.value() => return None,
            Home::Zero => {}
            Home::Alone(_) | Home::Factor(_) => controls.push(kept),
        }
    }
    let (matrix, target) = match *op {
        Op::Phase { turn, .. } => return reduce_phase(state, controls, turn),
        Op::Flip { target, .. } if controls.is_empty() => {
            state.frame.flip(target.index());
            return None;
        }
        Op::Flip { target, .. } if !matches!(state.home(target), Home::Alone(_)) => {
            return Some(Op::Flip { controls, target });
        }
        Op::Flip { target, .. } => (Matrix::X, target),
        Op::Branch { ref matrix, target, .. } => {
            let [[a, b], [c, d]] = matrix.0;
            let is_flipped = state.frame.get(target.index());
            (if is_flipped { Matrix([[d, c], [b, a]]) } else { **matrix }, target)
        }
    };
    if let Some(pair) = own_state(state, target) {
        let image = matrix.apply(pair);
        if controls.is_empty() {
            state.set_alone(target, image);
            return None;
        } else if (pair[0] * image[1] - pair[1] * image[0]).norm_sqr() <= NEGLIGIBLE {
            let eigenvalue = pair[0].conj() * image[0] + pair[1].conj() * image[1];
            return reduce_phase(state, controls, Turn::of_factor(eigenvalue));
        }
    }
    Some(match op.is_branch() {
        true => Op::Branch { controls, matrix: Box::new(matrix), target },
        false => Op::Flip { controls, target },
    })
}

#[inline]
fn reduce_phase(state: &mut State, controls: Controls, turn: Turn) -> Option<Op> {
    if let [control] = controls[..]
        && let Home::Alone(mut pair) = *state.home(control.qubit())
    {
        pair[usize::from(control.value())] *= turn.factor();
        state.set_alone(control.qubit(), pair);
        return None;
    }
    (!controls.is_empty() && turn != Turn::ZERO).then_some(Op::Phase { controls, turn })
}

/// The amplitudes of a qubit that is in no factor.
#[inline]
fn own_state(state: &State, qubit: Qubit) -> Option<Pair> {
    match *state.home(qubit) {
        Home::Zero => Some(ZERO),
        Home::Alone(pair) => Some(pair),
        Home::Factor(_) => None,
    }
}

impl Footprint {
    #[inline]
    fn of(state: &State, op: &Op) -> Self {
        let mut span = Self { factors: SmallVec::new(), alone: 0, size: 1.0 };
        for qubit in op.qubits() {
            match *state.home(qubit) {
                Home::Alone(_) => (span.alone, span.size) = (span.alone + 1, 2.0 * span.size),
                Home::Factor(id) if !span.factors.contains(&id) => {
                    span.factors.push(id);
                    span.size *= state.factor(id).size();
                }
                Home::Factor(_) | Home::Zero => {}
            }
        }
        span
    }
}

/// Settles a factor, and prepares it for being joined to others or for a branch.
fn tidy(
    state: &mut State,
    id: FactorId,
    joins: bool,
    branches: bool,
    machine: Machine,
) -> Result<()> {
    state.settle(id, machine)?;
    if joins && state.is_occupied(id) {
        state.split(id, machine)?;
    }
    if branches && state.is_occupied(id) {
        state.work_on(id, machine, Factor::suit_branches)?;
    }
    Ok(())
}

/// Whether a branch within one settled factor would add to its amplitudes.
fn would_grow(state: &State, op: &Op, span: &Footprint) -> bool {
    let target = op.target().expect("a branch has a target");
    let amplitudes = state.factor_of(target).and_then(|id| state.factor(id).formed());
    match amplitudes {
        Some(Amplitudes::Dense(_)) => false,
        _ if 2.0 * span.size <= SMALL => false,
        // A branch under controls is where its writer meant it to be.
        Some(Amplitudes::Sparse(sparse)) => {
            !op.controls().is_empty() || !sparse.is_paired_on(target)
        }
        None => true,
    }
}

/// Joins the op's qubits in one factor, and hands the op to that.
#[inline]
fn enqueue(state: &mut State, op: Op, span: Footprint, machine: Machine) -> Result<Effect> {
    let mut factors = span.factors;
    if span.alone > 0 {
        for qubit in op.qubits() {
            if let Home::Alone(pair) = *state.home(qubit) {
                factors.push(state.enclose(qubit, pair, machine.memory)?);
            }
        }
    }
    let mut id = factors[0];
    for &other in &factors[1..] {
        id = state.merge(id, other, machine)?;
    }
    let newcomer = op.target().filter(|&target| state.factor_of(target).is_none());
    if op.is_branch() {
        return branch(state, op, id, newcomer, machine);
    }
    newcomer.into_iter().for_each(|guest| state.invite(guest, id));
    state.factor_mut(id).push_logic(op);
    if state.factor(id).is_overdue() {
        state.settle(id, machine)?;
    }
    Ok(TRIVIAL)
}

fn branch(
    state: &mut State,
    op: Op,
    mut id: FactorId,
    newcomer: Option<Qubit>,
    machine: Machine,
) -> Result<Effect> {
    if let Some(target) = newcomer {
        if let Some(Amplitudes::Sparse(_)) = state.factor(id).formed() {
            state.invite(target, id);
        } else {
            let own = state.enclose(target, ZERO, machine.memory)?;
            id = state.merge(id, own, machine)?;
        }
    }
    state.work_on(id, machine, |factor, machine| factor.branch(op, machine))?;
    let factor = state.factor(id);
    if factor.is_overdue() || !factor.is_ready_to_branch() {
        state.settle(id, machine)?;
    }
    Ok(Effect::Applied(state.factor(id).size()))
}

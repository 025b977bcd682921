//! Applies an op to a state, at the least cost that the state allows.
//!
//! A control that is certain drops out, or disables the op. A separate target that is in an
//! eigenstate of the op kicks a phase back to the controls. What is left joins its qubits' factors.

use smallvec::SmallVec;

use super::amplitudes::Amplitudes;
use super::context::Context;
use super::dense::Pair;
use super::factor::Factor;
use super::state::{FactorId, Location, State, ZERO};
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
    /// It would form a large product or store ancillas, even if it adds no amplitudes itself.
    WouldForm,
}

const TRIVIAL: Effect = Effect::Applied(1.0);

/// The factors that an op's qubits are in, and how many of them are separate.
struct Footprint {
    factors: SmallVec<[FactorId; 4]>,
    separate: usize,
    /// The amplitudes in the product of them all.
    size: f64,
}

#[inline]
pub fn apply(state: &mut State, op: &Op, growth: Growth, context: Context) -> Result<Effect> {
    if let Some(effect) = queue_logic(state, op) {
        return Ok(effect);
    }
    apply_in_general(state, op, growth, context)
}

/// A short cut for the commonest op: a flip or a phase that joins no factor to another.
#[inline]
fn queue_logic(state: &mut State, op: &Op) -> Option<Effect> {
    let (mut kept, mut count, mut location) = ([Control::on(Qubit(0)); 4], 0, None);
    for &control in op.controls() {
        let control = state.as_stored(control);
        match *state.location(control.qubit()) {
            Location::Zero if control.value() => return Some(TRIVIAL),
            Location::Zero => {}
            Location::Factor(id) if *location.get_or_insert(id) == id => {
                *kept.get_mut(count)? = control;
                count += 1;
            }
            Location::Factor(_) | Location::Separate(_) => return None,
        }
    }
    let (id, controls) = (
        location.filter(|&id| !state.factor(id).has_too_many_waiting())?,
        Controls::from_buf_and_len(kept, count),
    );
    let op = match *op {
        Op::Phase { turn, .. } => Op::Phase { controls, turn },
        Op::Flip { target, .. } => {
            match *state.location(target) {
                Location::Zero => state.add_ancilla(target, id),
                Location::Factor(own) if own == id => {}
                Location::Factor(_) | Location::Separate(_) => return None,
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
    context: Context,
) -> Result<Effect> {
    let mut is_prepared = false;
    loop {
        let Some(op) = reduce(state, op) else { return Ok(TRIVIAL) };
        let footprint = Footprint::of(state, &op);
        let joins = footprint.factors.len() + footprint.separate > 1;
        let is_avoided = growth != Growth::Allowed;
        if is_avoided && joins && footprint.size > SMALL {
            return Ok(Effect::WouldGrow);
        }
        // Flushing a factor may take qubits out of it, and then the op is reduced anew.
        if !is_prepared && (joins || op.is_branch()) {
            let mut due = footprint.factors.clone();
            due.retain(|id| {
                let factor = state.factor(*id);
                joins && factor.is_cheap_to_flush()
                    || op.is_branch() && !factor.is_ready_to_branch()
            });
            let mut factors = due.iter().map(|&id| state.factor(id));
            let is_large =
                footprint.size > LARGE && factors.clone().any(|it| it.formed().is_none());
            // The ops that wait may be what clears the ancillas, which then never need any room.
            if is_avoided && is_large
                || growth == Growth::OutOfTurn && factors.any(Factor::has_ancillas)
            {
                return Ok(Effect::WouldForm);
            }
            for &id in &due {
                prepare(state, id, joins, op.is_branch(), context)?;
            }
            is_prepared = true;
            if !due.is_empty() {
                continue;
            }
        }
        if is_avoided && op.is_branch() && !joins && would_grow(state, &op, &footprint) {
            return Ok(Effect::WouldGrow);
        }
        return enqueue(state, op, footprint, context);
    }
}

/// The op as it acts on the stored amplitudes, or `None` if it has been applied without them.
#[inline]
fn reduce(state: &mut State, op: &Op) -> Option<Op> {
    let mut controls = Controls::new();
    for &control in op.controls() {
        let kept = state.as_stored(control);
        match state.location(control.qubit()) {
            Location::Zero if kept.value() => return None,
            Location::Zero => {}
            Location::Separate(_) | Location::Factor(_) => controls.push(kept),
        }
    }
    let (matrix, target) = match *op {
        Op::Phase { turn, .. } => return reduce_phase(state, controls, turn),
        Op::Flip { target, .. } if controls.is_empty() => {
            state.frame.flip(target.index());
            return None;
        }
        Op::Flip { target, .. } if !matches!(state.location(target), Location::Separate(_)) => {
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
            state.set_separate(target, image);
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
        && let Location::Separate(mut pair) = *state.location(control.qubit())
    {
        pair[usize::from(control.value())] *= turn.factor();
        state.set_separate(control.qubit(), pair);
        return None;
    }
    (!controls.is_empty() && turn != Turn::ZERO).then_some(Op::Phase { controls, turn })
}

/// The amplitudes of a qubit that is in no factor.
#[inline]
fn own_state(state: &State, qubit: Qubit) -> Option<Pair> {
    match *state.location(qubit) {
        Location::Zero => Some(ZERO),
        Location::Separate(pair) => Some(pair),
        Location::Factor(_) => None,
    }
}

impl Footprint {
    #[inline]
    fn of(state: &State, op: &Op) -> Self {
        let mut footprint = Self { factors: SmallVec::new(), separate: 0, size: 1.0 };
        for qubit in op.qubits() {
            match *state.location(qubit) {
                Location::Separate(_) => {
                    (footprint.separate, footprint.size) =
                        (footprint.separate + 1, 2.0 * footprint.size)
                }
                Location::Factor(id) if !footprint.factors.contains(&id) => {
                    footprint.factors.push(id);
                    footprint.size *= state.factor(id).size();
                }
                Location::Factor(_) | Location::Zero => {}
            }
        }
        footprint
    }
}

/// Flushes a factor, and prepares it for being joined to others or for a branch.
fn prepare(
    state: &mut State,
    id: FactorId,
    joins: bool,
    branches: bool,
    context: Context,
) -> Result<()> {
    state.flush(id, context)?;
    if joins && state.is_occupied(id) {
        state.split(id, context)?;
    }
    if branches && state.is_occupied(id) {
        state.work_on(id, context, Factor::choose_layout)?;
    }
    Ok(())
}

/// Whether a branch within one flushed factor would add to its amplitudes.
fn would_grow(state: &State, op: &Op, footprint: &Footprint) -> bool {
    let target = op.target().expect("a branch has a target");
    let amplitudes = state.factor_of(target).and_then(|id| state.factor(id).formed());
    match amplitudes {
        Some(Amplitudes::Dense(_)) => false,
        _ if 2.0 * footprint.size <= SMALL => false,
        // A branch under controls is not sampled: no transpiler has moved it early.
        Some(Amplitudes::Sparse(sparse)) => {
            !op.controls().is_empty() || !sparse.is_paired_on(target)
        }
        None => true,
    }
}

/// Joins the op's qubits in one factor, and hands the op to that.
#[inline]
fn enqueue(state: &mut State, op: Op, footprint: Footprint, context: Context) -> Result<Effect> {
    let mut factors = footprint.factors;
    if footprint.separate > 0 {
        for qubit in op.qubits() {
            if let Location::Separate(pair) = *state.location(qubit) {
                factors.push(state.new_factor(qubit, pair, context.memory)?);
            }
        }
    }
    let mut id = factors[0];
    for &other in &factors[1..] {
        id = state.merge(id, other, context)?;
    }
    let new_target = op.target().filter(|&target| state.factor_of(target).is_none());
    if op.is_branch() {
        return branch(state, op, id, new_target, context);
    }
    new_target.into_iter().for_each(|ancilla| state.add_ancilla(ancilla, id));
    state.factor_mut(id).push_logic(op);
    if state.factor(id).has_too_many_waiting() {
        state.flush(id, context)?;
    }
    Ok(TRIVIAL)
}

fn branch(
    state: &mut State,
    op: Op,
    mut id: FactorId,
    new_target: Option<Qubit>,
    context: Context,
) -> Result<Effect> {
    if let Some(target) = new_target {
        if let Some(Amplitudes::Sparse(_)) = state.factor(id).formed() {
            state.add_ancilla(target, id);
        } else {
            let own = state.new_factor(target, ZERO, context.memory)?;
            id = state.merge(id, own, context)?;
        }
    }
    state.work_on(id, context, |factor, context| factor.branch(op, context))?;
    let factor = state.factor(id);
    if factor.has_too_many_waiting() || !factor.is_ready_to_branch() {
        state.flush(id, context)?;
    }
    Ok(Effect::Applied(state.factor(id).size()))
}

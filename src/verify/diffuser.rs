//! Proves that ops apply a phase to the uniform superposition, and to nothing orthogonal to it.
//!
//! A diffuser has three steps. If the first takes the uniform state to a basis state, the second
//! marks that state alone, and the third undoes the first, then the whole is the reflection.

use itertools::Itertools;
use num_bigint::BigUint;
use num_complex::Complex64;

use super::cluster::{Cluster, clusters};
use super::marking::{self, Defect, Outcome};
use super::op::{Op, undo};
use super::outline::{Sandwich, cancel};
use super::phase::{Phase, Precision};
use super::space::Space;
use super::sparse::{State, basis_state};
use super::{Check, Condition, Context, Part, Stop, preparation};
use crate::circuit::Angle;
use crate::layout::{Field, Layout};
use crate::model::{Constraint, Model, Value, Variable, VariableId};

/// Up to this many candidates, a diffuser without the three steps is decided by its matrix.
const MAX_MATRIX: usize = 1 << 9;

/// The phase, unless there is one candidate and so no phase can be told from another.
pub fn prove(ops: &[Op], context: &Context) -> Check<Option<Phase>> {
    let size = context.space.size();
    let phase = match by_steps(&Sandwich::of(ops, context.space), context) {
        Err(stop @ (Stop::Wrong(_) | Stop::Undecided(_)))
            if context.precision == Precision::Rounded && size <= MAX_MATRIX.into() =>
        {
            by_matrix(ops, context)?.ok_or(match stop {
                Stop::Wrong(flaw) => Stop::Wrong(flaw),
                _ => wrong("it does not reflect about the prepared state".into()),
            })?
        }
        result => result?,
    };
    Ok((size > 1u32.into()).then_some(phase))
}

fn wrong(reason: String) -> Stop {
    Stop::wrong(Condition::Diffuser, format!("the diffuser is no reflection: {reason}"))
}

fn by_steps(Sandwich { unprepare, core, prepare }: &Sandwich, context: &Context) -> Check<Phase> {
    let Context { space, precision, watch, .. } = *context;
    let mut centre = BigUint::ZERO;
    let mut is_exact = true;
    for cluster in clusters(unprepare, space) {
        watch.checkpoint()?;
        let state = cluster.run(State::uniform(cluster.candidates(space)?))?;
        let own = state.likeliest();
        if state.factor_from(&State::basis(own.clone())).is_none() {
            return Err(wrong(format!(
                "it does not undo the preparation of {}",
                cluster.name(space)
            )));
        }
        if precision == Precision::Exact {
            let redo = undo(&cluster.ops.iter().copied().cloned().collect_vec());
            let redo = Cluster { ops: redo.iter().collect(), ..cluster };
            is_exact &= preparation::stays_inside(&redo, &own, space);
        }
        centre |= own;
    }

    let leftover = cancel([&unprepare[..], prepare].concat());
    check_idle(&leftover, context)?;
    // The core is proved with the ancillas at 0, so it must find them that way.
    let mut touched = unprepare.iter().flat_map(Op::qubits);
    if touched.any(|qubit| space.owner(qubit).is_none()) {
        return Err(Stop::Undecided("the diffuser's preparation uses ancillas".into()));
    }
    let phase = core_phase(core, &centre, context)?;
    if precision == Precision::Exact && !(is_exact && leftover.is_empty()) {
        let reason = "the diffuser's preparation is right up to rounding, but this search is so \
                      long that it must be exact";
        return Err(Stop::Undecided(reason.into()));
    }
    Ok(phase)
}

/// Checks that `ops` do nothing to any candidate, within the tolerance.
fn check_idle(ops: &[Op], &Context { space, watch, .. }: &Context) -> Check<()> {
    for cluster in clusters(ops, space).iter().filter(|cluster| !cluster.ops.is_empty()) {
        let mut common = None;
        for state in cluster.candidates(space)?.into_iter().map(State::basis) {
            watch.checkpoint()?;
            let image = cluster.run(state.clone())?;
            let factor = *common.get_or_insert_with(|| Complex64::cis(state.overlap(&image).arg()));
            if !image.is_sum_of(&[(factor, &state)]) {
                let name = cluster.name(space);
                return Err(wrong(format!("its last gates do not undo its first, on {name}")));
            }
        }
    }
    Ok(())
}

/// The core is an oracle too: that of a puzzle whose only solution is `centre`.
fn core_phase(core: &[Op], centre: &BigUint, context: &Context) -> Check<Phase> {
    let bits = || (0..context.space.width()).map(VariableId::new);
    let solution = bits().map(|bit| Value(centre.bit(bit.0.into()).into())).collect_vec();
    let model = Model::new(
        bits().map(|bit| Variable { name: format!("bit {}", bit.0), lowest: 0, size: 2 }).collect(),
        bits().map(|bit| Constraint::Fixed(bit, solution[bit.index()])).collect(),
    )
    .map_err(|invalid| super::Stop::Undecided(invalid.to_string()))?;
    let layout =
        Layout { fields: bits().map(|variable| Field::Binary { variable, width: 1 }).collect() };
    let space = Space::new(&model, &layout, Part::Search);
    match marking::prove(core, &Context { space: &space, witnesses: &[solution], ..*context })? {
        Outcome::Proved { phase, .. } => Ok(phase.unwrap_or_default()),
        Outcome::Undecided(reason) => Err(Stop::Undecided(format!("in the diffuser, {reason}"))),
        Outcome::Refuted(defect, _) => Err(wrong(match defect {
            Defect::Changes(qubit) => format!("its middle changes {}", space.qubit_name(qubit)),
            Defect::Branches => "its middle makes a superposition".into(),
            Defect::Misses | Defect::Uneven(_) => "it gives the prepared state no phase".into(),
            Defect::Marks(phase) => format!("it gives a second state the phase {phase}"),
        })),
    }
}

/// The phase, if the ops are a reflection on the span of the candidates.
fn by_matrix(ops: &[Op], &Context { space, watch, .. }: &Context) -> Check<Option<Phase>> {
    let states =
        space.candidates().map(|candidate| basis_state(space.bits(&candidate))).collect_vec();
    let all = Cluster { registers: vec![], ops: ops.iter().collect() };
    let uniform = State::uniform(states.clone());
    let Some(turned) = all.run(uniform.clone())?.factor_from(&uniform) else { return Ok(None) };

    // The reflection takes |x⟩ to plain·|x⟩ + (turned − plain)·⟨s|x⟩·|s⟩, with ⟨s|x⟩² = `share`.
    let (share, mut plain) = ((states.len() as f64).recip(), None);
    for state in states.into_iter().map(State::basis) {
        watch.checkpoint()?;
        let image = all.run(state.clone())?;
        let from_diagonal = || Complex64::cis((state.overlap(&image) - turned * share).arg());
        let plain = *plain.get_or_insert_with(from_diagonal);
        if !image.is_sum_of(&[(plain, &state), ((turned - plain) * share.sqrt(), &uniform)]) {
            return Ok(None);
        }
    }
    Ok(plain.map(|plain| Angle::Radians((turned / plain).arg()).into()))
}

//! From gates to ops, by identities that hold exactly, and with a bound on what is rounded.

use rustc_hash::FxHashMap;

use crate::analysis::ops::{Control, Matrix, Op, Turn};
use crate::circuit::{Angle, Gate, Qubit};

/// What one matrix of `f64`s, or one product with it, can be off by.
pub const MATRIX_ERROR: f64 = 1e-15;

/// What a phase can be off by that a [`Turn`] does not hold exactly.
const SNAPPING: f64 = 5e-14;

/// Rule *Tidy*: the nine gates that define a relative Toffoli are that gate, and a gate cancels
/// against its inverse if nothing comes between them on their qubits.
pub fn tidy(gates: Vec<Gate>) -> Vec<Gate> {
    // The second pass finds the Toffolis that had a cancelling pair among their nine gates.
    let gates = tidy_once(gates);
    if gates.iter().any(|gate| matches!(gate, Gate::H(_))) { tidy_once(gates) } else { gates }
}

fn tidy_once(gates: Vec<Gate>) -> Vec<Gate> {
    let mut kept: Vec<Option<Gate>> = Vec::with_capacity(gates.len());
    let mut histories: FxHashMap<Qubit, Vec<u32>> = FxHashMap::default();
    let mut rest = &gates[..];
    while let [first, later @ ..] = rest {
        let mut gate = first.clone();
        if let [Gate::H(t), _, Gate::Cx(b, _), _, Gate::Cx(a, _), ..] = *rest
            && a != b
            && let Some(later) = rest.strip_prefix(&Gate::relative_toffoli_spelling(a, b, t))
        {
            (gate, rest) = (Gate::Rccx(a, b, t), later);
        } else {
            rest = later;
        }
        let (qubits, last) = (gate.qubits(), |qubit| histories.get(qubit)?.last().copied());
        let before = last(&qubits[0]).filter(|&it| qubits.iter().all(|own| last(own) == Some(it)));
        if let Some(before) = before.filter(|&it| kept[it as usize] == Some(gate.inverse())) {
            kept[before as usize] = None;
            qubits.iter().for_each(|&qubit| _ = histories.entry(qubit).or_default().pop());
        } else {
            qubits
                .iter()
                .for_each(|&qubit| histories.entry(qubit).or_default().push(kept.len() as u32));
            kept.push(Some(gate));
        }
    }
    kept.into_iter().flatten().collect()
}

/// Rule *Lower*: the ops, and how far they can be from the gates. A rotation, a controlled flip and
/// the rotation's inverse do nothing where the controls fail, so they become one controlled branch.
/// No rotation is taken for a flip or a phase unless it is exactly one.
pub fn lower(gates: &[Gate]) -> (Vec<Op>, f64) {
    let (mut ops, mut rest) = (Vec::with_capacity(2 * gates.len()), gates);
    let tilted = |theta: Angle, matrix| {
        let turn = Matrix::euler(theta, Angle::ZERO, Angle::ZERO);
        turn.adjoint() * matrix * turn
    };
    while let [first, later @ ..] = rest {
        if let [Gate::Ry(theta, t), ref middle, ref last, ref later @ ..] = *rest
            && *last == first.inverse()
            && branches(theta)
            && let Gate::Cx(.., own) | Gate::Ccx(.., own) | Gate::Rccx(.., own) = *middle
            && own == t
        {
            let controls: Vec<_> =
                middle.qubits().into_iter().filter(|&it| it != t).map(Control::on).collect();
            if let Gate::Rccx(..) = middle {
                // It applies Y where both controls hold, which commutes, and Z where just the first does.
                Op::lower(middle, &mut ops);
                let (only_first, z) =
                    ([controls[0], !controls[1]], Matrix::H * Matrix::X * Matrix::H);
                let undo = Op::Phase {
                    controls: [controls[0], !controls[1], Control::on(t)][..].into(),
                    turn: Turn::HALF,
                };
                ops.extend([undo, Op::branch(&only_first, tilted(theta, z), t)]);
            } else {
                ops.push(Op::branch(&controls, tilted(theta, Matrix::X), t));
            }
            rest = later;
            continue;
        }
        let quarter = Angle::pi(1, 2);
        match *first {
            Gate::Rx(theta, t) if branches(theta) => {
                ops.push(Op::branch(&[], Matrix::euler(theta, -quarter, quarter), t))
            }
            Gate::Ry(theta, t) if branches(theta) => {
                ops.push(Op::branch(&[], Matrix::euler(theta, Angle::ZERO, Angle::ZERO), t))
            }
            Gate::U(ref it, t) if branches(it[0]) => {
                ops.push(Op::branch(&[], Matrix::euler(it[0], it[1], it[2]), t))
            }
            _ => Op::lower(first, &mut ops),
        }
        rest = later;
    }
    (ops, gates.iter().map(error).sum())
}

fn branches(theta: Angle) -> bool {
    !matches!(theta.eighths(), Some(0 | 4))
}

fn error(gate: &Gate) -> f64 {
    let snapping = |angle: &Angle| match angle {
        Angle::Pi(ratio) if ratio.denom().count_ones() == 1 && *ratio.denom() <= 1 << 40 => 0.0,
        _ => SNAPPING,
    };
    match gate {
        Gate::X(_)
        | Gate::Y(_)
        | Gate::Z(_)
        | Gate::Cx(..)
        | Gate::Cz(..)
        | Gate::Ccx(..)
        | Gate::Rccx(..)
        | Gate::And(..)
        | Gate::Erase(..) => 0.0,
        Gate::Phase(angle, _) | Gate::Rz(angle, _) | Gate::CPhase(angle, ..) => snapping(angle),
        Gate::H(_) | Gate::Rx(..) | Gate::Ry(..) => MATRIX_ERROR,
        Gate::U(angles, _) => MATRIX_ERROR + angles[1..].iter().map(snapping).sum::<f64>(),
    }
}

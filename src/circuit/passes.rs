//! Rewrites that keep a circuit's matrix exactly, global phase included.

use super::dag::Dag;
use super::{Angle, Gate};

/// Cancels inverse gates and merges rotations, across any gates that they commute with. Each gate
/// has a tag, and a merged gate keeps the earlier one.
pub fn simplify<Tag>(width: usize, gates: Vec<(Gate, Tag)>) -> Vec<(Gate, Tag)> {
    let mut dag = Dag::new(width);
    for (gate, tag) in gates {
        let inverse = standard_form(&gate.inverse());
        let fuse = |earlier: &Gate| {
            let earlier = standard_form(earlier);
            if earlier == inverse { Some(None) } else { merge(&earlier, &standard_form(&gate)) }
        };
        if !dag.absorb(&gate, fuse) {
            dag.push(gate, tag);
        }
    }
    dag.into_gates()
}

/// One spelling for gates that have several.
fn standard_form(gate: &Gate) -> Gate {
    match *gate {
        Gate::Cz(a, b) => Gate::Cz(a.min(b), a.max(b)),
        Gate::CPhase(angle, a, b) => Gate::CPhase(angle, a.min(b), a.max(b)),
        Gate::Ccx(a, b, target) => Gate::Ccx(a.min(b), a.max(b), target),
        Gate::And(a, b, target) => Gate::And(a.min(b), a.max(b), target),
        Gate::Erase(a, b, target) => Gate::Erase(a.min(b), a.max(b), target),
        _ => gate.clone(),
    }
}

/// The product of two rotations about one axis, if their angles add up without rounding. It is
/// `Some(None)` for the identity.
fn merge(first: &Gate, second: &Gate) -> Option<Option<Gate>> {
    use Gate::{CPhase, Phase, Rx, Ry, Rz, Z};
    if first.qubits() != second.qubits() {
        return None;
    }
    // A phase gate has the period 2π. A rotation changes sign there, and has the period 4π.
    let sum = |a: Angle, b: Angle, period: i64| {
        let sum = a.exact_sum(b)?;
        let is_whole =
            matches!(sum, Angle::Pi(ratio) if ratio.is_integer() && ratio.numer() % period == 0);
        Some((!is_whole).then_some(sum))
    };
    Some(match (first, second) {
        (&Phase(a, q), &Phase(b, _)) => sum(a, b, 2)?.map(|sum| Phase(sum, q)),
        (&Phase(a, q), &Z(_)) | (&Z(_), &Phase(a, q)) => {
            sum(a, Angle::PI, 2)?.map(|sum| Phase(sum, q))
        }
        (&CPhase(a, p, q), &CPhase(b, ..)) => sum(a, b, 2)?.map(|sum| CPhase(sum, p, q)),
        (&Rx(a, q), &Rx(b, _)) => sum(a, b, 4)?.map(|sum| Rx(sum, q)),
        (&Ry(a, q), &Ry(b, _)) => sum(a, b, 4)?.map(|sum| Ry(sum, q)),
        (&Rz(a, q), &Rz(b, _)) => sum(a, b, 4)?.map(|sum| Rz(sum, q)),
        _ => return None,
    })
}

//! Checks a core with one case for each reflected qubit.
//!
//! In a qubit's case, that qubit differs from the origin, those whose cases are settled agree with
//! it, and the rest may be anything. The case is settled if the phase is certain all the same. Every
//! state but the origin falls under the case of the first settled qubit in which it differs.

use itertools::Itertools;

use crate::analysis::ops::{Control, Op, Turn};
use crate::analysis::{History, Name};
use crate::bits::{ones, ones_in};
use crate::circuit::Qubit;
use crate::sim::Job;
use crate::sim::bits::Bits;

/// The most independent values that the phases may read. Every assignment of them is tried.
const MAX_ROOTS: u32 = 6;

/// For each value of a wire, the cases in which it may have that value.
type Possible = [u64; 2];

const UNKNOWN: Possible = [!0, !0];

pub fn phase(core: &[Op], origin: &Bits, reflected: &Bits, job: &Job) -> Option<Turn> {
    let assignments = assignments(core, job.width)?;
    let certain = |qubit| if origin.get(qubit) { [0, !0] } else { [!0, 0] };
    let mut wires = (0..job.width).map(certain).collect_vec();
    let own = phases(core, wires.clone(), &assignments)[0]?;

    let (mut open, mut plain) = (ones_in(&reflected.0).collect_vec(), None);
    open.iter().for_each(|&qubit| wires[qubit] = UNKNOWN);
    while !open.is_empty() {
        job.watch.checkpoint().ok()?;
        let mut unsettled = Vec::new();
        for qubits in open.chunks(64) {
            let mut cases = wires.clone();
            for (case, &qubit) in qubits.iter().enumerate() {
                cases[qubit][usize::from(origin.get(qubit))] ^= 1 << case;
            }
            for (&qubit, phase) in qubits.iter().zip(phases(core, cases, &assignments)) {
                match phase {
                    None => unsettled.push(qubit),
                    Some(phase) if plain.get_or_insert(phase).is_near(phase) => {
                        wires[qubit] = certain(qubit);
                    }
                    Some(_) => return None,
                }
            }
        }
        (unsettled.len() < open.len()).then_some(())?;
        open = unsettled;
    }
    Some(own - plain.unwrap_or(own))
}

/// One way for the controls of the core's phases to hold and fail, and the phase that it gives.
struct Assignment {
    holds: Vec<bool>,
    phase: Turn,
}

/// Every way that respects the XORs among those controls, if the core restores all its qubits.
fn assignments(core: &[Op], width: usize) -> Option<Vec<Assignment>> {
    // The XOR of each subset of the roots, and for each control its subset and whether it negates that.
    let (mut span, mut reads) = (vec![Name::FALSE], Vec::new());
    let mut history = History::new(width);
    for op in core {
        history.apply(op);
        let Op::Phase { controls, .. } = op else { continue };
        for name in controls.iter().map(|&control| history.factor(control)) {
            let subset = span.iter().position(|&it| it == name.unsigned()).unwrap_or(span.len());
            if subset == span.len() {
                (subset < 1 << MAX_ROOTS).then_some(())?;
                span.extend(span.clone().into_iter().map(|it| it ^ name.unsigned()));
            }
            reads.push((subset, name != name.unsigned()));
        }
    }
    let is_kept = |qubit| history.is_restored(qubit) && !history.is_negated(qubit);
    (0..width).map(Qubit::new).all(is_kept).then_some(())?;

    let assign = |roots: usize| {
        let holds = |&(subset, is_negated): &(usize, bool)| {
            ((subset & roots).count_ones() % 2 == 1) != is_negated
        };
        let holds = reads.iter().map(holds).collect_vec();
        let (mut rest, mut phase) = (&holds[..], Turn::ZERO);
        for op in core {
            if let Op::Phase { controls, turn } = op
                && rest.split_off(..controls.len()).is_some_and(|own| !own.contains(&false))
            {
                phase += *turn;
            }
        }
        Assignment { holds, phase }
    };
    Some((0..span.len()).map(assign).collect())
}

/// The phase in each of 64 cases, where it is certain.
fn phases(core: &[Op], mut wires: Vec<Possible>, assignments: &[Assignment]) -> [Option<Turn>; 64] {
    let read = |control: &Control, wires: &[Possible]| {
        let [zero, one] = wires[control.qubit().index()];
        if control.value() { [zero, one] } else { [one, zero] }
    };
    let mut reads = Vec::new();
    for op in core {
        let controls = op.controls().iter().map(|control| read(control, &wires));
        match op.target() {
            None => reads.extend(controls),
            Some(target) => {
                let [stays, flips] = controls.fold([0, !0], |a, b| [a[0] | b[0], a[1] & b[1]]);
                let [zero, one] = wires[target.index()];
                wires[target.index()] = [zero & stays | one & flips, one & stays | zero & flips];
            }
        }
    }
    let (mut phases, mut uncertain) = ([None; 64], 0);
    for Assignment { holds, phase } in assignments {
        let allowed = reads.iter().zip(holds).map(|(read, &holds)| read[usize::from(holds)]);
        for case in ones(allowed.fold(!0, |all, cases| all & cases)) {
            uncertain |= u64::from(!phases[case].get_or_insert(*phase).is_near(*phase)) << case;
        }
    }
    ones(uncertain).for_each(|case| phases[case] = None);
    phases
}

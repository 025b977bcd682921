//! A script's steps on qubits, and the passes that tidy them there.

use itertools::Itertools;

use super::spelling::Spelling;
use crate::circuit::{Pool, Qubit, passes};
use crate::synth::schedule::Conjunction;
use crate::synth::script::{Step, Wire};

/// A step whose wires are the numbers of qubits, and its place in its script.
pub type Placed = (Step, usize);

/// The steps that are gates. Also the last qubit of each wire. Dedicated wires get the last qubits.
pub fn allocate(joined: &Conjunction, width: usize) -> (Vec<Placed>, Vec<Qubit>) {
    let &Conjunction { ref script, dedicated, .. } = joined;
    let mut pool = Pool::new(script.inputs..width - dedicated);
    let mut qubits: Vec<_> = (0..script.wire_count()).map(Qubit::new).collect();
    let mut steps = vec![];
    for (origin, &(step, _)) in script.steps.iter().enumerate() {
        match step {
            Step::Take(wire) if wire.index() + dedicated >= script.wire_count() => {
                qubits[wire.index()] = Qubit::new(wire.index() + width - script.wire_count());
            }
            Step::Settle(_) => {}
            Step::Take(wire) => qubits[wire.index()] = pool.take().expect("the width was measured"),
            Step::Release(wire) => pool.release(qubits[wire.index()]),
            _ => steps.push((step.map_wires(|wire| Wire(qubits[wire.index()].0)), origin)),
        }
    }
    (steps, qubits)
}

/// How many steps it takes to write the inputs, where later NOTs on them cancel.
pub fn writing_length(steps: &[Placed], inputs: usize) -> usize {
    let (mut length, mut is_flipped) = (steps.len(), vec![false; inputs]);
    let mut flipped = 0;
    for (place, &(step, _)) in steps.iter().enumerate().rev() {
        match (step, step.target().and_then(|wire| is_flipped.get_mut(wire.index()))) {
            (Step::Not(_), Some(is_flipped)) => {
                *is_flipped ^= true;
                flipped = if *is_flipped { flipped + 1 } else { flipped - 1 };
            }
            (_, Some(_)) => break,
            (_, None) => {}
        }
        if flipped == 0 {
            length = place;
        }
    }
    length
}

/// The steps whose results reach the roots. The mirror image would only undo the others.
pub fn light_cone(steps: &[Placed], roots: &[Qubit], width: usize) -> Vec<Placed> {
    let mut is_live = vec![false; width];
    roots.iter().for_each(|root| is_live[root.index()] = true);
    let is_needed = |(step, _): &Placed| step.spread_liveness(&mut is_live);
    let mut needed: Vec<_> = steps.iter().copied().rev().filter(is_needed).collect();
    needed.reverse();
    needed
}

/// Steps that leave the qubits that are `read` as these do. What they add has the place `end`.
pub fn tidy(
    steps: &[Placed],
    read: &[Qubit],
    end: usize,
    width: usize,
    spelling: Spelling,
) -> Vec<Placed> {
    let steps = defer_nots(steps, read.iter().map(|qubit| Wire(qubit.0)), width, end);
    // Which steps commute depends on their gates. A step cancels whole or not at all.
    let gates = steps
        .iter()
        .enumerate()
        .flat_map(|(at, &(step, _))| spelling.gates(step).into_iter().map(move |gate| (gate, at)));
    let kept = passes::simplify(width, gates.collect()).into_iter().map(|(_, at)| at).dedup();
    kept.map(|at| steps[at]).collect()
}

/// Puts each NOT off until a Toffoli reads its wire, or the phase does at `end`. Most cancel on the
/// way, or are never needed.
fn defer_nots(
    steps: &[Placed],
    roots: impl Iterator<Item = Wire>,
    width: usize,
    end: usize,
) -> Vec<Placed> {
    let mut owed = vec![false; width];
    let mut result = vec![];
    let settle = |owed: &mut [bool], wire: Wire| {
        std::mem::take(&mut owed[wire.index()]).then_some(Step::Not(wire))
    };
    for &(step, origin) in steps {
        match step {
            Step::Not(wire) => {
                owed[wire.index()] ^= true;
                continue;
            }
            Step::Cx(control, target) => owed[target.index()] ^= owed[control.index()],
            Step::Toffoli(a, b, _) => {
                let nots = [a, b].into_iter().filter_map(|control| settle(&mut owed, control));
                result.extend(nots.map(|not| (not, origin)));
            }
            Step::Coin(_, target, _) => {
                let nots = step.controls().chain([target]).filter_map(|of| settle(&mut owed, of));
                result.extend(nots.map(|not| (not, origin)));
            }
            _ => {}
        }
        result.push((step, origin));
    }
    result.extend(roots.filter_map(|root| settle(&mut owed, root)).map(|not| (not, end)));
    result
}

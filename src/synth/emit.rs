//! From a conjunction to gates on qubits.

use super::conjunction::Conjunction;
use super::marker::Marker;
use super::script::{Step, Wire};
use super::{Label, Level, Options, Stage, Toffoli};
use crate::circuit::{Angle, Gate, Pool, Qubit, passes};

/// The conjunction as gates on `width` qubits.
pub fn marker(conjunction: &Conjunction, width: usize, options: &Options) -> Marker {
    let (steps, roots) = allocate(conjunction, width);
    let compute = gates(&steps, &roots, width, options);
    Marker { compute, roots: roots.into_iter().map(qubit).collect() }
}

/// For a conjunction that first has to write its inputs: the gates up to the last that does, and a
/// marker of the rest.
pub fn preparation_and_marker(
    conjunction: &Conjunction,
    width: usize,
    options: &Options,
) -> (Vec<(Gate, Label)>, Marker) {
    let (steps, roots) = allocate(conjunction, width);
    let (mut cut, mut is_flipped) = (steps.len(), vec![false; conjunction.script.inputs]);
    for (place, &(step, _)) in steps.iter().enumerate().rev() {
        match (step, step.target().and_then(|wire| is_flipped.get_mut(wire.index()))) {
            (Step::Not(_), Some(is_flipped)) => *is_flipped ^= true,
            (_, Some(_)) => break,
            (_, None) => {}
        }
        if !is_flipped.contains(&true) {
            cut = place;
        }
    }
    let all: Vec<_> = (0..width).map(Wire::new).collect();
    let compute = gates(&steps[cut..], &roots, width, options);
    let marker = Marker { compute, roots: roots.into_iter().map(qubit).collect() };
    (gates(&steps[..cut], &all, width, options), marker)
}

fn qubit(wire: Wire) -> Qubit {
    Qubit(wire.0)
}

/// Gates that leave the wires `read` as the steps do.
fn gates(
    steps: &[(Step, Label)],
    read: &[Wire],
    width: usize,
    options: &Options,
) -> Vec<(Gate, Label)> {
    let is_optimised = options.level == Level::Optimised;
    let steps = if is_optimised { &defer_nots(steps, read, width) } else { steps };
    let mut gates = Vec::with_capacity(steps.len());
    for &(step, label) in steps {
        let gate = match (step, options.toffoli()) {
            (Step::Not(wire), _) => Gate::X(qubit(wire)),
            (Step::Coin(None, wire), _) => Gate::H(qubit(wire)),
            (Step::Cx(control, target) | Step::Coin(Some(control), target), _) => {
                Gate::Cx(qubit(control), qubit(target))
            }
            (Step::Toffoli(a, b, target), Toffoli::Exact) => {
                Gate::Ccx(qubit(a), qubit(b), qubit(target))
            }
            (Step::Toffoli(a, b, target) | Step::CoinOrFlip(a, b, target), _) => {
                Gate::Rccx(qubit(a), qubit(b), qubit(target))
            }
            _ => unreachable!("only gates are left after allocation"),
        };
        if let Step::Coin(Some(_), target) | Step::CoinOrFlip(_, _, target) = step {
            let tilt = |quarters| Gate::Ry(Angle::pi(quarters, 4), qubit(target));
            gates.extend([tilt(1), gate, tilt(-1)].map(|gate| (gate, label)));
        } else {
            gates.push((gate, label));
        }
    }
    if is_optimised { passes::simplify(width, gates) } else { gates }
}

/// The gates and the roots, with each wire renamed to the number of its qubit.
fn allocate(
    Conjunction { script, roots }: &Conjunction,
    width: usize,
) -> (Vec<(Step, Label)>, Vec<Wire>) {
    let mut pool = Pool::new(script.inputs..width);
    let mut qubits: Vec<_> = (0..script.wire_count()).map(Qubit::new).collect();
    let mut steps = vec![];
    for &(step, label) in &script.steps {
        match step {
            Step::Take(wire) => qubits[wire.index()] = pool.take().expect("the width was measured"),
            Step::Release(wire) => pool.release(qubits[wire.index()]),
            _ => steps.push((step.map_wires(|wire| Wire(qubits[wire.index()].0)), label)),
        }
    }
    (steps, roots.iter().map(|root| Wire(qubits[root.index()].0)).collect())
}

/// Puts each NOT off until a Toffoli or the phase reads its wire. Most cancel on the way, or are
/// never needed.
fn defer_nots(steps: &[(Step, Label)], roots: &[Wire], width: usize) -> Vec<(Step, Label)> {
    let mut owed = vec![false; width];
    let mut result = vec![];
    let settle = |owed: &mut [bool], wire: Wire| {
        std::mem::take(&mut owed[wire.index()]).then_some(Step::Not(wire))
    };
    for &(step, label) in steps {
        match step {
            Step::Not(wire) => {
                owed[wire.index()] ^= true;
                continue;
            }
            Step::Cx(control, target) => owed[target.index()] ^= owed[control.index()],
            Step::Toffoli(a, b, _) => {
                let nots = [a, b].into_iter().filter_map(|control| settle(&mut owed, control));
                result.extend(nots.map(|not| (not, label)));
            }
            Step::Coin(_, target) | Step::CoinOrFlip(_, _, target) => {
                let nots = step.controls().chain([target]).filter_map(|of| settle(&mut owed, of));
                result.extend(nots.map(|not| (not, label)));
            }
            _ => {}
        }
        result.push((step, label));
    }
    let nots = roots.iter().filter_map(|&root| settle(&mut owed, root));
    result.extend(nots.map(|not| (not, Stage::Conjunction.into())));
    result
}

//! From a conjunction to gates on qubits.

use rustc_hash::FxHashMap;

use super::conjunction::Conjunction;
use super::explain::Reading;
use super::marker::Marker;
use super::script::{Script, Step, Wire};
use super::{Label, Level, Options, Stage, Toffoli};
use crate::circuit::{Angle, Gate, Pool, Qubit, passes};

/// The conjunction as gates on `width` qubits.
pub fn marker(conjunction: &Conjunction, width: usize, options: &Options) -> Marker {
    with_readings(conjunction, width, options).0
}

/// The same, and for each operand of the conjunction, where its ANDs or its phase read it.
pub fn with_readings(
    conjunction: &Conjunction,
    width: usize,
    options: &Options,
) -> (Marker, FxHashMap<Wire, Reading>) {
    let Conjunction { script, roots } = conjunction;
    let (steps, qubits) = allocate(script, width);
    let qubit = |wire: &Wire| qubits[wire.index()];
    let roots_read = roots.iter().map(qubit);
    let gates = gates(&steps, roots_read, script.steps.len(), width, options);

    // The NOTs that a step was waiting for have its place, and come before it.
    let reading = |wire: Wire, at: usize| {
        let is_before = |(gate, origin): &(_, usize)| {
            *origin < at || *origin == at && matches!(gate, Gate::X(_))
        };
        (wire, Reading { place: gates.partition_point(is_before), qubit: qubit(&wire) })
    };
    let ands = script.steps.iter().enumerate().filter(|(_, it)| it.1.stage == Stage::Conjunction);
    let operands = ands.flat_map(|(at, (step, _))| step.controls().map(move |wire| (wire, at)));
    let operands = operands.chain(roots.iter().map(|&root| (root, script.steps.len())));
    let readings = operands.map(|(wire, at)| reading(wire, at)).collect();

    let marker =
        Marker { compute: labelled(script, gates), roots: roots.iter().map(qubit).collect() };
    (marker, readings)
}

/// For a conjunction that first has to write its inputs: the gates up to the last that does, and a
/// marker of the rest.
pub fn preparation_and_marker(
    Conjunction { script, roots }: &Conjunction,
    width: usize,
    options: &Options,
) -> (Vec<(Gate, Label)>, Marker) {
    let (steps, qubits) = allocate(script, width);
    let (mut cut, mut is_flipped) = (steps.len(), vec![false; script.inputs]);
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
    let (end, roots) = (script.steps.len(), roots.iter().map(|root| qubits[root.index()]));
    let preparation = gates(&steps[..cut], (0..width).map(Qubit::new), end, width, options);
    let checks = match options.level {
        Level::Optimised => light_cone(&steps[cut..], roots.clone(), width),
        Level::Textbook => steps[cut..].to_vec(),
    };
    let compute = gates(&checks, roots.clone(), end, width, options);
    (
        labelled(script, preparation),
        Marker { compute: labelled(script, compute), roots: roots.collect() },
    )
}

/// The steps whose results reach the roots. The mirror image would only undo the others.
fn light_cone(
    steps: &[(Step, usize)],
    roots: impl Iterator<Item = Qubit>,
    width: usize,
) -> Vec<(Step, usize)> {
    let mut is_live = vec![false; width];
    roots.for_each(|root| is_live[root.index()] = true);
    let is_needed = |(step, _): &(Step, usize)| step.spread_liveness(&mut is_live);
    let mut needed: Vec<_> = steps.iter().copied().rev().filter(is_needed).collect();
    needed.reverse();
    needed
}

fn labelled(script: &Script, gates: Vec<(Gate, usize)>) -> Vec<(Gate, Label)> {
    let label =
        |origin: usize| script.steps.get(origin).map_or(Stage::Conjunction.into(), |it| it.1);
    gates.into_iter().map(|(gate, origin)| (gate, label(origin))).collect()
}

/// Gates that leave the qubits that are `read` at `end` as the steps do.
fn gates(
    steps: &[(Step, usize)],
    read: impl Iterator<Item = Qubit>,
    end: usize,
    width: usize,
    options: &Options,
) -> Vec<(Gate, usize)> {
    let (is_optimised, read) = (options.level == Level::Optimised, read.map(|it| Wire(it.0)));
    let steps = if is_optimised { &defer_nots(steps, read, width, end) } else { steps };
    let qubit = |wire: Wire| Qubit(wire.0);
    let mut gates = Vec::with_capacity(steps.len());
    for &(step, origin) in steps {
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
            gates.extend([tilt(1), gate, tilt(-1)].map(|gate| (gate, origin)));
        } else {
            gates.push((gate, origin));
        }
    }
    if is_optimised { passes::simplify(width, gates) } else { gates }
}

/// The gates, each with its place in the script and with each wire renamed to the number of its
/// qubit. Also the last qubit of each wire.
fn allocate(script: &Script, width: usize) -> (Vec<(Step, usize)>, Vec<Qubit>) {
    let mut pool = Pool::new(script.inputs..width);
    let mut qubits: Vec<_> = (0..script.wire_count()).map(Qubit::new).collect();
    let mut steps = vec![];
    for (origin, &(step, _)) in script.steps.iter().enumerate() {
        match step {
            Step::Take(wire) => qubits[wire.index()] = pool.take().expect("the width was measured"),
            Step::Release(wire) => pool.release(qubits[wire.index()]),
            _ => steps.push((step.map_wires(|wire| Wire(qubits[wire.index()].0)), origin)),
        }
    }
    (steps, qubits)
}

/// Puts each NOT off until a Toffoli reads its wire, or the phase does at `end`. Most cancel on the
/// way, or are never needed.
fn defer_nots(
    steps: &[(Step, usize)],
    roots: impl Iterator<Item = Wire>,
    width: usize,
    end: usize,
) -> Vec<(Step, usize)> {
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
            Step::Coin(_, target) | Step::CoinOrFlip(_, _, target) => {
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

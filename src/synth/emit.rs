//! From a conjunction to gates: compute, apply the phase, and mirror.

use super::conjunction::Conjunction;
use super::script::{Step, Wire};
use super::{Level, Options, Stage, Toffoli};
use crate::circuit::{Angle, Gate, Pool, Qubit, passes};

/// Gates on `width` qubits that apply `phase` where all roots hold 1, and change nothing else.
pub fn marker(
    conjunction: &Conjunction,
    width: usize,
    phase: Angle,
    options: &Options,
) -> Vec<(Gate, Stage)> {
    let (mut steps, roots) = allocate(conjunction, width);
    if options.level == Level::Optimised {
        steps = defer_nots(&steps, &roots, width);
    }
    let qubit = |wire: Wire| Qubit(wire.0);
    let gate = |step| match (step, options.toffoli()) {
        (Step::Not(wire), _) => Gate::X(qubit(wire)),
        (Step::Cx(control, target), _) => Gate::Cx(qubit(control), qubit(target)),
        (Step::Toffoli(a, b, target), Toffoli::Exact) => {
            Gate::Ccx(qubit(a), qubit(b), qubit(target))
        }
        (Step::Toffoli(a, b, target), Toffoli::Relative) => {
            Gate::Rccx(qubit(a), qubit(b), qubit(target))
        }
        _ => unreachable!("only gates are left after allocation"),
    };
    let mut compute: Vec<_> = steps.into_iter().map(|(step, stage)| (gate(step), stage)).collect();
    if options.level == Level::Optimised {
        compute = passes::simplify(width, compute);
    }

    let roots: Vec<_> = roots.into_iter().map(qubit).collect();
    let core = controlled_phase(phase, &roots).into_iter().map(|gate| (gate, Stage::Conjunction));
    let mirror = compute.iter().rev().map(|(gate, stage)| (gate.inverse(), *stage));
    compute.iter().cloned().chain(core).chain(mirror).collect()
}

/// The gates and the roots, with each wire renamed to the number of its qubit.
fn allocate(
    Conjunction { script, roots }: &Conjunction,
    width: usize,
) -> (Vec<(Step, Stage)>, Vec<Wire>) {
    let mut pool = Pool::new(script.inputs..width);
    let mut qubits: Vec<_> = (0..script.wire_count()).map(Qubit::new).collect();
    let mut steps = vec![];
    for &(step, stage) in &script.steps {
        match step {
            Step::Take(wire) => qubits[wire.index()] = pool.take().expect("the width was measured"),
            Step::Release(wire) => pool.release(qubits[wire.index()]),
            _ => steps.push((step.map_wires(|wire| Wire(qubits[wire.index()].0)), stage)),
        }
    }
    (steps, roots.iter().map(|root| Wire(qubits[root.index()].0)).collect())
}

/// Puts each NOT off until a Toffoli or the phase reads its wire. Most cancel on the way, or are
/// never needed.
fn defer_nots(steps: &[(Step, Stage)], roots: &[Wire], width: usize) -> Vec<(Step, Stage)> {
    let mut owed = vec![false; width];
    let mut result = vec![];
    let settle = |owed: &mut [bool], wire: Wire| {
        std::mem::take(&mut owed[wire.index()]).then_some(Step::Not(wire))
    };
    for &(step, stage) in steps {
        match step {
            Step::Not(wire) => {
                owed[wire.index()] ^= true;
                continue;
            }
            Step::Cx(control, target) => owed[target.index()] ^= owed[control.index()],
            Step::Toffoli(a, b, _) => {
                let nots = [a, b].into_iter().filter_map(|control| settle(&mut owed, control));
                result.extend(nots.map(|not| (not, stage)));
            }
            _ => {}
        }
        result.push((step, stage));
    }
    let nots = roots.iter().filter_map(|&root| settle(&mut owed, root));
    result.extend(nots.map(|not| (not, Stage::Conjunction)));
    result
}

/// Applies `phase` where all of up to three qubits hold 1.
fn controlled_phase(phase: Angle, qubits: &[Qubit]) -> Vec<Gate> {
    use Gate::{CPhase, Cx, Cz, Phase, X, Z};
    match *qubits {
        [] => vec![Phase(phase, Qubit(0)), X(Qubit(0)), Phase(phase, Qubit(0)), X(Qubit(0))],
        [a] if phase == Angle::PI => vec![Z(a)],
        [a] => vec![Phase(phase, a)],
        [a, b] if phase == Angle::PI => vec![Cz(a, b)],
        [a, b] => vec![CPhase(phase, a, b)],
        // 4abc = a + b + c − (b⊕c) + (a⊕b⊕c) − (a⊕c) − (a⊕b)
        [a, b, c] => {
            let quarter = phase.half().half();
            let (add, subtract) = (|q| Phase(quarter, q), |q| Phase(-quarter, q));
            let on_c = [Cx(b, c), subtract(c), Cx(a, c), add(c), Cx(b, c), subtract(c), Cx(a, c)];
            [&[add(a), add(b), add(c)][..], &on_c, &[Cx(a, b), subtract(b), Cx(a, b)]].concat()
        }
        _ => unreachable!("a conjunction has at most three roots"),
    }
}

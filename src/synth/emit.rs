//! From a conjunction to gates on qubits.

use super::conjunction::Conjunction;
use super::marker::Marker;
use super::script::{Step, Wire};
use super::{Label, Level, Options, Stage, Toffoli};
use crate::circuit::{Gate, Pool, Qubit, passes};

/// The conjunction as gates on `width` qubits.
pub fn marker(conjunction: &Conjunction, width: usize, options: &Options) -> Marker {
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
    let mut compute: Vec<_> = steps.into_iter().map(|(step, label)| (gate(step), label)).collect();
    if options.level == Level::Optimised {
        compute = passes::simplify(width, compute);
    }
    Marker { compute, roots: roots.into_iter().map(qubit).collect() }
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
            _ => {}
        }
        result.push((step, label));
    }
    let nots = roots.iter().filter_map(|&root| settle(&mut owed, root));
    result.extend(nots.map(|not| (not, Stage::Conjunction.into())));
    result
}

//! Checks a core by running it on decision diagrams.

use crate::Watch;
use crate::analysis::bdd::{Bdd, Bdds, Budget};
use crate::analysis::ops::Turn;
use crate::analysis::sliced::{Stretch, Toffoli};
use crate::sim::bits::Bits;

const MAX_PHASES: usize = 256;
const BUDGET: Budget = Budget { nodes: 1 << 21, steps: 1 << 22 };

/// This bounds the recursion in the diagrams.
const MAX_VARIABLES: u32 = 1 << 11;

/// The phase of `origin` relative to all the states that differ from it in the `reflected` qubits.
pub fn phase(core: &Stretch, origin: &Bits, reflected: &Bits, watch: &dyn Watch) -> Option<Turn> {
    let mut diagrams = Bdds::new(BUDGET, watch);
    let (inputs, is_origin) = inputs(core, origin, reflected, &mut diagrams)?;
    let mut planes = inputs.clone();
    for Toffoli { controls, target } in &core.program.code {
        let [a, b] = controls.map(|control| {
            diagrams.xor(Bdd::from(control.negation != 0), planes[control.plane.index()])
        });
        let both = diagrams.and(a, b);
        planes[target.index()] = diagrams.xor(planes[target.index()], both);
    }
    let is_restored =
        core.changed.iter().all(|(_, plane)| planes[plane.index()] == inputs[plane.index()]);
    if !is_restored || !core.negated.is_empty() || diagrams.is_spent() {
        return None;
    }
    match phases(core, &planes, &mut diagrams).filter(|_| !diagrams.is_spent())?[..] {
        [_] => Some(Turn::ZERO),
        [(own, states), (others, _)] | [(others, _), (own, states)] if states == is_origin => {
            Some(own - others)
        }
        _ => None,
    }
}

/// What each plane starts as, and the function that holds for `origin` alone. Variables come in the
/// order that the gates read them, which keeps related ones together.
fn inputs(
    core: &Stretch,
    origin: &Bits,
    reflected: &Bits,
    diagrams: &mut Bdds,
) -> Option<(Vec<Bdd>, Bdd)> {
    let mut inputs = vec![Bdd::FALSE; core.program.plane_count];
    inputs[core.program.ones.index()] = Bdd::TRUE;
    for (input, wire) in inputs.iter_mut().zip(&core.wires) {
        *input = Bdd::from(origin.get(wire.index()));
    }
    let (mut unseen, mut is_origin) = (reflected.clone(), Bdd::TRUE);
    let mut variable = MAX_VARIABLES;
    let used = core
        .program
        .code
        .iter()
        .flat_map(|gate| [gate.controls[0].plane, gate.controls[1].plane, gate.target]);
    for plane in used {
        let Some(wire) = core.wires.get(plane.index()).filter(|wire| unseen.get(wire.index()))
        else {
            continue;
        };
        unseen.set(wire.index(), false);
        variable = u32::checked_sub(variable, 1)?;
        let differs = diagrams.variable(variable);
        inputs[plane.index()] = diagrams.xor(inputs[plane.index()], differs);
        is_origin = diagrams.and(is_origin, !differs);
    }
    // A core that ignores a reflected qubit singles out no state.
    let sees_all = unseen.0.iter().all(|&word| word == 0);
    Some((inputs, if sees_all { is_origin } else { Bdd::FALSE }))
}

/// Each phase that occurs, and the states that have it.
fn phases(core: &Stretch, planes: &[Bdd], diagrams: &mut Bdds) -> Option<Vec<(Turn, Bdd)>> {
    let mut classes = vec![(Turn::ZERO, Bdd::TRUE)];
    for &(plane, turn) in &core.dials {
        for (phase, states) in std::mem::take(&mut classes) {
            let turned = diagrams.and(states, planes[plane.index()]);
            for (phase, part) in [(phase, diagrams.xor(states, turned)), (phase + turn, turned)] {
                match classes.iter_mut().find(|(known, _)| known.is_near(phase)) {
                    Some((_, states)) => *states = diagrams.xor(*states, part),
                    None if part != Bdd::FALSE => classes.push((phase, part)),
                    None => {}
                }
            }
        }
        if classes.len() > MAX_PHASES {
            return None;
        }
    }
    Some(classes)
}

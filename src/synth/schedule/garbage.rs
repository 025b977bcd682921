//! Leaves to the mirror image what nothing needs before it.

use crate::synth::script::{Script, Step};

/// Drops the gates whose results reach no requirement, such as the last restoring of an input.
pub fn remove_dead_gates(script: &mut Script) {
    let mut is_live = vec![false; script.wire_count()];
    script.steps.reverse();
    script.steps.retain(|&(step, _)| match step {
        Step::Take(wire) => std::mem::take(&mut is_live[wire.index()]),
        Step::Release(wire) | Step::Require(wire) => {
            is_live[wire.index()] = true;
            true
        }
        _ => step.spread_liveness(&mut is_live),
    });
    script.steps.reverse();
}

/// Towards the end of a script, wires come free faster than they are taken, and a scratch wire can
/// be left as it is. This drops what clearing it can, last first, within `width` wires.
pub fn skip_last_uncomputes(script: &mut Script, width: usize) {
    // A release saves nothing if only a NOT was needed for it.
    let mut last_write = vec![0; script.wire_count()];
    for &(step, _) in &script.steps {
        match step {
            Step::Cx(_, target) | Step::Toffoli(_, _, target) => {
                last_write[target.index()] = step.cost()
            }
            _ => {}
        }
        step.controls().for_each(|control| last_write[control.index()] = 0);
    }

    let mut is_unread = vec![false; script.wire_count()];
    let (mut later_peak, mut kept) = (0, vec![]);
    let in_use: Vec<_> = script.wires_in_use().map(|(_, in_use)| in_use).collect();
    for (&(step, label), in_use) in script.steps.iter().zip(in_use).rev() {
        match step {
            Step::Release(wire) if later_peak < width && last_write[wire.index()] > 1 => {
                is_unread[wire.index()] = true;
                later_peak += 1;
            }
            // Undoing a flag takes its wires again, and an earlier use must still end clean.
            Step::Take(wire) => {
                is_unread[wire.index()] = false;
                kept.push((step, label));
            }
            Step::Not(target) | Step::Cx(_, target) | Step::Toffoli(_, _, target)
                if is_unread[target.index()] => {}
            _ => {
                step.controls().for_each(|control| is_unread[control.index()] = false);
                kept.push((step, label));
            }
        }
        later_peak = later_peak.max(in_use);
    }
    kept.reverse();
    script.steps = kept;
}

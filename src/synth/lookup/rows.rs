//! Whether some bits spell one of a list of rows. Its size does not depend on how many codes there are.

use itertools::Itertools;

use crate::synth::script::{Script, Step, Wire};

/// Takes the rows in turn, with a wire for each prefix of the current one. Rows that share a prefix
/// share its gates.
pub(super) fn is_one_of(script: &mut Script, bits: &[Wire], rows: &[Vec<bool>]) -> Wire {
    let (found, last) = (script.take(), bits.len() - 1);
    let prefixes = (0..last).map(|_| script.take()).collect_vec();
    let toggle = |script: &mut Script, place: usize, row: &[bool]| {
        let (bit, target) = (bits[place], *prefixes.get(place).unwrap_or(&found));
        let inversion = (!row[place]).then_some(Step::Not(bit));
        let step = match place {
            0 => Step::Cx(bit, target),
            _ => Step::Toffoli(prefixes[place - 1], bit, target),
        };
        [inversion, Some(step), inversion].into_iter().flatten().for_each(|it| script.push(it));
    };
    let mut ready = 0;
    for (index, row) in rows.iter().enumerate() {
        (ready..=last).for_each(|place| toggle(script, place, row));
        let fork =
            rows.get(index + 1).and_then(|next| row.iter().zip(next).position(|(a, b)| a != b));
        ready = fork.map_or(0, |fork| last.min(fork + 1));
        (ready..last).rev().for_each(|place| toggle(script, place, row));
        // A prefix and its sibling add up to their parent.
        match fork.filter(|&fork| fork < last) {
            Some(0) => drop(script.not(prefixes[0])),
            Some(fork) => script.cx(prefixes[fork - 1], prefixes[fork]),
            None => {}
        }
    }
    prefixes.iter().for_each(|&wire| script.push(Step::Release(wire)));
    found
}

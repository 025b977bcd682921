//! Rewrites a script so that each distinct AND is computed once, on a qubit of its own, and stays
//! there.
//!
//! The mirror image can then erase each one by a measurement, so an AND costs 4 T in all. One that is
//! uncomputed early would cost twice that, since the mirror image has to compute it again.
//!
//! A [`trace`] runs the script on XORs of wires, which leaves only its ANDs to be computed, and the
//! [`writer`] gives those wires. Where the qubits do not suffice, the start of the script stays as it
//! is.

mod trace;
mod writer;

use itertools::Itertools;

use self::trace::Trace;
use self::writer::Writer;
use super::conjunction::{self, Conjunction};
use crate::synth::Options;
use crate::synth::script::{Script, Step};

/// The script with as many of its ANDs kept as the qubits allow, and in a shallow circuit with
/// the least depth. `None` if there is no room for any. A phase other than π `needs_spare`.
pub fn keep(conditions: &Script, needs_spare: bool, options: &Options) -> Option<Conjunction> {
    let allowed = options.max_qubits.unwrap_or(usize::MAX);
    let after_requirements =
        conditions.steps.iter().positions(|it| matches!(it.0, Step::Require(_)));
    let cuts = [0].into_iter().chain(after_requirements.map(|place| place + 1)).collect_vec();
    let fitting = |mut joined: Conjunction| {
        if needs_spare && joined.roots.len() > 1 {
            (joined.spare, joined.dedicated) = (Some(joined.script.take()), joined.dedicated + 1);
        }
        (joined.width() <= allowed).then_some(joined)
    };
    let (writer, narrowest) = first_found(cuts.len(), |at| {
        let writer = writer_from(conditions, cuts[at]);
        fitting(writer.write(usize::MAX)).map(|it| (writer, it))
    })?;
    let depths = if options.is_shallow { writer.depths() } else { 0..0 };
    let shallowest = first_found(depths.len(), |at| fitting(writer.write(depths.start + at)));
    Some(shallowest.unwrap_or(narrowest))
}

/// The ANDs that some checks add to an oracle, if all are kept.
pub fn count(conditions: &Script) -> usize {
    writer_from(conditions, 0).and_count()
}

/// The steps before the `cut` stay as they are, on the fewest wires.
fn writer_from(conditions: &Script, cut: usize) -> Writer {
    let mut start = conditions.sequel();
    start.steps = conditions.steps[..cut].to_vec();
    let start = conjunction::narrow(&start, conjunction::least_width(&start));
    let trace = Trace::of(&conditions.steps[cut..], &start);
    Writer::new(start, trace, conditions.settles_inputs())
}

/// The first result among so many attempts, of which the later ones are likelier to succeed.
fn first_found<T>(count: usize, attempt: impl Fn(usize) -> Option<T>) -> Option<T> {
    let (mut open, mut found) = (0..count, None);
    while !open.is_empty() {
        let at = if open.start == 0 { 0 } else { usize::midpoint(open.start, open.end) };
        match attempt(at) {
            Some(result) => (open.end, found) = (at, Some(result)),
            None => open.start = at + 1,
        }
    }
    found
}

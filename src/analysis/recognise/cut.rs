//! Cuts a circuit into the parts of a search, by where the gates of its preparation come again.
//!
//! Gates are compared by their *outline*: a hash that a gate shares with its inverse. Sums of
//! outlines find the same gates in any order.

use std::hash::BuildHasher;
use std::num::Wrapping;
use std::ops::Range;
use std::rc::Rc;

use itertools::{Either, Itertools};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::period::{Loop, repeated_ending};
use crate::analysis::{Expander, FlatGate};
use crate::circuit::Gate;

/// The most cuts that are proposed of each kind, and the most preparations that are tried.
const MAX_CUTS: usize = 16;

/// A longer head is inlined only if the circuit ends with gates that it has near its start.
const LONG_HEAD: usize = 1 << 18;

/// A circuit as a preparation, and then the other four parts so many times.
pub struct Cut {
    gates: Rc<Vec<FlatGate>>,
    /// Where each of the five parts ends.
    ends: [usize; 5],
    pub iterations: u64,
}

/// A cut in which `unprepare` undoes `prepare` gate by gate, and the preparation is the `opening`
/// and then `prepare`, up to a global phase. That much is no guess.
pub struct Mirrored {
    pub cut: Cut,
    /// Gates that are applied once only, such as those on a qubit that kicks the phase back.
    pub opening: Vec<FlatGate>,
}

impl Cut {
    /// The preparation, the oracle, `unprepare`, the core of the diffuser, and `prepare`.
    pub fn parts(&self) -> [&[FlatGate]; 5] {
        let mut start = 0;
        self.ends.map(|end| &self.gates[std::mem::replace(&mut start, end)..end])
    }
}

impl Mirrored {
    pub(super) fn whole(gates: Vec<FlatGate>) -> Self {
        let ends = [gates.len(); 5];
        Self { cut: Cut { gates: Rc::new(gates), ends, iterations: 0 }, opening: Vec::new() }
    }
}

/// The cuts that are mirrored, and the others. The caller has checked the size of the loop's opening.
pub fn propose(
    circuit: &Loop,
    is_observed: &[bool],
    expander: &Expander,
) -> (Vec<Mirrored>, Vec<Cut>) {
    let is_hopeless =
        circuit.times == 0 && circuit.head.len() > LONG_HEAD && !ends_early(circuit.head);
    if is_hopeless || !circuit.tail.is_empty() {
        return Default::default();
    }
    let round = expander.flatten(&circuit.body);
    let mut gates = expander.flatten(circuit.head.iter().copied());
    gates.extend(round.iter().chain(&round).cloned());
    let (gates, rounds_left_out) = (Rc::new(gates), circuit.times.saturating_sub(2));

    // A round may be several iterations. It may also be half of one, if the oracle is like the core.
    let ending = repeated_ending(&gates).into_iter();
    let periods = ending.flat_map(|(period, times)| [(period, times), (2 * period, times / 2)]);
    let repeated = periods.filter_map(|(period, times)| {
        let left_out = rounds_left_out.saturating_mul((round.len() / period) as u64);
        let start = gates.len() - period * times;
        let is_whole = rounds_left_out == 0 || round.len().is_multiple_of(period);
        is_whole.then_some((start..start + period, left_out.saturating_add(times as u64)))
    });
    let starts = (rounds_left_out == 0).then(|| preparation_lengths(&gates, is_observed));
    let single = starts.into_iter().flatten().map(|start| (start..gates.len(), 1));

    let cuts = repeated.chain(single).take(MAX_CUTS);
    let cuts = cuts.flat_map(|(first, iterations)| cuts_of(&gates, first, iterations));
    let (mut mirrored, mut others): (Vec<_>, Vec<_>) = cuts.partition_map(|cut| {
        let [preparation, _, unprepare, _, prepare] = cut.parts();
        let left_of = |done| left_after(done, unprepare, is_observed.len(), expander);
        match left_of(prepare).filter(Vec::is_empty).and_then(|_| left_of(preparation)) {
            Some(opening) => Either::Left(Mirrored { cut, opening }),
            None => Either::Right(cut),
        }
    });
    mirrored.truncate(MAX_CUTS);
    others.truncate(MAX_CUTS);
    (mirrored, others)
}

/// Whether the last few items also stand in the first third, as those of a preparation do.
fn ends_early<T: PartialEq>(items: &[T]) -> bool {
    let last = &items[items.len() - 32..];
    items[..items.len() / 3].windows(last.len()).any(|window| window == last)
}

/// The likeliest lengths of a preparation that one iteration follows. An opening may have gates on
/// single unobserved qubits, so there are also those that take no notice of such gates.
fn preparation_lengths(gates: &[FlatGate], is_observed: &[bool]) -> Vec<usize> {
    let is_aside =
        |gate: &FlatGate| matches!(gate.qubits()[..], [only] if !is_observed[only.index()]);
    common_ends(gates, |_| false).chain(common_ends(gates, is_aside)).unique().collect()
}

/// The lengths for which the start has the outlines of the end. The longest come first, and those
/// with the outlines in the same order before all others: an oracle may well begin as a core ends.
fn common_ends(
    gates: &[FlatGate],
    is_ignored: impl Fn(&FlatGate) -> bool,
) -> impl Iterator<Item = usize> {
    const BASE: Wrapping<u64> = Wrapping(0x9e37_79b9_7f4a_7c15);
    let kept = || gates.iter().enumerate().filter(|(_, gate)| !is_ignored(gate));
    // The ends' sums less each other, and for each end a sum that weighs an outline by its place.
    let ([mut difference, mut start, mut end], mut weight) = ([Wrapping(0); 3], Wrapping(1));
    let mut lengths = Vec::new();
    let pairs = kept().zip(kept().rev()).take_while(|((first, _), (last, _))| 2 * first < *last);
    for ((place, first), (_, last)) in pairs {
        let [first, last] = [first, last].map(|gate| Wrapping(outline(gate)));
        difference += first - last;
        (start, end, weight) = (start + weight * first, BASE * end + last, BASE * weight);
        if difference.0 == 0 {
            let ignored = gates[place + 1..].iter().take_while(|gate| is_ignored(gate)).count();
            lengths.push((start == end, place + 1 + ignored));
        }
    }
    lengths.into_iter().k_largest(MAX_CUTS / 2).map(|(_, length)| length)
}

/// The cuts of the first iteration in which `unprepare` and `prepare` have the same outlines, and
/// those are among the preparation's.
fn cuts_of(gates: &Rc<Vec<FlatGate>>, first: Range<usize>, iterations: u64) -> Vec<Cut> {
    let mut unmatched = FxHashMap::<u64, usize>::default();
    gates[..first.start].iter().for_each(|gate| *unmatched.entry(outline(gate)).or_default() += 1);
    let is_matched = |gate: &&FlatGate| {
        let left = unmatched.entry(outline(gate)).or_default();
        left.checked_sub(1).map(|fewer| *left = fewer).is_some()
    };
    let length = gates[first.clone()].iter().rev().take_while(is_matched).count();
    if length == 0 {
        return Vec::new();
    }
    let mut sums = vec![0_u64];
    for (place, gate) in gates[first.clone()].iter().enumerate() {
        sums.push(sums[place].wrapping_add(outline(gate)));
    }
    let sum_from = |start: usize| sums[start + length].wrapping_sub(sums[start]);
    let prepare = first.len() - length;
    let starts =
        (0..(prepare + 1).saturating_sub(length)).filter(|&at| sum_from(at) == sum_from(prepare));
    let cut = |unprepare: usize| {
        let ends = [0, unprepare, unprepare + length, prepare, first.len()];
        Cut { gates: gates.clone(), ends: ends.map(|end| first.start + end), iterations }
    };
    starts.take(MAX_CUTS).map(cut).collect()
}

/// What is left of the gates that are `done`, if each of `undoing` cancels the last on its qubits.
fn left_after(
    done: &[FlatGate],
    undoing: &[FlatGate],
    width: usize,
    expander: &Expander,
) -> Option<Vec<FlatGate>> {
    let mut wires = vec![Vec::new(); width];
    for (place, gate) in done.iter().enumerate() {
        gate.qubits().iter().for_each(|qubit| wires[qubit.index()].push(place));
    }
    let mut are_inverses = expander.inverse_test();
    for gate in undoing {
        let mut lasts = gate.qubits().into_iter().map(|qubit| wires[qubit.index()].pop());
        let last = lasts.all_equal_value().ok()??;
        are_inverses(&done[last], gate).then_some(())?;
    }
    let left = wires.into_iter().flatten().sorted_unstable().dedup();
    Some(left.map(|place| done[place].clone()).collect())
}

/// A hash of a gate's qubits and of whether it may branch.
fn outline(gate: &FlatGate) -> u64 {
    let hash = match gate {
        FlatGate::Basic(gate) => {
            let branches = matches!(gate, Gate::H(_) | Gate::Rx(..) | Gate::Ry(..) | Gate::U(..));
            FxBuildHasher.hash_one((branches, &gate.qubits()[..]))
        }
        FlatGate::Block(_, qubits) => FxBuildHasher.hash_one((false, &qubits[..])),
    };
    // This hash is nearly linear, so sums of different ones would often agree.
    (hash ^ hash >> 29).wrapping_mul(hash | 1)
}

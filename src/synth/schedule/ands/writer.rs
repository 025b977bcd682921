//! Writes the steps for a trace, within a Toffoli depth.
//!
//! An operand is formed on one of its own wires for the length of its AND, which makes whatever reads
//! those wires next wait for that AND. Where the wait would exceed the depth, the AND reads a copy.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::trace::{Definition, Trace};
use crate::synth::schedule::affine::{Affine, add_product};
use crate::synth::schedule::conjunction::Conjunction;
use crate::synth::script::{CoinControl, Odds, Script, Step, Wire};

pub struct Writer {
    start: Conjunction,
    /// Without the definitions that nothing reads.
    trace: Trace,
    /// For each definition, and each wire of its operands in turn: the most ANDs on a path from a
    /// later reader of that wire, or `None` if there is no such reader.
    later: Vec<SmallVec<[Option<u32>; 4]>>,
    least_depth: usize,
}

/// An operand, on the wires of the script.
struct Operand {
    value: Affine,
    /// As [`Writer::later`], for each of those wires.
    later: SmallVec<[Option<u32>; 4]>,
}

/// A script, and how many layers of Toffolis each of its wires has waited for.
struct Timed {
    script: Script,
    clocks: Vec<usize>,
    depth: usize,
}

impl Writer {
    pub fn new(start: Conjunction, mut trace: Trace, keeps_inputs: bool) -> Self {
        let inputs = if keeps_inputs { start.script.inputs } else { 0 };
        let (mut heights, mut later) = (vec![None; trace.wire_count], vec![]);
        let kept = (0..inputs).map(Wire::new).chain(trace.roots.iter().copied());
        kept.for_each(|wire| heights[wire.index()] = Some(0));
        trace.definitions.reverse();
        trace.definitions.retain(|(wire, definition, _)| {
            let Some(after) = heights[wire.index()] else { return false };
            let read = || definition.operands().iter().flat_map(|operand| &operand.wires);
            later.push(read().map(|wire| heights[wire.index()]).collect());
            let height = Some(after + definition.depth() as u32);
            read().for_each(|wire| heights[wire.index()] = heights[wire.index()].max(height));
            true
        });
        trace.definitions.reverse();
        later.reverse();
        let least_depth = heights.into_iter().flatten().max().unwrap_or(0) as usize;
        Self { start, trace, later, least_depth }
    }

    /// With those that it would take to join its roots to other checks.
    pub fn and_count(&self) -> usize {
        let own: usize = self.trace.definitions.iter().map(|(_, it, _)| it.depth()).sum();
        own + self.trace.roots.len()
    }

    /// From the least depth there can be, to one that needs no copy.
    pub fn depths(&self) -> Range<usize> {
        self.least_depth..self.trace.definitions.len() + 1
    }

    pub fn write(&self, depth: usize) -> Conjunction {
        let script = self.start.script.clone();
        let mut timed = Timed { clocks: vec![0; script.wire_count()], script, depth };
        let mut homes = (0..self.trace.wire_count).map(Wire::new).collect_vec();
        for ((wire, definition, label), later) in self.trace.definitions.iter().zip(&self.later) {
            timed.script.label = *label;
            let mut later = later.iter().copied();
            let mut operand = |value: &Affine| Operand {
                value: Affine {
                    wires: value.wires.iter().map(|wire| homes[wire.index()]).collect(),
                    constant: value.constant,
                },
                later: later.by_ref().take(value.wires.len()).collect(),
            };
            match definition {
                Definition::Xor(value) => homes[wire.index()] = timed.xor(&operand(value)),
                Definition::And(pair) => {
                    homes[wire.index()] = timed.and(pair.each_ref().map(operand))
                }
                Definition::Flip(value) => timed.add(&operand(value).value, *wire),
                Definition::Coin(control, odds) => {
                    let control = control.as_ref().map(|it| operand(it).value);
                    timed.coin(control.as_ref(), *wire, *odds);
                }
            }
        }
        Conjunction {
            roots: self.trace.roots.iter().map(|root| homes[root.index()]).collect(),
            results: self.trace.results.iter().map(|&(id, at)| (id, homes[at.index()])).collect(),
            dedicated: timed.script.wire_count() - self.start.script.wire_count(),
            spare: None,
            script: timed.script,
        }
    }
}

impl Timed {
    /// A wire that holds the operand: one of its own if nothing reads that again.
    fn xor(&mut self, operand: &Operand) -> Wire {
        let Operand { value, later } = operand;
        let unread = value.wires.iter().zip(later).filter(|(_, later)| later.is_none());
        match unread.map(|(&wire, _)| wire).max() {
            Some(wire) if self.can_wait(operand, self.clocks[wire.index()]) => {
                self.add(value, wire);
                wire
            }
            _ => self.copy(value),
        }
    }

    fn and(&mut self, operands: [Operand; 2]) -> Wire {
        let end = 1 + self.latest(operands.iter().flat_map(|operand| &operand.value.wires));
        let factors = operands.map(|operand| match self.can_wait(&operand, end) {
            true => operand.value,
            false => Affine::of(self.copy(&operand.value)),
        });
        let target = self.take();
        add_product(&mut self.script, &factors, target, |&wire| Reverse(wire));
        let touched = factors.iter().flat_map(|factor| &factor.wires).chain([&target]);
        touched.for_each(|wire| self.clocks[wire.index()] = end);
        target
    }

    fn coin(&mut self, control: Option<&Affine>, target: Wire, odds: Odds) {
        let step = |control| Step::Coin(control, target, odds);
        let Some(control) = control else { return self.script.push(step(CoinControl::Always)) };
        let wire = *control.wires.iter().max().expect("a control is no constant");
        self.add(control, wire);
        self.script.push(step(CoinControl::If(wire)));
        self.synchronise(wire, target);
        self.add(control, wire);
    }

    /// Whether the later readers of an operand's wires can start after so many layers.
    fn can_wait(&self, operand: &Operand, layers: usize) -> bool {
        operand.later.iter().flatten().all(|&after| layers + after as usize <= self.depth)
    }

    fn copy(&mut self, value: &Affine) -> Wire {
        let wire = self.take();
        self.add(value, wire);
        wire
    }

    /// As [`Affine::add_onto`]. The earliest wires go first, so that they wait for no later one.
    fn add(&mut self, value: &Affine, target: Wire) {
        let mut value = value.clone();
        value.wires.sort_by_key(|wire| self.clocks[wire.index()]);
        value.add_onto(&mut self.script, target);
        value.wires.iter().for_each(|&wire| self.synchronise(wire, target));
    }

    fn synchronise(&mut self, a: Wire, b: Wire) {
        let later = self.latest([&a, &b].into_iter());
        (self.clocks[a.index()], self.clocks[b.index()]) = (later, later);
    }

    fn latest<'a>(&self, wires: impl Iterator<Item = &'a Wire>) -> usize {
        wires.map(|wire| self.clocks[wire.index()]).max().unwrap_or(0)
    }

    fn take(&mut self) -> Wire {
        self.clocks.push(0);
        self.script.take()
    }
}

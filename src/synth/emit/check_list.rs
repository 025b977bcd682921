//! Where each check is in the oracle's gates, and what it finds on a board.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::marker::Marker;
use crate::circuit::resources::{self, Cost};
use crate::circuit::{Gate, Qubit};
use crate::synth::script::{CheckId, Label, Stage, Subject};

/// A check, as it is in the computing half of an oracle.
#[derive(Clone, Debug)]
pub struct PlacedCheck {
    pub subject: Subject,
    pub stage: Stage,
    /// Its own gates, as places in [`Marker::compute`]. A lookup that it shares is in none.
    pub spans: Vec<Range<usize>>,
    /// It passes if each of these finds a 1.
    pub readings: Vec<Reading>,
    /// Whether it takes for granted that the cells of each line differ.
    pub presumes_lines: bool,
}

/// A look at a qubit, once so many gates have run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub place: usize,
    pub qubit: Qubit,
}

/// The checks of an oracle, each at the place of its [`CheckId`].
#[derive(Clone, Debug, Default)]
pub struct CheckList(Vec<PlacedCheck>);

impl PlacedCheck {
    pub fn gates<'a>(&'a self, oracle: &'a Marker) -> impl Iterator<Item = &'a Gate> {
        self.spans.iter().flat_map(|span| &oracle.compute[span.clone()]).map(|(gate, _)| gate)
    }

    /// The qubits that its gates and readings touch, in order.
    pub fn qubits(&self, oracle: &Marker) -> Vec<Qubit> {
        let read = self.readings.iter().map(|reading| reading.qubit);
        self.gates(oracle).flat_map(Gate::qubits).chain(read).sorted().dedup().collect()
    }

    /// What its own gates cost, with those that undo them.
    pub fn cost(&self, oracle: &Marker) -> Cost {
        let gates = self.gates(oracle).cloned().collect_vec();
        resources::of_gates(&[gates.clone(), crate::circuit::mirror(&gates).collect()].concat())
    }
}

impl CheckList {
    pub fn iter(&self) -> std::slice::Iter<'_, PlacedCheck> {
        self.0.iter()
    }

    pub fn get(&self, id: CheckId) -> &PlacedCheck {
        &self.0[id.index()]
    }

    /// Runs the oracle's computing half on a candidate, and says which checks pass.
    ///
    /// A wire that has passed its check may be reused as scratch, so one that fails is set to 1
    /// after it is read. A check that presumes the lines has no result if another has failed.
    pub fn run(&self, oracle: &Marker, width: usize, candidate: &[bool]) -> Vec<Option<bool>> {
        let mut bits = candidate.iter().copied().pad_using(width, |_| false).collect_vec();
        let readings = self.0.iter().enumerate();
        let readings =
            readings.flat_map(|(id, check)| check.readings.iter().map(move |it| (id, it)));
        let (mut passes, mut done) = (vec![true; self.0.len()], 0);
        for (id, reading) in readings.sorted_by_key(|(_, reading)| reading.place) {
            for (gate, _) in &oracle.compute[done..reading.place] {
                let mut controls = gate.qubits();
                let target = controls.pop().expect("a gate has a qubit");
                bits[target.index()] ^= controls.iter().all(|control| bits[control.index()]);
            }
            done = reading.place;
            passes[id] &= std::mem::replace(&mut bits[reading.qubit.index()], true);
        }
        let results = || self.0.iter().zip(&passes);
        let is_presumed = results().all(|(check, &passes)| passes || check.presumes_lines);
        results().map(|(check, &it)| (is_presumed || !check.presumes_lines).then_some(it)).collect()
    }

    /// What to say before each run of gates in the oracle, given the names of the constraints.
    pub fn comments(
        &self,
        oracle: &Marker,
        gates: usize,
        names: &[String],
    ) -> Vec<(usize, String)> {
        let say = |label: Label| match (label.check, label.stage) {
            (Some(id), _) => self.get(id).subject.name(names),
            (None, Stage::Conjunction) => "the AND of the checks".into(),
            (None, _) => "a lookup that several checks share".into(),
        };
        // A check may need no gate of its own, and then interrupts whatever is going on.
        let gateless = self.0.iter().filter(|check| check.spans.is_empty());
        let gateless =
            gateless.filter_map(|it| Some((it.readings.first()?.place, it.subject.name(names))));
        let mut comments = gateless.collect_vec();
        let breaks: FxHashSet<usize> = comments.iter().map(|(place, _)| *place).collect();
        let runs = oracle.compute.iter().map(|(_, label)| *label).enumerate();
        let runs = runs.dedup_by(|a, b| a.1 == b.1 && !breaks.contains(&b.0));
        comments.extend(runs.map(|(place, label)| (place, say(label))));
        let computed = oracle.compute.len();
        comments.push((computed, "the phase, where every check has passed".into()));
        comments.push((gates - computed, "the mirror image, which clears the ancillas".into()));
        comments.sort_by_key(|(place, _)| *place);
        comments
    }

    /// Adds a check, and returns the label for its steps.
    pub(in crate::synth) fn add(
        &mut self,
        stage: Stage,
        subject: Subject,
        presumes_lines: bool,
    ) -> Label {
        let id = CheckId::new(self.0.len());
        self.0.push(PlacedCheck {
            subject,
            stage,
            spans: vec![],
            readings: vec![],
            presumes_lines,
        });
        Label { stage, check: Some(id) }
    }

    pub(super) fn place(&mut self, oracle: &Marker, readings: Vec<(CheckId, Reading)>) {
        readings.into_iter().for_each(|(id, reading)| self.0[id.index()].readings.push(reading));
        let mut start = 0;
        for run in oracle.compute.chunk_by(|a, b| a.1.check == b.1.check) {
            if let Some(id) = run[0].1.check {
                self.0[id.index()].spans.push(start..start + run.len());
            }
            start += run.len();
        }
    }
}

//! Computes the signals of many checks at once, and applies each check when its signals are whole.
//! One that presumes the lines waits for its turn.
//!
//! The sweep takes the checks in order. When it visits a register for one of them, the same walk
//! feeds every signal within a window of checks. With a window over all, each register is visited
//! once, which takes the fewest gates. A smaller one keeps fewer signals open.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Label;
use super::checks::Check;
use super::lookup::{Output, Terms, TrieNodeId};
use super::script::{Script, Wire};
use super::space::Space;
use crate::index::index_type;
use crate::model::GroupId;
use crate::{Result, Watch};

index_type! {
    /// A place in the sweep's checks.
    SweptId
}

/// A signal that is being computed.
struct Accumulator {
    constant: bool,
    /// Search wires that it still lacks. They can be read at any time, so they wait until the
    /// signal needs a wire anyway.
    bits: Vec<Wire>,
    wire: Option<Wire>,
}

/// The trie nodes that one signal needs from one register.
struct NodeRequest {
    check: SweptId,
    signal: usize,
    nodes: Vec<TrieNodeId>,
}

struct OpenCheck {
    /// `None` once the check has been applied.
    signals: Option<Vec<Accumulator>>,
    /// The registers that have yet to feed it.
    lacking: Vec<GroupId>,
}

struct Sweep<'a, Emit> {
    script: &'a mut Script,
    space: &'a Space<'a>,
    checks: &'a [&'a Check],
    progress: Vec<OpenCheck>,
    /// For each register, in order of their checks.
    requests: FxHashMap<GroupId, Vec<NodeRequest>>,
    /// For each search wire, how many signals lack it.
    readers: FxHashMap<Wire, usize>,
    emit: Emit,
}

/// Calls `emit` with wires that all hold 1 exactly if the checks pass. It overwrites search wires
/// that it no longer needs.
pub fn sweep(
    script: &mut Script,
    space: &Space,
    checks: &[&Check],
    window: usize,
    watch: &dyn Watch,
    emit: impl FnMut(&mut Script, Wire),
) -> Result<()> {
    let (progress, requests, readers) = Default::default();
    let mut sweep = Sweep { script, space, checks, progress, requests, readers, emit };
    let ids = (0..checks.len()).map(SweptId::new);
    for id in ids.clone() {
        watch.checkpoint()?;
        sweep.enlist(id);
    }
    for id in ids {
        while let Some(&group) = sweep.progress[id.index()].lacking.first() {
            sweep.script.checkpoint(watch)?;
            sweep.visit(group, id.index().saturating_add(window));
        }
        sweep.apply(id);
    }
    Ok(())
}

impl<Emit: FnMut(&mut Script, Wire)> Sweep<'_, Emit> {
    fn enlist(&mut self, check: SweptId) {
        let (mut signals, mut lacking) = (vec![], vec![]);
        for (index, signal) in self.checks[check.index()].signals.iter().enumerate() {
            let mut accumulator =
                Accumulator { constant: signal.constant, bits: vec![], wire: None };
            for (group, table) in &signal.parts {
                let register = self.space.register(*group);
                let (terms, wires) = (Terms::new(&register.trie, table), register.wires());
                accumulator.constant ^= terms.constant;
                accumulator.bits.extend(terms.input_bits().map(|bit| wires[bit]));
                if !terms.nodes.is_empty() {
                    let request = NodeRequest { check, signal: index, nodes: terms.nodes };
                    self.requests.entry(*group).or_default().push(request);
                    lacking.push(*group);
                }
            }
            accumulator.bits.iter().for_each(|&bit| *self.readers.entry(bit).or_default() += 1);
            signals.push(accumulator);
        }
        let lacking = lacking.into_iter().sorted().dedup().collect();
        self.progress.push(OpenCheck { signals: Some(signals), lacking });
    }

    /// Serves a register's requests from the checks before `horizon`.
    fn visit(&mut self, group: GroupId, horizon: usize) {
        let waiting = self.requests.get_mut(&group).expect("a check lacks this register");
        let count = waiting.partition_point(|request| request.check.index() < horizon);
        let (mut served, mut outputs) = (vec![], vec![]);
        for NodeRequest { check, signal, nodes } in waiting.drain(..count).collect_vec() {
            outputs.push(Output { nodes, wire: self.find_wire(check, signal) });
            served.push((check, signal));
        }
        self.requests.retain(|_, waiting| !waiting.is_empty());

        let register = self.space.register(group);
        let labels = served.iter().map(|(check, _)| self.checks[check.index()].label);
        let first = self.checks[served[0].0.index()].label;
        self.script.label = labels.clone().all_equal_value().unwrap_or(first.stage.into());
        let start = self.script.steps.len();
        let wires = self.script.lookup(&register.trie, &register.wires(), &outputs);
        // The walk is shared, but a gate that feeds one check's wire is its own.
        let owners: FxHashMap<Wire, Label> = wires.iter().copied().zip(labels).collect();
        for (step, label) in &mut self.script.steps[start..] {
            *label = *step.target().and_then(|wire| owners.get(&wire)).unwrap_or(label);
        }
        for (&(check, signal), wire) in served.iter().zip(wires) {
            self.add_bits(check, signal, wire);
        }
        for check in served.into_iter().map(|(check, _)| check).dedup() {
            let lacking = &mut self.progress[check.index()].lacking;
            lacking.retain(|&other| other != group);
            if lacking.is_empty() && !self.checks[check.index()].predicate.presumes_lines() {
                self.apply(check);
            }
        }
    }

    fn accumulator(&mut self, check: SweptId, signal: usize) -> &mut Accumulator {
        &mut self.progress[check.index()].signals.as_mut().expect("the check is open")[signal]
    }

    /// The signal's wire, or else one of its bits that nothing else will read.
    fn find_wire(&mut self, check: SweptId, signal: usize) -> Option<Wire> {
        let Accumulator { wire: None, bits, .. } = self.accumulator(check, signal) else {
            return self.accumulator(check, signal).wire;
        };
        let is_spare = |bit: &Wire, sweep: &Self| {
            sweep.readers[bit] == 1 && !sweep.requests.contains_key(&sweep.space.owner(*bit))
        };
        bits.clone().into_iter().find(|bit| is_spare(bit, self))
    }

    /// Settles the signal on `wire`, and adds the search wires that it lacks.
    fn add_bits(&mut self, check: SweptId, signal: usize, wire: Wire) {
        self.script.label = self.checks[check.index()].label;
        let accumulator = self.accumulator(check, signal);
        accumulator.wire = Some(wire);
        for bit in std::mem::take(&mut accumulator.bits) {
            self.readers.entry(bit).and_modify(|readers| *readers -= 1);
            if bit != wire {
                self.script.cx(bit, wire);
            }
        }
    }

    fn apply(&mut self, id: SweptId) {
        let Some(count) = self.progress[id.index()].signals.as_ref().map(Vec::len) else { return };
        let check = self.checks[id.index()];
        self.script.label = check.label;
        let whole = |signal| {
            let wire = self.find_wire(id, signal).unwrap_or_else(|| self.script.take());
            self.add_bits(id, signal, wire);
            if self.accumulator(id, signal).constant { self.script.not(wire) } else { wire }
        };
        let wires = (0..count).map(whole).collect_vec();
        self.progress[id.index()].signals = None;
        for condition in check.predicate.conditions(self.script, &wires) {
            (self.emit)(self.script, condition);
        }
    }
}

//! Computes checks one at a time, each from a few registers that it leaves as it found them.
//!
//! A check either leaves its garbage for the mirror image to clear, or pays to uncompute it at
//! once. An allowance of wires goes first to lookups that several checks share, and then to the
//! garbage that would cost most to uncompute.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Stage;
use super::checks::{Check, Predicate};
use super::lookup::{Output, Terms};
use super::script::{Script, Wire};
use super::signal::Part;
use super::space::Space;
use super::xag::{Affine, XagWriter};
use crate::{Result, Watch};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Garbage {
    Kept,
    Uncomputed,
}

pub struct LocalChecks<'a> {
    space: &'a Space<'a>,
    checks: Vec<Check>,
    /// The functions that take a lookup and that several checks read, the most read first.
    shared: Vec<Part>,
}

/// What keeping a check's garbage takes, and saves.
struct Trade {
    wires: usize,
    saved_cx: usize,
}

struct CheckWriter<'a> {
    space: &'a Space<'a>,
    /// The functions that stay on wires throughout.
    shared: FxHashMap<&'a Part, Affine>,
    last_reads: Vec<usize>,
}

/// What a check costs by itself, with each wire of garbage counted as two CX.
pub fn price(space: &Space, check: &Check) -> usize {
    let script = CheckWriter::new(space).trial(check, Garbage::Kept);
    script.cost() + 2 * script.garbage()
}

impl<'a> LocalChecks<'a> {
    pub fn new(space: &'a Space, checks: Vec<Check>) -> Self {
        let reads = checks.iter().flat_map(|check| check.parts().unique()).collect_vec();
        let readers = reads.iter().copied().counts();
        let shared = reads.iter().copied().unique().filter(|part| readers[part] > 1);
        let shared = shared.filter(|part| !terms(space, part).nodes.is_empty());
        let shared = shared.sorted_by_key(|part| Reverse(readers[part])).cloned().collect();
        Self { space, checks, shared }
    }

    /// Three wires for every two search qubits, so that the width follows the variables and not
    /// the constraints. A check that needs more while it runs may as well keep them.
    pub fn default_allowance(&self, watch: &dyn Watch) -> Result<usize> {
        let writer = CheckWriter::new(self.space);
        self.checks.iter().try_fold(0, |most, check| {
            watch.checkpoint()?;
            let garbage = writer.trial(check, Garbage::Kept).garbage();
            Ok(garbage.max(most).max(self.space.width() * 3 / 2))
        })
    }

    /// Requires every check, and leaves at most `allowance` more wires in use.
    pub fn require(&self, script: &mut Script, allowance: usize, watch: &dyn Watch) -> Result<()> {
        let mut writer = CheckWriter::new(self.space);
        let shared = self.shared.iter().take(allowance).collect_vec();
        script.label = Stage::Constraints.into();
        writer.shared = writer.look_up(script, &shared);

        let order = self.order(&writer, allowance - shared.len(), watch)?;
        writer.last_reads = vec![0; self.space.width()];
        for (turn, (check, _)) in order.iter().enumerate() {
            let wires = check.parts().flat_map(|(group, _)| self.space.register(*group).wires());
            wires.for_each(|wire| writer.last_reads[wire.index()] = turn);
        }
        for (check, garbage) in order {
            script.checkpoint(watch)?;
            writer.require(script, check, garbage);
        }
        Ok(())
    }

    /// As [`require`](Self::require) without an allowance, and with a flag for every check.
    pub fn require_flags(&self, script: &mut Script, watch: &dyn Watch) -> Result<()> {
        let writer = CheckWriter::new(self.space);
        for check in &self.checks {
            script.checkpoint(watch)?;
            writer.require(script, check, Garbage::Uncomputed);
        }
        Ok(())
    }

    /// The checks that leave garbage go last, so that the others have its wires to work with.
    fn order(
        &self,
        writer: &CheckWriter,
        mut allowance: usize,
        watch: &dyn Watch,
    ) -> Result<Vec<(&Check, Garbage)>> {
        let trade = |check| watch.checkpoint().map(|()| writer.trade(check));
        let trades: Vec<_> = self.checks.iter().map(trade).try_collect()?;
        let mut fates = vec![Garbage::Uncomputed; trades.len()];
        let gain = |&at: &usize| Reverse(16 * trades[at].saved_cx / trades[at].wires.max(1));
        for at in (0..trades.len()).rev().sorted_by_key(gain) {
            if let Some(rest) = allowance.checked_sub(trades[at].wires) {
                (allowance, fates[at]) = (rest, Garbage::Kept);
            }
        }
        let leaves_garbage = |&at: &usize| fates[at] == Garbage::Kept && trades[at].wires > 0;
        let order = (0..trades.len()).sorted_by_key(leaves_garbage);
        Ok(order.map(|at| (&self.checks[at], fates[at])).collect())
    }
}

impl<'a> CheckWriter<'a> {
    fn new(space: &'a Space) -> Self {
        Self { space, shared: FxHashMap::default(), last_reads: vec![] }
    }

    fn trial(&self, check: &Check, garbage: Garbage) -> Script {
        let shared = self.shared.values().flat_map(|held| &held.wires).map(|wire| wire.index() + 1);
        let mut script = Script::new(shared.fold(self.space.width(), usize::max), Stage::Ranges);
        self.require(&mut script, check, garbage);
        script
    }

    fn trade(&self, check: &Check) -> Trade {
        let [kept, uncomputed] =
            [Garbage::Kept, Garbage::Uncomputed].map(|it| self.trial(check, it));
        Trade { wires: kept.garbage(), saved_cx: uncomputed.cost().saturating_sub(kept.cost()) }
    }

    fn require(&self, script: &mut Script, check: &Check, garbage: Garbage) {
        let predicate = &check.predicate;
        script.label = check.label;
        if garbage == Garbage::Kept && !matches!(predicate, Predicate::Never(_)) {
            let first_own = script.wire_count();
            let signals = self.signals(script, check);
            let may_use = |held: &Affine| {
                held.wires[0].index() >= first_own || !(predicate.overwrites() || held.constant)
            };
            let wires = put_on_wires(script, &signals, may_use);
            predicate.conditions(script, &wires).into_iter().for_each(|wire| script.require(wire));
            return;
        }
        let (passes, start) = (script.take(), script.steps.len());
        let signals = self.signals(script, check);
        if let Predicate::Never(violation) = predicate {
            let lookups = start..script.steps.len();
            let mut writer = XagWriter::new(script, &signals, &self.last_reads);
            writer.add(violation, passes);
            if garbage == Garbage::Uncomputed {
                writer.uncompute();
                script.uncompute(lookups);
            }
            script.not(passes);
        } else {
            let wires = put_on_wires(script, &signals, |_| true);
            let conditions = predicate.conditions(script, &wires);
            script.flip_and_uncompute(passes, conditions, start);
        }
        script.require(passes);
    }

    /// The check's signals, after the lookups that they need.
    fn signals(&self, script: &mut Script, check: &Check) -> Vec<Affine> {
        let own = check.parts().filter(|part| !self.shared.contains_key(part));
        let own = self.look_up(script, &own.unique().collect_vec());
        let signals = check.signals.iter().map(|signal| {
            let mut sum = Affine { constant: signal.constant, ..Affine::default() };
            signal
                .parts
                .iter()
                .for_each(|it| sum.add(own.get(it).unwrap_or_else(|| &self.shared[it])));
            sum
        });
        signals.collect()
    }

    /// Brings each function that is no XOR of search wires onto a wire, with one walk a register.
    fn look_up<'p>(&self, script: &mut Script, parts: &[&'p Part]) -> FxHashMap<&'p Part, Affine> {
        let mut held = FxHashMap::default();
        let by_group = parts.iter().copied().sorted_by_key(|(group, _)| *group);
        for (group, parts) in &by_group.chunk_by(|(group, _)| *group) {
            let register = self.space.register(group);
            let (inputs, mut outputs, mut waiting) = (register.wires(), vec![], vec![]);
            for part in parts {
                let terms = terms(self.space, part);
                let wires = terms.input_bits().map(|bit| inputs[bit]).collect();
                let linear = Affine { constant: terms.constant, wires };
                if terms.nodes.is_empty() {
                    held.insert(part, linear);
                } else {
                    outputs.push(Output { nodes: terms.nodes, wire: None });
                    waiting.push((part, linear));
                }
            }
            if !outputs.is_empty() {
                let wires = script.lookup(&register.trie, &inputs, &outputs);
                for ((part, linear), wire) in waiting.into_iter().zip(wires) {
                    script.add_affine(&linear, wire);
                    held.insert(part, Affine::of(wire));
                }
            }
        }
        held
    }
}

fn terms(space: &Space, (group, function): &Part) -> Terms {
    Terms::new(&space.register(*group).trie, function)
}

/// A wire for each signal: its only wire, if no other signal reads that and `may_use` agrees, and
/// otherwise a copy.
fn put_on_wires(
    script: &mut Script,
    signals: &[Affine],
    may_use: impl Fn(&Affine) -> bool,
) -> Vec<Wire> {
    let readers = signals.iter().flat_map(|signal| &signal.wires).counts();
    let put = |signal: &Affine| {
        let wire = match signal.wires[..] {
            [only] if readers[&only] == 1 && may_use(signal) => only,
            _ => script.take(),
        };
        script.add_affine(signal, wire);
        wire
    };
    signals.iter().map(put).collect()
}

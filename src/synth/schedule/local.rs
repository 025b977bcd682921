//! Computes checks one at a time, each from a few registers that it leaves as it found them.
//!
//! A check either leaves its garbage for the mirror image to clear, or pays to uncompute it at
//! once. An allowance of wires goes first to lookups that several checks share, and then to the
//! garbage that would cost most to uncompute.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::affine::Affine;
use super::ands;
use super::check::{Check, LeafValues};
use super::signal_writer::WriteOptions;
use crate::synth::Level;
use crate::synth::network::{Network, Node, Signal};
use crate::synth::script::{Script, Stage, Subject, Wire};
use crate::synth::space::{GroupFunction, Space};
use crate::{Result, Watch};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Garbage {
    Kept,
    Uncomputed,
    /// Uncomputed, and sums go through running totals, so many bits at a time.
    Batched(usize),
}

pub struct LocalChecks<'a> {
    space: &'a Space<'a>,
    network: &'a Network,
    checks: &'a [Check],
    /// The functions that take a lookup and that several checks read, the most read first.
    shared: Vec<&'a GroupFunction>,
}

/// What keeping a check's garbage takes, and saves.
struct Trade {
    wires: usize,
    saved_cx: usize,
}

struct CheckWriter<'a> {
    space: &'a Space<'a>,
    network: &'a Network,
    level: Level,
    /// The functions that stay on wires throughout.
    shared: FxHashMap<&'a GroupFunction, Affine>,
    last_reads: Vec<usize>,
}

/// What a check costs by itself: in ANDs, or in CX with each wire of garbage counted as two.
pub fn price_alone(space: &Space, network: &Network, passes: Signal) -> usize {
    let check = Check::new(passes, Stage::Constraints, Subject::default());
    let script = CheckWriter::new(space, network, Level::Optimised).trial(&check, Garbage::Kept);
    if space.is_priced_in_ands {
        ands::count(&script)
    } else {
        script.cost() + 2 * script.garbage()
    }
}

/// Requires each check in turn, with nothing shared.
pub fn require_each(
    script: &mut Script,
    (space, network): (&Space, &Network),
    checks: &[Check],
    (level, garbage): (Level, Garbage),
    watch: &dyn Watch,
) -> Result<()> {
    let writer = CheckWriter::new(space, network, level);
    checks.iter().try_for_each(|check| {
        writer.require(script, check, garbage);
        script.checkpoint(watch)
    })
}

impl<'a> LocalChecks<'a> {
    pub fn new(space: &'a Space, network: &'a Network, checks: &'a [Check]) -> Self {
        let reads = checks.iter().flat_map(|check| functions(network, check)).collect_vec();
        let readers = reads.iter().copied().counts();
        let shared = reads.iter().copied().unique().filter(|part| readers[part] > 1);
        let shared = shared.filter(|part| !space.terms(part).nodes.is_empty());
        let shared = shared.sorted_by_key(|part| Reverse(readers[part])).collect();
        Self { space, network, checks, shared }
    }

    fn writer(&self) -> CheckWriter<'a> {
        CheckWriter::new(self.space, self.network, Level::Optimised)
    }

    /// Three wires for every two search qubits, so that the width follows the variables and not
    /// the constraints. A check that needs more while it runs may as well keep them.
    pub fn default_allowance(&self, watch: &dyn Watch) -> Result<usize> {
        let writer = self.writer();
        self.checks.iter().try_fold(0, |most, check| {
            watch.checkpoint()?;
            let garbage = writer.trial(check, Garbage::Kept).garbage();
            Ok(garbage.max(most).max(self.space.width() * 3 / 2))
        })
    }

    /// Requires every check, and leaves at most `allowance` more wires in use. What is not kept is
    /// `cleared` in this way.
    pub fn require(
        &self,
        script: &mut Script,
        allowance: usize,
        cleared: Garbage,
        watch: &dyn Watch,
    ) -> Result<()> {
        let mut writer = self.writer();
        let shared = &self.shared[..allowance.min(self.shared.len())];
        script.label = Stage::Constraints.into();
        writer.shared = writer.look_up(script, shared);

        let order = self.order(&writer, allowance - shared.len(), watch)?;
        writer.last_reads = vec![0; self.space.width()];
        for (turn, (check, _)) in order.iter().enumerate() {
            let wires = functions(self.network, check).flat_map(|(id, _)| self.space.wires(*id));
            wires.for_each(|wire| writer.last_reads[wire.index()] = turn);
        }
        for (check, garbage) in order {
            script.checkpoint(watch)?;
            writer.require(script, check, if garbage == Garbage::Kept { garbage } else { cleared });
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
    fn new(space: &'a Space, network: &'a Network, level: Level) -> Self {
        Self { space, network, level, shared: FxHashMap::default(), last_reads: vec![] }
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
        if let Garbage::Batched(batch) = garbage
            && !check.sums.is_empty()
        {
            let whole = self.trial(check, Garbage::Uncomputed);
            let mut batched = Script::new(whole.inputs, Stage::Ranges);
            check.require_by_totals(&mut batched, self.space, self.level, batch);
            if batched.width() < whole.width() {
                return check.require_by_totals(script, self.space, self.level, batch);
            }
        }
        let options = WriteOptions { last_reads: &self.last_reads, ..WriteOptions::at(self.level) };
        script.label = check.label;
        let flag = (garbage != Garbage::Kept).then(|| (script.take(), script.steps.len()));
        let first_own = script.wire_count();
        let leaves = self.leaves(script, check);
        match flag {
            Some(flag) => check.require_by_flag(script, self.network, options, leaves, flag),
            None => {
                let own = (first_own..script.wire_count()).map(Wire::new);
                check.require_directly(script, self.network, options, leaves, own);
            }
        }
    }

    /// The check's leaves, after the lookups that they need.
    fn leaves(&self, script: &mut Script, check: &Check) -> LeafValues {
        let own = functions(self.network, check).filter(|part| !self.shared.contains_key(part));
        let own = self.look_up(script, &own.collect_vec());
        let value = |leaf| match self.network.node(leaf) {
            Node::Wire(wire) => Affine::of(*wire),
            Node::Parity(parity) => parity.parts.iter().fold(Affine::default(), |mut sum, part| {
                sum.add(own.get(part).unwrap_or_else(|| &self.shared[part]));
                sum
            }),
            _ => unreachable!("a leaf is a wire or a parity"),
        };
        self.network.leaves(check.passes).into_iter().map(|leaf| (leaf, value(leaf))).collect()
    }

    /// Brings each function that is no XOR of search wires onto a wire, with one walk a register.
    fn look_up(
        &self,
        script: &mut Script,
        functions: &[&'a GroupFunction],
    ) -> FxHashMap<&'a GroupFunction, Affine> {
        let mut held = FxHashMap::default();
        let by_group = functions.iter().copied().sorted_by_key(|(group, _)| *group);
        for (group, functions) in &by_group.chunk_by(|(group, _)| *group) {
            let (register, mut outputs, mut waiting) = (self.space.register(group), vec![], vec![]);
            for function in functions {
                let terms = self.space.terms(function);
                if terms.nodes.is_empty() {
                    let wires = terms.input_bits().map(|bit| register.wires[bit]).collect();
                    held.insert(function, Affine { constant: terms.constant, wires });
                } else {
                    outputs.push((terms, None));
                    waiting.push(function);
                }
            }
            if !outputs.is_empty() {
                let wires = script.look_up(&register.trie, &register.wires, &outputs);
                held.extend(waiting.into_iter().zip(wires.into_iter().map(Affine::of)));
            }
        }
        held
    }
}

/// The distinct functions of single groups that a check reads.
fn functions<'a>(
    network: &'a Network,
    check: &Check,
) -> impl Iterator<Item = &'a GroupFunction> + use<'a> {
    network.parities_under(check.passes).flat_map(|(_, parity)| &parity.parts).unique()
}

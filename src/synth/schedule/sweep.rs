//! Looks up the parities of many checks at once, and applies each check when its own are whole.
//! One that presumes the lines waits for its turn.
//!
//! The sweep takes the checks in order. When it visits a register for one of them, the same walk
//! feeds every parity within a window of checks. With a window over all, each register is visited
//! once, which takes the fewest gates. A smaller one keeps fewer parities open.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::affine::Affine;
use super::ands;
use super::check::{Check, LeafValues};
use super::signal_writer::WriteOptions;
use crate::index::index_type;
use crate::model::GroupId;
use crate::synth::Level;
use crate::synth::lookup::{Output, TrieNodeId};
use crate::synth::network::{Network, NodeId};
use crate::synth::script::{Label, Script, Stage, Wire};
use crate::synth::space::Space;
use crate::{Result, Watch};

index_type! {
    /// A place in the sweep's checks.
    SweptId
}

/// A parity that is being computed.
struct Accumulator {
    leaf: NodeId,
    constant: bool,
    /// Search wires that it still lacks. They can be read at any time, so they wait until the
    /// parity needs a wire anyway.
    bits: Vec<Wire>,
    wire: Option<Wire>,
}

/// The trie nodes that one parity needs from one register.
struct NodeRequest {
    check: SweptId,
    parity: usize,
    nodes: Vec<TrieNodeId>,
}

struct OpenCheck {
    /// `None` once the check has been applied.
    parities: Option<Vec<Accumulator>>,
    /// The registers that have yet to feed it.
    lacking: Vec<GroupId>,
}

pub struct Sweep<'a> {
    pub space: &'a Space<'a>,
    pub network: &'a Network,
    pub level: Level,
    pub watch: &'a dyn Watch,
}

/// A sweep that is under way.
struct SweepState<'a, Apply> {
    script: &'a mut Script,
    space: &'a Space<'a>,
    checks: &'a [&'a Check],
    progress: Vec<OpenCheck>,
    /// For each register, in order of their checks.
    requests: FxHashMap<GroupId, Vec<NodeRequest>>,
    /// For each search wire, how many parities lack it.
    readers: FxHashMap<Wire, usize>,
    apply: Apply,
}

/// What some checks cost in one sweep, in ANDs or in CX.
pub fn price_swept(
    space: &Space,
    network: &Network,
    checks: &[Check],
    watch: &dyn Watch,
) -> Result<usize> {
    let mut script = Script::new(space.width(), Stage::Cages);
    let sweep = Sweep { space, network, level: Level::Optimised, watch };
    sweep.require(&mut script, &checks.iter().collect_vec(), usize::MAX)?;
    Ok(if space.is_priced_in_ands { ands::count(&script) } else { script.cost() })
}

impl Sweep<'_> {
    /// Requires the checks, and overwrites the search wires that it no longer needs.
    pub fn require(&self, script: &mut Script, checks: &[&Check], window: usize) -> Result<()> {
        self.run(script, checks, window, |script, check, leaves| {
            let wires = leaves.iter().map(|(_, value)| value.wires[0]).collect_vec();
            check.require_directly(
                script,
                self.network,
                WriteOptions::at(self.level),
                leaves,
                wires,
            );
        })
    }

    /// Requires one check by a flag, and restores every wire.
    pub fn require_by_flag(&self, script: &mut Script, check: &Check) -> Result<()> {
        script.label = check.label;
        let (flag, start, mut leaves) = (script.take(), script.steps.len(), vec![]);
        self.run(script, &[check], 1, |_, _, found| leaves = found)?;
        check.require_by_flag(
            script,
            self.network,
            WriteOptions::at(self.level),
            leaves,
            (flag, start),
        );
        Ok(())
    }

    fn run(
        &self,
        script: &mut Script,
        checks: &[&Check],
        window: usize,
        apply: impl FnMut(&mut Script, &Check, LeafValues),
    ) -> Result<()> {
        let (progress, requests, readers) = Default::default();
        let mut pass =
            SweepState { script, space: self.space, checks, progress, requests, readers, apply };
        let ids = (0..checks.len()).map(SweptId::new);
        for id in ids.clone() {
            self.watch.checkpoint()?;
            pass.enlist(self.network, id);
        }
        for id in ids {
            while let Some(&group) = pass.progress[id.index()].lacking.first() {
                pass.script.checkpoint(self.watch)?;
                pass.visit(group, id.index().saturating_add(window));
            }
            pass.apply(id);
        }
        Ok(())
    }
}

impl<Apply: FnMut(&mut Script, &Check, LeafValues)> SweepState<'_, Apply> {
    fn enlist(&mut self, network: &Network, check: SweptId) {
        let (mut parities, mut lacking) = (vec![], vec![]);
        let leaves = network.parities_under(self.checks[check.index()].passes);
        for (index, (leaf, parity)) in leaves.enumerate() {
            let mut accumulator = Accumulator { leaf, constant: false, bits: vec![], wire: None };
            for function @ (group, _) in &parity.parts {
                let (terms, wires) =
                    (self.space.terms(function), self.space.wires(*group).collect_vec());
                accumulator.constant ^= terms.constant;
                accumulator.bits.extend(terms.input_bits().map(|bit| wires[bit]));
                if !terms.nodes.is_empty() {
                    let request = NodeRequest { check, parity: index, nodes: terms.nodes };
                    self.requests.entry(*group).or_default().push(request);
                    lacking.push(*group);
                }
            }
            accumulator.bits.iter().for_each(|&bit| *self.readers.entry(bit).or_default() += 1);
            parities.push(accumulator);
        }
        let lacking = lacking.into_iter().sorted().dedup().collect();
        self.progress.push(OpenCheck { parities: Some(parities), lacking });
    }

    /// Serves a register's requests from the checks before `horizon`.
    fn visit(&mut self, group: GroupId, horizon: usize) {
        let waiting = self.requests.get_mut(&group).expect("a check lacks this register");
        let count = waiting.partition_point(|request| request.check.index() < horizon);
        let (mut served, mut outputs) = (vec![], vec![]);
        for NodeRequest { check, parity, nodes } in waiting.drain(..count).collect_vec() {
            outputs.push(Output { nodes, wire: self.find_wire(check, parity) });
            served.push((check, parity));
        }
        self.requests.retain(|_, waiting| !waiting.is_empty());

        let register = self.space.register(group);
        let labels = served.iter().map(|(check, _)| self.checks[check.index()].label);
        let first = self.checks[served[0].0.index()].label;
        self.script.label = labels.clone().all_equal_value().unwrap_or(first.stage.into());
        let start = self.script.steps.len();
        let wires = self.script.walk(&register.trie, &register.wires, &outputs);
        // The walk is shared, but a gate that feeds one check's wire is its own.
        let owners: FxHashMap<Wire, Label> = wires.iter().copied().zip(labels).collect();
        for (step, label) in &mut self.script.steps[start..] {
            *label = *step.target().and_then(|wire| owners.get(&wire)).unwrap_or(label);
        }
        for (&(check, parity), wire) in served.iter().zip(wires) {
            self.add_bits(check, parity, wire);
        }
        for check in served.into_iter().map(|(check, _)| check).dedup() {
            let lacking = &mut self.progress[check.index()].lacking;
            lacking.retain(|&other| other != group);
            if lacking.is_empty() && !self.checks[check.index()].presumes_lines {
                self.apply(check);
            }
        }
    }

    fn accumulator(&mut self, check: SweptId, parity: usize) -> &mut Accumulator {
        &mut self.progress[check.index()].parities.as_mut().expect("the check is open")[parity]
    }

    /// The parity's wire, or else one of its bits that nothing else will read.
    fn find_wire(&mut self, check: SweptId, parity: usize) -> Option<Wire> {
        let Accumulator { wire: None, bits, .. } = self.accumulator(check, parity) else {
            return self.accumulator(check, parity).wire;
        };
        let is_spare = |bit: &Wire, pass: &Self| {
            pass.readers[bit] == 1 && !pass.requests.contains_key(&pass.space.owner(*bit))
        };
        bits.clone().into_iter().find(|bit| is_spare(bit, self))
    }

    /// Settles the parity on `wire`, and adds the search wires that it lacks.
    fn add_bits(&mut self, check: SweptId, parity: usize, wire: Wire) {
        self.script.label = self.checks[check.index()].label;
        let accumulator = self.accumulator(check, parity);
        accumulator.wire = Some(wire);
        for bit in std::mem::take(&mut accumulator.bits) {
            self.readers.entry(bit).and_modify(|readers| *readers -= 1);
            if bit != wire {
                self.script.cx(bit, wire);
            }
        }
    }

    fn apply(&mut self, id: SweptId) {
        let Some(count) = self.progress[id.index()].parities.as_ref().map(Vec::len) else { return };
        let check = self.checks[id.index()];
        self.script.label = check.label;
        let whole = |parity| {
            let wire = self.find_wire(id, parity).unwrap_or_else(|| self.script.take());
            self.add_bits(id, parity, wire);
            let &mut Accumulator { leaf, constant, .. } = self.accumulator(id, parity);
            (leaf, Affine { constant, ..Affine::of(wire) })
        };
        let leaves = (0..count).map(whole).collect_vec();
        self.progress[id.index()].parities = None;
        (self.apply)(self.script, check, leaves);
    }
}

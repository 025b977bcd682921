//! One check of an oracle, and the ways to require it.

use super::affine::Affine;
use super::partial_sum::PartialSum;
use super::signal_writer::{SignalWriter, WriteOptions};
use crate::model::GroupId;
use crate::synth::Level;
use crate::synth::network::{Network, NodeId, Signal};
use crate::synth::script::{Label, Script, Stage, Subject, Wire};
use crate::synth::space::{ComputedSum, Space};

#[derive(Clone)]
pub struct Check {
    pub label: Label,
    pub subject: Subject,
    pub passes: Signal,
    /// Whether it is a table of only those fillings whose cells differ along each line. On any other
    /// it leaves garbage on its scratch wires, which must not reach the checks of those lines.
    pub presumes_lines: bool,
    /// If it is of formulas or long sums, the same check as sums that all hold. Running totals of those take more
    /// gates and fewer wires.
    pub sums: Vec<ComputedSum>,
}

/// Where the leaves of a check are.
pub type LeafValues = Vec<(NodeId, Affine)>;

impl Check {
    pub fn new(passes: Signal, stage: Stage, subject: Subject) -> Self {
        Self { label: stage.into(), subject, passes, presumes_lines: false, sums: vec![] }
    }

    /// Requires it, and leaves its garbage for the mirror image. It may overwrite the `spare` wires.
    pub(super) fn require_directly(
        &self,
        script: &mut Script,
        network: &Network,
        options: WriteOptions,
        leaves: LeafValues,
        spare: impl IntoIterator<Item = Wire>,
    ) {
        script.label = self.label;
        let mut writer = SignalWriter::new(network, options);
        writer.expect(self.passes);
        writer.allow_overwriting(spare);
        leaves.into_iter().for_each(|(leaf, value)| writer.bind(script, leaf, value));
        for condition in writer.into_conditions(script, self.passes) {
            script.require(condition);
        }
    }

    /// Requires it by a `flag` that holds 0. All else is uncomputed, with the lookups from the step
    /// `start` on.
    pub(super) fn require_by_flag(
        &self,
        script: &mut Script,
        network: &Network,
        options: WriteOptions,
        leaves: LeafValues,
        (flag, start): (Wire, usize),
    ) {
        script.label = self.label;
        let lookups = start..script.steps.len();
        let options = WriteOptions { has_stray_codes: self.presumes_lines, ..options };
        SignalWriter::new(network, options).add_cleanly(script, self.passes, leaves, flag);
        script.uncompute(lookups);
        script.require(flag);
    }

    /// Requires each of its sums by a flag, from a running total that takes `batch` bits at a time.
    pub(super) fn require_by_totals(
        &self,
        script: &mut Script,
        space: &Space,
        level: Level,
        batch: usize,
    ) {
        script.label = self.label;
        for sum in &self.sums {
            let (flag, start, network) = (script.take(), script.steps.len(), &mut Network::new());
            let holds =
                PartialSum::new(space, sum, GroupId::index, level, batch).holds(script, network);
            let totals = start..script.steps.len();
            SignalWriter::new(network, WriteOptions::at(level)).add_cleanly(
                script,
                holds,
                vec![],
                flag,
            );
            script.uncompute(totals);
            script.require(flag);
        }
    }
}

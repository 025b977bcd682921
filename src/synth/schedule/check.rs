//! One check of an oracle, and the two ways to require it.

use super::affine::Affine;
use super::evaluator::{Evaluator, Manner};
use crate::synth::network::{Network, NodeId, Signal};
use crate::synth::script::{Label, Script, Stage, Subject, Wire};

#[derive(Clone)]
pub struct Check {
    pub label: Label,
    pub subject: Subject,
    pub passes: Signal,
    /// Whether it is a table of only those fillings whose cells differ along each line. On any other
    /// it leaves garbage on its scratch wires, which must not reach the checks of those lines.
    pub presumes_lines: bool,
}

/// Where the leaves of a check are.
pub type Leaves = Vec<(NodeId, Affine)>;

impl Check {
    pub fn new(passes: Signal, stage: Stage, subject: Subject) -> Self {
        Self { label: stage.into(), subject, passes, presumes_lines: false }
    }

    /// Requires it, and leaves its garbage for the mirror image. It may overwrite the `spare` wires.
    pub(super) fn require_directly(
        &self,
        script: &mut Script,
        network: &Network,
        manner: Manner,
        leaves: Leaves,
        spare: impl IntoIterator<Item = Wire>,
    ) {
        script.label = self.label;
        let mut evaluator = Evaluator::new(network, manner);
        evaluator.expect(self.passes);
        evaluator.allow_overwriting(spare);
        leaves.into_iter().for_each(|(leaf, value)| evaluator.bind(script, leaf, value));
        for condition in evaluator.into_conditions(script, self.passes) {
            script.require(condition);
        }
    }

    /// Requires it by a `flag` that holds 0. All else is uncomputed, with the lookups from the step
    /// `start` on.
    pub(super) fn require_by_flag(
        &self,
        script: &mut Script,
        network: &Network,
        manner: Manner,
        leaves: Leaves,
        (flag, start): (Wire, usize),
    ) {
        script.label = self.label;
        let lookups = start..script.steps.len();
        let manner = Manner { has_stray_codes: self.presumes_lines, ..manner };
        Evaluator::new(network, manner).add_cleanly(script, self.passes, leaves, flag);
        script.uncompute(lookups);
        script.require(flag);
    }
}

//! Reversible logic on as many wires as it likes: the form between a network and gates.
//!
//! A script is the computing half of an oracle, or a preparation. Its mirror image undoes it, so it
//! may overwrite its inputs, leave garbage behind, and ignore the phases of its Toffolis.

mod label;
mod step;

use std::fmt;
use std::ops::Range;

pub use label::{CheckId, Label, Stage, Subject};
pub use step::{CoinControl, Odds, Step, Wire};

use crate::message::{message, option};
use crate::{Error, Result, Watch};

/// A script with more steps than this would not fit a file.
const MAX_STEPS: usize = 1 << 23;

#[derive(Clone, Debug)]
pub struct Script {
    pub inputs: usize,
    pub steps: Vec<(Step, Label)>,
    /// What new steps are there for.
    pub label: Label,
    wire_count: usize,
    has_requirement: bool,
}

impl Script {
    pub fn new(inputs: usize, stage: Stage) -> Self {
        let label = stage.into();
        Self { inputs, steps: vec![], label, wire_count: inputs, has_requirement: false }
    }

    /// A script without steps, whose new wires are new to this one too.
    pub fn sequel(&self) -> Self {
        Self { steps: vec![], has_requirement: false, ..*self }
    }

    pub fn wire_count(&self) -> usize {
        self.wire_count
    }

    pub fn has_requirement(&self) -> bool {
        self.has_requirement
    }

    /// Whether it writes the search wires for good, as a tree does.
    pub fn settles_inputs(&self) -> bool {
        self.steps.iter().any(|(step, _)| matches!(step, Step::Settle(_)))
    }

    /// Each step, with the number of wires that are in use during it.
    pub fn wires_in_use(&self) -> impl Iterator<Item = (Step, usize)> {
        self.steps.iter().scan(self.inputs, |in_use, &(step, _)| {
            *in_use += usize::from(matches!(step, Step::Take(_)));
            let during = *in_use;
            *in_use -= usize::from(matches!(step, Step::Release(_) | Step::Require(_)));
            Some((step, during))
        })
    }

    /// The most wires in use at once.
    pub fn width(&self) -> usize {
        self.wires_in_use().map(|(_, in_use)| in_use).fold(self.inputs, usize::max)
    }

    /// How many wires besides the inputs are still in use at the end.
    pub fn garbage(&self) -> usize {
        let count =
            |test: fn(&Step) -> bool| self.steps.iter().filter(|(step, _)| test(step)).count();
        let taken = count(|step| matches!(step, Step::Take(_)));
        taken.saturating_sub(count(|step| matches!(step, Step::Release(_) | Step::Require(_))))
    }

    pub fn cost(&self) -> usize {
        self.steps.iter().map(|(step, _)| step.cost()).sum()
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push((step, self.label));
    }

    /// Runs `write` with its steps counted under another stage.
    pub fn in_stage<T>(&mut self, stage: Stage, write: impl FnOnce(&mut Self) -> T) -> T {
        let label = std::mem::replace(&mut self.label, stage.into());
        let result = write(self);
        self.label = label;
        result
    }

    fn new_wire(&mut self, step: fn(Wire) -> Step) -> Wire {
        let wire = Wire::new(self.wire_count);
        self.wire_count += 1;
        self.push(step(wire));
        wire
    }

    pub fn take(&mut self) -> Wire {
        self.new_wire(Step::Take)
    }

    /// A wire for a coin to read, which says whether every requirement so far has held.
    pub fn guard(&mut self) -> Option<Wire> {
        self.has_requirement.then(|| self.new_wire(Step::Guard))
    }

    pub fn not(&mut self, wire: Wire) -> Wire {
        self.push(Step::Not(wire));
        wire
    }

    pub fn cx(&mut self, control: Wire, target: Wire) {
        self.push(Step::Cx(control, target));
    }

    pub fn require(&mut self, wire: Wire) {
        self.has_requirement = true;
        self.push(Step::Require(wire));
    }

    /// Releases a wire that holds 1 if every requirement so far has held.
    pub fn release_implied(&mut self, wire: Wire) {
        self.not(wire);
        self.push(Step::Release(wire));
    }

    /// Takes back the releases from step `start` on, so that undoing those steps meets the same
    /// qubits, and clears whatever garbage they hold.
    pub fn keep_wires_since(&mut self, start: usize) {
        self.steps.extract_if(start.., |(step, _)| matches!(step, Step::Release(_))).for_each(drop);
    }

    /// Adds the mirror image of some earlier steps.
    pub fn uncompute(&mut self, steps: Range<usize>) {
        for index in steps.rev() {
            let (step, label) = self.steps[index];
            self.steps.push((step.inverse(), label));
        }
    }

    /// Fails if the work should stop, or if the script has grown too long.
    pub fn checkpoint(&self, watch: &dyn Watch) -> Result<()> {
        if self.steps.len() > MAX_STEPS { Err(too_large()) } else { watch.checkpoint() }
    }
}

pub fn too_large() -> Error {
    Error::limit(message!(
        "the oracle would have more gates than a file may; solve with ",
        option("backend").is("native")
    ))
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|(step, _)| writeln!(f, "{step}"))
    }
}

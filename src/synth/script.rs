//! Reversible logic on as many wires as it likes: the form between checks and gates.
//!
//! A script is the computing half of an oracle. Its mirror image undoes it, so it may overwrite
//! its inputs, leave garbage behind, and ignore the phases of its Toffolis.

use std::fmt;
use std::ops::Range;

use super::{Label, Stage};
use crate::index::index_type;
use crate::message::{message, option};
use crate::{Error, Result, Watch};

/// A script with more steps than this would not fit a file.
const MAX_STEPS: usize = 1 << 23;

index_type! {
    /// A bit of a script. The first wires are the search qubits.
    Wire
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The wire comes into use, holding 0.
    Take(Wire),
    /// The wire holds 0 again, and goes out of use.
    Release(Wire),
    Not(Wire),
    Cx(Wire, Wire),
    Toffoli(Wire, Wire, Wire),
    /// A Hadamard, with or without a control, on a search wire that holds 0.
    Coin(Option<Wire>, Wire),
    /// Where the first wire holds 1: a coin if the second holds 0, and otherwise a NOT. It is one
    /// relative-phase Toffoli between two rotations.
    CoinOrFlip(Wire, Wire, Wire),
    /// The phase is applied only if the wire holds 1. The wire goes out of use, and later steps
    /// may assume that it held 1: if it did not, nothing that they compute matters.
    Require(Wire),
}

impl Step {
    fn inverse(self) -> Self {
        match self {
            Self::Take(wire) => Self::Release(wire),
            Self::Release(wire) => Self::Take(wire),
            Self::Not(_) | Self::Cx(..) | Self::Toffoli(..) => self,
            Self::Require(_) | Self::Coin(..) | Self::CoinOrFlip(..) => {
                unreachable!("a flag holds no requirement and no coin")
            }
        }
    }

    pub fn map_wires(self, mut rename: impl FnMut(Wire) -> Wire) -> Self {
        match self {
            Self::Take(wire) => Self::Take(rename(wire)),
            Self::Release(wire) => Self::Release(rename(wire)),
            Self::Not(wire) => Self::Not(rename(wire)),
            Self::Cx(control, target) => Self::Cx(rename(control), rename(target)),
            Self::Toffoli(a, b, target) => Self::Toffoli(rename(a), rename(b), rename(target)),
            Self::Coin(control, target) => Self::Coin(control.map(&mut rename), rename(target)),
            Self::CoinOrFlip(a, b, target) => {
                Self::CoinOrFlip(rename(a), rename(b), rename(target))
            }
            Self::Require(wire) => Self::Require(rename(wire)),
        }
    }

    pub fn controls(self) -> impl Iterator<Item = Wire> {
        match self {
            Self::Cx(control, _) => [Some(control), None],
            Self::Coin(control, _) => [control, None],
            Self::Toffoli(a, b, _) | Self::CoinOrFlip(a, b, _) => [Some(a), Some(b)],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// The wire that it writes.
    pub fn target(self) -> Option<Wire> {
        match self {
            Self::Not(wire) | Self::Cx(_, wire) | Self::Toffoli(_, _, wire) => Some(wire),
            Self::Coin(_, wire) | Self::CoinOrFlip(_, _, wire) => Some(wire),
            Self::Take(_) | Self::Release(_) | Self::Require(_) => None,
        }
    }

    /// One step of a walk from the end: says whether the target is live, and if so makes the controls.
    pub fn spread_liveness(self, is_live: &mut [bool]) -> bool {
        let is_needed = self.target().is_some_and(|target| is_live[target.index()]);
        self.controls().for_each(|control| is_live[control.index()] |= is_needed);
        is_needed
    }

    /// The CX count, with relative-phase Toffolis. A requirement takes one of those.
    pub fn cost(self) -> usize {
        match self {
            Self::Cx(..) | Self::Coin(Some(_), _) => 1,
            Self::Toffoli(..) | Self::CoinOrFlip(..) | Self::Require(_) => 3,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Script {
    pub inputs: usize,
    pub steps: Vec<(Step, Label)>,
    /// What new steps are there for.
    pub label: Label,
    wire_count: usize,
}

impl Script {
    pub fn new(inputs: usize, stage: Stage) -> Self {
        Self { inputs, steps: vec![], label: stage.into(), wire_count: inputs }
    }

    /// A script without steps, whose new wires are new to this one too.
    pub fn sequel(&self) -> Self {
        Self { steps: vec![], ..*self }
    }

    pub fn wire_count(&self) -> usize {
        self.wire_count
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

    pub fn take(&mut self) -> Wire {
        let wire = Wire::new(self.wire_count);
        self.wire_count += 1;
        self.push(Step::Take(wire));
        wire
    }

    pub fn constant(&mut self, value: bool) -> Wire {
        let wire = self.take();
        if value { self.not(wire) } else { wire }
    }

    pub fn not(&mut self, wire: Wire) -> Wire {
        self.push(Step::Not(wire));
        wire
    }

    pub fn cx(&mut self, control: Wire, target: Wire) {
        self.push(Step::Cx(control, target));
    }

    pub fn copy(&mut self, wire: Wire) -> Wire {
        let copy = self.take();
        self.cx(wire, copy);
        copy
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        let result = self.take();
        self.push(Step::Toffoli(a, b, result));
        result
    }

    pub fn require(&mut self, wire: Wire) {
        self.push(Step::Require(wire));
    }

    /// Takes back the releases from step `start` on, so that undoing those steps meets the same
    /// qubits, and clears whatever garbage they hold.
    pub fn keep_wires_since(&mut self, start: usize) {
        self.steps.extract_if(start.., |(step, _)| matches!(step, Step::Release(_))).for_each(drop);
    }

    /// A new wire that says whether all the wires that `compute` returns hold 1. Everything else
    /// that `compute` does is undone.
    pub fn flag(&mut self, compute: impl FnOnce(&mut Self) -> Vec<Wire>) -> Wire {
        let flag = self.take();
        self.flip_if(flag, compute);
        flag
    }

    /// As [`Script::flag`], onto a wire that is already in use.
    pub fn flip_if(&mut self, flag: Wire, compute: impl FnOnce(&mut Self) -> Vec<Wire>) {
        let start = self.steps.len();
        let conditions = compute(self);
        self.flip_and_uncompute(flag, conditions, start);
    }

    /// Flips `flag` if all `conditions` hold 1, and then undoes the steps from `start` on.
    pub fn flip_and_uncompute(&mut self, flag: Wire, conditions: Vec<Wire>, start: usize) {
        let mut conditions = std::collections::VecDeque::from(conditions);
        while conditions.len() > 2 {
            let both = self.and(conditions[0], conditions[1]);
            conditions.drain(..2);
            conditions.push_back(both);
        }
        let computed = start..self.steps.len();
        self.push(match *conditions.make_contiguous() {
            [] => Step::Not(flag),
            [only] => Step::Cx(only, flag),
            [a, b, ..] => Step::Toffoli(a, b, flag),
        });
        self.uncompute(computed);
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
        self.steps.iter().try_for_each(|(step, _)| match step {
            Step::Take(wire) => writeln!(f, "take w{}", wire.0),
            Step::Release(wire) => writeln!(f, "release w{}", wire.0),
            Step::Not(wire) => writeln!(f, "w{} ^= 1", wire.0),
            Step::Cx(control, target) => writeln!(f, "w{} ^= w{}", target.0, control.0),
            Step::Toffoli(a, b, target) => writeln!(f, "w{} ^= w{} & w{}", target.0, a.0, b.0),
            Step::Coin(None, wire) => writeln!(f, "toss w{}", wire.0),
            Step::Coin(Some(control), wire) => writeln!(f, "toss w{} if w{}", wire.0, control.0),
            Step::CoinOrFlip(a, b, wire) => {
                writeln!(f, "if w{}, flip w{} if w{} or else toss it", a.0, wire.0, b.0)
            }
            Step::Require(wire) => writeln!(f, "require w{}", wire.0),
        })
    }
}

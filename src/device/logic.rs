//! A search's preparation and oracle as the router sees them: operations on wires that have no
//! place yet, in an order that is binding only where they do not commute.
//!
//! The oracle ends in *operands*, wires that must all hold 0, and leaves their AND to the router.
//! NOTs are kept as a sign on each control, which costs nothing.

use std::fmt;

use itertools::Itertools;

use super::native::Rotation;
use crate::circuit::{Angle, Qubit};
use crate::synth::{CoinControl, Odds, Search, SearchSteps, Step, Wire};

pub const MAX_WIRES: usize = 64;

/// An operation may overtake fewer than this many earlier ones.
pub const WINDOW: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Control {
    pub wire: Wire,
    /// Whether it acts on 0.
    pub is_negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WireOp {
    Rotate(Wire, Rotation),
    /// A CX or, with two controls, a relative-phase Toffoli. With a tilt θ, the target has `ry(θ)`
    /// before and `ry(-θ)` after: that is how a preparation tosses a coin under a control.
    Flip {
        controls: (Control, Option<Control>),
        target: Wire,
        tilt: Option<Angle>,
    },
    /// The wire holds 0 again, if all operands so far do.
    Release(Wire),
    /// The wire becomes an operand.
    Require(Wire),
    /// The wire needs a place, even if nothing else uses it.
    Place(Wire),
}

#[derive(Clone, Debug, Default)]
pub struct Logic {
    pub operations: Vec<WireOp>,
    /// For each operation, those just before it that it must wait for: the nearest at the top bit.
    pub waits_for: Vec<u32>,
    /// The first so many operations are the preparation.
    pub prepared_at: usize,
    /// The first so many wires are measured.
    pub search_wires: usize,
    /// Whether the preparation turns some wire twice, so that a stray phase would change it.
    pub interferes: bool,
}

impl Logic {
    /// The ways to route a search, most promising first. There is none if it has too many wires.
    pub fn of(search: &Search) -> Vec<Self> {
        let SearchSteps { preparation, oracle, conditions } = &search.steps;
        let read = |oracle: &mut dyn Iterator<Item = Step>| {
            let mut reader = LogicReader::default();
            reader.logic.search_wires = search.layout.width();
            reader.preparation(preparation)?;
            oracle.map(|step| reader.step(step)).collect::<Option<()>>()?;
            Some(reader.finish())
        };
        let with_free_conjunction =
            conditions.as_ref().and_then(|it| read(&mut it.steps.iter().map(|it| it.0)));
        let roots = search.oracle.roots.iter().map(|root| Step::Require(Wire(root.0)));
        with_free_conjunction
            .into_iter()
            .chain(read(&mut oracle.iter().copied().chain(roots)))
            .collect()
    }

    /// Before routing, with a Toffoli for each operand.
    pub fn cx_count(&self) -> usize {
        let cx = |operation: &WireOp| match operation {
            WireOp::Flip { controls: (_, None), .. } => 1,
            WireOp::Flip { .. } | WireOp::Require(_) => 3,
            WireOp::Rotate(..) | WireOp::Release(_) | WireOp::Place(_) => 0,
        };
        self.operations.iter().map(cx).sum()
    }
}

impl WireOp {
    pub fn written(self) -> Wire {
        match self {
            Self::Flip { target, .. } => target,
            Self::Rotate(wire, _) | Self::Release(wire) | Self::Require(wire) => wire,
            Self::Place(wire) => wire,
        }
    }

    fn reads(self, wire: Wire) -> bool {
        let Self::Flip { controls: (first, second), .. } = self else { return false };
        first.wire == wire || second.is_some_and(|second| second.wire == wire)
    }

    fn must_follow(self, earlier: Self) -> bool {
        let only_xors = |operation| matches!(operation, Self::Flip { tilt: None, .. });
        matches!((earlier, self), (Self::Require(_), Self::Release(_)))
            || self.reads(earlier.written())
            || earlier.reads(self.written())
            || self.written() == earlier.written() && !(only_xors(self) && only_xors(earlier))
    }
}

#[derive(Default)]
struct LogicReader {
    logic: Logic,
    /// The wires that are owed a NOT.
    negated: u64,
}

impl LogicReader {
    fn preparation(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|&step| self.step(step))?;
        let mut tossed =
            steps.iter().filter(|step| matches!(step, Step::Coin(..))).map(|it| it.target());
        (0..self.logic.search_wires).try_for_each(|index| self.settle(Wire::new(index)))?;

        let logic = &mut self.logic;
        logic.prepared_at = logic.operations.len();
        logic.interferes = !tossed.all_unique();
        // A Toffoli is respelt with other phases.
        let is_toffoli = |it: &_| matches!(it, WireOp::Flip { controls: (_, Some(_)), .. });
        (!(logic.interferes && logic.operations.iter().any(is_toffoli))).then_some(())
    }

    fn coin(&mut self, control: CoinControl, target: Wire, odds: Odds) -> Option<()> {
        self.settle(target)?;
        match control {
            CoinControl::Always => {
                let rotation = Rotation::of(&odds.gate(Qubit(target.0)))?;
                self.logic.operations.push(WireOp::Rotate(target, rotation));
                Some(())
            }
            CoinControl::If(control) => self.flip(&[control, target], odds.tilt()),
            CoinControl::IfOrFlip(a, b) => self.flip(&[a, b, target], odds.reversed().tilt()),
            // The router knows only relative-phase Toffolis, so the flip is taken back.
            CoinControl::IfBoth(a, b) => {
                let coin = Step::Coin(CoinControl::IfOrFlip(a, b), target, odds);
                let steps = [Step::Not(b), coin, Step::Toffoli(a, b, target), Step::Not(b)];
                steps.into_iter().try_for_each(|step| self.step(step))
            }
        }
    }

    fn step(&mut self, step: Step) -> Option<()> {
        match step {
            Step::Take(_) | Step::Settle(_) => {}
            Step::Guard(_) => return None,
            Step::Coin(control, target, odds) => self.coin(control, target, odds)?,
            Step::Not(wire) => self.negated ^= bit(wire)?,
            Step::Cx(control, target) => {
                // The control's NOT passes on to the target.
                let control_was = self.negated & bit(control)?;
                self.negated ^= control_was;
                self.flip(&[control, target], None)?;
                self.negated ^= control_was | if control_was == 0 { 0 } else { bit(target)? };
            }
            Step::Toffoli(a, b, target) => self.flip(&[a, b, target], None)?,
            Step::Release(wire) => {
                self.settle(wire)?;
                self.logic.operations.push(WireOp::Release(wire));
            }
            Step::Require(wire) => {
                self.negated ^= bit(wire)?;
                self.settle(wire)?;
                self.logic.operations.push(WireOp::Require(wire));
            }
        }
        Some(())
    }

    /// The last of the wires is the target.
    fn flip(&mut self, wires: &[Wire], tilt: impl Into<Option<Angle>>) -> Option<()> {
        let (&target, controls) = wires.split_last()?;
        let control = |&wire| Some(Control { wire, is_negated: self.negated & bit(wire)? != 0 });
        let controls: Vec<_> = controls.iter().map(control).collect::<Option<_>>()?;
        let controls = (controls[0], controls.get(1).copied());
        self.logic.operations.push(WireOp::Flip { controls, target, tilt: tilt.into() });
        bit(target).map(drop)
    }

    /// Applies the NOT that the wire is owed, if any.
    fn settle(&mut self, wire: Wire) -> Option<()> {
        if self.negated & bit(wire)? != 0 {
            self.negated ^= bit(wire)?;
            self.logic.operations.push(WireOp::Rotate(wire, Rotation::X));
        }
        Some(())
    }

    fn finish(self) -> Logic {
        let mut logic = self.logic;
        let is_used = |wire, operation: &WireOp| match *operation {
            WireOp::Flip { target, .. } => target == wire || operation.reads(wire),
            _ => *operation == WireOp::Require(wire),
        };
        let search = (0..logic.search_wires).map(Wire::new);
        let idle = search.filter(|&wire| !logic.operations.iter().any(|it| is_used(wire, it)));
        logic.operations.extend(idle.map(WireOp::Place).collect_vec());

        let waits_for = |(at, operation): (usize, &WireOp)| {
            let earlier = (0..at).rev().zip((0..WINDOW).rev());
            earlier.fold(0, |mask, (before, bit)| {
                let is_across = (before + 1..=at).contains(&logic.prepared_at);
                mask | u32::from(is_across || operation.must_follow(logic.operations[before]))
                    << bit
            })
        };
        logic.waits_for = logic.operations.iter().enumerate().map(waits_for).collect();
        logic
    }
}

fn bit(wire: Wire) -> Option<u64> {
    (wire.index() < MAX_WIRES).then(|| 1 << wire.index())
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}w{}", if self.is_negated { "!" } else { "" }, self.wire.0)
    }
}

impl fmt::Display for Logic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, operation) in self.operations.iter().enumerate() {
            if at == self.prepared_at {
                writeln!(f, "-- oracle")?;
            }
            match *operation {
                WireOp::Rotate(wire, rotation) => writeln!(f, "w{}: {rotation:?}", wire.0),
                WireOp::Flip { controls: (first, second), target, tilt } => {
                    let controls = [Some(first), second].into_iter().flatten().format(" & ");
                    let verb = if tilt.is_some() { "turns if" } else { "^=" };
                    writeln!(f, "w{} {verb} {controls}", target.0)
                }
                WireOp::Release(wire) => writeln!(f, "release w{}", wire.0),
                WireOp::Require(wire) => writeln!(f, "require !w{}", wire.0),
                WireOp::Place(wire) => writeln!(f, "place w{}", wire.0),
            }?;
        }
        Ok(())
    }
}

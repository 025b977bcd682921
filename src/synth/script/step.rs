//! The steps of a script.

use std::fmt;

use crate::index::index_type;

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
    /// It computes an AND if its target was just taken, and erases one if that is then released.
    Toffoli(Wire, Wire, Wire),
    /// Where it acts, the wire holds 0 and is put in superposition.
    Coin(CoinControl, Wire, Odds),
    /// The phase is applied only if the wire holds 1. The wire goes out of use, and later steps
    /// may assume that it held 1: if it did not, nothing that they compute matters.
    Require(Wire),
    /// From here on, coins use this name for the AND of all requirements so far.
    Guard(Wire),
    /// A tree has decided this search wire, which nothing has read so far.
    Settle(Wire),
}

/// Where a coin is tossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoinControl {
    Always,
    If(Wire),
    IfBoth(Wire, Wire),
    /// Where the first wire holds 1 and the second 0. Where both hold 1, the target is flipped.
    /// That takes one relative-phase Toffoli.
    IfOrFlip(Wire, Wire),
}

/// The weights with which a coin leaves its wire at 0 and at 1. Neither is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Odds(pub u32, pub u32);

impl Odds {
    pub const EVEN: Self = Self(1, 1);

    pub fn reversed(self) -> Self {
        Self(self.1, self.0)
    }
}

impl Step {
    pub(super) fn inverse(self) -> Self {
        match self {
            Self::Take(wire) => Self::Release(wire),
            Self::Release(wire) => Self::Take(wire),
            Self::Not(_) | Self::Cx(..) | Self::Toffoli(..) => self,
            Self::Require(_) | Self::Guard(_) | Self::Settle(_) | Self::Coin(..) => {
                unreachable!("only logic is uncomputed")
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
            Self::Coin(control, target, odds) => {
                let control = match control {
                    CoinControl::Always => control,
                    CoinControl::If(a) => CoinControl::If(rename(a)),
                    CoinControl::IfBoth(a, b) => CoinControl::IfBoth(rename(a), rename(b)),
                    CoinControl::IfOrFlip(a, b) => CoinControl::IfOrFlip(rename(a), rename(b)),
                };
                Self::Coin(control, rename(target), odds)
            }
            Self::Require(wire) => Self::Require(rename(wire)),
            Self::Guard(wire) => Self::Guard(rename(wire)),
            Self::Settle(wire) => Self::Settle(rename(wire)),
        }
    }

    pub fn controls(self) -> impl Iterator<Item = Wire> {
        let controls = match self {
            Self::Cx(control, _) | Self::Coin(CoinControl::If(control), ..) => {
                [Some(control), None]
            }
            Self::Toffoli(a, b, _)
            | Self::Coin(CoinControl::IfBoth(a, b) | CoinControl::IfOrFlip(a, b), ..) => {
                [Some(a), Some(b)]
            }
            _ => [None, None],
        };
        controls.into_iter().flatten()
    }

    /// The wire that it writes.
    pub fn target(self) -> Option<Wire> {
        match self {
            Self::Not(wire) | Self::Cx(_, wire) | Self::Toffoli(_, _, wire) => Some(wire),
            Self::Coin(_, wire, _) => Some(wire),
            Self::Take(_)
            | Self::Release(_)
            | Self::Require(_)
            | Self::Guard(_)
            | Self::Settle(_) => None,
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
            Self::Require(_) => 3,
            _ => [0, 1, 3][self.controls().count()],
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Take(Wire(wire)) => write!(f, "take w{wire}"),
            Self::Release(Wire(wire)) => write!(f, "release w{wire}"),
            Self::Not(Wire(wire)) => write!(f, "w{wire} ^= 1"),
            Self::Cx(Wire(control), Wire(target)) => write!(f, "w{target} ^= w{control}"),
            Self::Toffoli(Wire(a), Wire(b), Wire(target)) => write!(f, "w{target} ^= w{a} & w{b}"),
            Self::Coin(control, Wire(wire), Odds(zero, one)) => {
                write!(f, "toss w{wire} at {zero}:{one}, {control:?}")
            }
            Self::Require(Wire(wire)) => write!(f, "require w{wire}"),
            Self::Guard(Wire(wire)) => write!(f, "guard w{wire}"),
            Self::Settle(Wire(wire)) => write!(f, "settle w{wire}"),
        }
    }
}

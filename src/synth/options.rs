//! What to build, and how.

use clap::ValueEnum;
use num_bigint::BigUint;
use serde::Serialize;

use crate::grover::Part;
use crate::model::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options<'a> {
    pub encoding: Encoding,
    pub level: Level,
    /// By default it is measured in a shallow circuit, and otherwise the level decides.
    pub toffoli: Option<Toffoli>,
    /// Qubits are spent on the least Toffoli depth.
    pub is_shallow: bool,
    /// Gates are traded for width until the circuit has no more qubits than this.
    pub max_qubits: Option<usize>,
    /// A tree's rounds of look-ahead before each coin. By default, the forecast decides.
    pub lookahead: Option<usize>,
    /// A value for each variable, toward which a tree's coins lean. By default, they are fair.
    pub near: Option<&'a [Value]>,
    /// Another number may give another circuit of about the same size, which suits a device better.
    pub variant: u32,
}

/// What the search qubits hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// `choices` if that takes at most 1,000 iterations, and otherwise `tree` if that is smaller.
    #[default]
    Auto,
    /// For each cage or piece, the number of one of its options.
    Choices,
    /// For each cell or variable, its value less the lowest, in binary.
    Cells,
    /// As `choices`, but each is picked among those that fit the earlier ones.
    Tree,
}

/// How hard the compiler works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Level {
    /// Every check as the lecture notes have it.
    #[value(name = "0")]
    Textbook,
    /// Every check in its cheapest form.
    #[value(name = "1")]
    #[default]
    Optimised,
}

/// How an AND is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Toffoli {
    /// With 3 CX, up to phases that its mirror image cancels.
    Relative,
    /// As `ccx`, with 6 CX.
    Exact,
    /// With 4 T onto a qubit of its own, and erased by a measurement with no T.
    Measured,
}

impl Encoding {
    /// The encoding with the same kind of registers, each prepared on its own.
    pub fn unconditioned(self) -> Self {
        if self == Self::Cells { Self::Cells } else { Self::Choices }
    }
}

impl Options<'_> {
    pub(super) fn is_textbook_cells(&self) -> bool {
        (self.encoding, self.level) == (Encoding::Cells, Level::Textbook)
    }

    /// Whether every AND stays on a qubit of its own until the mirror image.
    pub fn keeps_ands(&self) -> bool {
        self.is_shallow || self.toffoli() == Toffoli::Measured
    }

    pub fn toffoli(&self) -> Toffoli {
        self.toffoli.unwrap_or(match self.level {
            _ if self.is_shallow => Toffoli::Measured,
            Level::Textbook => Toffoli::Exact,
            Level::Optimised => Toffoli::Relative,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Any part but the whole search.
    Operator { part: Part, is_controlled: bool },
    /// So many iterations of plain Grover.
    Iterations(BigUint),
    /// The best search for so many solutions.
    Solutions(BigUint),
}

impl Goal {
    pub const ORACLE: Self = Self::Operator { part: Part::Oracle, is_controlled: false };
}

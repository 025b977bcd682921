//! What each gate is there for.

use crate::index::index_type;

index_type! {
    /// A place in an oracle's list of checks.
    CheckId
}

/// The part of a circuit that a gate is counted under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Preparation,
    /// In a tree: which options are still open.
    Openness,
    /// In a tree: the choice among them.
    Coins,
    /// In a tree: the flags of what the choice has taken.
    Claims,
    Ranges,
    Cages,
    Lines,
    Packing,
    Sums,
    Conjunction,
    Diffuser,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub stage: Stage,
    /// `None` for a gate that serves several checks, or none.
    pub check: Option<CheckId>,
}

impl From<Stage> for Label {
    fn from(stage: Stage) -> Self {
        Self { stage, check: None }
    }
}

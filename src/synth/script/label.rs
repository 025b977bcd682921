//! What each gate is there for.

use itertools::Itertools;

use crate::index::index_type;
use crate::model::ConstraintId;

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
    /// Clauses, tables and comparisons.
    Constraints,
    Cages,
    Lines,
    Cliques,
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

/// What a check is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    /// The constraints that it checks, in whole or in part.
    pub constraints: Vec<ConstraintId>,
    /// Which part, such as "r1c1 and r1c2 differ". It is empty for the whole.
    pub detail: String,
    /// Whether it is one of the parities that stand for an all-different.
    pub is_parity: bool,
}

impl Subject {
    /// A name spells out this many constraints at most.
    const NAMED: usize = 4;

    pub fn new(constraint: ConstraintId, detail: impl Into<String>) -> Self {
        Self { constraints: vec![constraint], ..Self::other(detail) }
    }

    /// A subject that is none of the model's constraints.
    pub fn other(detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..Self::default() }
    }

    /// `names` has one for each constraint of the model.
    pub fn name(&self, names: &[String]) -> String {
        let mut named = self.constraints.iter().map(|id| &names[id.index()]);
        let constraints = match named.len() {
            count if count > Self::NAMED => format!("{count} constraints"),
            _ => named.join("; "),
        };
        [&constraints, &self.detail].iter().filter(|text| !text.is_empty()).join(": ")
    }
}

//! How a step of a proof can fail, and the words for what went wrong.

use std::fmt;

use crate::Error;
use crate::model::{ConstraintId, Value, VariableId};

pub type Attempt<T> = Result<T, Failure>;

/// Why a proof did not reach its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A rule does not apply, for this reason. The circuit may be right all the same.
    Undecided(String),
    /// What the rule was given was run, and seen to go wrong.
    Refuted(Flaw),
    /// The watch asked for the work to stop.
    Interrupted,
}

/// How the circuit was shown to be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofMethod {
    /// By reasoning about the Boolean functions that its gates compute.
    Symbolic,
    /// By running its oracle on every candidate that is prepared.
    Exhaustive,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub condition: Condition,
    /// A clause that says what goes wrong.
    pub message: String,
    pub counterexample: Option<Counterexample>,
    pub misreading: Option<Misreading>,
}

/// How the boards that a wrong oracle marks differ from the puzzle's solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misreading {
    Omits(Vec<ConstraintId>),
    Negates(ConstraintId),
    /// It has this bound on the objective, or one that admits the same solutions.
    Bounds(i64),
    ReversesEachVariable,
    ReversesAllBits,
    /// It marks every solution, and codes that are out of this variable's range.
    IgnoresRange(VariableId),
    /// It marks every solution, and some boards that break these constraints.
    Loosens(Vec<ConstraintId>),
    /// It marks nothing but solutions, and not all of them.
    MarksTooFew {
        marked: usize,
        solutions: usize,
    },
    MarksNothing,
}

/// The things that a proof establishes, each of which can be broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The candidates are distinct, and leave no solution out.
    Candidates,
    /// The preparation gives the uniform superposition over the candidates.
    Preparation,
    /// The oracle applies its phase to exactly the solutions, and does nothing else.
    Oracle,
    /// The diffuser applies the same phase to exactly the prepared state.
    Diffuser,
    /// The search qubits are measured, in the order of the layout.
    Measurement,
    /// The file's iterations and success probability are those that it claims.
    Header,
    /// The whole circuit measures what an ideal search would.
    Outcomes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The search qubits, or `None` for a solution that no candidate stands for.
    pub bits: Option<Vec<bool>>,
    /// A value for each variable, or `None` if the bits stand for none.
    pub values: Option<Vec<Value>>,
}

impl Failure {
    pub fn undecided(reason: impl Into<String>) -> Self {
        Self::Undecided(reason.into())
    }

    /// Is undecided for this reason, unless the condition holds.
    pub fn unless(holds: bool, reason: &str) -> Attempt<()> {
        if holds { Ok(()) } else { Err(Self::undecided(reason)) }
    }

    pub fn refuted(condition: Condition, message: impl Into<String>) -> Self {
        Self::Refuted(Flaw::new(condition, message))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::Interrupted,
            other => Self::Undecided(other.to_string()),
        }
    }
}

impl Flaw {
    pub fn new(condition: Condition, message: impl Into<String>) -> Self {
        Self { condition, message: message.into(), counterexample: None, misreading: None }
    }
}

impl fmt::Display for ProofMethod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Symbolic => "symbolic",
            Self::Exhaustive => "exhaustive",
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Candidates => "candidates",
            Self::Preparation => "preparation",
            Self::Oracle => "oracle",
            Self::Diffuser => "diffuser",
            Self::Measurement => "measurement",
            Self::Header => "header",
            Self::Outcomes => "outcomes",
        })
    }
}

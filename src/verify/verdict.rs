//! What a verification can conclude.

use std::fmt;

use crate::grover::Schedule;
use crate::model::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved(Proof),
    Wrong(Flaw),
    /// Neither a proof nor a flaw was found, for this reason.
    Undecided(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub method: Method,
    /// The iterations and the phase that the gates really have, or `None` for a lone oracle.
    pub schedule: Option<Schedule>,
}

/// How the oracle was shown to mark exactly the solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// By reasoning about the Boolean functions that its gates compute.
    Symbolic,
    /// By running its gates on every candidate.
    Exhaustive,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub condition: Condition,
    /// A clause that says what goes wrong.
    pub message: String,
    pub counterexample: Option<Counterexample>,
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
    /// The search qubits are measured last, in the order of the layout.
    Measurement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The search qubits, or `None` for a solution that no candidate stands for.
    pub bits: Option<Vec<bool>>,
    /// A value for each variable, or `None` if the bits stand for none.
    pub values: Option<Vec<Value>>,
}

impl fmt::Display for Method {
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
        })
    }
}

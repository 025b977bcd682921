//! The ways in which a stage can fail. Each has its own exit code.

use crate::message::{message, option};
use crate::{Mention, Message, Report};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why qcage could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The puzzle is well formed and has no solution.
    #[error("{0}")]
    NoSolution(String),
    /// A text has mistakes, at known places.
    #[error("{0}")]
    Source(#[from] Report),
    /// The request is wrong in a way that has no place in a text.
    #[error("{0}")]
    Usage(Message),
    /// The work is past a limit. The message names the way forward.
    #[error("{0}")]
    Limit(Message),
    /// No circuit fits the qubits that are allowed. The narrowest has `least`.
    #[error("{}", too_few_qubits(*allowed, *least))]
    TooFewQubits { allowed: usize, least: usize },
    /// The compiler's own circuit was shown to be wrong, for this reason.
    #[error("the circuit is wrong, which is a fault in qcage, so nothing was written: {0}")]
    Miscompiled(String),
    /// A [`Watch`](crate::Watch) asked for the work to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn usage(message: impl Into<Message>) -> Self {
        Self::Usage(message.into())
    }

    pub(crate) fn limit(message: impl Into<Message>) -> Self {
        Self::Limit(message.into())
    }

    /// What it displays as, but with each option as `spell` has it, and not as a flag.
    pub fn spelt(&self, spell: impl Fn(&Mention) -> String) -> String {
        match self {
            Self::Usage(message) | Self::Limit(message) => message.spelt(spell),
            Self::TooFewQubits { allowed, least } => too_few_qubits(*allowed, *least).spelt(spell),
            Self::Source(report) => report.spelt(spell),
            Self::NoSolution(_) | Self::Miscompiled(_) | Self::Interrupted => self.to_string(),
        }
    }
}

fn too_few_qubits(allowed: usize, least: usize) -> Message {
    message!(
        "the circuit needs more qubits than the {allowed} allowed; the narrowest has {least}, so \
         try ",
        option("max_qubits").is(least)
    )
}

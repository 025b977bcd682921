//! Why a circuit is not folded.

use crate::Error;
use crate::analysis::leaves::Interference;

pub enum Failure {
    /// A condition could not be shown to hold. The text says which.
    Unfit(&'static str),
    Error(Error),
}

impl Failure {
    pub const NO_ITERATIONS: Self = Self::Unfit(
        "it was not shown to be a preparation and then equal iterations that undo and redo it",
    );
    pub const NO_REFLECTION: Self =
        Self::Unfit("its diffuser was not shown to reflect about the prepared state");
    pub const BRANCHING_ORACLE: Self =
        Self::Unfit("its oracle was not shown to be made of flips and phases");
    pub const DIRTY_ORACLE: Self = Self::Unfit("its oracle leaves a qubit changed");
    pub const MANY_PHASES: Self =
        Self::Unfit("its oracle gives the candidates more than two phases");
    pub const MANY_MARKS: Self = Self::Unfit("its oracle marks more candidates than fit in memory");
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Interference> for Failure {
    fn from(_: Interference) -> Self {
        Self::Unfit("its preparation was not shown to be a product of small registers, or a tree")
    }
}

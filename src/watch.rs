//! How long work reports its progress and learns that it should stop.

use crate::{Error, Result};

/// An observer of long work, such as a progress bar or a Ctrl-C handler. Any thread may call it.
pub trait Watch: Sync {
    /// Hears which fraction of the work, from 0 to 1, is done.
    fn progress(&self, _fraction: f64) {}

    /// Whether the work should stop. It is asked many times a second, so it must be cheap.
    fn interrupted(&self) -> bool {
        false
    }

    /// Fails with [`Error::Interrupted`] if the work should stop.
    fn checkpoint(&self) -> Result<()> {
        if self.interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// Shows nothing and never interrupts.
pub struct Unwatched;

impl Watch for Unwatched {}

//! The work that a search for a conflict may still do.

use std::cell::Cell;

use crate::Watch;

/// It counts the native solver's steps, so a search ends at the same point on every machine.
pub(super) struct Budget<'a> {
    left: Cell<u64>,
    pub watch: &'a dyn Watch,
}

impl<'a> Budget<'a> {
    pub fn new(steps: u64, watch: &'a dyn Watch) -> Self {
        Self { left: Cell::new(steps), watch }
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }

    pub fn spend(&self, steps: u64) {
        self.left.update(|left| left.saturating_sub(steps));
    }

    /// Whether the steps have run out or the watch has interrupted.
    pub fn is_spent(&self) -> bool {
        self.left() == 0 || self.watch.interrupted()
    }
}

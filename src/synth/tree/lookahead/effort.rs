//! A budget for propagation, whose work grows steeply with the options of a group and with the rounds.

use std::cell::Cell;

/// It counts steps, so that it runs out at the same point on every machine.
pub struct Effort {
    limit: usize,
    spent: Cell<usize>,
}

impl Effort {
    pub fn new(limit: usize) -> Self {
        Self { limit, spent: Cell::new(0) }
    }

    pub fn spend(&self, steps: usize) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() >= self.limit
    }

    /// How much of it is gone, from 0 to 1.
    pub fn share_spent(&self) -> f64 {
        self.spent.get().min(self.limit) as f64 / self.limit as f64
    }
}

//! The parts of a model that are waiting to be revised.

use std::collections::VecDeque;

/// First in, first out, with nothing in it twice.
#[derive(Clone)]
pub(super) struct Queue {
    items: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Queue {
    /// An empty queue for the numbers below `count`.
    pub(super) fn new(count: usize) -> Self {
        Self { items: VecDeque::with_capacity(count), is_queued: vec![false; count] }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: usize) {
        if !std::mem::replace(&mut self.is_queued[item], true) {
            self.items.push_back(item);
        }
    }

    pub(super) fn push_all(&mut self) {
        (0..self.is_queued.len()).for_each(|item| self.push(item));
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        self.items.pop_front().inspect(|&item| self.is_queued[item] = false)
    }

    pub(super) fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}

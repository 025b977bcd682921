//! Positions known to have no solution. Different moves often fill the same space.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// The most slots: a table that stays in the processor's second-level cache.
const MAX_SLOTS: usize = 1 << 14;

/// All that the rest of a packing depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// The resources that are claimed, or that nothing can claim any more.
    pub closed: u64,
    /// The variables that are still to be chosen.
    pub open: u32,
    /// How many of the closed resources are not claimed.
    pub unclaimed: u32,
}

/// A cache in which a new key replaces whichever had its slot. It starts small, so that a short
/// search does not pay for clearing it.
#[derive(Clone)]
pub(super) struct DeadEnds {
    slots: Vec<Key>,
    insertions: usize,
}

/// Equals no real key.
const VACANT: Key = Key { closed: 0, open: 0, unclaimed: u32::MAX };

impl Default for DeadEnds {
    fn default() -> Self {
        Self { slots: vec![VACANT; 64], insertions: 0 }
    }
}

impl DeadEnds {
    #[inline(always)]
    pub(super) fn contains(&self, key: Key) -> bool {
        self.slots[self.slot(key)] == key
    }

    pub(super) fn insert(&mut self, key: Key) {
        self.insertions += 1;
        if 2 * self.insertions > self.slots.len() && self.slots.len() < MAX_SLOTS {
            // Each copy holds every key, so each key is still in its slot.
            self.slots = self.slots.repeat(4);
        }
        let slot = self.slot(key);
        self.slots[slot] = key;
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> usize {
        FxBuildHasher.hash_one(key) as usize & (self.slots.len() - 1)
    }
}

//! Positions known to have no solution. Different moves often fill the same space.

/// A table that stays in the processor's second-level cache.
const SLOTS: usize = 1 << 12;

/// A search of fewer nodes than this meets too few of them twice to pay for the table.
const WARM_UP: usize = 2048;

/// The resources that are claimed or that nothing can claim, which is all that the rest of a
/// packing depends on.
pub(super) type Key = u128;

/// A model has fewer than 128 resources, so this is no real key.
const VACANT: Key = Key::MAX;

/// A cache in which a new key replaces whichever had its slot.
#[derive(Clone, Default)]
pub(super) struct DeadEnds {
    slots: Vec<Key>,
    /// The depths and keys of the nodes above the current one that have led to no solution so far.
    barren: Vec<(u32, Key)>,
    visits: usize,
}

impl DeadEnds {
    /// Hears of each node in depth-first order, and says whether it is known to be dead.
    #[inline(always)]
    pub(super) fn visit(&mut self, depth: u32, key: Key) -> bool {
        self.visits += 1;
        if self.visits < WARM_UP {
            return false;
        }
        self.slots.resize(SLOTS, VACANT);
        while let Some((_, finished)) = self.barren.pop_if(|(other, _)| *other >= depth) {
            self.slots[slot(finished)] = finished;
        }
        self.barren.push((depth, key));
        self.slots[slot(key)] == key
    }

    /// Hears that the nodes above the current one have a solution, or may have one elsewhere.
    pub(super) fn spare_ancestors(&mut self) {
        self.barren.clear();
    }
}

/// Fibonacci hashing.
#[inline(always)]
fn slot(key: Key) -> usize {
    ((key as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
}

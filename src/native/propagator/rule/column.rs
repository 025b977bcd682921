//! A variable, as the search sees it.

use std::ops::Range;

use crate::bits::{ones_in, retain};

/// One variable's values in the options of its group.
pub struct Column {
    pub group: usize,
    /// The group's words in a set of options.
    pub words: Range<usize>,
    /// For each option, the variable's value, unless a rule has put a key of its own there.
    pub keys: Vec<u32>,
}

impl Column {
    /// The keys of the live options.
    pub fn live_keys(&self, live: &[u64]) -> impl Iterator<Item = usize> {
        ones_in(&live[self.words.clone()]).map(|option| self.keys[option] as usize)
    }

    /// Drops the options whose keys `keep` rejects, and tells `narrowed` if there were any.
    pub fn retain(
        &self,
        live: &mut [u64],
        keep: impl Fn(usize) -> bool,
        narrowed: &mut impl FnMut(usize),
    ) {
        if retain(&mut live[self.words.clone()], |option| keep(self.keys[option] as usize)) {
            narrowed(self.group);
        }
    }
}

//! Large neighbourhood search (Shaw, CP 1998): it frees some variables of the best solution, keeps
//! the rest, and gives branch and bound one round on that.
//!
//! It proves nothing. But where no proof is in reach, a depth-first search never gets back to its
//! first choices, and this does.

use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::model::{Value, VariableId};

/// Chooses neighbourhoods of a size that one round can just about search.
pub(super) struct Neighbourhoods {
    /// How many variables are freed.
    size: usize,
    random: ChaCha8Rng,
}

impl Neighbourhoods {
    pub fn new() -> Self {
        Self { size: 8, random: ChaCha8Rng::seed_from_u64(0) }
    }

    /// The values to keep. Half the time the freed variables are consecutive, as a stretch of a tour is.
    pub fn choose(&mut self, best: &[Value]) -> Vec<(VariableId, Value)> {
        let count = best.len() as u32;
        self.size = self.size.min(best.len());
        let kept = count - self.size as u32;
        let places = if self.random.random() {
            let first = self.random.random_range(0..count);
            (first..first + kept).map(|at| (at % count) as usize).collect()
        } else {
            index::sample(&mut self.random, best.len(), kept as usize).into_vec()
        };
        places.into_iter().map(|at| (VariableId::new(at), best[at])).collect()
    }

    /// Hears whether the last one was searched to its end.
    pub fn adapt(&mut self, was_exhausted: bool) {
        let change = 1 + self.size / 16;
        self.size = if was_exhausted { self.size + change } else { (self.size - change).max(1) };
    }
}

//! Visits a random part of a tree. A proof rests on none of this.

use fearless_simd::Level;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, Distribution};

use super::{Batch, Stem, Tree};
use crate::analysis::sliced::LANES;

impl Tree {
    /// Roughly how many leaves there are, or else a number past `enough`. It is always the same.
    ///
    /// Each generation of stems is thinned to one batch, whose leaves stand for all the others.
    pub fn estimate_leaves(&self, enough: f64, simd: Level) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let (mut stems, mut generation, mut total) = (vec![Stem::root()], 1.0, 1.0);
        while !stems.is_empty() && total <= enough && self.check_paths().is_ok() {
            let (_, mut children) = self.grow(&stems, simd);
            generation *= children.len() as f64 / stems.len() as f64;
            total += generation;
            stems = children.partial_shuffle(&mut random, LANES).0.to_vec();
        }
        total
    }

    /// Roughly the seconds that one core takes for each leaf.
    pub fn seconds_per_leaf(&self) -> f64 {
        4e-8 + 3e-12 * (self.flip_count + self.unsettled.len() + 9 * self.coins.len()) as f64
    }

    /// Draws leaves by their weights, and shows `visit` how often each of a batch was drawn. The
    /// caller has seen from a [stream](Self::stream) that nothing interferes.
    pub fn sample<R: Rng, E>(
        &self,
        shots: u64,
        simd: Level,
        random: &mut R,
        mut visit: impl FnMut(&Batch, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut stack = vec![(Stem::root(), shots)];
        while !stack.is_empty() {
            let (stems, mut shots): (Vec<_>, Vec<_>) =
                stack.drain(stack.len().saturating_sub(LANES)..).unzip();
            let (batch, children) = self.grow(&stems, simd);
            for child in children {
                let shots = &mut shots[child.parent as usize];
                let coin = &self.coins[child.moves[child.moves.len() - 1] as usize];
                let moved = Binomial::new(*shots, coin.odds[1]).map_or(0, |it| it.sample(random));
                *shots -= moved;
                stack.extend((moved > 0).then_some((child, moved)));
            }
            visit(&batch, &shots)?;
        }
        Ok(())
    }
}

//! Draws any number of shots in time that depends only on how many outcomes they land on.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, Distribution};
use smallvec::{SmallVec, smallvec};

use crate::Result;

pub type Random = ChaCha8Rng;

/// How many of the shots go to the first of two alternatives with these weights.
pub fn share(shots: u64, first: f64, second: f64, random: &mut Random) -> u64 {
    match Binomial::new(shots, first / (first + second)) {
        Ok(binomial) if second > 0.0 => binomial.sample(random),
        _ => shots,
    }
}

/// Weights, with sums over ever larger groups of them.
pub struct Urn<'a> {
    weights: &'a [f64],
    /// Each level holds the sums of [`Urn::GROUP`] entries of the one below. The last has one entry.
    sums: Vec<Vec<f64>>,
}

impl<'a> Urn<'a> {
    const GROUP: usize = 32;

    pub fn new(weights: &'a [f64]) -> Self {
        let mut urn = Self { weights, sums: Vec::new() };
        while let level @ [_, _, ..] = urn.level(urn.sums.len()) {
            urn.sums.push(level.chunks(Self::GROUP).map(|group| group.iter().sum()).collect());
        }
        urn
    }

    fn level(&self, height: usize) -> &[f64] {
        height.checked_sub(1).map_or(self.weights, |above| &self.sums[above])
    }

    /// Draws one index.
    pub fn draw_one(&self, random: &mut Random) -> usize {
        let mut left = random.random::<f64>() * self.level(self.sums.len())[0];
        (0..self.sums.len()).rev().fold(0, |group, height| {
            let entries = self.level(height).iter().enumerate();
            let mut chosen = 0;
            // If rounding leaves something over, the last that is possible takes it.
            for (index, &weight) in entries.skip(group * Self::GROUP).take(Self::GROUP) {
                chosen = if weight > 0.0 { index } else { chosen };
                if left < weight {
                    break;
                }
                left -= weight;
            }
            chosen
        })
    }

    /// Tells `visit` of each index that is drawn, and how often.
    pub fn draw(
        &self,
        shots: u64,
        random: &mut Random,
        visit: &mut dyn FnMut(usize, u64, &mut Random) -> Result<()>,
    ) -> Result<()> {
        let mut pending: SmallVec<[_; 8]> = smallvec![(self.sums.len(), 0..1_usize, shots)];
        while let Some((height, range, shots)) = pending.pop() {
            if shots == 0 {
                continue;
            }
            if range.len() > 1 {
                let middle = range.start.midpoint(range.end);
                let halves = [range.start..middle, middle..range.end];
                let [low, high] = halves.clone().map(|half| self.level(height)[half].iter().sum());
                let lower = share(shots, low, high, random);
                let [first, second] = halves;
                pending.extend([(height, second, shots - lower), (height, first, lower)]);
            } else if let Some(below) = height.checked_sub(1) {
                let start = range.start * Self::GROUP;
                let end = self.level(below).len().min(start + Self::GROUP);
                pending.push((below, start..end, shots));
            } else {
                visit(range.start, shots, random)?;
            }
        }
        Ok(())
    }
}

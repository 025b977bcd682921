//! The odds of a final state's outcomes, which are a product of its factors' odds.

use std::collections::BinaryHeap;

use super::context::Context;
use super::marginal::Marginal;
use super::state::State;
use crate::circuit::Qubit;
use crate::sim::bits::Bits;
use crate::sim::limits::Memory;
use crate::sim::readout::{Distribution, Visit};
use crate::sim::sampling::{Random, Urn};
use crate::{Result, Watch};

pub struct Outcomes<'a> {
    /// The outcome where each factor's qubits are kept as 0.
    frame: Bits,
    factors: Vec<Marginal>,
    memory: Memory,
    watch: &'a dyn Watch,
}

impl<'a> Outcomes<'a> {
    /// Only if it `is_exact` can it give probabilities.
    pub fn of(state: State, measured: &Bits, is_exact: bool, context: Context<'a>) -> Result<Self> {
        let is_measured =
            |qubit: Qubit| qubit.index() < 64 * measured.0.len() && measured.get(qubit.index());
        let (mut frame, factors) = state.into_factors(is_measured, context)?;
        frame.0.truncate(measured.0.len());
        frame.keep_only(measured);
        let marginal = |factor| Marginal::of(factor, is_measured, is_exact, context);
        let factors: Vec<_> = factors.into_iter().map(marginal).collect::<Result<_>>()?;
        let memory = context.memory.less(factors.iter().map(Marginal::bytes).sum());
        Ok(Self { frame, factors, memory, watch: context.watch })
    }

    /// Fails unless so many outcomes fit, twice over.
    fn check_room(&self, count: usize) -> Result<()> {
        self.memory.check(count as f64 * (96 + 2 * size_of_val(&*self.frame.0)) as f64)
    }
}

impl Distribution for Outcomes<'_> {
    /// Each factor in turn divides the shots that agree on the factors before it.
    fn sample(&self, shots: u64, random: &mut Random, visit: &mut Visit<u64>) -> Result<()> {
        let mut shares = Vec::from_iter((shots > 0).then(|| (self.frame.clone(), shots)));
        for factor in self.factors.iter().filter(|_| shots > 0) {
            self.watch.checkpoint()?;
            let urn = Urn::new(factor.weights());
            for share in 0..shares.len() {
                if let (state, 1) = &mut shares[share] {
                    factor.flip(urn.draw_one(random), state);
                    continue;
                }
                let ((before, shots), mut is_first) = (shares[share].clone(), true);
                urn.draw(shots, random, &mut |place, shots, _| {
                    let mut state = before.clone();
                    factor.flip(place, &mut state);
                    if std::mem::take(&mut is_first) {
                        shares[share] = (state, shots);
                    } else {
                        self.memory.grow(&mut shares, 1)?;
                        shares.push((state, shots));
                    }
                    self.check_room(shares.len()).and_then(|()| self.watch.checkpoint())
                })?;
            }
        }
        shares.into_iter().try_for_each(|(state, shots)| visit(&state, shots))
    }

    /// The likeliest outcomes of some factors and one more are among the pairs of their likeliest.
    fn likeliest(&self, count: usize, visit: &mut Visit<f64>) -> Result<()> {
        let places: Vec<_> = self.factors.iter().map(|factor| factor.likeliest(count)).collect();
        self.check_room(places.iter().map(Vec::len).fold(1, usize::saturating_mul).min(count))?;
        let mut best = vec![(self.frame.clone(), 1.0)];
        for (factor, places) in self.factors.iter().zip(places) {
            let weight = |old: usize, new: usize| best[old].1 * factor.weights()[places[new]];
            // The bits of positive numbers are in the same order as the numbers.
            let pair = |old, new| (weight(old, new).to_bits(), old, new);
            let (mut frontier, mut next) = (BinaryHeap::from([pair(0, 0)]), Vec::new());
            while let Some((_, old, new)) = frontier.pop().filter(|_| next.len() < count) {
                self.watch.checkpoint()?;
                let mut state = best[old].0.clone();
                factor.flip(places[new], &mut state);
                next.push((state, weight(old, new)));
                frontier.extend((old + 1 < best.len()).then(|| pair(old + 1, new)));
                frontier.extend((old == 0 && new + 1 < places.len()).then(|| pair(0, new + 1)));
            }
            best = next;
        }
        best.into_iter().try_for_each(|(state, probability)| visit(&state, probability))
    }

    fn probability(&self, state: &Bits) -> f64 {
        let mut kept = state.clone();
        kept.0.iter_mut().zip(&self.frame.0).for_each(|(word, flips)| *word ^= flips);
        let mut probability = 1.0;
        for factor in &self.factors {
            let Some(place) = factor.place(&kept) else { return 0.0 };
            probability *= factor.weights()[place];
            factor.flip(place, &mut kept);
        }
        if kept.0.iter().all(|&word| word == 0) { probability } else { 0.0 }
    }
}

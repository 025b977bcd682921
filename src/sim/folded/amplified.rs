//! The outcomes of a search: the prepared distribution, with the marked candidates reweighted.

use itertools::Itertools;

use super::candidates::{Candidates, Factor};
use super::schedule::{Amplification, Schedule, Surveyed};
use crate::Result;
use crate::analysis::ops::{NEGLIGIBLE, Turn};
use crate::sim::bits::Bits;
use crate::sim::limits::Memory;
use crate::sim::readout::{Distribution, Visit};
use crate::sim::sampling::{self, Random, Urn};

pub struct Amplified {
    /// The prepared distribution of the measured qubits.
    outcomes: Candidates,
    /// The outcomes that a marked candidate gives, in order.
    marked: Vec<u64>,
    /// For each of those, the prepared weight of the marked candidates that give it.
    marked_weights: Vec<f64>,
    /// By how much each oracle turns them.
    turns: Vec<Turn>,
    amplification: Amplification,
}

impl Amplified {
    pub fn new(
        candidates: &Candidates,
        marks: &[u64],
        turns: Vec<Turn>,
        measured: &Bits,
        memory: Memory,
    ) -> Result<Self> {
        let outcomes = candidates.marginal(measured);
        let mut parts = memory.vec(marks.len())?;
        parts.extend(marks.iter().map(|&mark| {
            let mut state = candidates.state(mark);
            state.keep_only(measured);
            (
                outcomes.number(&state).expect("a candidate gives an outcome"),
                candidates.weight(mark),
            )
        }));
        parts.sort_by_key(|&(outcome, _)| outcome);
        let total =
            |alike: &[(u64, f64)]| (alike[0].0, alike.iter().map(|part| part.1).sum::<f64>());
        let (marked, marked_weights): (_, Vec<_>) =
            parts.chunk_by(|a, b| a.0 == b.0).map(total).unzip();
        let amplification = Amplification::default();
        Ok(Self { outcomes, marked, marked_weights, turns, amplification })
    }

    /// The prepared weights of the unmarked and the marked candidates that give an outcome.
    fn weights(&self, outcome: u64) -> [f64; 2] {
        const ROUNDING: f64 = 1e-13;
        let marked =
            self.marked.binary_search(&outcome).map_or(0.0, |place| self.marked_weights[place]);
        let unmarked = self.outcomes.weight(outcome) - marked;
        [if unmarked > marked * ROUNDING { unmarked } else { 0.0 }, marked]
    }

    fn probability_of(&self, outcome: u64) -> f64 {
        let [unmarked, marked] = self.weights(outcome);
        unmarked * self.amplification.gains[0] + marked * self.amplification.gains[1]
    }

    /// The outcomes with the largest prepared weights, built up a digit at a time.
    fn heaviest(&self, count: usize) -> Vec<u64> {
        let mut best = vec![(0, 1.0)];
        for factor in self.outcomes.factors.iter().rev() {
            let digits = (0..).zip(&factor.weights).sorted_by(|a, b| b.1.total_cmp(a.1));
            // A pair of the i-th best start and the j-th best digit has i·j pairs at least as good.
            let longer = digits.zip(1..).flat_map(|((digit, &weight), rank)| {
                let extend = move |&(number, so_far): &(u64, f64)| {
                    (number * factor.radix() + digit, so_far * weight)
                };
                best.iter().take(count / rank).map(extend)
            });
            best = longer.sorted_by(|a, b| b.1.total_cmp(&a.1)).take(count).collect();
        }
        best.into_iter().map(|(number, _)| number).collect()
    }
}

impl Surveyed for Amplified {
    fn amplify(&mut self, schedule: &Schedule) {
        self.amplification = schedule.amplification(self.marked_weights.iter().sum(), &self.turns);
    }
}

impl Distribution for Amplified {
    fn sample(&self, shots: u64, random: &mut Random, visit: &mut Visit<u64>) -> Result<()> {
        let odds = self.amplification.odds;
        let mut unmarked = sampling::share(shots, odds[0], odds[1], random);
        Urn::new(&self.marked_weights).draw(shots - unmarked, random, &mut |place, shots, _| {
            visit(&self.outcomes.state(self.marked[place]), shots)
        })?;
        // The rest are drawn as prepared, and drawn again if they fall on a marked candidate.
        let urns: Vec<_> = self
            .outcomes
            .factors
            .iter()
            .map(|factor| (factor, Urn::new(&factor.weights)))
            .collect();
        while unmarked > 0 {
            draw(&urns, 0, unmarked, random, &mut |outcome, shots, random| {
                let [wanted, unwanted] = self.weights(outcome);
                let kept = sampling::share(shots, wanted, unwanted, random);
                unmarked -= kept;
                if kept > 0 { visit(&self.outcomes.state(outcome), kept) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    fn likeliest(&self, count: usize, visit: &mut Visit<f64>) -> Result<()> {
        let unmarked = self.heaviest(count + self.marked.len()).into_iter();
        let unmarked = unmarked.filter(|outcome| self.marked.binary_search(outcome).is_err());
        let all = unmarked.chain(self.marked.iter().copied());
        all.map(|outcome| (outcome, self.probability_of(outcome)))
            .filter(|&(_, probability)| probability > NEGLIGIBLE)
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .take(count)
            .try_for_each(|(outcome, probability)| {
                visit(&self.outcomes.state(outcome), probability)
            })
    }

    fn probability(&self, state: &Bits) -> f64 {
        let outcome =
            self.outcomes.number(state).filter(|&found| self.outcomes.state(found) == *state);
        outcome.map_or(0.0, |outcome| self.probability_of(outcome))
    }
}

/// Draws the digits that follow those of `number`, highest first.
fn draw(
    urns: &[(&Factor, Urn)],
    number: u64,
    shots: u64,
    random: &mut Random,
    visit: &mut dyn FnMut(u64, u64, &mut Random) -> Result<()>,
) -> Result<()> {
    let [lower @ .., (factor, urn)] = urns else { return visit(number, shots, random) };
    urn.draw(shots, random, &mut |digit, shots, random| {
        draw(lower, number * factor.radix() + digit as u64, shots, random, visit)
    })
}

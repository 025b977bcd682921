//! One branch of a tree, from running its real gates.
//!
//! The state is a single basis state, except just after a coin. There it is measured, so the odds are
//! those that the gates give. The final AND joins all the tree's checks, and reads each some time
//! after it was made. So a branch died where the earliest operand that holds 0 was written.

use itertools::Itertools;

use crate::circuit::{Gate, Qubit};
use crate::sim::stepper::Stepper;
use crate::synth::{Search, Stage};
use crate::{Result, Watch};

/// A tree's gates, with the places at which to look at the state.
pub struct Walker {
    /// The preparation, and then the computing half of the oracle.
    gates: Vec<Gate>,
    width: usize,
    /// Each comes after so many gates.
    stops: Vec<(usize, Stop)>,
    /// For each search bit, the number of gates up to the first that decides it.
    decided_at: Vec<usize>,
}

enum Stop {
    /// This search bit may just have been tossed.
    Coin(Qubit),
    /// The search bits are final.
    Prepared,
    /// An operand of the final AND, and the number of gates up to the last that wrote it.
    Check(Qubit, usize),
}

/// How a branch set one search bit.
#[derive(Clone, Copy)]
pub struct Pick {
    pub bit: usize,
    pub value: bool,
    /// The probability of that value, if a coin was tossed.
    pub odds: Option<f64>,
}

pub struct Walk {
    /// In the order in which they are made, and only until a check fails.
    pub picks: Vec<Pick>,
    pub is_dead: bool,
    /// The search bit that the failure came before.
    pub next_bit: Option<usize>,
}

impl Walker {
    pub fn new(search: &Search) -> Self {
        let labelled = search.preparation.iter().chain(&search.oracle.compute);
        let (bits, prepared_at) = (search.layout.width(), search.preparation.len());
        let (mut decided_at, mut written_at) = (vec![None; bits], vec![0; search.width]);
        let (mut stops, mut tossed_at) = (vec![(prepared_at, Stop::Prepared)], vec![None; bits]);
        for (done, (gate, label)) in labelled.clone().enumerate() {
            let mut controls = gate.qubits();
            let target = controls.pop().expect("a gate has a qubit").index();
            if label.stage == Stage::Conjunction && controls.len() == 2 {
                let check = |qubit: Qubit| (done, Stop::Check(qubit, written_at[qubit.index()]));
                stops.extend(controls.into_iter().map(check));
            }
            if !matches!(gate, Gate::X(_)) {
                written_at[target] = done + 1;
                if target < bits && done < prepared_at {
                    decided_at[target].get_or_insert(done + 1);
                }
            }
            if matches!(gate, Gate::H(_) | Gate::Ry(..)) {
                tossed_at[target] = Some(done + 1);
            }
        }
        let gates = labelled.map(|(gate, _)| gate.clone()).collect_vec();
        let coins = tossed_at.into_iter().enumerate();
        let coins = coins.filter_map(|(bit, at)| Some((at?, Stop::Coin(Qubit::new(bit)))));
        let roots = search.oracle.roots.iter();
        let roots = roots.map(|&root| (gates.len(), Stop::Check(root, written_at[root.index()])));
        // A coin is measured before anything else at its place looks at the state.
        let stops = coins.chain(stops).chain(roots).sorted_by_key(|(at, _)| *at).collect();
        let decided_at = decided_at.into_iter().map(Option::unwrap_or_default).collect();
        Self { gates, width: search.width, stops, decided_at }
    }

    /// The branch on which each coin gives its search bit the `wanted` value.
    pub fn walk(&self, wanted: &[bool], watch: &dyn Watch) -> Result<Walk> {
        let (mut state, mut done, mut dead_at) = (Stepper::zero(self.width), 0, None);
        let unset = |bit| Pick { bit, value: false, odds: None };
        let mut picks = (0..self.decided_at.len()).map(unset).collect_vec();
        for (at, stop) in &self.stops {
            state.apply(&self.gates[done..*at], watch)?;
            done = *at;
            let holds = |qubit| state.amplitudes()[0].0.get(qubit);
            match *stop {
                Stop::Coin(qubit) if state.amplitudes().len() > 1 => {
                    let bit = qubit.index();
                    picks[bit].odds = Some(state.select(qubit, wanted[bit]));
                }
                Stop::Prepared => {
                    picks.iter_mut().for_each(|pick| pick.value = holds(Qubit::new(pick.bit)));
                }
                Stop::Check(qubit, written_at) if !holds(qubit) => {
                    dead_at = Some(dead_at.unwrap_or(written_at).min(written_at));
                }
                Stop::Coin(_) | Stop::Check(..) => {}
            }
        }
        picks.sort_by_key(|pick| self.decided_at[pick.bit]);
        let is_alive = |pick: &Pick| {
            pick.odds.is_some() || dead_at.is_none_or(|at| self.decided_at[pick.bit] <= at)
        };
        let alive = picks.iter().rposition(is_alive).map_or(0, |last| last + 1);
        let next_bit = picks.drain(alive..).next().map(|pick| pick.bit);
        Ok(Walk { picks, is_dead: dead_at.is_some(), next_bit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Value;
    use crate::synth::{self, Encoding, Options};
    use crate::{ReadOptions, Source, Unwatched};

    #[test]
    fn a_leaning_coin_has_its_own_odds() {
        let text = Source::new("", "problem\nvar a b c in 0..1\na + b + c <= 2\n");
        let model = crate::parse(&text, &ReadOptions::default()).unwrap().model();
        let near = [0, 1, 0].map(Value);
        let options = Options { encoding: Encoding::Tree, near: Some(&near), ..Options::default() };
        let search = synth::search(&model, &options, &Unwatched).unwrap();
        let (walker, near) = (Walker::new(&search), search.layout.encode(&near).unwrap());
        for wanted in [[false, true]; 3].into_iter().multi_cartesian_product() {
            let picks = walker.walk(&wanted, &Unwatched).unwrap().picks;
            assert!(picks[0].odds.is_some());
            for Pick { bit, value, odds } in picks {
                // On three search bits, coins lean 7 to 4.
                let expected = if value == near[bit] { 7.0 / 11.0 } else { 4.0 / 11.0 };
                assert!(odds.is_none_or(|odds| (odds - expected).abs() < 1e-9), "{odds:?}");
            }
        }
    }
}

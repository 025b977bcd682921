//! Which branches of a register hold an open option, as signals.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::branching::{Branching, Subtrie, common};
use crate::synth::network::{Network, Signal};

/// Signals, in order, that all hold if an option is open. It is `None` if they never can.
pub type Needs = Option<Vec<Signal>>;

pub fn cube(mut signals: Vec<Signal>) -> Needs {
    signals.retain(|&signal| signal != Signal::TRUE);
    signals.sort_unstable();
    signals.dedup();
    let clashes = signals.iter().tuple_windows().any(|(&a, &b)| a == !b);
    (!clashes && !signals.contains(&Signal::FALSE)).then_some(signals)
}

pub struct Openness<'a> {
    group: &'a Branching,
    /// By height and prefix, what all the options of a branch need.
    needs: Vec<Vec<Needs>>,
    /// How many options need each signal.
    popularity: FxHashMap<Signal, usize>,
    /// By height and prefix, the results of [`Openness::has_open_half`].
    known: FxHashMap<(usize, usize), Signal>,
}

impl<'a> Openness<'a> {
    pub fn new(group: &'a Branching, cubes: Vec<Needs>) -> Self {
        let popularity = cubes.iter().flatten().flatten().copied().counts().into_iter().collect();
        let join = |level: &Vec<Needs>| {
            let both =
                |pair: &[Needs]| pair.iter().flatten().cloned().reduce(|a, b| common(&a, &b));
            (level.len() > 1).then(|| level.chunks(2).map(both).collect())
        };
        let needs = std::iter::successors(Some(cubes), join).collect();
        Self { group, needs, popularity, known: FxHashMap::default() }
    }

    /// What all the options of the branch need, or `None` if it has none that can be open.
    pub fn needs(&self, branch: Subtrie) -> Option<&[Signal]> {
        self.needs[branch.height].get(branch.prefix)?.as_deref()
    }

    /// The cubes of the branch's options, with their numbers.
    pub fn cubes(&self, branch: Subtrie) -> impl Iterator<Item = (usize, &[Signal])> + Clone {
        self.group
            .options(branch)
            .filter_map(|option| Some((option, self.needs[0][option].as_deref()?)))
    }

    /// Whether the branch has an open option, if the signals `given` hold.
    pub fn is_open(&mut self, network: &mut Network, branch: Subtrie, given: &[Signal]) -> Signal {
        let Some(needs) = self.needs(branch) else { return Signal::FALSE };
        let own = needs.iter().copied().filter(|need| given.binary_search(need).is_err());
        let own = own.sorted_by_key(|need| std::cmp::Reverse(self.popularity[need])).collect_vec();
        let below = self.has_open_half(network, branch);
        network.all(own.into_iter().chain([below]))
    }

    /// Whether each half has an open option, if what the whole branch needs holds.
    pub fn halves(&mut self, network: &mut Network, branch: Subtrie) -> [Signal; 2] {
        let given = self.needs(branch).unwrap_or_default().to_vec();
        [false, true].map(|bit| self.is_open(network, branch.half(bit), &given))
    }

    fn has_open_half(&mut self, network: &mut Network, branch: Subtrie) -> Signal {
        if branch.height == 0 {
            return Signal::TRUE;
        }
        if let Some(&known) = self.known.get(&(branch.height, branch.prefix)) {
            return known;
        }
        let [low, high] = self.halves(network, branch);
        let either =
            if self.is_forced(branch) { network.xor(low, high) } else { network.or(low, high) };
        self.known.insert((branch.height, branch.prefix), either);
        either
    }

    /// Whether the two halves are never both open.
    pub fn is_forced(&self, branch: Subtrie) -> bool {
        let [low, high] = [false, true].map(|bit| self.cubes(branch.half(bit)));
        low.cartesian_product(high)
            .all(|((_, a), (_, b))| a.iter().any(|&need| b.binary_search(&!need).is_ok()))
    }
}

//! Which branches of a register hold an open option, as formulas.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::branching::{Branching, Subtrie, common};
use super::logic::{Formula, Formulas};

/// Formulas, in order, that all hold if an option is open. It is `None` if they never can.
pub type Needs = Option<Vec<Formula>>;

pub fn cube(mut formulas: Vec<Formula>) -> Needs {
    formulas.retain(|&formula| formula != Formula::TRUE);
    formulas.sort_unstable();
    formulas.dedup();
    let clashes = formulas.iter().tuple_windows().any(|(&a, &b)| a == !b);
    (!clashes && !formulas.contains(&Formula::FALSE)).then_some(formulas)
}

pub struct Openness<'a> {
    group: &'a Branching,
    /// By height and prefix, what all the options of a branch need.
    needs: Vec<Vec<Needs>>,
    /// How many options need each formula.
    popularity: FxHashMap<Formula, usize>,
    /// By height and prefix, the results of [`Openness::has_open_half`].
    known: FxHashMap<(usize, usize), Formula>,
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
    pub fn needs(&self, branch: Subtrie) -> Option<&[Formula]> {
        self.needs[branch.height].get(branch.prefix)?.as_deref()
    }

    /// The cubes of the branch's options, with their numbers.
    pub fn cubes(&self, branch: Subtrie) -> impl Iterator<Item = (usize, &[Formula])> + Clone {
        self.group
            .options(branch)
            .filter_map(|option| Some((option, self.needs[0][option].as_deref()?)))
    }

    /// Whether the branch has an open option, if the formulas `given` hold.
    pub fn is_open(&mut self, logic: &mut Formulas, branch: Subtrie, given: &[Formula]) -> Formula {
        let Some(needs) = self.needs(branch) else { return Formula::FALSE };
        let own = needs.iter().copied().filter(|need| given.binary_search(need).is_err());
        let own = own.sorted_by_key(|need| std::cmp::Reverse(self.popularity[need])).collect_vec();
        let below = self.has_open_half(logic, branch);
        logic.all(own.into_iter().chain([below]))
    }

    /// Whether each half has an open option, if what the whole branch needs holds.
    pub fn halves(&mut self, logic: &mut Formulas, branch: Subtrie) -> [Formula; 2] {
        let given = self.needs(branch).unwrap_or_default().to_vec();
        [false, true].map(|bit| self.is_open(logic, branch.half(bit), &given))
    }

    fn has_open_half(&mut self, logic: &mut Formulas, branch: Subtrie) -> Formula {
        if branch.height == 0 {
            return Formula::TRUE;
        }
        if let Some(&known) = self.known.get(&(branch.height, branch.prefix)) {
            return known;
        }
        let [low, high] = self.halves(logic, branch);
        let either =
            if self.is_forced(branch) { logic.xor(low, high) } else { logic.or(low, high) };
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

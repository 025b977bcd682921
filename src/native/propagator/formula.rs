//! Where to branch in a formula: on the variable whose two answers both shorten the most clauses
//! that are short already. On random 3-SAT this visits far fewer positions than blame does.

use smallvec::SmallVec;

use super::rule::Rule;

/// What a clause counts for, by its number of open literals.
const WEIGHTS: [f32; 6] = [0.0, 0.0, 1.0, 0.2, 0.04, 0.008];

/// A model of nothing but clauses, about variables that have at most two options. So a set of
/// options has one word for each variable.
pub(super) struct Formula {
    /// Each literal is a variable, and the bit of the option that it wants.
    clauses: Vec<SmallVec<[(u32, u32); 3]>>,
}

impl Formula {
    pub(super) fn new(rules: &[Rule], live: &[u64]) -> Option<Self> {
        let clause = |rule: &Rule| {
            let Rule::Clause(clause) = rule else { return None };
            Some(clause.literals()?.map(|(word, options)| (word as u32, options as u32)).collect())
        };
        let is_binary = !rules.is_empty() && live.iter().all(|&options| options < 4);
        let clauses: Option<_> = is_binary.then(|| rules.iter().map(clause).collect())?;
        Some(Self { clauses: clauses? })
    }

    pub(super) fn cost(&self) -> u64 {
        4 * self.clauses.len() as u64
    }

    /// A variable that has two options, and the one of them that more clauses want.
    pub(super) fn choose(&self, live: &[u64]) -> Option<(usize, usize)> {
        // For each variable, how much each set of its options is wanted.
        let mut wanted = vec![[0.0; 4]; live.len()];
        for clause in &self.clauses {
            let (mut open, mut is_met) = (0, false);
            for &(variable, options) in clause {
                let live = live[variable as usize] as u32;
                open += usize::from(live & options != 0);
                is_met |= live & !options == 0;
            }
            let weight = if is_met { 0.0 } else { WEIGHTS[open.min(WEIGHTS.len() - 1)] };
            for &(variable, options) in clause {
                wanted[variable as usize][options as usize % 4] += weight;
            }
        }
        let open = wanted.iter().enumerate().filter(|&(variable, _)| live[variable] == 0b11);
        let score = |[_, first, second, _]: [f32; 4]| (first + 0.05) * (second + 0.05);
        let (variable, wanted) = open.max_by(|a, b| score(*a.1).total_cmp(&score(*b.1)))?;
        Some((variable, usize::from(wanted[2] > wanted[1])))
    }
}

//! A sum in which each variable adds one fixed weight, or nothing.

use arrayvec::ArrayVec;

use super::tables::{Options, VARIABLES};
use crate::model::WeightedSum;

pub(super) struct Sum {
    target: u32,
    terms: ArrayVec<Term, VARIABLES>,
}

struct Term {
    variable: usize,
    weight: u32,
    /// The values that add the weight.
    adding: u64,
}

impl Sum {
    /// The sum, if it has this form and no total can pass 63.
    pub(super) fn new(sum: &WeightedSum) -> Option<Self> {
        let term = |(variable, weights): &(crate::model::VariableId, Vec<u32>)| {
            let weight = weights.iter().copied().max()?;
            let is_simple =
                weights.iter().fold(true, |all, &own| all & (own == 0 || own == weight));
            let adding = weights.iter().rfold(0, |adding, &own| adding << 1 | u64::from(own > 0));
            (is_simple && weight < 64).then_some(Term {
                variable: variable.index(),
                weight,
                adding,
            })
        };
        let terms: ArrayVec<_, VARIABLES> = sum.terms.iter().map(term).collect::<Option<_>>()?;
        let most: u32 = terms.iter().map(|term| term.weight).sum();
        (most < 64).then_some(Self { target: sum.target, terms })
    }

    /// Keeps just the options with which the target can still be met. Sets of totals are words, so
    /// that adding a weight to each is one shift.
    #[inline(always)]
    pub(super) fn narrow(&self, live: &mut Options) {
        let if_any = |options: u64, totals: u64| if options != 0 { totals } else { 0 };
        let mut reached = [0; VARIABLES];
        let mut totals = 1;
        for (term, reached) in self.terms.iter().zip(&mut reached) {
            let live = live[term.variable];
            *reached = totals;
            totals = if_any(live & term.adding, totals << term.weight)
                | if_any(live & !term.adding, totals);
        }
        let mut wanted = 1_u64.unbounded_shl(self.target);
        if totals & wanted == 0 {
            *live = [0; VARIABLES];
            return;
        }
        for (term, reached) in self.terms.iter().zip(reached).rev() {
            let live = &mut live[term.variable];
            let adding = if_any(reached & wanted >> term.weight, *live & term.adding);
            let passing = if_any(reached & wanted, *live & !term.adding);
            *live = adding | passing;
            wanted = if_any(adding, wanted >> term.weight) | if_any(passing, wanted);
        }
    }
}

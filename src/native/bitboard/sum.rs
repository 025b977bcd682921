//! A weighted sum whose totals are small enough for a set of them to be one word.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use super::options::{Options, insert, nowhere};
use super::problem::{Entry, Equation};

/// The most variables in one sum.
const TERMS: usize = 16;

pub(super) struct SmallSum<S: Simd> {
    target: u32,
    terms: Vec<Switch<S>>,
}

/// A variable that adds one fixed weight, or nothing.
struct Switch<S: Simd> {
    weight: u32,
    adding: Options<S>,
    passing: Options<S>,
}

impl<S: Simd> SmallSum<S> {
    /// The sum, if it has this form and no total can pass 63.
    #[inline(always)]
    pub(super) fn new(simd: S, sum: &Equation, options: &[Entry]) -> Option<Self> {
        let mut terms = Vec::with_capacity(sum.terms.len());
        for (variable, weights) in &sum.terms {
            let mut term = Switch { weight: 0, adding: nowhere(simd), passing: nowhere(simd) };
            let first = options.partition_point(|entry| entry.variable < *variable);
            let own = options[first..].iter().take_while(|entry| entry.variable == *variable);
            for (option, entry) in (first..).zip(own) {
                match weights[entry.value.index()] {
                    0 => insert(&mut term.passing, option),
                    weight if term.weight == 0 || term.weight == weight => {
                        term.weight = weight;
                        insert(&mut term.adding, option);
                    }
                    _ => return None,
                }
            }
            if term.weight > 0 {
                terms.push(term);
            }
        }
        let most: u64 = terms.iter().map(|term| u64::from(term.weight)).sum();
        (most < 64 && terms.len() <= TERMS).then_some(Self { target: sum.target, terms })
    }

    /// The live options with which the target can still be met. Adding a weight to each of a set of
    /// totals is one shift.
    #[inline(always)]
    pub(super) fn narrow(&self, mut live: Options<S>) -> Options<S> {
        let when = |condition: bool, totals: u64| if condition { totals } else { 0 };
        // For each term, the totals before it from which it can add, and those from which it can pass.
        let mut reached = ArrayVec::<_, TERMS>::new();
        let mut totals = 1;
        for term in &self.terms {
            let adding = when((live & term.adding).simd_eq(0).any_false(), totals);
            let passing = when((live & term.passing).simd_eq(0).any_false(), totals);
            reached.push((adding, passing));
            totals = adding << term.weight | passing;
        }
        let mut wanted = totals & 1_u64.unbounded_shl(self.target);
        if wanted == 0 {
            return nowhere(live.simd);
        }
        for (term, &(adding, passing)) in self.terms.iter().zip(&reached).rev() {
            let (adding, passing) = (adding & wanted >> term.weight, passing & wanted);
            live &= !(term.adding & when(adding == 0, !0) as u32);
            live &= !(term.passing & when(passing == 0, !0) as u32);
            wanted = adding | passing;
        }
        live
    }
}

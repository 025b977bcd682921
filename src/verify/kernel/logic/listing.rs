//! A list of solutions that comes from outside, with a proof that there are no others.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::clauses::Clauses;
use super::function::Function;
use super::knowledge::{Ground, Knowledge, Statement};
use crate::Watch;
use crate::verify::kernel::rules::Rules;
use crate::verify::kernel::space::CandidateSpace;
use crate::verify::kernel::{Attempt, Failure};

/// A list in progress. No sequence of its public steps can make it false.
pub struct Listing<'a> {
    /// Its ground is the solutions that are not listed yet.
    knowledge: Knowledge<'a>,
    /// For each register and code, where the register has that code.
    indicators: Vec<Vec<Function>>,
    solutions: BTreeSet<Vec<usize>>,
}

impl<'a> Listing<'a> {
    pub(in crate::verify::kernel) fn new(
        space: &'a CandidateSpace,
        rules: &'a Rules,
        watch: &'a dyn Watch,
    ) -> Attempt<Self> {
        let mut knowledge = Knowledge::new(space, rules, watch);
        knowledge.assume_model()?;
        let indicators = space.register_ids().map(|id| knowledge.functions.indicators(id));
        let indicators: Vec<_> = indicators.try_collect()?;
        for &indicator in indicators.iter().flatten() {
            knowledge.encode(Ground::Solutions, Statement::Holds(indicator))?;
        }
        Ok(Self { knowledge, indicators, solutions: BTreeSet::new() })
    }

    /// It holds on the solutions that are not listed yet.
    pub fn clauses(&self) -> &Clauses {
        self.knowledge.clauses(Ground::Solutions)
    }

    pub fn indicators(&self) -> &[Vec<Function>] {
        &self.indicators
    }

    /// Lists the candidate that gives each register its code. Fails unless that is a solution.
    pub fn add(&mut self, codes: Vec<usize>) -> Attempt<()> {
        let own = codes.iter().zip(&self.indicators).map_while(|(&code, all)| all.get(code));
        let (is_another, space) = (own.map(|&it| !it).collect_vec(), self.knowledge.space);
        let fits = [codes.len(), is_another.len()] == [self.indicators.len(); 2];
        let is_solution = fits && space.is_solution(&space.bits(&codes));
        Failure::unless(is_solution, "a listed candidate is no solution")?;
        self.solutions.insert(codes);
        self.knowledge.clauses_mut(Ground::Solutions).assume(&is_another)
    }

    /// See [`Clauses::add_lemma`].
    pub fn add_lemma(&mut self, clause: &[Function]) -> Attempt<bool> {
        self.knowledge.add_lemma(Ground::Solutions, clause)
    }

    /// Rule *Listing*: the list is whole if the model contradicts being none of its entries.
    pub(in crate::verify::kernel) fn conclude(mut self) -> Attempt<Vec<Vec<usize>>> {
        Failure::unless(self.add_lemma(&[])?, "the list may leave a solution out")?;
        Ok(self.solutions.into_iter().collect())
    }
}

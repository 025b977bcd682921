//! How likely each option is to be closed on a solution's path, once some groups are decided.
//!
//! It knows which groups those are, and not how they were decided. Each is taken to follow its prior,
//! apart from the others.

use super::clauses::{ClauseId, Clauses, LiteralId, OptionId};
use crate::model::GroupId;

/// On a solution's path, the rest of a clause fails about this much more often than independent
/// priors would have it. It was fitted on random 3-SAT, and is right for 3-colouring too.
const CORRELATION: f64 = 1.5;

/// No prior is taken to be nearer than this to 0 or 1, so only what cannot happen has no chance.
const DOUBT: f64 = 0.02;

#[derive(Clone)]
pub struct Chances<'a> {
    pub clauses: &'a Clauses,
    /// For each option, that it is the right one.
    priors: Vec<f64>,
    /// For each literal, that the right option is none of its own.
    failures: Vec<f64>,
    is_decided: Vec<bool>,
    /// For each option, that no decided group has closed it, if it is a wrong one.
    open: Vec<f64>,
}

/// A clause in which just one literal is undecided, and that literal.
pub type Unit = (ClauseId, LiteralId);

impl<'a> Chances<'a> {
    pub fn new(clauses: &'a Clauses, priors: &[Vec<f64>]) -> Self {
        let doubted = |chance: f64| chance.clamp(DOUBT, 1.0 - DOUBT);
        let priors = priors.concat();
        let holds = |options: &[OptionId]| options.iter().map(|it| priors[it.index()]).sum::<f64>();
        Self {
            clauses,
            failures: clauses.literals().iter().map(|it| doubted(1.0 - holds(&it.options))).collect(),
            is_decided: vec![false; clauses.group_ids().len()],
            open: vec![1.0; priors.len()],
            priors: priors.into_iter().map(|prior| prior.min(1.0 - DOUBT)).collect(),
        }
    }

    pub fn is_decided(&self, group: GroupId) -> bool {
        self.is_decided[group.index()]
    }

    pub fn prior(&self, option: OptionId) -> f64 {
        self.priors[option.index()]
    }

    /// That a wrong option is still open.
    pub fn open(&self, option: OptionId) -> f64 {
        self.open[option.index()]
    }

    /// That an option of an undecided group is closed. Only a wrong one can be.
    pub fn closed(&self, option: OptionId) -> f64 {
        (1.0 - self.prior(option)) * (1.0 - self.open(option))
    }

    /// That a literal of a decided group fails.
    pub fn fails(&self, literal: LiteralId) -> f64 {
        self.failures[literal.index()]
    }

    /// Tells `found` of each clause that deciding the group leaves a unit.
    pub fn decide(&mut self, group: GroupId, mut found: impl FnMut(Unit)) {
        let clauses = self.clauses;
        self.is_decided[group.index()] = true;
        for &clause in clauses.literals_of(group).iter().flat_map(|&id| &clauses[id].clauses) {
            let mut undecided = clauses[clause].iter().filter(|&&id| !self.is_decided(clauses[id].group));
            let (Some(&unit), None) = (undecided.next(), undecided.next()) else { continue };
            let rest = clauses[clause].iter().filter(|&&id| id != unit);
            let fails = CORRELATION * rest.map(|&id| self.fails(id)).product::<f64>();
            // However long the clause, it has to leave a trace.
            let stays = 1.0 - fails.clamp(f64::EPSILON, 0.9);
            clauses.excluded(unit).for_each(|option| self.open[option.index()] *= stays);
            found((clause, unit));
        }
    }
}

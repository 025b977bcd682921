//! Local search for a formula's first solutions: WalkSAT (Selman, Kautz and Cohen, AAAI 1994).
//!
//! It picks a broken clause and flips one of its variables, until none is broken. That satisfies
//! random formulas far beyond the reach of a complete search, but never shows that there is no
//! solution, or no other.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::{SmallVec, smallvec};

use super::limits::{Limits, Solutions};
use crate::index::index_type;
use crate::model::{BoundedSum, ConstraintId, Model, Rule, Value, VariableId};
use crate::{Result, Watch};

/// It may meet the same few solutions again and again, so it is no way to count.
const MAX_SOLUTIONS: u64 = 2;

/// The chance of a random flip, where every flip would break a clause. It suits random 3-SAT best.
const NOISE: f64 = 0.567;

/// The steps for a flip, and for each clause or value that it looks at.
const FLIP_STEPS: u64 = 40;
const VISIT_STEPS: u64 = 3;

/// The steps between two looks at the watch.
const WATCH_INTERVAL: u64 = 1 << 20;

index_type! {
    /// That a variable of two values takes one of them.
    Literal
}

type Clause = SmallVec<[Literal; 4]>;

pub(super) struct LocalSearch<'a> {
    model: &'a Model,
    /// One for each constraint.
    clauses: Vec<Clause>,
    /// For each literal, the clauses that have it.
    occurrences: Vec<Vec<ConstraintId>>,
    /// For each variable, its literal that holds.
    assignment: Vec<Literal>,
    /// For each clause, how many of its literals hold.
    supports: Vec<u32>,
    /// Every clause without support, and some that have gained it since they were listed.
    suspects: Vec<ConstraintId>,
    is_suspect: Vec<bool>,
    random: ChaCha8Rng,
    seen: Vec<Vec<Literal>>,
    limits: Limits,
    pub solutions: Solutions,
}

impl<'a> LocalSearch<'a> {
    /// `None` unless the model is a formula of clauses, and `limits` ask for only a solution or two.
    pub fn new(model: &'a Model, limits: Limits) -> Option<Self> {
        if limits.most() > MAX_SOLUTIONS || model.variables().iter().any(|it| it.size != 2) {
            return None;
        }
        let clauses: Vec<_> =
            model.constraint_ids().map(|id| as_clause(model, id)).collect::<Option<_>>()?;
        let mut occurrences = vec![vec![]; 2 * model.variables().len()];
        for (id, clause) in model.constraint_ids().zip(&clauses) {
            clause.iter().for_each(|literal| occurrences[literal.index()].push(id));
        }
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let guess = |id| Literal::of(id, Value(random.random_range(0..2)));
        let assignment = model.variable_ids().map(guess).collect_vec();
        let holds = |literal: &&Literal| assignment[literal.variable().index()] == **literal;
        let support = |clause: &Clause| clause.iter().filter(holds).count() as u32;
        Some(Self {
            supports: clauses.iter().map(support).collect(),
            suspects: model.constraint_ids().collect(),
            is_suspect: vec![true; clauses.len()],
            solutions: Solutions::default(),
            seen: vec![],
            model,
            clauses,
            occurrences,
            assignment,
            random,
            limits,
        })
    }

    /// Goes on for about this many steps, or until it has all that was asked for.
    pub fn run(&mut self, steps: u64, watch: &dyn Watch) -> Result<()> {
        let (limit, mut next_look) = (self.solutions.steps.saturating_add(steps), 0);
        while self.solutions.steps < limit && !self.solutions.satisfy(&self.limits) {
            if self.solutions.steps >= next_look {
                watch.checkpoint()?;
                next_look = self.solutions.steps + WATCH_INTERVAL;
            }
            let literal = match self.broken_clause() {
                Some(clause) => self.repair(clause),
                None => {
                    self.record();
                    self.assignment.choose(&mut self.random).expect("there is a variable").negated()
                }
            };
            self.make_hold(literal);
        }
        Ok(())
    }

    fn broken_clause(&mut self) -> Option<ConstraintId> {
        while !self.suspects.is_empty() {
            let place = self.random.random_range(..self.suspects.len());
            let clause = self.suspects[place];
            if self.supports[clause.index()] == 0 {
                return Some(clause);
            }
            self.suspects.swap_remove(place);
            self.is_suspect[clause.index()] = false;
        }
        None
    }

    /// The literal of a broken clause that breaks the fewest others, or at times any of them.
    fn repair(&mut self, clause: ConstraintId) -> Literal {
        let literals = &self.clauses[clause.index()];
        let (mut best, mut fewest) = (Clause::new(), usize::MAX);
        for &literal in literals {
            let weakened = &self.occurrences[literal.negated().index()];
            self.solutions.steps += VISIT_STEPS * (1 + weakened.len() as u64);
            let breaks = weakened.iter().filter(|it| self.supports[it.index()] == 1).count();
            if breaks < fewest {
                (best, fewest) = (smallvec![literal], breaks);
            } else if breaks == fewest {
                best.push(literal);
            }
        }
        let is_random = fewest > 0 && self.random.random_bool(NOISE);
        let candidates = if is_random { literals } else { &best };
        *candidates.choose(&mut self.random).expect("no clause is empty")
    }

    /// Flips the variable of a literal that does not hold.
    fn make_hold(&mut self, literal: Literal) {
        self.assignment[literal.variable().index()] = literal;
        let [gained, lost] = [literal, literal.negated()].map(|it| &self.occurrences[it.index()]);
        self.solutions.steps += FLIP_STEPS + VISIT_STEPS * (gained.len() + lost.len()) as u64;
        gained.iter().for_each(|clause| self.supports[clause.index()] += 1);
        for &clause in lost {
            self.supports[clause.index()] -= 1;
            if self.supports[clause.index()] == 0
                && !std::mem::replace(&mut self.is_suspect[clause.index()], true)
            {
                self.suspects.push(clause);
            }
        }
    }

    fn record(&mut self) {
        self.solutions.steps += VISIT_STEPS * self.assignment.len() as u64;
        if self.seen.contains(&self.assignment) {
            return;
        }
        self.seen.push(self.assignment.clone());
        let values = self.assignment.iter().map(|literal| literal.value()).collect_vec();
        assert!(self.model.accepts(&values), "the clauses allow what the constraints forbid");
        self.solutions.count += 1;
        if self.solutions.found.len() < self.limits.keep {
            self.solutions.found.push(values);
        }
    }
}

/// The literals of a constraint that holds just when one of them does, if there are any.
fn as_clause(model: &Model, id: ConstraintId) -> Option<Clause> {
    let mut clause = Clause::new();
    match model.normal_form(id).into_rule()? {
        Rule::Formula(_) => return None,
        Rule::Rows(rows) => {
            let &[variable] = rows.variables else { return None };
            clause.extend(rows.iter().map(|row| Literal::of(variable, row[0])));
        }
        Rule::Alternatives(alternatives) => {
            for sums in &alternatives {
                let sum: &BoundedSum = sums.iter().exactly_one().ok()?;
                let [term] = sum.terms[..] else { return None };
                let values = model.variable(term.variable).values();
                let admitted = values.filter(|&value| sum.admits(term.weigh(model, value)));
                clause.extend(admitted.map(|value| Literal::of(term.variable, value)));
            }
        }
    }
    // A repeated literal would count as two supports, and so seem free to flip.
    clause.sort_unstable();
    clause.dedup();
    (!clause.is_empty()).then_some(clause)
}

impl Literal {
    fn of(variable: VariableId, value: Value) -> Self {
        Self::new(2 * variable.index() + value.index())
    }

    fn variable(self) -> VariableId {
        VariableId::new(self.index() / 2)
    }

    fn value(self) -> Value {
        Value::new(self.index() % 2)
    }

    fn negated(self) -> Self {
        Self::new(self.index() ^ 1)
    }
}

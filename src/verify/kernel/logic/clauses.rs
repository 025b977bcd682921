//! Clauses that hold on some set of candidates, and the one rule that adds to them.
//!
//! A literal is a [`Function`], so a clause says that one of some functions is 1. The premises say how
//! those functions are formed, and that some of them hold. A SAT solver outside the kernel reads the
//! premises, and the clauses that it learns come back as lemmas.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use smallvec::SmallVec;

use super::function::{Form, Function, Functions, has};
use super::propagator::Propagator;
use crate::verify::kernel::{Attempt, Failure};

/// The most clauses among the premises, and the most literals with those of the lemmas.
const MAX_PREMISES: usize = 1 << 21;
const MAX_LITERALS: usize = 1 << 24;

pub type Clause = SmallVec<[Function; 4]>;

#[derive(Default)]
pub struct Clauses {
    premises: Vec<Clause>,
    /// The plain functions whose forms are among the premises, or are to stay out.
    defined: FixedBitSet,
    propagator: Propagator,
}

impl Clauses {
    /// It only ever grows at its end.
    pub fn premises(&self) -> &[Clause] {
        &self.premises
    }

    /// Whether the function was found to hold by propagation, with nothing assumed.
    pub fn holds(&self, f: Function) -> bool {
        self.propagator.holds(f)
    }

    /// The caller has shown that the clause holds on the set.
    pub(super) fn assume(&mut self, clause: &[Function]) -> Attempt<()> {
        self.premises.push(clause.into());
        self.propagator.add(clause);
        self.check_size()
    }

    /// Adds the clauses that tie a function to its operands, and so on down to the registers' codes.
    /// They hold on every candidate.
    pub(super) fn define(&mut self, functions: &mut Functions, f: Function) -> Attempt<()> {
        let mut open = vec![f];
        while let Some(f) = open.pop().map(Function::plain) {
            self.defined.grow(f.index() + 1);
            if !self.defined.put(f.index()) {
                for clause in definition(functions, f)? {
                    open.extend(&clause);
                    self.assume(&clause)?;
                }
            }
        }
        Ok(())
    }

    /// Keeps the function's form out of the premises, so that a solver does not stray into it.
    pub(super) fn leave_undefined(&mut self, f: Function) {
        self.defined.grow_and_insert(f.plain().index());
    }

    /// Rule *Propagation*: a clause holds if unit propagation finds a conflict once its literals are
    /// false. Returns whether it does, and then keeps it.
    pub(super) fn add_lemma(&mut self, clause: &[Function]) -> Attempt<bool> {
        let follows = self.propagator.implies(clause);
        if follows {
            self.propagator.add(clause);
        }
        self.check_size().map(|()| follows)
    }

    fn check_size(&self) -> Attempt<()> {
        let fits = self.premises.len() <= MAX_PREMISES && self.propagator.size() <= MAX_LITERALS;
        Failure::unless(fits, "its checks take too many clauses")
    }
}

fn definition(functions: &mut Functions, f: Function) -> Attempt<Vec<Clause>> {
    let clauses = |all: &[&[Function]]| all.iter().copied().map(Clause::from).collect();
    Ok(match functions.form(f) {
        Form::Zero => clauses(&[&[!f]]),
        Form::Product(a, b) => clauses(&[&[!f, a], &[!f, b], &[f, !a, !b]]),
        Form::Sum(a, b) => clauses(&[&[!f, a, b], &[!f, !a, !b], &[f, !a, b], &[f, a, !b]]),
        // Each code gives the table a value, and each value takes one of the codes that give it.
        Form::Table(id) => {
            let (table, mut by_value) = (functions.codes(f, id), [f, !f].map(|it| vec![it]));
            let mut by_code = vec![];
            for (code, is_code) in functions.indicators(id)?.into_iter().enumerate() {
                by_code.push(vec![!is_code, f ^ !has(&table, code)]);
                by_value[usize::from(has(&table, code))].push(is_code);
            }
            let is_trivial = |clause: &Vec<Function>| clause[1..].contains(&!clause[0]);
            by_code.into_iter().chain(by_value).filter(|it| !is_trivial(it)).map_into().collect()
        }
    })
}

//! A SAT solver that reads the kernel's clauses, and hands back those that it learns.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use itertools::Itertools;

use crate::Watch;
use crate::verify::failure::{Attempt, Failure};
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::clauses::{Clause, Clauses};
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::knowledge::{Ground, Statement};
use crate::verify::kernel::space::RegisterId;

pub struct Solver<'a> {
    solver: batsat::Solver<Recorder<'a>>,
    /// For each function that the solver has met, its literal, and for each variable its function.
    literals: Vec<Option<Lit>>,
    functions: Vec<Function>,
    /// How many of the clauses's premises it has read.
    read: usize,
}

struct Recorder<'a> {
    lemmas: Vec<Vec<Lit>>,
    conflicts_left: Cell<usize>,
    watch: &'a dyn Watch,
}

impl Callbacks for Recorder<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.lemmas.push(clause.to_vec());
        self.conflicts_left.update(|left| left.saturating_sub(1));
    }

    fn stop(&self) -> bool {
        self.conflicts_left.get() == 0 || self.watch.interrupted()
    }
}

impl<'a> Solver<'a> {
    pub fn new(watch: &'a dyn Watch) -> Self {
        let recorder = Recorder { lemmas: vec![], conflicts_left: Cell::new(0), watch };
        let solver = batsat::Solver::new(SolverOpts::default(), recorder);
        Self { solver, literals: vec![], functions: vec![], read: 0 }
    }

    /// Whether the clauses can hold with the `assumed` functions. It is `None` if so many `conflicts`
    /// do not tell.
    pub fn solve(
        &mut self,
        clauses: &Clauses,
        assumed: &[Function],
        conflicts: usize,
    ) -> Attempt<Option<bool>> {
        for premise in &clauses.premises()[self.read..] {
            let mut clause = premise.iter().map(|&f| self.literal(f)).collect();
            self.solver.add_clause_reuse(&mut clause);
        }
        self.read = clauses.premises().len();
        let assumed = assumed.iter().map(|&f| self.literal(f)).collect_vec();
        self.solver.cb().conflicts_left.set(conflicts);
        let answer = self.solver.solve_limited(&assumed);
        self.solver.cb().watch.checkpoint()?;
        if answer == lbool::FALSE {
            // The solver would forget that the assumptions exclude each other.
            let mut clause = self.solver.unsat_core().to_vec();
            self.solver.add_clause_reuse(&mut clause);
        }
        Ok([false, true].into_iter().find(|&value| answer == lbool::from(value)))
    }

    /// Whether the solver shows the statement. The kernel then has the lemmas to see that too.
    ///
    /// It takes the codes of the `split` register one by one. That keeps it near the statement, and
    /// away from whatever makes the problem hard.
    pub fn show(
        &mut self,
        marking: &mut Marking,
        ground: Ground,
        goal: Statement,
        split: Option<RegisterId>,
        conflicts: usize,
    ) -> Attempt<bool> {
        let (goal, mut cases) = (marking.encode(ground, goal)?, vec![]);
        if let Some(id) = split {
            for code in 0..marking.knowledge().space.register(id).rows.len() {
                let is_code = marking.table(id, |own| own == code);
                cases.push(marking.encode(ground, Statement::Holds(is_code))?);
            }
        }
        for case in cases.into_iter().chain([Function::TRUE]) {
            if marking.add_lemma(ground, &[goal, !case])? {
                continue;
            }
            let clauses = marking.knowledge().clauses(ground);
            let can_fail = self.solve(clauses, &[!goal, case], conflicts)?;
            self.hand_over(|lemma| marking.add_lemma(ground, lemma))?;
            if can_fail != Some(false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the function is 1 in the assignment that was last found.
    pub fn holds(&self, f: Function) -> bool {
        let literal = self.literals.get(f.plain().index()).copied().flatten();
        literal.is_some_and(|it| self.solver.value_lit(it) == lbool::TRUE) != f.is_negated()
    }

    /// Gives the kernel what was learnt since the last call, and returns how many clauses that is.
    pub fn hand_over(&mut self, mut add: impl FnMut(&Clause) -> Attempt<bool>) -> Attempt<usize> {
        let lemmas = std::mem::take(&mut self.solver.cb_mut().lemmas);
        let function = |it: &Lit| self.functions[it.var().idx() as usize] ^ !it.sign();
        for lemma in &lemmas {
            let follows = add(&lemma.iter().map(function).collect())?;
            Failure::unless(follows, "a learnt clause does not follow")?;
        }
        Ok(lemmas.len())
    }

    fn literal(&mut self, f: Function) -> Lit {
        let place = f.plain().index();
        self.literals.resize(self.literals.len().max(place + 1), None);
        let literal = *self.literals[place].get_or_insert_with(|| {
            self.functions.push(f.plain());
            Lit::new(self.solver.new_var_default(), true)
        });
        if f.is_negated() { !literal } else { literal }
    }
}

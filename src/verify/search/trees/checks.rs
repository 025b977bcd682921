//! Takes a tree's marking through its steps, with a SAT solver for each obligation.
//!
//! The obligations are local. That a solution passes a check follows from the rules that the check
//! looks at, and a rule follows from the checks on the way to its last register.

use itertools::Itertools;

use crate::circuit::Qubit;
use crate::verify::failure::{Attempt, Failure};
use crate::verify::kernel::logic::function::{Form, Function};
use crate::verify::kernel::logic::knowledge::{Ground, Reason, Statement};
use crate::verify::kernel::logic::{Marking, Need};
use crate::verify::kernel::rules::PackingId;
use crate::verify::kernel::space::RegisterId;
use crate::verify::search::needs::{Needs, Prover};
use crate::verify::search::solver::Solver;
use crate::verify::search::sums::Sums;

/// The conflicts that one obligation may take, and a statement that the proof could do without.
const CONFLICTS: usize = 1 << 15;
const FEW_CONFLICTS: usize = 1 << 9;

struct Walk<'m, 'a> {
    marking: &'m mut Marking<'a>,
    /// One for each [`Ground`].
    solvers: [Solver<'a>; 2],
    /// The place of the flip that first reads each search bit, and the bit's register, in order.
    reads: Vec<(usize, RegisterId)>,
    sums: Sums<'a>,
}

pub fn argue(marking: &mut Marking) -> Attempt<()> {
    let (flips, reads) = (marking.flips(), first_reads(marking));
    let sums = Sums::new(marking, Some(reads.iter().map(|read| read.1).unique().collect()))?;
    marking.assume_model()?;
    let solvers = [(); 2].map(|()| Solver::new(marking.knowledge().watch));
    let mut walk = Walk { marking, solvers, reads, sums };
    let mut needs = Needs::new(&mut walk)?;
    for flip in flips {
        walk.marking.advance(false)?;
        if let Form::Table(id) = walk.form(flip.target) {
            walk.marking.simplify(flip.target, id);
        }
        walk.marking.substitute(flip.target);
        walk.sums.observe(walk.marking, walk.marking.wires()[flip.target.index()]);
        needs.attend(&mut walk, vec![flip.target])?;
    }
    walk.deduce_model()
}

fn first_reads(marking: &Marking) -> Vec<(usize, RegisterId)> {
    let register = |&f: &Function| match marking.knowledge().functions.form(f) {
        Form::Table(id) => Some(id),
        _ => None,
    };
    let (mut unread, mut reads) = (marking.wires().iter().map(register).collect_vec(), vec![]);
    for (place, flip) in marking.flips().iter().enumerate() {
        let registers = flip.controls.iter().filter_map(|it| unread[it.qubit().index()].take());
        reads.extend(registers.map(|id| (place, id)));
    }
    reads
}

impl<'a> Prover<'a> for Walk<'_, 'a> {
    fn marking(&mut self) -> &mut Marking<'a> {
        self.marking
    }

    fn require(&mut self, need: Need) -> Attempt<()> {
        let wire = need.control().qubit();
        let check = self.marking.wires()[wire.index()] ^ !need.control().value();
        // The flip after a bit's first read checks that the path reaches it.
        let place = self.marking.place();
        let ahead = &self.reads[self.reads.partition_point(|&(read, _)| read + 2 < place)..];
        let current = ahead.first().map(|&(_, id)| id);
        let is_decided = matches!(ahead, [(read, id), later @ ..]
            if read + 2 == place && later.iter().all(|(_, other)| other != id));
        if !self.marking.knowledge().is_known(Statement::Holds(check)) {
            self.sums.explain(self.marking)?;
            let holds =
                self.prepare(Ground::Solutions, Statement::Holds(check), current, CONFLICTS)?
                    && self.marking.require(need, check, &Reason::Propagation)?;
            Failure::unless(holds, "a check was not shown to follow from the rules")?;
            self.marking.assume(Ground::Known, Statement::Holds(check))?;
        }
        self.marking.substitute(wire);
        current.filter(|_| is_decided).map_or(Ok(()), |id| self.narrow(id))
    }

    fn clean(&mut self, wire: Qubit) -> Attempt<()> {
        let value = self.marking.wires()[wire.index()];
        for f in [value, !value] {
            if self.marking.knowledge().clauses(Ground::Known).holds(f) {
                self.marking.deduce(Statement::Holds(f), &Reason::Propagation)?;
                self.marking.substitute(wire);
            }
        }
        Ok(())
    }
}

impl Walk<'_, '_> {
    fn form(&self, wire: Qubit) -> Form {
        self.marking.knowledge().functions.form(self.marking.wires()[wire.index()])
    }

    fn prepare(
        &mut self,
        ground: Ground,
        goal: Statement,
        split: Option<RegisterId>,
        conflicts: usize,
    ) -> Attempt<bool> {
        self.solvers[ground as usize].show(self.marking, ground, goal, split, conflicts)
    }

    fn deduce(&mut self, goal: Statement, conflicts: usize) -> Attempt<bool> {
        let split = match goal {
            Statement::Rule(id) => {
                self.marking.knowledge().rules.rule(id).registers.first().copied()
            }
            _ => None,
        };
        Ok(self.prepare(Ground::Known, goal, split, conflicts)?
            && self.marking.deduce(goal, &Reason::Propagation)?)
    }

    /// Rules out the codes that a decided register cannot have. Lookups leave garbage on those.
    fn narrow(&mut self, id: RegisterId) -> Attempt<()> {
        let is_valid = self.marking.encode(Ground::Known, Statement::Valid(id))?;
        if is_valid != Function::TRUE && self.deduce(Statement::Holds(is_valid), FEW_CONFLICTS)? {
            let wires = (0..self.marking.wires().len()).map(Qubit::new);
            wires.for_each(|wire| self.marking.simplify(wire, id));
        }
        Ok(())
    }

    fn deduce_model(&mut self) -> Attempt<()> {
        for goal in self.marking.knowledge().parts_of_model() {
            Failure::unless(
                self.deduce(goal, CONFLICTS)?,
                "no check was found for one of the rules",
            )?;
        }
        let packings = (0..self.marking.knowledge().rules.packings.len()).map(PackingId::new);
        for id in packings {
            self.marking.deduce(Statement::Packing(id), &Reason::Cases)?;
        }
        Ok(())
    }
}

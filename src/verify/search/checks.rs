//! Takes the marking of an oracle through its steps, with a reason of its own for each check.

use std::mem::replace;

use itertools::Itertools;

use super::needs::{Needs, Prover};
use super::reasons::{Reasoner, is_multiplier};
use super::sums::Sums;
use crate::analysis::ops::Control;
use crate::circuit::Qubit;
use crate::verify::failure::{Attempt, Failure};
use crate::verify::kernel::logic::function::{Form, Function};
use crate::verify::kernel::logic::{Flip, Marking, Need};

struct Walk<'m, 'a> {
    marking: &'m mut Marking<'a>,
    reasoner: Reasoner,
    sums: Sums<'a>,
    /// What each wire held before its last flip.
    earlier: Vec<Function>,
    /// How many checks had been found at each wire's last flip.
    checks_then: Vec<usize>,
}

pub fn argue(marking: &mut Marking) -> Attempt<()> {
    let (reasoner, earlier) = (Reasoner::new(marking.knowledge()), marking.wires().to_vec());
    let (flips, checks_then) = (marking.flips(), vec![0; earlier.len()]);
    let sums = Sums::new(marking, None)?;
    let mut walk = Walk { marking, reasoner, sums, earlier, checks_then };
    let mut needs = Needs::new(&mut walk)?;
    for flip in flips {
        if walk.marking.knowledge().is_vacuous() {
            return Ok(());
        }
        // A wire that has rested through several checks is done with its rule, even if the next
        // lookup is on one of that rule's registers.
        let checks = walk.reasoner.check_count();
        let has_rested = checks - replace(&mut walk.checks_then[flip.target.index()], checks) > 1;
        if has_rested && walk.is_table(flip.controls.iter())
            || walk.reasoner.may_be_garbage(walk.marking, flip)
        {
            walk.clean(flip.target)?;
        }
        walk.earlier[flip.target.index()] = walk.value(flip.target);
        // What a flip brings back is as it was before the checks since.
        if walk.marking.advance(walk.starts_lookup(flip))?
            && let Form::Table(register) = walk.form(walk.value(flip.target))
        {
            walk.marking.simplify(flip.target, register);
        }
        walk.marking.substitute(flip.target);
        walk.sums.observe(walk.marking, walk.value(flip.target));
        needs.attend(&mut walk, vec![flip.target])?;
    }
    walk.sums.deduce(walk.marking)?;
    walk.reasoner.deduce_model(walk.marking)
}

impl Walk<'_, '_> {
    fn value(&self, wire: Qubit) -> Function {
        self.marking.wires()[wire.index()]
    }

    fn form(&self, f: Function) -> Form {
        self.marking.knowledge().functions.form(f)
    }

    /// Whether the next flip puts a spent wire to new use, by a table of one register. It can be the
    /// same flip as would take the wire back to what it held before its check.
    fn starts_lookup(&self, flip: &Flip) -> bool {
        let (marking, wire) = (&self.marking, flip.target);
        if self.value(wire).as_constant().is_none() {
            return false;
        }
        let next = marking.flips().get(marking.place() + 1).filter(|next| next.target == wire);
        let controls = flip.controls.iter().chain(next.iter().flat_map(|next| &next.controls));
        // One table twice is no lookup, but a copy of it that is taken back.
        let tables = controls.clone().map(|control| self.value(control.qubit()).plain());
        tables.unique().count() > 1 && self.is_table(controls)
    }

    /// Whether the controls all read the same one register.
    fn is_table<'c>(&self, controls: impl Iterator<Item = &'c Control>) -> bool {
        let register = |control: &Control| match self.form(self.value(control.qubit())) {
            Form::Table(register) => Some(register),
            _ => None,
        };
        controls.map(register).all_equal_value().is_ok_and(|it| it.is_some())
    }

    /// Whether the wire holds part of a flag: its next flip ends a mirror image, and takes it back.
    fn is_uncomputed(&mut self, wire: Qubit) -> bool {
        let (done, ahead) = self.marking.writes(wire).split_at(self.marking.flips_run(wire));
        let (Some(&last), Some(&next)) = (done.last(), ahead.first()) else { return false };
        let (flips, place) = (self.marking.flips(), self.marking.place());
        // Running ahead forms functions, whose first forms would be roundabout without a mirror image.
        let sizes = || flips[last..=next].iter().map(|flip| flip.controls.len());
        sizes().eq(sizes().rev()) && {
            let mut values = self.marking.wires().to_vec();
            flips[place..=next].iter().for_each(|flip| self.marking.try_out(flip, &mut values));
            values[wire.index()] == self.earlier[wire.index()]
        }
    }
}

impl<'a> Prover<'a> for Walk<'_, 'a> {
    fn marking(&mut self) -> &mut Marking<'a> {
        self.marking
    }

    fn require(&mut self, need: Need) -> Attempt<()> {
        let wire = need.control().qubit();
        let check = self.value(wire) ^ !need.control().value();
        // A multiplier's diagram is quicker to make for its whole flag than for each of the parts.
        if check == Function::TRUE
            || is_multiplier(&self.marking.knowledge().functions, check) && self.is_uncomputed(wire)
        {
            return Ok(());
        }
        if !self.sums.require(self.marking, need, check)?
            && !self.reasoner.require(self.marking, need, check)?
        {
            if self.is_uncomputed(wire) {
                return Ok(());
            }
            let holds = self.reasoner.require_by_solutions(self.marking, need, check)?;
            Failure::unless(holds, "a check was not shown to follow from the rules")?;
        }
        self.marking.substitute(wire);
        if let Form::Table(register) = self.form(check) {
            let wires = (0..self.marking.wires().len()).map(Qubit::new);
            wires.for_each(|wire| self.marking.simplify(wire, register));
        }
        Ok(())
    }

    /// A table leaves its scratch wires clean just where its cells differ along their lines.
    fn clean(&mut self, wire: Qubit) -> Attempt<()> {
        let garbage = self.value(wire);
        if self.reasoner.is_small_and_local(self.marking.knowledge(), garbage)
            && self.reasoner.deduce_constant(self.marking, garbage)?
        {
            self.marking.substitute(wire);
        }
        Ok(())
    }
}

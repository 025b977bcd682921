//! Finds the checks of an oracle as its flips run, by following the tree of ANDs down from its roots.
//!
//! A needed wire that is not constant when its time comes is a check, unless the gates go on to
//! uncompute it. Then it is part of a flag, which is the check.

use super::reasons::Reasoner;
use crate::circuit::Qubit;
use crate::verify::gap::{Gap, Outcome};
use crate::verify::kernel::logic::function::{Form, Function};
use crate::verify::kernel::logic::{Marking, Need};

/// A need, and the place of the flip that reads it.
#[derive(Clone, Copy)]
struct Pending {
    need: Need,
    reader: usize,
    is_split: bool,
}

struct Walk<'m, 'a> {
    marking: &'m mut Marking<'a>,
    reasoner: Reasoner,
    /// For each wire, its needs that are not settled.
    pending: Vec<Vec<Pending>>,
    /// For each wire, the values that it has gone through since it was a constant or a search bit.
    histories: Vec<Vec<Function>>,
    /// What each wire held at the start.
    inputs: Vec<Function>,
    /// The place up to which the flips are known to uncompute a flag's parts.
    uncomputing_until: usize,
}

pub fn argue(marking: &mut Marking) -> Outcome<()> {
    let (flips, width) = (marking.flips(), marking.wires().len());
    let (reasoner, pending) = (Reasoner::new(marking.knowledge()), vec![vec![]; width]);
    let inputs = marking.wires().to_vec();
    let mut walk = Walk {
        marking,
        reasoner,
        pending,
        histories: vec![vec![]; width],
        inputs,
        uncomputing_until: 0,
    };
    let roots = walk.marking.roots();
    let wires: Vec<_> = roots.into_iter().map(|need| walk.expect(need, flips.len())).collect();
    walk.attend(wires.clone())?;
    for flip in flips {
        if walk.marking.knowledge().is_vacuous() {
            return Ok(());
        }
        walk.attend(flip.controls.iter().map(|control| control.qubit()).collect())?;
        if walk.reasoner.may_be_garbage(walk.marking, flip) {
            walk.clean(flip.target)?;
        }
        walk.advance(flip.target)?;
        walk.attend(vec![flip.target])?;
    }
    walk.attend(wires)?;
    walk.reasoner.deduce_model(walk.marking)
}

impl Walk<'_, '_> {
    fn expect(&mut self, need: Need, reader: usize) -> Qubit {
        let wire = need.control().qubit();
        self.pending[wire.index()].push(Pending { need, reader, is_split: false });
        wire
    }

    fn value(&self, wire: Qubit) -> Function {
        self.marking.wires()[wire.index()]
    }

    fn advance(&mut self, target: Qubit) -> Outcome<()> {
        let before = self.value(target);
        self.marking.advance()?;
        let (after, history) = (self.value(target), &mut self.histories[target.index()]);
        history.push(before);
        if after.as_constant().is_some() || after == self.inputs[target.index()] {
            history.clear();
        }
        Ok(())
    }

    /// Takes every step that has become possible on these wires, and on those that they lead to.
    fn attend(&mut self, mut wires: Vec<Qubit>) -> Outcome<()> {
        while let Some(wire) = wires.pop() {
            if self.pending[wire.index()].is_empty() {
                continue;
            }
            let run = self.marking.flips_run(wire);
            // A bare search bit is due from the start, but to narrow its register while a flag of it
            // is half undone would spoil the cancelling. So it waits for its reader.
            let is_bare =
                self.histories[wire.index()].is_empty() && self.value(wire).as_constant().is_none();
            let place = self.marking.place();
            let is_due =
                |it: &mut Pending| it.need.flips() == run && (!is_bare || it.reader == place);
            for due in self.pending[wire.index()].extract_if(.., is_due).collect::<Vec<_>>() {
                if !self.is_uncomputed(due) {
                    self.require(due.need)?;
                }
            }

            let is_next = |it: &Pending| it.need.flips() == run + 1 && !it.is_split;
            let Some(next) = self.pending[wire.index()].iter().position(is_next) else { continue };
            let reader = self.marking.writes(wire)[run];
            if self.marking.flips()[reader].controls.len() > 1 {
                self.clean(wire)?;
            }
            let Some(next) = self.pending[wire.index()].get(next).copied().filter(is_next) else {
                wires.push(wire);
                continue;
            };
            if let Some(parts) = self.marking.split(next.need) {
                self.pending[wire.index()]
                    .iter_mut()
                    .filter(|it| is_next(it))
                    .for_each(|it| it.is_split = true);
                wires.extend(parts.into_iter().map(|need| self.expect(need, reader)));
            }
        }
        Ok(())
    }

    /// A need without a reason is passed over if it may be half of a check, whose turn comes later.
    fn require(&mut self, need: Need) -> Outcome<()> {
        let wire = need.control().qubit();
        let check = self.value(wire) ^ !need.control().value();
        if check == Function::TRUE {
            return Ok(());
        }
        if !self.reasoner.require(self.marking, need, check)? {
            let is_local = self.reasoner.is_local(self.marking.knowledge(), check);
            return Gap::unless(is_local, "a check was not shown to follow from the rules");
        }
        self.marking.substitute(wire);
        self.histories[wire.index()].clear();
        if let Form::Table(register) = self.marking.knowledge().functions.form(check) {
            self.marking
                .simplify(register, self.histories.iter_mut().flatten().chain(&mut self.inputs));
        }
        Ok(())
    }

    /// Makes a wire constant if only garbage is on it: a table leaves its scratch wires clean just
    /// where its cells differ along their lines.
    fn clean(&mut self, wire: Qubit) -> Outcome<()> {
        if !self
            .reasoner
            .is_small_and_local(self.marking.knowledge(), self.marking.wires()[wire.index()])
        {
            return Ok(());
        }
        // Whether the cells differ may rest on bare bits, which no flag in progress can involve.
        let knowledge = self.marking.knowledge();
        let is_aside = |value| match knowledge.functions.form(value) {
            Form::Table(id) => knowledge.rules.readers[id.index()]
                .iter()
                .all(|&rule| knowledge.rules.rule(rule).registers.len() == 1),
            _ => false,
        };
        let mut bare = vec![];
        for (wire, pending) in
            (0..).map(Qubit).zip(&mut self.pending).filter(|(_, it)| !it.is_empty())
        {
            let is_due = |it: &mut Pending| {
                it.need.flips() == self.marking.flips_run(wire)
                    && is_aside(self.marking.wires()[wire.index()])
            };
            bare.extend(pending.extract_if(.., is_due));
        }
        bare.into_iter().try_for_each(|it| self.require(it.need))?;
        if self.reasoner.deduce_constant(self.marking, self.marking.wires()[wire.index()])? {
            self.marking.substitute(wire);
            self.histories[wire.index()].clear();
        }
        Ok(())
    }

    /// Whether the flips to come take the wire back through its history. Two steps are enough, since
    /// the last ones may have cancelled against the wire's next use.
    fn is_uncomputed(&mut self, Pending { need, reader, .. }: Pending) -> bool {
        let (wire, place, flips) =
            (need.control().qubit(), self.marking.place(), self.marking.flips());
        let (knowledge, value) = (self.marking.knowledge(), self.value(wire));
        let history = &self.histories[wire.index()];
        if value.as_constant().is_some() {
            return false;
        }
        let (done, ahead) = self.marking.writes(wire).split_at(need.flips());
        // A flag is flipped in the middle of a mirror image, and the reader comes just before that.
        let is_mirrored = done.last().zip(ahead.first()).is_some_and(|(&last, &next)| {
            flips[last].controls.len() == flips[next].controls.len()
                && next - reader <= 4 * (reader - last) + 256
        });
        // A wire that is reused as scratch often starts by taking back the last terms of its line's
        // parity. So a parity that is no rule's own must be undone in many steps, and to the end.
        let is_within_flag = reader < self.uncomputing_until;
        if !is_mirrored && !is_within_flag {
            return false;
        }
        let is_line =
            knowledge.functions.is_parity(value) && !self.reasoner.is_local(knowledge, value);
        if is_line && history.len() <= 3 || !is_line && is_within_flag || history.is_empty() {
            return !is_line && is_within_flag;
        }

        let is_telling = !is_line && !matches!(knowledge.functions.form(value), Form::Table(_));
        let steps = if is_telling { 2 } else { history.len() };
        let mut due = history.iter().rev().take(steps).copied().collect::<Vec<_>>().into_iter();
        let mut wires = self.marking.wires().to_vec();
        for (at, flip) in flips.iter().enumerate().skip(place) {
            self.marking.try_out(flip, &mut wires);
            if flip.target == wire && due.next() != Some(wires[wire.index()]) {
                return false;
            }
            if due.len() == 0 {
                self.uncomputing_until = if is_telling { at } else { self.uncomputing_until };
                return true;
            }
        }
        // What is left was dropped, since nothing needs the wire again.
        !is_line
    }
}

//! The flag that says that no check has failed so far.
//!
//! Checks wait until a coin needs the flag, and are then joined onto a new link of a chain. After
//! that, their wires and the old link hold 1 wherever the flag does, so they serve as scratch. In a
//! dead branch such scratch holds junk. Only a link has to be right there, so each is a qubit that
//! nothing has used before.

use std::collections::VecDeque;

use super::logic::{Formula, Formulas};
use crate::synth::script::{Script, Step, Wire};
use crate::synth::{Label, Stage};

pub struct Alive {
    /// `None` while nothing can have failed.
    flag: Option<Wire>,
    /// Wires that have to hold 1.
    waiting: VecDeque<Wire>,
    /// Wires that hold 1 if the flag and the waiting ones do.
    implied: Vec<Wire>,
    /// The steps that take the untouched wires, which belong at the start of the script.
    reserved: Vec<(Step, Label)>,
    spare: Option<Wire>,
    reuses_wires: bool,
}

impl Alive {
    pub fn new(reuses_wires: bool) -> Self {
        Self {
            flag: None,
            waiting: [].into(),
            implied: vec![],
            reserved: vec![],
            spare: None,
            reuses_wires,
        }
    }

    /// Whether some check has been made.
    pub fn is_in_doubt(&self) -> bool {
        self.flag.is_some() || !self.waiting.is_empty()
    }

    /// The wire has to hold 1, and nothing else may use it from now on.
    pub fn require(&mut self, wire: Wire) {
        self.waiting.push_back(wire);
    }

    pub fn require_formula(&mut self, script: &mut Script, logic: &mut Formulas, formula: Formula) {
        if formula != Formula::TRUE {
            let wire = script.take();
            logic.add(script, formula, wire);
            self.require(wire);
        }
    }

    /// How many checks are not in the flag yet.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// The wire holds 1 if every check so far has passed, and nothing needs it again.
    pub fn assume(&mut self, script: &mut Script, wire: Wire) {
        self.implied.push(wire);
        if self.waiting.is_empty() {
            self.release(script);
        }
    }

    /// A wire that holds 0 even in a dead branch, and has to be left so.
    pub fn spare_wire(&mut self, script: &mut Script) -> Wire {
        let wire = self.spare.unwrap_or_else(|| self.untouched_wire(script));
        *self.spare.insert(wire)
    }

    fn untouched_wire(&mut self, script: &mut Script) -> Wire {
        let wire = script.take();
        self.reserved.extend(script.steps.pop());
        wire
    }

    /// The flag, with every check so far in it.
    pub fn flag(&mut self, script: &mut Script) -> Option<Wire> {
        let label = std::mem::replace(&mut script.label, Stage::Conjunction.into());
        self.join(script, 1);
        if let Some(passed) = self.waiting.pop_front() {
            self.flag = Some(match self.flag {
                None => passed,
                Some(before) => {
                    let link = self.untouched_wire(script);
                    script.push(Step::Toffoli(before, passed, link));
                    self.implied.extend([before, passed]);
                    link
                }
            });
            self.release(script);
        }
        script.label = label;
        self.flag
    }

    /// Ends the script, and returns at most three wires that all hold 1 if every check passed.
    pub fn finish(mut self, script: &mut Script) -> Vec<Wire> {
        script.label = Stage::Conjunction.into();
        self.join(script, 2);
        script.steps.splice(0..0, self.reserved);
        self.flag.into_iter().chain(self.waiting).collect()
    }

    fn join(&mut self, script: &mut Script, most: usize) {
        while self.waiting.len() > most {
            let both = script.and(self.waiting[0], self.waiting[1]);
            self.implied.extend(self.waiting.drain(..2));
            self.waiting.push_back(both);
        }
    }

    fn release(&mut self, script: &mut Script) {
        for wire in self.implied.drain(..).filter(|_| self.reuses_wires) {
            script.not(wire);
            script.push(Step::Release(wire));
        }
    }
}

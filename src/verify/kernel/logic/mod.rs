//! Proves that some flips make their roots hold on exactly the solutions.
//!
//! The flips run once, on [`Function`]s of the search bits. On the way, a search from outside points
//! out which wires are checks. Each must be *needed*, which shows that it holds on every marked
//! candidate, and must follow from the model, which shows that it holds on every solution. From
//! then on it counts as a constant, which is how a wire that is reused as scratch turns out clean.

pub mod clauses;
mod diagram;
mod encoding;
mod enumeration;
pub mod equations;
pub mod exhaustion;
pub mod function;
pub mod knowledge;
pub mod linear;
pub mod listing;
pub mod numbers;
mod propagator;
mod span;
mod wires;

use rustc_hash::FxHashSet;

use self::equations::Equations;
use self::function::{Function, codes_where, has};
use self::knowledge::{Ground, Knowledge, Reason, Statement};
use self::numbers::Threshold;
pub use self::wires::Flip;
use self::wires::Wires;
use super::rules::{RuleId, Rules};
use super::space::{CandidateSpace, RegisterId};
use super::{Attempt, Failure};
use crate::Watch;
use crate::analysis::ops::Control;
use crate::bits::ones_in;
use crate::circuit::Qubit;

/// On every marked candidate, the control holds after so many flips of its wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Need {
    control: Control,
    flips: usize,
}

/// A proof in progress. No sequence of its public steps can make it false.
pub struct Marking<'a> {
    knowledge: Knowledge<'a>,
    flips: &'a [Flip],
    roots: &'a [Control],
    /// For each wire, the places of its flips.
    writes: Vec<Vec<usize>>,
    /// Those that were shown of these flips and roots. Any other may come from another proof.
    needs: FxHashSet<Need>,
    /// How many flips have run.
    place: usize,
    /// Each wire's value, on the solutions and on the marked candidates.
    wires: Wires,
    equations: Equations,
}

impl Need {
    pub fn control(self) -> Control {
        self.control
    }

    pub fn flips(self) -> usize {
        self.flips
    }
}

impl<'a> Marking<'a> {
    /// Search bit i is on the qubit `inputs[i]`, and the others of the `width` start at 0.
    pub(super) fn new(
        (space, rules): (&'a CandidateSpace, &'a Rules),
        (flips, roots): (&'a [Flip], &'a [Control]),
        inputs: &[Qubit],
        width: usize,
        watch: &'a dyn Watch,
    ) -> Self {
        let mut knowledge = Knowledge::new(space, rules, watch);
        let (mut wires, mut writes) = (vec![Function::FALSE; width], vec![vec![]; width]);
        for (bit, qubit) in inputs.iter().enumerate() {
            wires[qubit.index()] = knowledge.functions.bit(space, bit);
        }
        flips.iter().enumerate().for_each(|(place, flip)| writes[flip.target.index()].push(place));
        Self {
            knowledge,
            flips,
            roots,
            writes,
            needs: FxHashSet::default(),
            place: 0,
            wires: Wires::new(wires),
            equations: Equations::default(),
        }
    }

    pub fn knowledge(&self) -> &Knowledge<'a> {
        &self.knowledge
    }

    pub fn flips(&self) -> &'a [Flip] {
        self.flips
    }

    pub fn writes(&self, wire: Qubit) -> &[usize] {
        &self.writes[wire.index()]
    }

    pub fn place(&self) -> usize {
        self.place
    }

    pub fn wires(&self) -> &[Function] {
        &self.wires.values
    }

    /// How many flips of the wire have run.
    pub fn flips_run(&self, wire: Qubit) -> usize {
        self.writes(wire).partition_point(|&place| place < self.place)
    }

    /// Runs the next flip, and returns whether it undid one. `starts_anew` only picks one of two equal values.
    pub fn advance(&mut self, starts_anew: bool) -> Attempt<bool> {
        let flip = &self.flips[self.place];
        let has_undone = self.wires.run(flip, starts_anew, &mut self.knowledge.functions);
        self.place += 1;
        self.knowledge.functions.check_size()?;
        self.knowledge.watch.checkpoint()?;
        Ok(has_undone)
    }

    /// Rule *Roots*: a candidate is marked only if each root holds in the end.
    pub fn roots(&mut self) -> Vec<Need> {
        self.roots.iter().map(|&control| self.need(control, self.flips.len())).collect()
    }

    fn need(&mut self, control: Control, before: usize) -> Need {
        let flips = self.writes(control.qubit()).partition_point(|&place| place < before);
        self.needs.insert(Need { control, flips });
        Need { control, flips }
    }

    /// Rule *Split*: if a wire is constant, and lacks one flip to hold the other value as it must,
    /// then each control of that flip must hold.
    pub fn split(&mut self, need: Need) -> Option<Vec<Need>> {
        let Need { control, flips } = *self.needs.get(&need)?;
        let (wire, run) = (control.qubit(), self.flips_run(control.qubit()));
        let must_fire = self.wires.values[wire.index()].as_constant() == Some(!control.value());
        let place = *self.writes(wire).get(run).filter(|_| must_fire && flips == run + 1)?;
        Some(self.flips[place].controls.iter().map(|&control| self.need(control, place)).collect())
    }

    /// Rule *Require*: a need whose time has come is known, if it holds on the solutions too. So is
    /// any `factor` of it.
    pub fn require(&mut self, need: Need, factor: Function, reason: &Reason) -> Attempt<bool> {
        let Some(&Need { control, flips }) = self.needs.get(&need) else { return Ok(false) };
        let check = self.wires.values[control.qubit().index()] ^ !control.value();
        Ok(flips == self.flips_run(control.qubit())
            && self.knowledge.functions.factors(check).contains(&factor)
            && self.knowledge.learn(Statement::Holds(factor), reason, Ground::Solutions)?)
    }

    /// Rule *Substitute*: a wire whose value is known holds that constant.
    pub fn substitute(&mut self, wire: Qubit) {
        let own = self.wires.values[wire.index()];
        let is_known = |&value: &bool| self.knowledge.is_known(Statement::Holds(own ^ !value));
        if let Some(value) = [false, true].into_iter().find(is_known) {
            self.wires.values[wire.index()] = Function::FALSE ^ value;
        }
    }

    /// Rule *Substitute*, for a register: on codes that are not live, its table may be anything. It
    /// copies the first live code, so that tables that agree on the live ones are equal.
    pub fn simplify(&mut self, wire: Qubit, id: RegisterId) {
        let own = self.wires.values[wire.index()];
        if self.knowledge.functions.has_table(own, id) {
            let (live, mut change) =
                (self.knowledge.live(id), self.knowledge.functions.codes(own, id));
            let copied = u64::from(has(&change, ones_in(live).next().unwrap_or(0))).wrapping_neg();
            change.iter_mut().zip(live).for_each(|(word, live)| *word = (*word ^ copied) & !live);
            let change = self.knowledge.functions.table(id, &change);
            self.wires.values[wire.index()] = self.knowledge.functions.xor(own, change);
        }
    }

    /// See [`Knowledge::deduce`].
    pub fn deduce(&mut self, statement: Statement, reason: &Reason) -> Attempt<bool> {
        self.knowledge.deduce(statement, reason)
    }

    /// See [`Knowledge::encode`].
    pub fn encode(&mut self, ground: Ground, statement: Statement) -> Attempt<Function> {
        self.knowledge.encode(ground, statement)
    }

    /// See [`Knowledge::assume`].
    pub fn assume(&mut self, ground: Ground, statement: Statement) -> Attempt<()> {
        self.knowledge.assume(ground, statement)
    }

    /// See [`Knowledge::assume_model`].
    pub fn assume_model(&mut self) -> Attempt<()> {
        self.knowledge.assume_model()
    }

    /// See [`Knowledge::thresholds`].
    pub fn thresholds(&mut self, id: RuleId) -> Attempt<&[Threshold]> {
        self.knowledge.thresholds(id)
    }

    /// See [`Clauses::leave_undefined`](clauses::Clauses::leave_undefined).
    pub fn leave_undefined(&mut self, f: Function) {
        for ground in [Ground::Solutions, Ground::Known] {
            self.knowledge.clauses_mut(ground).leave_undefined(f);
        }
    }

    /// See [`Knowledge::add_lemma`].
    pub fn add_lemma(&mut self, ground: Ground, clause: &[Function]) -> Attempt<bool> {
        self.knowledge.add_lemma(ground, clause)
    }

    /// See [`Knowledge::is_impossible`].
    pub fn is_impossible(&mut self, statement: Statement) -> Attempt<bool> {
        self.knowledge.is_impossible(statement)
    }

    /// See [`Knowledge::tabulate`].
    pub fn tabulate(&mut self, f: Function, known: &[Function]) -> Attempt<()> {
        self.knowledge.tabulate(f, known)
    }

    /// Runs a flip on values of the caller's, which changes nothing that is known.
    pub fn try_out(&mut self, flip: &Flip, values: &mut [Function]) {
        let (wire, fires) =
            (flip.target.index(), flip.fires(&mut self.knowledge.functions, values));
        values[wire] = self.knowledge.functions.xor(values[wire], fires);
    }

    /// Forms the XOR of two functions, which changes nothing that is known.
    pub fn xor(&mut self, f: Function, g: Function) -> Function {
        self.knowledge.functions.xor(f, g)
    }

    /// Forms a sum and a carry, which changes nothing that is known.
    pub fn full_adder(&mut self, inputs: [Function; 3]) -> [Function; 2] {
        self.knowledge.functions.full_adder(inputs)
    }

    /// Forms a function of one register, which changes nothing that is known.
    pub fn table(&mut self, id: RegisterId, test: impl Fn(usize) -> bool) -> Function {
        let codes = codes_where(self.knowledge.space.register(id).rows.len(), test);
        self.knowledge.functions.table(id, &codes)
    }

    /// Rule *Marking*: every solution is marked if the roots end up true, and every marked candidate
    /// is a solution if the whole model is known. Returns whether there may be any.
    pub(super) fn conclude(self) -> Attempt<bool> {
        let holds = |root: &Control| {
            self.wires.values[root.qubit().index()].as_constant() == Some(root.value())
        };
        let is_marked = self.place == self.flips.len() && self.roots.iter().all(holds);
        let is_vacuous = self.knowledge.is_vacuous();
        Failure::unless(is_marked || is_vacuous, "a check was not shown to follow from the rules")?;
        Failure::unless(
            self.knowledge.unknown().is_none(),
            "no check was found for one of the rules",
        )?;
        Ok(!is_vacuous)
    }
}

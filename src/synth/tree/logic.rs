//! Boolean formulas over wires, as a graph of ANDs and XORs in which equal parts are shared.
//!
//! A formula costs nothing until it is put on a wire. Its parts then go on scratch wires, which
//! [`Formulas::uncompute`] clears again, last first.

use std::ops::Not;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::synth::script::{Script, Step, Wire};

/// Past this many operands, an AND is not searched for pairs that it could share.
const SEARCHED_OPERANDS: usize = 24;

/// A part of the graph, or with the lowest bit set its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(value: bool) -> Self {
        Self(value.into())
    }

    /// The formula if `keeps` holds, and otherwise its negation.
    pub fn is(self, keeps: bool) -> Self {
        Self(self.0 ^ u32::from(!keeps))
    }

    pub fn is_constant(self) -> bool {
        self.index() == 0
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    fn index(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        self.is(false)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Connective {
    False,
    Read(Wire),
    And(Formula, Formula),
    /// Neither operand is negated.
    Xor(Formula, Formula),
}

struct Subformula {
    operation: Connective,
    wire: Option<Wire>,
    /// How many formulas that are to be computed have it as an operand.
    uses: u32,
}

pub struct Formulas {
    parts: Vec<Subformula>,
    known: FxHashMap<Connective, Formula>,
    /// The parts that are on scratch wires, each after its operands.
    computed: Vec<Formula>,
}

impl Formulas {
    pub fn new() -> Self {
        let parts = vec![Subformula { operation: Connective::False, wire: None, uses: 0 }];
        Self { parts, known: FxHashMap::default(), computed: vec![] }
    }

    /// What the wire holds. That must not change while a formula that reads it is on a wire.
    pub fn read(&mut self, wire: Wire) -> Formula {
        let formula = self.part(Connective::Read(wire));
        self.parts[formula.index()].wire = Some(wire);
        formula
    }

    fn part(&mut self, operation: Connective) -> Formula {
        *self.known.entry(operation).or_insert_with(|| {
            self.parts.push(Subformula { operation, wire: None, uses: 0 });
            Formula(2 * (self.parts.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        match (a.min(b), a.max(b)) {
            (a, b) if a == Formula::FALSE || a == !b => Formula::FALSE,
            (a, b) if a == Formula::TRUE || a == b => b,
            (a, b) => self.part(Connective::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Formula, b: Formula) -> Formula {
        let sum = match (a.min(b).positive(), a.max(b).positive()) {
            (Formula::FALSE, b) => b,
            (a, b) if a == b => Formula::FALSE,
            (a, b) => self.part(Connective::Xor(a, b)),
        };
        sum.is(a.is_negated() == b.is_negated())
    }

    /// The AND of the operands, which starts from the pairs of them that are known already.
    pub fn all(&mut self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        let mut operands = operands.into_iter().filter(|&of| of != Formula::TRUE).collect_vec();
        while (3..=SEARCHED_OPERANDS).contains(&operands.len()) {
            let is_known = |&[a, b]: &[usize; 2]| {
                let (a, b) = (operands[a], operands[b]);
                self.known.contains_key(&Connective::And(a.min(b), a.max(b)))
            };
            let [a, b] = (0..operands.len()).array_combinations().find(is_known).unwrap_or([0, 1]);
            let second = operands.remove(b);
            operands[a] = self.and(operands[a], second);
        }
        operands.into_iter().tree_reduce(|a, b| self.and(a, b)).unwrap_or(Formula::TRUE)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Formula>) -> Formula {
        terms.into_iter().tree_reduce(|a, b| self.xor(a, b)).unwrap_or(Formula::FALSE)
    }

    /// Announces one use of a formula, so that a part with several is computed only once.
    pub fn expect(&mut self, formula: Formula) {
        let part = &mut self.parts[formula.index()];
        part.uses += 1;
        if let (1, Connective::And(a, b) | Connective::Xor(a, b)) = (part.uses, part.operation) {
            self.expect(a);
            self.expect(b);
        }
    }

    /// About how many scratch wires the formulas that were announced will take.
    pub fn footprint(&self) -> usize {
        let mut needs_wire = self.parts.iter().map(|part| part.uses > 1).collect_vec();
        for part in self.parts.iter().filter(|part| part.uses > 0) {
            if let Connective::And(a, b) = part.operation {
                (needs_wire[a.index()], needs_wire[b.index()]) = (true, true);
            }
        }
        let parts = self.parts.iter().zip(needs_wire).skip(1);
        parts.filter(|(part, needs_wire)| *needs_wire && part.wire.is_none()).count()
    }

    /// XORs the formula onto `target`.
    pub fn add(&mut self, script: &mut Script, formula: Formula, target: Wire) {
        let part = &self.parts[formula.index()];
        if part.wire.is_some() || (part.uses > 1 && !formula.is_constant()) {
            let wire = self.wire(script, formula);
            script.cx(wire, target);
        } else {
            self.add_operands(script, formula, target);
        }
        if formula.is_negated() {
            script.not(target);
        }
    }

    fn add_operands(&mut self, script: &mut Script, formula: Formula, target: Wire) {
        match self.parts[formula.index()].operation {
            Connective::False => {}
            Connective::Read(wire) => script.cx(wire, target),
            Connective::Xor(a, b) => [a, b].into_iter().for_each(|of| self.add(script, of, target)),
            Connective::And(a, b) => {
                self.with_wires(script, [a, b], |script, [a, b]| {
                    script.push(Step::Toffoli(a, b, target))
                });
            }
        }
    }

    /// Runs `read` on wires that hold the formulas, which are not constant.
    pub fn with_wires<const N: usize>(
        &mut self,
        script: &mut Script,
        formulas: [Formula; N],
        read: impl FnOnce(&mut Script, [Wire; N]),
    ) {
        let wires = formulas.map(|formula| self.wire(script, formula));
        let negate = |script: &mut Script| {
            for (_, wire) in formulas.iter().zip(wires).filter(|(of, _)| of.is_negated()) {
                script.not(wire);
            }
        };
        negate(script);
        read(script, wires);
        negate(script);
    }

    /// A wire that holds the formula without its negation.
    pub fn wire(&mut self, script: &mut Script, formula: Formula) -> Wire {
        if let Some(wire) = self.parts[formula.index()].wire {
            return wire;
        }
        let wire = script.take();
        self.add_operands(script, formula, wire);
        self.parts[formula.index()].wire = Some(wire);
        self.computed.push(formula);
        wire
    }

    /// How many scratch wires are in use.
    pub fn depth(&self) -> usize {
        self.computed.len()
    }

    /// Clears and releases all scratch wires but the first `depth`.
    pub fn uncompute(&mut self, script: &mut Script, depth: usize) {
        for formula in self.computed.split_off(depth).into_iter().rev() {
            let wire = self.parts[formula.index()].wire.take().expect("it was computed");
            self.add_operands(script, formula, wire);
            script.push(Step::Release(wire));
        }
    }
}

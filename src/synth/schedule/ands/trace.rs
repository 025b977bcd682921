//! Runs a script on XORs of wires, and lists what has to be computed.
//!
//! A CX only changes which XOR a wire stands for, so uncomputing leaves nothing to do. Two ANDs share
//! a wire if their operands span the same XORs: ab, a¬b and a(a ⊕ b) differ by XORs of a and b.
//!
//! Constants do not pass through an AND, nor through a search qubit, so whatever follows from them is
//! still left to gates.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::BitXor;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::synth::schedule::affine::Affine;
use crate::synth::schedule::conjunction::Conjunction;
use crate::synth::script::{CheckId, CoinControl, Label, Odds, Stage, Step, Wire};

/// The last two wires take a controlled Z, which needs no T gate.
const ROOTS: usize = 2;

/// What a wire is given. Only a search wire is given more than one thing: a coin, and then a flip.
pub enum Definition {
    Xor(Affine),
    And([Affine; 2]),
    Coin(Option<Affine>, Odds),
    Flip(Affine),
}

pub struct Trace {
    /// In order. A wire that none of them defines holds what the start of the script left on it.
    pub definitions: Vec<(Wire, Definition, Label)>,
    pub roots: Vec<Wire>,
    pub results: Vec<(CheckId, Wire)>,
    pub wire_count: usize,
}

/// An XOR of ANDs and inputs. Each of those has a random key, and an XOR has the XOR of its terms'.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Value {
    key: u128,
    is_negated: bool,
}

struct Tracer {
    trace: Trace,
    label: Label,
    random: ChaCha8Rng,
    /// What each wire of the script stands for.
    values: FxHashMap<Wire, Value>,
    /// For each key, wires that add up to it.
    terms: FxHashMap<u128, Affine>,
    /// For the two least keys that some operands span, those operands and their AND.
    ands: FxHashMap<[u128; 2], ([Value; 2], Value)>,
    /// For a wire of the script, a 0 that is not known to be one.
    zeros: FxHashMap<Wire, Value>,
    /// The most ANDs on a path to each wire.
    levels: Vec<usize>,
    /// The wires that must hold 1 and are not joined yet, with the lowest level first.
    required: BinaryHeap<Reverse<(usize, Wire)>>,
}

impl Definition {
    pub fn operands(&self) -> &[Affine] {
        match self {
            Self::Xor(operand) | Self::Flip(operand) => std::slice::from_ref(operand),
            Self::And(operands) => operands,
            Self::Coin(control, _) => control.as_slice(),
        }
    }

    /// The layers of Toffolis that it takes.
    pub fn depth(&self) -> usize {
        usize::from(matches!(self, Self::And(_)))
    }
}

impl Value {
    const TRUE: Self = Self { key: 0, is_negated: true };
}

impl BitXor for Value {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self { key: self.key ^ other.key, is_negated: self.is_negated ^ other.is_negated }
    }
}

impl Trace {
    /// The `steps` come after those that `start` has joined.
    pub fn of(steps: &[(Step, Label)], start: &Conjunction) -> Self {
        let wire_count = start.script.wire_count();
        let results = start.results.clone();
        let settled = steps.iter().filter_map(|(step, _)| match *step {
            Step::Settle(bit) => Some((bit, Value::default())),
            _ => None,
        });
        let mut tracer = Tracer {
            trace: Self { definitions: vec![], roots: vec![], results, wire_count },
            label: Stage::Conjunction.into(),
            random: ChaCha8Rng::seed_from_u64(0),
            values: settled.collect(),
            terms: [(0, Affine::default())].into_iter().collect(),
            ands: FxHashMap::default(),
            zeros: FxHashMap::default(),
            levels: vec![0; wire_count],
            required: start.roots.iter().map(|&root| Reverse((0, root))).collect(),
        };
        for &(step, label) in steps {
            tracer.label = label;
            tracer.run(step);
        }
        Self { roots: tracer.join(ROOTS), ..tracer.trace }
    }
}

impl Tracer {
    fn run(&mut self, step: Step) {
        match step {
            Step::Take(wire) => drop(self.values.insert(wire, Value::default())),
            Step::Release(_) => {}
            Step::Not(target) => self.add(Value::TRUE, target),
            Step::Cx(control, target) => {
                let value = self.value(control);
                self.add(value, target);
            }
            Step::Toffoli(a, b, target) => {
                let both = self.and(a, b);
                self.add(both, target);
            }
            Step::Coin(control, bit, odds) => {
                let control = self.coin_control(control, bit).map(|it| self.affine(it));
                self.push(bit, Definition::Coin(control, odds));
            }
            Step::Settle(bit) => {
                let change = self.values.remove(&bit).expect("it has started from 0");
                self.push(bit, Definition::Flip(self.affine(change)));
            }
            Step::Require(wire) => {
                let value = self.value(wire);
                let own = self.define(Definition::Xor(self.affine(value)));
                self.trace.results.extend(self.label.check.map(|check| (check, own)));
                self.required.push(Reverse((self.levels[own.index()], own)));
            }
            Step::Guard(name) => {
                let guard = self.join(1)[0];
                let value = self.unknown(guard);
                self.values.insert(name, value);
            }
        }
    }

    fn coin_control(&mut self, control: CoinControl, bit: Wire) -> Option<Value> {
        Some(match control {
            CoinControl::Always => return None,
            CoinControl::If(a) => self.operand(a, &[0]),
            CoinControl::IfBoth(a, b) => self.and(a, b),
            CoinControl::IfOrFlip(a, b) => {
                let (first, both) = (self.value(a), self.and(a, b));
                self.add(both, bit);
                self.xor(first, both)
            }
        })
    }

    /// Joins the requirements into so many wires at most, the shallowest first.
    fn join(&mut self, most: usize) -> Vec<Wire> {
        self.label = Stage::Conjunction.into();
        while self.required.len() > most {
            let pair = [(); 2].map(|()| self.required.pop().expect("there are two").0.1);
            let both = self.define(Definition::And(pair.map(Affine::of)));
            self.required.push(Reverse((self.levels[both.index()], both)));
        }
        self.required.iter().map(|it| it.0.1).sorted().collect()
    }

    fn and(&mut self, a: Wire, b: Wire) -> Value {
        let a = self.operand(a, &[0]);
        let b = self.operand(b, &[0, a.key]);
        let mut span = [a.key, b.key, a.key ^ b.key];
        span.sort_unstable();
        let Some(&([u, v], known)) = self.ands.get(&[span[0], span[1]]) else {
            let wire = self.define(Definition::And([a, b].map(|it| self.affine(it))));
            let both = self.unknown(wire);
            self.ands.insert([span[0], span[1]], ([a, b], both));
            return both;
        };
        // The new AND is uv plus an XOR of 1, u and v, which three of its values determine.
        let at = |on_u: bool, on_v: bool| {
            [a, b].iter().all(|operand| match operand.key {
                key if key == u.key => on_u ^ (*operand ^ u).is_negated,
                key if key == v.key => on_v ^ (*operand ^ v).is_negated,
                _ => on_u ^ on_v ^ (*operand ^ u ^ v).is_negated,
            })
        };
        let constant = at(false, false);
        let terms = [
            (Value::TRUE, constant),
            (u, at(true, false) ^ constant),
            (v, at(false, true) ^ constant),
        ];
        self.sum([known].into_iter().chain(terms.into_iter().filter(|it| it.1).map(|it| it.0)))
    }

    /// The wire's value, with a key that is none of those that would fold.
    fn operand(&mut self, wire: Wire, folding: &[u128]) -> Value {
        let value = self.value(wire);
        if !folding.contains(&value.key) {
            return value;
        }
        if !self.zeros.contains_key(&wire) {
            let zero = self.define(Definition::Xor(Affine::default()));
            let zero = self.unknown(zero);
            self.zeros.insert(wire, zero);
        }
        self.xor(value, self.zeros[&wire])
    }

    fn add(&mut self, value: Value, target: Wire) {
        let before = self.value(target);
        let after = self.xor(before, value);
        self.values.insert(target, after);
    }

    /// The XOR of two wires, once each value has one. That keeps the script's own carries and parities
    /// on wires, where a proof looks for them, and keeps long XORs from being formed many times over.
    fn xor(&mut self, a: Value, b: Value) -> Value {
        if !self.terms.contains_key(&(a ^ b).key) {
            [a, b].into_iter().for_each(|value| self.give_wire(value.key));
        }
        self.sum([a, b])
    }

    fn give_wire(&mut self, key: u128) {
        if self.terms[&key].wires.len() > 1 {
            let wire = self.define(Definition::Xor(self.terms[&key].clone()));
            self.terms.insert(key, Affine::of(wire));
        }
    }

    /// The XOR of some values, on the wires that they have.
    fn sum(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        let (mut sum, mut terms) = (Value::default(), Affine::default());
        for value in values {
            sum = sum ^ value;
            terms.add(&self.terms[&value.key]);
        }
        self.terms.entry(sum.key).or_insert(terms);
        sum
    }

    fn value(&mut self, wire: Wire) -> Value {
        let value = self.values.get(&wire).copied().unwrap_or_else(|| self.unknown(wire));
        self.values.insert(wire, value);
        value
    }

    /// Whatever a wire of the trace holds.
    fn unknown(&mut self, wire: Wire) -> Value {
        let key = self.random.random();
        self.terms.insert(key, Affine::of(wire));
        Value { key, is_negated: false }
    }

    fn affine(&self, value: Value) -> Affine {
        Affine { constant: value.is_negated, ..self.terms[&value.key].clone() }
    }

    fn define(&mut self, definition: Definition) -> Wire {
        let wire = Wire::new(self.trace.wire_count);
        self.trace.wire_count += 1;
        self.levels.push(0);
        self.push(wire, definition);
        wire
    }

    fn push(&mut self, wire: Wire, definition: Definition) {
        let read = definition.operands().iter().flat_map(|operand| &operand.wires);
        let start =
            read.fold(self.levels[wire.index()], |most, it| most.max(self.levels[it.index()]));
        self.levels[wire.index()] = start + definition.depth();
        self.trace.definitions.push((wire, definition, self.label));
    }
}

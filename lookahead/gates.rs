//! The look-ahead in a script: a wire for each option that decided groups may have closed, and the
//! propagation from those wires before each coin.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Lookahead;
use super::chances::Chances;
use super::clauses::{Clauses, LiteralId, OptionId};
use super::forecast::negligible;
use super::propagation::{Logic, conflict};
use crate::model::GroupId;
use crate::synth::Level;
use crate::synth::network::{Network, Node, Signal};
use crate::synth::schedule::{Evaluator, Manner, Mark};
use crate::synth::script::{Script, Wire};
use crate::synth::space::Space;

/// The XOR of a constant and at most one wire.
type Stored = (bool, Option<Wire>);

pub struct LookaheadGates<'a> {
    lookahead: &'a Lookahead,
    space: &'a Space<'a>,
    chances: Chances<'a>,
    /// For each option, whether the decided groups have closed it.
    closed: Vec<Stored>,
}

struct NetworkLogic<'a> {
    network: &'a mut Network,
    space: &'a Space<'a>,
    clauses: &'a Clauses,
    closed: &'a [Stored],
}

impl Logic for NetworkLogic<'_> {
    type Bit = Signal;

    fn all(&mut self, bits: &[Signal]) -> Signal {
        self.network.all(bits.iter().copied())
    }

    fn any(&mut self, bits: &[Signal]) -> Signal {
        self.network.any(bits.iter().copied())
    }

    fn is_closed(&mut self, option: OptionId) -> Signal {
        let (constant, wire) = self.closed[option.index()];
        wire.map_or(Signal::FALSE, |wire| self.network.read(wire)).is(!constant)
    }

    fn fails(&mut self, literal: LiteralId) -> Signal {
        let literal = &self.clauses[literal];
        !self.network.function_of(&self.space.register(literal.group), &literal.table)
    }

    /// What follows from the assumption alone goes through a gate for each round. The network would
    /// otherwise fold the whole chain, and the compiler would have deduced its end.
    fn deduced(&mut self, bit: Signal) -> Signal {
        let is_from_assumption = matches!(self.network.node(bit.node()), Node::Lookup(..));
        if bit == Signal::TRUE || is_from_assumption { self.network.buffer(bit) } else { bit }
    }
}

impl<'a> LookaheadGates<'a> {
    pub fn new(lookahead: &'a Lookahead, space: &'a Space) -> Self {
        let options = space.group_ids().map(|id| space.option_count(id)).sum();
        let chances = Chances::new(&lookahead.clauses, &lookahead.priors);
        Self { lookahead, space, chances, closed: vec![(false, None); options] }
    }

    fn logic<'b>(&'b self, network: &'b mut Network) -> NetworkLogic<'b> {
        NetworkLogic { network, space: self.space, clauses: self.chances.clauses, closed: &self.closed }
    }

    /// For each option of the next group, signals that are all 1 unless it is shown to be wrong.
    pub fn needs(&self, network: &mut Network, group: GroupId) -> Vec<[Signal; 2]> {
        let Lookahead { clauses, rounds, price, .. } = self.lookahead;
        let (mut logic, negligible) = (self.logic(network), negligible(&self.chances, group, *price));
        let needs = |option| {
            let conflict = conflict(&mut logic, &self.chances, (group, option), rounds[group.index()], negligible);
            [!logic.is_closed(option), !conflict.bit]
        };
        clauses.options(group).map(needs).collect()
    }

    /// Notes what a group that was just decided has closed. An OR cannot be taken in place, so each
    /// change takes a new wire.
    pub fn record(&mut self, script: &mut Script, group: GroupId, level: Level) {
        let (clauses, mut units, mut network) = (self.chances.clauses, vec![], Network::new());
        self.chances.decide(group, |unit| units.push(unit));
        let (mut logic, mut causes) = (self.logic(&mut network), BTreeMap::<_, Vec<_>>::new());
        for (clause, unit) in units {
            let rest = clauses[clause].iter().filter(|&&id| id != unit);
            let rest = rest.map(|&id| logic.fails(id)).collect_vec();
            let is_unit = logic.all(&rest);
            for option in clauses.excluded(unit) {
                causes.entry(option).or_insert_with(|| vec![logic.is_closed(option)]).push(is_unit);
            }
        }
        let changes = causes.into_iter().map(|(option, causes)| (logic.any(&causes), option));
        let changes = changes.sorted().collect_vec();

        let mut evaluator = Evaluator::new(&network, Manner::at(level));
        let changes = changes.chunk_by(|a, b| a.0 == b.0).collect_vec();
        changes.iter().for_each(|alike| evaluator.expect(alike[0].0));
        for alike in changes {
            let signal = alike[0].0;
            let stored = match *network.node(signal.node()) {
                Node::False => (signal.is_negated(), None),
                Node::Wire(wire) => (signal.is_negated(), Some(wire)),
                _ => {
                    let wire = script.take();
                    evaluator.add(script, signal, wire);
                    (false, Some(wire))
                }
            };
            alike.iter().for_each(|(_, option)| self.closed[option.index()] = stored);
        }
        evaluator.uncompute(script, Mark::default());
    }
}

//! Puts signals of a network on wires, and clears the scratch again.
//!
//! A node that is read once goes straight onto its reader's wire. Any other gets a wire of its own,
//! or for an XOR that of an operand which nothing reads again. Every step on scratch is noted, so
//! that its mirror image can follow.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::affine::{Affine, add_product};
use super::liveness::Liveness;
use crate::synth::Level;
use crate::synth::lookup::Table;
use crate::synth::network::{Network, Node, NodeId, Signal};
use crate::synth::script::{Script, Wire};

/// A leaf that is an XOR of wires is copied to one wire if it is read this often.
const READS_WORTH_A_COPY: u32 = 3;

/// How signals are computed.
#[derive(Clone, Copy)]
pub struct WriteOptions<'a> {
    /// In the textbook, only an adder's sums overwrite search wires, and no XOR is formed for a moment.
    pub level: Level,
    /// When each search wire is last read, if that is known. An XOR is formed on the one that is
    /// done with soonest, since the last restoring of a wire can be left out.
    pub last_reads: &'a [usize],
    /// Whether a lookup may meet a code outside its trie. It then keeps its scratch wires, so that
    /// its mirror image finds the garbage on them.
    pub has_stray_codes: bool,
}

impl WriteOptions<'_> {
    pub fn at(level: Level) -> Self {
        Self { level, last_reads: &[], has_stray_codes: false }
    }
}

pub struct SignalWriter<'a> {
    network: &'a Network,
    options: WriteOptions<'a>,
    live: Liveness<'a>,
    /// The wire that is being written for the caller. Its steps are never undone.
    output: Option<Wire>,
    /// The steps on scratch, as places in the script.
    undo: Vec<Range<usize>>,
    /// The nodes that were given wires, in order.
    computed: Vec<NodeId>,
}

/// A point to which a writer can uncompute.
#[derive(Clone, Copy, Default)]
pub struct UndoPoint {
    undo: usize,
    computed: usize,
}

/// An XOR, taken apart as far as its terms need no wires.
#[derive(Default)]
struct XorTerms {
    summands: SmallVec<[NodeId; 4]>,
    products: SmallVec<[[Signal; 2]; 2]>,
}

impl<'a> SignalWriter<'a> {
    pub fn new(network: &'a Network, options: WriteOptions<'a>) -> Self {
        let live = Liveness::new(network);
        Self { network, options, live, output: None, undo: vec![], computed: vec![] }
    }

    /// Announces one use of a signal. Each must be announced before anything that it shares is
    /// computed.
    pub fn expect(&mut self, signal: Signal) {
        self.live.expect(signal.node());
    }

    /// About how many scratch wires the announced signals will take.
    pub fn footprint(&self) -> usize {
        self.live.footprint()
    }

    /// Says where a leaf is. Every parity needs this, once its uses are announced.
    pub fn bind(&mut self, script: &mut Script, leaf: NodeId, mut value: Affine) {
        if value.wires.len() > 1 && self.live.reads_left(leaf) >= READS_WORTH_A_COPY {
            value = Affine::of(self.on_scratch(script, |script| value.copy(script)));
            self.live.allow_overwriting(value.wires.clone());
        }
        self.live.put(leaf, value);
    }

    pub fn allow_overwriting(&mut self, wires: impl IntoIterator<Item = Wire>) {
        self.live.allow_overwriting(wires);
    }

    /// XORs the signal onto `target`, which no scratch has read.
    pub fn add(&mut self, script: &mut Script, signal: Signal, target: Wire) {
        self.output = Some(target);
        let mut terms = XorTerms::default();
        self.expand(signal.node(), &mut terms);
        if self.add_terms(script, terms, target) != signal.is_negated() {
            script.not(target);
        }
        self.output = None;
    }

    /// XORs the signal onto `target`, and restores every other wire. So it may overwrite the leaves.
    pub fn add_cleanly(
        mut self,
        script: &mut Script,
        signal: Signal,
        leaves: Vec<(NodeId, Affine)>,
        target: Wire,
    ) {
        self.expect(signal);
        for (leaf, value) in leaves {
            self.allow_overwriting(value.wires.clone());
            self.bind(script, leaf, value);
        }
        self.add(script, signal, target);
        self.uncompute(script, UndoPoint::default());
    }

    /// Runs `read` on a wire that holds the signal, which is no constant and no parity.
    pub fn with_wire(
        &mut self,
        script: &mut Script,
        signal: Signal,
        read: impl FnOnce(&mut Script, Wire),
    ) {
        self.compute(script, signal);
        let value = self.read(signal);
        value.add_onto(script, value.wires[0]);
        read(script, value.wires[0]);
        value.add_onto(script, value.wires[0]);
    }

    /// Wires that all hold 1 just if the signal is 1. They are the caller's, and the scratch stays
    /// as garbage.
    pub fn into_conditions(mut self, script: &mut Script, signal: Signal) -> Vec<Wire> {
        let (mut open, mut conditions) = (vec![signal], vec![]);
        while let Some(signal) = open.pop() {
            match *self.network.node(signal.node()) {
                Node::And(a, b)
                    if !signal.is_negated() && self.live.needs_no_wire(signal.node()) =>
                {
                    open.extend([b, a]);
                }
                _ if signal == Signal::TRUE => {}
                _ => {
                    self.compute(script, signal);
                    let wire = self.live.dying_wire(signal.node()).unwrap_or_else(|| script.take());
                    self.read(signal).add_onto(script, wire);
                    conditions.push(wire);
                }
            }
        }
        conditions
    }

    pub fn mark(&self) -> UndoPoint {
        UndoPoint { undo: self.undo.len(), computed: self.computed.len() }
    }

    /// Clears and releases the scratch since the mark.
    pub fn uncompute(&mut self, script: &mut Script, mark: UndoPoint) {
        self.undo.drain(mark.undo..).rev().for_each(|steps| script.uncompute(steps));
        self.computed.drain(mark.computed..).for_each(|id| drop(self.live.forget(id)));
    }

    /// Puts the signal's node on wires, unless it is there. That is no use of it.
    pub fn compute(&mut self, script: &mut Script, signal: Signal) {
        let id = signal.node();
        while let Some(earlier) =
            self.network.is_pinned(id).then(|| self.live.next_pinned(id)).flatten()
        {
            self.compute_node(script, earlier);
        }
        self.compute_node(script, id);
    }

    /// As [`compute`](Self::compute), but only if an announced signal reads it.
    pub fn compute_early(&mut self, script: &mut Script, signal: Signal) {
        if self.live.reads_left(signal.node()) > 0 {
            self.compute(script, signal);
        }
    }

    fn compute_node(&mut self, script: &mut Script, id: NodeId) {
        if self.live.held(id).is_some() {
            return;
        }
        let value = match self.network.node(id) {
            Node::False => return self.live.put(id, Affine::default()),
            Node::Wire(wire) => return self.live.put(id, Affine::of(*wire)),
            Node::Parity(_) => unreachable!("every parity is bound"),
            Node::And(..) | Node::Xor(..) => self.compute_gate(script, id),
            Node::Lookup(table, bits) => Affine::of(self.compute_lookup(script, table, bits)),
            Node::Flag { inner, leaves } => Affine::of(self.compute_flag(script, *inner, leaves)),
        };
        self.live.allow_overwriting(value.wires.clone());
        self.live.put(id, value);
        self.computed.push(id);
    }

    fn compute_gate(&mut self, script: &mut Script, id: NodeId) -> Affine {
        let mut terms = XorTerms::default();
        self.expand_operands(id, &mut terms);
        terms.summands.iter().for_each(|&summand| self.compute(script, summand.into()));
        let spares_inputs = self.options.level == Level::Textbook && !self.network.is_pinned(id);
        let may_overwrite = |wire: Wire| !spares_inputs || wire.index() >= script.inputs;
        let is_dying = |&summand: &NodeId| self.live.dying_wire(summand).is_some_and(may_overwrite);
        let mut value = match terms.summands.iter().position(is_dying) {
            Some(place) => self.read(terms.summands.remove(place).into()),
            None => Affine::of(self.on_scratch(script, Script::take)),
        };
        value.constant ^= self.add_terms(script, terms, value.wires[0]);
        value
    }

    fn compute_lookup(&mut self, script: &mut Script, table: &Table, bits: &[Signal]) -> Wire {
        bits.iter().for_each(|&bit| self.compute(script, bit));
        let values = bits.iter().map(|&bit| self.read(bit)).collect_vec();
        let readers = values.iter().flat_map(|value| &value.wires).counts();
        let has_stray_codes = self.options.has_stray_codes;
        self.on_scratch(script, |script| {
            let mut inverted = vec![];
            let place = |value: &Affine| match value.wires[..] {
                [only] if readers[&only] == 1 => {
                    inverted.extend(value.constant.then(|| script.not(only)));
                    only
                }
                _ => value.copy(script),
            };
            let (wires, start) = (values.iter().map(place).collect_vec(), script.steps.len());
            let result = script.evaluate(table, &wires);
            if has_stray_codes {
                script.keep_wires_since(start);
            }
            inverted.into_iter().for_each(|wire| _ = script.not(wire));
            result
        })
    }

    fn compute_flag(&mut self, script: &mut Script, inner: Signal, leaves: &[NodeId]) -> Wire {
        leaves.iter().for_each(|&leaf| self.compute(script, leaf.into()));
        let leaves = leaves.iter().map(|&leaf| (leaf, self.read(leaf.into()))).collect();
        let nested = Self::new(self.network, self.options);
        self.on_scratch(script, |script| {
            let flag = script.take();
            nested.add_cleanly(script, inner, leaves, flag);
            flag
        })
    }

    fn expand(&mut self, id: NodeId, terms: &mut XorTerms) {
        if self.live.needs_no_wire(id) {
            self.live.read(id);
            self.expand_operands(id, terms);
        } else {
            terms.summands.push(id);
        }
    }

    fn expand_operands(&mut self, id: NodeId, terms: &mut XorTerms) {
        match *self.network.node(id) {
            Node::And(a, b) => terms.products.push([a, b]),
            Node::Xor(a, b) => [a, b].into_iter().for_each(|operand| self.expand(operand, terms)),
            _ => unreachable!("only gates are expanded"),
        }
    }

    /// XORs the terms onto `target` up to a NOT, and says whether that is owed. The summands go
    /// first, since a product may then overwrite them.
    fn add_terms(&mut self, script: &mut Script, terms: XorTerms, target: Wire) -> bool {
        let mut is_negated = false;
        for summand in terms.summands {
            self.compute(script, summand.into());
            let mut value = self.read(summand.into());
            is_negated ^= std::mem::take(&mut value.constant);
            self.write(script, target, |script| value.add_onto(script, target));
        }
        for factors in terms.products {
            let summands = factors.map(|factor| self.compute_factor(script, factor));
            let factors = [0, 1].map(|side| {
                let mut value =
                    Affine { constant: factors[side].is_negated(), ..Affine::default() };
                summands[side].iter().for_each(|&summand| value.add(&self.read(summand.into())));
                value
            });
            let last_reads = self.options.last_reads;
            let rank = |wire: &Wire| last_reads.get(wire.index()).copied().unwrap_or(usize::MAX);
            self.write(script, target, |script| add_product(script, &factors, target, rank));
        }
        is_negated
    }

    /// Puts nodes on wires whose XOR is the factor's node. An XOR of two wires is formed in place
    /// for a moment, which costs no more than a wire of its own.
    fn compute_factor(&mut self, script: &mut Script, factor: Signal) -> SmallVec<[NodeId; 2]> {
        let id = factor.node();
        if let Node::Xor(a, b) = *self.network.node(id)
            && self.options.level == Level::Optimised
            && self.live.needs_no_wire(id)
            && !(self.live.needs_no_wire(a) || self.live.needs_no_wire(b))
        {
            [a, b].into_iter().for_each(|operand| self.compute(script, operand.into()));
            let stays = |operand| {
                self.live.held(operand).is_some_and(|value| value.wires.len() == 1)
                    && self.live.dying_wire(operand).is_none()
            };
            if stays(a) && stays(b) {
                self.live.read(id);
                return [a, b].into();
            }
        }
        self.compute(script, factor);
        [id].into_iter().collect()
    }

    fn read(&mut self, signal: Signal) -> Affine {
        let mut value = self.live.read(signal.node()).expect("it was computed");
        value.constant ^= signal.is_negated();
        value
    }

    fn write(&mut self, script: &mut Script, target: Wire, steps: impl FnOnce(&mut Script)) {
        if self.output == Some(target) { steps(script) } else { self.on_scratch(script, steps) }
    }

    fn on_scratch<T>(&mut self, script: &mut Script, steps: impl FnOnce(&mut Script) -> T) -> T {
        let start = script.steps.len();
        let result = steps(script);
        self.undo.push(start..script.steps.len());
        result
    }
}

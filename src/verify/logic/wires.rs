//! The function of each node of a graph, wherever the marking condition holds.
//!
//! A node that is required to be 1 counts as the constant 1 in all later nodes. That is how a wire
//! that is reused as scratch after its check (a conditionally clean one) turns out to be clean.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Function};
use super::bdd::Bdd;
use super::lemmas::Lemmas;
use crate::verify::marking::graph::{Graph, Literal, Node, NodeId};

/// Several times what a sum takes. A conjunction that was not peeled can outgrow any limit, and
/// giving up on it leaves room to restate it.
const MAX_COMPOSED_NODES: usize = 1 << 18;

/// The value that some nodes have wherever the marking condition holds.
pub struct Requirements(FxHashMap<NodeId, bool>);

impl Requirements {
    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.0.get(&literal.node).map(|value| value ^ literal.negated)
    }
}

pub struct Wires<'a> {
    pub graph: &'a Graph,
    pub algebra: Algebra<'a>,
    pub lemmas: Lemmas,
    pub required: Requirements,
    /// Each node's function, unless it is too wide, and the epoch in which that was formed.
    functions: BTreeMap<NodeId, (Option<Function>, usize)>,
}

impl<'a> Wires<'a> {
    pub fn new(graph: &'a Graph, algebra: Algebra<'a>) -> Self {
        let lemmas = Lemmas::new(algebra.space);
        let required = Requirements(FxHashMap::from_iter([(Literal::FALSE.node, false)]));
        Self { graph, algebra, lemmas, required, functions: BTreeMap::new() }
    }

    pub fn require(&mut self, literal: Literal) {
        self.required.0.insert(literal.node, !literal.negated);
        if self.functions.contains_key(&literal.node) {
            self.functions.split_off(&NodeId(literal.node.0 + 1));
        }
    }

    /// Forgets all functions, so that they are formed again from what is known now.
    pub fn forget(&mut self) {
        self.functions.clear();
    }

    /// The literal's function, as later nodes see it.
    pub fn function(&mut self, literal: Literal) -> Option<Function> {
        match self.required.value(literal) {
            Some(value) => Some(Function::default() ^ value),
            None => self.definition(literal),
        }
    }

    /// The literal's value, if the requirements and the checks so far leave it only one.
    pub fn constant(&mut self, literal: Literal) -> Option<bool> {
        let function = self.function(literal)?;
        let [rest, _] = self.lemmas.shorten(&mut self.algebra, [function, Function::default()]);
        rest.as_constant()
    }

    /// The literal's function from its operands, whatever it is required to be itself. It is `None`
    /// past an AND that reaches over more than two registers or one arithmetic rule.
    pub fn definition(&mut self, literal: Literal) -> Option<Function> {
        let mut open = vec![literal.node];
        while let Some(&id) = open.last() {
            if self.functions.contains_key(&id) {
                open.pop();
                continue;
            }
            let operands = self.graph.node(id).operands().into_iter().flatten().map(|of| of.node);
            let is_due =
                |of: &NodeId| !self.functions.contains_key(of) && !self.required.0.contains_key(of);
            let waiting = open.len();
            open.extend(operands.filter(is_due));
            if open.len() == waiting {
                let function = self.form(self.graph.node(id));
                self.functions.insert(id, (function, self.algebra.epoch));
            }
        }
        let (function, epoch) = self.functions.get_mut(&literal.node)?;
        if std::mem::replace(epoch, self.algebra.epoch) != self.algebra.epoch {
            *function = function.as_ref().map(|old| self.algebra.refresh(old));
        }
        Some(function.clone()? ^ literal.negated)
    }

    fn form(&mut self, node: Node) -> Option<Function> {
        match node {
            Node::False => Some(Function::default()),
            Node::Input(bit) => Some(self.algebra.input(bit)),
            Node::Xor(a, b) => {
                let (f, g) = (self.function(a)?, self.function(b)?);
                let sum = self.algebra.xor(f, &g);
                Some(self.lemmas.settle(&mut self.algebra, sum))
            }
            Node::And(a, b) => {
                let (f, g) = (self.function(a), self.function(b));
                match [&f, &g].map(|operand| operand.as_ref().and_then(Function::as_constant)) {
                    [Some(false), _] | [_, Some(false)] => Some(Function::default()),
                    [Some(true), _] => g,
                    [_, Some(true)] => f,
                    _ => self.product([f?, g?]),
                }
            }
        }
    }

    fn product(&mut self, operands: [Function; 2]) -> Option<Function> {
        let operands = self.lemmas.shorten(&mut self.algebra, operands);
        let reach = self.algebra.reach(operands.each_ref());
        if reach.len() > 2 && self.lemmas.cage(&reach).is_none() {
            return None;
        }
        let [f, g] = operands.map(|operand| self.algebra.whole(&operand));
        let product = self.algebra.bdds.and(f, g);
        Some(self.algebra.function(product))
    }

    /// The literal's definition at any width, built up from the latest nodes that `lift` accepts.
    pub fn compose(
        &mut self,
        literal: Literal,
        lift: impl Fn(&mut Algebra, &Function) -> Option<Bdd>,
    ) -> Option<Bdd> {
        let (mut lifted, mut inner) = (FxHashMap::default(), BTreeSet::new());
        let mut open = vec![literal.node];
        while let Some(id) = open.pop() {
            if lifted.contains_key(&id) || inner.contains(&id) {
                continue;
            }
            let function = if id == literal.node {
                self.definition(id.into())
            } else {
                self.function(id.into())
            };
            if let Some(bdd) = function.and_then(|function| lift(&mut self.algebra, &function)) {
                lifted.insert(id, bdd);
            } else {
                inner.insert(id);
                open.extend(self.graph.node(id).operands()?.map(|operand| operand.node));
            }
        }
        let limit = self.algebra.bdds.node_count() + MAX_COMPOSED_NODES;
        for id in inner {
            let (node, bdds) = (self.graph.node(id), &mut self.algebra.bdds);
            if bdds.node_count() > limit {
                return None;
            }
            let [f, g] = node.operands()?.map(|operand| lifted[&operand.node] ^ operand.negated);
            lifted.insert(
                id,
                if matches!(node, Node::And(..)) { bdds.and(f, g) } else { bdds.xor(f, g) },
            );
        }
        Some(lifted[&literal.node] ^ literal.negated)
    }
}

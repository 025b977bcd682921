//! The condition under which ops mark a candidate, and how to restate it more simply.
//!
//! A wire that has passed its check is often reused, as if it were a constant. Its old terms can
//! then cancel against new ones, which hides what the gates compute. So once some wires are known
//! to be constant wherever the condition holds, the ops are run again with those constants put in.
//!
//! That gives the same condition. At the first wire that differs from its constant, both runs still
//! agree, so both conditions fail. Without such a wire, the runs agree throughout.

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Literal, Node};
use crate::circuit::Qubit;
use crate::verify::op::{Action, Op};

pub struct Condition {
    pub graph: Graph,
    /// The condition holds where all of these are 1.
    pub conjuncts: Vec<Literal>,
    /// What each op finds on its [`inputs`].
    pub readings: Vec<Reading>,
    /// For each search qubit, the last op of the first half that gives it its own bit back.
    pub restored: Vec<usize>,
}

pub type Reading = ArrayVec<Literal, 3>;

/// The qubits on which an op's flip or phase depends.
pub fn inputs(op: &Op) -> impl Iterator<Item = Qubit> {
    let turned = matches!(op.action, Action::Phase(_)).then_some(op.target);
    op.controls.iter().copied().chain(turned)
}

impl Condition {
    /// The same condition, given the value that some literals have wherever it holds.
    pub fn restate(
        &self,
        ops: &[Op],
        width: usize,
        known: impl Fn(Literal) -> Option<bool>,
    ) -> Option<Self> {
        let (mut graph, mut wires) = Graph::start(ops, width);
        let (mut conjuncts, mut readings) = (vec![], vec![]);
        let mut unread = self.factors();
        for (place, (op, old)) in ops.iter().zip(&self.readings).enumerate() {
            // What follows is the mirror image, which has no part in the condition.
            if unread.is_empty() {
                break;
            }
            readings.push(inputs(op).map(|qubit| wires[qubit.index()]).collect());
            // A CX passes its control on, for another gate to read.
            let is_copy = op.action == Action::Flip && op.controls.len() == 1;
            for (qubit, &old) in inputs(op).zip(old).filter(|_| !is_copy) {
                let Some(value) = known(old) else { continue };
                let found = wires[qubit.index()];
                conjuncts.push(found ^ !value);
                unread.remove(&(old ^ !value));
                // Undoing an adder from a constant would not lead back to the search qubit's bit.
                let is_lent = self.restored.get(qubit.index()).is_some_and(|&back| back > place);
                if !is_lent || matches!(graph.node(found.node), Node::Input(_)) {
                    wires[qubit.index()] = Literal::FALSE ^ value;
                }
            }
            if !matches!(op.action, Action::Phase(_)) {
                let is_on = graph.all(op.controls.iter().map(|control| wires[control.index()]));
                wires[op.target.index()] = graph.xor(wires[op.target.index()], is_on);
            }
        }
        conjuncts.retain(|&conjunct| conjunct != Literal::TRUE);
        let restored = self.restored.clone();
        unread.is_empty().then_some(Self { graph, conjuncts, readings, restored })
    }

    /// The conjuncts, with each AND that no op reads replaced by its operands.
    fn factors(&self) -> FxHashSet<Literal> {
        let read: FxHashSet<_> = self.readings.iter().flatten().map(|it| it.node).collect();
        let (mut open, mut factors) = (self.conjuncts.clone(), FxHashSet::default());
        while let Some(literal) = open.pop() {
            match self.graph.node(literal.node) {
                Node::And(a, b) if !literal.negated && !read.contains(&literal.node) => {
                    open.extend([a, b]);
                }
                _ => _ = factors.insert(literal),
            }
        }
        factors
    }
}

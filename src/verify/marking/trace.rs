//! Runs ops that never branch on symbols, to learn what they do to every basis state at once.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::condition::{Condition, Reading, inputs};
use super::graph::{Graph, Literal, NodeId};
use crate::circuit::Qubit;
use crate::verify::op::{Action, Op};
use crate::verify::phase::{Phase, Precision};

/// The most independent functions that the phase may depend on.
const MAX_RANK: usize = 8;

pub struct Trace {
    pub graph: Graph,
    /// Each qubit that does not end on the node that it started on, and where the two differ.
    pub changes: Vec<(Qubit, Literal)>,
    /// The phase is the sum of these, each where its node is 1. Node 0 stands for 1 everywhere.
    pub phases: BTreeMap<NodeId, Phase>,
    readings: Vec<Reading>,
    restored: Vec<usize>,
}

/// Where the phase of a [`Trace`] differs from the plain one.
pub enum Marked {
    Nowhere,
    /// By this much, where the condition holds.
    Where(Box<Condition>, Phase),
}

impl Trace {
    /// The first `width` qubits are the inputs, and the others start at 0.
    pub fn of(ops: &[Op], width: usize) -> Option<Self> {
        let (graph, start) = Graph::start(ops, width);
        let (changes, phases, readings) = Default::default();
        let mut trace = Self { graph, changes, phases, readings, restored: vec![0; width] };

        // A relative Toffoli is its own inverse, so its phases cancel when it meets the same
        // controls and its own result. Only those that never do are spelt out.
        let mut unmatched = FxHashSet::default();
        let mut wires = start.clone();
        for (place, op) in ops.iter().enumerate() {
            trace.readings.push(inputs(op).map(|qubit| wires[qubit.index()]).collect());
            let is_on = trace.graph.all(op.controls.iter().map(|control| wires[control.index()]));
            let old = wires[op.target.index()];
            match op.action {
                Action::H | Action::Ry(_) => return None,
                Action::Phase(angle) => {
                    let turned = trace.graph.and(is_on, old);
                    trace.turn(turned, &angle.into());
                }
                Action::Flip | Action::RelativeFlip => {
                    let new = trace.graph.xor(old, is_on);
                    let target = op.target.index();
                    wires[target] = new;
                    if target < width
                        && new.node == start[target].node
                        && old.node != new.node
                        && place < ops.len() / 2
                    {
                        trace.restored[target] = place;
                    }
                    if op.action == Action::RelativeFlip {
                        let first = wires[op.controls[0].index()];
                        if !unmatched.remove(&[first, is_on, new])
                            && !unmatched.insert([first, is_on, old])
                        {
                            // Twice the same phase is π where the target flips.
                            unmatched.remove(&[first, is_on, old]);
                            trace.turn(is_on, &Phase::pi(1, 1));
                        }
                    }
                }
            }
        }
        for [first, is_on, old] in unmatched {
            trace.turn(is_on, &Phase::pi(1, 2));
            let negated = trace.graph.and(first, old);
            trace.turn(negated, &Phase::pi(1, 1));
        }

        let changes =
            (0..).map(Qubit).zip(start.into_iter().zip(wires)).filter(|(_, (a, b))| a != b);
        trace.changes = changes.map(|(qubit, (a, b))| (qubit, trace.graph.xor(a, b))).collect();
        trace.phases.retain(|_, phase| !phase.is_zero());
        Some(trace)
    }

    fn turn(&mut self, literal: Literal, by: &Phase) {
        let mut add = |node, phase: &Phase| {
            let sum = self.phases.entry(node).or_default();
            *sum = &*sum + phase;
        };
        if literal.negated {
            add(Literal::TRUE.node, by);
        }
        if literal.node != Literal::TRUE.node {
            add(literal.node, &if literal.negated { -by } else { by.clone() });
        }
    }

    /// Where the phase is not `plain`, if that is a conjunction and it has one value there.
    pub fn marked(&mut self, plain: &Phase, precision: Precision) -> Option<Marked> {
        // Entry i of the span is the XOR of the basis nodes that the bits of i pick.
        let (mut basis, mut span, mut terms) = (vec![], vec![Literal::FALSE], vec![]);
        for (&node, phase) in &self.phases {
            let picks = span.iter().position(|&sum| sum == node.into()).unwrap_or(span.len());
            if picks == span.len() {
                basis.push(Literal::from(node));
                span.extend(span.clone().into_iter().map(|sum| self.graph.xor(sum, node.into())));
            }
            if basis.len() > MAX_RANK {
                return None;
            }
            terms.push((picks, phase));
        }

        let phase_at = |point: usize| {
            let present = terms
                .iter()
                .filter(|(picks, _)| *picks == 0 || (picks & point).count_ones() % 2 == 1);
            present.fold(Phase::default(), |sum, (_, phase)| &sum + phase)
        };
        let points = (0..span.len()).map(|point| (point, phase_at(point)));
        let odd = points.filter(|(_, phase)| !precision.same(phase, plain)).collect_vec();
        let Some((point, phase)) = odd.first() else { return Some(Marked::Nowhere) };
        // Within the tolerance, the phase may not depend on some of the basis at all.
        let varying = odd.iter().fold(0, |varying, (other, _)| varying | other ^ point);
        let fixed = basis.iter().enumerate().filter(|(bit, _)| varying >> bit & 1 == 0);
        let conjuncts = fixed.map(|(bit, &node)| node ^ (point >> bit & 1 == 0)).collect();
        let is_even = odd.iter().all(|(_, other)| precision.same(other, phase));
        (is_even && odd.len() == 1 << varying.count_ones()).then(|| {
            let (graph, readings) = (self.graph.clone(), self.readings.clone());
            let condition =
                Condition { graph, conjuncts, readings, restored: self.restored.clone() };
            Marked::Where(Box::new(condition), phase - plain)
        })
    }
}

//! Compares a marking condition with the rules of a model.
//!
//! The condition is peeled into conjuncts, oldest first. Each is then required to be 1, which
//! simplifies the [`wires`] that come after it. A conjunct that cannot be peeled is a check, and
//! goes into the [`ledger`].
//!
//! No step changes the conjunction. Where it holds, every requirement holds, since each was derived
//! from earlier requirements. Where all checks hold, so does every requirement, since each follows
//! from checks and from requirements on older nodes.

mod algebra;
mod bdd;
mod contest;
mod counter;
mod ledger;
mod lemmas;
mod rules;
mod span;
mod wires;

use std::collections::BTreeSet;

use self::algebra::Algebra;
use self::ledger::Ledger;
use self::wires::{Requirements, Wires};
use super::Check;
use super::marking::graph::{Graph, Literal, Node};
use super::space::Space;
use crate::Watch;

pub enum Comparison {
    /// The condition holds on exactly the solutions.
    Equal,
    /// The condition holds nowhere.
    Never,
    /// Some checks and rules could not be matched. `unenforced` has the places of any constraints
    /// that the checks were not shown to imply.
    Unmatched {
        unenforced: Vec<usize>,
        required: Requirements,
        /// For each register, the codes that a solution or a marked candidate can still have.
        codes: Vec<Vec<usize>>,
    },
    TooLarge,
}

/// Compares the condition that all of `conjuncts` are 1.
pub fn compare(
    graph: &Graph,
    conjuncts: &[Literal],
    space: &Space,
    watch: &dyn Watch,
) -> Check<Comparison> {
    let mut wires = Wires::new(graph, Algebra::new(space, watch));
    let mut ledger = Ledger::new(&mut wires.algebra);
    let comparison = match peel(&mut wires, &mut ledger, conjuncts) {
        Err(Contradiction) => Comparison::Never,
        Ok(all_admitted) => match ledger.unenforced(&mut wires) {
            Some(unenforced) if all_admitted && unenforced.is_empty() => Comparison::Equal,
            unenforced => Comparison::Unmatched {
                unenforced: unenforced.unwrap_or_default(),
                required: wires.required,
                codes: space.register_ids().map(|id| wires.algebra.codes(id).to_vec()).collect(),
            },
        },
    };
    watch.checkpoint()?;
    Ok(if wires.algebra.bdds.is_spent() { Comparison::TooLarge } else { comparison })
}

/// The requirements cannot all be met.
struct Contradiction;

/// Returns whether the ledger admitted every check.
fn peel(
    wires: &mut Wires,
    ledger: &mut Ledger,
    conjuncts: &[Literal],
) -> Result<bool, Contradiction> {
    let mut open = BTreeSet::new();
    require(wires, &mut open, conjuncts)?;
    loop {
        // What is refused may follow once later conjuncts have ruled more codes out.
        let (mut refused, mut is_worth_retrying) = (BTreeSet::new(), false);
        while let Some(literal) = open.pop_first().filter(|_| !wires.algebra.bdds.is_spent()) {
            if let Some(parts) = split(wires, literal) {
                require(wires, &mut open, &parts)?;
            } else if !ledger.admit(wires, literal) {
                refused.insert(literal);
                continue;
            }
            is_worth_retrying |= !refused.is_empty();
        }
        let model = wires.algebra.space.model;
        let mut has_hope =
            || is_worth_retrying || ledger.deduce(wires) || ledger.turn_to_sums(model);
        if refused.is_empty() || !has_hope() {
            return Ok(refused.is_empty());
        }
        wires.forget();
        open = refused;
    }
}

fn require(
    wires: &mut Wires,
    open: &mut BTreeSet<Literal>,
    literals: &[Literal],
) -> Result<(), Contradiction> {
    for &literal in literals {
        match wires.required.value(literal) {
            Some(true) => {}
            Some(false) => return Err(Contradiction),
            None => {
                wires.require(literal);
                open.insert(literal);
            }
        }
    }
    Ok(())
}

/// Older literals that are all 1 exactly where this one is.
fn split(wires: &mut Wires, literal: Literal) -> Option<Vec<Literal>> {
    let node = wires.graph.node(literal.node);
    if let (Node::And(a, b), false) = (node, literal.negated) {
        return Some(vec![a, b]);
    }
    // The first operand of an XOR is the wire as it was. If that is clean, the second need not be
    // evaluated, which would be hopeless for a wide AND.
    for [operand, other] in node.operands().into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
        match (node, wires.constant(operand)) {
            (Node::Xor(..), Some(constant)) => {
                return Some(vec![other ^ (constant ^ literal.negated)]);
            }
            (_, Some(true)) => return Some(vec![!other]),
            _ => {}
        }
    }
    let constant = wires.definition(literal)?.as_constant()?;
    Some(vec![Literal::FALSE ^ constant])
}

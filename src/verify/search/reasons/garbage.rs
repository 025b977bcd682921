//! Scratch wires that a table leaves clean only where other checks pass.

use itertools::Itertools;

use super::Reasoner;
use super::scope::{FEW_REGISTERS, bits, covering, is_within, scope};
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::function::{Form, Function};
use crate::verify::kernel::logic::knowledge::{Knowledge, Reason, Statement};
use crate::verify::kernel::logic::{Flip, Marking};

/// No table reads more bits.
const TABLE_BITS: f64 = 16.0;

impl Reasoner {
    /// Whether the function reads several registers within one rule, and cheap to decide.
    pub fn is_small_and_local(&mut self, knowledge: &Knowledge, f: Function) -> bool {
        self.has_wide_rules
            && matches!(knowledge.functions.form(f), Form::Sum(..) | Form::Product(..))
            && self.scopes.of(&knowledge.functions, f).is_some_and(|it| {
                bits(knowledge, &it) <= TABLE_BITS && !covering(knowledge, &it).is_empty()
            })
    }

    /// Whether the flip puts its target to work for another rule than the one that it comes from.
    pub fn may_be_garbage(&mut self, marking: &Marking, flip: &Flip) -> bool {
        let (knowledge, wires) = (marking.knowledge(), marking.wires());
        if !self.is_small_and_local(knowledge, wires[flip.target.index()]) {
            return false;
        }
        let qubits = flip.controls.iter().map(|control| control.qubit()).chain([flip.target]);
        let scopes: Option<Vec<_>> =
            qubits.map(|it| self.scopes.of(&knowledge.functions, wires[it.index()])).collect();
        scopes.is_none_or(|all| {
            covering(knowledge, &all.into_iter().kmerge().dedup().collect_vec()).is_empty()
        })
    }

    /// Tries to show that a function is constant, by the checks of its rule and the lines through that.
    pub fn deduce_constant(&mut self, marking: &mut Marking, f: Function) -> Attempt<bool> {
        let knowledge = marking.knowledge();
        if knowledge.functions.is_parity(f) {
            return deduce_either(marking, f, &Reason::Parity);
        }
        let rules = covering(knowledge, &scope(&knowledge.functions, f));
        let scope = rules.first().map_or(vec![], |&id| knowledge.rules.rule(id).registers.clone());
        let pairs = if scope.len() <= FEW_REGISTERS { self.pairs_within(&scope) } else { vec![] };
        for &pair in &pairs {
            if let Statement::Apart(packing, ..) = pair {
                self.deduce_by_counting(marking, packing)?;
            }
        }
        let checks = self.checks_near(&scope, |own| own.len() > 1 && is_within(own, &scope));
        let premises = pairs.into_iter().chain(checks.into_iter().map(Statement::Holds));
        let reason = Reason::Diagram(premises.collect());
        let is_constant = deduce_either(marking, f, &reason)?;
        // The wire may be at work already. What it was given is then constant too, and comes off again.
        if is_constant && let Form::Sum(a, b) = marking.knowledge().functions.form(f) {
            for part in [a, b] {
                deduce_either(marking, part, &reason)?;
            }
        }
        Ok(is_constant)
    }
}

fn deduce_either(marking: &mut Marking, f: Function, reason: &Reason) -> Attempt<bool> {
    Ok(marking.deduce(Statement::Holds(!f), reason)?
        || marking.deduce(Statement::Holds(f), reason)?)
}

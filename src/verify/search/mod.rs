//! The search for a proof. None of it is trusted: the kernel checks all that it guesses.

mod checks;
pub mod cuts;
mod needs;
mod order;
mod reasons;
mod relaxation;
mod solver;
mod sums;
mod trees;

use super::failure::{Attempt, ProofMethod};
use super::kernel::logic::Marking;
use super::kernel::logic::listing::Listing;
use super::kernel::rules::{RuleId, Rules};
use super::kernel::{Claim, Hints};
use crate::analysis::ops::Op;
use crate::analysis::{Window, windows};
use crate::model::{Model, VariableId};

/// Hints that are guessed from the gates and the model alone.
pub struct Guesses;

impl Hints for Guesses {
    fn windows(&self, ops: &[Op], width: usize) -> Vec<Window> {
        windows(ops, width)
    }

    fn mirrored_order(&self, ops: &[Op], width: usize) -> Vec<usize> {
        order::mirrored(ops, width)
    }

    fn cliques(&self, model: &Model) -> Vec<Vec<VariableId>> {
        model.tight_cliques()
    }

    fn argue(&self, marking: &mut Marking) -> Attempt<()> {
        checks::argue(marking)
    }

    fn tree_methods(&self, ops: &[Op], width: usize, model: &Model) -> Vec<ProofMethod> {
        trees::methods(ops, width, model)
    }

    fn argue_by_clauses(&self, marking: &mut Marking) -> Attempt<()> {
        trees::argue(marking)
    }

    fn multipliers(&self, rules: &Rules) -> Vec<(RuleId, u32)> {
        relaxation::multipliers(rules)
    }

    fn list(&self, listing: &mut Listing, claim: &Claim) -> Attempt<()> {
        trees::list(listing, claim)
    }
}

//! The small terms that adders are given, and the one form in which sums of them are compared.

use rustc_hash::FxHashMap;

use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::equations::{EquationId, Identity, MAX_EXPANDED};
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::linear::Linear;
use crate::verify::search::reasons::SmallScopes;

/// A term on more registers is taken for an output of adders.
const MAX_TERM_REGISTERS: usize = 4;

#[derive(Default)]
pub struct Terms {
    scopes: SmallScopes,
    expansions: FxHashMap<Function, EquationId>,
    /// Whether some comparison adds up products. If none does, even a small product is a carry.
    pub has_products: bool,
}

impl Terms {
    pub fn is_small(&mut self, marking: &Marking, f: Function) -> bool {
        let knowledge = marking.knowledge();
        self.scopes.of(&knowledge.functions, f).is_some_and(|scope| {
            let codes = scope.iter().map(|&id| knowledge.space.register(id).rows.len());
            scope.len() <= MAX_TERM_REGISTERS && codes.product::<usize>() <= MAX_EXPANDED
        })
    }

    /// Whether the function is taken for something that is added, and not for an output of adders.
    pub fn is_term(&mut self, marking: &Marking, f: Function) -> bool {
        (self.has_products || marking.knowledge().functions.is_parity(f))
            && self.is_small(marking, f)
    }

    /// The identity with its small `terms` multiplied out, and the monomials that they become.
    pub fn expand(
        &mut self,
        marking: &mut Marking,
        identity: Identity,
        terms: &Linear,
    ) -> Attempt<(EquationId, Linear)> {
        let (mut parts, mut monomials) = (vec![(identity, 1)], terms.clone());
        for (f, weight) in terms.terms() {
            let expansion = match self.expansions.get(&f) {
                Some(&known) => known,
                None => marking.add_up(&[(Identity::Expansion(f), 1)])?,
            };
            self.expansions.insert(f, expansion);
            monomials.add_multiple(marking.equation(expansion), -weight);
            parts.push((Identity::Derived(expansion), -weight));
        }
        Ok((marking.add_up(&parts)?, monomials))
    }
}

//! The registers that a function or a constraint reads.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::bits::ones_in;
use crate::verify::kernel::logic::function::{Form, Function, Functions};
use crate::verify::kernel::logic::knowledge::Knowledge;
use crate::verify::kernel::rules::RuleId;
use crate::verify::kernel::space::RegisterId;

/// On up to this many registers, it is cheap to compare every pair.
pub(super) const FEW_REGISTERS: usize = 12;

/// On more bits, only a function with the structure of one constraint is likely to have a small diagram.
pub(super) const FEW_BITS: f64 = 40.0;

/// Registers, in order.
pub(super) type Scope = Vec<RegisterId>;

/// The scopes of functions, or `None` for more than a few registers.
#[derive(Default)]
pub struct SmallScopes(FxHashMap<Function, Option<Scope>>);

impl SmallScopes {
    pub fn of(&mut self, functions: &Functions, f: Function) -> Option<Scope> {
        for g in functions.cone(&[f], |g| functions.is_parity(g) || self.0.contains_key(&g)) {
            let scope = match functions.form(g) {
                _ if self.0.contains_key(&g) => continue,
                Form::Sum(a, b) | Form::Product(a, b) if !functions.is_parity(g) => {
                    let both = self.0[&a.plain()].as_ref().zip(self.0[&b.plain()].as_ref());
                    both.map(|(a, b)| a.iter().merge(b).dedup().copied().collect_vec())
                }
                _ => Some(functions.registers(g)),
            };
            self.0.insert(g, scope.filter(|scope| scope.len() <= FEW_REGISTERS));
        }
        self.0[&f.plain()].clone()
    }
}

pub(super) fn scope(functions: &Functions, f: Function) -> Scope {
    let parities = functions
        .cone(&[f], |g| functions.is_parity(g))
        .into_iter()
        .filter(|&g| functions.is_parity(g));
    parities.flat_map(|g| functions.registers(g)).sorted().dedup().collect()
}

/// The registers that are not known to have one code.
pub(super) fn open(knowledge: &Knowledge, scope: &[RegisterId]) -> Scope {
    scope.iter().copied().filter(|&id| ones_in(knowledge.live(id)).nth(1).is_some()).collect()
}

/// The logarithm of the number of candidates on these registers.
pub fn bits(knowledge: &Knowledge, scope: &[RegisterId]) -> f64 {
    scope.iter().map(|&id| (ones_in(knowledge.live(id)).count() as f64).log2()).sum()
}

pub(super) fn union(a: &[RegisterId], b: &[RegisterId]) -> Scope {
    a.iter().merge(b).dedup().copied().collect()
}

pub(super) fn is_within(scope: &[RegisterId], wider: &[RegisterId]) -> bool {
    scope.iter().all(|id| wider.binary_search(id).is_ok())
}

/// The rules on several registers that read all of the scope.
pub(super) fn covering(knowledge: &Knowledge, scope: &[RegisterId]) -> Vec<RuleId> {
    let readers = scope.first().into_iter().flat_map(|id| &knowledge.rules.readers[id.index()]);
    let covers = |&id: &RuleId| {
        let registers = &knowledge.rules.rule(id).registers;
        registers.len() > 1 && is_within(scope, registers)
    };
    readers.copied().filter(covers).collect()
}

//! Checks of products, whose diagrams are made in a way of their own.

use super::scope::scope;
use crate::verify::failure::{Attempt, Failure};
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::function::{Form, Function, Functions};

/// An adder has a few ANDs for each register, and a multiplier has dozens.
pub fn is_multiplier(functions: &Functions, f: Function) -> bool {
    let cone = functions.cone(&[f], |g| functions.is_parity(g));
    let products = cone.iter().filter(|&&g| matches!(functions.form(g), Form::Product(..))).count();
    let registers = scope(functions, f).len();
    registers >= 4 && products >= 16 * registers
}

/// Has the diagrams of a check's multipliers made the way that suits them. One may be an operand of an
/// OR of a few cases.
pub(super) fn tabulate_multipliers(
    marking: &mut Marking,
    f: Function,
    earlier: &[Function],
    depth: usize,
) -> Attempt<()> {
    let functions = &marking.knowledge().functions;
    if !is_multiplier(functions, f) {
        return Ok(());
    }
    let factors = functions.prime_factors(f.plain());
    if (2..=4).contains(&factors.len()) && depth < 2 && factors.iter().all(|it| it.is_negated()) {
        return factors
            .into_iter()
            .try_for_each(|it| tabulate_multipliers(marking, it, earlier, depth + 1));
    }
    match marking.tabulate(f, earlier) {
        Err(Failure::Undecided(_)) => Ok(()),
        result => result,
    }
}

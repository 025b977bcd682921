//! The rules' comparisons of wide sums.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::terms::Terms;
use super::totals::Total;
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::equations::{EquationId, Identity};
use crate::verify::kernel::logic::function::{Function, Functions};
use crate::verify::kernel::logic::linear::Linear;
use crate::verify::kernel::rules::RuleId;
use crate::verify::kernel::space::RegisterId;
use crate::verify::search::reasons::bits;

/// A solver can see through the adders of a comparison that reads fewer registers, or fewer bits.
const WIDE_REGISTERS: usize = 6;
const WIDE_BITS: f64 = 16.0;

/// The equation says that the monomials add up to the digits that `is_met` is the highest of.
pub struct Comparison {
    pub rule: RuleId,
    pub is_met: Function,
    pub equation: EquationId,
    pub monomials: Linear,
    /// Each register that it reads, with where that adds least and where it adds most.
    pub extremes: FxHashMap<RegisterId, [Function; 2]>,
    /// The last total that fitted it, and the multiples of the two that agree.
    pub last: Option<(Rc<Total>, [i128; 2])>,
}

/// It also keeps their adders from the solvers.
pub fn wide(marking: &mut Marking, terms: &mut Terms) -> Attempt<Vec<Comparison>> {
    let mut comparisons = vec![];
    for (rule, own) in (0..).map(RuleId).zip(&marking.knowledge().rules.rules) {
        let is_wide = |marking: &Marking, registers: &[RegisterId]| {
            registers.len() >= WIDE_REGISTERS && bits(marking.knowledge(), registers) > WIDE_BITS
        };
        if !own.is_arithmetic() || !is_wide(marking, &own.registers) {
            continue;
        }
        for (place, threshold) in marking.thresholds(rule)?.to_vec().into_iter().enumerate() {
            if !threshold.sum.terms().all(|(f, _)| terms.is_small(marking, f))
                || !is_wide(marking, &registers(&marking.knowledge().functions, &threshold.sum))
            {
                continue;
            }
            let (equation, monomials) =
                terms.expand(marking, Identity::Threshold(rule, place), &threshold.sum)?;
            let registers = registers(&marking.knowledge().functions, &monomials).into_iter();
            let extremes = registers.map(|id| (id, extremes(marking, &monomials, id))).collect();
            let functions = &marking.knowledge().functions;
            terms.has_products |= monomials.terms().any(|(f, _)| !functions.is_parity(f));
            let is_met = threshold.digits[threshold.digits.len() - 1];
            marking.leave_undefined(is_met);
            comparisons.push(Comparison {
                rule,
                is_met,
                equation,
                monomials,
                extremes,
                last: None,
            });
        }
    }
    Ok(comparisons)
}

/// Those that a sum of small terms reads, in order.
pub fn registers(functions: &Functions, sum: &Linear) -> Vec<RegisterId> {
    let cone =
        functions.cone(&sum.terms().map(|it| it.0).collect_vec(), |f| functions.is_parity(f));
    cone.into_iter().flat_map(|f| functions.registers(f)).sorted().dedup().collect()
}

/// For each code of the register, where it has that code.
pub fn codes(marking: &mut Marking, id: RegisterId) -> Vec<Function> {
    let codes = 0..marking.knowledge().space.register(id).rows.len();
    codes.map(|code| marking.table(id, |own| own == code)).collect()
}

fn extremes(marking: &mut Marking, monomials: &Linear, id: RegisterId) -> [Function; 2] {
    let mut weights = codes(marking, id).into_iter().map(|it| monomials.weight(it)).collect_vec();
    weights[0] = 0;
    let ends = [weights.iter().min(), weights.iter().max()];
    ends.map(|end| marking.table(id, |code| Some(&weights[code]) == end))
}

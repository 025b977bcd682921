//! Clauses that tie the wires of a total to a rule's comparison, by the bounds on what the total lacks.

use std::rc::Rc;

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::comparisons::{Comparison, codes, registers};
use super::totals::Total;
use crate::verify::failure::Attempt;
use crate::verify::kernel::formula::Range;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::equations::{EquationId, Identity};
use crate::verify::kernel::logic::function::{Form, Function};
use crate::verify::kernel::logic::linear::Linear;
use crate::verify::kernel::space::RegisterId;

/// A tree's first registers are taken case by case, up to so many of each.
const FIRST_REGISTERS: usize = 7;
const FIRST_CASES: usize = 1 << 9;

/// The most cases of a total's wires that are looked at for one list of assumptions.
const MAX_CASES: usize = 1 << 10;

/// The adders of so few registers fold into tables and small products, and make no total.
pub fn for_first_registers(
    marking: &mut Marking,
    comparison: &Comparison,
    order: &[RegisterId],
) -> Attempt<()> {
    let (order, mut cases) = (comparison.within(order), vec![vec![]]);
    for (place, &id) in order.iter().enumerate().take(FIRST_REGISTERS) {
        let longer = iproduct!(cases, codes(marking, id));
        cases = longer.map(|(case, code)| [case, vec![code]].concat()).collect();
        if cases.len() > FIRST_CASES {
            break;
        }
        for (case, outcome) in iproduct!(&cases, comparison.outcomes(&order[place + 1..])) {
            refute(marking, comparison.equation, &[&case[..], &outcome].concat(), &[])?;
        }
    }
    Ok(())
}

/// Returns whether the total is a part of the comparison's sum. A tree decides the registers in `order`.
pub fn for_total(
    marking: &mut Marking,
    comparison: &mut Comparison,
    total: &Rc<Total>,
    order: &[RegisterId],
) -> Attempt<bool> {
    let Some([a, b]) = multiples(marking, &comparison.monomials, &total.monomials) else {
        return Ok(false);
    };
    total.outputs.iter().chain(&total.overflows).for_each(|&it| marking.leave_undefined(it));
    let difference = marking.add_up(&[
        (Identity::Derived(comparison.equation), a),
        (Identity::Derived(total.equation), -b),
    ])?;

    let undecided = unread(marking, &comparison.within(order), total);
    for outcome in comparison.outcomes(&undecided) {
        refute(marking, comparison.equation, &outcome, &[])?;
    }
    let fits = total.overflows.iter().map(|&overflow| !overflow).collect_vec();
    // What the total has wrong, such as a digit that is one register's alone, is taken case by case.
    let functions = &marking.knowledge().functions;
    let is_left_over =
        |&f: &Function| matches!(functions.form(f), Form::Table(id) if !undecided.contains(&id));
    let left_over = marking.equation(difference).terms().map(|it| it.0).filter(is_left_over);
    let wires = total.outputs.iter().copied().chain(left_over).unique().collect_vec();
    let outcomes = comparison.outcomes(undecided.get(1..).unwrap_or(&[]));
    for (case, outcome) in iproduct!(first_codes(marking, &undecided), outcomes) {
        refute(marking, difference, &[&outcome[..], &fits, &[case]].concat(), &wires)?;
    }

    // An overflow breaks the rule, and the check on the total before has kept it from happening.
    if let Some((last, [last_a, last_b])) = comparison.last.replace((Rc::clone(total), [a, b]))
        && !total.overflows.is_empty()
    {
        let step = [
            (Identity::Derived(total.equation), b * last_a),
            (Identity::Derived(last.equation), -last_b * a),
        ];
        let (step, added) =
            (marking.add_up(&step)?, unread(marking, &comparison.within(order), &last));
        for &overflow in total.overflows.iter().filter(|it| !last.overflows.contains(it)) {
            for outcome in comparison.outcomes(&[]) {
                refute(marking, difference, &[outcome, vec![overflow]].concat(), &[])?;
            }
            for case in first_codes(marking, &added) {
                refute(marking, step, &[overflow, case], &last.outputs)?;
            }
        }
    }
    Ok(true)
}

impl Comparison {
    fn within(&self, order: &[RegisterId]) -> Vec<RegisterId> {
        order.iter().copied().filter(|id| self.extremes.contains_key(id)).collect()
    }

    /// That it is met, or is not. And either where the `later` registers all add least, or all add most,
    /// since a tree has no check for an option that adds nothing.
    fn outcomes(&self, later: &[RegisterId]) -> Vec<Vec<Function>> {
        let at = |end: usize| later.iter().map(|id| self.extremes[id][end]).collect_vec();
        let assumed = iproduct!([self.is_met, !self.is_met], [vec![], at(0), at(1)]);
        assumed.map(|(is_met, later)| [vec![is_met], later].concat()).unique().collect()
    }
}

/// The multiples of the whole and of the part in which most of the part's terms agree.
fn multiples(marking: &Marking, whole: &Linear, part: &Linear) -> Option<[i128; 2]> {
    let can_hold = |&(f, _): &(Function, i128)| marking.bounds(&Linear::binary(&[f]), &[])[1] > 0;
    let ratios = part.terms().filter(can_hold).map(|(f, weight)| {
        let divisor = weight.gcd(&whole.weight(f)) * weight.signum();
        [weight / divisor, whole.weight(f) / divisor]
    });
    let ratios = ratios.sorted().dedup_with_count().collect_vec();
    let &(count, ratio) = ratios.iter().max()?;
    let all: usize = ratios.iter().map(|it| it.0).sum();
    (ratio[1] != 0 && 4 * count > 3 * all).then_some(ratio)
}

fn unread(marking: &Marking, order: &[RegisterId], total: &Total) -> Vec<RegisterId> {
    let read = registers(&marking.knowledge().functions, &total.monomials);
    order.iter().copied().filter(|id| read.binary_search(id).is_err()).collect()
}

fn first_codes(marking: &mut Marking, registers: &[RegisterId]) -> Vec<Function> {
    registers.first().map_or(vec![Function::TRUE], |&id| codes(marking, id))
}

/// Adds a clause for each case of the first wires in which the assumptions break the equation.
fn refute(
    marking: &mut Marking,
    id: EquationId,
    assumed: &[Function],
    wires: &[Function],
) -> Attempt<()> {
    let weights = wires.iter().map(|&wire| marking.equation(id).weight(wire)).collect_vec();
    let bounds = marking.bounds(marking.equation(id), assumed);
    let mut open: Vec<(Vec<Function>, Range)> = vec![(vec![], bounds)];
    for _ in 0..MAX_CASES {
        let Some((case, [least, most])) = open.pop() else { break };
        let play: i128 = weights[case.len()..].iter().map(|weight| weight.abs()).sum();
        if least > 0 || most < 0 {
            let clause = assumed.iter().chain(&case).map(|&literal| !literal).collect_vec();
            marking.add_clause_by_bounds(id, &clause)?;
        } else if least + play > 0 || most - play < 0 {
            let (wire, weight) = (wires[case.len()], weights[case.len()]);
            let adds = wire ^ (weight < 0);
            open.push(([&case[..], &[adds]].concat(), [least + weight.abs(), most]));
            open.push(([&case[..], &[!adds]].concat(), [least, most - weight.abs()]));
        }
    }
    Ok(())
}

//! Ranges, cages and pairs of cells, as the lecture notes check them. A value is its digit minus 1.

use itertools::Itertools;

use crate::model::{Arithmetic, Constraint, Operator, VariableId};
use crate::synth::network::{Network, Number, Signal};
use crate::synth::schedule::Check;
use crate::synth::script::{self, Stage, Subject};
use crate::synth::space::Space;
use crate::{Result, Watch};

/// The most checks of one oracle, since a line has one for each pair of its cells.
const MAX_CHECKS: usize = 1 << 20;

/// The checks of the `cells` encoding. Other kinds of constraint are planned as in `choices`.
pub fn checks(space: &Space, network: &mut Network, watch: &dyn Watch) -> Result<Vec<Check>> {
    let (model, mut checks) = (space.model, vec![]);
    let size = |variable| model.variable(variable).size as u128;
    let register = |network: &mut Network, variable: VariableId, max| {
        Number::new(space.wires(space.home(variable)).map(|it| network.read(it)).collect(), max)
    };
    for variable in model.variable_ids().filter(|&variable| !size(variable).is_power_of_two()) {
        let code = register(network, variable, size(variable).next_power_of_two() - 1);
        let (_, is_below) = network.difference(code, &Number::constant(size(variable)));
        let subject = Subject::other(space.say_in_range(space.home(variable)));
        checks.push(Check::new(is_below, Stage::Ranges, subject));
    }

    let value = |network: &mut Network, variable| register(network, variable, size(variable) - 1);
    for (id, constraint) in model.constraint_ids().zip(model.constraints()) {
        if let Constraint::Arithmetic(clue) = constraint {
            let values = clue.variables.iter().map(|&it| value(network, it)).collect_vec();
            checks.push(Check::new(
                cage(network, clue, &values),
                Stage::Cages,
                Subject::new(id, ""),
            ));
        } else if let Constraint::AllDifferent(line) = constraint {
            for pair in line.iter().copied().array_combinations() {
                let lowest = pair.map(|variable| model.variable(variable).lowest);
                let [a, b] = [0, 1].map(|side| {
                    let offset = Number::constant((lowest[side] - lowest[1 - side]).max(0) as u128);
                    let value = value(network, pair[side]);
                    network.sum(&[offset, value])
                });
                let same_bits = network.equal(&a, &b);
                let subject = Subject::new(id, space.say_differ(pair));
                checks.push(Check::new(!network.all(same_bits), Stage::Lines, subject));
                if checks.len() > MAX_CHECKS {
                    return Err(script::too_large());
                }
            }
        }
        watch.checkpoint()?;
    }
    Ok(checks)
}

/// Whether the clue holds of values that are in range.
pub fn cage(network: &mut Network, clue: &Arithmetic, values: &[Number]) -> Signal {
    let target = u128::from(clue.target);
    let holds = |operator: &Operator| match operator {
        Operator::Add => is_sum(network, values, target),
        Operator::Subtract => is_difference(network, values, target),
        Operator::Multiply => is_product(network, values, target),
        Operator::Divide => is_quotient(network, values, target),
    };
    let cases = clue.operators.iter().map(holds).collect();
    any_by_flags(network, cases)
}

/// Each of several cases has a flag, so that they can use the same scratch in turn.
fn any_by_flags(network: &mut Network, cases: Vec<Signal>) -> Signal {
    if let [only] = cases[..] {
        return only;
    }
    let flags = cases.into_iter().map(|case| network.flag(case)).collect_vec();
    network.any(flags)
}

fn is_sum(network: &mut Network, values: &[Number], target: u128) -> Signal {
    let Some(target) = target.checked_sub(values.len() as u128) else { return Signal::FALSE };
    let sum = network.sum(values);
    network.all(sum.equals(target))
}

/// Only the largest digit can exceed the sum of the rest, so each is tried as the minuend.
fn is_difference(network: &mut Network, values: &[Number], target: u128) -> Signal {
    // In values, each subtrahend after the first takes one more away.
    let Some(target) = (target + values.len() as u128).checked_sub(2) else { return Signal::FALSE };
    if target > values[0].max() {
        return Signal::FALSE;
    }
    let as_minuend = |place: usize| {
        let rest = network.sum(&[&values[..place], &values[place + 1..]].concat());
        let (difference, _) = network.difference(values[place].clone(), &rest);
        network.all(difference.equals(target))
    };
    let cases = (0..values.len()).map(as_minuend).collect();
    any_by_flags(network, cases)
}

fn is_product(network: &mut Network, values: &[Number], target: u128) -> Signal {
    let digits = digits(network, values);
    let (product, fits) = product_up_to(network, digits, target);
    network.all(fits.into_iter().chain(product.equals(target)))
}

/// With d as the dividend, d / (Π / d) = target is checked as target · Π = d². For a pair, one d
/// cancels.
fn is_quotient(network: &mut Network, values: &[Number], target: u128) -> Signal {
    let largest = values[0].max() + 1;
    if !(1..=largest).contains(&target) {
        return Signal::FALSE;
    }
    let (digits, target) = (digits(network, values), Number::constant(target));
    let is_product_of = |network: &mut Network, product: &Number, [a, b]: [&Number; 2]| {
        let wanted = network.product(a, b);
        let same_bits = network.equal(product, &wanted);
        network.all(same_bits)
    };
    if let [a, b] = &digits[..] {
        let cases = [(a, b), (b, a)].map(|(it, by)| is_product_of(network, it, [by, &target]));
        return any_by_flags(network, cases.into());
    }
    let factors = std::iter::once(target).chain(digits.iter().cloned()).collect();
    let (product, fits) = product_up_to(network, factors, largest * largest);
    let cases = digits.iter().map(|it| is_product_of(network, &product, [it, it])).collect_vec();
    let is_square = network.any(cases);
    network.all(fits.into_iter().chain([is_square]))
}

fn digits(network: &mut Network, values: &[Number]) -> Vec<Number> {
    values.iter().map(|value| network.sum(&[Number::constant(1), value.clone()])).collect()
}

/// The product, and signals that are all 1 if no partial product was wider than `limit`.
fn product_up_to(
    network: &mut Network,
    factors: Vec<Number>,
    limit: u128,
) -> (Number, Vec<Signal>) {
    let mut fits = vec![];
    let product = factors.into_iter().reduce(|so_far, factor| {
        let (product, no_overflow) = network.product(&so_far, &factor).truncated(limit);
        fits.extend(no_overflow);
        product
    });
    (product.expect("a cage has a cell"), fits)
}

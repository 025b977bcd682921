//! The ways to check an arithmetic rule.
//!
//! All may assume that the values are in range. A table also assumes that variables on one line
//! differ, since the line's own checks fail otherwise.

use std::rc::Rc;

use itertools::Itertools;

use super::tables::MAX_POINTS;
use super::{Check, Predicate};
use crate::layout::bits_for;
use crate::model::{Arithmetic, Operator, Value, VariableId};
use crate::synth::lookup::Trie;
use crate::synth::signal::Signal;
use crate::synth::space::Space;
use crate::synth::truth_table::TruthTable;

pub fn all_ways(space: &Space, rule: &Arithmetic) -> Vec<Vec<Check>> {
    let direct = match (&rule.operators[..], &rule.variables[..]) {
        ([Operator::Add], &[variable]) => return vec![by_bits(space, variable, rule.target)],
        ([Operator::Add], _) => by_sum(space, rule),
        ([Operator::Multiply], _) => by_primes(space, rule),
        _ => by_arithmetic(space, rule),
    };
    std::iter::once(direct).chain(by_tables(space, rule)).collect()
}

pub fn by_arithmetic(space: &Space, rule: &Arithmetic) -> Vec<Check> {
    let signals = rule.variables.iter().flat_map(|&variable| space.bits(variable)).collect();
    let predicate = Predicate::Rule { rule: rule.clone(), size: size(space, rule.variables[0]) };
    vec![Check::new(signals, predicate)]
}

fn by_bits(space: &Space, variable: VariableId, digit: u64) -> Vec<Check> {
    if !(1..=size(space, variable) as u64).contains(&digit) {
        return vec![Check::never()];
    }
    let matches =
        |(place, bit): (usize, Signal)| if (digit - 1) >> place & 1 == 1 { bit } else { !bit };
    space.bits(variable).enumerate().map(|bit| Check::parity(matches(bit))).collect()
}

fn by_sum(space: &Space, rule: &Arithmetic) -> Vec<Check> {
    match rule.target.checked_sub(rule.variables.len() as u64) {
        Some(target) => tally(space, rule, |value| value.0, target).into_iter().collect(),
        None => vec![Check::never()],
    }
}

/// A product is right if the exponents of each prime add up.
fn by_primes(space: &Space, rule: &Arithmetic) -> Vec<Check> {
    if rule.target == 0 {
        return vec![Check::never()];
    }
    let exponent = |number: u64, prime: u64| {
        let divide = |&rest: &u64| rest.is_multiple_of(prime).then(|| rest / prime);
        std::iter::successors(Some(number), divide).count() as u32 - 1
    };
    let size = size(space, rule.variables[0]) as u64;
    let primes = (2..=size).filter(|&number| (2..number).all(|divisor| number % divisor != 0));
    let smooth_part = primes.clone().map(|prime| prime.pow(exponent(rule.target, prime)));
    if smooth_part.product::<u64>() != rule.target {
        return vec![Check::never()];
    }
    let check = |prime| {
        let weight = |value: Value| exponent(Arithmetic::digit(value).into(), prime);
        tally(space, rule, weight, exponent(rule.target, prime).into())
    };
    primes.filter_map(check).collect()
}

/// The check that `weight`, summed over the rule's variables, is `target`.
fn tally(
    space: &Space,
    rule: &Arithmetic,
    weight: impl Fn(Value) -> u32,
    target: u64,
) -> Option<Check> {
    let places = 0..bits_for(size(space, rule.variables[0]));
    let terms = rule.variables.iter().cartesian_product(places).map(|(&variable, place)| {
        (space.signal(variable, |value| weight(value) >> place & 1 == 1), 1 << place)
    });
    Check::tally(terms.collect(), target.into())
}

/// One lookup over all the bits, in each of a few orders.
fn by_tables(space: &Space, rule: &Arithmetic) -> Vec<Vec<Check>> {
    let (count, size) = (rule.variables.len(), size(space, rule.variables[0]));
    if size.checked_pow(count as u32).is_none_or(|points| points > MAX_POINTS) {
        return vec![];
    }
    let lines = |place: usize| space.groups.claims(rule.variables[place], Value(0));
    let rivals = (0..count).array_combinations();
    let rivals =
        rivals.filter(|&[a, b]| lines(a).any(|line| lines(b).contains(&line))).collect_vec();
    let fillings = (0..count).map(|_| (0..size).map(Value::new)).multi_cartesian_product();
    let fillings = fillings.filter(|values| rivals.iter().all(|&[a, b]| values[a] != values[b]));
    let fillings = fillings.map(|values| (rule.holds(&values), values)).collect_vec();
    match fillings.iter().map(|(holds, _)| holds).all_equal_value() {
        Ok(true) => return vec![vec![]],
        Ok(false) => return vec![vec![Check::never()]],
        Err(_) if fillings.is_empty() => return vec![],
        Err(_) => {}
    }

    let table = |order: Vec<(usize, usize)>| {
        let code = |values: &[Value]| {
            order
                .iter()
                .rfold(0, |code, &(place, bit)| code << 1 | values[place].index() >> bit & 1)
        };
        let (codes, results): (Vec<_>, Vec<_>) =
            fillings.iter().map(|(holds, values)| (code(values), *holds)).sorted().unzip();
        let trie = Rc::new(Trie::new(order.len(), &codes));
        let function = TruthTable::from_fn(codes.len(), |point| results[point]);
        let signal = |&(place, bit): &(usize, usize)| {
            space.signal(rule.variables[place], |value| value.0 >> bit & 1 == 1)
        };
        let signals = order.iter().map(signal).collect();
        vec![Check::new(signals, Predicate::Table { trie, function, presumes_lines: true })]
    };
    let by_variable = (0..count).cartesian_product(0..bits_for(size)).collect_vec();
    let by_bit = by_variable.iter().copied().sorted_by_key(|&(_, bit)| bit).collect_vec();
    let reversed = |order: &Vec<_>| order.iter().copied().rev().collect();
    [reversed(&by_variable), reversed(&by_bit), by_variable, by_bit].map(table).into()
}

fn size(space: &Space, variable: VariableId) -> usize {
    space.model.variable(variable).size
}

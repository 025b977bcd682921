//! A cage's clue as alternatives of equations.
//!
//! A product is one equation for each prime, over its exponents. In a difference or a quotient,
//! some cell balances the target and all the others, and each cell is an alternative.

use itertools::Itertools;

use super::sum::{BoundedSum, Term, Weight, factor};
use crate::model::{Arithmetic, Model, Operator};

/// Every prime that can divide a digit.
const PRIMES: [u64; 18] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61];

/// No cage's digits add up to this.
const BEYOND_ANY_SUM: u64 = 1 << 60;

pub(super) fn alternatives(model: &Model, clue: &Arithmetic) -> Vec<Vec<BoundedSum<'static>>> {
    let largest = model.variable(clue.variables[0]).size as u64;
    let primes = &PRIMES[..PRIMES.partition_point(|&prime| prime <= largest)];
    let is_smooth = primes.iter().fold(clue.target, |rest, &prime| factor(rest, prime).1) == 1;

    // Every cell but the `head`, if there is one, counts against the target.
    let equation = |head: Option<usize>, weight: &dyn Fn(i64) -> Weight<'static>, total| {
        let term = |(cell, &variable)| {
            let sign = if head.is_none_or(|head| head == cell) { 1 } else { -1 };
            Term { variable, weight: weight(sign) }
        };
        BoundedSum::equation(clue.variables.iter().enumerate().map(term).collect(), total)
    };
    let sum =
        |head| vec![equation(head, &Weight::Multiple, clue.target.min(BEYOND_ANY_SUM) as i64)];
    let product = |head| {
        let exponents = |&prime: &u64| {
            equation(head, &|times| Weight::Exponent { prime, times }, factor(clue.target, prime).0)
        };
        primes.iter().map(exponents).collect_vec()
    };
    let heads = || (0..clue.variables.len()).map(Some);
    let of_operator = |operator: &Operator| match operator {
        Operator::Add => vec![sum(None)],
        Operator::Subtract => heads().map(sum).collect(),
        Operator::Multiply | Operator::Divide if !is_smooth => vec![],
        Operator::Multiply => vec![product(None)],
        Operator::Divide => heads().map(product).collect(),
    };
    clue.operators.iter().flat_map(of_operator).collect()
}

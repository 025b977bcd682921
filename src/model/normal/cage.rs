//! A cage's clue as alternatives of sums.
//!
//! A product is one equation for each prime, over its exponents. A difference or a quotient has an
//! alternative for each digit that can be the largest, after which it is a sum or a product too.

use super::sum::{BoundedSum, Term, Weight, factor};
use crate::model::{Arithmetic, Model, Operator};

/// Every prime that can divide a digit.
const PRIMES: [u64; 18] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61];

pub(super) fn alternatives(model: &Model, clue: &Arithmetic) -> Vec<Vec<BoundedSum<'static>>> {
    let (highest, cells) = (model.variable(clue.variables[0]).size as u64, clue.variables.len());
    let primes = &PRIMES[..PRIMES.partition_point(|&prime| prime <= highest)];
    let total = |weight, total| {
        let terms = clue.variables.iter().map(|&variable| Term { variable, weight });
        BoundedSum::equation(terms.collect(), total)
    };
    let with_sum = |sum: u64| {
        let is_in_reach = (cells as u64..=cells as u64 * highest).contains(&sum);
        is_in_reach.then(|| vec![total(Weight::Multiple(1), sum as i64)])
    };
    let with_product = |product: u64| {
        let exponents = |&prime| total(Weight::Exponent(prime), factor(product, prime).0);
        let rough_part = primes.iter().fold(product, |rest, &prime| factor(rest, prime).1);
        (rough_part == 1).then(|| primes.iter().map(exponents).collect::<Vec<_>>())
    };
    // The other cells together come to less than the largest, so it only has to occur.
    let by_largest = |rest: &dyn Fn(u64) -> Option<Vec<BoundedSum<'static>>>| {
        let case = |largest: u64| {
            let mut sums = rest(largest)?;
            let occurs = total(Weight::Indicator(largest as i64), 1);
            sums.push(BoundedSum { most: cells as i64, ..occurs });
            Some(sums)
        };
        (clue.target.max(1)..=highest).filter_map(case).collect()
    };
    let of_operator = |operator: &Operator| match operator {
        Operator::Add => Vec::from_iter(with_sum(clue.target)),
        Operator::Multiply => Vec::from_iter(with_product(clue.target)),
        Operator::Subtract => by_largest(&|largest| with_sum(2 * largest - clue.target)),
        Operator::Divide => by_largest(&|largest| {
            with_product(
                largest.is_multiple_of(clue.target).then(|| largest / clue.target)? * largest,
            )
        }),
    };
    clue.operators.iter().flat_map(of_operator).collect()
}

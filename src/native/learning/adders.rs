//! Bounds on a sum, by adding its terms in binary (Warners, "A linear-time transformation of linear
//! inequalities into conjunctive normal form", 1998).

use std::collections::VecDeque;

use batsat::Lit;
use itertools::Itertools;

use super::sat::Sat;
use super::term::Term;

/// If `condition` holds, the sum is from `low` to `high`, both of which are within its reach.
pub(super) fn bound(sat: &mut Sat, condition: Lit, terms: &[Term], (low, high): (i64, i64)) {
    let total = add(sat, terms);
    at_most(sat, condition, &total, high);
    at_most(sat, condition, &total.iter().map(|&bit| !bit).collect_vec(), !low);
}

/// The bits of the sum, the lowest first.
fn add(sat: &mut Sat, terms: &[Term]) -> Vec<Lit> {
    let most: i64 = terms.iter().map(Term::most).sum();
    let mut carries = VecDeque::new();
    let bit_of_sum = |place| {
        let mut column = std::mem::take(&mut carries);
        column.extend(terms.iter().filter_map(|term| bit_of_term(sat, term, place)));
        while column.len() > 1 {
            let inputs = [(); 3].map(|()| column.pop_front().unwrap_or(!sat.truth));
            let (sum, carry) = full_adder(sat, inputs);
            column.push_back(sum);
            carries.push_back(carry);
        }
        column.pop_front().unwrap_or(!sat.truth)
    };
    (0..i64::BITS - most.leading_zeros()).map(bit_of_sum).collect()
}

/// `None` if that bit is 0 in every weight.
fn bit_of_term(sat: &mut Sat, Term { domain, weights }: &Term, place: u32) -> Option<Lit> {
    let is_set = |weight: &i64| weight >> place & 1 == 1;
    if let Ok(only) = weights.iter().positions(is_set).at_most_one() {
        return only.map(|value| domain.is[value]);
    }
    let bit = sat.new_literal();
    for (weight, &is) in weights.iter().zip(&domain.is) {
        sat.add([!is, if is_set(weight) { bit } else { !bit }]);
    }
    Some(bit)
}

/// The sum and the carry.
fn full_adder(sat: &mut Sat, [a, b, c]: [Lit; 3]) -> (Lit, Lit) {
    let (sum, carry) = (sat.new_literal(), sat.new_literal());
    // Negating every input negates both outputs.
    for [a, b, c, sum, carry] in [[a, b, c, sum, carry], [!a, !b, !c, !sum, !carry]] {
        sat.add([!a, !b, !c, sum]);
        for [x, y, z] in [[a, b, c], [b, c, a], [c, a, b]] {
            sat.add([!x, !y, carry]);
            sat.add([!x, carry, sum]);
            sat.add([!x, !y, z, !sum]);
        }
    }
    (sum, carry)
}

/// If `condition` holds, the number is at most that in as many low bits of `limit`.
fn at_most(sat: &mut Sat, condition: Lit, bits: &[Lit], limit: i64) {
    // The number is less if it has a 0 in a higher place where the limit has a 1.
    let mut excuses = vec![!condition];
    for (place, &bit) in bits.iter().enumerate().rev() {
        match limit >> place & 1 {
            0 => sat.add(excuses.iter().copied().chain([!bit])),
            _ => excuses.push(!bit),
        }
    }
}

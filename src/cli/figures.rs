//! Numbers as people read them.

use num_bigint::BigUint;

use crate::render::numerals;

pub fn whole(number: impl Into<BigUint>) -> String {
    numerals::count(&number.into())
}

pub fn counted(number: impl Into<BigUint>, noun: &str) -> String {
    numerals::counted(&number.into(), noun)
}

/// Four places, unless they would show as zero what is not.
pub fn probability(probability: f64) -> String {
    if probability == 0.0 || probability >= 1e-3 {
        format!("{probability:.4}")
    } else {
        format!("{probability:.2e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_probability_is_not_shown_as_zero() {
        assert_eq!([0.0, 2.5e-9, 0.472_656].map(probability), ["0.0000", "2.50e-9", "0.4727"]);
    }
}

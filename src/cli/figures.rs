//! Numbers as people read them.

use itertools::Itertools;
use num_bigint::BigUint;

/// Longer numbers are rounded. JSON has them in full.
const MAX_DIGITS: usize = 12;

/// `36,864`, or `4.71e25`.
pub fn whole(number: impl Into<BigUint>) -> String {
    let number = number.into();
    let digits = number.to_string();
    if digits.len() <= MAX_DIGITS {
        return digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",");
    }
    let half_unit = BigUint::from(10_u8).pow(digits.len() as u32 - 4) * 5_u8;
    let rounded = (number + half_unit).to_string();
    format!("{}.{}e{}", &rounded[..1], &rounded[1..3], rounded.len() - 1)
}

/// `1 qubit`, or `2 qubits`.
pub fn counted(number: impl Into<BigUint>, noun: &str) -> String {
    let number = whole(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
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
    fn long_numbers_are_grouped_and_longer_ones_rounded() {
        let numbers = [0_u64, 999, 36_864, 999_999_999_999, 1_235_000_000_000, 9_995_000_000_000];
        let shown = ["0", "999", "36,864", "999,999,999,999", "1.24e12", "1.00e13"];
        assert_eq!(numbers.map(whole), shown);
    }

    #[test]
    fn a_small_probability_is_not_shown_as_zero() {
        assert_eq!([0.0, 2.5e-9, 0.472_656].map(probability), ["0.0000", "2.50e-9", "0.4727"]);
    }
}

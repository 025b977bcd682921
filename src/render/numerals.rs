//! Numbers of any size, in few characters.

use itertools::Itertools;
use num_bigint::BigUint;

/// Longer numbers are rounded.
const MAX_EXACT_DIGITS: usize = 7;
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// `36,864`, or `4.7×10²¹` to three significant digits.
pub fn count(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= MAX_EXACT_DIGITS {
        let groups = digits.as_bytes().rchunks(3).rev();
        return groups.map(String::from_utf8_lossy).join(",");
    }
    let half_unit = BigUint::from(10_u8).pow(digits.len() as u32 - 4) * 5_u8;
    let rounded = (number + half_unit).to_string();
    let mantissa = format!("{}.{}", &rounded[..1], &rounded[1..3]);
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    format!("{mantissa}×10{}", superscript(rounded.len() - 1))
}

/// A count and a noun with a regular plural.
pub fn counted(number: &BigUint, noun: &str) -> String {
    let ending = if *number == 1_u8.into() { "" } else { "s" };
    format!("{} {noun}{ending}", count(number))
}

/// A probability in a tree: `1/8` if fair coins give it, and otherwise to three significant digits.
pub fn weight(probability: f64) -> String {
    let coins = -libm::log2(probability).round();
    if (probability * libm::exp2(coins) - 1.0).abs() < 1e-9 {
        return match coins as u32 {
            0 => "1".into(),
            coins @ ..=16 => format!("1/{}", count(&(1_u32 << coins).into())),
            coins => format!("1/2{}", superscript(coins as usize)),
        };
    }
    match probability {
        0.1.. => format!("{probability:.3}"),
        0.01.. => format!("{probability:.4}"),
        _ => format!("{probability:.2e}"),
    }
}

fn superscript(number: usize) -> String {
    number.to_string().bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_weights_of_fair_coins_are_fractions() {
        let weights = [1.0, 0.125, 0.5_f64.powi(23), 0.75, 0.499, 0.003].map(weight);
        assert_eq!(weights, ["1", "1/8", "1/2²³", "0.750", "0.499", "3.00e-3"]);
    }

    #[test]
    fn counts_are_grouped_or_rounded() {
        let counts = [0_u64, 999, 36_864, 9_999_999, 10_000_000, 12_350_000, 99_960_000_000];
        let written = counts.map(|number| count(&number.into()));
        assert_eq!(written, ["0", "999", "36,864", "9,999,999", "1×10⁷", "1.24×10⁷", "1×10¹¹"]);
    }
}

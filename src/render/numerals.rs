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
    let exponent = (rounded.len() - 1).to_string();
    let exponent = exponent.bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]);
    format!("{mantissa}×10{}", exponent.format(""))
}

/// A count and a noun with a regular plural.
pub fn counted(number: &BigUint, noun: &str) -> String {
    let ending = if *number == 1_u8.into() { "" } else { "s" };
    format!("{} {noun}{ending}", count(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_or_rounded() {
        let counts = [0_u64, 999, 36_864, 9_999_999, 10_000_000, 12_350_000, 99_960_000_000];
        let written = counts.map(|number| count(&number.into()));
        assert_eq!(written, ["0", "999", "36,864", "9,999,999", "1×10⁷", "1.24×10⁷", "1×10¹¹"]);
    }
}

//! What a run measured: a dictionary in JSON or Python, bare or under a key that names it.

use itertools::Itertools;
use nom::Offset;
use num_bigint::BigUint;

use super::literal::{self, Datum, Literal};
use super::mistake::{Mistake, Reading, Refusal, recover, unless_any};
use super::token::{self, MAX_TITLE_LINES, is_blank, is_quote, number, onward};
use crate::{Result, Source};

const EXAMPLE: &str = r#"counts look like {"0110": 1019, "1000": 5}, as `json.dump(counts, file)` and `qcage simulate --json` write them"#;

/// How far from 1 probabilities may add up to, once they have been rounded for printing.
const SUM_TOLERANCE: f64 = 0.02;

/// No register holds a longer number, and reading one takes quadratic time.
const MAX_DECIMAL_DIGITS: usize = 20_000;

/// Each key with its figure, in the order of the file. A repeated key stays repeated. A key that
/// was a number is now in hexadecimal, and a tuple is a string with its first bit on the right.
#[derive(Clone, Debug, PartialEq)]
pub enum Frequencies {
    Counts(Vec<(String, u64)>),
    /// Error mitigation can make some of them negative.
    Probabilities(Vec<(String, f64)>),
}

/// The `width` of the register, if it is known, tells the number `110` from the bits `110`.
pub fn parse_counts(source: &Source, width: Option<usize>) -> Result<Frequencies> {
    read(&source.text, width).map_err(|refusal| match refusal {
        Refusal::Mistakes(mistakes) => {
            let helped = mistakes.into_iter().map(|mistake| mistake.help(EXAMPLE));
            Refusal::Mistakes(helped.collect()).into_error(source)
        }
        limit => limit.into_error(source),
    })
}

fn read(text: &str, width: Option<usize>) -> Reading<'_, Frequencies> {
    let mut first_lines = token::lines(text).take(MAX_TITLE_LINES + 1);
    let opens = |line: &&str| {
        line.starts_with(['{', '[']) || line.contains("({") || literal::opens(&[line])
    };
    let root = literal::read(first_lines.find(opens).map_or(text, |line| onward(text, line)))?;
    let counts = root.member(&["counts"])?;
    let probabilities = root.member(&["probabilities"])?.filter(|_| counts.is_none());
    let dictionary = counts.or(probabilities).unwrap_or(&root);
    let entries = entries(dictionary)?;
    let keys = keys(text, entries, width);

    let mut mistakes = Vec::new();
    let counts = entries.iter().filter_map(|(_, value)| recover(shots(value), &mut mistakes));
    let counts = counts.collect_vec();
    if probabilities.is_some() || !mistakes.is_empty() {
        let shares: Option<Vec<_>> = entries.iter().map(|(_, value)| share(value)).collect();
        let is_whole =
            |shares: &Vec<f64>| (shares.iter().sum::<f64>() - 1.0).abs() <= SUM_TOLERANCE;
        if let Some(shares) = shares.filter(|shares| probabilities.is_some() || is_whole(shares)) {
            return Ok(Frequencies::Probabilities(keys.into_iter().zip(shares).collect()));
        }
    }
    unless_any(mistakes, Frequencies::Counts(keys.into_iter().zip(counts).collect()))
}

type Entry<'a> = (&'a str, Datum<'a>);

/// A result of one circuit is often a list of one dictionary.
fn entries<'n, 'a>(dictionary: &'n Datum<'a>) -> Result<&'n [Entry<'a>], Mistake<'a>> {
    match &dictionary.value {
        Literal::Object(entries) => Ok(entries),
        Literal::List(items) if items.len() == 1 => entries(&items[0]),
        _ => Err(Mistake::needed("one dictionary of counts", dictionary.place)),
    }
}

fn keys(text: &str, entries: &[Entry], width: Option<usize>) -> Vec<String> {
    let is_decimal = |key: &str| {
        let has_leading_zero = key.len() > 1 && key.starts_with('0');
        (1..=MAX_DECIMAL_DIGITS).contains(&key.len())
            && !has_leading_zero
            && key.bytes().all(|byte| byte.is_ascii_digit())
    };
    // With as many digits as the register has bits, a decimal number would not fit in it.
    let cannot_be_bits = |key: &str| {
        let is_bare = !text[..text.offset(key)].ends_with(is_quote);
        key.contains(|digit| digit > '1') || is_bare && width.is_some_and(|it| it != key.len())
    };
    let keys = || entries.iter().map(|(key, _)| *key);
    let are_numbers = keys().all(is_decimal) && keys().any(cannot_be_bits);
    let spelt = |key: &str| match are_numbers.then(|| key.parse::<BigUint>()) {
        Some(Ok(number)) => format!("{number:#x}"),
        _ => tuple(key).unwrap_or_else(|| key.trim_matches(is_blank).to_owned()),
    };
    keys().map(spelt).collect()
}

/// pytket's key, which starts with bit 0.
fn tuple(key: &str) -> Option<String> {
    let bits = key.starts_with('(').then(|| literal::read(key).ok())??;
    bits.list("bits").ok()?.iter().rev().map(|bit| bit.scalar("a bit").ok()).collect()
}

fn shots<'a>(value: &Datum<'a>) -> Result<u64, Mistake<'a>> {
    match value.parse(number, "a whole number of shots, or probabilities that add up to 1")? {
        u64::MAX => Err(Mistake::new(value.place, "this count is too large")),
        shots => Ok(shots),
    }
}

fn share(value: &Datum) -> Option<f64> {
    value.scalar("a probability").ok()?.parse().ok().filter(|share: &f64| share.abs() <= 2.0)
}

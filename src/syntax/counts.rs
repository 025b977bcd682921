//! Measurement counts: a dictionary in JSON or Python, bare or under the key `counts`.

use super::heading::MAX_TITLE_LINES;
use super::literal::{self, Literal, Node};
use super::mistake::{Mistake, Reading, Refusal, recover, unless_any};
use super::token::{self, is_blank, number, onward};
use crate::{Result, Source};

const EXAMPLE: &str = r#"counts look like {"0110": 1019, "1000": 5}, as `json.dump(counts, file)` and `qcage simulate --json` write them"#;

/// Each key with its number of shots, in the order of the file. A repeated key stays repeated.
pub fn parse_counts(source: &Source) -> Result<Vec<(String, u64)>> {
    read(&source.text).map_err(|refusal| match refusal {
        Refusal::Mistakes(mistakes) => {
            let helped = mistakes.into_iter().map(|mistake| mistake.help(EXAMPLE));
            Refusal::Mistakes(helped.collect()).into_error(source)
        }
        limit => limit.into_error(source),
    })
}

fn read(text: &str) -> Reading<'_, Vec<(String, u64)>> {
    let mut first_lines = token::lines(text).take(MAX_TITLE_LINES + 1);
    let opens = |line: &&str| line.starts_with(['{', '[']) || literal::opens(&[line]);
    let root = literal::read(first_lines.find(opens).map_or(text, |line| onward(text, line)))?;
    let dictionary = match (root.member(&["counts"])?, root.member(&["probabilities"])?) {
        (None, Some(probabilities)) => {
            let message = "these are probabilities, not counts";
            return Err(Mistake::new(probabilities.opening(), message).into());
        }
        (counts, _) => counts.unwrap_or(&root),
    };
    let Literal::Object(entries) = &dictionary.value else {
        return Err(Mistake::needed("one dictionary of counts", dictionary.place).into());
    };
    let mut mistakes = Vec::new();
    let counts = entries.iter().filter_map(|(key, value)| {
        Some((key.trim_matches(is_blank).to_owned(), recover(shots(value), &mut mistakes)?))
    });
    let counts = counts.collect();
    unless_any(mistakes, counts)
}

fn shots<'a>(value: &Node<'a>) -> Result<u64, Mistake<'a>> {
    match value.parse(number, "a whole number of shots")? {
        u64::MAX => Err(Mistake::new(value.place, "this count is too large")),
        shots => Ok(shots),
    }
}

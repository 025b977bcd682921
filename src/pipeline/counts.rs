//! Measurement counts, as Qiskit and `simulate` write them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use crate::{Diagnostic, Error, Report, Result, Source};

const EXAMPLE: &str = r#"counts look like {"0110": 1019, "1000": 5}, as `json.dump(counts, file)` and `qcage simulate --json` write them"#;

/// How often each outcome was measured. Keys are Qiskit's: bit strings with bit 0 on the right, or
/// hexadecimal numbers such as `0x1a`. Collect one from pairs, or [`parse`](Self::parse) a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub(super) Vec<(String, u64)>);

impl<K: Into<String>> FromIterator<(K, u64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (K, u64)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, count)| (key.into(), count)).collect())
    }
}

impl Counts {
    /// Each key with its count, in the order in which they were given.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(key, count)| (key.as_str(), *count))
    }

    /// Reads a dictionary as JSON or as Python prints it, bare or under the key `counts`.
    pub fn parse(file: &Source) -> Result<Self> {
        let json = as_json(&file.text);
        let Entries(mut entries) = serde_json::from_str(&json).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            let at = file.text.floor_char_boundary(offset(&json, &error));
            mistake(file, format!("these are not counts: {cause}"), at..at)
        })?;
        let place = |key: &str| {
            json.find(&format!("\"{key}\"")).map_or(0..0, |at| {
                file.text.floor_char_boundary(at)..file.text.ceil_char_boundary(at + key.len() + 2)
            })
        };
        if let Some((_, Value::Object(inner))) = entries.iter_mut().find(|(key, _)| key == "counts")
        {
            entries = std::mem::take(inner).into_iter().collect();
        } else if entries.iter().any(|(key, _)| key == "probabilities") {
            let message = "these are probabilities, not counts: simulate without `--probabilities`";
            return Err(mistake(file, message.into(), place("probabilities")));
        }
        let pair = |(key, value): (String, Value)| match whole_number(&value) {
            Some(count) => Ok((key, count)),
            None => Err(mistake(file, "this needs a whole number of shots".into(), place(&key))),
        };
        entries.into_iter().map(pair).collect()
    }
}

/// Straightens quotes and spaces. Every character keeps its place, so errors point into the file.
fn as_json(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    for character in text.chars() {
        let padding = std::iter::repeat_n(' ', character.len_utf8() - 1);
        match character {
            '\'' | '‘' | '’' | '“' | '”' => json.extend(padding.chain(['"'])),
            '\n' => json.push('\n'),
            _ if character.is_whitespace() => json.extend(padding.chain([' '])),
            _ => json.push(character),
        }
    }
    json
}

fn offset(text: &str, error: &serde_json::Error) -> usize {
    let above = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    above.map(str::len).sum::<usize>() + error.column().saturating_sub(1)
}

/// Counts that went through NumPy or pandas come out as `12.0`.
fn whole_number(value: &Value) -> Option<u64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(number);
    value.as_u64().or_else(|| value.as_f64().filter(is_whole).map(|number| number as u64))
}

fn mistake(file: &Source, message: String, span: std::ops::Range<usize>) -> Error {
    Report::new(file, vec![Diagnostic::new(message, span).with_help(EXAMPLE)]).into()
}

/// A JSON object with all its entries. A map would silently drop the shots of a repeated key.
struct Entries(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(vec![]))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one dictionary")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, _>()? {
            self.0.push((key.trim().into(), value));
        }
        Ok(self)
    }
}

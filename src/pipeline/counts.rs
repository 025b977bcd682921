//! Measurement counts, as Qiskit and `simulate` write them.

use crate::syntax::{self, Frequencies};
use crate::{Error, Result, Source};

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
        match syntax::parse_counts(file, None)? {
            Frequencies::Counts(counts) => Ok(Self(counts)),
            Frequencies::Probabilities(_) => {
                Err(Error::usage("these are probabilities, not counts; `decode_file` takes both"))
            }
        }
    }
}

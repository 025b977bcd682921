//! A puzzle's difficulty for a blind search: its number of candidates.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use crate::model::{Group, Groups, Model};

/// The number of ways to take an option from each group, which `choices` searches.
pub fn candidates(model: &Model) -> BigUint {
    Groups::new(model).iter().map(Group::option_count).product()
}

/// The numbers of candidates from `low` to `high`, both included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CandidateRange {
    low: BigUint,
    high: Option<BigUint>,
}

impl CandidateRange {
    pub fn contains(&self, count: &BigUint) -> bool {
        self.low <= *count && self.high.as_ref().is_none_or(|high| count <= high)
    }

    pub(super) fn maximum(&self) -> MaxCandidates<'_> {
        MaxCandidates(self.high.as_ref())
    }
}

/// Reads `100..1000`, with either end left out or written as `1e6`, or a pair as Python prints it.
impl FromStr for CandidateRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MALFORMED: &str = "this must be a range of whole numbers, such as `100..1000`";
        let pair = text.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
        let (low, high) =
            pair.map_or(text.split_once(".."), |it| it.split_once(',')).ok_or(MALFORMED)?;
        let end = |text: &str| match text.trim() {
            "" | "None" => Ok(None),
            text => whole_number(text).map(Some).ok_or(MALFORMED),
        };
        let range = Self { low: end(low)?.unwrap_or_default(), high: end(high)? };
        if range.contains(&range.low) { Ok(range) } else { Err("the lower end comes first") }
    }
}

fn whole_number(text: &str) -> Option<BigUint> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let scale = BigUint::from(10_u8).pow(exponent.parse::<u16>().ok()?.into());
    Some(digits.replace(',', "").parse::<BigUint>().ok()? * scale)
}

impl fmt::Display for CandidateRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..", self.low)?;
        self.high.iter().try_for_each(|high| write!(f, "{high}"))
    }
}

/// The most candidates that a puzzle may have. A generator adds or keeps clues to stay under it.
#[derive(Clone, Copy)]
pub(super) struct MaxCandidates<'a>(Option<&'a BigUint>);

impl MaxCandidates<'_> {
    pub(super) const NONE: Self = Self(None);

    pub(super) fn admits(self, model: &Model) -> bool {
        self.0.is_none_or(|most| candidates(model) <= *most)
    }
}

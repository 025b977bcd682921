//! What the declarations of options share.
//!
//! An option is declared once, as a field of a struct that derives [`clap::Args`], and its values
//! as an enum that derives [`ValueEnum`]. The command line parses its words by that declaration,
//! and Python its keywords.

use clap::ValueEnum;
use num_bigint::BigUint;

/// What users call a value of an option.
pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("every value has a name").get_name().into()
}

pub fn whole_number(text: &str) -> Result<BigUint, &'static str> {
    text.parse().map_err(|_| "this needs a whole number, 0 or more, in digits")
}

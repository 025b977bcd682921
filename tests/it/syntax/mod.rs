//! Tests of `syntax`.

mod counts;
mod dialects;
mod documents;
mod ebnf;
mod expressions;
mod flatzinc;
mod formats;
mod general;
mod hostile;
mod kinds;
mod lp;
mod mistakes;
mod published;
mod random;
mod saving;

use qcage::puzzle::Puzzle;
use qcage::syntax::{Letters, ReadOptions, parse};
use qcage::{Result, Source};

/// SmartGames' challenge 73.
pub const DIGITS: &str = "iq-digits
+ 4 + 4 + . + . + . +
.   4   .   .   .   .
+ 4 + 8 + 8 + . + . +
.   8   8   8   .   .
+ . + 8 + 8 + 6 + . +
.   .   6   6   6   .
+ . + . + 6 + 6 + . +
.   .   .   3   3   3
+ . + . + . + 3 + 3 +
sum 14 r1c5 NE S W
";

fn try_read(bytes: impl AsRef<[u8]>, letters: Option<Letters>) -> Result<Puzzle> {
    parse(&Source::from_bytes("test", bytes.as_ref()), &ReadOptions { letters, colors: None })
}

#[track_caller]
pub fn read(text: &str) -> Puzzle {
    match try_read(text, None) {
        Ok(puzzle) => puzzle,
        Err(error) => panic!("{text}\n{error}"),
    }
}

/// The message for a text that must not be read.
#[track_caller]
fn refusal(text: &str) -> String {
    match try_read(text, None) {
        Ok(puzzle) => panic!("{text}\nwas read as {puzzle:?}"),
        Err(error) => error.to_string(),
    }
}

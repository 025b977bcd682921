//! Tests of `syntax`.

use qcage::Source;
use qcage::puzzle::Puzzle;
use qcage::syntax::{ReadOptions, parse};

#[track_caller]
pub fn read(text: &str) -> Puzzle {
    match parse(&Source::new("test", text), &ReadOptions::default()) {
        Ok(puzzle) => puzzle,
        Err(error) => panic!("{text}\n{error}"),
    }
}

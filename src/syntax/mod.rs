//! Text to puzzle, or to counts, with the place of every mistake.
//!
//! The content decides the format. Each format is a small grammar over the shared `token`s.

mod board;
mod counts;
mod digits;
mod flatzinc;
mod foreign;
mod game;
mod grid;
mod kenken;
mod literal;
mod lp;
mod mistake;
mod options;
mod problem;
mod recognise;
mod sudoku;
mod token;
mod walls;
mod write;

pub use board::parse_board;
pub use counts::{Frequencies, parse_counts};
pub use flatzinc::{FlatZinc, Output, parse_flatzinc};
pub use options::{Letters, ReadOptions};
pub use recognise::{MAX_GRID_BYTES, is_inline_puzzle};
pub use write::{DIGITS_HEADER, drawing_symbol, to_json, write};

use crate::message::{message, option};
use crate::model::MAX_VALUES;
use crate::puzzle::Puzzle;
use crate::{Error, Result, Source};

/// The size of the largest file, which holds a general problem.
pub const MAX_BYTES: usize = 16 << 20;

/// Reads a puzzle in any of the formats of `docs/language.md`.
pub fn parse(source: &Source, options: &ReadOptions) -> Result<Puzzle> {
    if source.text.len() > MAX_BYTES {
        let most = MAX_BYTES >> 20;
        return Err(Error::limit(format!(
            "a puzzle file may be at most {most} MiB; check that this is the right file"
        )));
    }
    if options.colors == Some(0) {
        return Err(Error::usage(message!(option("colors"), " must be 1 or more")));
    }
    if options.colors > Some(MAX_VALUES) {
        return Err(Error::limit(message!(option("colors"), " may be at most {MAX_VALUES}")));
    }
    recognise::read(&source.text, options).map_err(|it| it.into_error(source))
}

/// Reads what [`write()`] gave. That can be several times as long as the file that it came from, so
/// [`MAX_BYTES`] does not apply.
pub fn parse_written(source: &Source) -> Result<Puzzle> {
    recognise::read(&source.text, &ReadOptions::default()).map_err(|it| it.into_error(source))
}

//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::files;
use crate::syntax::{self, ReadOptions};
use crate::{Puzzle, Result, Source};

#[derive(Args)]
pub struct PuzzleFile {
    /// A puzzle file, `-` for standard input, a game ID, or a Sudoku on one line
    #[arg(value_name = "PUZZLE")]
    pub path: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

impl PuzzleFile {
    pub fn read(&self) -> Result<Puzzle> {
        read_puzzle(&self.path, &self.reading)
    }
}

pub fn read_puzzle(path: &Path, options: &ReadOptions) -> Result<Puzzle> {
    let source = match path.to_str() {
        Some(id) if syntax::is_inline_puzzle(id) && !path.exists() => Source::new("<argument>", id),
        _ => files::read(path, "a puzzle", syntax::MAX_BYTES)?,
    };
    syntax::parse(&source, options)
}

#[derive(Args)]
pub struct Output {
    /// Write to this file, and only if the command succeeds
    #[arg(short, long, value_name = "FILE", global = true)]
    output: Option<PathBuf>,
}

impl Output {
    /// The file to write, or `None` for stdout. It is none of the command's `inputs`.
    pub fn apart_from(&self, inputs: &[&Path]) -> Result<Option<&Path>> {
        let Some(output) = self.output.as_deref().filter(|it| !files::is_standard_stream(it))
        else {
            return Ok(None);
        };
        inputs.iter().try_for_each(|input| files::keep_apart(input, output))?;
        Ok(Some(output))
    }
}

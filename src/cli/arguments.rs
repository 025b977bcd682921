//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::TypedValueParser;

use super::files;
use crate::syntax::{self, Letters, ReadOptions};
use crate::{Puzzle, Result, Source, names};

#[derive(Args)]
pub struct PuzzleFile {
    /// A puzzle file, `-` for standard input, or a Keen game ID
    #[arg(value_name = "PUZZLE")]
    pub path: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl PuzzleFile {
    pub fn read(&self) -> Result<Puzzle> {
        self.reading.read(&self.path)
    }
}

#[derive(Args)]
pub struct Reading {
    /// What the letter names in a cell such as B3
    #[arg(long, value_parser = one_of(names::LETTERS))]
    letters: Option<Letters>,
}

impl Reading {
    pub fn read(&self, path: &Path) -> Result<Puzzle> {
        let source = match path.to_str() {
            Some(id) if syntax::is_keen_id(id) && !path.exists() => Source::new("<argument>", id),
            _ => files::read(path, "a puzzle", syntax::MAX_BYTES)?,
        };
        syntax::parse(&source, &ReadOptions { letters: self.letters })
    }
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
        let Some(output) = self.output.as_deref().filter(|it| !files::is_standard_stream(it)) else {
            return Ok(None);
        };
        inputs.iter().try_for_each(|input| files::keep_apart(input, output))?;
        Ok(Some(output))
    }
}

/// Reads a name as its value, so that the stages' types need know nothing of clap.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: names::Names<T, N>,
) -> impl TypedValueParser<Value = T> {
    clap::builder::PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |given| {
        let choice = choices.iter().find(|(name, _)| *name == given);
        choice.expect("clap lets no other name through").1
    })
}

//! `qcage generate`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::Output;
use super::console::Console;
use super::files;
use super::progress::Progress;
use crate::Result;
use crate::request::GenerateRequest;

const EXAMPLES: &str = "\
Examples:
  qcage generate kenken 5 --seed 1 -o my.puzzle
  qcage generate sudoku 9
  qcage generate kenken 4 --count 30 --candidates 500..2000 -o class.puzzle
  qcage generate iq-digits | qcage solve - --hint
  qcage generate sat 50 --ratio 4.26 | qcage estimate -
  qcage generate graph 30 --density 0.15 --colors 3 -o my.col";

/// Make a random puzzle with one solution, or a random formula or graph
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    #[command(flatten)]
    request: GenerateRequest,
    #[command(flatten)]
    output: Output,
}

impl Generate {
    pub fn run(self, console: &Console) -> Result<()> {
        let (seed, texts) = self.request.texts(&Progress::start())?;
        match self.output.apart_from(&[])? {
            // A file holds one puzzle.
            Some(path)
                if texts.len() > 1 && (path.is_file() || !path.exists() || path.is_dir()) =>
            {
                let name = |at| numbered(path, at, texts.len(), self.request.extension());
                let names: Vec<_> = (1..=texts.len()).map(name).collect();
                for (name, text) in names.iter().zip(&texts) {
                    console.document(Some(name), text)?;
                }
                let [first, last] = [0, names.len() - 1].map(|at| files::name(&names[at]));
                console.remark(format_args!("Wrote {first} to {last}."));
            }
            output => {
                let gap = if texts[0].lines().count() > 1 { "\n" } else { "" };
                console.document(output, &texts.join(gap))?;
            }
        }
        if self.request.seed.is_none() {
            console.remark(format_args!(
                "`--seed {seed}` makes {} again.",
                if texts.len() > 1 { "these puzzles" } else { "this puzzle" }
            ));
        }
        Ok(())
    }
}

/// `class-07.puzzle` for `class.puzzle`, or `07.puzzle` inside a folder.
fn numbered(path: &Path, number: usize, count: usize, extension: &str) -> PathBuf {
    let number = format!("{number:0width$}", width = count.to_string().len());
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return path.join(number).with_extension(extension);
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

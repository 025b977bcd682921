//! `qcage convert`.

use clap::Args;

use super::arguments::{Output, PuzzleFile};
use super::console::Console;
use crate::Result;
use crate::request::ConvertRequest;

const EXAMPLES: &str = "\
Examples:
  qcage convert my.puzzle --letters rows -o clean.puzzle
  qcage convert 3:a_a3_a_,a3m6m3s1 --json    A Keen game ID, as JSON";

/// Rewrite any readable puzzle in qcage's language, or as JSON
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[command(flatten)]
    puzzle: PuzzleFile,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    request: ConvertRequest,
}

impl Convert {
    pub fn run(self, console: &Console) -> Result<()> {
        let output = self.output.apart_from(&[&self.puzzle.path])?;
        console.document(output, &self.request.text(&self.puzzle.read()?))
    }
}

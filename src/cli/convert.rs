//! `qcage convert`.

use clap::Args;

use super::arguments::{Output, PuzzleFile};
use super::console::Console;
use crate::Result;
use crate::request::ConvertRequest;
use crate::syntax::MAX_BYTES;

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
        let text = self.request.text(&self.puzzle.read()?);
        console.document(output, &text)?;
        if text.len() > MAX_BYTES {
            console.remark(format_args!(
                "This is over {} MiB, the limit for a puzzle file. Give other commands the original.",
                MAX_BYTES >> 20
            ));
        }
        Ok(())
    }
}

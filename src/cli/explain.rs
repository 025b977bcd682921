//! `qcage explain`.

use clap::Args;

use super::arguments::PuzzleFile;
use super::console::Console;
use super::progress::Progress;
use crate::Result;
use crate::request::{ExplainRequest, in_words};

const EXAMPLES: &str = "\
Examples:
  qcage explain my.puzzle --encoding cells -O0    The textbook oracle, check by check
  qcage explain my.puzzle --board 213/321/132     Which checks this board passes";

/// Say how a puzzle's search works, stage by stage and check by check
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    #[command(flatten)]
    puzzle: PuzzleFile,
    /// Report in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    request: ExplainRequest,
}

impl Explain {
    pub fn run(self, console: &Console) -> Result<()> {
        let explanation = self.request.explain(&self.puzzle.read()?, &Progress::start())?;
        if self.json { console.json(&explanation) } else { console.print(in_words(&explanation)) }
    }
}

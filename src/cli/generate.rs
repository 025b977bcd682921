//! `qcage generate`.

use clap::Args;

use super::arguments::Output;
use super::console::Console;
use super::progress::Progress;
use crate::Result;
use crate::request::GenerateRequest;

const EXAMPLES: &str = "\
Examples:
  qcage generate kenken 5 --seed 1 -o my.puzzle
  qcage generate iq-digits | qcage solve - --hint";

/// Make a random puzzle with one solution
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
        let (seed, puzzles) = self.request.puzzles(&Progress::start())?;
        let text: String = puzzles.iter().map(|puzzle| self.request.form.text(puzzle)).collect();
        console.document(self.output.apart_from(&[])?, &text)?;
        if self.request.seed.is_none() {
            console.remark(format_args!("`--seed {seed}` makes this puzzle again."));
        }
        Ok(())
    }
}

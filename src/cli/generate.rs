//! `qcage generate`.

use clap::{Args, Subcommand};

use super::arguments::Output;
use super::console::Console;
use super::convert;
use super::progress::Progress;
use crate::{Puzzle, Result, generate};

const EXAMPLES: &str = "\
Examples:
  qcage generate kenken 5 --seed 1 -o my.puzzle
  qcage generate iq-digits | qcage solve - --hint";

/// Make a random puzzle with one solution
#[derive(Args)]
#[command(after_help = EXAMPLES, disable_help_subcommand = true)]
#[command(subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub struct Generate {
    #[command(subcommand)]
    kind: Kind,
    /// The same seed gives the same puzzle [default: random, and reported]
    #[arg(long, global = true)]
    seed: Option<u64>,
    #[command(flatten)]
    output: Output,
    /// Write JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Kind {
    /// A KenKen of N rows and N columns
    Kenken {
        /// From 1 to 32
        #[arg(value_name = "N")]
        size: usize,
    },
    /// An IQ Digits challenge
    IqDigits,
}

impl Generate {
    pub fn run(self, console: &Console) -> Result<()> {
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let puzzle = match self.kind {
            Kind::Kenken { size } => {
                Puzzle::KenKen(generate::kenken(size, seed, &Progress::start())?)
            }
            Kind::IqDigits => Puzzle::Digits(generate::digits(seed, &Progress::start())?),
        };
        console.document(self.output.apart_from(&[])?, &convert::text(&puzzle, self.json))?;
        if self.seed.is_none() {
            console.remark(format_args!("`--seed {seed}` makes this puzzle again."));
        }
        Ok(())
    }
}

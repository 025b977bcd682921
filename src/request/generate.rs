//! New puzzles, and the form in which a puzzle is written.

use clap::{Args, Subcommand};

use crate::{Puzzle, Result, Watch, generate, syntax};

#[derive(Args)]
pub struct ConvertRequest {
    /// Write JSON
    #[arg(long, global = true)]
    json: bool,
}

impl ConvertRequest {
    pub fn text(&self, puzzle: &Puzzle) -> String {
        if self.json { format!("{}\n", syntax::to_json(puzzle)) } else { syntax::write(puzzle) }
    }
}

#[derive(Args)]
#[command(disable_help_subcommand = true)]
#[command(subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub struct GenerateRequest {
    #[command(subcommand)]
    kind: Kind,
    /// The same seed gives the same puzzle [default: random, and reported]
    #[arg(long, global = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub form: ConvertRequest,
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

impl GenerateRequest {
    /// The seed, and the puzzles that it gives.
    pub fn puzzles(&self, watch: &dyn Watch) -> Result<(u64, Vec<Puzzle>)> {
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let puzzle = match self.kind {
            Kind::Kenken { size } => Puzzle::KenKen(generate::kenken(size, seed, watch)?),
            Kind::IqDigits => Puzzle::Digits(generate::digits(seed, watch)?),
        };
        Ok((seed, vec![puzzle]))
    }
}

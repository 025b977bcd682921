//! New puzzles, and the form in which a puzzle is written.

use std::num::NonZeroUsize;

use clap::{Args, Subcommand};

use crate::generate::{self, CandidateRange, Genre};
use crate::{Puzzle, Result, Watch, syntax};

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
    /// Make this many different puzzles
    #[arg(long, global = true, value_name = "N")]
    pub count: Option<NonZeroUsize>,
    /// Keep to puzzles whose search in `choices` has this many candidates
    #[arg(long, global = true, value_name = "LOW..HIGH")]
    candidates: Option<CandidateRange>,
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
    /// A Sudoku of N rows and N columns
    Sudoku {
        /// Up to 32, and no prime
        #[arg(value_name = "N", default_value_t = 9)]
        size: usize,
    },
    /// An IQ Digits challenge
    IqDigits,
}

impl GenerateRequest {
    /// The seed, and the puzzles that it gives.
    pub fn puzzles(&self, watch: &dyn Watch) -> Result<(u64, Vec<Puzzle>)> {
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let genre = match self.kind {
            Kind::Kenken { size } => Genre::KenKen(size),
            Kind::Sudoku { size } => Genre::Sudoku(size),
            Kind::IqDigits => Genre::Digits,
        };
        let (count, range) =
            (self.count.map_or(1, usize::from), self.candidates.clone().unwrap_or_default());
        Ok((seed, generate::batch(genre, count, &range, seed, watch)?))
    }
}

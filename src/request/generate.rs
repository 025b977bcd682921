//! New puzzles, and the form in which a puzzle is written.

use std::num::NonZeroUsize;

use clap::{Args, Subcommand};

use crate::generate::{self, CandidateRange, EdgeCount, Formula, Genre, Graph};
use crate::message::{message, option};
use crate::{Error, Puzzle, ReadOptions, Result, Source, Watch, syntax};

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
    /// Clauses to a variable, or edges to a vertex [default: 4.26 for 3-SAT, 2.3 for a graph]
    #[arg(long, global = true, value_name = "R")]
    ratio: Option<f64>,
    /// The share of a graph's pairs of vertices that are joined, from 0 to 1
    #[arg(long, global = true, value_name = "P", conflicts_with = "ratio")]
    density: Option<f64>,
    /// The literals in each clause of a formula [default: 3]
    #[arg(long, global = true, value_name = "K")]
    width: Option<usize>,
    /// Plant a colouring with this many colours in a graph
    #[arg(long, global = true, value_name = "K")]
    colors: Option<usize>,
    /// Plant no solution in a formula or a graph, so that it may have none
    #[arg(long, global = true)]
    uniform: bool,
    #[command(flatten)]
    form: ConvertRequest,
}

#[derive(Clone, Copy, Subcommand)]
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
    /// A formula of N variables with a planted solution, as DIMACS
    Sat {
        /// Up to 100,000
        #[arg(value_name = "N")]
        size: usize,
    },
    /// A graph of N vertices to colour, as DIMACS
    Graph {
        /// Up to 100,000
        #[arg(value_name = "N")]
        size: usize,
    },
}

impl GenerateRequest {
    /// The seed, and the text of each puzzle that it gives.
    pub fn texts(&self, watch: &dyn Watch) -> Result<(u64, Vec<String>)> {
        self.refuse_options_of_other_kinds()?;
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let count = self.count.map_or(1, usize::from);
        let puzzles = |genre| {
            let range = self.candidates.clone().unwrap_or_default();
            let puzzles = generate::batch(genre, count, &range, seed, watch)?;
            Ok(puzzles.iter().map(|puzzle| self.form.text(puzzle)).collect())
        };
        let files = |dimacs: &dyn Fn(u64) -> Result<String>| {
            generate::files(|seed| self.in_form(dimacs(seed)?), count, seed, watch)
        };
        let texts = match self.kind {
            Kind::Kenken { size } => puzzles(Genre::KenKen(size)),
            Kind::Sudoku { size } => puzzles(Genre::Sudoku(size)),
            Kind::IqDigits => puzzles(Genre::Digits),
            Kind::Sat { size } => files(&|seed| self.formula(size).text(seed)),
            Kind::Graph { size } => files(&|seed| self.graph(size).text(seed)),
        };
        Ok((seed, texts?))
    }

    /// How the name of a file ends, where the user gives only a folder.
    pub fn extension(&self) -> &'static str {
        match self.kind {
            Kind::Sat { .. } if !self.form.json => "cnf",
            Kind::Graph { .. } if !self.form.json => "col",
            _ => "puzzle",
        }
    }

    fn formula(&self, variables: usize) -> Formula {
        let (width, is_planted) = (self.width.unwrap_or(3), !self.uniform);
        Formula { variables, width, ratio: self.ratio, is_planted }
    }

    fn graph(&self, vertices: usize) -> Graph {
        let edges = self.ratio.map(EdgeCount::PerVertex).or(self.density.map(EdgeCount::Density));
        Graph { vertices, edges, planted_colors: self.colors.filter(|_| !self.uniform) }
    }

    fn in_form(&self, dimacs: String) -> Result<String> {
        if !self.form.json {
            return Ok(dimacs);
        }
        let options = ReadOptions { colors: self.colors, ..Default::default() };
        Ok(self.form.text(&syntax::parse(&Source::new("the new puzzle", dimacs), &options)?))
    }

    fn refuse_options_of_other_kinds(&self) -> Result<()> {
        let is_formula = matches!(self.kind, Kind::Sat { .. });
        let is_graph = matches!(self.kind, Kind::Graph { .. });
        let is_dimacs = is_formula || is_graph;
        let misplaced = [
            (
                "candidates",
                self.candidates.is_some() && is_dimacs,
                "`kenken`, `sudoku` and `iq-digits`",
            ),
            ("ratio", self.ratio.is_some() && !is_dimacs, "`sat` and `graph`"),
            ("uniform", self.uniform && !is_dimacs, "`sat` and `graph`"),
            ("width", self.width.is_some() && !is_formula, "`sat`"),
            ("density", self.density.is_some() && !is_graph, "`graph`"),
            ("colors", self.colors.is_some() && !is_graph, "`graph`"),
        ];
        match misplaced.into_iter().find(|&(_, is_misplaced, _)| is_misplaced) {
            Some((name, _, kinds)) => {
                Err(Error::usage(message!(option(name), " is only for {kinds}")))
            }
            None => Ok(()),
        }
    }
}

//! The options for reading a puzzle.

/// What a file cannot say for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct ReadOptions {
    /// What the letter names in a cell such as B3.
    #[arg(long)]
    pub letters: Option<Letters>,
    /// How many colours a DIMACS graph is to be coloured in.
    #[arg(long, value_name = "K")]
    pub colors: Option<usize>,
}

/// What the letter names in a cell such as `B3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Letters {
    Rows,
    Columns,
}

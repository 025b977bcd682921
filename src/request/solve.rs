//! A solution, or only a hint of one.

use clap::Args;

use crate::{Backend, Improved, Puzzle, Result, SolveOptions, Solved, Watch, advice, solve_with};

#[derive(Args)]
pub struct SolveRequest {
    /// Reveal only one cell or piece
    #[arg(long, conflicts_with = "all")]
    pub hint: bool,
    #[command(flatten)]
    pub options: SolveOptions,
}

impl SolveRequest {
    /// A hint takes the place of the solution. It is `None` if nothing is left to reveal.
    pub fn solve(
        &self,
        puzzle: &Puzzle,
        watch: &dyn Watch,
        improved: &mut Improved,
    ) -> Result<(Solved, Option<String>)> {
        let mut options = self.options.clone();
        if self.hint && options.method.is_none() && !options.blind {
            options.backend.get_or_insert(Backend::Native);
        }
        let mut solved = solve_with(puzzle, &options, watch, improved)?;
        let hinted = solved.solutions.pop_if(|_| self.hint);
        Ok((solved, hinted.and_then(|board| advice::hint(puzzle, &board)).map(|it| it.to_string())))
    }
}

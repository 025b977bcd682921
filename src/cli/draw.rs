//! `qcage draw`.

use std::io::{self, IsTerminal};

use clap::Args;

use super::arguments::{Output, PuzzleFile};
use super::console::Console;
use super::progress::Progress;

use crate::render::{self, svg};
use crate::{
    Backend, Board, CompileOptions, Compiled, Error, Estimate, Puzzle, Result, SolveOptions,
    compile, solve,
};

const EXAMPLES: &str = "\
Examples:
  qcage draw my.puzzle                   On a terminal, as text
  qcage draw my.puzzle -o blank.svg
  qcage draw my.puzzle --solved -o answer.svg
  qcage draw my.puzzle --circuit --iterations 1 -o circuit.svg
  qcage draw my.puzzle --success -o success.svg";

/// Draw a puzzle, its solution, its circuit or its odds, as SVG
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Draw {
    #[command(flatten)]
    puzzle: PuzzleFile,
    #[command(flatten)]
    output: Output,
    /// Fill in a solution, from the native solver
    #[arg(long, group = "subject")]
    solved: bool,
    /// Draw the circuit: gate by gate if it is small, and otherwise as named blocks
    #[arg(long, group = "subject")]
    circuit: bool,
    /// Plot the probability of success against the number of iterations
    #[arg(long, group = "subject")]
    success: bool,
    #[command(flatten)]
    flags: CompileOptions,
}

impl Draw {
    pub fn run(self, console: &Console) -> Result<()> {
        let output = self.output.apart_from(&[&self.puzzle.path])?;
        let puzzle = self.puzzle.read()?;
        if self.circuit || self.success {
            let compiled = compile(&puzzle, &self.flags, &Progress::start())?;
            let picture =
                if self.circuit { svg::circuit(compiled.circuit()) } else { success(&compiled)? };
            return console.document(output, &picture);
        }
        let board = if self.solved { solution(&puzzle)? } else { None };
        if output.is_none() && io::stdout().is_terminal() {
            return console.print(render::board(&puzzle, board.as_ref()));
        }
        console.document(output, &svg::puzzle(&puzzle, board.as_ref()))
    }
}

fn solution(puzzle: &Puzzle) -> Result<Option<Board>> {
    let options = SolveOptions { backend: Some(Backend::Native), ..Default::default() };
    Ok(solve(puzzle, &options, &Progress::start())?.solutions.pop())
}

fn success(compiled: &Compiled) -> Result<String> {
    let Estimate { search_space, solution_count, .. } = compiled.estimate();
    let (schedule, solutions) = compiled.schedule().zip(solution_count).ok_or_else(|| {
        let advice = "give `--solutions` with `--iterations`, and no `--part oracle`";
        Error::usage(format!("the plot needs a search for a known number of solutions; {advice}"))
    })?;
    Ok(svg::success(schedule, &search_space, &solutions))
}

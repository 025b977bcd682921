//! `qcage draw`.

use std::io::{self, IsTerminal};

use clap::Args;

use super::arguments::{Output, PuzzleFile};
use super::console::Console;
use super::progress::Progress;
use crate::request::{DrawRequest, refuse_other_formats};
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  qcage draw my.puzzle                   On a terminal, as text
  qcage draw my.puzzle -o blank.svg
  qcage draw my.puzzle --solved -o answer.svg
  qcage draw my.puzzle --circuit --iterations 1 -o circuit.svg
  qcage draw my.puzzle --tree -o tree.svg
  qcage draw my.puzzle --amplitudes -o amplitudes.svg
  qcage draw my.puzzle --success -o success.svg
  qcage draw best.puzzle --climb -o climb.svg";

/// Draw a puzzle, its solution, its circuit, its tree, its amplitudes or its odds, as SVG
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Draw {
    #[command(flatten)]
    puzzle: PuzzleFile,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    request: DrawRequest,
}

impl Draw {
    pub fn run(self, console: &Console) -> Result<()> {
        let output = self.output.apart_from(&[&self.puzzle.path])?;
        output.map_or(Ok(()), refuse_other_formats)?;
        let puzzle = self.puzzle.read()?;
        if self.request.is_of_board() && output.is_none() && io::stdout().is_terminal() {
            let board = self.request.board(&puzzle, &Progress::start())?;
            return console.print(render::board(&puzzle, board.as_ref()));
        }
        let picture = self.request.svg(&puzzle, &Progress::start())?;
        console.document(output, &picture)
    }
}

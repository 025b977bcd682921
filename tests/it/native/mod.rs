//! The model, the puzzles' rules, the native solver, and what is built on it.

mod solver;

use qcage::native::{self, Limits};
use qcage::puzzle::{Board, Puzzle};
use qcage::{Source, Unwatched, syntax};

fn parse(text: &str) -> Puzzle {
    let source = Source::from_bytes("test", text.as_bytes());
    syntax::parse(&source, &Default::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn example_text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/examples/{name}.puzzle", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn example(name: &str) -> Puzzle {
    parse(&example_text(name))
}

/// Every solution, each checked by the puzzle's own rules.
fn solutions(puzzle: &Puzzle) -> Vec<Board> {
    let limits = Limits { keep: usize::MAX, ..Limits::default() };
    let all = native::solve(&puzzle.model(), &limits, &Unwatched).unwrap();
    assert!(all.complete);
    assert_eq!(all.count, all.found.len() as u64);
    assert!(all.found.is_sorted_by(|a, b| a < b), "a solution was found twice");
    let boards: Vec<_> = all.found.iter().map(|values| puzzle.board(values)).collect();
    assert!(boards.iter().all(|board| puzzle.is_solved_by(board)));
    boards
}

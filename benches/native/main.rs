//! Times the native solver on puzzle files, from the parsed puzzle to the proof of uniqueness.
//!
//! It prints a line of JSON for each file. `compare_native.py` runs it beside the peers.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use qcage::native::{self, Limits};
use qcage::puzzle::Puzzle;
use qcage::{Source, Unwatched, syntax};
use serde_json::json;

/// Each round solves every puzzle once, so that the branch predictor cannot learn one by heart.
const MOST_ROUNDS: usize = 21;
const PATIENCE: Duration = Duration::from_secs(5);

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let stop_after = if flags.iter().any(|flag| flag == "--all") { None } else { Some(2) };
    let limits = Limits { keep: 2, stop_after, time: Some(PATIENCE), steps: None };
    let puzzles = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;

    let mut runs = vec![vec![]; puzzles.len()];
    let start = Instant::now();
    for _ in (0..MOST_ROUNDS).take_while(|_| start.elapsed() < PATIENCE) {
        for (puzzle, runs) in puzzles.iter().zip(&mut runs) {
            let start = Instant::now();
            let solutions = native::solve(&black_box(puzzle).model(), &limits, &Unwatched)?;
            runs.push((start.elapsed(), solutions));
        }
    }
    for ((path, puzzle), mut runs) in paths.iter().zip(&puzzles).zip(runs) {
        runs.sort_by_key(|(time, _)| *time);
        let (time, solutions) = &runs[runs.len() / 2];
        let (count, steps, seconds) = (solutions.count, solutions.steps, time.as_secs_f64());
        let puzzle = syntax::to_json(puzzle);
        println!(
            "{}",
            json!({ "path": path, "puzzle": puzzle, "count": count, "steps": steps, "seconds": seconds })
        );
    }
    Ok(())
}

fn read(path: &str) -> Result<Puzzle, Box<dyn Error>> {
    let source = Source::from_bytes(path, &std::fs::read(path)?);
    Ok(syntax::parse(&source, &Default::default())?)
}

//! Times the native solver on puzzle files, from the parsed puzzle to the last solution wanted, or
//! to the optimum if it has an objective.
//!
//! It prints a line of JSON for each file. `compare_native.py` runs it beside the peers.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Parser;
use qcage::model::Model;
use qcage::native::{self, Limits, Optimum, Solutions};
use qcage::puzzle::Puzzle;
use qcage::syntax::ReadOptions;
use qcage::{Source, Unwatched, syntax};
use serde_json::{Value, json};

/// Each round solves every puzzle once, so that the branch predictor cannot learn one by heart.
const MOST_ROUNDS: usize = 21;
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Parser)]
struct Arguments {
    paths: Vec<String>,
    /// Stop at this many solutions.
    #[arg(long, default_value_t = 2)]
    most: u64,
    /// The most steps for one puzzle.
    #[arg(long, default_value_t = 60_000_000_000)]
    steps: u64,
    #[command(flatten)]
    reading: ReadOptions,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { paths, most, steps, reading, .. } = Arguments::parse();
    let limits = Limits { keep: 2, stop_after: Some(most), steps: Some(steps) };
    let puzzles = paths.iter().map(|path| read(path, &reading)).collect::<Result<Vec<_>, _>>()?;

    let mut runs = vec![vec![]; puzzles.len()];
    let start = Instant::now();
    for _ in (0..MOST_ROUNDS).take_while(|_| start.elapsed() < PATIENCE) {
        for (puzzle, runs) in puzzles.iter().zip(&mut runs) {
            let start = Instant::now();
            let result = run(&black_box(puzzle).model(), limits)?;
            runs.push((start.elapsed(), result));
        }
    }
    for ((path, puzzle), mut runs) in paths.iter().zip(&puzzles).zip(runs) {
        runs.sort_by_key(|(time, _)| *time);
        let (time, mut report) = runs.swap_remove(runs.len() / 2);
        report["path"] = json!(path);
        report["puzzle"] = json!(syntax::to_json(puzzle));
        report["seconds"] = json!(time.as_secs_f64());
        println!("{report}");
    }
    Ok(())
}

fn run(model: &Model, limits: Limits) -> qcage::Result<Value> {
    if model.objective().is_none() {
        let Solutions { count, complete, steps, .. } = native::solve(model, &limits, &Unwatched)?;
        return Ok(json!({ "count": count, "complete": complete, "steps": steps }));
    }
    let limits = Limits { stop_after: None, ..limits };
    let Optimum { best, complete, steps } = native::optimise(model, &limits, &Unwatched, |_| {})?;
    Ok(json!({ "objective": best.map(|it| it.objective), "complete": complete, "steps": steps }))
}

fn read(path: &str, options: &ReadOptions) -> Result<Puzzle, Box<dyn Error>> {
    let source = Source::from_bytes(path, &std::fs::read(path)?);
    Ok(syntax::parse(&source, options)?)
}

//! Times the prover, from the OpenQASM text to the verdict, and prints a Markdown table.
//!
//! `cargo bench --bench verify -- [PUZZLE...]` proves each puzzle's circuit in every style, and takes
//! the examples by default. `cargo bench --bench verify -- FIRST..LAST` proves the random puzzles and
//! flags with those seeds. Either run fails if a circuit is not proved.

mod cases;

use std::error::Error;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cases::Case;
use itertools::{Itertools, iproduct};
use qcage::{CompileOptions, Encoding, Level, Puzzle, Style, Unwatched};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let words = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect_vec();
    let seeds = words.first().and_then(|word| word.split_once(".."));
    let failures =
        match seeds.and_then(|(first, last)| Some(first.parse().ok()?..last.parse().ok()?)) {
            Some(seeds) => random_puzzles(seeds)?,
            None => given_puzzles(words.into_iter().map(PathBuf::from).collect())?,
        };
    if failures == 0 { Ok(()) } else { Err(format!("{failures} circuits were not proved").into()) }
}

/// The time that the verdict takes, and whether it is a proof.
fn prove(case: &Case, name: &str) -> Outcome<(Duration, bool)> {
    let file = case.file();
    let start = Instant::now();
    let verification = qcage::verify(&file, None, None, &Unwatched)?;
    if !verification.is_proved() {
        eprintln!("{name}: {:?}\n  {:?} {:?}", verification.finding, case.options, case.style);
    }
    Ok((start.elapsed(), verification.is_proved()))
}

fn random_puzzles(seeds: Range<u64>) -> Outcome<usize> {
    println!("| Puzzles | Proved | Median | Slowest | Its seed |\n|---|--:|--:|--:|--:|");
    let kenkens = sweep("KenKen", seeds.clone(), |seed| Case::random(seed, 9))?;
    let others = sweep("Other problems", seeds.clone(), Case::random_problem)?;
    Ok(kenkens + others + sweep("Expressions", seeds, Case::random_expressions)?)
}

fn sweep(kind: &str, seeds: Range<u64>, case: impl Fn(u64) -> Case) -> Outcome<usize> {
    let run = |seed| prove(&case(seed), &format!("{kind}, seed {seed}")).map(|it| (it, seed));
    let runs: Vec<_> = seeds.map(run).try_collect()?;
    let runs = runs.into_iter().sorted().collect_vec();
    let (count, proved) = (runs.len(), runs.iter().filter(|run| run.0.1).count());
    let &((slowest, _), seed) = runs.last().ok_or("there are no seeds")?;
    let (median, slowest) = (millis(runs[count / 2].0.0), millis(slowest));
    println!("| {kind} | {proved} of {count} | {median} | {slowest} | {seed} |");
    Ok(count - proved)
}

fn given_puzzles(mut paths: Vec<PathBuf>) -> Outcome<usize> {
    if paths.is_empty() {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir()?;
        paths = examples.map_ok(|entry| entry.path()).try_collect()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "puzzle"));
        paths.sort();
    }
    println!("| Puzzle | Proved | `choices` | Slowest |\n|---|--:|--:|--:|");
    let mut failures = 0;
    for path in paths {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let cases = styles(&std::fs::read_to_string(&path)?);
        let runs: Vec<_> = cases.iter().map(|case| prove(case, &name)).try_collect()?;
        let (count, proved) = (runs.len(), runs.iter().filter(|run| run.1).count());
        let slowest = runs.iter().max().ok_or("there are no cases")?.0;
        println!("| {name} | {proved} of {count} | {} | {} |", millis(runs[0].0), millis(slowest));
        failures += count - proved;
    }
    Ok(failures)
}

fn millis(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// Each encoding and level, as a search, an oracle and a flat file, at its widest and its narrowest.
fn styles(text: &str) -> Vec<Case> {
    let puzzle = cases::read(text);
    let encodings = [Encoding::Choices, Encoding::Cells];
    let encodings = &encodings[..if matches!(puzzle, Puzzle::Digits(_)) { 1 } else { 2 }];
    let forms = [
        (CompileOptions::default(), Style::Blocks),
        (CompileOptions { part: qcage::Part::Oracle, ..Default::default() }, Style::Blocks),
        (CompileOptions { iterations: Some(1_u8.into()), ..Default::default() }, Style::Flat),
    ];
    let styles = iproduct!(encodings, [Level::Optimised, Level::Textbook], forms);
    let cases = styles.flat_map(|(&encoding, level, (form, style))| {
        let options = CompileOptions { encoding, level, ..form };
        [None, Some(cases::least_qubits(&puzzle, &options))].map(|max_qubits| Case {
            text: text.into(),
            options: CompileOptions { max_qubits, ..options.clone() },
            style,
        })
    });
    cases.collect()
}

//! Proves each puzzle's circuit in every style, and prints the times as a Markdown table.
//!
//! `cargo bench --bench verify -- [PUZZLE...]` takes the examples by default. A time runs from the
//! OpenQASM text to the verdict. The run fails if a circuit is not proved.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::{Itertools, iproduct};
use qcage::model::Model;
use qcage::puzzle::Puzzle;
use qcage::qasm::{self, Style};
use qcage::synth::{Encoding, Goal, Level, Options, synthesize};
use qcage::verify::{Part, Verdict, verify};
use qcage::{Source, Unwatched, native, syntax};

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Case {
    flags: String,
    options: Options,
    goal: Goal,
    style: Style,
}

fn main() -> Outcome<()> {
    let words = std::env::args().skip(1).filter(|word| !word.starts_with("--"));
    let mut paths = words.map(PathBuf::from).collect_vec();
    if paths.is_empty() {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir()?;
        paths = examples.map_ok(|entry| entry.path()).try_collect()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "puzzle"));
        paths.sort();
    }

    println!("| Puzzle | Proved | Default | Slowest | Its flags |\n|---|--:|--:|--:|---|");
    let mut failures = 0;
    for path in paths {
        let source = Source::from_bytes(path.display().to_string(), &std::fs::read(&path)?);
        let puzzle = syntax::parse(&source, &syntax::ReadOptions::default())?;
        let (model, name) = (puzzle.model(), path.file_stem().unwrap_or_default().display());
        let limits =
            native::Limits { keep: 1, stop_after: Some(2), steps: Some(1 << 30), time: None };
        let solutions = native::solve(&model, &limits, &Unwatched)?;

        let (mut times, mut proved) = (vec![], 0);
        for Case { flags, options, goal, style } in cases(&puzzle, &model, solutions.count) {
            let synthesis = synthesize(&model, &options, &goal, &Unwatched)?;
            let source = Source::new("circuit", qasm::write(&synthesis.circuit, &[], style)?);
            let part = if goal == Goal::Oracle { Part::Oracle } else { Part::Search };
            let start = Instant::now();
            let circuit = qasm::read(&source, None, &Unwatched)?;
            match verify(&circuit, &model, &synthesis.layout, part, &solutions.found, &Unwatched)? {
                Verdict::Proved(_) => proved += 1,
                verdict => eprintln!("{name} {flags}: {verdict:?}"),
            }
            times.push((start.elapsed(), flags));
        }
        failures += times.len() - proved;
        let (slowest, flags) = times.iter().max().ok_or("there are no cases")?;
        let (count, default, slowest) = (times.len(), millis(times[0].0), millis(*slowest));
        println!("| {name} | {proved} of {count} | {default} | {slowest} | `{flags}` |");
    }
    if failures == 0 { Ok(()) } else { Err(format!("{failures} circuits were not proved").into()) }
}

fn millis(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// The default comes first.
fn cases(puzzle: &Puzzle, model: &Model, solutions: u64) -> Vec<Case> {
    let encodings = [("", Encoding::Choices), ("--encoding cells", Encoding::Cells)];
    let encodings = &encodings[..if matches!(puzzle, Puzzle::KenKen(_)) { 2 } else { 1 }];
    let levels = [("", Level::Optimised), ("-O0", Level::Textbook)];
    let forms = [
        ("", Goal::Solutions(solutions.max(1).into()), Style::Blocks),
        ("--part oracle", Goal::Oracle, Style::Blocks),
        ("--flat --iterations 1", Goal::Iterations(1u32.into()), Style::Flat),
    ];
    let mut cases = vec![];
    for (&encoding, level, (form, goal, style)) in iproduct!(encodings, levels, forms) {
        let options = Options { encoding: encoding.1, level: level.1, ..Options::default() };
        for max_qubits in [None, fewest_qubits(model, options, &goal)].into_iter().dedup() {
            let limit = max_qubits.map_or(String::new(), |limit| format!("--max-qubits {limit}"));
            let flags = [encoding.0, level.0, form, &limit]
                .into_iter()
                .filter(|flag| !flag.is_empty())
                .join(" ");
            cases.push(Case {
                flags,
                options: Options { max_qubits, ..options },
                goal: goal.clone(),
                style,
            });
        }
    }
    cases
}

/// The width that the compiler names when it refuses a smaller one.
fn fewest_qubits(model: &Model, options: Options, goal: &Goal) -> Option<usize> {
    let refusal =
        synthesize(model, &Options { max_qubits: Some(0), ..options }, goal, &Unwatched).err()?;
    refusal.to_string().rsplit([' ', '`']).find_map(|word| word.parse().ok())
}

//! The `qcage` program, run as a user runs it.

mod branches;
mod compile;
mod decode;
mod documents;
mod erasures;
mod errors;
mod estimate;
mod explain;
mod files;
mod minizinc;
mod optima;
mod optimise;
mod parts;
mod simulate;
mod solve;
mod tree;
mod verify;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const BOXES: &str = "boxes = [(3, '+', [0, 1]), (1, '', [3]), (2, '', [2])]";
/// The two given cells are in one column.
const UNSOLVABLE: &str = "kenken 2\n1 r1c1\n1 r2c1\nfree r1c2 r2c2\n";

/// A grid with no cages, whose solutions are all the Latin squares.
fn empty_grid(size: usize) -> String {
    let cells = (0..size * size).map(|cell| format!(" r{}c{}", cell / size + 1, cell % size + 1));
    format!("kenken {size}\nfree{}\n", cells.collect::<String>())
}

/// The program with the words of `line`, in the top folder of the repository.
fn qcage(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qcage"));
    command.args(line.split_whitespace()).current_dir(ROOT);
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env("COLUMNS", "100");
    command
}

#[derive(Debug)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run(line: &str, input: impl AsRef<[u8]>) -> Run {
    run_command(&mut qcage(line), input)
}

fn run_command(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A command that refuses its arguments or its input need not read it all.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let code = output.status.code().expect("no signal ends the program");
    Run { code, stdout: text(output.stdout), stderr: text(output.stderr) }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    fn text(self) -> String {
        self.exits(0).stdout
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    /// Asserts that the command gave no result, and an explanation with these words in it.
    #[track_caller]
    fn refuses(self, code: i32, words: &str) {
        assert!(self.stdout.is_empty() && self.stderr.contains(words), "{self:#?}");
        self.exits(code);
    }
}

/// The report of a command that succeeds.
#[track_caller]
fn report(line: &str, input: &str) -> Value {
    run(&format!("{line} --json"), input).exits(0).json()
}

/// Treats a file of the repository as a snapshot, which insta's own switch refreshes.
fn assert_current(name: &str, fresh: &str) {
    let path = Path::new(ROOT).join(name);
    if !fs::read_to_string(&path).is_ok_and(|kept| kept == fresh) {
        let may_update = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always");
        assert!(may_update, "{name} is stale: run `INSTA_UPDATE=always cargo test`");
        fs::write(path, fresh).unwrap();
    }
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!(figure.as_f64().is_some_and(|it| (it - expected).abs() < 5e-5), "{figure}");
}

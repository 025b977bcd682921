//! The help, the completions and the manual stay true to the program.

use std::fs;
use std::path::Path;

use super::{ROOT, assert_current, qcage, run, run_command};

const COMMANDS: [&str; 10] = [
    "solve", "compile", "estimate", "explain", "simulate", "decode", "verify", "convert", "draw",
    "generate",
];

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

fn help(command: &str) -> String {
    run(&format!("{command} --help"), "").text()
}

#[test]
fn every_flag_is_in_the_manual_and_the_completions() {
    let (manual, completions) = (page("docs/commands.md"), run("completions bash", "").text());
    for help in COMMANDS.map(help) {
        let words = help.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(flag) && completions.contains(flag), "{flag}");
        }
    }
}

#[test]
fn every_example_in_the_help_works() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    for help in COMMANDS.into_iter().chain([""]).map(help) {
        write("my.puzzle", &page("examples/3x3.puzzle"));
        write("best.puzzle", &page("examples/max-cut.puzzle"));
        for name in ["my.qasm", "a.qasm", "b.qasm"] {
            write(name, &page("qasm_out/3x3.qasm"));
        }
        write("counts.json", r#"{"0000000": 1}"#);
        let examples = help.lines().filter_map(|line| line.strip_prefix("  qcage "));
        let examples: Vec<_> = examples.filter_map(|line| line.split("  ").next()).collect();
        assert!(!examples.is_empty(), "{help}");
        for example in examples {
            example.split(" | qcage ").fold(String::new(), |input, line| {
                run_command(qcage(line).current_dir(&folder), input).text()
            });
        }
    }
}

/// A `console` block is a command and what it prints. If it ends in `...`, it shows only as many
/// lines as it has.
#[test]
fn every_transcript_in_the_manual_is_what_the_program_prints() {
    const OPENING: &str = "```console\n$ qcage ";
    let replay = |part: &str| {
        let (command, rest) = part.split_once('\n').unwrap();
        let (shown, rest) = rest.split_once("```").unwrap();
        let mut printed =
            command.split(" | qcage ").fold(String::new(), |input, line| run(line, input).text());
        if let Some(start) = shown.strip_suffix("...\n") {
            let lines = printed.split_inclusive('\n').take(start.lines().count());
            printed = lines.chain(["...\n"]).collect();
        }
        format!("{OPENING}{command}\n{printed}```{rest}")
    };
    let pages = ["commands", "encodings", "format", "optimisation", "solver"]
        .map(|it| format!("docs/{it}.md"));
    for name in pages.iter().map(String::as_str).chain(["README.md"]) {
        let text = page(name);
        let (before, parts) = text.split_once(OPENING).unwrap();
        let replayed: String = parts.split(OPENING).map(replay).collect();
        assert_current(name, &format!("{before}{replayed}"));
    }
}

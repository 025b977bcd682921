//! The help, the completions and the manual stay true to the program.

use std::fs;
use std::path::{Path, PathBuf};

use super::{ROOT, assert_current, qcage, run, run_command};

const COMMANDS: [&str; 10] = [
    "solve", "compile", "estimate", "explain", "simulate", "decode", "verify", "convert", "draw",
    "generate",
];

fn page(name: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Every Markdown page, for users and for contributors.
fn pages() -> impl Iterator<Item = PathBuf> {
    let folders = ["", "docs", "docs/internals"].map(|it| Path::new(ROOT).join(it));
    let entries = folders.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    entries.map(|it| it.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()))
}

/// The lines outside fenced code.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("```").step_by(2).flat_map(str::lines)
}

/// The targets of a line's links and pictures.
fn links(line: &str) -> impl Iterator<Item = &str> {
    [("](", ')'), ("src=\"", '"')].into_iter().flat_map(move |(opening, closing)| {
        line.split(opening).skip(1).filter_map(move |rest| Some(rest.split_once(closing)?.0))
    })
}

/// The anchor that GitHub gives the line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim();
    let kept = |c: &char| c.is_alphanumeric() || "-_".contains(*c);
    Some(title.to_lowercase().replace(' ', "-").chars().filter(kept).collect())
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
    assert!(page("README.md").contains(OPENING));
    for path in pages() {
        if let Some((before, parts)) = page(&path).split_once(OPENING) {
            let replayed: String = parts.split(OPENING).map(replay).collect();
            assert_current(path.to_str().unwrap(), &format!("{before}{replayed}"));
        }
    }
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    assert!(page("README.md").lines().flat_map(links).any(|link| link == "docs/commands.md"));
    for path in pages() {
        for link in prose(&page(&path)).flat_map(links).filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || prose(&page(&target)).filter_map(anchor).any(|it| it == heading);
            let resolves = target.exists() && (heading.is_empty() || has_heading());
            assert!(resolves, "{} links to {link}", path.display());
        }
    }
}

//! The comments that open a compiled file, so that `decode` and `verify` need nothing else.
//!
//! `docs/format.md` specifies them. Files outlive releases: what a version means never changes.

mod assumed;
mod layout;
mod lines;

use clap::ValueEnum;
use num_bigint::BigUint;

use crate::grover::Part;
use crate::layout::{Layout, Start};
use crate::message::{Message, message};
use crate::options::name_of;
use crate::puzzle::Puzzle;
use crate::syntax;
use crate::{Diagnostic, Error, Report, Result, Source};
use lines::{Lines, Section};

const OPENING: &str = "qcage format";

/// A file has the oldest version that can describe it. Version 2 adds the line `start:`, and
/// version 3 the lines `control:` and `bound:`, the parts besides `search` and `oracle`, and
/// problems with expressions.
const VERSIONS: [&str; 3] = ["1", "2", "3"];

const CONTROL: &str = "the last qubit";

/// What a file says about itself. Only `verify` can tell whether it is true.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub part: Part,
    pub is_controlled: bool,
    pub start: Start,
    pub iterations: Option<BigUint>,
    pub success_probability: Option<f64>,
    pub puzzle: Puzzle,
    pub layout: Layout,
}

impl Header {
    /// The lines, without their comment marks.
    pub fn lines(&self) -> Vec<String> {
        let (version, part) = (self.version(), name_of(&self.part));
        let mut lines = vec![format!("{OPENING} {version}"), format!("part: {part}")];
        lines.extend(self.is_controlled.then(|| format!("control: {CONTROL}")));
        if has_start(version, self.part) {
            let start = if self.start == Start::Tree { "tree" } else { "even" };
            lines.push(format!("start: {start}"));
        }
        lines.extend(self.puzzle.bound().map(|bound| format!("bound: {bound}")));
        lines.extend(self.iterations.iter().map(|count| format!("iterations: {count}")));
        lines.extend(self.success_probability.map(|probability| match probability {
            0.1.. => format!("success probability: {probability:.9}"),
            _ => format!("success probability: {probability:.8e}"),
        }));
        let indented = |line: &str| format!("  {line}");
        lines.push("puzzle:".into());
        lines.extend(syntax::write(&self.puzzle).lines().filter(|l| !l.is_empty()).map(indented));
        lines.push("layout:".into());
        lines.extend(layout::write(&self.layout, &self.puzzle.model()).iter().map(|l| indented(l)));
        lines.push("end".into());
        lines
    }

    fn version(&self) -> &'static str {
        let is_older_part = matches!(self.part, Part::Search | Part::Oracle) && !self.is_controlled;
        if !is_older_part || self.puzzle.is_extended() {
            VERSIONS[2]
        } else {
            VERSIONS[usize::from(self.start == Start::Tree)]
        }
    }

    /// The header of a QASM file, or `None` if its leading comments hold none.
    pub fn find(file: &Source) -> Result<Option<Self>> {
        let Some(mut lines) = Lines::starting_at(OPENING, &file.text) else { return Ok(None) };
        let header = Self::read(&mut lines).map_err(|mistake| Report::new(file, vec![mistake]))?;
        Ok(Some(header))
    }

    /// The error for a file that should have had a header.
    pub fn missing(file: &Source, advice: impl Into<Message>) -> Error {
        let name = &file.name;
        Error::usage(message!(
            "{name} does not start with the `// {OPENING}` comments that name its puzzle; ",
            advice
        ))
    }

    fn read(lines: &mut Lines) -> Result<Self, Diagnostic> {
        let version = lines.require(OPENING)?;
        if !VERSIONS.contains(&version.text) {
            let mistake = version.mistake("this release reads only formats 1 to 3");
            return Err(mistake.with_help("a newer file needs a newer qcage"));
        }
        let parts = "`search`, `oracle`, `preparation`, `diffuser` or `iteration`";
        let part = lines.require("part:")?.convert(parts, |it| Part::from_str(it, false).ok())?;
        let control = part.takes_control().then(|| lines.take("control:")).flatten();
        if let Some(control) = &control {
            control.convert(&format!("`{CONTROL}`"), |it| (it == CONTROL).then_some(()))?;
        }
        let (mut iterations, mut success_probability) = (None, None);
        let mut start = Start::Even;
        if has_start(version.text, part) {
            start = lines.require("start:")?.convert("`even` or `tree`", |word| match word {
                "even" => Some(Start::Even),
                "tree" => Some(Start::Tree),
                _ => None,
            })?;
        }
        let bound = lines.take("bound:");
        if part == Part::Search {
            iterations = Some(lines.require("iterations:")?.convert("a count", count)?);
            if let Some(claim) = lines.take("success probability:") {
                success_probability = Some(claim.convert("a number from 0 to 1", probability)?);
            }
        }
        let mut puzzle = read_puzzle(lines.section("puzzle:", "layout:")?)?;
        if let Some(bound) = bound {
            let bounded = |text: &str| puzzle.with_bound(text.parse().ok()?).ok();
            puzzle = bound.convert("a value of the puzzle's objective", bounded)?;
        }
        let layout = layout::read(lines.section("layout:", "end")?, &puzzle.model())?;
        let is_controlled = control.is_some();
        Ok(Self { part, is_controlled, start, iterations, success_probability, puzzle, layout })
    }
}

/// An oracle alone has no starting state.
fn has_start(version: &str, part: Part) -> bool {
    version != VERSIONS[0] && part != Part::Oracle
}

fn count(text: &str) -> Option<BigUint> {
    // A digit is more than a bit, and parsing takes quadratic time.
    let is_short = text.len() as u64 <= super::MAX_ITERATION_BITS;
    (is_short && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

fn probability(text: &str) -> Option<f64> {
    text.parse().ok().filter(|probability| (0.0..=1.0).contains(probability))
}

/// Parses the section as a puzzle file, and points its first mistake back into the QASM file.
fn read_puzzle(Section { title, lines }: Section) -> Result<Puzzle, Diagnostic> {
    let text: String = lines.iter().flat_map(|line| [line.text, "\n"]).collect();
    let place = |mut offset: usize| {
        for line in &lines {
            match offset.checked_sub(line.text.len() + 1) {
                Some(rest) => offset = rest,
                None => return line.start + offset,
            }
        }
        lines.last().unwrap_or(&title).range().end
    };
    let relocate = |mistake: Diagnostic| Diagnostic {
        span: place(mistake.span.start)..place(mistake.span.end),
        ..mistake
    };
    let parsed = syntax::parse_written(&Source::new("the puzzle", text));
    parsed.map_err(|error| match error {
        Error::Source(mut report) if !report.diagnostics.is_empty() => {
            relocate(report.diagnostics.remove(0))
        }
        other => title.mistake(other.to_string()),
    })
}

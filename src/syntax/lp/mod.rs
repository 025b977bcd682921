//! LP files: the format of CPLEX, which most modelling tools and solvers write.
//!
//! The [`parser`] reads a [`program`] as the file states it. [`domains`] finds a range or an equation
//! for each variable, and [`translate`] writes the whole as a problem. Numbers stay exact throughout.

mod domains;
mod parser;
mod program;
mod range;
mod section;
mod tokens;
mod translate;

use itertools::Itertools;

use self::section::{Section, heading};
use self::tokens::Spacing;
use super::mistake::{Mistake, Reading};
use super::problem::language;
use super::token::{MAX_TITLE_LINES, is_line_end, onward};
use crate::puzzle::problem::Problem;

/// The comment that opens a file from Gurobi.
const GUROBI: &str = "\\ LP format - for model browsing";

/// `None` unless the text is an LP file, or one of its relatives. `puzzle_lines` are its lines as the
/// other formats take them.
pub fn read<'a>(text: &'a str, puzzle_lines: &[&'a str]) -> Option<Reading<'a, Problem>> {
    let lines = text.split(is_line_end).filter_map(tokens::without_comment);
    let top = lines.clone().take(MAX_TITLE_LINES + 1).collect_vec();
    if let Some(mistake) = mps(lines.clone()) {
        return Some(Err(mistake.into()));
    }
    let first = opening(&top)?;
    // A `problem` has `maximize` too.
    if language::from_header(puzzle_lines).is_some() {
        return None;
    }
    let body = onward(text, top[first]);
    if let Some(mistake) = lp_solve(top[first], body) {
        return Some(Err(mistake.into()));
    }
    let is_heading =
        |line| matches!(heading(line), Some((Section::Constraints, _) | (_, "" | ":")));
    let is_by_gurobi = text[..text.len() - body.len()].contains(GUROBI);
    let spacing = if is_by_gurobi { Spacing::Required } else { Spacing::Optional };
    let has_sections = lines.skip(first + 1).any(is_heading);
    has_sections.then(|| {
        check_title(&top[..first], top[first])?;
        translate::problem(&parser::program(body, spacing)?, top[first])
    })
}

/// A title is skipped, so it must not be a part of the model, such as a misspelt objective.
fn check_title<'a>(title: &[&'a str], opening: &str) -> Result<(), Mistake<'a>> {
    let has_objective = matches!(heading(opening), Some((Section::Objective(_), _)));
    let has_operator = |line: &str| ["<=", ">=", " + "].iter().any(|sign| line.contains(sign));
    title.iter().find(|line| !has_objective || has_operator(line)).map_or(Ok(()), |line| {
        Err(Mistake::new(
            line,
            "this stands above the model, which starts with `Minimize` or `Maximize`",
        )
        .help("if it is a title, put `\\` before it"))
    })
}

/// The line that starts the model. A title may start with `Maximize` too, so that word on a line of
/// its own goes first.
fn opening(lines: &[&str]) -> Option<usize> {
    let headings = || lines.iter().map(|line| heading(line));
    let above = headings().position(|it| matches!(it, Some((Section::Constraints, "" | ":"))));
    let objective = |is_alone: bool| {
        headings().take(above.unwrap_or(lines.len())).position(
            |it| matches!(it, Some((Section::Objective(_), rest)) if rest.is_empty() || !is_alone),
        )
    };
    objective(true).or_else(|| objective(false)).or(above)
}

fn mps<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<Mistake<'a>> {
    /// `NAME`, `OBJSENSE` and `OBJNAME`, the last two with a line for their value.
    const ABOVE_ROWS: usize = 5;
    let mut lines = lines.filter(|line| !line.starts_with('*'));
    let rows = lines.by_ref().take(MAX_TITLE_LINES + ABOVE_ROWS).find(|&line| line == "ROWS")?;
    lines.any(|line| line == "COLUMNS").then(|| {
        Mistake::new(rows, "this is an MPS file, which qcage does not read").help(
            "have your tool write an LP file, or convert this one with the Python package highspy: \
             `h = highspy.Highs(); h.readModel(\"model.mps\"); h.writeModel(\"model.lp\")`",
        )
    })
}

/// That format has the same extension and other rules, such as `int x;` for a section.
fn lp_solve<'a>(first: &'a str, body: &'a str) -> Option<Mistake<'a>> {
    let (_, rest) = heading(first)?;
    let line = body.split(is_line_end).next()?;
    let has_constraints = |line| matches!(heading(line), Some((Section::Constraints, _)));
    let mut lines = body.split(is_line_end).filter_map(tokens::without_comment);
    (rest.starts_with(':') && line.contains(';') && !lines.any(has_constraints)).then(|| {
        Mistake::new(first, "this is lp_solve's own format, and qcage reads the LP format of CPLEX")
            .help("leave out each `;`, and add the lines `Subject To`, `Generals` and `End`")
    })
}

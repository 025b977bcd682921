//! The headings of an LP file.

use super::tokens::{Spacing, name};
use crate::model::Sense;
use crate::syntax::token::{is_blank, is_line_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Objective(Sense),
    Constraints,
    /// Lazy constraints and cuts, which differ from others only in when a solver adds them.
    Pool,
    /// Gurobi's general constraints.
    Functions,
    Bounds,
    Generals,
    Binaries,
    SemiContinuous,
    OrderedSets,
    /// It holds these, which qcage does not read.
    Unsupported(&'static str),
    End,
}

/// A spelling stands before any other that it starts with.
const HEADINGS: [(Section, &[&str]); 13] = [
    (Section::Objective(Sense::Minimize), &["minimize", "minimise", "minimum", "min"]),
    (Section::Objective(Sense::Maximize), &["maximize", "maximise", "maximum", "max"]),
    (Section::Constraints, &["subject to", "such that", "s.t.", "s.t", "st.", "st"]),
    (Section::Pool, &["lazy constraints", "user cuts"]),
    (Section::Functions, &["general constraints", "general constraint", "gencons", "g.c."]),
    (Section::Bounds, &["bounds", "bound"]),
    (Section::Generals, &["generals", "general", "gen", "integers", "integer", "int"]),
    (Section::Binaries, &["binaries", "binary", "bin"]),
    (Section::SemiContinuous, &["semi-continuous", "semis", "semi"]),
    (Section::OrderedSets, &["sos"]),
    (Section::Unsupported("piecewise-linear functions"), &["pwlobj", "pwl"]),
    (Section::Unsupported("scenarios"), &["scenario"]),
    (Section::End, &["end"]),
];

/// The section whose heading the text starts with, and the text from what follows on that line.
pub fn heading(text: &str) -> Option<(Section, &str)> {
    let first = name(text, Spacing::Optional).ok()?.1;
    HEADINGS.iter().find_map(|&(section, spellings)| {
        let rest = spellings.iter().find_map(|spelling| after(spelling, text))?;
        (first.len() + rest.len() <= text.len()).then_some((section, rest))
    })
}

fn after<'a>(spelling: &str, text: &'a str) -> Option<&'a str> {
    spelling.split(' ').try_fold(text, |text, word| {
        let (own, rest) = text.split_at_checked(word.len())?;
        let is_word = own.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphanumeric);
        is_word.then(|| rest.trim_start_matches(|c| is_blank(c) && !is_line_end(c)))
    })
}

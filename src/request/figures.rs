//! Numbers, tables and paragraphs as people read them.

use itertools::Itertools;
use num_bigint::BigUint;

use crate::render::numerals;

const GUTTER: &str = "   ";
const LINE_WIDTH: usize = 96;

pub fn whole(number: impl Into<BigUint>) -> String {
    numerals::count(&number.into())
}

pub fn counted(number: impl Into<BigUint>, noun: &str) -> String {
    numerals::counted(&number.into(), noun)
}

/// Four places, unless they would show as zero what is not.
pub fn probability(probability: f64) -> String {
    if probability == 0.0 || probability >= 1e-3 {
        format!("{probability:.4}")
    } else {
        format!("{probability:.2e}")
    }
}

/// `names` columns to the left and figures to the right, with a rule between the sections.
pub fn table(names: usize, sections: &[Vec<Vec<String>>]) -> String {
    let rows = || sections.iter().flatten();
    let width = |column: usize| rows().map(|row| row[column].chars().count()).fold(0, usize::max);
    let widths = (0..rows().next().map_or(0, Vec::len)).map(width).collect_vec();
    let line = |row: &Vec<String>| {
        let mut cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < names { format!("{cell:width$}") } else { format!("{cell:>width$}") }
        });
        format!("{}\n", cells.join(GUTTER).trim_end())
    };
    let rule = widths.iter().map(|&width| "─".repeat(width)).join(&"─".repeat(GUTTER.len())) + "\n";
    let filled = sections.iter().filter(|rows| !rows.is_empty());
    filled.map(|rows| rows.iter().map(line).join("")).join(&rule)
}

pub fn wrapped(paragraph: &str) -> String {
    let lines = paragraph.split(' ').map(String::from).coalesce(|line, word| {
        let fits = line.chars().count() + 1 + word.chars().count() <= LINE_WIDTH;
        if fits { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    });
    lines.collect_vec().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_probability_is_not_shown_as_zero() {
        assert_eq!([0.0, 2.5e-9, 0.472_656].map(probability), ["0.0000", "2.50e-9", "0.4727"]);
    }
}

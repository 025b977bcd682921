//! A problem's variables as a table: their values, or their ranges above its constraints.

use anstyle::Style;
use itertools::Itertools;

use super::styled;
use crate::puzzle::problem::{Assignment, Decimal, Problem};

const MAX_WIDTH: usize = 78;
const GAP: &str = "   ";
const NUMBER: Style = Style::new().bold();

/// Up to this many numbers are a label of one line.
const NUMBERS_IN_A_LINE: usize = 20;

pub fn draw(problem: &Problem, values: Option<&Assignment>) -> String {
    let Some(values) = values else {
        let ranges = problem.declarations().iter();
        let ranges = ranges.filter_map(|it| Some((it.name.as_str(), it.range()?.to_string())));
        let constraints = problem.lines().map(|line| problem.writer().line(line) + "\n");
        return table(&ranges.collect_vec(), "in") + &constraints.collect::<String>();
    };
    table(&values.iter().map(|(name, number)| (name, number.to_string())).collect_vec(), "=")
}

/// The numbers alone, in the order of declaration.
pub fn label(values: &Assignment) -> Vec<String> {
    let width = values.numbers().iter().map(|number| number.to_string().len()).max().unwrap_or(0);
    let line =
        |numbers: &[Decimal]| numbers.iter().map(|number| format!("{number:width$}")).join(" ");
    values.numbers().chunks(NUMBERS_IN_A_LINE).map(line).collect()
}

fn table(entries: &[(&str, String)], link: &str) -> String {
    let names = entries.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let numbers = entries.iter().map(|(_, number)| number.len()).max().unwrap_or(0);
    let columns = (MAX_WIDTH + GAP.len()) / (names + link.len() + numbers + 2 + GAP.len());
    let entry = |(name, number): &(&str, String)| {
        format!("{name:>names$} {link} {}", styled(NUMBER, format!("{number:>numbers$}")))
    };
    entries.chunks(columns.max(1)).map(|line| line.iter().map(entry).join(GAP) + "\n").collect()
}

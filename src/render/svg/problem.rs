//! A problem as a table of its variables, with their values or their ranges, above its constraints.
//! One that colours a graph is drawn as that.

use itertools::Itertools;
use svg::Node;

use super::canvas::{self, ACCENT, FAINT, MARGIN, MUTED, TINT, rectangle, text, text_width};
use super::graph::Graph;
use crate::diagnostic::shortened;
use crate::puzzle::problem::{Assignment, Problem};

const MAX_WIDTH: usize = 720;
const MIN_CELL_WIDTH: usize = 44;
const PADDING: usize = 8;
const ROW: usize = 28;
const LINE: usize = 20;
const NAME_SIZE: usize = 14;
const NUMBER_SIZE: usize = 16;

/// The constraints after these are only counted.
const MAX_LISTED: usize = 24;
const MAX_CHARACTERS: usize = 76;

pub fn draw(problem: &Problem, values: Option<&Assignment>) -> String {
    if let Some(graph) = Graph::of(problem) {
        return graph.draw(values);
    }
    let variables = problem.declarations();
    let numbers = match values {
        Some(values) => values.numbers().iter().map(ToString::to_string).collect_vec(),
        None => variables
            .iter()
            .map(|it| it.range().map_or("let".into(), |it| it.to_string()))
            .collect(),
    };
    let widths = variables.iter().map(|it| text_width(&it.name, NAME_SIZE));
    let widths = widths.chain(numbers.iter().map(|number| text_width(number, NUMBER_SIZE)));
    let cell = widths.map(|width| width + 2 * PADDING).fold(MIN_CELL_WIDTH, usize::max);
    let bands = variables.len().div_ceil((MAX_WIDTH / cell).max(1));
    let (columns, band) = (variables.len().div_ceil(bands), 2 * ROW + PADDING);

    let lines = listed_constraints(problem);
    let width =
        lines.iter().map(|line| text_width(line, NAME_SIZE)).fold(columns * cell, usize::max);
    let size = (
        width + 2 * MARGIN,
        bands * band - PADDING + lines.len() * LINE + lines.len().min(1) * PADDING + 2 * MARGIN,
    );
    let mut page = canvas::page(&format!("A problem in {} variables", variables.len()), size);
    for (at, (variable, number)) in variables.iter().zip(&numbers).enumerate() {
        let (x, y) = (MARGIN + at % columns * cell, MARGIN + at / columns * band);
        page.append(rectangle((x, y), (cell, ROW), TINT));
        page.append(rectangle((x, y), (cell, 2 * ROW), "none").set("stroke", FAINT));
        page.append(text((x + cell / 2, y + ROW / 2), NAME_SIZE, &variable.name));
        let number = text((x + cell / 2, y + ROW + ROW / 2), NUMBER_SIZE, number);
        page.append(number.set("fill", if values.is_some() { ACCENT } else { MUTED }));
    }
    for (at, line) in lines.iter().enumerate() {
        let y = MARGIN + bands * band + at * LINE + LINE / 2;
        page.append(text((MARGIN, y), NAME_SIZE, line).set("text-anchor", "start"));
    }
    canvas::finish(&page)
}

fn listed_constraints(problem: &Problem) -> Vec<String> {
    let texts = problem.lines().take(MAX_LISTED).map(|line| problem.writer().line(line));
    let rest = problem.lines().count().saturating_sub(MAX_LISTED);
    let texts = texts.map(|text| shortened(&text, MAX_CHARACTERS).to_string());
    texts.chain((rest > 0).then(|| format!("and {rest} more"))).collect()
}

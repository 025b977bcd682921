//! A bar for each candidate's signed amplitude, after each stage of a search.

use itertools::Itertools;
use svg::Node;
use svg::node::element::Group;

use super::canvas::{
    self, ACCENT, FAINT, INK, MARGIN, MUTED, Point, SOLUTION, rectangle, strokes, text, text_width,
};
use crate::render::histogram::{Outcome, one_line};
use crate::render::numerals::counted;

/// The area of one panel's bars.
const PLOT: Point = (384, 140);
const AXIS_WIDTH: usize = 52;
const TITLE_HEIGHT: usize = 34;
const TEXT_SIZE: usize = 13;
const LABEL_SIZE: usize = 10;
/// With more candidates, neighbours share a bar.
const MAX_BARS: usize = 128;
/// With more candidates, they are not named.
const MAX_LABELS: usize = 32;

/// The preparation, and under it a row for each iteration: after its oracle, and its diffuser.
/// `has_smaller_phase` says that the compiled search is not the plain one that is drawn.
pub fn amplitudes(
    candidates: &[Outcome],
    prepared: &[f64],
    iterations: &[[Vec<f64>; 2]],
    has_smaller_phase: bool,
) -> String {
    let all = iterations.iter().flatten().flatten().chain(prepared);
    let labels = candidates.iter().map(|it| one_line(it.board)).take(MAX_LABELS + 1);
    let labels: Option<Vec<_>> = labels.collect();
    let chart = Chart {
        candidates,
        labels: labels.filter(|it| it.len() <= MAX_LABELS).unwrap_or_default(),
        top: round_up(all.fold(0.0, |most, it| it.abs().max(most))),
        is_uniform: prepared.iter().all(|it| (it - prepared[0]).abs() < 1e-9 * it),
    };
    let row_height = TITLE_HEIGHT + PLOT.1 + MARGIN;
    let first_row = row_height + chart.label_height();
    let place = |column: usize, top: usize| {
        format!("translate({} {})", AXIS_WIDTH + column * (AXIS_WIDTH + PLOT.0), top + TITLE_HEIGHT)
    };
    let size = (2 * (AXIS_WIDTH + PLOT.0) + MARGIN, first_row + iterations.len() * row_height);
    let mut page = canvas::page("The amplitudes after each stage of the search", size);
    let opening = chart.panel("After the preparation", prepared).add(chart.names());
    page.append(opening.set("transform", place(0, 0)));
    page.append(chart.legend(has_smaller_phase).set("transform", place(1, 0)));
    for (row, stages) in iterations.iter().enumerate() {
        for (column, (stage, amplitudes)) in ["oracle", "diffuser"].iter().zip(stages).enumerate() {
            let panel = chart.panel(&format!("After {stage} {}", row + 1), amplitudes);
            page.append(panel.set("transform", place(column, first_row + row * row_height)));
        }
    }
    canvas::finish(&page)
}

struct Chart<'a> {
    candidates: &'a [Outcome<'a>],
    labels: Vec<String>,
    /// The amplitude at the top of every panel.
    top: f64,
    /// Only then is the diffuser a reflection about the mean.
    is_uniform: bool,
}

impl Chart<'_> {
    fn y(&self, amplitude: f64) -> usize {
        ((1.0 - amplitude / self.top) * PLOT.1 as f64 / 2.0).round() as usize
    }

    fn x(&self, candidate: usize) -> usize {
        candidate * PLOT.0 / self.candidates.len()
    }

    fn panel(&self, title: &str, amplitudes: &[f64]) -> Group {
        let solutions = self.candidates.iter().positions(|it| it.valid);
        let chance = solutions.fold(0.0, |sum, at| sum + amplitudes[at].powi(2));
        let heading = |x, anchor, content: &str| {
            let heading = text((x, 0), TEXT_SIZE, content).set("text-anchor", anchor);
            heading.set("transform", "translate(0 -14)")
        };
        let odds = format!("P(solution) = {chance:.*}", if chance < 0.01 { 6 } else { 3 });
        let mut panel = Group::new()
            .add(heading(0, "start", title).set("font-weight", "bold"))
            .add(heading(PLOT.0, "end", &odds).set("fill", MUTED));
        for level in [self.top, 0.0, -self.top] {
            let (y, label) = (self.y(level), level.to_string().replace('-', "−"));
            panel.append(strokes([[(0, y), (PLOT.0, y)]], FAINT, 1));
            let label = text((0, y), LABEL_SIZE + 1, &label).set("text-anchor", "end");
            panel.append(label.set("dx", -6).set("fill", MUTED));
        }
        for valid in [false, true] {
            self.bars(&mut panel, amplitudes, valid);
        }
        if self.is_uniform {
            let y = self.y(amplitudes.iter().sum::<f64>() / amplitudes.len() as f64);
            panel.append(strokes([[(0, y), (PLOT.0, y)]], INK, 1).set("stroke-dasharray", 4));
        }
        panel
    }

    /// A bar that is shared reaches as far up and down as any of its candidates of that kind.
    fn bars(&self, panel: &mut Group, amplitudes: &[f64], valid: bool) {
        let count = amplitudes.len().min(MAX_BARS);
        let own =
            amplitudes.iter().enumerate().filter(|(at, _)| self.candidates[*at].valid == valid);
        for (bar, shared) in &own.chunk_by(|(at, _)| at * count / amplitudes.len()) {
            let (low, high) =
                shared.fold((0.0, 0.0), |(low, high), (_, it)| (it.min(low), it.max(high)));
            let (left, right) = (bar * PLOT.0 / count, (bar + 1) * PLOT.0 / count);
            let gap = (right - left) / 4;
            let size = (right - left - gap, self.y(low) - self.y(high));
            let colour = if valid { SOLUTION } else { ACCENT };
            panel.append(rectangle((left + gap / 2, self.y(high)), size, colour));
        }
    }

    fn label_height(&self) -> usize {
        self.labels.iter().map(|label| text_width(label, LABEL_SIZE)).fold(0, usize::max)
    }

    /// Each candidate's board, written upwards under its bar.
    fn names(&self) -> Group {
        self.labels.iter().enumerate().fold(Group::new(), |names, (at, label)| {
            let (x, y) = (self.x(at).midpoint(self.x(at + 1)), PLOT.1 + 6);
            let name = text((x, y), LABEL_SIZE, label).set("text-anchor", "end");
            let colour = if self.candidates[at].valid { SOLUTION } else { MUTED };
            names.add(name.set("transform", format!("rotate(-90 {x} {y})")).set("fill", colour))
        })
    }

    fn legend(&self, has_smaller_phase: bool) -> Group {
        let solutions = self.candidates.iter().filter(|it| it.valid).count();
        let others = counted(&(self.candidates.len() - solutions).into(), "other candidate");
        let line = |row: usize, content: &str| {
            text((26, 7 + 24 * row), TEXT_SIZE, content).set("text-anchor", "start")
        };
        let mut legend = Group::new()
            .add(rectangle((0, 0), (18, 14), SOLUTION))
            .add(line(0, &counted(&solutions.into(), "solution")))
            .add(rectangle((0, 24), (18, 14), ACCENT))
            .add(line(1, &others));
        if self.is_uniform {
            legend.append(strokes([[(0, 55), (18, 55)]], INK, 1).set("stroke-dasharray", 4));
            legend.append(line(2, "the mean amplitude"));
        }
        let about = if self.is_uniform { "the mean" } else { "the prepared state" };
        let notes = [
            "The oracle flips the sign of each solution.".to_owned(),
            format!("The diffuser reflects the amplitudes about {about}."),
        ];
        let caveat = "The compiled search uses a smaller phase than π.";
        let notes = notes.into_iter().chain(has_smaller_phase.then(|| caveat.into()));
        let notes = (4..).zip(notes).map(|(row, note)| line(row, &note).set("x", 0));
        notes.fold(legend, |legend, note| legend.add(note.set("fill", MUTED)))
    }
}

/// The next number of one significant digit.
fn round_up(amplitude: f64) -> f64 {
    let scale = 10_f64.powi(-amplitude.log10().floor() as i32);
    (amplitude * scale - 1e-9).ceil() / scale
}

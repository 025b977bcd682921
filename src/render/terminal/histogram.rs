//! Measured outcomes as bars, labelled with their boards.

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::{digits, styled};
use crate::puzzle::Board;
use crate::puzzle::kenken::Grid;

/// Outcomes are shown until their labels fill this many lines.
const MAX_LINES: usize = 10;
/// The fewest outcomes shown, however tall their labels are.
const MIN_SHOWN: usize = 3;
/// A grid up to this size is written on one line.
const MAX_INLINE_SIZE: usize = 4;
const BAR_WIDTH: usize = 16;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const SOLUTION: Style = AnsiColor::Green.on_default();

/// How often a board was measured. Without a board, the bits named no candidate.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<'a> {
    pub board: Option<&'a Board>,
    pub count: u64,
    pub valid: bool,
}

struct Bar {
    label: Vec<String>,
    count: u128,
    valid: bool,
}

/// The first few outcomes, which should be the most frequent, and then the rest in sum.
pub fn histogram(outcomes: &[Outcome<'_>]) -> String {
    let bars = bars(outcomes);
    let total = bars.iter().map(|bar| bar.count).sum::<u128>().max(1);
    let longest = bars.iter().map(|bar| bar.count).fold(1, u128::max);
    let count_width = longest.to_string().len();
    let label_width =
        bars.iter().flat_map(|bar| &bar.label).map(|it| width(it)).fold(0, usize::max);
    let draw = |bar: &Bar| {
        let (first, others) = (&bar.label[0], &bar.label[1..]);
        let padding = " ".repeat(label_width - width(first));
        let percent = 100.0 * bar.count as f64 / total as f64;
        let stroke = stroke((bar.count * 8 * BAR_WIDTH as u128).div_ceil(longest) as usize);
        let stroke = if bar.valid { styled(SOLUTION, stroke + " solution") } else { stroke };
        let line = format!("{first}{padding}  {:count_width$} {percent:5.1}% {stroke}", bar.count);
        format!("{}\n", [&line].into_iter().chain(others).format("\n"))
    };
    let is_tall = bars.iter().any(|bar| bar.label.len() > 1);
    bars.iter().map(draw).join(if is_tall { "\n" } else { "" })
}

fn bars(outcomes: &[Outcome<'_>]) -> Vec<Bar> {
    let (mut bars, mut lines) = (Vec::new(), 0);
    let mut outcomes = outcomes.iter();
    while (lines < MAX_LINES || bars.len() < MIN_SHOWN)
        && let Some(&Outcome { board, count, valid }) = outcomes.next()
    {
        let label = label(board);
        lines += label.len();
        bars.push(Bar { label, count: count.into(), valid });
    }
    for valid in [true, false] {
        let rest = outcomes.clone().filter(|outcome| outcome.valid == valid);
        let count = rest.clone().map(|outcome| u128::from(outcome.count)).sum();
        match rest.count() {
            0 => {}
            more => bars.push(Bar { label: vec![format!("{more} more")], count, valid }),
        }
    }
    bars
}

fn label(board: Option<&Board>) -> Vec<String> {
    match board {
        None => vec!["no board".to_owned()],
        Some(Board::Digits(board)) => digits::lines(board).collect(),
        Some(Board::KenKen(Grid { rows })) => {
            let width = rows.iter().flatten().max().map_or(0, |digit| digit.to_string().len());
            let line = |row: &Vec<u32>| row.iter().map(|it| format!("{it:width$}")).join(" ");
            let mut lines = rows.iter().map(line);
            if rows.len() <= MAX_INLINE_SIZE { vec![lines.join(" / ")] } else { lines.collect() }
        }
    }
}

fn stroke(eighths: usize) -> String {
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

fn width(line: &str) -> usize {
    strip_str(line).map(|plain| plain.chars().count()).sum()
}

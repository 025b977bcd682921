//! A histogram in text.

use std::fmt;

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::bars::{Bar, Histogram};

const BAR_WIDTH: usize = 16;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const SOLUTION: Style = AnsiColor::Green.on_default();

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |bar: &Bar| bar.count.map_or(String::new(), |count| count.to_string());
        let count_width = self.bars.iter().map(|bar| count(bar).len()).fold(0, usize::max);
        let labels = self.bars.iter().flat_map(|bar| &bar.label);
        let label_width = labels.map(|it| width(it)).fold(0, usize::max);
        let draw = |bar: &Bar| {
            let (first, others) = (&bar.label[0], &bar.label[1..]);
            let padding = " ".repeat(label_width - width(first));
            let (count, percent) = (count(bar), self.percent(bar));
            let stroke = stroke(self.length(bar, 8 * BAR_WIDTH));
            let stroke = format!("{stroke} {}", bar.remarks().format(", "));
            let style = if bar.valid { SOLUTION } else { Style::new() };
            let stroke = format!("{style}{}{style:#}", stroke.trim_end());
            let line = format!("{first}{padding}  {count:>count_width$} {percent:5.1}% {stroke}");
            format!("{}\n", [&line].into_iter().chain(others).format("\n"))
        };
        let is_tall = self.bars.iter().any(|bar| bar.label.len() > 1);
        write!(f, "{}", self.bars.iter().map(draw).format(if is_tall { "\n" } else { "" }))
    }
}

fn stroke(eighths: usize) -> String {
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

fn width(line: &str) -> usize {
    strip_str(line).map(|plain| plain.chars().count()).sum()
}

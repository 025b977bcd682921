//! Measured outcomes as horizontal bars.

use anstream::adapter::strip_str;
use svg::Node;

use super::canvas::{self, ACCENT, MARGIN, MUTED, SOLUTION, rectangle, text, text_width};
use crate::render::Histogram;
use crate::render::numerals::count;

const TEXT_SIZE: usize = 13;
const LINE_HEIGHT: usize = 16;
const GAP: usize = 8;
const MAX_BAR: usize = 360;
/// Room for the figures after the longest bar.
const FIGURES: usize = 210;

pub fn histogram(histogram: &Histogram) -> String {
    let bars = &histogram.bars;
    // A space that cannot break is one that no viewer collapses.
    let plain = |line: &String| strip_str(line).to_string().replace(' ', "\u{a0}");
    let lines = bars.iter().flat_map(|bar| &bar.label);
    let label_width = lines.clone().map(|it| text_width(&plain(it), TEXT_SIZE)).fold(0, usize::max);
    let left = MARGIN + label_width + GAP;
    let height = 2 * MARGIN + lines.count() * LINE_HEIGHT + bars.len().saturating_sub(1) * GAP;
    let objectives = bars.iter().filter_map(|bar| bar.objective.and(bar.remarks().last()));
    let after = FIGURES + objectives.map(|it| text_width(&it, TEXT_SIZE)).fold(0, usize::max);
    let mut page = canvas::page("The most frequent outcomes", (left + MAX_BAR + after, height));
    let mut top = MARGIN;
    for bar in bars {
        let (length, middle) = (histogram.length(bar, MAX_BAR), top + LINE_HEIGHT / 2);
        let colour = if bar.valid { SOLUTION } else { ACCENT };
        page.append(rectangle((left, top), (length, LINE_HEIGHT), colour));
        let shots = bar.count.map_or(String::new(), |it| format!(" ({})", count(&it.into())));
        let kind: String = bar.remarks().map(|remark| format!(", {remark}")).collect();
        let figures = format!("{:.1}%{shots}{kind}", histogram.percent(bar));
        let figures = text((left + length + GAP, middle), TEXT_SIZE, &figures);
        page.append(figures.set("text-anchor", "start").set("fill", MUTED));
        for (row, line) in bar.label.iter().enumerate() {
            let line = text((MARGIN, middle + row * LINE_HEIGHT), TEXT_SIZE, &plain(line));
            page.append(line.set("text-anchor", "start").set("font-family", "monospace"));
        }
        top += bar.label.len() * LINE_HEIGHT + GAP;
    }
    canvas::finish(&page)
}

//! A tree from left to right. Each line has its coin above it and its forced steps below, and the
//! ends stand in a column with their weights.

use itertools::Itertools;
use svg::Node;
use svg::node::element::{Group, Text};

use super::canvas::{
    self, ACCENT, FAINT, INK, MARGIN, MUTED, PAPER, Point, SOLUTION, circle, strokes, text,
    text_width,
};
use crate::diagnostic::shortened;
use crate::pipeline::{Subtree, SubtreeEnd};
use crate::render::numerals::{counted, weight};

const TOP: usize = 92;
const TEXT_SIZE: usize = 13;
const SMALL_SIZE: usize = 11;
const LINE: usize = 14;
const PADDING: usize = 10;
const MARK: usize = 6;
const MIN_LENGTH: usize = 24;

/// Forced steps get so many lines of about so many characters, and the rest are counted.
const MAX_LINES: usize = 5;
const LINE_CHARACTERS: usize = 16;
const MAX_CHARACTERS: usize = 44;
const MAX_REASON_CHARACTERS: usize = 60;

const KEY: &str = "Above each line: its coin's odds and pick. Below it: the forced steps.";

/// A subtree with its labels and its size.
struct Block<'a> {
    subtree: &'a Subtree,
    coin: Option<(String, String)>,
    forced: Vec<String>,
    halves: Vec<Block<'a>>,
    /// Of its own line.
    length: usize,
    /// The room that the whole takes above and below that line, and to the right of its start.
    above: usize,
    below: usize,
    width: usize,
}

/// The column of ends.
struct Ends {
    x: usize,
    weight_width: usize,
    has_all_solutions: bool,
}

/// Without `has_all_solutions`, a folded branch may hold more than it knows of.
pub fn tree(root: &Subtree, has_all_solutions: bool, title: &str, summary: &str) -> String {
    let block = Block::new(root);
    let widest = |label: &dyn Fn(&Subtree) -> String| {
        block.ends().into_iter().map(|end| text_width(&label(end), TEXT_SIZE)).fold(0, usize::max)
    };
    let weight_width = widest(&|end| weight(end.weight)).max(text_width("weight", SMALL_SIZE));
    let ends = Ends { x: MARGIN + block.width + MARK, weight_width, has_all_solutions };
    let width = ends.verdict_x() + widest(&|end| ends.verdict(end));
    let headings = [text_width(title, 16), text_width(summary, 12), text_width(KEY, SMALL_SIZE)];
    let width = headings.into_iter().fold(width, usize::max) + MARGIN;

    let mut page = canvas::page(title, (width, TOP + block.above + block.below + MARGIN))
        .add(label((MARGIN, 24), 16, title, INK).set("font-weight", "bold"))
        .add(label((MARGIN, 46), TEXT_SIZE, summary, INK))
        .add(label((MARGIN, 66), SMALL_SIZE, KEY, MUTED))
        .add(label((ends.weight_x(), TOP - 2), SMALL_SIZE, "weight", MUTED));
    page.append(block.draw((MARGIN, TOP + block.above), &ends));
    canvas::finish(&page)
}

fn label(start: Point, size: usize, content: &str, colour: &str) -> Text {
    text(start, size, content).set("text-anchor", "start").set("fill", colour)
}

impl<'a> Block<'a> {
    fn new(subtree: &'a Subtree) -> Self {
        let short = |picks: &str| shortened(picks, MAX_CHARACTERS);
        let first = subtree.steps.first();
        let coin = first.and_then(|step| Some((weight(step.odds?), short(&step.picks))));
        let forced = subtree.steps.iter().filter(|step| step.odds.is_none());
        let forced = lines(forced.map(|step| short(&step.picks)));
        let coin_width = coin.iter().map(|(odds, picks)| format!("{odds} {picks}"));
        let widths = coin_width.map(|line| text_width(&line, 12));
        let widths = widths.chain(forced.iter().map(|line| text_width(line, 10)));
        let length = widths.map(|width| width + 2 * PADDING).fold(MIN_LENGTH, usize::max);

        let halves = match &subtree.end {
            SubtreeEnd::Coin(halves) => halves.iter().map(Self::new).collect(),
            _ => vec![],
        };
        let (mut above, mut below) = (LINE + PADDING + 2, forced.len() * LINE + PADDING);
        if let [upper, lower] = &halves[..] {
            let offset = Self::offset(upper, lower);
            (above, below) = (above.max(offset + upper.above), below.max(offset + lower.below));
        }
        let width = length + halves.iter().map(|half| half.width).fold(0, usize::max);
        Self { subtree, coin, forced, halves, length, above, below, width }
    }

    /// How far the lines of two halves are from the line of their coin.
    fn offset(upper: &Self, lower: &Self) -> usize {
        (upper.below + lower.above).div_ceil(2)
    }

    fn ends(&self) -> Vec<&Subtree> {
        match &self.halves[..] {
            [] => vec![self.subtree],
            halves => halves.iter().flat_map(Self::ends).collect(),
        }
    }

    fn line(&self, points: [Point; 2]) -> impl Node + use<> {
        let (colour, width) = if self.subtree.has_solution() { (SOLUTION, 3) } else { (FAINT, 2) };
        strokes([points], colour, width).set("stroke-linecap", "round")
    }

    fn draw(&self, (x, y): Point, ends: &Ends) -> Group {
        let fork = if self.halves.is_empty() { ends.x } else { x + self.length };
        let mut group = Group::new().add(self.line([(x, y), (fork, y)]));
        if let Some((odds, picks)) = &self.coin {
            let (odds_x, y) = (x + PADDING, y - PADDING);
            group.append(label((odds_x, y), 12, odds, ACCENT));
            group.append(label((odds_x + text_width(odds, 12) + 5, y), 12, picks, INK));
        }
        for (row, line) in self.forced.iter().enumerate() {
            group.append(label((x + PADDING, y + 11 + row * LINE), 10, line, MUTED));
        }
        let [upper, lower] = &self.halves[..] else {
            return group.add(ends.draw(self.subtree, y));
        };
        let offset = Self::offset(upper, lower);
        for (half, row) in [(upper, y - offset), (lower, y + offset)] {
            group.append(half.line([(fork, y), (fork, row)]));
            group.append(half.draw((fork, row), ends));
        }
        group.add(circle((fork, y), MARK, PAPER).set("stroke", ACCENT).set("stroke-width", 2))
    }
}

/// Short steps share a line.
fn lines(steps: impl Iterator<Item = String>) -> Vec<String> {
    let lines = steps.map(|step| (step, 1)).coalesce(|(line, count), (step, one)| {
        match line.chars().count() + step.chars().count() < LINE_CHARACTERS {
            true => Ok((format!("{line}, {step}"), count + one)),
            false => Err(((line, count), (step, one))),
        }
    });
    let mut lines: Vec<(String, usize)> = lines.collect();
    if lines.len() > MAX_LINES {
        let rest: usize = lines.drain(MAX_LINES - 1..).map(|(_, count)| count).sum();
        lines.push((format!("and {rest} more"), rest));
    }
    lines.into_iter().map(|(line, _)| line).collect()
}

impl Ends {
    fn weight_x(&self) -> usize {
        self.x + MARK + PADDING
    }

    fn verdict_x(&self) -> usize {
        self.weight_x() + self.weight_width + PADDING
    }

    fn verdict(&self, end: &Subtree) -> String {
        match (&end.end, self.has_all_solutions) {
            (SubtreeEnd::Solution, _) => "solution".into(),
            (SubtreeEnd::DeadEnd(None), _) => "dead end".into(),
            (SubtreeEnd::DeadEnd(Some(reason)), _) => {
                format!("dead end: {}", shortened(reason, MAX_REASON_CHARACTERS))
            }
            (SubtreeEnd::Folded(0), true) => "more coins, and only dead ends".into(),
            (&SubtreeEnd::Folded(count @ 1..), is_all) => {
                let at_least = if is_all { "" } else { "at least " };
                format!("more coins, and {at_least}{}", counted(&count.into(), "solution"))
            }
            (SubtreeEnd::Folded(0), false) | (SubtreeEnd::Coin(_), _) => "more coins".into(),
        }
    }

    fn draw(&self, end: &Subtree, y: usize) -> Group {
        let (x, colour) = (self.x, if end.has_solution() { SOLUTION } else { MUTED });
        let (left, right, top, bottom) = (x - MARK, x + MARK, y - MARK, y + MARK);
        let group = match end.end {
            SubtreeEnd::Solution => Group::new().add(circle((x, y), MARK + 1, colour)),
            SubtreeEnd::DeadEnd(_) => {
                let cross = [[(left, top), (right, bottom)], [(left, bottom), (right, top)]];
                Group::new().add(strokes(cross, colour, 2))
            }
            SubtreeEnd::Folded(_) | SubtreeEnd::Coin(_) => {
                let fan = [(left, y), (right, top), (right, bottom), (left, y)];
                Group::new().add(strokes([fan], colour, 2).set("fill", PAPER))
            }
        };
        group.add(label((self.weight_x(), y), TEXT_SIZE, &weight(end.weight), INK)).add(label(
            (self.verdict_x(), y),
            TEXT_SIZE,
            &self.verdict(end),
            colour,
        ))
    }
}

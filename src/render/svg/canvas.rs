//! The page, the inks and the shapes that all pictures share.
//!
//! Coordinates are whole pixels, so a picture is the same bytes on every machine.

use itertools::Itertools;
use svg::Document;
use svg::node::element::{Circle, Path, Rectangle, Text, Title};

use crate::diagnostic::printable;

pub const INK: &str = "#1b1f24";
pub const MUTED: &str = "#656d76";
pub const FAINT: &str = "#afb8c1";
pub const ACCENT: &str = "#0b5cad";
pub const SOLUTION: &str = "#d9730d";
pub const TINT: &str = "#e6f0fa";
pub const PAPER: &str = "#ffffff";

pub const MARGIN: usize = 16;

/// Rightwards, then downwards.
pub type Point = (usize, usize);

/// An opaque page, since a dark theme would hide the ink.
pub fn page(title: &str, (width, height): Point) -> Document {
    Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("role", "img")
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("text-anchor", "middle")
        .set("fill", INK)
        .add(Title::new(title))
        .add(rectangle((0, 0), (width, height), PAPER))
}

pub fn finish(page: &Document) -> String {
    format!("{page}\n")
}

pub fn rectangle((x, y): Point, (width, height): Point, fill: &str) -> Rectangle {
    let placed = Rectangle::new().set("x", x).set("y", y);
    placed.set("width", width).set("height", height).set("fill", fill)
}

pub fn circle((x, y): Point, radius: usize, fill: &str) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill)
}

/// A line through each run of points.
pub fn strokes<Run: IntoIterator<Item = Point>>(
    runs: impl IntoIterator<Item = Run>,
    colour: &str,
    width: usize,
) -> Path {
    let run = |run: Run| format!("M{}", run.into_iter().map(|(x, y)| format!("{x},{y}")).join(" "));
    let path = Path::new().set("d", runs.into_iter().map(run).join(""));
    path.set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

/// Text centred on a point. The baseline is placed here because viewers disagree about
/// `dominant-baseline`.
pub fn text((x, y): Point, size: usize, content: &str) -> Text {
    Text::new(printable(content)).set("x", x).set("y", y + size * 9 / 25).set("font-size", size)
}

/// Room enough for the text in any common sans-serif font.
pub fn text_width(content: &str, size: usize) -> usize {
    (content.chars().count() * size * 13).div_ceil(20)
}

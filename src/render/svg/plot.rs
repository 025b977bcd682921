//! The page and the axes of a plot.

use svg::node::element::Group;
use svg::{Document, Node};

use super::canvas::{self, FAINT, MUTED, Point, strokes, text};

const PAGE: Point = (720, 420);
pub const LEFT: usize = 76;
pub const TOP: usize = 72;
pub const WIDTH: usize = 600;
pub const HEIGHT: usize = 280;
pub const MAX_TICKS: u32 = 7;
const TEXT_SIZE: usize = 13;

/// `name` is for those who cannot see the picture.
pub fn page(name: &str, title: &str, subtitle: &str) -> Document {
    let heading = |y, size, content| text((LEFT, y), size, content).set("text-anchor", "start");
    canvas::page(name, PAGE)
        .add(heading(24, 16, title).set("font-weight", "bold"))
        .add(heading(46, TEXT_SIZE, subtitle).set("fill", MUTED))
}

/// So far along the level axis, from 0 to 1.
pub fn x(share: f64) -> usize {
    LEFT + (share * WIDTH as f64).round() as usize
}

/// So far up the upright axis, from 0 to 1.
pub fn y(share: f64) -> usize {
    TOP + ((1.0 - share) * HEIGHT as f64).round() as usize
}

/// Each tick has its share of the height, and a rule across the plot.
pub fn upright_axis(name: &str, ticks: impl Iterator<Item = (f64, String)> + Clone) -> Group {
    let rules = ticks.clone().map(|(share, _)| [(LEFT, y(share)), (LEFT + WIDTH, y(share))]);
    let (x, middle) = (LEFT - 54, y(0.5));
    let name = text((x, middle), TEXT_SIZE, name);
    let name = name.set("transform", format!("rotate(-90 {x} {middle})"));
    ticks.fold(Group::new().add(strokes(rules, FAINT, 1)).add(name), |axis, (share, label)| {
        let label = text((LEFT - 10, y(share)), TEXT_SIZE, &label);
        axis.add(label.set("text-anchor", "end").set("fill", MUTED))
    })
}

/// Each tick has its place in pixels.
pub fn level_axis(name: &str, ticks: impl Iterator<Item = (usize, String)>) -> Group {
    let bottom = y(0.0);
    let mut axis = Group::new()
        .add(strokes([[(LEFT, bottom), (LEFT + WIDTH, bottom)]], MUTED, 1))
        .add(text((LEFT + WIDTH / 2, bottom + 46), TEXT_SIZE, name));
    for (x, label) in ticks {
        axis.append(strokes([[(x, bottom), (x, bottom + 5)]], MUTED, 1));
        axis.append(text((x, bottom + 18), TEXT_SIZE, &label).set("fill", MUTED));
    }
    axis
}

/// An axis from one round number to another.
pub struct Axis {
    /// The ticks are these multiples of the spacing.
    first: i64,
    last: i64,
    spacing: f64,
}

impl Axis {
    /// The spacing is 1, 2 or 5 times a power of ten, and no finer than `unit`.
    pub fn around(lowest: f64, highest: f64, unit: f64) -> Self {
        let least = (highest - lowest) / f64::from(MAX_TICKS - 1);
        let powers = std::iter::successors(Some(unit), |power| Some(power * 10.0));
        let mut round = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|factor| factor * power));
        let spacing = round.find(|&spacing| spacing >= least).expect("the powers have no end");
        let first = (lowest / spacing).floor() as i64;
        Self { first, last: ((highest / spacing).ceil() as i64).max(first + 1), spacing }
    }

    /// How far along it a number is, from 0 to 1.
    pub fn share(&self, number: f64) -> f64 {
        (number / self.spacing - self.first as f64) / (self.last - self.first) as f64
    }

    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> + Clone {
        let places = (-self.spacing.log10() - 1e-9).ceil().max(0.0) as usize;
        let numbers = (self.first..=self.last).map(|tick| tick as f64 * self.spacing);
        numbers.map(move |number| (self.share(number), format!("{number:.places$}")))
    }
}

//! The probability of measuring a solution, against the number of iterations.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use svg::Node;
use svg::node::element::Group;

use super::canvas::{self, ACCENT, FAINT, INK, MUTED, PAPER, Point, circle, strokes, text};
use crate::circuit::Angle;
use crate::grover::{Schedule, Share};
use crate::render::numerals::{count, counted};

const PAGE: Point = (720, 420);
const LEFT: usize = 76;
const TOP: usize = 72;
const WIDTH: usize = 600;
const HEIGHT: usize = 280;
/// The curve is placed in parts of a pixel, or it would wobble.
const FINENESS: usize = 10;
const TEXT_SIZE: usize = 13;
const MAX_SAMPLES: u32 = 100;
/// Up to this many iterations each get a dot.
const MAX_DOTS: u32 = 60;
const MAX_TICKS: u32 = 7;
const MIN_ITERATIONS: u32 = 6;

/// The ideal curve for the schedule's phase, with the schedule's own count marked on it.
pub fn success(schedule: &Schedule, share: &Share, title: &str) -> String {
    let Share { part: solutions, whole: space } = share;
    let axis = Axis::showing(&schedule.iterations, &Schedule::best(space, solutions).iterations);
    let point = |step: &BigUint| {
        let then = Schedule { iterations: &axis.start + step, phase: schedule.phase };
        (axis.fine_x(step), fine_y(then.success_probability(space, solutions)))
    };
    let chosen = &schedule.iterations - &axis.start;
    let samples = (0..=MAX_SAMPLES).map(|sample| &axis.length * sample / MAX_SAMPLES);
    let curve = samples.merge([chosen.clone()]).dedup().map(|step| point(&step)).collect_vec();

    let outcome = format!(
        "Ideal success probability {:.4} after {}{}",
        schedule.success_probability(space, solutions),
        counted(&schedule.iterations, "iteration"),
        if schedule.phase == Angle::PI { "" } else { ", with matched phases" },
    );
    let heading = |y, size, content| text((LEFT, y), size, content).set("text-anchor", "start");
    let mut page = canvas::page("Success probability against iterations", PAGE)
        .add(heading(24, 16, title).set("font-weight", "bold"))
        .add(heading(46, TEXT_SIZE, outcome.as_str()).set("fill", MUTED))
        .add(probability_axis())
        .add(axis.draw());
    let line = strokes([curve.clone()], ACCENT, 2 * FINENESS).set("stroke-linejoin", "round");
    page.append(line.set("transform", format!("scale({})", 1.0 / FINENESS as f64)));
    let coarse = |(x, y)| (x / FINENESS, y / FINENESS);
    if axis.length <= MAX_DOTS.into() {
        curve.into_iter().for_each(|dot| page.append(circle(coarse(dot), 3, ACCENT)));
    }
    let mark = coarse(point(&chosen));
    page.append(strokes([[mark, (mark.0, y(0.0))]], INK, 1).set("stroke-dasharray", 4));
    page.append(circle(mark, 6, PAPER).set("stroke", INK).set("stroke-width", 2));
    canvas::finish(&page)
}

fn fine_y(probability: f64) -> usize {
    TOP * FINENESS + ((1.0 - probability) * (HEIGHT * FINENESS) as f64).round() as usize
}

fn y(probability: f64) -> usize {
    fine_y(probability) / FINENESS
}

fn probability_axis() -> Group {
    let levels = [0.0, 0.25, 0.5, 0.75, 1.0];
    let rules = levels.map(|level| [(LEFT, y(level)), (LEFT + WIDTH, y(level))]);
    let (x, middle) = (LEFT - 54, y(0.5));
    let name = text((x, middle), TEXT_SIZE, "Success probability");
    let name = name.set("transform", format!("rotate(-90 {x} {middle})"));
    levels.into_iter().fold(Group::new().add(strokes(rules, FAINT, 1)).add(name), |axis, level| {
        let label = text((LEFT - 10, y(level)), TEXT_SIZE, &level.to_string());
        axis.add(label.set("text-anchor", "end").set("fill", MUTED))
    })
}

/// The iterations that are shown.
struct Axis {
    start: BigUint,
    length: BigUint,
}

impl Axis {
    /// One rise and fall, or a few if `chosen` needs them. Many would blur, so a count far past
    /// the `peak` is shown with its surroundings only.
    fn showing(chosen: &BigUint, peak: &BigUint) -> Self {
        let period = (peak * 2_u8 + 1_u8).max(MIN_ITERATIONS.into());
        if *chosen <= &period * 4_u8 {
            Self { start: BigUint::zero(), length: period.max(chosen + peak) }
        } else {
            Self { start: chosen - &period, length: period * 2_u8 }
        }
    }

    fn fine_x(&self, step: &BigUint) -> usize {
        let offset = step * WIDTH * FINENESS / &self.length;
        LEFT * FINENESS + offset.to_usize().expect("steps are within the axis")
    }

    fn draw(&self) -> Group {
        let name = if self.start.is_zero() {
            "Iterations".to_owned()
        } else {
            format!("Iterations after the first {}", count(&self.start))
        };
        let bottom = y(0.0);
        let mut axis = Group::new()
            .add(strokes([[(LEFT, bottom), (LEFT + WIDTH, bottom)]], MUTED, 1))
            .add(text((LEFT + WIDTH / 2, bottom + 46), TEXT_SIZE, &name));
        let spacing = self.tick_spacing();
        for step in (0..=MAX_TICKS).map(|tick| &spacing * tick).filter(|it| *it <= self.length) {
            let x = self.fine_x(&step) / FINENESS;
            axis.append(strokes([[(x, bottom), (x, bottom + 5)]], MUTED, 1));
            axis.append(text((x, bottom + 18), TEXT_SIZE, &count(&step)).set("fill", MUTED));
        }
        axis
    }

    /// 1, 2 or 5 times a power of ten.
    fn tick_spacing(&self) -> BigUint {
        let least = (&self.length + MAX_TICKS - 1_u8) / MAX_TICKS;
        let power = BigUint::from(10_u8).pow(least.to_string().len() as u32 - 1);
        let mut round = [1_u8, 2, 5].into_iter().map(|factor| &power * factor);
        round.find(|spacing| *spacing >= least).unwrap_or(&power * 10_u8)
    }
}

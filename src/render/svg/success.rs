//! The probability of measuring a solution, against the number of iterations.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use svg::Node;
use svg::node::element::Group;

use super::canvas::{self, ACCENT, INK, PAPER, circle, strokes};
use super::plot::{self, HEIGHT, LEFT, MAX_TICKS, TOP, WIDTH, y};
use crate::circuit::Angle;
use crate::grover::{Schedule, Share};
use crate::render::numerals::{count, counted};

/// The curve is placed in parts of a pixel, or it would wobble.
const FINENESS: usize = 10;
const MAX_SAMPLES: u32 = 100;
/// Up to this many iterations each get a dot.
const MAX_DOTS: u32 = 60;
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
    let levels = [0.0, 0.25, 0.5, 0.75, 1.0].map(|level: f64| (level, level.to_string()));
    let mut page = plot::page("Success probability against iterations", title, &outcome)
        .add(plot::upright_axis("Success probability", levels.into_iter()))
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
        let spacing = self.tick_spacing();
        let steps = (0..=MAX_TICKS).map(|tick| &spacing * tick).filter(|it| *it <= self.length);
        plot::level_axis(&name, steps.map(|step| (self.fine_x(&step) / FINENESS, count(&step))))
    }

    /// 1, 2 or 5 times a power of ten.
    fn tick_spacing(&self) -> BigUint {
        let least = (&self.length + MAX_TICKS - 1_u8) / MAX_TICKS;
        let power = BigUint::from(10_u8).pow(least.to_string().len() as u32 - 1);
        let mut round = [1_u8, 2, 5].into_iter().map(|factor| &power * factor);
        round.find(|spacing| *spacing >= least).unwrap_or(&power * 10_u8)
    }
}

//! The best objective so far, against the oracle calls that a climb has made.

use itertools::Itertools;
use svg::Node;

use super::canvas::{self, ACCENT, SOLUTION, circle, strokes};
use super::plot::{self, Axis};
use crate::puzzle::problem::Decimal;

/// `boards` has the oracle calls up to each better board, and its objective. There is one at least.
pub fn climb(boards: &[(u64, Decimal)], oracle_calls: u64, title: &str, subtitle: &str) -> String {
    let objectives = boards.iter().map(|(_, objective)| objective.to_f64());
    let (lowest, highest) = objectives.minmax().into_option().expect("a shot gave a solution");
    let calls = Axis::around(0.0, oracle_calls as f64, 1.0);
    let places = boards.iter().filter_map(|(_, it)| Some(it.to_string().split_once('.')?.1.len()));
    let objective = Axis::around(lowest, highest, 0.1_f64.powi(places.max().unwrap_or(0) as i32));
    let place = |&(at, value): &(u64, Decimal)| {
        (plot::x(calls.share(at as f64)), plot::y(objective.share(value.to_f64())))
    };
    let dots = boards.iter().map(place).collect_vec();
    let last = dots[dots.len() - 1];
    let stairs = dots.iter().tuple_windows().flat_map(|(&from, &to)| [from, (to.0, from.1)]);
    let stairs = stairs.chain([last, (plot::x(calls.share(oracle_calls as f64)), last.1)]);

    let mut page = plot::page("Objective against oracle calls", title, subtitle)
        .add(plot::upright_axis("Best objective so far", objective.ticks()))
        .add(plot::level_axis("Oracle calls", calls.ticks().map(|(at, it)| (plot::x(at), it))))
        .add(strokes([stairs], ACCENT, 2).set("stroke-linejoin", "round"));
    dots.into_iter().for_each(|dot| page.append(circle(dot, 4, ACCENT)));
    canvas::finish(&page.add(circle(last, 6, SOLUTION)))
}

//! Decoded outcomes, in words and as bars.

use crate::message::{message, option};
use crate::render::numerals::{count, counted};
use crate::render::{self, Histogram};
use crate::{Decoded, Message, Outcome};

pub fn histogram(outcomes: &[Outcome]) -> Histogram {
    Histogram::of_boards(&drawable(outcomes))
}

pub(super) fn drawable(outcomes: &[Outcome]) -> Vec<render::Outcome<'_>> {
    let bars = outcomes.iter().map(|outcome| render::Outcome {
        board: outcome.board.as_ref(),
        count: outcome.count,
        probability: outcome.probability,
        valid: outcome.valid,
        objective: outcome.objective,
    });
    bars.collect()
}

/// How many shots found a solution.
pub fn tally(outcomes: &[Outcome]) -> String {
    let solutions = outcomes.iter().filter(|outcome| outcome.valid);
    if outcomes.iter().any(|outcome| outcome.probability.is_some()) {
        let chance = solutions.fold(0.0, |sum, outcome| sum + outcome.weight());
        return format!("The solutions have probability {chance:.4}.");
    }
    let shots = |outcome: &Outcome| u128::from(outcome.count);
    let (valid, all): (u128, u128) = (solutions.map(shots).sum(), outcomes.iter().map(shots).sum());
    format!("{} of {} gave a solution.", count(&valid.into()), counted(&all.into(), "shot"))
}

/// What to tell someone whose keys seem to run the other way.
pub fn reversal_advice(decoded: &Decoded, are_reversed: bool) -> Option<Message> {
    let share = match decoded.solved_if_reversed? {
        1.0 => "all shots".into(),
        share => format!("{:.1}% of the shots", 100.0 * share),
    };
    let (side, remedy) = if are_reversed { ("right", "leave out") } else { ("left", "use") };
    Some(message!(
        "With the keys reversed, {share} would be solutions. If yours have bit 0 on the {side}, \
         {remedy} ",
        option("reversed"),
        "."
    ))
}

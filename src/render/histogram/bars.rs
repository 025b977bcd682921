//! Which bars a histogram has, wherever it is drawn.

use anstream::adapter::strip_str;

use super::labels::label;
use crate::puzzle::Board;
use crate::puzzle::problem::Decimal;

/// Outcomes are shown until their labels fill this many lines.
const MAX_LINES: usize = 10;
/// The fewest outcomes shown, however tall their labels are.
const MIN_SHOWN: usize = 3;

/// How often a board was measured. Without a board, the bits named no candidate.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<'a> {
    pub board: Option<&'a Board>,
    pub count: u64,
    /// In place of the count.
    pub probability: Option<f64>,
    pub valid: bool,
    pub objective: Option<Decimal>,
}

/// The first few outcomes, which should be the most frequent, and then the rest in sum.
pub struct Histogram {
    pub(in crate::render) bars: Vec<Bar>,
}

pub(in crate::render) struct Bar {
    pub label: Vec<String>,
    /// `None` for a probability.
    pub count: Option<u128>,
    /// The count, or the probability.
    pub weight: f64,
    pub valid: bool,
    /// `None` also for the bars of the rest.
    pub objective: Option<Decimal>,
}

impl Histogram {
    pub fn of_boards(outcomes: &[Outcome]) -> Self {
        Self::of(outcomes.iter().map(|outcome| (*outcome, || label(outcome.board))))
    }

    /// Of outcomes that are known only by their bits, each with its count or its probability.
    pub fn of_bits(figures: &[(String, f64)], are_counts: bool) -> Self {
        Self::of(figures.iter().map(|(bits, figure)| {
            let probability = (!are_counts).then_some(*figure);
            let outcome = Outcome {
                board: None,
                count: *figure as u64,
                probability,
                valid: false,
                objective: None,
            };
            (outcome, || vec![bits.clone()])
        }))
    }

    fn of<'a>(
        mut outcomes: impl Iterator<Item = (Outcome<'a>, impl FnOnce() -> Vec<String>)>,
    ) -> Self {
        let (mut bars, mut lines) = (Vec::new(), 0);
        while (lines < MAX_LINES || bars.len() < MIN_SHOWN)
            && let Some((outcome, label)) = outcomes.next()
        {
            let label = label();
            lines += label.len();
            bars.push(Bar { objective: outcome.objective, ..Bar::summing(&[outcome], label) });
        }
        let (solutions, others): (Vec<_>, _) = outcomes.map(|it| it.0).partition(|it| it.valid);
        let rests = [solutions, others].into_iter().filter(|rest| !rest.is_empty());
        bars.extend(rests.map(|rest| Bar::summing(&rest, vec![format!("{} more", rest.len())])));
        Self { bars }
    }

    pub(in crate::render) fn percent(&self, bar: &Bar) -> f64 {
        let shots = || self.bars.iter().map(|bar| bar.weight).sum::<f64>().max(1.0);
        100.0 * bar.weight / bar.count.map_or(1.0, |_| shots())
    }

    /// The length of a bar, if the longest has `room`. One that is not empty can be seen.
    pub(in crate::render) fn length(&self, bar: &Bar, room: usize) -> usize {
        let longest = self.bars.iter().map(|bar| bar.weight).fold(f64::MIN_POSITIVE, f64::max);
        (bar.weight * room as f64 / longest).ceil() as usize
    }
}

impl Bar {
    fn summing(outcomes: &[Outcome], label: Vec<String>) -> Self {
        let count = |it: &Outcome| it.probability.is_none().then_some(u128::from(it.count));
        Self {
            label,
            count: outcomes.iter().map(count).sum(),
            weight: outcomes.iter().map(|it| it.probability.unwrap_or(it.count as f64)).sum(),
            valid: outcomes[0].valid,
            objective: None,
        }
    }

    /// What is written after it.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let objective = self.objective.map(|objective| format!("objective {objective}"));
        self.valid.then(|| "solution".into()).into_iter().chain(objective)
    }
}

/// A board's label, if it is short enough to stand under a bar.
pub(in crate::render) fn one_line(board: Option<&Board>) -> Option<String> {
    match label(board).as_slice() {
        [line] if line.len() <= 40 => Some(strip_str(line).to_string()),
        _ => None,
    }
}

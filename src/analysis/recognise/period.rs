//! Finds the loop that a circuit was unrolled from.

use num_traits::ToPrimitive;

use crate::analysis::Expander;
use crate::circuit::Unitary;

/// With fewer rounds than this, a loop is no quicker to lift than the circuit as a whole.
pub const MANY_ROUNDS: u64 = 6;

/// A circuit as `head`, then `body` so many times, and then `tail`.
#[derive(Clone)]
pub struct Loop<'a> {
    pub head: &'a [&'a Unitary],
    pub body: Vec<Unitary>,
    pub times: u64,
    /// A transpiler leaves one, since it treats the last iteration differently.
    pub tail: &'a [&'a Unitary],
}

impl<'a> Loop<'a> {
    /// The repetition that applies most of the gates. If there is none, all are in the head.
    pub fn of(unitaries: &'a [&'a Unitary], expander: &Expander) -> Self {
        let at = |start: usize, period: usize, times: usize| Self {
            head: &unitaries[..start],
            body: unitaries[start..][..period].iter().copied().cloned().collect(),
            times: times as u64,
            tail: &unitaries[start + period * times..],
        };
        let is_most = |it: &Self| {
            let around = expander.size(it.head.iter().chain(it.tail).copied());
            expander.size(&it.body).applied * it.times as f64 >= around.applied
        };
        let ending = match unitaries {
            [head @ .., Unitary::Call(call)] if call.times.bits() > 1 => Some(Self {
                head,
                body: vec![Unitary::call(call.block, call.qubits.clone(), 1_u8)],
                times: call.times.to_u64().unwrap_or(u64::MAX),
                tail: &[],
            }),
            _ => repeated_ending(unitaries)
                .map(|(period, times)| at(unitaries.len() - period * times, period, times)),
        };
        let middle = || {
            let (start, period, times) = repeated_middle(unitaries)?;
            (times as u64 >= MANY_ROUNDS).then(|| at(start, period, times)).filter(is_most)
        };
        ending.filter(is_most).or_else(middle).unwrap_or_else(|| at(unitaries.len(), 0, 0))
    }

    /// The head, and the body twice.
    pub fn opening(&self) -> impl Iterator<Item = &Unitary> {
        self.head.iter().copied().chain(&self.body).chain(&self.body)
    }
}

/// The period and the whole number of copies in the longest ending that has at least two.
pub fn repeated_ending<T: PartialEq>(items: &[T]) -> Option<(usize, usize)> {
    let from_end = |place: usize| &items[items.len() - 1 - place];
    // Knuth, Morris and Pratt's table of borders, for each ending by its length.
    let mut borders = vec![0; items.len() + 1];
    let mut longest = None;
    for length in 2..=items.len() {
        let (mut border, next) = (borders[length - 1], from_end(length - 1));
        while border > 0 && from_end(border) != next {
            border = borders[border];
        }
        borders[length] = border + usize::from(from_end(border) == next);
        let period = length - borders[length];
        if 2 * period <= length {
            longest = Some((period, length / period));
        }
    }
    longest
}

/// The start, the period and the whole number of copies of a repetition that spans the middle.
pub fn repeated_middle<T: PartialEq>(items: &[T]) -> Option<(usize, usize, usize)> {
    /// How many items before the middle are searched for the period.
    const WINDOW: usize = 1 << 17;
    let middle = items.len() / 2;
    let (period, _) =
        repeated_ending(&items[middle.saturating_sub(WINDOW).max(middle / 2)..middle])?;
    let repeats = |&place: &usize| items[place] == items[place + period];
    let start = (0..middle - period).rev().take_while(repeats).last()?;
    let end = middle + (middle - period..items.len() - period).take_while(repeats).count();
    Some((start, period, (end - start) / period))
}

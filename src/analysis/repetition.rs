//! Finds the loop that a flattened circuit was unrolled from.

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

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

//! Sets of small numbers, as the bits of words.

/// The places of the ones in a word, from the lowest.
#[inline(always)]
pub(crate) fn ones(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut rest = word.into();
    std::iter::from_fn(move || {
        let place = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(place)
    })
}

/// The places of the ones in a run of words, from the lowest.
pub(crate) fn ones_in(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |place| 64 * at + place))
}

/// The word with ones at `places`, which are below 64.
#[inline(always)]
pub(crate) fn word_of(places: impl IntoIterator<Item = usize>) -> u64 {
    places.into_iter().fold(0, |word, place| word | 1 << place)
}

/// The word with ones at the places of the `items`, at most 64, that pass a test.
#[inline(always)]
pub(crate) fn word_where<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> u64 {
    items.iter().zip(0..64).fold(0, |word, (&item, place)| word | u64::from(test(item)) << place)
}

/// The word with ones in its lowest `count` places.
#[inline(always)]
pub(crate) fn lowest(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// Clears the ones whose places `keep` rejects, and says whether there were any.
#[inline(always)]
pub(crate) fn retain(words: &mut [u64], mut keep: impl FnMut(usize) -> bool) -> bool {
    let mut any_dropped = 0;
    for (at, word) in words.iter_mut().enumerate() {
        let dropped =
            ones(*word).fold(0, |all, place| all | u64::from(!keep(64 * at + place)) << place);
        *word ^= dropped;
        any_dropped |= dropped;
    }
    any_dropped != 0
}

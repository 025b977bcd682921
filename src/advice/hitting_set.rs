//! A small set that has a member in common with each of some others.

use fixedbitset::FixedBitSet as Set;

use super::budget::Budget;

/// The steps for looking at one set, apart from those for its length.
const SET_STEPS: u64 = 64;

/// The budget ran out.
#[derive(Debug)]
pub(super) struct Stopped;

/// At most `most` numbers below `count` that meet each of `sets`, if there are any such.
pub(super) fn find(
    sets: &[Set],
    count: usize,
    most: usize,
    budget: &Budget,
) -> Result<Option<Set>, Stopped> {
    let mut open = Set::with_capacity(count);
    open.insert_range(..);
    complete(sets.iter().collect(), open, most, budget)
}

/// Meets the `missed` sets with at most `most` of the `open` numbers.
fn complete(
    mut missed: Vec<&Set>,
    mut open: Set,
    most: usize,
    budget: &Budget,
) -> Result<Option<Set>, Stopped> {
    budget.spend(missed.len() as u64 * (SET_STEPS + open.len() as u64 / 8));
    if budget.is_spent() {
        return Err(Stopped);
    }
    missed.sort_by_cached_key(|set| set.intersection_count(&open));
    let Some(tightest) = missed.first() else { return Ok(Some(Set::with_capacity(open.len()))) };
    if disjoint_count(&missed, &open) > most {
        return Ok(None);
    }
    let mut members: Vec<_> = tightest.intersection(&open).collect();
    members.sort_by_cached_key(|&member| missed.iter().filter(|set| !set[member]).count());
    for member in members {
        open.remove(member);
        let still_missed = missed.iter().copied().filter(|set| !set[member]).collect();
        if let Some(mut found) = complete(still_missed, open.clone(), most - 1, budget)? {
            found.insert(member);
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// A lower bound: sets that share no open number each need one of their own.
fn disjoint_count(sets: &[&Set], open: &Set) -> usize {
    let mut used = Set::with_capacity(open.len());
    let apart = sets.iter().filter(|set| {
        let is_apart = set.is_disjoint(&used);
        if is_apart {
            used.extend(set.intersection(open));
        }
        is_apart
    });
    apart.count()
}

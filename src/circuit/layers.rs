//! The layers that hold a rotation, which Microsoft's resource estimator calls the rotation depth.
//!
//! There a T gate, a `ccx` and a rotation each take a layer, as early as they can, and a Clifford
//! gate takes none. Rotations that do not wait for each other may still fall in different layers,
//! so this is more than the longest chain of them.

use std::ops::AddAssign;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

/// A whole number that can hold the circuit's number of operations.
pub trait Layer: Integer + Clone + AddAssign + From<u8> + Into<BigUint> {
    fn of(count: &BigUint) -> Self;
}

impl Layer for u128 {
    fn of(count: &BigUint) -> Self {
        count.try_into().expect("it is below the number of operations")
    }
}

impl Layer for BigUint {
    fn of(count: &BigUint) -> Self {
        count.clone()
    }
}

/// Some of the layers in which one qubit is rotated.
#[derive(Clone)]
pub enum Rotations<N> {
    At(N),
    /// A rotation in the rounds of a repeat that were not followed.
    Every {
        first: N,
        step: N,
        count: N,
    },
    /// So many, from a repeat within a repeat.
    Unplaced(N),
}

impl<N: Layer> Rotations<N> {
    /// The copies of these in so many further periods, each `step` layers after the last.
    pub fn repeated(&self, step: &N, periods: &N) -> Self {
        let (step, periods) = (step.clone(), periods.clone());
        match self.clone() {
            Self::At(layer) => Self::Every { first: layer + step.clone(), step, count: periods },
            Self::Every { count, .. } | Self::Unplaced(count) => Self::Unplaced(count * periods),
        }
    }
}

/// How many layers hold a rotation. It is exact if all that repeat do so at one step, as they do in
/// a search. Any others count as a layer each.
pub fn count<'a, N: Layer + 'a>(all: impl Iterator<Item = &'a Rotations<N>> + Clone) -> N {
    let common_step = all.clone().find_map(|rotations| match rotations {
        Rotations::Every { step, .. } => Some(step.clone()),
        _ => None,
    });
    let common_step = common_step.unwrap_or_else(N::one);

    // Among the layers with one remainder by that step, each progression is an interval.
    let (mut layers, mut intervals) = (N::zero(), vec![]);
    for rotations in all.cloned() {
        let (first, count) = match rotations {
            Rotations::At(layer) => (layer, N::one()),
            Rotations::Every { first, step, count } if step == common_step => (first, count),
            Rotations::Every { count, .. } | Rotations::Unplaced(count) => {
                layers += count;
                continue;
            }
        };
        let (start, remainder) = first.div_rem(&common_step);
        intervals.push((remainder, start.clone(), start + count));
    }
    let merged = intervals.into_iter().sorted().coalesce(|a, b| {
        if a.0 == b.0 && b.1 <= a.2 { Ok((a.0, a.1, a.2.max(b.2))) } else { Err((a, b)) }
    });
    merged.fold(layers, |layers, (_, start, end)| layers + (end - start))
}

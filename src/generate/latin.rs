//! Random Latin squares.

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::random::Random;
use crate::puzzle::kenken::Grid;

/// Each row is a random matching of columns with the digits that they lack. By Hall's theorem there
/// always is one, so no row is ever taken back.
pub(super) fn square(size: usize, random: &mut Random) -> Grid {
    let mut lacking = vec![(0..size).collect_vec(); size];
    let mut rows = vec![];
    for _ in 0..size {
        lacking.iter_mut().for_each(|values| values.shuffle(random));
        let mut columns = (0..size).collect_vec();
        columns.shuffle(random);
        let mut holders = vec![None; size];
        for column in columns {
            augment(column, &lacking, &mut holders, &mut vec![false; size]);
        }
        let mut row = vec![0; size];
        for (value, column) in holders.into_iter().flatten().enumerate() {
            row[column] = value as u32 + 1;
            lacking[column].retain(|&other| other != value);
        }
        rows.push(row);
    }
    rows.shuffle(random);
    Grid { rows }
}

/// Finds the column a value, moving other columns on to other values if it must.
fn augment(
    column: usize,
    lacking: &[Vec<usize>],
    holders: &mut [Option<usize>],
    seen: &mut [bool],
) -> bool {
    let won = lacking[column].iter().find(|&&value| {
        !std::mem::replace(&mut seen[value], true)
            && holders[value].is_none_or(|holder| augment(holder, lacking, holders, seen))
    });
    won.inspect(|&&value| holders[value] = Some(column)).is_some()
}

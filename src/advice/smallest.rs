//! A smallest subset of some statements that cannot all hold.
//!
//! Every board breaks some of the statements, and a conflict must include one of those. So the
//! search collects such *corrections*, and tries only the subsets that meet them all and are smaller
//! than the best conflict so far. When there is no such subset, the best is a smallest.

use std::cmp::min_by_key;

use fixedbitset::FixedBitSet;

use super::hitting_set::{self, Stopped};
use crate::Result;

pub(super) type Subset = FixedBitSet;

pub(super) enum Verdict {
    /// The subset holds, on a board that meets all of these statements.
    Holds(Vec<usize>),
    Conflicts,
    Undecided,
}

pub(super) struct Found {
    pub subset: Subset,
    pub is_smallest: bool,
}

/// The work allowed for each verdict, in turn. Most conflicts are quick to prove, and it saves time
/// to drop all that can be dropped cheaply before trying harder.
const EFFORTS: [u64; 3] = [1 << 20, 1 << 23, FULL_EFFORT];
pub(super) const FULL_EFFORT: u64 = 1 << 27;

/// There are too many subsets to prove that a larger conflict than this is a smallest.
const MOST_PROVED: usize = 40;

/// Searches among `count` statements, which conflict when all are taken. `suspects` are subsets
/// worth trying first, and `judge` is told how many steps it may take.
pub(super) fn search(
    count: usize,
    suspects: impl IntoIterator<Item = Subset>,
    judge: impl Fn(&Subset, u64) -> Result<Verdict>,
    must_stop: impl Fn() -> bool,
) -> Result<Found> {
    let mut search = Search { count, judge, must_stop: &must_stop, corrections: vec![] };
    let mut best = search.all_but([]);
    for suspect in suspects.into_iter().take_while(|_| !must_stop()) {
        if search.conflicts(&suspect, EFFORTS[0])? {
            let conflict = search.shrink(suspect, &EFFORTS[..1])?;
            best = min_by_key(best, conflict, |subset| subset.count_ones(..));
        }
    }
    best = search.shrink(best, &EFFORTS)?;

    if best.count_ones(..) > MOST_PROVED {
        return Ok(Found { subset: best, is_smallest: false });
    }
    let mut is_exhaustive = true;
    while let Some(most @ 1..) = best.count_ones(..).checked_sub(1) {
        let subset = match hitting_set::find(&search.corrections, count, most, &must_stop) {
            Ok(Some(subset)) => subset,
            Ok(None) => break,
            Err(Stopped) => return Ok(Found { subset: best, is_smallest: false }),
        };
        match (search.judge)(&subset, FULL_EFFORT)? {
            Verdict::Holds(met) => search.grow(met)?,
            Verdict::Conflicts => best = search.shrink(subset, &EFFORTS)?,
            Verdict::Undecided => {
                is_exhaustive = false;
                search.corrections.push(search.all_but(subset.ones()));
            }
        }
    }
    Ok(Found { subset: best, is_smallest: is_exhaustive })
}

struct Search<Judge, MustStop> {
    count: usize,
    judge: Judge,
    must_stop: MustStop,
    corrections: Vec<Subset>,
}

impl<Judge: Fn(&Subset, u64) -> Result<Verdict>, MustStop: Fn() -> bool> Search<Judge, MustStop> {
    /// Whether the subset can be shown to conflict.
    fn conflicts(&mut self, subset: &Subset, effort: u64) -> Result<bool> {
        if (self.must_stop)() || self.corrections.iter().any(|other| other.is_disjoint(subset)) {
            return Ok(false);
        }
        match (self.judge)(subset, effort)? {
            Verdict::Conflicts => return Ok(true),
            Verdict::Holds(met) => self.corrections.push(self.all_but(met)),
            Verdict::Undecided => {}
        }
        Ok(false)
    }

    /// Drops what a conflict can do without: in long runs at first, and at last one by one.
    fn shrink(&mut self, mut conflict: Subset, efforts: &[u64]) -> Result<Subset> {
        for &effort in efforts {
            for halvings in (0..conflict.count_ones(..).max(2).ilog2()).rev() {
                let members: Vec<_> = conflict.ones().collect();
                for run in members.rchunks(1 << halvings) {
                    let mut rest = conflict.clone();
                    run.iter().for_each(|&member| rest.remove(member));
                    if self.conflicts(&rest, effort)? {
                        conflict = rest;
                    }
                }
            }
        }
        Ok(conflict)
    }

    /// Adds to statements that hold until no more can be added, since a small correction rules out
    /// the most subsets.
    fn grow(&mut self, met: Vec<usize>) -> Result<()> {
        let mut correction = self.all_but(met);
        for member in (0..self.count).take_while(|_| !(self.must_stop)()) {
            if correction.contains(member) {
                let mut larger = self.all_but(correction.ones());
                larger.insert(member);
                if let Verdict::Holds(met) = (self.judge)(&larger, EFFORTS[0])? {
                    correction = self.all_but(met);
                }
            }
        }
        self.corrections.push(correction);
        Ok(())
    }

    fn all_but(&self, members: impl IntoIterator<Item = usize>) -> Subset {
        let mut subset = Subset::with_capacity(self.count);
        subset.extend(members);
        subset.toggle_range(..);
        subset
    }
}

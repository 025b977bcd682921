//! A smallest subset of some statements that cannot all hold.
//!
//! Every board breaks some of the statements, and a conflict must include one of those. So the
//! search collects such *corrections*, and tries only the subsets that meet them all and are smaller
//! than the best conflict so far. When there is no such subset, the best is a smallest.

use std::cmp::min_by_key;

use super::budget::Budget;
use super::hitting_set::{self, Stopped};
use super::judge::{Judge, Subset, Verdict};
use crate::Result;

pub(super) struct Found {
    pub subset: Subset,
    pub is_smallest: bool,
}

/// The work allowed for each verdict, in turn. Most conflicts are quick to prove, and it saves time
/// to drop all that can be dropped cheaply before trying harder.
const EFFORTS: [u64; 3] = [1 << 20, 1 << 23, FULL_EFFORT];
pub(super) const FULL_EFFORT: u64 = 1 << 27;

/// A conflict of more statements than this is too long to read, and there are too many subsets to
/// prove it a smallest.
pub(super) const MOST_LISTED: usize = 40;

/// Searches among `count` statements, which conflict when all are taken. `suspects` are subsets
/// worth trying first.
pub(super) fn search<'a>(
    count: usize,
    suspects: impl IntoIterator<Item = Subset>,
    judge: Judge<'a>,
    budget: &'a Budget,
) -> Result<Found> {
    let mut search = Search { count, judge, budget, corrections: vec![] };
    let mut best = search.all_but([]);
    if search.judge.finds_cores()
        && let Verdict::Conflicts(core) = search.judge.decide(&best, budget.left())?
    {
        best = core;
    }
    for suspect in suspects {
        if let Trial::Conflicts(conflict) = search.try_subset(&suspect, EFFORTS[0])? {
            let conflict = search.shrink(conflict, &EFFORTS[..1])?;
            best = min_by_key(best, conflict, |subset| subset.count_ones(..));
        }
    }
    best = search.shrink(best, &EFFORTS)?;

    if best.count_ones(..) > MOST_LISTED {
        return Ok(Found { subset: best, is_smallest: false });
    }
    let mut is_exhaustive = true;
    while let Some(most @ 1..) = best.count_ones(..).checked_sub(1) {
        let subset = match hitting_set::find(&search.corrections, count, most, budget) {
            Ok(Some(subset)) => subset,
            Ok(None) => break,
            Err(Stopped) => return Ok(Found { subset: best, is_smallest: false }),
        };
        match search.judge.decide(&subset, FULL_EFFORT)? {
            Verdict::Holds(met) => search.grow(met)?,
            Verdict::Conflicts(conflict) => best = search.shrink(conflict, &EFFORTS)?,
            Verdict::Undecided => {
                is_exhaustive = false;
                search.corrections.push(search.all_but(subset.ones()));
            }
        }
    }
    Ok(Found { subset: best, is_smallest: is_exhaustive })
}

struct Search<'a> {
    count: usize,
    judge: Judge<'a>,
    budget: &'a Budget<'a>,
    corrections: Vec<Subset>,
}

/// A verdict whose board has been turned into a correction.
enum Trial {
    Holds,
    Conflicts(Subset),
    Undecided,
}

impl Search<'_> {
    fn try_subset(&mut self, subset: &Subset, effort: u64) -> Result<Trial> {
        if self.budget.is_spent() {
            return Ok(Trial::Undecided);
        }
        self.budget.spend((self.corrections.len() * (4 + self.count / 64)) as u64);
        if self.corrections.iter().any(|other| other.is_disjoint(subset)) {
            return Ok(Trial::Holds);
        }
        Ok(match self.judge.decide(subset, effort)? {
            Verdict::Holds(met) => {
                self.corrections.push(self.all_but(met));
                Trial::Holds
            }
            Verdict::Conflicts(conflict) => Trial::Conflicts(conflict),
            Verdict::Undecided => Trial::Undecided,
        })
    }

    /// Drops what a conflict can do without: in long runs at first, and at last one by one. It
    /// stops once it needs too many runs ever to be listed.
    fn shrink(&mut self, mut conflict: Subset, efforts: &[u64]) -> Result<Subset> {
        for &effort in efforts {
            for halvings in (0..conflict.count_ones(..).max(2).ilog2()).rev() {
                let (members, mut needed_runs) = (Vec::from_iter(conflict.ones()), 0);
                for run in members.rchunks(1 << halvings) {
                    if needed_runs > MOST_LISTED || self.budget.is_spent() {
                        return Ok(conflict);
                    }
                    let mut rest = conflict.clone();
                    run.iter().for_each(|&member| rest.remove(member));
                    if rest == conflict {
                        continue;
                    }
                    match self.try_subset(&rest, effort)? {
                        Trial::Holds => needed_runs += 1,
                        Trial::Conflicts(smaller) => conflict = smaller,
                        Trial::Undecided => {}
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
        for member in (0..self.count).take_while(|_| !self.budget.is_spent()) {
            if correction.contains(member) {
                let mut larger = self.all_but(correction.ones());
                larger.insert(member);
                if let Verdict::Holds(met) = self.judge.decide(&larger, EFFORTS[0])? {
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

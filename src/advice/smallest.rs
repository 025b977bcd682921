//! A smallest subset of some statements that cannot all hold.
//!
//! Every board breaks some of the statements, and a conflict must include one of those. So the
//! search collects such *corrections*, and tries only the subsets that meet them all and are smaller
//! than the best conflict so far. When there is no such subset, the best is a smallest.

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

/// Searches among `count` statements, which conflict when all are taken.
pub(super) fn search(
    count: usize,
    judge: impl Fn(&Subset) -> Result<Verdict>,
    must_stop: impl Fn() -> bool,
) -> Result<Found> {
    let mut search = Search { count, judge, must_stop, corrections: vec![] };
    let mut best = search.shrink(search.all_but([]))?;
    let mut is_exhaustive = true;
    while let Some(most @ 1..) = best.count_ones(..).checked_sub(1) {
        let subset = match hitting_set::find(&search.corrections, count, most, &search.must_stop) {
            Ok(Some(subset)) => subset,
            Ok(None) => break,
            Err(Stopped) => return Ok(Found { subset: best, is_smallest: false }),
        };
        match (search.judge)(&subset)? {
            Verdict::Holds(met) => search.grow(met)?,
            Verdict::Conflicts => best = search.shrink(subset)?,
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

impl<Judge: Fn(&Subset) -> Result<Verdict>, MustStop: Fn() -> bool> Search<Judge, MustStop> {
    /// Drops what a conflict can do without: in long runs at first, and at last one by one.
    fn shrink(&mut self, mut conflict: Subset) -> Result<Subset> {
        for halvings in (0..conflict.count_ones(..).max(2).ilog2()).rev() {
            let members: Vec<_> = conflict.ones().collect();
            for run in members.rchunks(1 << halvings) {
                if (self.must_stop)() {
                    return Ok(conflict);
                }
                let mut rest = conflict.clone();
                run.iter().for_each(|&member| rest.remove(member));
                match (self.judge)(&rest)? {
                    Verdict::Holds(met) => self.corrections.push(self.all_but(met)),
                    Verdict::Conflicts => conflict = rest,
                    Verdict::Undecided => {}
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
                if let Verdict::Holds(met) = (self.judge)(&larger)? {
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

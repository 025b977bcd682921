//! Unit propagation over clauses whose literals are functions, with two watched literals each.

use std::ops::Range;

use itertools::Itertools;

use super::function::Function;

#[derive(Default)]
pub struct Propagator {
    /// The clauses of two literals or more, end to end. The first two of each are watched.
    literals: Vec<Function>,
    /// For each literal, the clauses that watch it, each after another of its literals.
    watches: Vec<Vec<(Function, Range<u32>)>>,
    is_true: Vec<bool>,
    /// The true literals. Between calls, they are those that the clauses imply.
    trail: Vec<Function>,
    is_contradictory: bool,
}

impl Propagator {
    pub fn size(&self) -> usize {
        self.literals.len()
    }

    /// Whether propagation alone has made the literal true.
    pub fn holds(&self, literal: Function) -> bool {
        self.is_true.get(literal.index()) == Some(&true)
    }

    pub fn add(&mut self, clause: &[Function]) {
        self.make_room(clause);
        if clause.iter().any(|&literal| self.holds(literal)) {
            return;
        }
        let open = clause.iter().copied().filter(|&literal| !self.holds(!literal));
        match open.sorted().rev().dedup().collect_vec()[..] {
            [] => self.is_contradictory = true,
            [unit] => self.is_contradictory |= !self.propagate([unit]),
            ref open @ [first, second, ..] => {
                let places = self.size() as u32..(self.size() + open.len()) as u32;
                self.literals.extend(open);
                self.watches[first.index()].push((second, places.clone()));
                self.watches[second.index()].push((first, places));
            }
        }
    }

    /// Whether propagation finds a conflict once all the clause's literals are false.
    pub fn implies(&mut self, clause: &[Function]) -> bool {
        self.make_room(clause);
        let implied = self.trail.len();
        let follows = self.is_contradictory || !self.propagate(clause.iter().map(|&it| !it));
        self.trail.drain(implied..).for_each(|literal| self.is_true[literal.index()] = false);
        follows
    }

    fn make_room(&mut self, clause: &[Function]) {
        let room =
            clause.iter().map(|it| it.plain().index() + 2).fold(self.is_true.len(), Ord::max);
        self.is_true.resize(room, false);
        self.watches.resize(room, vec![]);
    }

    /// Makes a literal true, unless it is false.
    fn assign(&mut self, literal: Function) -> bool {
        let is_possible = !self.holds(!literal);
        if is_possible && !std::mem::replace(&mut self.is_true[literal.index()], true) {
            self.trail.push(literal);
        }
        is_possible
    }

    /// Makes the literals true, and all that they imply. Returns false at a conflict.
    fn propagate(&mut self, literals: impl IntoIterator<Item = Function>) -> bool {
        let mut next = self.trail.len();
        let mut is_consistent = literals.into_iter().all(|literal| self.assign(literal));
        while is_consistent && next < self.trail.len() {
            let failed = !self.trail[next];
            let mut watches = std::mem::take(&mut self.watches[failed.index()]);
            watches.retain_mut(|(other, places)| {
                if !is_consistent || self.is_true[other.index()] {
                    return true;
                }
                let clause = &mut self.literals[places.start as usize..places.end as usize];
                if clause[0] == failed {
                    clause.swap(0, 1);
                }
                *other = clause[0];
                let spare = (2..clause.len()).find(|&at| !self.is_true[(!clause[at]).index()]);
                match spare {
                    Some(at) => {
                        clause.swap(1, at);
                        self.watches[clause[1].index()].push((*other, places.clone()));
                    }
                    None => is_consistent = self.assign(*other),
                }
                spare.is_none()
            });
            self.watches[failed.index()] = watches;
            next += 1;
        }
        is_consistent
    }
}

//! Unit propagation from an assumption, as a formula over what is known when it is made.
//!
//! A round takes the literals that have newly failed. Where the rest of a clause fails too, its last
//! literal must hold, which closes options and fails more literals. There is a conflict if some group
//! has no option left, or in the last round if a clause has no literal left.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chances::Chances;
use super::clauses::{LiteralId, OptionId};
use crate::model::GroupId;

/// A deduction has to be this much likelier than a conflict, since it is only a step towards one.
const DEDUCTION_FACTOR: f64 = 4.0;

/// What the formula is made of.
pub trait Logic {
    type Bit: Copy;

    fn all(&mut self, bits: &[Self::Bit]) -> Self::Bit;

    fn any(&mut self, bits: &[Self::Bit]) -> Self::Bit;

    /// That the decided groups have closed an option of another.
    fn is_closed(&mut self, option: OptionId) -> Self::Bit;

    /// That a literal of a decided group fails.
    fn fails(&mut self, literal: LiteralId) -> Self::Bit;

    /// A bit that the next round will go on from.
    fn deduced(&mut self, bit: Self::Bit) -> Self::Bit;
}

/// A bit, and how likely it is to be 1.
#[derive(Clone, Copy)]
pub struct Event<Bit> {
    pub bit: Bit,
    pub chance: f64,
}

/// Events by what they bring about, in the order in which that first came up.
type Causes<Key, Bit> = SmallVec<[(Key, SmallVec<[Event<Bit>; 2]>); 16]>;

struct Propagation<'a, L: Logic> {
    logic: &'a mut L,
    chances: &'a Chances<'a>,
    group: GroupId,
    assumed: OptionId,
    /// The options that the assumption may have closed, and whether they are closed now.
    closed: FxHashMap<OptionId, Event<L::Bit>>,
    conflicts: Vec<Event<L::Bit>>,
    /// No conflict is looked for that has this chance or less.
    negligible: f64,
}

/// Whether so many rounds show that an option of a group is wrong. It leaves out the conflicts that
/// would add a `negligible` chance, and so at 0 none.
pub fn conflict<L: Logic>(
    logic: &mut L,
    chances: &Chances,
    (group, assumed): (GroupId, OptionId),
    rounds: usize,
    negligible: f64,
) -> Event<L::Bit> {
    let certain = Event { bit: logic.all(&[]), chance: 1.0 };
    let (clauses, closed, conflicts) = (chances.clauses, FxHashMap::default(), vec![]);
    let failed = clauses.literals_of(group).iter().filter(|&&id| !clauses[id].options.contains(&assumed));
    let mut failed = failed.map(|&id| (id, certain)).collect_vec();
    let mut run = Propagation { logic, chances, group, assumed, closed, conflicts, negligible };
    for round in 1..=rounds {
        if round == rounds {
            failed.iter().for_each(|&(literal, cause)| run.find_broken_clauses(literal, cause));
        } else {
            let units = run.units(&failed);
            failed = run.close(units);
            let stays_open: f64 = run.conflicts.iter().map(|it| 1.0 - it.chance).product();
            run.negligible = negligible / stays_open.max(f64::MIN_POSITIVE);
        }
    }
    let conflicts = std::mem::take(&mut run.conflicts);
    run.any(&conflicts)
}

impl<L: Logic> Propagation<'_, L> {
    fn any(&mut self, events: &[Event<L::Bit>]) -> Event<L::Bit> {
        let bits: SmallVec<[_; 8]> = events.iter().map(|event| event.bit).collect();
        let chance = events.iter().fold(0.0, |some, event| some + (1.0 - some) * event.chance);
        Event { bit: self.logic.any(&bits), chance }
    }

    fn is_undecided(&self, literal: LiteralId) -> bool {
        let group = self.chances.clauses[literal].group;
        group != self.group && !self.chances.is_decided(group)
    }

    fn chance_closed(&self, option: OptionId) -> f64 {
        self.closed.get(&option).map_or_else(|| self.chances.closed(option), |event| event.chance)
    }

    fn is_closed(&mut self, option: OptionId) -> L::Bit {
        self.closed.get(&option).map_or_else(|| self.logic.is_closed(option), |event| event.bit)
    }

    fn chance_to_fail(&self, id: LiteralId) -> f64 {
        let literal = &self.chances.clauses[id];
        match literal.group {
            group if group == self.group => f64::from(!literal.options.contains(&self.assumed)),
            group if self.chances.is_decided(group) => self.chances.fails(id),
            _ => literal.options.iter().map(|&option| self.chance_closed(option)).product(),
        }
    }

    /// That all the literals fail, none of which is sure to hold.
    fn all_fail(&mut self, literals: impl Iterator<Item = LiteralId>) -> L::Bit {
        let (clauses, mut bits) = (self.chances.clauses, SmallVec::<[_; 4]>::new());
        for id in literals {
            match clauses[id].group {
                group if group == self.group => {}
                group if self.chances.is_decided(group) => bits.push(self.logic.fails(id)),
                _ => bits.extend(clauses[id].options.iter().map(|&option| self.is_closed(option))),
            }
        }
        self.logic.all(&bits)
    }

    /// The last round. A clause whose other groups are all decided has closed options already.
    fn find_broken_clauses(&mut self, failed: LiteralId, cause: Event<L::Bit>) {
        let (clauses, mut broken) = (self.chances.clauses, SmallVec::<[_; 8]>::new());
        for &clause in &clauses[failed].clauses {
            let rest = || clauses[clause].iter().copied().filter(|&id| id != failed);
            let chance: f64 = rest().map(|id| self.chance_to_fail(id)).product();
            if cause.chance * chance > self.negligible && rest().any(|id| self.is_undecided(id)) {
                broken.push(Event { bit: self.all_fail(rest()), chance });
            }
        }
        if !broken.is_empty() {
            let some = self.any(&broken);
            let bit = self.logic.all(&[cause.bit, some.bit]);
            self.conflicts.push(Event { bit, chance: cause.chance * some.chance });
        }
    }

    /// The literals that must hold, because they are the last of a clause.
    fn units(&mut self, failed: &[(LiteralId, Event<L::Bit>)]) -> Causes<LiteralId, L::Bit> {
        let (clauses, mut units) = (self.chances.clauses, Causes::new());
        for &(failed, cause) in failed {
            for &clause in &clauses[failed].clauses {
                let others = clauses[clause].iter().filter(|&&id| id != failed);
                let others: SmallVec<[_; 4]> = others.map(|&id| (id, self.chance_to_fail(id))).collect();
                if others.iter().filter(|(_, chance)| *chance == 0.0).count() > 1 {
                    continue;
                }
                for &(unit, _) in &others {
                    let rest = || others.iter().filter(|(id, _)| *id != unit);
                    let chance = cause.chance * rest().map(|(_, chance)| chance).product::<f64>();
                    if chance > DEDUCTION_FACTOR * self.negligible && self.is_undecided(unit) {
                        let rest = self.all_fail(rest().map(|(id, _)| *id));
                        let bit = self.logic.all(&[cause.bit, rest]);
                        add_cause(&mut units, unit, Event { bit, chance });
                    }
                }
            }
        }
        units
    }

    /// Closes the options that the units exclude, and returns the literals that fail by that.
    fn close(&mut self, units: Causes<LiteralId, L::Bit>) -> Vec<(LiteralId, Event<L::Bit>)> {
        let (clauses, mut closings, mut failed) = (self.chances.clauses, Causes::new(), Causes::new());
        for (unit, causes) in units {
            let holds = self.any(&causes);
            clauses.excluded(unit).for_each(|it| add_cause(&mut closings, (clauses[unit].group, it), holds));
        }
        for ((group, option), causes) in closings {
            let (closes, before) = (self.any(&causes), self.chance_closed(option));
            let is_last = self.with_the_others(closes, option, clauses.options(group));
            self.conflicts.extend(is_last);

            // It is news only where the option was open, and matters only without a conflict.
            let is_news = (1.0 - before) * (1.0 - is_last.map_or(0.0, |it| it.chance / closes.chance));
            let news = Event { chance: closes.chance * is_news, ..closes };
            for &id in clauses.literals_of(group).iter().filter(|&&id| clauses[id].options.contains(&option)) {
                let fails = self.with_the_others(news, option, clauses[id].options.iter().copied());
                fails.into_iter().for_each(|fails| add_cause(&mut failed, id, fails));
            }
            let was_closed = (before > 0.0).then(|| Event { bit: self.is_closed(option), chance: before });
            let now = self.any(&was_closed.into_iter().chain([closes]).collect::<SmallVec<[_; 2]>>());
            self.closed.insert(option, now);
        }
        let deduce = |(id, causes): (_, SmallVec<_>)| {
            let Event { bit, chance } = self.any(&causes);
            (id, Event { bit: self.logic.deduced(bit), chance })
        };
        failed.into_iter().map(deduce).collect()
    }

    /// That an event closes an option, and the rest of some `options` are closed too.
    fn with_the_others(
        &mut self,
        closes: Event<L::Bit>,
        option: OptionId,
        options: impl Iterator<Item = OptionId> + Clone,
    ) -> Option<Event<L::Bit>> {
        let others = options.filter(|&other| other != option);
        let chance = closes.chance * others.clone().map(|it| self.chance_closed(it)).product::<f64>();
        (chance > self.negligible).then(|| {
            let bits: SmallVec<[_; 4]> = others.map(|it| self.is_closed(it)).chain([closes.bit]).collect();
            Event { bit: self.logic.all(&bits), chance }
        })
    }
}

fn add_cause<Key: PartialEq, Bit: Copy>(causes: &mut Causes<Key, Bit>, key: Key, event: Event<Bit>) {
    match causes.iter_mut().find(|(own, _)| *own == key) {
        Some((_, events)) => events.push(event),
        None => causes.push((key, SmallVec::from_elem(event, 1))),
    }
}

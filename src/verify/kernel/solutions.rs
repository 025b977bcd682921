//! The kernel's own list of each register's options, and its own count of the solutions.
//!
//! Both are plain backtracking, which drops a value only where it breaks a rule or claims a resource
//! that is taken. So no proof rests on the compiler's lists, or on the native solver's.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::rules::{Progress, Rule, RuleId, Rules};
use super::space::{CandidateSpace, RegisterId};
use super::{Attempt, Condition, Counterexample, Failure, Flaw};
use crate::Watch;
use crate::model::{ResourceId, Value, VariableId};

/// The most options of all registers together, and the deepest search times their number.
const MAX_OPTIONS: usize = 1 << 21;
const MAX_HELD: usize = 1 << 25;

pub const TOO_MANY: &str = "the solutions are too many to list";

/// Values for a register's variables, and the resources that they claim.
struct Filling(Vec<Value>, Vec<ResourceId>);

/// The registers that have no option yet, each with those that are left to it.
type Open<'a> = Vec<(RegisterId, Rc<[&'a Filling]>)>;

struct Backtracker<'a> {
    space: &'a CandidateSpace<'a>,
    rules: &'a Rules,
    watch: &'a dyn Watch,
    is_taken: Vec<bool>,
    /// For each rule, how far it has come, and how many of its registers are unread.
    progress: Vec<(Progress, usize)>,
    values: Vec<Value>,
    /// The first solutions, and how many it keeps.
    kept: Vec<Vec<Value>>,
    keeps: usize,
    held: usize,
    work_left: usize,
}

/// Rule *Count*: how many solutions there are, up to `limit`.
pub fn count(space: &CandidateSpace, rules: &Rules, limit: u64, watch: &dyn Watch) -> Attempt<u64> {
    let mut search = Backtracker::new(space, rules, watch);
    let options = search.list()?;
    search.count(open(&options), limit)
}

/// Each register's code in each solution. Fails if those are `limit` or more, if the layout lacks one,
/// or if more options than `work` have to be looked at.
pub fn all(
    space: &CandidateSpace,
    rules: &Rules,
    [limit, work]: [usize; 2],
    watch: &dyn Watch,
) -> Attempt<Vec<Vec<usize>>> {
    let mut search =
        Backtracker { keeps: limit, work_left: work, ..Backtracker::new(space, rules, watch) };
    let options = search.list()?;
    let count = search.count(open(&options), limit as u64)?;
    Failure::unless(count < limit as u64, TOO_MANY)?;
    let codes: Option<_> = search.kept.iter().map(|values| space.codes(values)).collect();
    codes.ok_or_else(|| Failure::undecided("the layout leaves a solution out"))
}

/// Rule *Candidates*: the layout lists every option that a solution takes.
pub fn check_candidates(space: &CandidateSpace, rules: &Rules, watch: &dyn Watch) -> Attempt<()> {
    let mut search = Backtracker::new(space, rules, watch);
    let options = search.list()?;
    for (place, register) in space.registers.iter().enumerate() {
        let listed: FxHashSet<_> = register.rows.iter().flatten().collect();
        let missing: Rc<[_]> = options[place].iter().filter(|it| !listed.contains(&it.0)).collect();
        if !missing.is_empty() {
            let mut open = open(&options);
            open[place].1 = missing;
            open.swap(0, place);
            if search.count(open, 1)? > 0 {
                let solution = Counterexample { bits: None, values: search.kept.pop() };
                let flaw = Flaw::new(Condition::Candidates, "the candidates leave a solution out");
                return Err(Failure::Refuted(Flaw { counterexample: Some(solution), ..flaw }));
            }
        }
    }
    Ok(())
}

fn open(options: &[Vec<Filling>]) -> Open<'_> {
    (0..).map(RegisterId).zip(options.iter().map(|own| own.iter().collect())).collect()
}

impl<'a> Backtracker<'a> {
    fn new(space: &'a CandidateSpace, rules: &'a Rules, watch: &'a dyn Watch) -> Self {
        let progress = rules.rules.iter().map(|it| (it.start(), it.registers.len())).collect();
        let values = vec![Value(0); space.model.variables().len()];
        let is_taken = vec![false; rules.is_needed.len()];
        Self {
            space,
            rules,
            watch,
            is_taken,
            progress,
            values,
            kept: vec![],
            keeps: 1,
            held: 0,
            work_left: usize::MAX,
        }
    }

    /// Each register's options. What all the options of one claim is closed to the others.
    fn list(&mut self) -> Attempt<Vec<Vec<Filling>>> {
        let mut options = self.space.register_ids().map(|_| vec![]).collect_vec();
        let ids = self.space.register_ids();
        let mut reserved = vec![];
        for id in ids.sorted_by_key(|&id| self.space.register(id).rows.len()) {
            let rules = self.rules.within(id).into_iter().map(|it| (it, it.start())).collect_vec();
            let (variables, found) = (&self.space.register(id).variables, &mut options[id.index()]);
            self.extend(variables, &mut vec![], &rules, found)?;
            let mut common = found.first().map_or(vec![], |first| first.1.clone());
            common.retain(|resource| found.iter().all(|it| it.1.contains(resource)));
            self.set_taken(&common, true);
            reserved.push((id, common));
        }
        for (id, own) in reserved {
            self.set_taken(&own, false);
            options[id.index()].retain(|it| self.are_free(&it.1));
            self.set_taken(&own, true);
        }
        self.is_taken.fill(false);
        self.held = 0;
        Ok(options)
    }

    fn extend(
        &mut self,
        variables: &[VariableId],
        row: &mut Vec<Value>,
        rules: &[(&'a Rule, Progress)],
        found: &mut Vec<Filling>,
    ) -> Attempt<()> {
        self.watch.checkpoint()?;
        let Some(&variable) = variables.get(row.len()) else {
            if rules.iter().all(|(rule, progress)| rule.holds(progress)) {
                found.push(Filling(row.clone(), self.rules.claimed(variables, row)));
                self.held += 1;
            }
            return Failure::unless(self.held <= MAX_OPTIONS, "the options are too many to list");
        };
        let mut next = vec![];
        for (value, claims) in (0..).map(Value).zip(&self.rules.claims[variable.index()]) {
            let read = |(rule, progress): &(&'a Rule, Progress)| {
                (*rule, rule.read(progress, &[variable], &[value]))
            };
            next.clear();
            next.extend(rules.iter().map(read));
            if self.are_free(claims) && next.iter().all(|(_, progress)| !progress.is_empty()) {
                self.set_taken(claims, true);
                row.push(value);
                self.extend(variables, row, &next, found)?;
                row.pop();
                self.set_taken(claims, false);
            }
        }
        Ok(())
    }

    fn are_free(&self, claims: &[ResourceId]) -> bool {
        claims.iter().all(|resource| !self.is_taken[resource.index()])
    }

    fn set_taken(&mut self, claims: &[ResourceId], is_taken: bool) {
        claims.iter().for_each(|resource| self.is_taken[resource.index()] = is_taken);
    }

    fn count(&mut self, mut open: Open, limit: u64) -> Attempt<u64> {
        self.watch.checkpoint()?;
        let Some(fewest) = open.iter().position_min_by_key(|(_, options)| options.len()) else {
            let is_solution = self.space.accepts(&self.values);
            self.kept
                .extend((is_solution && self.kept.len() < self.keeps).then(|| self.values.clone()));
            return Ok(is_solution.into());
        };
        let held = open.iter().map(|(_, options)| options.len() + 4).sum::<usize>();
        Failure::unless(self.held + held <= MAX_HELD, "the search for solutions goes too deep")?;
        Failure::unless(held <= self.work_left, "the solutions are too hard to list")?;
        (self.held, self.work_left) = (self.held + held, self.work_left - held);
        let ((id, options), mut total) = (open.swap_remove(fewest), 0);
        let (variables, readers) =
            (&self.space.register(id).variables, &self.rules.readers[id.index()]);
        let before = readers.iter().map(|rule| self.progress[rule.index()].clone()).collect_vec();
        for Filling(row, claims) in options.iter() {
            variables.iter().zip(row).for_each(|(id, &value)| self.values[id.index()] = value);
            for (&rule, (progress, unread)) in readers.iter().zip(&before) {
                let progress = self.rules.rule(rule).read(progress, variables, row);
                self.progress[rule.index()] = (progress, unread - 1);
            }
            self.set_taken(claims, true);
            if let Some(open) = self.narrowed(&open, id) {
                total += self.count(open, limit - total)?;
            }
            self.set_taken(claims, false);
            if total >= limit {
                break;
            }
        }
        readers.iter().zip(before).for_each(|(rule, before)| self.progress[rule.index()] = before);
        self.held -= held;
        Ok(total)
    }

    /// The options that are left once `last` has its own, unless some register has none.
    fn narrowed<'o>(&self, open: &Open<'o>, last: RegisterId) -> Option<Open<'o>> {
        let narrow = |(id, options): &(RegisterId, Rc<[&'o Filling]>)| {
            let is_shared = |rule: &&RuleId| self.rules.rule(**rule).registers.contains(&last);
            let shared = self.rules.readers[id.index()].iter().filter(is_shared).collect_vec();
            let fits = |Filling(row, claims): &&Filling| {
                let can_hold = |&&of: &&RuleId| {
                    let (rule, (progress, unread)) =
                        (self.rules.rule(of), &self.progress[of.index()]);
                    let progress = rule.read(progress, &self.space.register(*id).variables, row);
                    if *unread == 1 { rule.holds(&progress) } else { !progress.is_empty() }
                };
                self.are_free(claims) && shared.iter().all(can_hold)
            };
            let all_fit = options.iter().all(fits);
            let left = if all_fit {
                Rc::clone(options)
            } else {
                options.iter().copied().filter(fits).collect()
            };
            (!left.is_empty()).then_some((*id, left))
        };
        open.iter().map(narrow).collect()
    }
}

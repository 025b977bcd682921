//! Chooses the checks, their forms and the order of options, each by what it costs.

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::checks::clauses::Clause;
use super::checks::cliques::{self, Graph};
use super::checks::tables::{self, Tabulator};
use super::checks::{Check, Predicate, clues, cubes, lines, packings};
use super::order::cheap_order;
use super::script::{self, Script};
use super::signal::{Signal, Span};
use super::space::Space;
use super::sweep::sweep;
use super::{Encoding, Level, Options, Stage, Subject, local};
use crate::model::{Constraint, ConstraintId, VariableId};
use crate::{Result, Watch};

/// Orders are tried again until about this many options have been placed. On a circuit small enough
/// for hardware, the best of many is several percent smaller than the first.
const EFFORT: usize = 512;

/// The most pairs of variables that all-different constraints may be checked by.
const MAX_PAIRS: usize = 1 << 18;

/// Checks that together accept exactly the solutions.
#[derive(Default)]
pub struct Plan {
    /// Those that are computed one at a time.
    pub local: Vec<Check>,
    /// Those that share their lookups.
    pub swept: Vec<Check>,
}

struct Planner<'a> {
    space: &'a Space<'a>,
    level: Level,
    watch: &'a dyn Watch,
    plan: Plan,
    tables: Tabulator<'a>,
    graph: Graph<'a>,
    cubes: Vec<(ConstraintId, Vec<Signal>)>,
    pairs_left: usize,
}

/// This may renumber options. In the textbook's `cells`, it leaves out cages and all-differents.
pub fn plan(space: &mut Space, options: &Options, watch: &dyn Watch) -> Result<Plan> {
    let (level, is_textbook) = (options.level, options.is_textbook_cells());
    let swept = match (level, space.encoding) {
        _ if is_textbook => vec![],
        (Level::Optimised, Encoding::Choices) => reorder_and_check(space, options.variant, watch)?,
        _ => of_claims(space, level, watch)?,
    };
    let space = &*space;
    let price = |check: &Check| local::price(space, check);
    let (plan, cubes, pairs_left) = (Plan { local: vec![], swept }, vec![], MAX_PAIRS);
    let (tables, graph) = (Tabulator::new(space), Graph::new(space, &price));
    let mut planner = Planner { space, level, watch, plan, tables, graph, cubes, pairs_left };
    let packings = space.groups.packings().iter().map(|resources| &resources.constraint);
    for &id in packings.chain(space.groups.left()) {
        watch.checkpoint()?;
        let is_textbooks = matches!(
            space.model.constraint(id),
            Constraint::AllDifferent(_) | Constraint::Arithmetic(_)
        );
        if !(is_textbook && is_textbooks) {
            planner.add(id)?;
        }
    }
    planner.finish()
}

impl Planner<'_> {
    fn add(&mut self, id: ConstraintId) -> Result<()> {
        let (space, constraint) = (self.space, self.space.model.constraint(id));
        match constraint {
            // These are among the checks of claims.
            Constraint::Packing(_) | Constraint::Sum(_) => {}
            Constraint::AllDifferent(variables) => self.add_all_different(id, variables)?,
            Constraint::Arithmetic(rule) => {
                let ways = match self.level {
                    Level::Textbook => vec![clues::by_arithmetic(space, rule)],
                    Level::Optimised => clues::all_ways(space, rule),
                };
                let named = |check: Check| check.about(Stage::Cages, Subject::new(id, ""));
                let way = match ways.into_iter().exactly_one() {
                    Ok(only) => only,
                    Err(ways) => {
                        cheapest(ways.map(|way| Ok((cost(space, &way, self.watch)?, way))))?
                    }
                };
                self.plan.swept.extend(way.into_iter().map(named));
            }
            Constraint::Fixed(..) | Constraint::OneOf(..) => self.add_cheapest(id, []),
            Constraint::Table { variables, rows } => {
                self.add_cheapest(id, [tables::by_rows(space, variables, rows)]);
            }
            Constraint::Clause(comparisons) => {
                let Some(clause) = Clause::new(space, comparisons) else { return Ok(()) };
                match (self.level, clause.as_edge(), clause.as_cube()) {
                    (Level::Optimised, Some(edge), _) => self.graph.add(edge, id),
                    (Level::Optimised, _, Some(cube)) => self.cubes.push((id, cube.to_vec())),
                    _ => self.add_cheapest(id, clause.ways()),
                }
            }
        }
        Ok(())
    }

    /// Takes the cheapest of `ways` and the constraint's tables, or in the textbook the first.
    fn add_cheapest(&mut self, id: ConstraintId, ways: impl IntoIterator<Item = Check>) {
        let tables = std::iter::once_with(|| self.tables.ways(self.space.model.constraint(id)));
        let mut ways = ways.into_iter().chain(tables.flatten());
        let way = match self.level {
            Level::Textbook => ways.next(),
            Level::Optimised => ways.min_by_key(|way| local::price(self.space, way)),
        };
        let way = way.expect("there is a way");
        self.plan.local.push(way.about(Stage::Constraints, Subject::new(id, "")));
    }

    /// One with more numbers than variables counts the numbers that occur, or compares each pair.
    fn add_all_different(&mut self, id: ConstraintId, variables: &[VariableId]) -> Result<()> {
        let space = self.space;
        let is_apart = |&[a, b]: &[VariableId; 2]| space.home(a) != space.home(b);
        let pairs = || variables.iter().copied().array_combinations().filter(is_apart);
        let count = variables.len() * variables.len().saturating_sub(1) / 2;
        let clash = |pair| cliques::clash(space, pair, &|check| local::price(space, check));

        let numbers = variables.iter().flat_map(|&id| space.numbers(id)).sorted().dedup();
        if self.level == Level::Optimised
            && let Some(occurrences) = space.occurrences(variables, numbers.collect())
        {
            let checks = packings::of_all_different(id, &occurrences, variables.len());
            let is_open = |id: &VariableId| space.register(space.home(*id)).options() > 1;
            let open = variables.iter().copied().filter(is_open).array_combinations();
            let each = open.filter(is_apart).map(|pair| clash(pair).0).next();
            let by_count = cost(space, &checks, self.watch)?;
            if count > self.pairs_left || each.is_none_or(|each| by_count < count * each) {
                self.plan.swept.extend(checks);
                return Ok(());
            }
        }
        self.pairs_left = self.pairs_left.checked_sub(count).ok_or_else(script::too_large)?;
        for pair in pairs() {
            self.watch.checkpoint()?;
            match self.level {
                Level::Optimised => self.graph.add(pair, id),
                Level::Textbook => {
                    let subject = Subject::new(id, space.say_differ(pair));
                    self.plan.local.push(Check::unless(clash(pair).1).about(Stage::Lines, subject));
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Plan> {
        let Self { space, level, watch, mut plan, mut graph, cubes, .. } = self;
        if level == Level::Optimised {
            plan.swept = independent(space, plan.swept, watch)?;
        }
        plan.swept.extend(graph.check_lines(|checks| cost(space, checks, watch), watch)?);
        // A line's check may be dropped for any other parity, so all of those have to come first.
        plan.swept.sort_by_key(|check| check.predicate.presumes_lines());
        plan.local.extend(cubes::checks(&cubes));
        plan.local.extend(graph.check_edges(watch)?);
        let is_trivial =
            |it: &Check| it.signals.is_empty() && matches!(it.predicate, Predicate::All);
        plan.local.retain(|check| !is_trivial(check));
        Ok(plan)
    }
}

/// The checks that lines, packings and sums make on the groups' options.
fn of_claims(space: &Space, level: Level, watch: &dyn Watch) -> Result<Vec<Check>> {
    if space.is_void {
        let subject = Subject::other("every group has an option");
        return Ok(vec![Check::never().about(Stage::Cages, subject)]);
    }
    let (model, mut checks) = (space.model, vec![]);
    for line in space.groups.permutations() {
        watch.checkpoint()?;
        let variables = model.constraint(line.constraint).variables();
        let ranges =
            variables.iter().map(|&id| model.variable(id)).map(|it| (it.lowest, it.highest()));
        let numbers =
            ranges.unique().flat_map(|(lowest, highest)| lowest..=highest).sorted().dedup();
        let occurrences = space.occurrences(&variables, numbers.collect());
        let occurrences = occurrences.ok_or_else(script::too_large)?;
        checks.extend(lines::checks(
            space,
            &occurrences,
            &Subject::new(line.constraint, ""),
            level,
        ));
    }
    for resources in space.groups.packings() {
        if let Constraint::Packing(_) = model.constraint(resources.constraint) {
            checks.extend(packings::of_packing(space, resources));
        }
    }
    for &id in space.groups.left() {
        if let Constraint::Sum(sum) = model.constraint(id) {
            checks.extend(packings::of_sum(space, id, sum));
        }
    }
    Ok(checks)
}

/// Drops each parity check that is an XOR of cheaper ones.
fn independent(space: &Space, checks: Vec<Check>, watch: &dyn Watch) -> Result<Vec<Check>> {
    let parities = checks.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_parity()?)));
    let (mut is_kept, mut span) = (vec![true; checks.len()], Span::default());
    for (index, signal) in parities.sorted_by_cached_key(|(_, signal)| space.price(signal)) {
        watch.checkpoint()?;
        is_kept[index] = span.insert(!signal.clone());
    }
    Ok(checks.into_iter().zip(is_kept).filter_map(|(check, kept)| kept.then_some(check)).collect())
}

/// The best order depends on the checks, and the best checks on the order, so they take turns.
fn reorder_and_check(space: &mut Space, variant: u32, watch: &dyn Watch) -> Result<Vec<Check>> {
    let mut random = ChaCha8Rng::seed_from_u64(variant.into());
    let check = |space: &Space, level| independent(space, of_claims(space, level, watch)?, watch);
    let mut checks = check(space, Level::Textbook)?;
    if checks.is_empty() {
        return Ok(checks);
    }
    let options: usize = space.group_ids().map(|id| space.register(id).options()).sum();
    let rounds = (0..2 + EFFORT / options.max(1)).map(|_| {
        reorder(space, &checks, &mut random, watch)?;
        checks = check(space, Level::Optimised)?;
        Ok((cost(space, &checks, watch)?, (space.groups.clone(), checks.clone())))
    });
    let (groups, checks) = cheapest(rounds)?;
    space.groups = groups;
    Ok(checks)
}

fn reorder(
    space: &mut Space,
    checks: &[Check],
    random: &mut ChaCha8Rng,
    watch: &dyn Watch,
) -> Result<()> {
    let parts = checks.iter().flat_map(Check::parts);
    let mut functions = parts.map(|(group, table)| (*group, table)).into_group_map();
    // Adders and comparisons read a variable's bits, which are free only in the natural order.
    let left = space.groups.left().iter().map(|&id| space.model.constraint(id));
    for constraint in left.filter(|constraint| !matches!(constraint, Constraint::Sum(_))) {
        let homes = constraint.variables().into_iter().map(|variable| space.home(variable));
        for home in homes.filter(|&home| space.group(home).variables().len() == 1) {
            functions.remove(&home);
        }
    }
    for (group, functions) in functions.into_iter().sorted_by_key(|(group, _)| *group) {
        watch.checkpoint()?;
        space.reorder(group, &cheap_order(space.register(group).options(), &functions, random));
    }
    Ok(())
}

/// The first of least cost.
fn cheapest<T>(priced: impl Iterator<Item = Result<(usize, T)>>) -> Result<T> {
    let least = priced.process_results(|priced| priced.min_by_key(|(cost, _)| *cost))?;
    Ok(least.expect("there is a way").1)
}

fn cost(space: &Space, checks: &[Check], watch: &dyn Watch) -> Result<usize> {
    let mut script = Script::new(space.width(), Stage::Cages);
    sweep(&mut script, space, &checks.iter().collect_vec(), usize::MAX, watch, Script::require)?;
    Ok(script.cost())
}

//! Chooses the checks and their forms, each by what it costs.

use itertools::Itertools;

use super::alternatives::{Alternatives, Way};
use super::cliques::{self, Graph};
use super::tables::{self, Presumption, Tabulator};
use super::{claims, cofactors, cubes, formulas, packings, textbook};
use crate::model::{Arithmetic, Claimants, Constraint, ConstraintId, NormalForm, Rule, VariableId};
use crate::synth::network::{Network, Number, Signal};
use crate::synth::schedule::{Check, Checks, price_alone, price_swept};
use crate::synth::script::{self, Stage, Subject};
use crate::synth::space::{ComputedSum, Parity, Space};
use crate::synth::{Encoding, Level, Options};
use crate::{Result, Watch};

/// The most pairs of variables that all-different constraints may be checked by.
const MAX_PAIRS: usize = 1 << 18;

struct Planner<'a> {
    space: &'a Space<'a>,
    network: &'a mut Network,
    level: Level,
    watch: &'a dyn Watch,
    checks: Checks,
    tables: Tabulator<'a>,
    graph: Graph<'a>,
    cubes: Vec<(ConstraintId, Vec<Parity>)>,
    formulas: Vec<ConstraintId>,
    pairs_left: usize,
}

/// Every check but the ranges'. This may renumber options.
pub fn plan(
    space: &mut Space,
    network: &mut Network,
    options: &Options,
    watch: &dyn Watch,
) -> Result<Checks> {
    let (level, is_textbook) = (options.level, options.is_textbook_cells());
    let (weighings, rules): (Vec<_>, Vec<_>) =
        space.groups.left().iter().partition(|&&id| claims::is_weighing(space, id));
    let mut checks = Checks::default();
    match (level, space.encoding) {
        _ if is_textbook => {
            checks.local = textbook::checks(space, network, watch)?;
            checks.swept = claims::of_packings(space, network);
        }
        (Level::Optimised, Encoding::Choices) => {
            checks.swept =
                claims::renumber_and_check(space, network, &weighings, options.variant, watch)?;
        }
        _ => checks.swept = claims::checks(space, network, &weighings, level, watch)?,
    }
    let space = &*space;
    let (tables, graph, cubes) = (Tabulator::new(space), Graph::new(space), vec![]);
    let mut planner = Planner {
        space,
        network,
        level,
        watch,
        checks,
        tables,
        graph,
        cubes,
        formulas: vec![],
        pairs_left: MAX_PAIRS,
    };
    for id in space.groups.packings().iter().map(|resources| resources.constraint).chain(rules) {
        watch.checkpoint()?;
        match (space.model.constraint(id), level) {
            (Constraint::AllDifferent(_) | Constraint::Arithmetic(_), _) if is_textbook => {}
            (Constraint::Arithmetic(clue), Level::Textbook) => planner.add_textbook_cage(id, clue),
            _ => planner.add(id)?,
        }
    }
    planner.finish()
}

impl Planner<'_> {
    fn add(&mut self, id: ConstraintId) -> Result<()> {
        let space = self.space;
        match space.model.normal_form(id) {
            // It is among the checks of claims.
            NormalForm::Resources(Claimants::Listed(_)) => {}
            NormalForm::Resources(Claimants::Numbers(ids)) => self.add_all_different(id, ids)?,
            NormalForm::Rule(Rule::Formula(_)) => self.formulas.push(id),
            NormalForm::Rule(Rule::Rows(rows)) => {
                let by_rows = tables::by_rows(space, self.network, &rows);
                self.add_cheapest(id, vec![vec![by_rows]]);
            }
            NormalForm::Rule(Rule::Alternatives(alternatives)) => {
                let Some(rule) = Alternatives::new(space, alternatives) else { return Ok(()) };
                match (self.level, rule.as_edge(), rule.as_cube()) {
                    (Level::Optimised, Some(edge), _) => self.graph.add(edge, id),
                    (Level::Optimised, _, Some(cube)) => self.cubes.push((id, cube.to_vec())),
                    _ => {
                        let ways = rule.ways(self.network);
                        match space.model.constraint(id) {
                            Constraint::Arithmetic(_) => self.add_cage(id, ways)?,
                            _ => self.add_cheapest(id, ways),
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes the cheapest of `ways` and the constraint's tables, or in the textbook the first.
    fn add_cheapest(&mut self, id: ConstraintId, mut ways: Vec<Way>) {
        match self.level {
            Level::Textbook => ways.truncate(1),
            Level::Optimised => ways.extend(self.tables.ways(self.network, id, Presumption::None)),
        }
        let ways = ways.into_iter().map(|way| self.network.all(way)).collect_vec();
        let passes = match ways[..] {
            [only] => Some(only),
            _ => ways.into_iter().min_by_key(|&way| price_alone(self.space, self.network, way)),
        };
        let passes = passes.expect("there is a way");
        let check = Check::new(passes, Stage::Constraints, Subject::new(id, ""));
        let sums = ComputedSum::untried(self.space, id).collect();
        self.checks.local.push(Check { sums, ..check });
    }

    /// A cage joins the sweep, whose lookups it can share. It comes after the lines there, so its
    /// tables may presume them.
    fn add_cage(&mut self, id: ConstraintId, ways: Vec<Way>) -> Result<()> {
        let tables = self.tables.ways(self.network, id, Presumption::Lines);
        let ways =
            ways.into_iter().map(|way| (way, false)).chain(tables.into_iter().map(|it| (it, true)));
        let priced = ways.map(|(way, is_table): (Way, _)| {
            let check = |passes| Check {
                presumes_lines: is_table && self.network.as_parity(passes).is_none(),
                ..Check::new(passes, Stage::Cages, Subject::new(id, ""))
            };
            let checks = way.into_iter().map(check).collect_vec();
            Ok((price_swept(self.space, self.network, &checks, self.watch)?, checks))
        });
        let cheapest: Result<_> = priced.process_results(|it| it.min_by_key(|(price, _)| *price));
        self.checks.swept.extend(cheapest?.expect("there is a way").1);
        Ok(())
    }

    fn add_textbook_cage(&mut self, id: ConstraintId, clue: &Arithmetic) {
        let value = |&variable: &VariableId| {
            let highest = self.space.model.variable(variable).size as u128 - 1;
            Number::new(self.network.parities(self.space.bits(variable)), highest)
        };
        let values = clue.variables.iter().map(value).collect_vec();
        let passes = textbook::cage(self.network, clue, &values);
        self.checks.swept.push(Check::new(passes, Stage::Cages, Subject::new(id, "")));
    }

    /// One with more numbers than variables counts the numbers that occur, or compares each pair.
    fn add_all_different(&mut self, id: ConstraintId, variables: &[VariableId]) -> Result<()> {
        let space = self.space;
        let is_apart = |&[a, b]: &[VariableId; 2]| space.home(a) != space.home(b);
        let count = variables.len() * variables.len().saturating_sub(1) / 2;

        let numbers = variables.iter().flat_map(|&id| space.numbers(id)).sorted().dedup();
        if self.level == Level::Optimised
            && let Some(occurrences) = space.occurrences(variables, numbers.collect())
        {
            let checks =
                packings::of_all_different(self.network, id, &occurrences, variables.len());
            let is_open = |id: &VariableId| space.option_count(space.home(*id)) > 1;
            let pair =
                variables.iter().copied().filter(is_open).array_combinations().find(is_apart);
            let each = pair.map(|pair| cliques::clash(space, self.network, pair).0);
            let by_count = price_swept(space, self.network, &checks, self.watch)?;
            if count > self.pairs_left || each.is_none_or(|each| by_count < count * each) {
                self.checks.swept.extend(checks);
                return Ok(());
            }
        }
        self.pairs_left = self.pairs_left.checked_sub(count).ok_or_else(script::too_large)?;
        for pair in variables.iter().copied().array_combinations().filter(is_apart) {
            self.watch.checkpoint()?;
            match self.level {
                Level::Optimised => self.graph.add(pair, id),
                Level::Textbook => {
                    let (_, clash) = cliques::clash(space, self.network, pair);
                    let subject = Subject::new(id, space.say_differ(pair));
                    self.checks.local.push(Check::new(!clash, Stage::Lines, subject));
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Checks> {
        let Self { space, network, level, watch, mut checks, mut graph, cubes, .. } = self;
        if level == Level::Optimised {
            checks.swept = claims::independent(space, network, checks.swept, watch)?;
        }
        checks.swept.extend(graph.check_lines(network, watch)?);
        // A line's check may be dropped for any other parity, so all of those have to come first.
        checks.swept.sort_by_key(|check| check.presumes_lines);
        checks.local.extend(match space.is_priced_in_ands {
            true => cofactors::checks(network, &cubes, watch)?,
            false => cubes::checks(network, &cubes),
        });
        checks.local.extend(graph.check_edges(network, watch)?);
        checks.local.extend(formulas::checks(space, network, &self.formulas, level, watch)?);
        checks.local.retain(|check| check.passes != Signal::TRUE);
        Ok(checks)
    }
}

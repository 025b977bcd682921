//! Lists the options of one group, looking at nothing outside it but the givens.

use itertools::Itertools;
use smallvec::SmallVec;

use super::fillings::{self, Rivals};
use super::givens::{Givens, is_filter, listable};
use super::group::Group;
use crate::bits::word_of;
use crate::model::{Arithmetic, Constraint, ConstraintId, Model, Value, VariableId};

/// The most values tried for one group that is no cage, and for all of them together. Steps, not
/// seconds, so that the same model always gives the same groups.
const GROUP_STEPS: usize = 1 << 17;
const ALL_STEPS: usize = 1 << 22;

pub(super) struct Lister<'a> {
    model: &'a Model,
    givens: &'a Givens,
    /// For each variable, the all-different constraints that it is in.
    sets: Vec<SmallVec<[ConstraintId; 4]>>,
    /// For each variable, the filters of which it is the first of several unknowns, with those.
    filters: Vec<Vec<(&'a Constraint, Vec<VariableId>)>>,
    /// The givens, and the option that is being tried.
    values: Vec<Value>,
    steps_left: usize,
}

/// What each place of an option must keep, once the places before it are filled.
struct Conditions<'a, 'v> {
    variables: &'v [VariableId],
    /// The earlier places that must have another number.
    rivals: SmallVec<[Rivals; 6]>,
    /// The filters that this place completes.
    filters: SmallVec<[Vec<&'a Constraint>; 6]>,
}

impl<'a> Lister<'a> {
    pub(super) fn new(model: &'a Model, givens: &'a Givens) -> Self {
        let count = model.variables().len();
        let (mut sets, mut filters) = (vec![SmallVec::new(); count], vec![vec![]; count]);
        for (id, constraint) in listable(model) {
            if let Constraint::AllDifferent(variables) = constraint {
                variables.iter().for_each(|variable| sets[variable.index()].push(id));
            } else if is_filter(constraint)
                && let unknowns = givens.unknowns(constraint)
                && let [first, _, ..] = unknowns[..]
            {
                filters[first.index()].push((constraint, unknowns));
            }
        }
        Self { model, givens, sets, filters, values: givens.assignment(), steps_left: ALL_STEPS }
    }

    /// The group of a cage's clue, unless it has more than `limit` fillings.
    pub(super) fn cage(&mut self, rule: &Arithmetic, limit: usize) -> Option<Group> {
        let conditions = self.conditions(&rule.variables);
        let open =
            |id: &VariableId| word_of(self.givens.open[id.index()].iter().map(|v| v.index()));
        let open: SmallVec<[u64; 8]> = rule.variables.iter().map(open).collect();
        let size = self.model.variable(rule.variables[0]).size;
        let values = fillings::list(rule, size, &open, &conditions.rivals, limit)?;
        let has_filters = conditions.filters.iter().any(|filters| !filters.is_empty());
        let mut group = Group::new(rule.variables.clone(), values);
        if has_filters {
            group.retain(|option| self.try_option(&conditions, option));
        }
        Some(group)
    }

    /// The group of some of a constraint's variables, unless it has more than `limit` options or
    /// they take too long to find.
    pub(super) fn general(
        &mut self,
        source: &Constraint,
        variables: &[VariableId],
        limit: usize,
    ) -> Option<Group> {
        let work = |id: &VariableId| variables.len() + self.filters[id.index()].len();
        self.steps_left = self.steps_left.checked_sub(variables.iter().map(work).sum())?;
        let conditions = self.conditions(variables);
        let mut found = vec![];
        if let Constraint::Table { variables: columns, rows } = source {
            let columns = columns.iter().positions(|id| variables.contains(id)).collect_vec();
            let options = rows.iter().map(|row| columns.iter().map(|&at| row[at]).collect_vec());
            let options = options.sorted().dedup();
            found.extend(options.filter(|option| self.try_option(&conditions, option)).flatten());
        } else {
            let allowed = GROUP_STEPS.min(self.steps_left);
            let mut steps_left = allowed;
            let outcome = self.extend(&conditions, 0, &mut steps_left, &mut found);
            self.steps_left -= allowed - steps_left;
            outcome?;
        }
        (found.len() <= limit * variables.len()).then(|| Group::new(variables.to_vec(), found))
    }

    fn conditions<'v>(&self, variables: &'v [VariableId]) -> Conditions<'a, 'v> {
        let sets = |place: usize| &self.sets[variables[place].index()];
        let must_differ = |a, b| sets(a).iter().any(|set| sets(b).contains(set));
        let rivals = (0..variables.len()).map(|a| (0..a).filter(|&b| must_differ(a, b)).collect());
        let mut filters = SmallVec::<[Vec<_>; 6]>::from_elem(vec![], variables.len());
        for (filter, unknowns) in variables.iter().flat_map(|id| &self.filters[id.index()]) {
            let mut places = unknowns.iter().map(|id| variables.iter().position(|own| own == id));
            if let Some(last) = places.try_fold(0, |last, place| Some(place?.max(last))) {
                filters[last].push(*filter);
            }
        }
        Conditions { variables, rivals: rivals.collect(), filters }
    }

    /// Adds to `found` every way to fill the places from this one on.
    fn extend(
        &mut self,
        conditions: &Conditions,
        place: usize,
        steps_left: &mut usize,
        found: &mut Vec<Value>,
    ) -> Option<()> {
        let Some(variable) = conditions.variables.get(place) else {
            found.extend(conditions.variables.iter().map(|id| self.values[id.index()]));
            return Some(());
        };
        for &value in &self.givens.open[variable.index()] {
            *steps_left = steps_left.checked_sub(1 + conditions.filters[place].len())?;
            if self.try_value(conditions, place, value) {
                self.extend(conditions, place + 1, steps_left, found)?;
            }
        }
        Some(())
    }

    fn try_option(&mut self, conditions: &Conditions, option: &[Value]) -> bool {
        conditions.variables.iter().zip(option).enumerate().all(|(place, (id, value))| {
            self.givens.open[id.index()].binary_search(value).is_ok()
                && self.try_value(conditions, place, *value)
        })
    }

    /// Fills a place, and says whether it keeps its conditions.
    fn try_value(&mut self, conditions: &Conditions, place: usize, value: Value) -> bool {
        self.values[conditions.variables[place].index()] = value;
        let number = |place: usize| {
            let id = conditions.variables[place];
            self.model.variable(id).number(self.values[id.index()])
        };
        let holds = |filter: &&Constraint| filter.holds(self.model.variables(), &self.values);
        conditions.rivals[place].iter().all(|&rival| number(rival) != number(place))
            && conditions.filters[place].iter().all(holds)
    }
}

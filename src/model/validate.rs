//! What a model must satisfy, and the normal form of its constraints.

use itertools::Itertools;

use super::comparison::{Comparison, MAX_COEFFICIENT};
use super::constraint::{Constraint, ConstraintId};
use super::variable::{Value, Variable, VariableId};

pub const MAX_VARIABLES: usize = 100_000;
pub const MAX_CONSTRAINTS: usize = 2_000_000;

/// The most values of one variable.
pub const MAX_VALUES: usize = 4096;

/// The largest size of a number in a variable's range.
pub const MAX_NUMBER: i64 = 1_000_000_000;

/// The most values in all, counting a variable's once for itself and once for each place where a
/// constraint names it. Every stage has tables of about this size.
pub const MAX_EXTENT: usize = 1 << 23;

/// Every total of a comparison is smaller than this, so that a few of them add up in 64 bits.
const TOTAL_BOUND: i128 = 1 << 61;

/// The most values of a variable in a cage's clue, so that a set of them is one word.
const MAX_DIGITS: usize = 64;

/// Why some variables and constraints are no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("a problem has 1 to {MAX_VARIABLES} variables")]
    VariableCount,
    #[error("a problem has at most {MAX_CONSTRAINTS} constraints")]
    ConstraintCount,
    #[error("a range has 1 to {MAX_VALUES} values, from -{MAX_NUMBER} to {MAX_NUMBER}")]
    Range(VariableId),
    #[error("a coefficient is at most {MAX_COEFFICIENT} in size, and a total below 2^61")]
    Magnitude(ConstraintId),
    #[error("a problem has at most {MAX_EXTENT} values, counting a variable's at each mention")]
    Extent,
    #[error("a constraint does not fit its variables")]
    Malformed(ConstraintId),
}

pub(super) fn normalise(
    variables: &[Variable],
    constraints: &mut [Constraint],
) -> Result<(), Invalid> {
    if !(1..=MAX_VARIABLES).contains(&variables.len()) {
        return Err(Invalid::VariableCount);
    }
    if constraints.len() > MAX_CONSTRAINTS {
        return Err(Invalid::ConstraintCount);
    }
    let is_in_limits = |variable: &Variable| {
        (1..=MAX_VALUES).contains(&variable.size)
            && (-MAX_NUMBER..=MAX_NUMBER - (variable.size as i64 - 1)).contains(&variable.lowest)
    };
    if let Some(at) = variables.iter().position(|variable| !is_in_limits(variable)) {
        return Err(Invalid::Range(VariableId::new(at)));
    }
    let mut validator = Validator {
        variables,
        current: ConstraintId(0),
        last_named_by: vec![None; variables.len()],
        extent: variables.iter().map(|variable| variable.size).sum(),
    };
    for constraint in constraints {
        validator.normalise(constraint)?;
        validator.current.0 += 1;
    }
    if validator.extent > MAX_EXTENT { Err(Invalid::Extent) } else { Ok(()) }
}

struct Validator<'a> {
    variables: &'a [Variable],
    current: ConstraintId,
    last_named_by: Vec<Option<ConstraintId>>,
    extent: usize,
}

impl Validator<'_> {
    fn normalise(&mut self, constraint: &mut Constraint) -> Result<(), Invalid> {
        let variables = self.variables;
        let size = |id: &VariableId| variables[id.index()].size;
        let is_well_formed = match constraint {
            Constraint::AllDifferent(ids) => {
                if !self.note_distinct(&*ids)? {
                    // No variable differs from itself.
                    *constraint = Constraint::Clause(vec![]);
                }
                true
            }
            Constraint::Arithmetic(rule) => {
                self.note_distinct(&rule.variables)?
                    && rule.variables.iter().all(|id| variables[id.index()].lowest == 1)
                    && rule
                        .variables
                        .iter()
                        .map(size)
                        .all_equal_value()
                        .is_ok_and(|n| n <= MAX_DIGITS)
            }
            Constraint::Fixed(id, value) => self.note_distinct([&*id])? && value.index() < size(id),
            Constraint::OneOf(id, values) => {
                if !values.is_sorted_by(|a, b| a < b) {
                    values.sort_unstable();
                    values.dedup();
                }
                self.note_distinct([&*id])? && values.last().is_none_or(|v| v.index() < size(id))
            }
            Constraint::Packing(packing) => {
                self.note_distinct(packing.claims.iter().map(|(id, _)| id))?
                    && packing.claims.iter().all(|(id, claims)| {
                        claims.len() == size(id) && claims.resources() <= packing.demands.len()
                    })
            }
            Constraint::Sum(sum) => {
                self.note_distinct(sum.terms.iter().map(|(id, _)| id))?
                    && sum.terms.iter().all(|(id, weights)| weights.len() == size(id))
            }
            Constraint::Clause(comparisons) => {
                comparisons.iter_mut().try_for_each(|of| self.collect_terms(of))?;
                true
            }
            Constraint::Table { variables: ids, rows } => {
                let is_distinct = self.note_distinct(&*ids)?;
                let fits = |row: &Vec<Value>| {
                    row.len() == ids.len()
                        && row.iter().zip(&*ids).all(|(v, id)| v.index() < size(id))
                };
                let is_well_formed = !ids.is_empty() && rows.iter().all(fits);
                if is_well_formed && !is_distinct {
                    merge_columns(ids, rows);
                }
                rows.sort_unstable();
                rows.dedup();
                is_well_formed
            }
            Constraint::Formula(formula) => {
                self.extent += formula.nodes().len();
                self.note_distinct(&formula.variables())?
                    && formula.fits(variables)
                    && formula.interval().is_truth_value()
            }
        };
        if is_well_formed { Ok(()) } else { Err(Invalid::Malformed(self.current)) }
    }

    /// Counts the variables towards the extent, and says whether none of them is named twice.
    fn note_distinct<'a>(
        &mut self,
        ids: impl IntoIterator<Item = &'a VariableId>,
    ) -> Result<bool, Invalid> {
        let (current, mut is_distinct) = (Some(self.current), true);
        for id in ids {
            let variable =
                self.variables.get(id.index()).ok_or(Invalid::Malformed(self.current))?;
            self.extent += variable.size;
            is_distinct &=
                std::mem::replace(&mut self.last_named_by[id.index()], current) != current;
        }
        Ok(is_distinct)
    }

    /// Gives each variable one term.
    fn collect_terms(&mut self, comparison: &mut Comparison) -> Result<(), Invalid> {
        let Comparison { terms, bound, .. } = comparison;
        self.note_distinct(terms.iter().map(|(id, _)| id))?;
        let too_large = Err(Invalid::Magnitude(self.current));
        let is_small = |&(_, by): &(_, i64)| (-MAX_COEFFICIENT..=MAX_COEFFICIENT).contains(&by);
        if !terms.iter().all(is_small) {
            return too_large;
        }
        terms.sort_unstable();
        terms.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 += later.1;
            }
            is_same
        });
        terms.retain(|&(_, coefficient)| coefficient != 0);
        let reach = |&(id, coefficient): &(VariableId, i64)| {
            let variable = &self.variables[id.index()];
            i128::from(coefficient.abs()) * i128::from(variable.highest().max(-variable.lowest))
        };
        let total = terms.iter().map(reach).sum::<i128>().max(i128::from(*bound).abs());
        if total < TOTAL_BOUND && terms.iter().all(is_small) { Ok(()) } else { too_large }
    }
}

/// Gives each variable one column, and drops the rows that gave it two values.
fn merge_columns(variables: &mut Vec<VariableId>, rows: &mut Vec<Vec<Value>>) {
    let columns = variables.iter().copied().zip(0..).into_group_map();
    *variables = variables.iter().copied().unique().collect();
    let merge = |row: &Vec<Value>| {
        let value = |id| columns[id].iter().map(|&at: &usize| row[at]).all_equal_value().ok();
        variables.iter().map(value).collect()
    };
    *rows = rows.iter().filter_map(merge).collect();
}

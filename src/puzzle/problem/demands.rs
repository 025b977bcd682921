//! A problem as the lines that can rule a board out, for a search for those that conflict.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Problem;
use super::draft::{Draft, Line};
use super::expression::{Expression, NameId};
use super::lower::{Computing, lower};
use super::statement::Statement;
use crate::model::Relation;

impl Problem {
    /// The statements, and then each other line that has a guard.
    fn restricting_lines(&self) -> impl Iterator<Item = Line> {
        let lines = self.lowered.origins.iter().map(|(line, _)| *line);
        let guarded = lines.filter(|line| !matches!(line, Line::Statement(_))).dedup();
        (0..self.statements().len()).map(Line::Statement).chain(guarded)
    }

    /// What each line that can rule a board out demands, and its text. The bound is the last.
    pub fn demands(&self) -> Vec<(Statement, String)> {
        // Only an expression that has a value is equal to itself.
        let has_value = |value: Option<&Expression>| {
            let value = value.expect("a guard comes from an expression");
            Statement::holds(value.clone().compare(Relation::Equal, value.clone()))
        };
        let demand = |line| match line {
            Line::Statement(at) => self.statements()[at].clone(),
            Line::Declaration(id) => has_value(self.draft.declaration(id).value()),
            Line::Objective => has_value(self.objective().map(|it| &it.value)),
        };
        let lines = self.restricting_lines().map(|line| (demand(line), self.writer().line(line)));
        lines.chain(self.bound.iter().map(|it| (it.statement.clone(), it.name.clone()))).collect()
    }

    /// For each of the model's constraints, the place in the [demands](Self::demands) that it serves.
    pub fn demand_of_each_constraint(&self) -> Vec<usize> {
        let first = self.statements().len();
        let others: FxHashMap<_, _> = self.restricting_lines().zip(0..).skip(first).collect();
        let places = self.lowered.origins.iter().map(|(line, _)| match line {
            Line::Statement(at) => *at,
            _ => others[line],
        });
        let bound = self.bound.iter().map(|_| first + others.len());
        places.chain(bound).collect()
    }

    /// The same problem with every variable searched that can be, so that its equations can be left
    /// out one by one. It is `None` if that changes nothing, or is past a limit.
    pub fn with_most_searched(&self) -> Option<Self> {
        self.lowered.definitions.iter().find(|it| it.equation.is_some())?;
        let lowered = Arc::new(lower(&self.draft, Computing::OnlyUnsearchable).ok()?);
        let problem = Self { lowered, ..self.without_bound() };
        self.bound().map_or(Some(problem.clone()), |bound| problem.with_bound(bound).ok())
    }

    /// The places of the equations that compute any of these names, or any name that those use.
    pub fn equations_behind(&self, names: impl IntoIterator<Item = NameId>) -> Vec<usize> {
        let (mut needed, mut places) = (FxHashSet::from_iter(names), vec![]);
        for definition in self.lowered.definitions.iter().rev() {
            if needed.contains(&definition.name) {
                definition.value(&self.draft).for_each_mention(&mut |id| _ = needed.insert(id));
                places.extend(definition.equation.as_ref().map(|it| it.statement));
            }
        }
        places
    }

    /// The same names under other statements, and the equations of those too wide to search.
    pub(in crate::puzzle) fn with_statements(&self, mut statements: Vec<Statement>) -> Self {
        let wide = self
            .lowered
            .definitions
            .iter()
            .filter(|it| !self.draft.declaration(it.name).is_searchable());
        for equation in
            wide.filter_map(|it| Some(&self.statements()[it.equation.as_ref()?.statement]))
        {
            if !statements.contains(equation) {
                statements.push(equation.clone());
            }
        }
        let (declarations, objective) = (self.declarations().to_vec(), self.objective().cloned());
        Self::new(Draft { declarations, statements, objective })
            .expect("a part of a problem is within its limits")
    }
}

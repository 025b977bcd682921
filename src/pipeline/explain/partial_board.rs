//! The options that a branch has left to each register, and the rules that those break outright.
//!
//! It only finds words for what the gates did, and has none where it takes bounds or look-ahead to
//! see why. Registers go by the places of their fields in the layout.

use std::rc::Rc;

use itertools::Itertools;

use super::rule_names::RuleNames;
use crate::layout::{Field, Layout};
use crate::model::{Constraint, ConstraintId, Model, Value, VariableId};

/// So many values that a variable may still take are listed, and more are counted.
const MAX_LISTED_VALUES: usize = 4;

/// An option of a register: its code, and a value for each of its variables.
type Row = (usize, Vec<Value>);

#[derive(Clone)]
pub struct PartialBoard<'a> {
    fields: &'a [Field],
    model: &'a Model,
    names: &'a RuleNames,
    /// The variables of each constraint, and the constraints on each variable.
    scopes: Rc<[Vec<VariableId>]>,
    rules: Rc<[Vec<ConstraintId>]>,
    options: Vec<Vec<Row>>,
    /// Those that are not known mean nothing.
    values: Vec<Value>,
    is_known: Vec<bool>,
}

impl<'a> PartialBoard<'a> {
    pub fn new(Layout { fields }: &'a Layout, model: &'a Model, names: &'a RuleNames) -> Self {
        let scopes: Rc<[_]> = model.constraints().iter().map(Constraint::variables).collect();
        let count = model.variables().len();
        let mut rules = vec![vec![]; count];
        for (rule, scope) in model.constraint_ids().zip(scopes.iter()) {
            scope.iter().for_each(|variable| rules[variable.index()].push(rule));
        }
        let options = |field: &Field| {
            let is_in_range = |(_, row): &Row| {
                field
                    .variables()
                    .iter()
                    .zip(row)
                    .all(|(&id, it)| it.index() < model.variable(id).size)
            };
            let rows = (0..field.candidates()).filter_map(|code| Some((code, field.values(code)?)));
            rows.filter(is_in_range).collect()
        };
        let (options, rules) = (fields.iter().map(options).collect(), rules.into());
        let (values, is_known) = (vec![Value(0); count], vec![false; count]);
        let mut board = Self { fields, model, names, scopes, rules, options, values, is_known };
        (0..fields.len()).for_each(|field| board.learn(field));
        board
    }

    /// Keeps the options whose codes fit. Unless those are all, it says which variables have become
    /// known, or else the first that has lost values.
    pub fn narrow(&mut self, field: usize, fits: impl Fn(usize) -> bool) -> Option<String> {
        let (before, count) = (self.domains(field), self.options[field].len());
        self.options[field].retain(|(code, _)| fits(*code));
        self.learn(field);
        let left = Some(self.options[field].len()).filter(|&left| left < count)?;
        let narrowed =
            self.domains(field).into_iter().zip(before).filter(|(now, then)| now != then);
        let (known, open): (Vec<_>, Vec<_>) =
            narrowed.map(|it| it.0).partition(|it| it.1.len() == 1);
        let shown = if known.is_empty() { &open[..open.len().min(1)] } else { &known };
        let domain = |(id, numbers): &(VariableId, Vec<i64>)| match (self.name(*id), &numbers[..]) {
            (name, &[first, _, .., last]) if (first..=last).eq(numbers.iter().copied()) => {
                format!("{name}={first}..{last}")
            }
            (name, few) if (1..=MAX_LISTED_VALUES).contains(&few.len()) => {
                format!("{name}={}", few.iter().format("|"))
            }
            (name, many) => format!("{name}: {} values left", many.len()),
        };
        Some(match shown {
            [] => format!("{}: {left} options left", self.name(self.fields[field].variables()[0])),
            _ => shown.iter().map(domain).join(" "),
        })
    }

    /// A rule that each option with such a code would break, unless one breaks none.
    pub fn closing(&mut self, field: usize, is_meant: impl Fn(usize) -> bool) -> Option<String> {
        let meant = self.options[field].iter().positions(|(code, _)| is_meant(*code)).collect_vec();
        let rules: Option<Vec<_>> = meant.into_iter().map(|at| self.broken_by(field, at)).collect();
        rules.filter(|rules| !rules.is_empty()).map(|rules| self.names.list(&rules))
    }

    /// The first rule that the option at this place would break.
    fn broken_by(&mut self, field: usize, at: usize) -> Option<ConstraintId> {
        let (variables, row) = (self.fields[field].variables(), self.options[field][at].1.clone());
        let known = variables.iter().map(|&id| self.get(id)).collect_vec();
        variables.iter().zip(row).for_each(|(&id, value)| self.set(id, Some(value)));
        let mut rules = variables.iter().flat_map(|id| &self.rules[id.index()]).copied();
        let broken = rules.find(|&rule| self.breaks(rule));
        variables.iter().zip(known).for_each(|(&id, value)| self.set(id, value));
        broken
    }

    /// Why no option of an undecided register will do, if each breaks a rule.
    pub fn exhausted(&mut self, field: usize) -> Option<String> {
        let &open = self.fields[field].variables().iter().find(|id| !self.is_known[id.index()])?;
        let rules = self.closing(field, |_| true)?;
        Some(format!("{} has no value left ({rules})", self.name(open)))
    }

    /// What accounts for a dead end, given the register that would have come `next`.
    pub fn failure(mut self, next: Option<usize>) -> Option<String> {
        if let Some(rule) = self.model.constraint_ids().find(|&rule| self.breaks(rule)) {
            return Some(format!("it breaks {}", self.names.list(&[rule])));
        }
        let mut fields = next.into_iter().chain(0..self.fields.len());
        fields.find_map(|field| self.exhausted(field)).or_else(|| self.missing_number())
    }

    /// An all-different with as many numbers as variables needs each number, and may have lost one.
    fn missing_number(mut self) -> Option<String> {
        for field in 0..self.fields.len() {
            let places = 0..self.options[field].len();
            let open = places.filter(|&at| self.broken_by(field, at).is_none()).collect_vec();
            self.options[field] = open.iter().map(|&at| self.options[field][at].clone()).collect();
        }
        let mut domains = vec![vec![]; self.values.len()];
        for (id, numbers) in (0..self.fields.len()).flat_map(|field| self.domains(field)) {
            domains[id.index()] = numbers;
        }
        self.model.constraint_ids().find_map(|rule| {
            let Constraint::AllDifferent(ids) = self.model.constraint(rule) else { return None };
            let variables = ids.iter().map(|&id| self.model.variable(id));
            let (lowest, size) = variables.map(|it| (it.lowest, it.size)).all_equal_value().ok()?;
            let may_take = |id: &VariableId, number| {
                domains[id.index()].is_empty() || domains[id.index()].contains(&number)
            };
            let mut needed = (lowest..).take(size).filter(|_| size == ids.len());
            let number = needed.find(|&number| !ids.iter().any(|id| may_take(id, number)))?;
            Some(format!("{} has no place for {number}", self.names.list(&[rule])))
        })
    }

    /// Whether the known values alone break a constraint.
    fn breaks(&self, rule: ConstraintId) -> bool {
        let scope = &self.scopes[rule.index()];
        match self.model.constraint(rule) {
            rule if scope.iter().all(|id| self.is_known[id.index()]) => {
                !rule.holds(self.model.variables(), &self.values)
            }
            Constraint::AllDifferent(_) => {
                let number = |&id| Some(self.model.variable(id).number(self.get(id)?));
                !scope.iter().filter_map(number).all_unique()
            }
            Constraint::Packing(packing) => {
                let claims = packing.claims.iter();
                let claims = claims.filter_map(|(id, all)| Some(&all[self.get(*id)?.index()]));
                !claims.flatten().all_unique()
            }
            _ => false,
        }
    }

    /// The numbers that are left to each variable of a register.
    fn domains(&self, field: usize) -> Vec<(VariableId, Vec<i64>)> {
        let domain = |(column, &id): (usize, &VariableId)| {
            let values = self.options[field].iter().map(|(_, row)| row[column]).sorted().dedup();
            (id, values.map(|value| self.model.variable(id).number(value)).collect())
        };
        self.fields[field].variables().iter().enumerate().map(domain).collect()
    }

    /// Takes the values on which a register's options agree.
    fn learn(&mut self, field: usize) {
        for (column, &id) in self.fields[field].variables().iter().enumerate() {
            let value = self.options[field].iter().map(|(_, row)| row[column]).all_equal_value();
            self.set(id, value.ok());
        }
    }

    fn name(&self, id: VariableId) -> &str {
        &self.model.variable(id).name
    }

    fn get(&self, id: VariableId) -> Option<Value> {
        self.is_known[id.index()].then_some(self.values[id.index()])
    }

    fn set(&mut self, id: VariableId, value: Option<Value>) {
        self.is_known[id.index()] = value.is_some();
        self.values[id.index()] = value.unwrap_or(Value(0));
    }
}

//! The choices view in flat tables, before each option is given its own list of claims.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Arithmetic, Constraint, Demand, Model, ResourceId, Value, VariableId, fillings};

/// Its public fields are as in [`Choices`](super::Choices).
pub struct Outline {
    pub groups: Vec<Table>,
    pub demands: Vec<Demand>,
    pub lines: Vec<Range<usize>>,
    pub packings: Vec<Range<usize>>,
    pub arithmetic: Vec<Arithmetic>,
    /// For each variable and each of its values, the resources that it claims.
    claims: Vec<Vec<SmallVec<[ResourceId; 4]>>>,
}

/// Some variables, and a row of their values for each option.
pub struct Table {
    pub variables: Vec<VariableId>,
    values: Vec<Value>,
}

impl Table {
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Value]> {
        self.values.chunks_exact(self.variables.len())
    }

    pub fn row(&self, option: usize) -> &[Value] {
        &self.values[option * self.variables.len()..][..self.variables.len()]
    }

    fn retain(&mut self, allowed: &[Vec<bool>]) {
        let is_allowed =
            |(variable, value): (&VariableId, &Value)| allowed[variable.index()][value.index()];
        let rows = self.rows().filter(|row| self.variables.iter().zip(*row).all(is_allowed));
        self.values = rows.flatten().copied().collect();
    }
}

impl Model {
    /// A rule becomes a group if it has at most `limit()` fillings, and `wanted` accepts them.
    pub fn outline(&self, limit: impl Fn() -> usize, wanted: impl Fn(&Table) -> bool) -> Outline {
        let mut outline = Outline::of_resources(self);
        let mut grouped = vec![false; self.variables.len()];
        for constraint in &self.constraints {
            let Constraint::Arithmetic(rule) = constraint else { continue };
            let size = self.variable(rule.variables[0]).size;
            let listed = fillings::list(rule, size, &outline.rivals(rule), limit());
            match listed
                .map(|values| Table { variables: rule.variables.clone(), values })
                .filter(&wanted)
            {
                Some(table) => {
                    rule.variables.iter().for_each(|variable| grouped[variable.index()] = true);
                    outline.groups.push(table);
                }
                None => outline.arithmetic.push(rule.clone()),
            }
        }
        for variable in self.variable_ids().filter(|variable| !grouped[variable.index()]) {
            let values = (0..self.variable(variable).size).map(Value::new).collect();
            outline.groups.push(Table { variables: vec![variable], values });
        }
        let restricts =
            |constraint| matches!(constraint, &Constraint::Fixed(..) | &Constraint::OneOf(..));
        if self.constraints.iter().any(restricts) {
            let allowed = outline.allowed_values(self);
            outline.groups.iter_mut().for_each(|table| table.retain(&allowed));
        }
        outline
    }
}

impl Outline {
    pub fn claims(&self, variable: VariableId, value: Value) -> &[ResourceId] {
        &self.claims[variable.index()][value.index()]
    }

    /// Numbers the resources of all constraints in one list.
    fn of_resources(model: &Model) -> Self {
        let mut claims: Vec<_> =
            model.variables.iter().map(|of| vec![SmallVec::new(); of.size]).collect();
        let (mut demands, mut lines, mut packings) = (vec![], vec![], vec![]);
        for constraint in &model.constraints {
            let first = demands.len();
            match constraint {
                Constraint::Permutation(variables) => {
                    demands.extend(variables.iter().map(|_| Demand::ExactlyOnce));
                    lines.push(first..demands.len());
                    for variable in variables {
                        for (value, claims) in claims[variable.index()].iter_mut().enumerate() {
                            claims.push(ResourceId::new(first + value));
                        }
                    }
                }
                Constraint::Packing(packing) => {
                    demands.extend(&packing.demands);
                    packings.push(first..demands.len());
                    for (variable, own) in &packing.claims {
                        for (claims, own) in claims[variable.index()].iter_mut().zip(own.iter()) {
                            claims.extend(own.iter().map(|id| ResourceId::new(first + id.index())));
                        }
                    }
                }
                _ => {}
            }
        }
        Self { groups: vec![], demands, lines, packings, arithmetic: vec![], claims }
    }

    /// For each variable of the rule, the earlier ones with which it shares a line.
    fn rivals(&self, rule: &Arithmetic) -> Vec<Vec<usize>> {
        let lines = |position: usize| self.claims(rule.variables[position], Value(0));
        let share_a_line = |a, b| lines(a).iter().any(|line| lines(b).contains(line));
        (0..rule.variables.len())
            .map(|a| (0..a).filter(|&b| share_a_line(a, b)).collect())
            .collect()
    }

    /// For each variable and each of its values, whether `OneOf` and `Fixed` leave it open.
    fn allowed_values(&self, model: &Model) -> Vec<Vec<bool>> {
        let mut allowed: Vec<_> = model.variables.iter().map(|of| vec![true; of.size]).collect();
        let mut holders = vec![None; self.demands.len()];
        for constraint in &model.constraints {
            let (variable, values) = match constraint {
                Constraint::OneOf(variable, values) => (variable, &values[..]),
                Constraint::Fixed(variable, value) => {
                    for resource in self.claims(*variable, *value) {
                        holders[resource.index()] = Some(variable.index());
                    }
                    (variable, std::slice::from_ref(value))
                }
                _ => continue,
            };
            for (value, allowed) in allowed[variable.index()].iter_mut().enumerate() {
                *allowed &= values.binary_search(&Value::new(value)).is_ok();
            }
        }
        for (variable, (allowed, claims)) in allowed.iter_mut().zip(&self.claims).enumerate() {
            let is_open = |id: &ResourceId| holders[id.index()].is_none_or(|by| by == variable);
            for (allowed, claims) in allowed.iter_mut().zip(claims) {
                *allowed &= claims.iter().all(is_open);
            }
        }
        allowed
    }
}

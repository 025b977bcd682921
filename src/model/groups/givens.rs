//! What a model gives outright, and the values that this removes in one step.
//!
//! A variable is *given* if the constraints on it alone leave it one value. Another variable loses
//! each value that clashes with the givens. If that leaves it one value, nothing more follows.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::{Constraint, ConstraintId, Model, Packing, Value, VariableId};

pub(super) struct Givens {
    /// For each variable, its value if it is given.
    pub given: Vec<Option<Value>>,
    /// For each variable, the values that it has left, in order.
    pub open: Vec<SmallVec<[Value; 10]>>,
}

/// Whether a group's options are filtered by the whole of this constraint, where they decide it.
/// A cage's clue counts only in its own group, and the other kinds are about claims and weights.
pub(super) fn is_filter(constraint: &Constraint) -> bool {
    match constraint {
        Constraint::Fixed(..)
        | Constraint::OneOf(..)
        | Constraint::Clause(_)
        | Constraint::Table { .. }
        | Constraint::Formula(_) => true,
        Constraint::AllDifferent(_)
        | Constraint::Arithmetic(_)
        | Constraint::Packing(_)
        | Constraint::Sum(_) => false,
    }
}

/// The constraints that may remove options. An objective's bound does not, unless it only narrows a
/// variable's range, since listing what passes it would be optimising.
pub(super) fn listable(model: &Model) -> impl Iterator<Item = (ConstraintId, &Constraint)> {
    model.constraint_ids().zip(model.constraints()).filter(|&(id, _)| is_listable(model, id))
}

pub(super) fn is_listable(model: &Model, id: ConstraintId) -> bool {
    let constraint = model.constraint(id);
    model.bound() != Some(id)
        || matches!(constraint, Constraint::Clause(_)) && constraint.variables().len() < 2
}

impl Givens {
    /// Every value is open.
    pub(super) fn none(model: &Model) -> Self {
        let open = model.variables().iter().map(|of| of.values().collect()).collect();
        Self { given: vec![None; model.variables().len()], open }
    }

    pub(super) fn of(model: &Model) -> Self {
        let mut givens = Self::none(model);
        let filters = listable(model).filter(|(_, constraint)| is_filter(constraint));
        let mut values = givens.assignment();
        filters.for_each(|(_, filter)| givens.filter(model, filter, &mut values));
        for (given, open) in givens.given.iter_mut().zip(&givens.open) {
            *given = if let [only] = open[..] { Some(only) } else { None };
        }
        if givens.given.iter().all(Option::is_none) {
            return givens;
        }
        let mut values = givens.assignment();
        for (_, constraint) in listable(model) {
            if let Constraint::AllDifferent(variables) = constraint {
                givens.remove_taken_numbers(model, variables);
            } else if let Constraint::Packing(packing) = constraint {
                givens.remove_taken_resources(packing);
            } else if is_filter(constraint) {
                givens.filter(model, constraint, &mut values);
            }
        }
        givens
    }

    /// A value for each variable, which is the right one for those that are given.
    pub(super) fn assignment(&self) -> Vec<Value> {
        self.given.iter().map(|given| given.unwrap_or(Value(0))).collect()
    }

    /// Those of the constraint's variables that are not given.
    pub(super) fn unknowns(&self, constraint: &Constraint) -> Vec<VariableId> {
        let mut variables = constraint.variables();
        variables.retain(|id| self.given[id.index()].is_none());
        variables
    }

    /// Applies a constraint that has one unknown.
    fn filter(&mut self, model: &Model, constraint: &Constraint, values: &mut [Value]) {
        if let [unknown] = self.unknowns(constraint)[..] {
            self.open[unknown.index()].retain(|&mut value| {
                values[unknown.index()] = value;
                constraint.holds(model.variables(), values)
            });
        }
    }

    fn remove_taken_numbers(&mut self, model: &Model, variables: &[VariableId]) {
        let held =
            |&id: &VariableId| Some((model.variable(id).number(self.given[id.index()]?), id));
        let holders: FxHashMap<i64, VariableId> = variables.iter().filter_map(held).collect();
        for &id in variables {
            let holder = |value| holders.get(&model.variable(id).number(value));
            self.open[id.index()].retain(|&mut value| holder(value).is_none_or(|&by| by == id));
        }
    }

    fn remove_taken_resources(&mut self, packing: &Packing) {
        let mut holders = vec![None; packing.demands.len()];
        for (id, claims) in &packing.claims {
            let held = self.given[id.index()].iter().flat_map(|value| &claims[value.index()]);
            held.for_each(|resource| holders[resource.index()] = Some(id));
        }
        for (id, claims) in &packing.claims {
            self.open[id.index()].retain(|value| {
                claims[value.index()].iter().all(|of| holders[of.index()].is_none_or(|by| by == id))
            });
        }
    }
}

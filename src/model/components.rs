//! The parts of a model that no constraint ties together.

use std::borrow::Cow;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::{Constraint, Model, VariableId};

/// Some variables, with every constraint that names one of them.
pub struct Component<'a> {
    /// For each variable of `model`, the one that it is in the whole. They are in order.
    pub variables: Vec<VariableId>,
    pub model: Cow<'a, Model>,
}

impl Model {
    /// The connected components, in order of their first variables. A solution of the model is any
    /// solution of each. Constraints on no variable go to the first.
    pub fn components(&self) -> Vec<Component<'_>> {
        let mut sets = UnionFind::<usize>::new(self.variables.len());
        let mut first_variables = vec![];
        for named in self.constraints.iter().map(Constraint::variables) {
            for (a, b) in named.iter().tuple_windows() {
                sets.union(a.index(), b.index());
            }
            first_variables.push(named.first().map_or(0, |id| id.index()));
        }
        let labels = sets.into_labeling();
        let members = self.variable_ids().into_group_map_by(|id| labels[id.index()]);
        if members.len() == 1 {
            let variables = self.variable_ids().collect();
            return vec![Component { variables, model: Cow::Borrowed(self) }];
        }

        let component_labels = first_variables.into_iter().map(|variable| labels[variable]);
        let constraints = component_labels.zip(&self.constraints).into_group_map();
        let component = |(label, variables): (usize, Vec<VariableId>)| {
            let local = |id| VariableId::new(variables.partition_point(|&other| other < id));
            let constraints = constraints.get(&label).into_iter().flatten();
            // The variables keep their order, so the constraints stay in normal form.
            let model = Self {
                variables: variables.iter().map(|&id| self.variable(id).clone()).collect(),
                constraints: constraints.map(|constraint| renamed(constraint, local)).collect(),
                objective: None,
                bound: None,
            };
            Component { variables, model: Cow::Owned(model) }
        };
        members.into_iter().sorted_by_key(|(_, variables)| variables[0]).map(component).collect()
    }
}

fn renamed(constraint: &Constraint, rename: impl Fn(VariableId) -> VariableId) -> Constraint {
    let mut constraint = constraint.clone();
    let rename = |id: &mut VariableId| *id = rename(*id);
    match &mut constraint {
        Constraint::AllDifferent(variables) | Constraint::Table { variables, .. } => {
            variables.iter_mut().for_each(rename)
        }
        Constraint::Arithmetic(rule) => rule.variables.iter_mut().for_each(rename),
        Constraint::Fixed(id, _) | Constraint::OneOf(id, _) => rename(id),
        Constraint::Packing(packing) => packing.claims.iter_mut().for_each(|(id, _)| rename(id)),
        Constraint::Sum(sum) => sum.terms.iter_mut().for_each(|(id, _)| rename(id)),
        Constraint::Clause(comparisons) => {
            comparisons.iter_mut().flat_map(|of| &mut of.terms).for_each(|(id, _)| rename(id))
        }
        Constraint::Formula(formula) => formula.rename(rename),
    }
    constraint
}

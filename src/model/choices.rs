//! The choices view: each group takes one option, and options compete for resources.
//!
//! This view does not solve anything. An option is dropped only for a reason that concerns its own
//! group: the clue and shape of its rule, a `OneOf`, or a clash with a `Fixed` variable.

use std::ops::Range;

use itertools::Itertools;

use super::{Arithmetic, Constraint, Demand, Model, Outline, ResourceId, Table, Value, VariableId};
use crate::index::index_type;

/// A rule with more fillings than this is not listed, and stays arithmetic.
pub const MAX_OPTIONS: usize = 4096;

index_type! {
    /// A place in [`Choices::groups`].
    GroupId
}

#[derive(Clone, Debug)]
pub struct Choices {
    /// Every variable is in exactly one group.
    pub groups: Vec<Group>,
    /// One for each resource.
    pub demands: Vec<Demand>,
    /// For each permutation, its resources: one for each value.
    pub lines: Vec<Range<usize>>,
    /// For each packing, its resources.
    pub packings: Vec<Range<usize>>,
    pub sums: Vec<GroupSum>,
    /// The rules that are not listed as options. Each of their variables is a group of its own.
    pub arithmetic: Vec<Arithmetic>,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub variables: Vec<VariableId>,
    pub options: Vec<Choice>,
}

/// One option of a group.
#[derive(Clone, Debug)]
pub struct Choice {
    /// One for each variable of the group.
    pub values: Vec<Value>,
    pub claims: Vec<ResourceId>,
}

/// The weights of the options taken add up to the target.
#[derive(Clone, Debug)]
pub struct GroupSum {
    pub target: u32,
    /// For each group that takes part, the weight of each of its options.
    pub terms: Vec<(GroupId, Vec<u32>)>,
}

impl Model {
    /// The choices view. A group without options shows that there is no solution.
    pub fn choices(&self) -> Choices {
        self.choices_listing(|_| true)
    }

    /// The choices view in which a rule becomes a group only if `wanted` accepts its fillings.
    pub fn choices_listing(&self, wanted: impl Fn(&[Vec<Value>]) -> bool) -> Choices {
        let outline = self.outline(
            || MAX_OPTIONS,
            |table| wanted(&table.rows().map(<[_]>::to_vec).collect_vec()),
        );
        let group = |table: &Table| {
            let option = |values: &[Value]| {
                let claims = table.variables.iter().zip(values);
                let claims = claims.flat_map(|(&variable, &value)| outline.claims(variable, value));
                Choice { values: values.to_vec(), claims: claims.copied().collect() }
            };
            Group {
                variables: table.variables.clone(),
                options: table.rows().map(option).collect(),
            }
        };
        let groups = outline.groups.iter().map(group).collect_vec();
        let Outline { demands, lines, packings, arithmetic, .. } = outline;
        Choices { sums: self.group_sums(&groups), groups, demands, lines, packings, arithmetic }
    }

    fn group_sums(&self, groups: &[Group]) -> Vec<GroupSum> {
        let sums = self.constraints.iter().filter_map(|constraint| match constraint {
            Constraint::Sum(sum) => Some(sum),
            _ => None,
        });
        sums.map(|sum| {
            let terms = groups.iter().enumerate().filter_map(|(id, group)| {
                let mut weights = vec![0; group.options.len()];
                for (variable, by_value) in &sum.terms {
                    let Some(at) = group.variables.iter().position(|v| v == variable) else {
                        continue;
                    };
                    for (weight, option) in weights.iter_mut().zip(&group.options) {
                        *weight += by_value[option.values[at].index()];
                    }
                }
                weights.iter().any(|&weight| weight > 0).then(|| (GroupId::new(id), weights))
            });
            GroupSum { target: sum.target, terms: terms.collect() }
        })
        .collect()
    }
}

//! The choices view: each group takes one option, and options compete for resources.
//!
//! This view does not solve anything. An option is dropped only for a reason that concerns its own
//! group: the clue and shape of its rule, a `OneOf`, or a clash with a `Fixed` variable.

use std::ops::Range;

use super::{Arithmetic, Constraint, Demand, Model, ResourceId, Value, VariableId, fillings};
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

/// For each variable and each of its values, the resources that it claims.
type Claims = Vec<Vec<Vec<ResourceId>>>;

impl Model {
    /// The choices view. A group without options shows that there is no solution.
    pub fn choices(&self) -> Choices {
        self.choices_listing(|_| true)
    }

    /// The choices view in which a rule becomes a group only if `wanted` accepts its fillings.
    pub fn choices_listing(&self, wanted: impl Fn(&[Vec<Value>]) -> bool) -> Choices {
        self.choices_with(|rule, size, rivals| {
            fillings::list(rule, size, rivals, MAX_OPTIONS).filter(|all| wanted(all))
        })
    }

    /// The choices view in which a rule becomes a group only if it has at most `limit()` fillings.
    pub fn choices_up_to(&self, limit: impl Fn() -> usize) -> Choices {
        self.choices_with(|rule, size, rivals| fillings::list(rule, size, rivals, limit()))
    }

    fn choices_with(
        &self,
        list: impl Fn(&Arithmetic, usize, &[Vec<usize>]) -> Option<Vec<Vec<Value>>>,
    ) -> Choices {
        let (mut choices, claims) = self.resources();
        let allowed = self.allowed_values(&claims, choices.demands.len());
        let group = |variables: &[VariableId], fillings: Vec<Vec<Value>>| {
            let option = |values: Vec<Value>| {
                let pairs = || variables.iter().zip(&values).map(|(v, x)| (v.index(), x.index()));
                let is_allowed = pairs().all(|(variable, value)| allowed[variable][value]);
                let mut claimed = Vec::with_capacity(2 * values.len());
                pairs().for_each(|(variable, value)| claimed.extend(&claims[variable][value]));
                is_allowed.then_some(Choice { values, claims: claimed })
            };
            let options = fillings.into_iter().filter_map(option).collect();
            Group { variables: variables.to_vec(), options }
        };

        let mut grouped = vec![false; self.variables.len()];
        for constraint in &self.constraints {
            let Constraint::Arithmetic(rule) = constraint else { continue };
            let size = self.variable(rule.variables[0]).size;
            match list(rule, size, &rivals(rule, &claims)) {
                Some(fillings) => {
                    rule.variables.iter().for_each(|variable| grouped[variable.index()] = true);
                    choices.groups.push(group(&rule.variables, fillings));
                }
                None => choices.arithmetic.push(rule.clone()),
            }
        }
        for variable in self.variable_ids().filter(|variable| !grouped[variable.index()]) {
            let values = (0..self.variable(variable).size).map(|value| vec![Value::new(value)]);
            choices.groups.push(group(&[variable], values.collect()));
        }
        choices.sums = self.group_sums(&choices.groups);
        choices
    }

    /// Numbers the resources of all constraints in one list.
    fn resources(&self) -> (Choices, Claims) {
        let mut claims: Claims = self.variables.iter().map(|of| vec![vec![]; of.size]).collect();
        let (mut demands, mut lines, mut packings) = (vec![], vec![], vec![]);
        for constraint in &self.constraints {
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
        let (groups, sums, arithmetic) = Default::default();
        (Choices { groups, demands, lines, packings, sums, arithmetic }, claims)
    }

    /// For each variable and each of its values, whether `OneOf` and `Fixed` leave it open.
    fn allowed_values(&self, claims: &Claims, resource_count: usize) -> Vec<Vec<bool>> {
        let mut allowed: Vec<_> = self.variables.iter().map(|of| vec![true; of.size]).collect();
        let mut holders = vec![None; resource_count];
        for constraint in &self.constraints {
            let (variable, values) = match constraint {
                Constraint::OneOf(variable, values) => (variable, &values[..]),
                Constraint::Fixed(variable, value) => {
                    for resource in &claims[variable.index()][value.index()] {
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
        for (variable, (allowed, claims)) in allowed.iter_mut().zip(claims).enumerate() {
            let is_open = |id: &ResourceId| holders[id.index()].is_none_or(|by| by == variable);
            for (allowed, claims) in allowed.iter_mut().zip(claims) {
                *allowed &= claims.iter().all(is_open);
            }
        }
        allowed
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

/// For each variable of the rule, the earlier ones with which it shares a line.
fn rivals(rule: &Arithmetic, claims: &Claims) -> Vec<Vec<usize>> {
    let lines = |position: usize| &claims[rule.variables[position].index()][0];
    let share_a_line = |a, b| lines(a).iter().any(|line| lines(b).contains(line));
    (0..rule.variables.len()).map(|a| (0..a).filter(|&b| share_a_line(a, b)).collect()).collect()
}

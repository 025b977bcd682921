//! The constraint IR: variables over small domains, and the rules that tie them together.

mod arithmetic;
mod choices;
mod claims;
mod display;
mod fillings;
mod outline;

pub use arithmetic::{Arithmetic, Operator};
pub use choices::{Choice, Choices, Group, GroupId, GroupSum, MAX_OPTIONS};
pub use claims::Claims;
pub use outline::{Outline, Table};

use itertools::Itertools;

use crate::index::index_type;

index_type! {
    /// A place in [`Model::variables`].
    VariableId
}

index_type! {
    /// A place in a variable's domain, counted from 0.
    Value
}

index_type! {
    /// Something that values compete for: a place in a list of [`Demand`]s.
    ResourceId
}

impl Value {
    /// What the value counts as in arithmetic.
    pub fn digit(self) -> u32 {
        self.0 + 1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// The variable takes a value below this.
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// N variables of N values each, all different: a line of a grid.
    Permutation(Vec<VariableId>),
    /// Its variables have the same size, of at most 64. No variable is in two of these.
    Arithmetic(Arithmetic),
    /// The variable is given, and what it claims is not open to others.
    Fixed(VariableId, Value),
    /// The variable takes one of these values, which are in order.
    OneOf(VariableId, Vec<Value>),
    Packing(Packing),
    Sum(WeightedSum),
}

/// Values claim resources, and no resource may be claimed twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    /// One for each resource.
    pub demands: Vec<Demand>,
    /// One for each variable that takes part.
    pub claims: Vec<(VariableId, Claims)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    ExactlyOnce,
    AtMostOnce,
}

/// The weights of the values taken add up to the target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightedSum {
    pub target: u32,
    /// For each variable that takes part, the weight of each of its values.
    pub terms: Vec<(VariableId, Vec<u32>)>,
}

impl Model {
    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }

    pub fn variable_ids(&self) -> impl Iterator<Item = VariableId> + use<> {
        (0..self.variables.len()).map(VariableId::new)
    }

    /// Whether `values`, one for each variable, are in range and keep every rule.
    pub fn accepts(&self, values: &[Value]) -> bool {
        values.len() == self.variables.len()
            && values.iter().zip(&self.variables).all(|(value, of)| value.index() < of.size)
            && self.constraints.iter().all(|constraint| constraint.holds(values))
    }
}

impl Constraint {
    /// Whether the rule holds, given a value in range for each variable of the model.
    pub fn holds(&self, values: &[Value]) -> bool {
        let value = |variable: &VariableId| values[variable.index()];
        match self {
            Self::Permutation(variables) => variables.iter().map(value).all_unique(),
            Self::Arithmetic(rule) => rule.holds(&rule.variables.iter().map(value).collect_vec()),
            Self::Fixed(variable, given) => value(variable) == *given,
            Self::OneOf(variable, allowed) => allowed.contains(&value(variable)),
            Self::Packing(Packing { demands, claims }) => {
                let mut counts = vec![0; demands.len()];
                for (variable, claims) in claims {
                    for resource in &claims[value(variable).index()] {
                        counts[resource.index()] += 1;
                    }
                }
                demands.iter().zip(counts).all(|(demand, count)| match demand {
                    Demand::ExactlyOnce => count == 1,
                    Demand::AtMostOnce => count <= 1,
                })
            }
            Self::Sum(WeightedSum { target, terms }) => {
                let weights = terms.iter().map(|(of, weights)| weights[value(of).index()]);
                weights.sum::<u32>() == *target
            }
        }
    }
}

//! A model as text, a constraint to a line.

use std::fmt;

use itertools::Itertools;

use super::{Constraint, Demand, Model, VariableId};

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (size, variables) in &self.variables.iter().chunk_by(|variable| variable.size) {
            writeln!(f, "{size} values: {}", variables.map(|variable| &variable.name).join(" "))?;
        }
        self.constraints.iter().try_for_each(|rule| writeln!(f, "{}", self.describe(rule)))
    }
}

impl Model {
    /// One constraint in a few words.
    pub fn describe(&self, constraint: &Constraint) -> String {
        let name = |id: &VariableId| &self.variable(*id).name;
        match constraint {
            Constraint::Permutation(ids) => {
                format!("all different: {}", ids.iter().map(name).join(" "))
            }
            Constraint::Arithmetic(rule) => {
                let operators =
                    rule.operators.iter().map(|operator| operator.symbol()).join(" or ");
                format!("{}{operators}: {}", rule.target, rule.variables.iter().map(name).join(" "))
            }
            Constraint::Fixed(id, value) => format!("{} is value {}", name(id), value.0),
            Constraint::OneOf(id, values) => {
                format!("{} is one of {} values", name(id), values.len())
            }
            Constraint::Packing(packing) => {
                let needed = packing.demands.iter().filter(|&&of| of == Demand::ExactlyOnce);
                format!(
                    "packing of {} resources, {} of them needed: {}",
                    packing.demands.len(),
                    needed.count(),
                    packing.claims.iter().map(|(id, _)| name(id)).join(" "),
                )
            }
            Constraint::Sum(sum) => {
                let names = sum.terms.iter().map(|(id, _)| name(id)).join(" ");
                format!("weights sum to {}: {names}", sum.target)
            }
        }
    }
}

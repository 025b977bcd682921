//! A model as text, a constraint to a line.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::Model;
use super::comparison::Comparison;
use super::constraint::{Constraint, Demand};
use super::variable::{Value, VariableId};

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by_range = self.variables.iter().chunk_by(|of| (of.lowest, of.highest()));
        for ((lowest, highest), variables) in &by_range {
            writeln!(f, "{lowest}..{highest}: {}", variables.map(|of| &of.name).join(" "))?;
        }
        self.constraints.iter().try_for_each(|rule| writeln!(f, "{}", self.describe(rule)))
    }
}

impl Model {
    /// One constraint in a few words.
    pub fn describe(&self, constraint: &Constraint) -> String {
        let names = constraint.variables().into_iter().map(|id| &self.variable(id).name).join(" ");
        let number = |id: &VariableId, value: &Value| self.variable(*id).number(*value);
        match constraint {
            Constraint::AllDifferent(_) => format!("all different: {names}"),
            Constraint::Arithmetic(rule) => {
                let operators = rule.operators.iter().map(|operator| operator.symbol());
                format!("{}{}: {names}", rule.target, operators.format(" or "))
            }
            Constraint::Fixed(id, value) => format!("{names} is {}", number(id, value)),
            Constraint::OneOf(_, values) => format!("{names} is one of {} values", values.len()),
            Constraint::Packing(packing) => {
                let needed = packing.demands.iter().filter(|&&of| of == Demand::ExactlyOnce);
                let (all, needed) = (packing.demands.len(), needed.count());
                format!("packing of {all} resources, {needed} of them needed: {names}")
            }
            Constraint::Sum(sum) => format!("weights sum to {}: {names}", sum.target),
            Constraint::Clause(comparisons) if comparisons.is_empty() => "false".into(),
            Constraint::Clause(comparisons) => {
                comparisons.iter().map(|comparison| self.spell(comparison)).join(" or ")
            }
            Constraint::Table { rows, .. } => format!("table of {} rows: {names}", rows.len()),
            Constraint::Formula(formula) => formula.text(&self.variables),
        }
    }

    fn spell(&self, Comparison { terms, relation, bound }: &Comparison) -> String {
        let mut text = String::from(if terms.is_empty() { "0" } else { "" });
        for (at, &(id, coefficient)) in terms.iter().enumerate() {
            let sign = [["", "-"], [" + ", " - "]][at.min(1)][usize::from(coefficient < 0)];
            let name = &self.variable(id).name;
            let _ = match coefficient.abs() {
                1 => write!(text, "{sign}{name}"),
                factor => write!(text, "{sign}{factor}*{name}"),
            };
        }
        format!("{text} {} {bound}", relation.symbol())
    }
}

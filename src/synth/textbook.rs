//! The `cells` oracle as the lecture notes build it: a flag for each range, cage and pair of cells.

use itertools::Itertools;

use super::Stage;
use super::arithmetic::Number;
use super::script::Script;
use super::space::Space;
use crate::model::{Constraint, Model, VariableId};
use crate::{Result, Watch};

pub fn require_all(
    script: &mut Script,
    model: &Model,
    space: &Space,
    watch: &dyn Watch,
) -> Result<()> {
    script.label = Stage::Ranges.into();
    let wires = |variable| space.register(space.home(variable)).wires();
    let size = |variable| model.variable(variable).size as u128;
    for variable in model.variable_ids().filter(|&variable| !size(variable).is_power_of_two()) {
        let code = Number::new(&wires(variable), size(variable).next_power_of_two() - 1);
        let in_range = script.flag(|script| vec![script.is_below(code, size(variable))]);
        script.require(in_range);
    }

    let value = |&variable: &VariableId| Number::new(&wires(variable), size(variable) - 1);
    for constraint in model.constraints() {
        watch.checkpoint()?;
        match constraint {
            Constraint::Arithmetic(rule) => {
                script.label = Stage::Cages.into();
                let values = rule.variables.iter().map(value).collect_vec();
                let holds = script.flag(|script| script.rule(rule, &values));
                script.require(holds);
            }
            Constraint::AllDifferent(line) => {
                script.label = Stage::Lines.into();
                for [a, b] in line.iter().array_combinations() {
                    let same = script.flag(|script| script.equal(value(a), value(b)));
                    script.not(same);
                    script.require(same);
                }
            }
            Constraint::Fixed(..)
            | Constraint::OneOf(..)
            | Constraint::Packing(_)
            | Constraint::Sum(_)
            | Constraint::Clause(_)
            | Constraint::Table { .. } => {
                unreachable!("the cells encoding takes only cages and lines")
            }
        }
    }
    Ok(())
}

//! The `cells` oracle as the lecture notes build it: a flag for each range, cage and pair of cells.

use itertools::Itertools;

use super::arithmetic::Number;
use super::explain::CheckList;
use super::script::Script;
use super::space::Space;
use super::{Stage, Subject};
use crate::model::{Constraint, VariableId};
use crate::{Result, Watch};

/// The other kinds of constraint are planned as in `choices`.
pub fn require_all(
    script: &mut Script,
    checks: &mut CheckList,
    space: &Space,
    watch: &dyn Watch,
) -> Result<()> {
    let model = space.model;
    let wires = |variable| space.register(space.home(variable)).wires();
    let size = |variable| model.variable(variable).size as u128;
    for variable in model.variable_ids().filter(|&variable| !size(variable).is_power_of_two()) {
        let subject = Subject::other(space.say_in_range(space.home(variable)));
        script.label = checks.add(Stage::Ranges, subject, false);
        let code = Number::new(&wires(variable), size(variable).next_power_of_two() - 1);
        let in_range = script.flag(|script| vec![script.is_below(code, size(variable))]);
        script.require(in_range);
    }

    let value = |&variable: &VariableId| Number::new(&wires(variable), size(variable) - 1);
    for (id, constraint) in model.constraint_ids().zip(model.constraints()) {
        script.checkpoint(watch)?;
        if let Constraint::Arithmetic(rule) = constraint {
            script.label = checks.add(Stage::Cages, Subject::new(id, ""), false);
            let values = rule.variables.iter().map(value).collect_vec();
            let holds = script.flag(|script| script.rule(rule, &values));
            script.require(holds);
        } else if let Constraint::AllDifferent(line) = constraint {
            for pair in line.iter().copied().array_combinations() {
                script.checkpoint(watch)?;
                let subject = Subject::new(id, space.say_differ(pair));
                script.label = checks.add(Stage::Lines, subject, false);
                let lowest = pair.map(|variable| model.variable(variable).lowest);
                let same = script.flag(|script| {
                    let [a, b] = [0, 1].map(|side| {
                        let offset = (lowest[side] - lowest[1 - side]).max(0) as u128;
                        script.plus(value(&pair[side]), offset)
                    });
                    script.equal(a, b)
                });
                script.not(same);
                script.require(same);
            }
        }
    }
    Ok(())
}

//! Each arithmetic block on every input, as the only rule of a model.

use itertools::Itertools;
use qcage::model::{Arithmetic, Constraint, Model, Operator, Variable, VariableId};
use qcage::synth::{Encoding, Goal, Level, synthesize};

use super::options;
use super::oracles::all_inputs;
use super::run::{block, phases};

/// Tries every target up to just past the greatest result, and the greatest of all.
fn check(operators: &[Operator], expected: impl Fn(&[u64], u64) -> bool) {
    let shapes =
        (1..=9).map(|size| (size, 2)).chain([(2, 3), (3, 3), (4, 3), (5, 3), (3, 4), (2, 6)]);
    for (size, count) in shapes {
        let is_product = operators.contains(&Operator::Multiply);
        let greatest =
            (size * count).max(if is_product { u64::pow(size, count as u32) } else { 0 });
        for target in (0..=greatest + 1).chain([u64::MAX]) {
            let variables = (0..count as u32).map(VariableId).collect();
            let rule = Arithmetic { operators: operators.to_vec(), target, variables };
            let variable = Variable { name: String::new(), lowest: 1, size: size as usize };
            let model =
                Model::new(vec![variable; count as usize], vec![Constraint::Arithmetic(rule)])
                    .unwrap();
            for level in [Level::Textbook, Level::Optimised] {
                let oracle = synthesize(
                    &model,
                    &options(Encoding::Cells, level),
                    &Goal::ORACLE,
                    &qcage::Unwatched,
                )
                .unwrap();
                let (inputs, circuit) = (all_inputs(&oracle), &oracle.circuit);
                let phases = phases(&block(circuit, "g_oracle"), circuit.qubit_count(), &inputs);
                for (input, phase) in inputs.iter().zip(phases) {
                    let values = oracle.layout.decode(&model, input);
                    let digits = values.map(|values| {
                        values.iter().map(|v| u64::from(v.0 + 1)).sorted().rev().collect_vec()
                    });
                    let sign = if digits.as_ref().is_some_and(|d| expected(d, target)) {
                        -1.0
                    } else {
                        1.0
                    };
                    assert!((phase - sign).norm() < 1e-9, "{digits:?} for {target} at {level:?}");
                }
            }
        }
    }
}

fn is_sum(digits: &[u64], target: u64) -> bool {
    digits.iter().sum::<u64>() == target
}

fn is_product(digits: &[u64], target: u64) -> bool {
    digits.iter().product::<u64>() == target
}

fn is_difference(descending: &[u64], target: u64) -> bool {
    descending[0].checked_sub(descending[1..].iter().sum()) == Some(target)
}

fn is_quotient(descending: &[u64], target: u64) -> bool {
    target.checked_mul(descending[1..].iter().product()) == Some(descending[0])
}

#[test]
fn addition() {
    check(&[Operator::Add], is_sum);
}

#[test]
fn subtraction() {
    check(&[Operator::Subtract], is_difference);
}

#[test]
fn multiplication() {
    check(&[Operator::Multiply], is_product);
}

#[test]
fn division() {
    check(&[Operator::Divide], is_quotient);
}

#[test]
fn a_hidden_operator() {
    let operators = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide];
    let tests = [is_sum, is_difference, is_product, is_quotient];
    check(&operators, |digits, target| tests.iter().any(|test| test(digits, target)));
}

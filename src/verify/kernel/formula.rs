//! What a formula means, by the kernel's own interval arithmetic.
//!
//! It reads only the nodes' operations, and neither their intervals nor the model's evaluator. A
//! node's range is one number once those of its operands are, so this is an evaluator too.

use itertools::{Itertools, iproduct};

use crate::model::{Formula, NodeId, Operation, Relation, VariableId};

/// The least and the most that something can come to.
pub type Range = [i128; 2];

/// Within this size, nothing overflows in a product of two nodes or in a sum of multiples.
const MAX_MAGNITUDE: i128 = 1 << 61;

/// A range for each node, given one for each variable.
pub fn ranges(formula: &Formula, variable: impl Fn(VariableId) -> Range) -> Vec<Range> {
    let mut ranges: Vec<Range> = Vec::with_capacity(formula.nodes().len());
    for node in formula.nodes() {
        ranges.push(range(&node.operation, &variable, |id| ranges[id.index()]));
    }
    ranges
}

/// Whether the formula comes to 1 on these numbers.
pub fn holds(formula: &Formula, number: impl Fn(VariableId) -> i128) -> bool {
    ranges(formula, |id| [number(id); 2]).last() == Some(&[1, 1])
}

pub fn range(
    operation: &Operation,
    variable: impl Fn(VariableId) -> Range,
    operand: impl Fn(NodeId) -> Range,
) -> Range {
    let by_ends = |at_end: &dyn Fn(usize) -> i128| [at_end(0), at_end(1)];
    let is_true = |&id: &NodeId, end: usize| compared(operand(id), Relation::Equal, 1)[end] == 1;
    checked(match *operation {
        Operation::Variable(id) => variable(id),
        Operation::Sum { ref terms, constant } => {
            terms.iter().fold([constant.into(); 2], |[least, most], &(id, times)| {
                let [low, high] = spanning(operand(id).map(|it| it * i128::from(times)));
                checked([least + low, most + high])
            })
        }
        Operation::Product(a, b) if a == b => sizes(operand(a)).map(|it| it * it),
        Operation::Product(a, b) => spanning(iproduct!(operand(a), operand(b)).map(|(a, b)| a * b)),
        Operation::Quotient(a, b) => {
            let [low, high] = operand(b);
            let divisors = [low, -1, 0, 1, high].map(|it| it.clamp(low, high));
            spanning(iproduct!(operand(a), divisors).map(|(a, b)| a.checked_div(b).unwrap_or(0)))
        }
        Operation::Remainder(a, b) => remainders(operand(a), operand(b)),
        Operation::Abs(a) => sizes(operand(a)),
        Operation::Min(a, b) => by_ends(&|end| operand(a)[end].min(operand(b)[end])),
        Operation::Max(a, b) => by_ends(&|end| operand(a)[end].max(operand(b)[end])),
        Operation::Compare { operand: id, relation, bound } => {
            compared(operand(id), relation, bound.into())
        }
        Operation::All(ref ids) => by_ends(&|end| ids.iter().all(|id| is_true(id, end)).into()),
        Operation::Any(ref ids) => by_ends(&|end| ids.iter().any(|id| is_true(id, end)).into()),
        Operation::Lookup { index, ref entries } => {
            let ([low, high], count) = (operand(index), entries.len() as i128);
            let reached = low.clamp(0, count) as usize..(high + 1).clamp(0, count) as usize;
            let outside = (low < 0 || high >= count).then_some(0);
            spanning(entries[reached].iter().flat_map(|&id| operand(id)).chain(outside))
        }
    })
}

/// The truth values that a comparison can have.
pub fn compared([low, high]: Range, relation: Relation, bound: i128) -> Range {
    let holds = |number: i128| match relation {
        Relation::Equal => number == bound,
        Relation::NotEqual => number != bound,
        Relation::Less => number < bound,
        Relation::LessOrEqual => number <= bound,
        Relation::Greater => number > bound,
        Relation::GreaterOrEqual => number >= bound,
    };
    spanning([low, bound.clamp(low, high), high].map(|number| holds(number).into()))
}

/// The range of the absolute value.
pub fn sizes([low, high]: Range) -> Range {
    spanning([low, 0.clamp(low, high), high].map(i128::abs))
}

fn remainders(dividend: Range, divisor: Range) -> Range {
    if dividend[0] == dividend[1] && divisor[0] == divisor[1] {
        return [dividend[0].checked_rem(divisor[0]).unwrap_or(dividend[0]); 2];
    }
    let [least, most] = sizes(divisor);
    let largest = if least == 0 { MAX_MAGNITUDE } else { most - 1 };
    spanning([dividend[0], 0, dividend[1]].map(|it| it.clamp(-largest, largest)))
}

fn spanning(numbers: impl IntoIterator<Item = i128>) -> Range {
    numbers.into_iter().minmax().into_option().expect("there is a number").into()
}

fn checked(range: Range) -> Range {
    assert!(range.iter().all(|it| it.abs() <= MAX_MAGNITUDE), "a formula is built within 2^60");
    range
}

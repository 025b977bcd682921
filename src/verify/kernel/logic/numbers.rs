//! Formulas and wide sums as functions, on adders of the kernel's own.
//!
//! A number stays a [`Linear`] sum until its digits are needed. Their count follows from its range,
//! which holds on every code: one without values counts as each variable's lowest.

use itertools::{Itertools, iproduct};

use super::function::{Function, Functions, codes_where};
use super::linear::Linear;
use crate::model::{Formula, NodeId, Operation, Relation, Value, VariableId};
use crate::verify::kernel::Attempt;
use crate::verify::kernel::formula::{self, Range};
use crate::verify::kernel::rules::Term;
use crate::verify::kernel::space::CandidateSpace;

/// How a comparison was made: on every candidate, the digits spell the sum. The last is its result.
#[derive(Clone)]
pub struct Threshold {
    pub digits: Vec<Function>,
    pub sum: Linear,
}

#[derive(Clone)]
struct Number {
    sum: Linear,
    range: Range,
}

pub struct Adders<'a> {
    pub functions: &'a mut Functions,
    pub space: &'a CandidateSpace<'a>,
    pub thresholds: Vec<Threshold>,
}

impl Number {
    fn constant(number: i128) -> Self {
        Self { sum: Linear::constant(number), range: [number; 2] }
    }

    /// Itself and a multiple of another.
    fn plus(&self, other: &Self, times: i128) -> Self {
        let (mut sum, [a, b]) = (self.sum.clone(), other.range.map(|it| it * times));
        sum.add_multiple(&other.sum, times);
        Self { sum, range: [self.range[0] + a.min(b), self.range[1] + a.max(b)] }
    }

    fn negated(&self) -> Self {
        Self::constant(0).plus(self, -1)
    }
}

impl Adders<'_> {
    /// Where the formula comes to 1.
    pub fn formula(&mut self, formula: &Formula) -> Attempt<Function> {
        let ranges = formula::ranges(formula, |id| self.space.range(id));
        let mut numbers: Vec<Number> = vec![];
        for (node, range) in formula.nodes().iter().zip(ranges) {
            let sum = self.operation(&node.operation, range, |id| &numbers[id.index()]);
            numbers.push(Number { sum, range });
            self.functions.check_size()?;
        }
        Ok(self.is_one(&numbers[formula.result().index()]))
    }

    /// Where the terms add up to something in this relation to the bound.
    pub fn sum(&mut self, terms: &[Term], relation: Relation, bound: i128) -> Function {
        let mut sum = Linear::default();
        for term in terms {
            let own = self.table(term.variable, term.range, |value| term.weights[value.index()]);
            sum.add_multiple(&own, 1);
        }
        let range = [0, 1].map(|end| terms.iter().map(|term| term.range[end]).sum());
        self.compare(&Number { sum, range }, relation, bound)
    }

    fn operation<'n>(
        &mut self,
        operation: &Operation,
        range: Range,
        of: impl Fn(NodeId) -> &'n Number,
    ) -> Linear {
        match *operation {
            Operation::Variable(id) => self.table(id, range, |it| range[0] + i128::from(it.0)),
            Operation::Sum { ref terms, constant } => {
                let mut sum = Linear::constant(constant.into());
                terms.iter().for_each(|&(id, times)| sum.add_multiple(&of(id).sum, times.into()));
                sum
            }
            Operation::Product(a, b) => self.product(of(a), of(b)),
            Operation::Quotient(a, b) => {
                let [a_is_negative, b_is_negative] = [a, b].map(|id| !self.at_least(of(id), 0));
                let is_negative = self.functions.xor(a_is_negative, b_is_negative);
                let [size, _] = self.divide_sizes(of(a), of(b));
                self.choose(is_negative, [&size.negated(), &size], range).sum
            }
            Operation::Remainder(a, b) => {
                let is_negative = !self.at_least(of(a), 0);
                let [_, size] = self.divide_sizes(of(a), of(b));
                self.choose(is_negative, [&size.negated(), &size], range).sum
            }
            Operation::Abs(a) => self.size(of(a)).sum,
            Operation::Min(a, b) | Operation::Max(a, b) => {
                let is_larger = self.at_least(&of(a).plus(of(b), -1), 0);
                let is_chosen = is_larger ^ matches!(operation, Operation::Min(..));
                self.choose(is_chosen, [of(a), of(b)], range).sum
            }
            Operation::Compare { operand, relation, bound } => {
                Linear::binary(&[self.compare(of(operand), relation, bound.into())])
            }
            Operation::All(ref ids) | Operation::Any(ref ids) => {
                let is_any = matches!(operation, Operation::Any(_));
                let truths = ids.iter().map(|&id| self.is_one(of(id)) ^ is_any).collect_vec();
                Linear::binary(&[self.functions.all(truths) ^ is_any])
            }
            Operation::Lookup { index, ref entries } => {
                let (index, zero) = (of(index), Number::constant(0));
                let (digits, [low, high]) = (self.digits(&index.sum, index.range), index.range);
                let (mut cases, mut is_outside) = (vec![], Function::TRUE);
                for (&entry, at) in
                    entries.iter().zip(0..).filter(|it| (low..=high).contains(&it.1))
                {
                    let spelling = digits
                        .iter()
                        .zip(0..)
                        .map(|(&it, place)| it ^ ((at - low) >> place & 1 == 0));
                    let is_at = self.functions.all(spelling);
                    is_outside = self.functions.xor(is_outside, is_at);
                    cases.push((is_at, of(entry)));
                }
                cases.extend(
                    (low < 0 || high >= entries.len() as i128).then_some((is_outside, &zero)),
                );
                self.select(&cases, range).sum
            }
        }
    }

    /// A number that depends on one variable.
    fn table(&mut self, id: VariableId, range: Range, number: impl Fn(Value) -> i128) -> Linear {
        let (register, place) = self.space.home(id);
        let value = |row: &Option<Vec<Value>>| row.as_ref().map_or(Value(0), |row| row[place]);
        let rows = self.space.register(register).rows.iter();
        let numbers = rows.map(|row| number(value(row)) - range[0]).collect_vec();
        let digit = |place| {
            let codes = codes_where(numbers.len(), |code| numbers[code] >> place & 1 == 1);
            self.functions.table(register, &codes)
        };
        spelt(&(0..width(range)).map(digit).collect_vec(), range).sum
    }

    /// The digits of how far the sum is above the range's start, where it is within the range.
    fn digits(&mut self, sum: &Linear, range: Range) -> Vec<Function> {
        let (mut columns, mut constant) = (vec![vec![]; width(range)], sum.constant - range[0]);
        let mut enter = |f: Function, weight: i128| {
            let own = columns.iter_mut().zip(0..).filter(|(_, place)| weight >> place & 1 == 1);
            own.for_each(|(column, _)| column.push(f));
        };
        for (f, weight) in sum.terms() {
            enter(f ^ (weight < 0), weight.abs());
            constant += weight.min(0);
        }
        enter(Function::TRUE, constant);

        let mut carries = vec![];
        let add_column = |mut column: Vec<Function>| {
            column.append(&mut carries);
            let first = column.first().copied().unwrap_or(Function::FALSE);
            column.get(1..).unwrap_or(&[]).chunks(2).fold(first, |so_far, pair| {
                let second = pair.get(1).copied().unwrap_or(Function::FALSE);
                let [sum, carry] = self.functions.full_adder([pair[0], so_far, second]);
                carries.push(carry);
                sum
            })
        };
        columns.into_iter().map(add_column).collect()
    }

    fn at_least(&mut self, number: &Number, bound: i128) -> Function {
        let [low, high] = number.range;
        if bound <= low || bound > high {
            return Function::FALSE ^ (bound <= low);
        }
        // With the bound moved to a power of two, the highest digit tells.
        let half = 1 << width([0, (high - bound).max(bound - low - 1)]);
        let mut sum = number.sum.clone();
        sum.constant += half - bound;
        let digits = self.digits(&sum, [0, 2 * half - 1]);
        let is_reached = digits[digits.len() - 1];
        self.thresholds.push(Threshold { digits, sum });
        is_reached
    }

    fn compare(&mut self, number: &Number, relation: Relation, bound: i128) -> Function {
        match relation {
            Relation::GreaterOrEqual => self.at_least(number, bound),
            Relation::Greater => self.at_least(number, bound + 1),
            Relation::Less => !self.at_least(number, bound),
            Relation::LessOrEqual => !self.at_least(number, bound + 1),
            Relation::Equal | Relation::NotEqual => {
                let [reaches, passes] = [bound, bound + 1].map(|it| self.at_least(number, it));
                self.functions.and(reaches, !passes) ^ (relation == Relation::NotEqual)
            }
        }
    }

    fn is_one(&mut self, number: &Number) -> Function {
        self.compare(number, Relation::Equal, 1)
    }

    fn product(&mut self, a: &Number, b: &Number) -> Linear {
        let [a, b] = [a, b].map(|it| spelt(&self.digits(&it.sum, it.range), it.range).sum);
        let with_constant =
            |sum: &Linear| sum.terms().chain([(Function::TRUE, sum.constant)]).collect_vec();
        let pairs = iproduct!(with_constant(&a), with_constant(&b));
        pairs.map(|((f, v), (g, w))| (self.functions.and(f, g), v * w)).collect()
    }

    /// The number of the one case that holds. That number is within the range.
    fn select(&mut self, cases: &[(Function, &Number)], range: Range) -> Number {
        let mut digits = vec![Function::FALSE; width(range)];
        for &(holds, number) in cases.iter().filter(|case| case.0 != Function::FALSE) {
            for (digit, own) in digits.iter_mut().zip(self.digits(&number.sum, range)) {
                let own = self.functions.and(holds, own);
                *digit = self.functions.xor(*digit, own);
            }
        }
        spelt(&digits, range)
    }

    fn choose(&mut self, test: Function, [then, otherwise]: [&Number; 2], range: Range) -> Number {
        self.select(&[(test, then), (!test, otherwise)], range)
    }

    fn size(&mut self, number: &Number) -> Number {
        let is_negative = !self.at_least(number, 0);
        self.choose(is_negative, [&number.negated(), number], formula::sizes(number.range))
    }

    /// The quotient and the remainder of the sizes, by long division. Nothing fits a divisor of 0.
    fn divide_sizes(&mut self, dividend: &Number, divisor: &Number) -> [Number; 2] {
        let (mut rest, divisor) = (self.size(dividend), self.size(divisor));
        let (range, divides) = ([0, rest.range[1]], self.at_least(&divisor, 1));
        let mut digits = vec![Function::FALSE; width(range)];
        for (place, digit) in digits.iter_mut().enumerate().rev() {
            let less = rest.plus(&divisor, -1 << place);
            let fits = self.at_least(&less, 0);
            *digit = self.functions.and(divides, fits);
            rest = self.choose(*digit, [&less, &rest], range);
        }
        [spelt(&digits, range), rest]
    }
}

/// The digits that tell the numbers of a range apart.
fn width([low, high]: Range) -> usize {
    (i128::BITS - (high - low).leading_zeros()) as usize
}

fn spelt(digits: &[Function], range: Range) -> Number {
    let mut sum = Linear::binary(digits);
    sum.constant += range[0];
    Number { sum, range }
}

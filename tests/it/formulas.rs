//! Seeded random formulas, each with a meaning that owes nothing to the crate.

use itertools::Itertools;
use qcage::model::{
    Constraint, Formula, FormulaBuilder, NodeId, Operation, Relation, Value, Variable, VariableId,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// An expression as a tree, which nothing has simplified.
#[derive(Clone, Debug)]
pub enum Tree {
    Constant(i64),
    Variable(usize),
    Binary(char, Box<[Tree; 2]>),
    Abs(Box<Tree>),
    Compare(Relation, Box<[Tree; 2]>),
    Lookup(Box<Tree>, Vec<Tree>),
}

impl Tree {
    pub fn random(variables: usize, depth: u32, random: &mut ChaCha8Rng) -> Self {
        let below = |random: &mut _| Self::random(variables, depth - 1, random);
        match if depth == 0 { random.random_range(0..4) } else { random.random_range(3..16) } {
            0 => Self::Constant(random.random_range(-5..=9)),
            1..4 => Self::Variable(random.random_range(0..variables)),
            4 => Self::Abs(below(random).into()),
            5 => Self::Lookup(below(random).into(), (0..3).map(|_| below(random)).collect()),
            6 | 7 => Self::comparison(variables, depth, random),
            _ => {
                let operator = *b"++--**/%<>&|".choose(random).unwrap();
                Self::Binary(operator.into(), [below(random), below(random)].into())
            }
        }
    }

    pub fn comparison(variables: usize, depth: u32, random: &mut ChaCha8Rng) -> Self {
        let sides = [(); 2].map(|()| Self::random(variables, depth - 1, random));
        Self::Compare(*Relation::ALL.choose(random).unwrap(), sides.into())
    }

    /// `<` is the minimum, and `>` the maximum.
    pub fn evaluate(&self, numbers: &[i64]) -> i64 {
        let both = |sides: &[Self; 2]| sides.each_ref().map(|side| side.evaluate(numbers));
        match self {
            Self::Constant(number) => *number,
            Self::Variable(at) => numbers[*at],
            Self::Abs(operand) => operand.evaluate(numbers).abs(),
            Self::Lookup(index, entries) => match index.evaluate(numbers) {
                at @ 0..3 => entries[at as usize].evaluate(numbers),
                _ => 0,
            },
            Self::Compare(relation, sides) => {
                let [a, b] = both(sides);
                let by_symbol = [('<', a < b), ('=', a == b), ('>', a > b)];
                match relation.symbol() {
                    "!=" => a != b,
                    symbol => by_symbol.iter().any(|&(sign, holds)| holds && symbol.contains(sign)),
                }
                .into()
            }
            Self::Binary(operator, sides) => match (operator, both(sides)) {
                ('+', [a, b]) => a + b,
                ('-', [a, b]) => a - b,
                ('*', [a, b]) => a * b,
                ('/', [_, 0]) => 0,
                ('/', [a, b]) => a / b,
                ('%', [a, 0]) => a,
                ('%', [a, b]) => a % b,
                ('<', [a, b]) => a.min(b),
                ('>', [a, b]) => a.max(b),
                ('&', [a, b]) => (a != 0 && b != 0).into(),
                (_, [a, b]) => (a != 0 || b != 0).into(),
            },
        }
    }

    pub fn formula(&self, variables: &[Variable]) -> Formula {
        let mut builder = FormulaBuilder::new(variables);
        let result = self.build(&mut builder);
        builder.formula(result)
    }

    fn build(&self, builder: &mut FormulaBuilder) -> NodeId {
        let operation = match self {
            Self::Constant(number) => Operation::constant(*number),
            Self::Variable(at) => Operation::Variable(VariableId::new(*at)),
            Self::Abs(operand) => Operation::Abs(operand.build(builder)),
            Self::Lookup(index, entries) => Operation::Lookup {
                index: index.build(builder),
                entries: entries.iter().map(|entry| entry.build(builder)).collect(),
            },
            Self::Compare(relation, sides) => {
                let [a, b] = sides.each_ref().map(|side| side.build(builder));
                return builder.compare(a, *relation, b).unwrap();
            }
            Self::Binary(operator, sides) => {
                let [a, b] = sides.each_ref().map(|side| side.build(builder));
                match operator {
                    '+' => Operation::Sum { terms: vec![(a, 1), (b, 1)], constant: 0 },
                    '-' => Operation::Sum { terms: vec![(a, 1), (b, -1)], constant: 0 },
                    '*' => Operation::Product(a, b),
                    '/' => Operation::Quotient(a, b),
                    '%' => Operation::Remainder(a, b),
                    '<' => Operation::Min(a, b),
                    '>' => Operation::Max(a, b),
                    '&' => Operation::All(vec![a, b]),
                    _ => Operation::Any(vec![a, b]),
                }
            }
        };
        builder.add(operation).unwrap()
    }
}

/// Some are bits, and some take negative numbers.
pub fn variables(count: usize, random: &mut ChaCha8Rng) -> Vec<Variable> {
    let ranges = [(0, 2), (0, 2), (0, 4), (1, 3), (-2, 5), (-4, 3), (2, 6)];
    let variable = |at| {
        let &(lowest, size) = ranges.choose(random).unwrap();
        Variable { name: format!("x{at}"), lowest, size }
    };
    (0..count).map(variable).collect()
}

/// Every candidate, as values and as numbers.
pub fn candidates(variables: &[Variable]) -> impl Iterator<Item = (Vec<Value>, Vec<i64>)> {
    let all = variables.iter().map(|it| it.values().zip(it.lowest..)).multi_cartesian_product();
    all.map(|pairs| pairs.into_iter().unzip())
}

#[test]
fn a_formula_means_what_was_built_and_stays_in_its_interval() {
    for seed in 0..1500 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let variables = variables(3, &mut random);
        let tree = Tree::random(3, 1 + seed as u32 % 4, &mut random);
        let formula = tree.formula(&variables);
        for (values, numbers) in candidates(&variables) {
            let expected = tree.evaluate(&numbers);
            assert_eq!(formula.evaluate(&variables, &values), expected, "{tree:?} at {numbers:?}");
            assert!(formula.interval().contains(expected), "{tree:?} at {numbers:?}");
        }
    }
}

#[test]
fn a_required_comparison_is_a_clause_where_it_is_linear() {
    let mut clauses = 0;
    for seed in 0..1000 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let variables = variables(3, &mut random);
        let tree = Tree::comparison(3, 2, &mut random);
        let constraint = Constraint::requiring(tree.formula(&variables));
        clauses += usize::from(matches!(constraint, Constraint::Clause(_)));
        for (values, numbers) in candidates(&variables) {
            let holds = constraint.holds(&variables, &values);
            assert_eq!(holds, tree.evaluate(&numbers) == 1, "{tree:?} at {numbers:?}");
        }
    }
    assert!((100..900).contains(&clauses), "{clauses}");
}

//! Problems of 7 to 15 variables, whose constraints overlap, in every encoding.

use itertools::Itertools;
use proptest::prelude::*;
use qcage::model::{
    Arithmetic, Constraint, Model, Operator, Relation, Value, Variable, VariableId,
};
use qcage::synth::{Encoding, Level, Options, search, synthesize};
use qcage::{Error, Unwatched, native};
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::oracles::{near, seeded};
use super::problems::{compare, variables};
use super::run::{block, phases};
use super::tree::walk::check_paths;
use super::{every_style, one_iteration, options};

/// Constraints of every kind that a random board keeps, so that there is a solution.
pub fn medium_problem(seed: u64) -> Model {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (count, digits) = (random.random_range(7..=15), random.random_range(4..=9));
    let range = |_| match random.random_ratio(2, 3) {
        true => (1, digits),
        false => (random.random_range(-2..=2), random.random_range(2..=13)),
    };
    let variables = variables((0..count).map(range).collect_vec());
    let board =
        variables.iter().map(|it| Value::new(random.random_range(0..it.size))).collect_vec();
    let candidates = std::iter::repeat_with(|| constraint(&variables, &board, random));
    let kept = candidates.flatten().filter(|it| it.holds(&variables, &board));
    let constraints = kept.take(count + seed as usize % count).collect();
    Model::new(variables, constraints).unwrap()
}

fn constraint(
    variables: &[Variable],
    board: &[Value],
    random: &mut ChaCha8Rng,
) -> Option<Constraint> {
    let count = random.random_range(2..=5);
    let mut scope = index::sample(random, variables.len(), count).into_vec();
    let ids = |scope: &[usize]| scope.iter().copied().map(VariableId::new).collect_vec();
    let number = |at: usize| variables[at].number(board[at]);
    let value =
        |at: usize, random: &mut ChaCha8Rng| Value::new(random.random_range(0..variables[at].size));
    let comparison = |scope: &[usize], relations: &[Relation], random: &mut ChaCha8Rng| {
        let terms = scope
            .iter()
            .map(|&at| (at, *[1, 1, 1, -1, -1, 2, 10].choose(random).unwrap()))
            .collect_vec();
        let sum: i64 = terms.iter().map(|&(at, times)| times * number(at)).sum();
        compare(&terms, *relations.choose(random).unwrap(), sum + random.random_range(-1..=1))
    };
    Some(match random.random_range(0..16) {
        0..=4 => Constraint::AllDifferent(ids(&scope)),
        5 => Constraint::Fixed(VariableId::new(scope[0]), value(scope[0], random)),
        6 => Constraint::OneOf(
            ids(&scope)[0],
            (0..3).map(|_| value(scope[0], random)).sorted().dedup().collect(),
        ),
        7 => {
            scope.truncate(3);
            let mut rows = (0..12)
                .map(|_| scope.iter().map(|&at| value(at, random)).collect_vec())
                .collect_vec();
            rows.push(scope.iter().map(|&at| board[at]).collect());
            Constraint::Table {
                variables: ids(&scope),
                rows: rows.into_iter().sorted().dedup().collect(),
            }
        }
        8 | 9 => {
            let size = variables[scope[0]].size;
            scope.retain(|&at| (variables[at].lowest, variables[at].size) == (1, size));
            let mut operators =
                [Operator::Add, Operator::Multiply, Operator::Subtract, Operator::Divide];
            operators.shuffle(random);
            let digits = || scope.iter().map(|&at| number(at) as u64);
            let largest = digits().max()?;
            let target = match operators[0] {
                Operator::Add => digits().sum(),
                Operator::Multiply => digits().product(),
                Operator::Subtract => (2 * largest).checked_sub(digits().sum())?,
                Operator::Divide => largest * largest / digits().product::<u64>(),
            };
            let operators = operators[..random.random_range(1..=2)].to_vec();
            Constraint::Arithmetic(Arithmetic { operators, target, variables: ids(&scope) })
        }
        10..=12 => Constraint::Clause(vec![comparison(&scope, &[Relation::Equal], random)]),
        13 => Constraint::Clause(vec![comparison(&scope, &Relation::ALL, random)]),
        _ => Constraint::Clause(
            scope.chunks(2).map(|it| comparison(it, &Relation::ALL, random)).collect(),
        ),
    })
}

pub fn some_solutions(model: &Model) -> Vec<Vec<Value>> {
    let limits = native::Limits { keep: 8, stop_after: Some(8), ..Default::default() };
    let solutions = native::solve(model, &limits, &Unwatched).unwrap().found;
    assert!(!solutions.is_empty(), "{model}");
    solutions
}

/// The style as it is, or at its narrowest.
pub fn within<'a>(model: &Model, style: Options<'a>, is_narrow: bool) -> Options<'a> {
    match search(model, &Options { max_qubits: is_narrow.then_some(0), ..style }, &Unwatched) {
        Err(Error::TooFewQubits { least, .. }) => Options { max_qubits: Some(least), ..style },
        _ => style,
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_oracle_marks_the_solutions_and_not_their_neighbours(seed: u64) {
        let model = medium_problem(seed);
        let style = within(&model, every_style()[seed as usize / 16 % 4], seed % 3 == 0);
        let synthesis = synthesize(&model, &style, &one_iteration(), &Unwatched).unwrap();
        let (inputs, circuit) = (near(&synthesis, &some_solutions(&model)), &synthesis.circuit);
        let phases = phases(&block(circuit, "g_oracle"), circuit.qubit_count(), &inputs);
        for (input, phase) in inputs.iter().zip(phases) {
            let solves = synthesis.layout.decode(&model, input).is_some_and(|it| model.accepts(&it));
            prop_assert!((phase - if solves { -1.0 } else { 1.0 }).norm() < 1e-9, "{}", model);
        }
    }

    #[test]
    fn a_tree_reaches_the_solutions_and_marks_no_other_leaf(seed: u64) {
        let model = medium_problem(seed);
        let level = if seed % 5 == 0 { Level::Textbook } else { Level::Optimised };
        let style = within(&model, options(Encoding::Tree, level), seed % 3 == 0);
        check_paths(&model, &search(&model, &style, &Unwatched).unwrap(), &some_solutions(&model));
    }
}

//! Oracles for every kind of constraint, against brute force.

use itertools::Itertools;
use proptest::prelude::*;
use qcage::model::{
    Arithmetic, Comparison, Constraint, Model, Operator, Relation, Value, Variable, VariableId,
};
use qcage::synth::{Goal, Options, Synthesis, Toffoli, synthesize};
use qcage::{Error, Unwatched};
use rand::seq::{IndexedRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::oracles::{all_inputs, seeded};
use super::run::{block, phases};
use super::{every_style, one_iteration};

pub fn variables(ranges: impl IntoIterator<Item = (i64, usize)>) -> Vec<Variable> {
    let variable = |(at, (lowest, size))| Variable { name: format!("v{at}"), lowest, size };
    ranges.into_iter().enumerate().map(variable).collect()
}

pub fn compare(terms: &[(usize, i64)], relation: Relation, bound: i64) -> Comparison {
    let terms = terms.iter().map(|&(at, coefficient)| (VariableId::new(at), coefficient));
    Comparison { terms: terms.collect(), relation, bound }
}

pub fn differ(a: usize, b: usize) -> Constraint {
    Constraint::Clause(vec![compare(&[(a, 1), (b, -1)], Relation::NotEqual, 0)])
}

pub fn random_cnf(count: usize, clauses: usize, lengths: &[usize], seed: u64) -> Model {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let clause = |_| {
        let length = *lengths.choose(&mut random).unwrap();
        let chosen = index::sample(&mut random, count, length).into_iter();
        let literal = |at| compare(&[(at, 1)], Relation::Equal, random.random_range(0..2));
        Constraint::Clause(chosen.map(literal).collect())
    };
    Model::new(variables(vec![(0, 2); count]), (0..clauses).map(clause).collect()).unwrap()
}

/// Some vertices lose a colour or have other ranges, so that cliques have few numbers or many.
pub fn random_colouring(seed: u64) -> Model {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (count, colours) = *[(7, 2), (6, 3), (6, 4), (4, 5)].choose(&mut random).unwrap();
    let ranges = (0..count).map(|_| (i64::from(random.random_ratio(1, 8)), colours)).collect_vec();
    let density = random.random_range(0.3..1.0);
    let edges = (0..count).array_combinations().filter(|_| random.random_bool(density));
    let mut constraints = edges.map(|[a, b]| differ(a, b)).collect_vec();
    for at in 0..random.random_range(0..count) {
        let lost = random.random_range(0..colours as i64);
        constraints.push(Constraint::Clause(vec![compare(&[(at, 1)], Relation::NotEqual, lost)]));
    }
    Model::new(variables(ranges), constraints).unwrap()
}

/// Constraints of every kind, which overlap and may name a variable twice. The last variable is
/// often in none.
pub fn random_problem(seed: u64) -> Model {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let shapes: [&[usize]; 6] =
        [&[3, 3, 3, 3, 2], &[1, 2, 5, 6, 1], &[4, 4, 4, 3], &[70, 19, 1], &[2, 2, 2, 7, 9], &[1]];
    let (sizes, is_grid) = (*shapes.choose(random).unwrap(), random.random_ratio(1, 3));
    let lowest = |random: &mut ChaCha8Rng| if is_grid { 1 } else { random.random_range(-3..=1) };
    let variables = variables(sizes.iter().map(|&size| (lowest(random), size)).collect_vec());
    let constraint = |_| random_constraint(&variables, random);
    let constraints = (0..1 + seed % 4).map(constraint).collect();
    Model::new(variables, constraints).unwrap()
}

fn random_constraint(variables: &[Variable], random: &mut ChaCha8Rng) -> Constraint {
    let value =
        |at: usize, random: &mut ChaCha8Rng| Value::new(random.random_range(0..variables[at].size));
    let count = random.random_range(1..=variables.len().min(4));
    let some = index::sample(random, variables.len(), count).into_vec();
    let ids = some.iter().copied().map(VariableId::new).collect_vec();
    let comparison = |random: &mut ChaCha8Rng| {
        let term = |random: &mut ChaCha8Rng| {
            let coefficient = *[1, 1, -1, -1, 2, -3, 6, 1_000_000].choose(random).unwrap();
            (random.random_range(0..variables.len()), coefficient)
        };
        let terms = (0..*[0, 1, 1, 2, 2, 2, 3, 4].choose(random).unwrap()).map(|_| term(random));
        let terms = terms.collect_vec();
        let near =
            terms.iter().map(|&(at, factor)| factor * variables[at].number(value(at, random)));
        let bound = near.sum::<i64>() + i64::from(random.random_ratio(1, 8));
        compare(&terms, *Relation::ALL.choose(random).unwrap(), bound)
    };
    let is_cage =
        |at: &usize| variables[*at].lowest == 1 && variables[*at].size == variables[some[0]].size;
    match random.random_range(0..12) {
        0 | 1 => Constraint::AllDifferent(ids),
        2 => Constraint::Fixed(ids[0], value(some[0], random)),
        3 => Constraint::OneOf(ids[0], (0..3).map(|_| value(some[0], random)).collect()),
        4 | 5 => {
            let count = random.random_range(0..30);
            let row = |_| some.iter().map(|&at| value(at, random)).collect();
            Constraint::Table { variables: ids, rows: (0..count).map(row).collect() }
        }
        6 | 7 if some.iter().all(is_cage) && variables[some[0]].size < 64 => {
            let operator =
                *[Operator::Add, Operator::Multiply, Operator::Subtract].choose(random).unwrap();
            let target = random.random_range(1..8);
            Constraint::Arithmetic(Arithmetic { operators: vec![operator], target, variables: ids })
        }
        _ => {
            let count = *[0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3].choose(random).unwrap();
            Constraint::Clause((0..count).map(|_| comparison(random)).collect())
        }
    }
}

pub fn solution_count(model: &Model) -> usize {
    let assignments = model.variables().iter().map(Variable::values).multi_cartesian_product();
    assignments.filter(|values| model.accepts(values)).count()
}

/// The oracle marks the solutions and nothing else, and its checks say which constraints fail.
pub fn check(model: &Model, synthesis: &Synthesis, solutions: usize) {
    let Synthesis { circuit, layout, search, .. } = synthesis;
    let (inputs, mut marked) = (all_inputs(synthesis), 0);
    let phases = phases(&block(circuit, "g_oracle"), circuit.qubit_count(), &inputs);
    for (at, (input, phase)) in inputs.iter().zip(phases).enumerate() {
        let values = layout.decode(model, input);
        let solves = values.as_ref().is_some_and(|values| model.accepts(values));
        assert!((phase - if solves { -1.0 } else { 1.0 }).norm() < 1e-9, "{values:?} in\n{model}");
        marked += usize::from(solves);

        let Some(values) = values.filter(|_| at % (1 + inputs.len() / 16) == 0) else { continue };
        let results = search.run_checks(input);
        assert_eq!(results.iter().all(|&result| result == Some(true)), solves);
        for (check, _) in search.checks.iter().zip(results).filter(|(_, it)| *it == Some(false)) {
            let holds = |&id| model.constraint(id).holds(model.variables(), &values);
            let blamed = &check.subject.constraints;
            assert!(blamed.is_empty() || !blamed.iter().all(holds), "{check:?} in\n{model}");
        }
    }
    assert_eq!(marked, solutions, "{model}");
}

/// Each style at its widest, and at its narrowest or half way there.
pub fn check_every_style(model: &Model, seed: u64) {
    let solutions = solution_count(model);
    let goal = if seed.is_multiple_of(3) { Goal::ORACLE } else { one_iteration() };
    let toffoli = (seed.is_multiple_of(5)).then_some(Toffoli::Exact);
    for style in every_style() {
        let build = |max_qubits| {
            synthesize(model, &Options { max_qubits, toffoli, ..style }, &goal, &Unwatched)
        };
        let widest = build(None).unwrap();
        check(model, &widest, solutions);
        let Err(Error::TooFewQubits { least, .. }) = build(Some(0)) else { panic!("it fits") };
        let budget =
            if seed % 7 < 4 { least } else { least.midpoint(widest.search.width).max(least) };
        let narrow = build(Some(budget)).unwrap();
        assert!(narrow.search.width <= budget);
        check(model, &narrow, solutions);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_constraints(seed: u64) {
        check_every_style(&random_problem(seed), seed);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn clauses(seed: u64, count in 1..40usize) {
        check_every_style(&random_cnf(7, count, &[2, 3, 3, 3, 4, 6], seed), seed);
    }

    #[test]
    fn colourings(seed: u64) {
        check_every_style(&random_colouring(seed), seed);
    }
}

#[test]
fn the_random_problems_have_no_and_many_solutions() {
    let counts = (0..60).map(|seed| solution_count(&random_problem(seed))).collect_vec();
    assert!(counts.contains(&0));
    assert!(counts.iter().filter(|&&count| count > 1).count() > 25);
}

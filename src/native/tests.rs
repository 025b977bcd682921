//! Every path through the solver, on random models, against trying every assignment.

use itertools::Itertools;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::*;
use crate::Unwatched;
use crate::model::{
    Arithmetic, Constraint, Demand, Operator, Packing, ResourceId, Value, Variable, VariableId,
    WeightedSum,
};
use crate::puzzle::digits::Digits;

const EVERYTHING: Limits = Limits { keep: usize::MAX, stop_after: None, time: None, steps: None };

fn brute_force(model: &Model) -> Vec<Vec<Value>> {
    let domains = model.variables().iter().map(|variable| (0..variable.size).map(Value::new));
    domains.multi_cartesian_product().filter(|values| model.accepts(values)).collect()
}

/// The fast path's result with the widest vectors and with the narrowest, if the model suits it.
fn by_bitboard(model: &Model) -> Option<Solutions> {
    let [widest, narrowest] = [Level::new(), Level::baseline()].map(|level| {
        dispatch!(level, simd => bitboard::Masks::new(simd, model).map(|tables| {
            let explorer = bitboard::Bitboard::new(simd, &tables);
            search::run(simd, explorer, &EVERYTHING, Deadline(None), &Unwatched).unwrap()
        }))
    });
    assert_eq!(widest, narrowest);
    widest
}

fn by_propagator(model: &Model, lists_rules: bool) -> Solutions {
    let tables = propagator::Tables::new(model, || !lists_rules).unwrap();
    let explorer = propagator::Propagator::new(&tables);
    dispatch!(Level::new(), simd => search::run(simd, explorer, &EVERYTHING, Deadline(None), &Unwatched)).unwrap()
}

fn unconstrained(variables: usize, size: usize) -> Model {
    let variable = Variable { name: String::new(), lowest: 1, size };
    Model::new(vec![variable; variables], vec![]).unwrap()
}

fn add(model: &mut Model, constraint: Constraint) {
    *model = model.with_constraints([model.constraints(), &[constraint]].concat()).unwrap();
}

fn random_packing(model: &Model, random: &mut Random) -> Constraint {
    let resources = random.random_range(4..12);
    let demand = |_| if random.random_bool(0.1) { Demand::ExactlyOnce } else { Demand::AtMostOnce };
    let demands = (0..resources).map(demand).collect();
    let claims = model.variable_ids().skip(random.random_range(0..2)).map(|variable| {
        let claimed = |_| {
            let count = random.random_range(1..3);
            (0..resources).map(ResourceId::new).sample(random, count)
        };
        (variable, (0..model.variable(variable).size).map(claimed).collect())
    });
    Constraint::Packing(Packing { demands, claims: claims.collect() })
}

fn random_sum(model: &Model, random: &mut Random) -> Constraint {
    let most_kinds = if random.random_bool(0.8) { 2 } else { 3 };
    let terms = model.variable_ids().map(|variable| {
        let weight = |_| random.random_range(0..most_kinds) * variable.0;
        (variable, (0..model.variable(variable).size).map(weight).collect())
    });
    Constraint::Sum(WeightedSum { terms: terms.collect(), target: random.random_range(0..8) })
}

#[test]
fn both_paths_agree_with_brute_force_on_packings() {
    let (mut solvable, mut fast) = (0, 0);
    for seed in 0..400 {
        let random = &mut Random::seed_from_u64(seed);
        let mut model = unconstrained(4, 5);
        for _ in 0..random.random_range(1..5) {
            let variable = VariableId(random.random_range(0..4));
            let constraint = match random.random_range(0..6) {
                0 => Constraint::Fixed(variable, Value(random.random_range(0..5))),
                1 => Constraint::OneOf(
                    variable,
                    (0..5).filter(|_| random.random()).map(Value).collect(),
                ),
                2 => random_sum(&model, random),
                _ => random_packing(&model, random),
            };
            add(&mut model, constraint);
        }
        let expected = brute_force(&model);
        assert_eq!(by_propagator(&model, true).found, expected, "seed {seed}");
        if let Some(solutions) = by_bitboard(&model) {
            assert_eq!(solutions.found, expected, "seed {seed}");
            fast += 1;
        }
        solvable += usize::from(!expected.is_empty());
    }
    assert!(
        solvable > 100 && fast > 300,
        "{solvable} were solvable, and {fast} suited the fast path"
    );
}

#[test]
fn a_rule_has_the_same_solutions_listed_or_not() {
    use Operator::{Add, Divide, Multiply, Subtract};
    let operators = [
        vec![Add],
        vec![Subtract],
        vec![Multiply],
        vec![Divide],
        vec![Add, Subtract, Multiply, Divide],
    ];
    let targets = (0..=26).chain([36, 72, 216, 217, u64::MAX]);
    for (operators, cells, target) in itertools::iproduct!(operators, 1..=4, targets) {
        let mut model = unconstrained(cells, 6);
        let variables = model.variable_ids().collect();
        add(&mut model, Constraint::Arithmetic(Arithmetic { operators, target, variables }));
        let expected = brute_force(&model);
        assert_eq!(by_propagator(&model, true).found, expected, "{model}");
        assert_eq!(by_propagator(&model, false).found, expected, "{model}");
    }
}

#[test]
fn both_paths_find_the_same_boards_in_a_long_search() {
    let mut model = Digits::default().model();
    add(&mut model, Constraint::OneOf(VariableId(8), (0..4).map(Value).collect()));
    let fast = by_bitboard(&model).unwrap();
    assert!(fast.count > 100);
    assert_eq!(fast.found, by_propagator(&model, true).found);
}

//! Every path through the solver, on random models, against trying every assignment.

use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::*;
use crate::Unwatched;
use crate::model::{
    Arithmetic, Comparison, Constraint, ConstraintId, Demand, Formula, FormulaBuilder, Objective,
    Operation, Operator, Packing, Relation, ResourceId, Sense, Value, Variable, VariableId,
    WeightedSum,
};
use crate::puzzle::digits::Digits;

const EVERYTHING: Limits = Limits { keep: usize::MAX, stop_after: None, steps: None };

fn brute_force(model: &Model) -> Vec<Vec<Value>> {
    let domains = model.variables().iter().map(|variable| (0..variable.size).map(Value::new));
    domains.multi_cartesian_product().filter(|values| model.accepts(values)).collect()
}

fn sorted(mut solutions: Solutions) -> Solutions {
    assert!(solutions.complete);
    solutions.found.sort();
    solutions
}

fn depth_first(simd: impl Simd, explorer: impl search::Explorer) -> Solutions {
    let mut search = DepthFirst::new(simd, explorer, EVERYTHING);
    search.run(simd, u64::MAX, u64::MAX, &Unwatched).unwrap();
    sorted(search.solutions)
}

/// In short turns, so that it is often stopped and resumed.
fn by_learning(model: &Model) -> Solutions {
    let mut lister = learning::Lister::new(model, EVERYTHING, u64::MAX, &Unwatched).unwrap();
    let mut turn = 0;
    while !lister.solutions.complete {
        turn += 1 << 12;
        lister.run(turn).unwrap();
    }
    sorted(lister.solutions)
}

/// The fast path's result with the widest vectors and with the narrowest, if the model suits it.
fn by_bitboard(model: &Model) -> Option<Solutions> {
    let [widest, narrowest] = [Level::new(), Level::baseline()].map(|level| {
        dispatch!(level, simd => bitboard::Masks::new(simd, model).map(|tables| {
            depth_first(simd, bitboard::Bitboard::new(simd, &tables))
        }))
    });
    assert_eq!(widest, narrowest);
    widest
}

fn by_propagator(model: &Model, lists_rules: bool) -> Solutions {
    let tables = propagator::Tables::new(model, || !lists_rules).unwrap();
    let explorer = propagator::Propagator::new(&tables);
    dispatch!(Level::new(), simd => depth_first(simd, explorer))
}

fn by_bounds(model: &Model) -> Solutions {
    let explorer = bounds::BranchAndBound::new(model, None, u64::MAX);
    dispatch!(Level::new(), simd => depth_first(simd, explorer))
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
fn all_paths_agree_with_brute_force_on_packings() {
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
        assert_eq!(by_learning(&model).found, expected, "seed {seed}");
        assert_eq!(by_bounds(&model).found, expected, "seed {seed}");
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
        assert_eq!(by_learning(&model).found, expected, "{model}");
        assert_eq!(by_bounds(&model).found, expected, "{model}");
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

/// `scale` is the most that a coefficient may be. The bound is near a total that can be reached.
fn random_comparison(model: &Model, scale: i64, random: &mut Random) -> Comparison {
    let count = random.random_range(1..=6);
    let variables = model.variable_ids().sample(random, count);
    let terms = variables.iter().map(|&id| (id, random.random_range(-scale..=scale))).collect_vec();
    let share = |&(id, times): &(VariableId, i64)| {
        times * random.random_range(model.variable(id).lowest..=model.variable(id).highest())
    };
    let bound = terms.iter().map(share).sum::<i64>()
        + random.random_range(-1..=1) * random.random_range(0..2);
    Comparison { terms, relation: *Relation::ALL.choose(random).unwrap(), bound }
}

/// Variables of differing ranges, under constraints of every general kind that overlap.
fn random_model(variables: usize, constraints: usize, random: &mut Random) -> Model {
    let variable = |_| Variable {
        name: String::new(),
        lowest: random.random_range(-2..=1),
        size: *[1, 2, 2, 3, 4, 5].choose(random).unwrap(),
    };
    let model = Model::new((0..variables).map(variable).collect(), vec![]).unwrap();
    let scale = *[1, 3, 40, 1_000_000_000].choose(random).unwrap();
    let constraint = |_| {
        let variables = model.variable_ids().sample(random, 3);
        match random.random_range(0..8) {
            0 => Constraint::AllDifferent(variables),
            1 => {
                let rows = variables.iter().map(|&id| model.variable(id).values());
                let rows = rows.multi_cartesian_product().filter(|_| random.random_bool(0.7));
                Constraint::Table { rows: rows.collect(), variables }
            }
            _ => {
                let count = random.random_range(1..=3);
                Constraint::Clause(
                    (0..count).map(|_| random_comparison(&model, scale, random)).collect(),
                )
            }
        }
    };
    model.with_constraints((0..constraints).map(constraint).collect()).unwrap()
}

/// The numbers of models without a solution, and with one.
fn verdict_counts(solutions: impl Iterator<Item = Vec<Vec<Value>>>) -> [usize; 2] {
    let counts = solutions.map(|found| !found.is_empty()).counts();
    [false, true].map(|verdict| counts.get(&verdict).copied().unwrap_or(0))
}

#[test]
fn both_solvers_agree_with_brute_force_on_general_models() {
    let counts = verdict_counts((0..400).map(|seed| {
        let model = random_model(7, 7, &mut Random::seed_from_u64(seed));
        let expected = brute_force(&model);
        assert_eq!(by_propagator(&model, true).found, expected, "{model}");
        assert_eq!(by_learning(&model).found, expected, "{model}");
        assert_eq!(by_bounds(&model).found, expected, "{model}");
        expected
    }));
    assert!(counts.iter().all(|&count| count > 60), "{counts:?}");
}

#[test]
fn both_solvers_agree_on_medium_models() {
    let counts = verdict_counts((0..60).map(|seed| {
        let model = random_model(14, 22, &mut Random::seed_from_u64(seed));
        let expected = by_propagator(&model, true).found;
        assert_eq!(by_learning(&model).found, expected, "{model}");
        assert_eq!(by_bounds(&model).found, expected, "{model}");
        expected
    }));
    assert!(counts.iter().all(|&count| count > 8), "{counts:?}");
}

#[test]
fn sums_too_large_for_a_diagram_agree_with_brute_force() {
    for (seed, relation) in (0..).zip(Relation::ALL) {
        let random = &mut Random::seed_from_u64(seed);
        let model = unconstrained(7, 3);
        let times = |id| (id, random.random_range(-1_000_000_000..=1_000_000_000));
        let terms = model.variable_ids().map(times).collect_vec();
        let bound = terms.iter().map(|(_, times)| 2 * times).sum();
        // The more constraints there are, the smaller each one's diagram must be.
        let mut constraints = vec![Constraint::AllDifferent(vec![]); 1 << 15];
        constraints[0] = Constraint::Clause(vec![Comparison { terms, relation, bound }]);
        let expected = brute_force(&model.with_constraints(constraints[..1].to_vec()).unwrap());
        assert_eq!(by_learning(&model.with_constraints(constraints).unwrap()).found, expected);
    }
}

fn random_colouring(vertices: usize, colours: usize, random: &mut Random) -> Model {
    let model = unconstrained(vertices, colours);
    let density = random.random_range(0.3..1.0);
    let pairs = model.variable_ids().array_combinations().filter(|_| random.random_bool(density));
    let edge = |[a, b]: [VariableId; 2]| {
        let terms = vec![(a, 1), (b, -1)];
        Constraint::Clause(vec![Comparison { terms, relation: Relation::NotEqual, bound: 0 }])
    };
    model.with_constraints(pairs.map(edge).collect()).unwrap()
}

#[test]
fn a_colouring_keeps_every_solution_when_its_symmetry_is_broken() {
    let counts = verdict_counts((0..150).map(|seed| {
        let random = &mut Random::seed_from_u64(seed);
        let mut model = random_colouring(6, random.random_range(1..=5), random);
        match seed % 3 {
            0 => add(&mut model, Constraint::AllDifferent((2..5).map(VariableId).collect())),
            // This leaves no symmetry to break.
            1 => add(&mut model, Constraint::Fixed(VariableId(3), Value(0))),
            _ => {}
        }
        let expected = brute_force(&model);
        assert_eq!(by_learning(&model).found, expected, "{model}");
        assert_eq!(by_bounds(&model).found, expected, "{model}");
        expected
    }));
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_core_has_no_solution_and_a_solution_keeps_its_subset() {
    let mut cores = 0;
    for seed in 0..100 {
        let random = &mut Random::seed_from_u64(seed);
        let model = match seed % 2 {
            0 => random_model(6, 14, random),
            _ => random_colouring(6, 3, random),
        };
        let only = |ids: &[ConstraintId]| {
            model
                .with_constraints(ids.iter().map(|&id| model.constraint(id).clone()).collect())
                .unwrap()
        };
        let mut finder = CoreFinder::new(&model, u64::MAX, &Unwatched).unwrap();
        for _ in 0..5 {
            let subset = model.constraint_ids().filter(|_| random.random_bool(0.8)).collect_vec();
            match finder.decide(&subset, u64::MAX).unwrap() {
                Finding::Solution(values) => assert!(only(&subset).accepts(&values), "{model}"),
                Finding::Core(core) => {
                    assert!(brute_force(&only(&core)).is_empty(), "{model}");
                    cores += usize::from(core.len() < subset.len());
                }
                Finding::OutOfSteps => panic!("there was no limit"),
            }
        }
    }
    assert!(cores > 100, "{cores}");
}

#[test]
fn the_local_search_finds_two_different_solutions_or_all_that_there_are() {
    let limits = Limits { keep: 2, stop_after: Some(2), steps: None };
    let mut counts = vec![];
    for seed in 0..60 {
        let mut random = Random::seed_from_u64(seed);
        // Short clauses on few variables include units, repeats and tautologies.
        let clause = |_| {
            let length = random.random_range(1..=4);
            let literal = |_| random.random_range(1..=6) * [-1, 1].choose(&mut random).unwrap();
            format!("{} 0\n", (0..length).map(literal).format(" "))
        };
        let text = format!("p cnf 6 12\n{}", (0..12).map(clause).collect::<String>());
        let puzzle = crate::parse(&crate::Source::new("formula", text), &Default::default());
        let puzzle = puzzle.unwrap();
        let model = puzzle.model();
        let mut search = local_search::LocalSearch::new(&model, limits).unwrap();
        search.run(1 << 20, &Unwatched).unwrap();

        let (Solutions { found, count, complete, .. }, all) =
            (search.solutions, brute_force(&model));
        assert_eq!(
            (count as usize, found.len(), complete),
            (all.len().min(2), count as usize, false)
        );
        assert!(found.iter().all_unique() && found.iter().all(|it| all.contains(it)));
        counts.push(count);
    }
    assert_eq!(counts.into_iter().unique().count(), 3);
}

/// Each node takes its operands from any before it. The result is a comparison of the last.
fn random_formulas(model: &Model, random: &mut Random) -> [Formula; 2] {
    let mut builder = FormulaBuilder::new(model.variables());
    let leaves = model.variable_ids().map(Operation::Variable).chain([Operation::constant(3)]);
    let mut nodes = leaves.map(|leaf| builder.add(leaf).unwrap()).collect_vec();
    let relation = *Relation::ALL.choose(random).unwrap();
    for _ in 0..6 {
        let (a, [b, c]) =
            (nodes[nodes.len() - 1], [(); 2].map(|()| *nodes.choose(random).unwrap()));
        let operations = [
            Operation::Sum { terms: vec![(a, 2), (b, -3), (c, 1)], constant: 1 },
            Operation::Sum { terms: vec![(a, -1), (b, 1)], constant: 0 },
            Operation::Product(a, b),
            Operation::Quotient(a, b),
            Operation::Remainder(b, a),
            Operation::Abs(a),
            Operation::Min(a, b),
            Operation::Max(a, b),
            Operation::Compare { operand: a, relation, bound: 1 },
            Operation::All(vec![a, b]),
            Operation::Any(vec![a, b]),
            Operation::Lookup { index: b, entries: vec![a, c, b] },
        ];
        nodes.push(builder.add(operations.choose(random).unwrap().clone()).unwrap());
    }
    let (operand, bound) = (nodes[nodes.len() - 1], random.random_range(-1..3));
    let truth = builder.add(Operation::Compare { operand, relation, bound }).unwrap();
    [operand, truth].map(|result| builder.formula(result))
}

#[test]
fn the_learning_solver_lists_and_optimises_formulas() {
    let counts = verdict_counts((0..500).map(|seed| {
        let random = &mut Random::seed_from_u64(seed);
        // A colouring's objective need not be as symmetric as its constraints.
        let is_colouring = seed % 10 == 0;
        let mut model =
            if is_colouring { random_colouring(4, 4, random) } else { random_model(5, 1, random) };
        let [[_, truth], [formula, _]] = [(); 2].map(|()| random_formulas(&model, random));
        if !is_colouring {
            add(&mut model, Constraint::Formula(truth));
        }
        let expected = brute_force(&model);
        assert_eq!(by_learning(&model).found, expected, "{model}");

        let objective =
            Objective { sense: [Sense::Minimize, Sense::Maximize][seed as usize % 2], formula };
        let mut descent = learning::Descent::new(&model, &objective, u64::MAX, &Unwatched).unwrap();
        let (mut least, cost) = (None, |values: &Vec<Value>| cost::of(&model, &objective, values));
        while let Some(values) = descent.find(least.map_or(cost::MAX_COST, |it| it - 1)).unwrap() {
            least = Some(cost(&values));
        }
        assert_eq!(least, expected.iter().map(cost).min(), "{model}");
        expected
    }));
    assert!(counts.iter().all(|&count| count > 60), "{counts:?}");
}

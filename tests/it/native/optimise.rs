//! Formulas and objectives, against brute force and dynamic programming.

use itertools::{Itertools, iproduct};
use qcage::model::{
    Constraint, ConstraintId, FormulaBuilder, Model, NodeId, Objective, Operation, Relation, Sense,
    Variable, VariableId,
};
use qcage::native::{self, CoreFinder, Finding, Limits, Optimum};
use qcage::{Error, Unwatched, Watch};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::formulas::{Tree, candidates, variables};

const EVERYTHING: Limits = Limits { keep: usize::MAX, stop_after: None, steps: None };

/// Checks that each solution it hears of is one, and better than the last.
fn optimise(model: &Model, limits: Limits) -> Optimum {
    let mut heard = vec![];
    let optimum =
        native::optimise(model, &limits, &Unwatched, |it| heard.push(it.clone())).unwrap();
    assert!(heard.iter().all(|it| model.accepts(&it.values)), "{model}");
    let relation = model.objective().unwrap().sense.relation();
    assert!(heard.iter().tuple_windows().all(|(a, b)| !relation.holds(a.objective, b.objective)));
    assert_eq!(heard.last(), optimum.best.as_ref());
    optimum
}

/// The optimum, which must be proved within this many million steps.
fn optimum(model: &Model, millions: u64) -> Option<i64> {
    let found = optimise(model, Limits { steps: Some(millions * 1_000_000), ..EVERYTHING });
    assert!(found.complete, "{found:?}");
    found.best.map(|it| it.objective)
}

fn best(sense: Sense, values: impl Iterator<Item = i64>) -> Option<i64> {
    if sense == Sense::Minimize { values.min() } else { values.max() }
}

/// A model under construction.
struct Draft<'a> {
    builder: FormulaBuilder<'a>,
    x: Vec<NodeId>,
    constraints: Vec<Constraint>,
}

impl Draft<'_> {
    fn add(&mut self, operation: Operation) -> NodeId {
        self.builder.add(operation).unwrap()
    }

    fn sum(&mut self, terms: impl IntoIterator<Item = (NodeId, i64)>, constant: i64) -> NodeId {
        self.add(Operation::Sum { terms: terms.into_iter().collect(), constant })
    }

    fn weighted(&mut self, weights: &[i64]) -> NodeId {
        self.sum(self.x.clone().into_iter().zip(weights.iter().copied()), 0)
    }

    fn require(&mut self, operand: NodeId, relation: Relation, bound: i64) {
        let truth = self.add(Operation::Compare { operand, relation, bound });
        self.constraints.push(Constraint::requiring(self.builder.formula(truth)));
    }
}

/// `count` variables from 0 to `size - 1`. `build` gives the objective.
fn model(
    count: usize,
    size: usize,
    sense: Sense,
    build: impl FnOnce(&mut Draft) -> NodeId,
) -> Model {
    let variable = |at| Variable { name: format!("x{at}"), lowest: 0, size };
    let variables = (0..count).map(variable).collect_vec();
    let mut draft =
        Draft { builder: FormulaBuilder::new(&variables), x: vec![], constraints: vec![] };
    draft.x = (0..count).map(|at| draft.add(Operation::Variable(VariableId::new(at)))).collect();
    let result = build(&mut draft);
    let objective = Objective { sense, formula: draft.builder.formula(result) };
    Model::new(variables.clone(), draft.constraints).unwrap().with_objective(objective)
}

fn numbers(count: usize, range: std::ops::Range<i64>, random: &mut ChaCha8Rng) -> Vec<i64> {
    (0..count).map(|_| random.random_range(range.clone())).collect()
}

/// The optimum, and every solution near it.
fn assert_agrees_with_brute_force(model: &Model) {
    let Objective { sense, formula } = model.objective().unwrap();
    let all = candidates(model.variables()).map(|it| it.0).filter(|it| model.accepts(it));
    let all = all.map(|it| (formula.evaluate(model.variables(), &it), it)).collect_vec();
    let expected = best(*sense, all.iter().map(|it| it.0));
    assert_eq!(optimum(model, 100), expected, "{model}");

    let bound = expected.map_or(0, |it| it - 3 * sense.improved(0));
    let near = all.into_iter().filter(|it| sense.relation().holds(it.0, bound)).map(|it| it.1);
    let listed = native::solve(&model.bounded(bound).unwrap(), &EVERYTHING, &Unwatched).unwrap();
    assert_eq!(listed.found, near.collect_vec(), "{model}");
}

#[test]
fn random_expressions_are_listed_decided_and_optimised() {
    let (mut solvable, mut decided) = (0, 0);
    for seed in 0..1200 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (variables, depth) = (variables(4, random), 2 + seed as u32 % 3);
        let rules = [(); 2].map(|()| Tree::comparison(4, depth, random));
        let (goal, sense) =
            (Tree::random(4, depth, random), [Sense::Minimize, Sense::Maximize][seed as usize % 2]);
        let constraints = rules.iter().map(|it| Constraint::requiring(it.formula(&variables)));
        let model = Model::new(variables.clone(), constraints.collect()).unwrap();
        let model = model.with_objective(Objective { sense, formula: goal.formula(&variables) });
        let holds = |numbers: &[i64]| rules.iter().all(|rule| rule.evaluate(numbers) == 1);
        let (values, numbers): (Vec<_>, Vec<_>) =
            candidates(&variables).filter(|it| holds(&it.1)).unzip();

        assert_eq!(
            native::solve(&model, &EVERYTHING, &Unwatched).unwrap().found,
            values,
            "{model}"
        );
        let expected = best(sense, numbers.iter().map(|it| goal.evaluate(it)));
        assert_eq!(optimum(&model, 100), expected, "{model}{goal:?}");
        if let Some(mut finder) = CoreFinder::new(&model, u64::MAX, &Unwatched) {
            match finder.decide(&[ConstraintId(0), ConstraintId(1)], u64::MAX).unwrap() {
                Finding::Solution(found) => assert!(values.contains(&found), "{model}"),
                other => assert!(matches!(other, Finding::Core(_)) && values.is_empty(), "{model}"),
            }
            decided += 1;
        }
        solvable += usize::from(!values.is_empty());
    }
    assert!((300..900).contains(&solvable) && decided > 1100, "{solvable}, {decided}");
}

#[test]
fn the_relaxations_cut_off_no_solution() {
    for seed in 0..400 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (count, size) = [(10, 2), (9, 2), (5, 4)][seed as usize % 3];
        let scale = [3, 50, 100_000_000][random.random_range(0..3)];
        let sense = if random.random() { Sense::Minimize } else { Sense::Maximize };
        assert_agrees_with_brute_force(&model(count, size, sense, |draft| {
            for _ in 0..random.random_range(0..5) {
                let weights = numbers(count, -scale..2 * scale, random);
                let (sum, relation) =
                    (draft.weighted(&weights), Relation::ALL[random.random_range(0..6)]);
                let reached = weights.iter().map(|it| it * random.random_range(0..size as i64));
                draft.require(sum, relation, reached.sum());
            }
            let mut terms = vec![(draft.weighted(&numbers(count, -scale..scale, random)), 1)];
            for _ in 0..seed % 2 * 25 {
                let [a, b, c] = [(); 3].map(|()| draft.x[random.random_range(0..count)]);
                let [product, differ] = [
                    draft.add(Operation::Product(a, b)),
                    draft.builder.compare(a, Relation::NotEqual, b).unwrap(),
                ];
                let choices =
                    [product, product, differ, differ, draft.add(Operation::Max(product, c))];
                terms
                    .push((choices[random.random_range(0..5)], random.random_range(-scale..scale)));
            }
            let either = Operation::Any(vec![draft.x[0], draft.builder.not(draft.x[1]).unwrap()]);
            let either = draft.add(either);
            draft.require(either, Relation::Equal, 1);
            draft.sum(terms, 7)
        }));
    }
}

/// With its optimum. Each value is within `spread` of its weight.
fn knapsack(items: usize, spread: i64, seed: u64) -> (Model, i64) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let weights = numbers(items, 1..1000, random);
    let values = weights.iter().map(|it| (it + random.random_range(-spread..=spread)).max(1));
    let (values, capacity) = (values.collect_vec(), weights.iter().sum::<i64>() as usize / 2);
    let mut most = vec![0; capacity + 1];
    for (&weight, value) in weights.iter().zip(&values) {
        for room in (weight as usize..=capacity).rev() {
            most[room] = most[room].max(most[room - weight as usize] + value);
        }
    }
    let model = model(items, 2, Sense::Maximize, |draft| {
        let weight = draft.weighted(&weights);
        draft.require(weight, Relation::LessOrEqual, capacity as i64);
        draft.weighted(&values)
    });
    (model, most[capacity])
}

#[test]
fn large_knapsacks_are_optimised_and_their_best_solutions_counted() {
    for (seed, (items, spread)) in (0..).zip(iproduct!([30, 100], [1000, 100])) {
        let (model, expected) = knapsack(items, spread, seed);
        assert_eq!(optimum(&model, 50), Some(expected));
        let limits = Limits { steps: Some(100_000_000), ..EVERYTHING };
        for (bound, is_reached) in [(expected, true), (expected + 1, false)] {
            let listed =
                native::solve(&model.bounded(bound).unwrap(), &limits, &Unwatched).unwrap();
            assert_eq!((listed.complete, listed.count > 0), (true, is_reached));
        }
    }
}

fn max_cut(vertices: usize, edges: &[[usize; 2]]) -> Model {
    model(vertices, 2, Sense::Maximize, |draft| {
        let cut = |&[a, b]: &[usize; 2]| {
            draft.builder.compare(draft.x[a], Relation::NotEqual, draft.x[b])
        };
        let cuts = edges.iter().map(cut).map(|it| (it.unwrap(), 1)).collect_vec();
        draft.sum(cuts, 0)
    })
}

#[test]
fn a_cut_of_thirty_vertices_is_proved_the_largest() {
    // Two halves with nothing between them are small enough to try every cut.
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let half = (0..15).array_combinations().filter(|_| random.random()).collect_vec();
    let size = |side: u32| half.iter().filter(|[a, b]| (side >> a ^ side >> b) & 1 == 1).count();
    let largest = (0..1 << 14).map(size).max().unwrap() as i64;
    let edges = iproduct!(0..2, &half).map(|(copy, edge)| edge.map(|end| 2 * end + copy));
    assert_eq!(optimum(&max_cut(30, &edges.collect_vec()), 200), Some(2 * largest));
}

/// Each job is a list of machines and durations.
fn job_shop(jobs: &[Vec<(usize, i64)>]) -> Model {
    let tasks = jobs.concat();
    let horizon = tasks.iter().map(|task| task.1).sum::<i64>() as usize;
    model(tasks.len(), horizon, Sense::Minimize, |draft| {
        let precedes = |draft: &mut Draft, a: usize, b: usize| {
            let end = draft.sum([(draft.x[a], 1)], tasks[a].1);
            draft.builder.compare(end, Relation::LessOrEqual, draft.x[b]).unwrap()
        };
        let mut makespan = draft.sum([], 0);
        for (a, b) in (0..tasks.len()).array_combinations().map(|[a, b]| (a, b)) {
            let mut orders = vec![precedes(draft, a, b)];
            if b > a + 1 || b % jobs[0].len() == 0 {
                if tasks[a].0 != tasks[b].0 {
                    continue;
                }
                orders.push(precedes(draft, b, a));
            }
            let any = draft.add(Operation::Any(orders));
            draft.require(any, Relation::Equal, 1);
        }
        for (at, task) in tasks.iter().enumerate().skip(jobs[0].len() - 1).step_by(jobs[0].len()) {
            let end = draft.sum([(draft.x[at], 1)], task.1);
            makespan = draft.add(Operation::Max(makespan, end));
        }
        makespan
    })
}

#[test]
fn a_flow_shop_ends_as_early_as_its_best_order_of_jobs() {
    // On three machines, some best schedule has the jobs in one order on all.
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let job = |_| (0..3).zip(numbers(3, 1..12, random)).collect_vec();
    let jobs = (0..6).map(job).collect_vec();
    let makespan = |order: Vec<&Vec<(usize, i64)>>| {
        let mut ends = [0; 4];
        for &(machine, duration) in order.into_iter().flatten() {
            ends[machine + 1] = ends[machine + 1].max(ends[machine]) + duration;
        }
        ends[3]
    };
    assert_eq!(optimum(&job_shop(&jobs), 2000), jobs.iter().permutations(6).map(makespan).min());
}

#[test]
fn a_wide_product_is_factored() {
    let model = model(4, 4096, Sense::Minimize, |draft| {
        let [a, b] = [0, 2].map(|at| draft.sum([(draft.x[at], 64), (draft.x[at + 1], 1)], 2));
        [1, 3].into_iter().for_each(|at| draft.require(draft.x[at], Relation::Less, 64));
        let product = draft.add(Operation::Product(a, b));
        draft.require(product, Relation::Equal, 65_521 * 131_071);
        a
    });
    assert_eq!(optimum(&model, 500), Some(65_521));
}

#[test]
fn wide_nodes_that_narrow_each_other_slowly_do_not_hang_it() {
    let model = model(3, 3, Sense::Minimize, |draft| {
        let wide = draft.sum([(draft.x[0], 1 << 50), (draft.x[1], 1)], -9);
        let size = draft.add(Operation::Abs(wide));
        let larger = draft.add(Operation::Max(size, draft.x[2]));
        let excess = draft.sum([(larger, 1), (size, -1)], 0);
        draft.require(excess, Relation::Less, 0);
        size
    });
    assert_eq!(optimum(&model, 100), None);
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let edges = (0..90).array_combinations().filter(|[a, b]| (a * b + a + b) % 7 < 3).collect_vec();
    let model = max_cut(90, &edges);
    for limits in [
        Limits { steps: Some(30_000_000), ..EVERYTHING },
        Limits { steps: Some(30_000_000), stop_after: Some(1), keep: 1 },
    ] {
        let optimum = optimise(&model, limits);
        assert!(optimum.best.is_some() && !optimum.complete && optimum.steps < 60_000_000);
    }

    struct Interrupted;
    impl Watch for Interrupted {
        fn interrupted(&self) -> bool {
            true
        }
    }
    let stopped = native::optimise(&knapsack(30, 100, 0).0, &EVERYTHING, &Interrupted, |_| {});
    assert!(matches!(stopped, Err(Error::Interrupted)));
}

#[test]
fn a_tour_too_long_to_prove_is_still_improved() {
    // The cities are on a line, out of order, so the shortest tour is twice its length.
    const CITIES: i64 = 17;
    let place = |city: i64| city * 7 % CITIES;
    let model = model(CITIES as usize, CITIES as usize, Sense::Minimize, |draft| {
        let distance = |(a, b)| draft.sum([], (place(a) - place(b)).abs());
        let entries = iproduct!(0..CITIES, 0..CITIES).map(distance).collect_vec();
        let legs = draft.x.clone().into_iter().circular_tuple_windows().map(|(from, to)| {
            let index = draft.sum([(from, CITIES), (to, 1)], 0);
            (draft.add(Operation::Lookup { index, entries: entries.clone() }), 1)
        });
        let legs = legs.collect_vec();
        draft
            .constraints
            .push(Constraint::AllDifferent((0..CITIES as u32).map(VariableId).collect()));
        draft.sum(legs, 0)
    });
    let found = optimise(&model, Limits { steps: Some(300_000_000), ..EVERYTHING });
    assert_eq!(found.best.unwrap().objective, 2 * (CITIES - 1));
}

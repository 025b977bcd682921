//! The gates of random formulas and bounds, against an evaluator that owes nothing to the crate.

use itertools::Itertools;
use qcage::Unwatched;
use qcage::model::{
    Constraint, FormulaBuilder, Model, Objective, Operation, Relation, Sense, Value, Variable,
    VariableId,
};
use qcage::synth::{Encoding, Level, Options, Search, Toffoli, search, synthesize};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::medium::within;
use super::problems::{check_every_style, variables};
use super::run::{block, phases};
use super::tree::walk::follow;
use super::{every_style, one_iteration, options};
use crate::formulas::{self, Tree, candidates};

struct Case {
    model: Model,
    /// Each is 1 just on the solutions.
    truths: Vec<Tree>,
    /// All the candidates, or some that are near a solution.
    boards: Vec<Vec<Value>>,
}

fn binary(operator: char, a: Tree, b: Tree) -> Tree {
    Tree::Binary(operator, [a, b].into())
}

fn compare(a: Tree, relation: Relation, b: Tree) -> Tree {
    Tree::Compare(relation, [a, b].into())
}

fn weighted(terms: impl IntoIterator<Item = (i64, Tree)>) -> Tree {
    let terms = terms.into_iter().map(|(times, term)| binary('*', Tree::Constant(times), term));
    terms.reduce(|sum, term| binary('+', sum, term)).unwrap()
}

fn numbers(variables: &[Variable], values: &[Value]) -> Vec<i64> {
    variables.iter().zip(values).map(|(variable, &value)| variable.number(value)).collect()
}

/// One expression, or a sum of several, some of them products of two variables.
fn expression(count: usize, depth: u32, random: &mut ChaCha8Rng) -> Tree {
    if random.random_ratio(1, 3) {
        return Tree::random(count, depth, random);
    }
    let (kinds, unit) = (random.random_range(1..=4), random.random_range(1..=2));
    let term = |_| {
        let [a, b] = [(); 2].map(|()| Tree::Variable(random.random_range(0..count)));
        let spin = |it| weighted([(2, it), (-1, Tree::Constant(1))]);
        let term = match random.random_range(0..kinds) {
            0 => a,
            1 => binary('*', a, b),
            2 => binary('*', spin(a), spin(b)),
            _ => Tree::random(count, depth - 1, random),
        };
        (unit * random.random_range(-7..=7), term)
    };
    weighted((0..count + 2).map(term))
}

impl Case {
    /// Each comparison is with the value at a planted board, so that it is near to holding.
    fn new(variables: Vec<Variable>, depth: u32, random: &mut ChaCha8Rng) -> Self {
        let count = variables.len();
        let value = |at: usize, random: &mut ChaCha8Rng| {
            Value::new(random.random_range(0..variables[at].size))
        };
        let planted = (0..count).map(|at| value(at, random)).collect_vec();
        let at_planted = |tree: &Tree| tree.evaluate(&numbers(&variables, &planted));
        let (mut truths, shared) = (vec![], expression(count, depth, random));
        for _ in 0..random.random_range(0..3) {
            let own = expression(count, depth, random);
            let side = if random.random() { binary('-', own, shared.clone()) } else { own };
            let bound = Tree::Constant(at_planted(&side));
            truths.push(compare(side, *Relation::ALL.choose(random).unwrap(), bound));
        }
        let require = |truth: &Tree| Constraint::requiring(truth.formula(&variables));
        let mut constraints = truths.iter().map(require).collect_vec();
        if random.random_ratio(1, 4) {
            constraints
                .push(Constraint::AllDifferent(vec![VariableId::new(0), VariableId::new(1)]));
            truths.push(compare(Tree::Variable(0), Relation::NotEqual, Tree::Variable(1)));
        }
        let mut model = Model::new(variables.clone(), constraints).unwrap();
        if truths.is_empty() || random.random() {
            let sense = *[Sense::Minimize, Sense::Maximize].choose(random).unwrap();
            let (formula, bound) = (shared.formula(&variables), at_planted(&shared));
            model = model.with_objective(Objective { sense, formula }).bounded(bound).unwrap();
            truths.push(compare(shared, sense.relation(), Tree::Constant(bound)));
        }

        let mut neighbour = |changes| {
            let mut board = planted.clone();
            for _ in 0..changes % (count + 1) {
                let at = random.random_range(0..count);
                board[at] = value(at, random);
            }
            board
        };
        let boards = match variables.iter().map(|it| it.size as f64).product::<f64>() <= 256.0 {
            true => candidates(&variables).map(|(values, _)| values).collect(),
            false => (0..64).map(&mut neighbour).collect(),
        };
        Self { model, truths, boards }
    }

    fn is_solution(&self, board: &[Value]) -> bool {
        let numbers = numbers(self.model.variables(), board);
        self.truths.iter().all(|truth| truth.evaluate(&numbers) == 1)
    }

    /// The boards that are candidates, with their search bits. Every solution is one.
    fn encoded(&self, search: &Search) -> Vec<(bool, Vec<bool>)> {
        let encode = |board: &Vec<Value>| {
            let (is_solution, bits) = (self.is_solution(board), search.layout.encode(board));
            assert!(bits.is_some() || !is_solution, "{board:?} is lost in\n{}", self.model);
            Some((is_solution, bits?))
        };
        self.boards.iter().filter_map(encode).collect()
    }

    fn check_oracle(&self, style: Options) {
        let synthesis = synthesize(&self.model, &style, &one_iteration(), &Unwatched).unwrap();
        let (expected, inputs): (Vec<_>, Vec<_>) =
            self.encoded(&synthesis.search).into_iter().unzip();
        let circuit = &synthesis.circuit;
        let phases = phases(&block(circuit, "g_oracle"), circuit.qubit_count(), &inputs);
        for (phase, is_solution) in phases.into_iter().zip(expected) {
            let sign = if is_solution { -1.0 } else { 1.0 };
            assert!((phase - sign).norm() < 1e-9, "{style:?} of\n{}", self.model);
        }
    }

    fn check_tree(&self, style: Options) {
        let search = search(&self.model, &style, &Unwatched).unwrap();
        for (is_solution, wanted) in self.encoded(&search) {
            let path = follow(&search, |bit| wanted[bit]);
            let reached = search.layout.decode(&self.model, &path.bits);
            let is_right = path.is_marked == reached.is_some_and(|it| self.is_solution(&it));
            assert!(
                is_right && (path.bits == wanted || !is_solution),
                "{style:?} of\n{}",
                self.model
            );
        }
    }

    /// In each encoding, at a level and a width that the seed picks.
    fn check(&self, seed: u64) {
        let level = if seed.is_multiple_of(3) { Level::Textbook } else { Level::Optimised };
        let toffoli =
            [None, None, None, Some(Toffoli::Exact), Some(Toffoli::Measured)][seed as usize % 5];
        let fitted = |style| within(&self.model, Options { toffoli, ..style }, seed % 4 == 1);
        self.check_oracle(fitted(every_style()[seed as usize / 4 % 4]));
        self.check_tree(fitted(options(Encoding::Tree, level)));
    }
}

#[test]
fn small_formulas_hold_in_the_gates_just_where_they_hold() {
    let mut mixed = 0;
    for seed in 0..150 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = Case::new(formulas::variables(4, random), 1 + seed as u32 % 3, random);
        case.check(seed);
        mixed += usize::from(!case.boards.iter().map(|it| case.is_solution(it)).all_equal());
        // This also tries the codes that name no option.
        if seed.is_multiple_of(30) {
            check_every_style(&case.model, seed / 30);
        }
    }
    assert!(mixed > 75, "{mixed}");
}

#[test]
fn so_do_those_on_wide_variables_and_on_many() {
    let shapes: [&[(i64, usize)]; 4] = [
        &[(-40, 90), (3, 70), (-7, 8)],
        &[(0, 256), (-64, 128), (-1000, 33), (0, 2)],
        &[(0, 2); 24],
        &[(0, 2), (-2, 5), (1, 4), (0, 2), (-4, 3), (0, 7), (0, 2), (2, 6), (-1, 3), (0, 40)],
    ];
    for (seed, shape) in (0..40).zip(shapes.iter().cycle()) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        Case::new(variables(shape.iter().copied()), 2, random).check(random.random());
    }
}

#[test]
fn a_long_chain_of_definitions_overflows_no_stack() {
    let variables = variables([(0, 2); 5]);
    let mut builder = FormulaBuilder::new(&variables);
    let bits = (0..5).map(|at| builder.add(Operation::Variable(VariableId::new(at))).unwrap());
    let bits = bits.collect_vec();
    let last = (1..6000).fold(bits[0], |last, at| match at % 3 {
        0 => builder.add(Operation::All(vec![last, bits[at % 5]])).unwrap(),
        1 => builder.add(Operation::Any(vec![last, bits[at % 5]])).unwrap(),
        _ => builder.compare(last, Relation::NotEqual, bits[at % 5]).unwrap(),
    });
    let constraint = Constraint::requiring(builder.formula(last));
    let model = Model::new(variables.clone(), vec![constraint]).unwrap();
    assert!(size(&model, Encoding::Choices).1 > 6000);
}

fn maximising(count: usize, objective: &Tree, limits: &[Tree], bound: i64) -> Model {
    let variables = variables(vec![(0, 2); count]);
    let objective = Objective { sense: Sense::Maximize, formula: objective.formula(&variables) };
    let constraints =
        limits.iter().map(|it| Constraint::requiring(it.formula(&variables))).collect();
    Model::new(variables, constraints).unwrap().with_objective(objective).bounded(bound).unwrap()
}

fn knapsack(values: &[i64], weights: &[i64], capacity: i64, bound: i64) -> Model {
    let total = |of: &[i64]| weighted(of.iter().copied().zip((0..).map(Tree::Variable)));
    let fits = compare(total(weights), Relation::LessOrEqual, Tree::Constant(capacity));
    maximising(values.len(), &total(values), &[fits], bound)
}

fn factoring(number: i64) -> Model {
    let (variables, product) =
        (variables([(2, 14); 2]), binary('*', Tree::Variable(0), Tree::Variable(1)));
    let truth = compare(product, Relation::Equal, Tree::Constant(number)).formula(&variables);
    Model::new(variables, vec![Constraint::requiring(truth)]).unwrap()
}

/// The qubits, and the CX of one iteration.
fn size(model: &Model, encoding: Encoding) -> (usize, usize) {
    let style = options(encoding, Level::Optimised);
    let search = search(model, &style, &Unwatched).unwrap();
    let [none, one] = [0_u8, 1].map(|count| {
        let circuit = search.circuit(&qcage::grover::Schedule::plain(count));
        usize::try_from(qcage::circuit::resources::of_circuit(&circuit).cx).unwrap()
    });
    (search.width, one - none)
}

const PRISM: [(usize, usize); 9] =
    [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (0, 3), (1, 4), (2, 5)];

#[test]
fn a_cut_that_was_multiplied_out_costs_no_more() {
    let edges = PRISM.map(|(a, b)| [a, b].map(Tree::Variable));
    let plain = edges.clone().map(|[a, b]| (1, compare(a, Relation::NotEqual, b)));
    let expanded = edges.map(|[a, b]| [(1, a.clone()), (1, b.clone()), (-2, binary('*', a, b))]);
    let [plain, expanded] = [weighted(plain), weighted(expanded.into_iter().flatten())]
        .map(|cut| maximising(6, &cut, &[], 7));
    for encoding in [Encoding::Choices, Encoding::Tree] {
        let [plain, expanded] = [&plain, &expanded].map(|it| size(it, encoding));
        assert!(10 * expanded.1 <= 11 * plain.1, "{expanded:?} against {plain:?}");
    }
    assert!(size(&plain, Encoding::Choices).1 <= 250);
}

#[test]
fn running_totals_fit_a_multiplier_in_half_the_qubits() {
    let model = factoring(143);
    for encoding in [Encoding::Choices, Encoding::Cells, Encoding::Tree] {
        let style = options(encoding, Level::Optimised);
        let least = within(&model, style, true).max_qubits.unwrap();
        assert!(2 * least <= size(&model, encoding).0, "{least} for {encoding:?}");
    }
}

#[test]
fn knapsacks_are_small() {
    let five = size(&knapsack(&[3, 4, 5, 6, 7], &[2, 3, 4, 5, 6], 10, 13), Encoding::Choices);
    let values = [55, 10, 47, 5, 4, 50, 8, 61, 85, 87];
    let ten = knapsack(&values, &[95, 4, 60, 32, 23, 72, 80, 62, 65, 46], 269, 295);
    assert!(five.0 <= 10 && five.1 <= 231, "{five:?}");
    assert!(size(&ten, Encoding::Tree).0 <= 37);
    let narrowest = within(&ten, options(Encoding::Choices, Level::Optimised), true);
    assert!(narrowest.max_qubits <= Some(32), "{narrowest:?}");
}

/// A compiler that factored would drop options, or build less for a prime.
#[test]
fn the_compiler_neither_factors_nor_optimises() {
    let peak = |bound| {
        let variables = variables([(0, 100)]);
        let rest = binary('-', Tree::Constant(120), Tree::Variable(0));
        let formula = binary('*', Tree::Variable(0), rest).formula(&variables);
        let objective = Objective { sense: Sense::Maximize, formula };
        Model::new(variables, vec![]).unwrap().with_objective(objective).bounded(bound).unwrap()
    };
    for encoding in [Encoding::Choices, Encoding::Tree] {
        for (models, candidates) in
            [([143, 139].map(factoring), 196_u8), ([3600, 3601].map(peak), 100)]
        {
            let search =
                search(&models[0], &options(encoding, Level::Optimised), &Unwatched).unwrap();
            assert_eq!(search.layout.search_space(), candidates.into());
            let [solvable, hopeless] = models.each_ref().map(|it| size(it, encoding).1);
            assert!(solvable.abs_diff(hopeless) * 5 < solvable, "{solvable} against {hopeless}");
        }
    }
}

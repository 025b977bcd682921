//! Formulas, bounds and leaning coins: the kernel's own reading of them, and sums too wide to try out.

use std::time::Duration;

use itertools::{Itertools, iproduct};
use qcage::Unwatched;
use qcage::layout::{Field, Layout, Start};
use qcage::model::{Constraint, Model, Objective, Relation, Sense, Value, Variable};
use qcage::synth::{Encoding, Goal, Level, Options, synthesize};
use qcage::verify::kernel::logic::exhaustion;
use qcage::verify::kernel::rules::Rules;
use qcage::verify::kernel::solutions;
use qcage::verify::kernel::space::CandidateSpace;
use qcage::verify::{Misreading, ProofMethod, Question, Verdict, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::mutation::{edited, mutate_both_halves, turn};
use super::{ENCODINGS, Subject};
use crate::formulas::{Tree, candidates, variables};
use crate::synth::oracles::all_inputs;
use crate::synth::run::{block, phases_if_clean};
use crate::synth::{one_iteration, options};

fn binary(operator: char, a: Tree, b: Tree) -> Tree {
    Tree::Binary(operator, [a, b].into())
}

fn compare(tree: Tree, relation: Relation, bound: i64) -> Tree {
    Tree::Compare(relation, [tree, Tree::Constant(bound)].into())
}

fn weighted(terms: impl IntoIterator<Item = (i64, Tree)>) -> Tree {
    let terms = terms.into_iter().map(|(times, term)| binary('*', Tree::Constant(times), term));
    terms.reduce(|sum, term| binary('+', sum, term)).unwrap()
}

fn bits(count: usize) -> Vec<Variable> {
    (0..count).map(|at| Variable { name: format!("x{at}"), lowest: 0, size: 2 }).collect()
}

fn requiring(variables: Vec<Variable>, truths: &[Tree]) -> Model {
    let constraints =
        truths.iter().map(|it| Constraint::requiring(it.formula(&variables))).collect();
    Model::new(variables, constraints).unwrap()
}

fn maximizing(model: Model, objective: &Tree) -> Model {
    let formula = objective.formula(model.variables());
    model.with_objective(Objective { sense: Sense::Maximize, formula })
}

/// A knapsack with weights and values to 1,000, and its optimum by dynamic programming.
fn knapsack(items: usize, capacity: usize, seed: u64) -> (Model, i64) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let [weights, values] =
        [(); 2].map(|()| (0..items).map(|_| random.random_range(1..=1000_i64)).collect_vec());
    let mut best = vec![0; capacity + 1];
    for (&weight, value) in weights.iter().zip(&values) {
        for room in (weight as usize..=capacity).rev() {
            best[room] = best[room].max(best[room - weight as usize] + value);
        }
    }
    let [weight, value] =
        [weights, values].map(|it| weighted(it.into_iter().zip((0..).map(Tree::Variable))));
    let fits = compare(weight, Relation::LessOrEqual, capacity as i64);
    (maximizing(requiring(bits(items), &[fits]), &value), best[capacity])
}

/// A weighted cut or a QUBO, and the best value of some random boards.
fn quadratic(count: usize, is_cut: bool, seed: u64) -> (Model, i64) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let pairs = (0..count).array_combinations().filter(|_| random.random_ratio(1, 5)).collect_vec();
    let objective = weighted(pairs.into_iter().map(|pair| match pair.map(Tree::Variable) {
        sides if is_cut => {
            (random.random_range(1..10), Tree::Compare(Relation::NotEqual, sides.into()))
        }
        [a, b] => (random.random_range(-40..=40), binary('*', a, b)),
    }));
    let board = |_| (0..count).map(|_| random.random_range(0..2)).collect_vec();
    let best = (0..64).map(board).map(|it| objective.evaluate(&it)).max().unwrap();
    (maximizing(requiring(bits(count), &[]), &objective), best)
}

fn subject(model: Model, options: &Options, goal: &Goal) -> Subject {
    let start = if options.encoding == Encoding::Tree { Start::Tree } else { Start::Even };
    Subject { synthesis: synthesize(&model, options, goal, &Unwatched).unwrap(), model, start }
}

fn own_verdict(subject: &Subject) -> Verdict {
    subject.verdict(&subject.synthesis.circuit)
}

#[track_caller]
fn assert_symbolic(subject: &Subject, case: &str) {
    match own_verdict(subject) {
        Verdict::Proved(proof) if proof.facts().method == ProofMethod::Symbolic => {}
        other => panic!("{case}: {other:?}"),
    }
}

/// The kernel has three: on one board, on partly read boards, and as adders.
#[test]
fn each_of_the_kernels_readings_agrees_with_an_independent_evaluator() {
    (0..600).into_par_iter().for_each(|seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (variables, side) =
            (variables(3, random), Tree::random(3, 1 + seed as u32 % 4, random));
        let boards = candidates(&variables).collect_vec();
        let bound = side.evaluate(&boards[random.random_range(0..boards.len())].1);
        let truth = compare(side, Relation::ALL[seed as usize / 4 % 6], bound);
        let model = requiring(variables, std::slice::from_ref(&truth));
        let field = |variable| Field::Binary { variable, width: 3 };
        let layout = Layout { fields: model.variable_ids().map(field).collect() };
        let space = CandidateSpace::new(&model, &layout).unwrap();

        let mut due = vec![];
        for (values, numbers) in &boards {
            let is_solution = truth.evaluate(numbers) == 1;
            assert_eq!(space.accepts(values), is_solution, "{truth:?} at {numbers:?}");
            due.extend(space.codes(values).filter(|_| is_solution));
        }
        let rules = Rules::new(&space);
        let backtracked = solutions::all(&space, &rules, [1 << 10, usize::MAX], &Unwatched);
        let enumerated =
            exhaustion::solutions(&space, &rules, (1 << 10, exhaustion::SHORT), &Unwatched);
        for found in [backtracked, enumerated] {
            assert_eq!(found.unwrap().into_iter().sorted().collect_vec(), due, "{truth:?}");
        }
    });
}

#[test]
fn factoring_is_proved_and_another_product_is_refuted() {
    let model = |product| {
        let factor = |name: &str| Variable { name: name.into(), lowest: 2, size: 62 };
        let truth =
            compare(binary('*', Tree::Variable(0), Tree::Variable(1)), Relation::Equal, product);
        requiring(vec![factor("x"), factor("y")], &[truth])
    };
    for (encoding, level) in iproduct!(ENCODINGS, [Level::Optimised, Level::Textbook]) {
        let subject = subject(model(61 * 59), &options(encoding, level), &one_iteration());
        assert!(matches!(own_verdict(&subject), Verdict::Proved(_)), "{encoding:?} {level:?}");
        let verdict = subject.verdict_against(&model(61 * 53), &subject.synthesis.circuit);
        assert!(matches!(verdict, Verdict::Wrong(_)), "{encoding:?} {level:?}: {verdict:?}");
    }
}

#[test]
fn wide_sums_are_proved_by_their_adders() {
    let cases = [
        (knapsack(44, 9000, 0), Level::Optimised),
        (knapsack(44, 4090, 1), Level::Textbook),
        (quadratic(44, true, 2), Level::Optimised),
        (quadratic(44, false, 3), Level::Optimised),
    ];
    cases.into_par_iter().for_each(|((model, bound), level)| {
        let options = options(Encoding::Cells, level);
        let subject = subject(model.bounded(bound).unwrap(), &options, &one_iteration());
        assert_symbolic(&subject, &format!("{level:?}, bound {bound}"));
    });
}

#[test]
fn the_tree_of_a_large_knapsack_is_proved_without_its_leaves() {
    // The second capacity all but fills its total, which could overflow but for the checks. The bound
    // is loose, since the prover often cannot follow a total of losses that may overflow.
    const BOUND: i64 = 5000;
    [(11_000, 4), (8150, 5)].into_par_iter().for_each(|(capacity, seed)| {
        let ((model, _), near) = (knapsack(48, capacity, seed), [Value(0); 48]);
        let tree = Options { encoding: Encoding::Tree, near: Some(&near), ..Options::default() };
        let subject = subject(model.bounded(BOUND).unwrap(), &tree, &one_iteration());
        assert_symbolic(&subject, &format!("capacity {capacity}"));
        let tighter = model.bounded(BOUND + 1).unwrap();
        // Given longer, it would set out to visit the leaves.
        let question =
            Question { model: &tighter, time: Duration::from_secs(5), ..subject.question() };
        let verdict = verify(&subject.synthesis.circuit, &question, &Unwatched).unwrap();
        assert!(!matches!(verdict, Verdict::Proved(_)), "capacity {capacity}");
    });
}

#[test]
fn a_wide_sum_with_another_bound_is_refuted() {
    let (model, best) = knapsack(44, 9000, 0);
    let right = subject(model.bounded(best - 300).unwrap(), &Options::default(), &one_iteration());
    let others = [model.bounded(best), model.bounded(best - 600)];
    others.into_par_iter().for_each(|model| {
        let verdict = right.verdict_against(&model.unwrap(), &right.synthesis.circuit);
        assert!(matches!(verdict, Verdict::Wrong(_)), "{verdict:?}");
    });
}

#[test]
fn a_changed_adder_is_proved_only_if_the_change_is_harmless() {
    let (model, bound) = quadratic(9, false, 6);
    let subject =
        subject(model.bounded(bound - 10).unwrap(), &Options::default(), &one_iteration());
    let (original, inputs) = (&subject.synthesis.circuit, all_inputs(&subject.synthesis));
    let signs = |circuit| {
        let phases = phases_if_clean(&block(circuit, "g_oracle"), original.qubit_count(), &inputs)?;
        Some(phases.iter().map(|phase| (phase - phases[0]).norm() < 1e-9).collect_vec())
    };
    let mutants = (0..60).map(|seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        edited(original, "g_oracle", |gates, width| mutate_both_halves(gates, width, random))
    });
    let (mutants, right) = (mutants.collect_vec(), signs(original));
    let is_harmless = |mutant| match (signs(mutant) == right, subject.verdict(mutant)) {
        (true, Verdict::Proved(_)) => true,
        (false, Verdict::Wrong(_)) => false,
        other => panic!("{other:?}"),
    };
    let harmless = mutants.par_iter().filter(|&it| is_harmless(it)).count();
    assert!(harmless < 40, "{harmless}");
}

#[test]
fn a_wrong_bound_is_named() {
    let (model, best) = knapsack(8, 2000, 7);
    let value = |(values, _): (Vec<Value>, _)| {
        let objective = &model.objective().unwrap().formula;
        model.accepts(&values).then(|| objective.evaluate(model.variables(), &values))
    };
    let second =
        candidates(model.variables()).filter_map(value).filter(|&it| it < best).max().unwrap();
    for ((has, due), goal) in
        iproduct!([(best, second), (second, best)], [one_iteration(), Goal::ORACLE])
    {
        let subject = subject(model.bounded(has).unwrap(), &Options::default(), &goal);
        let verdict =
            subject.verdict_against(&model.bounded(due).unwrap(), &subject.synthesis.circuit);
        let Verdict::Wrong(flaw) = verdict else { panic!("{verdict:?}") };
        assert_eq!(flaw.misreading, Some(Misreading::Bounds(has)));
    }
}

#[test]
fn leaning_coins_are_weighed_and_a_coin_that_the_diffuser_lacks_is_not_proved() {
    let (model, best) = knapsack(10, 2500, 8);
    let model = model.bounded(best).unwrap();
    let (near, _) = candidates(model.variables()).find(|it| model.accepts(&it.0)).unwrap();
    let share = |near| {
        let options = Options { encoding: Encoding::Tree, near, ..Options::default() };
        let subject = subject(model.clone(), &options, &one_iteration());
        let turned =
            edited(&subject.synthesis.circuit, "g_diffuser", |gates, _| assert!(turn(gates, 0.1)));
        assert!(!matches!(subject.verdict(&turned), Verdict::Proved(_)));
        let Verdict::Proved(proof) = own_verdict(&subject) else { panic!("{near:?}") };
        proof.facts().share.clone().unwrap()
    };
    let [fair, leaning] = [None, Some(&near[..])].map(share);
    assert!(leaning.part * fair.whole > fair.part * leaning.whole);
}

//! Weighed and sampled start probabilities, held against exact ones.

use itertools::Itertools;
use qcage::circuit::Qubit;
use qcage::grover::{Schedule, Share};
use qcage::model::{Model, VariableId};
use qcage::start_probability::{Listing, Paths, Sample};
use qcage::synth::{
    self, CoinControl, Encoding, Level, Odds, Options, Search, Step, Toffoli, Wire,
};
use qcage::{Unwatched, native};
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::syntax::read;

const BUDGET: u64 = 30_000_000;

/// Random 3-SAT on some separate blocks of variables, each with a planted solution.
pub fn planted_sat(blocks: usize, variables: usize, clauses: usize, seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut text = format!("p cnf {} {}\n", blocks * variables, blocks * clauses);
    for block in 0..blocks {
        let planted: Vec<bool> = (0..variables).map(|_| random.random()).collect();
        let clause = || {
            let chosen = index::sample(&mut random, variables, 3);
            chosen.into_iter().map(|variable| (variable, random.random::<bool>())).collect_vec()
        };
        let holds = |clause: &Vec<(usize, bool)>| clause.iter().any(|&(at, it)| planted[at] == it);
        for clause in std::iter::repeat_with(clause).filter(holds).take(clauses) {
            for (variable, is_positive) in clause {
                let sign = if is_positive { "" } else { "-" };
                text += &format!("{sign}{} ", variable * blocks + block + 1);
            }
            text += "0\n";
        }
    }
    text
}

fn search(model: &Model, options: Options) -> Search {
    synth::search(model, &options, &Unwatched).unwrap()
}

fn encoded(encoding: Encoding) -> Options<'static> {
    Options { encoding, ..Options::default() }
}

fn listing(model: &Model, variables: Vec<VariableId>) -> Listing {
    let limits = native::Limits { keep: usize::MAX, ..Default::default() };
    Listing { variables, solutions: native::solve(model, &limits, &Unwatched).unwrap().found }
}

fn listings(model: &Model) -> Vec<Listing> {
    model.components().into_iter().map(|it| listing(&it.model, it.variables)).collect()
}

#[track_caller]
fn assert_sound(Sample { probability, interval: [low, high] }: Sample, exact: f64) {
    assert!(low <= exact && exact <= high, "{exact} is outside {low} to {high}");
    let (sampled, exact) = (Share::of_float(probability), Share::of_float(exact));
    let schedule = Schedule::best(&sampled.whole, &sampled.part);
    assert!(schedule.success_probability(&exact.whole, &exact.part) >= 0.99);
}

#[test]
fn components_weigh_what_their_combinations_do() {
    let mixed = "problem\nvar a b c d e f g h in 1..4\ndistinct a c e\na + e > 4\nb < d\n\
                 d != f or b == 1\ng == 2";
    let texts = (0..6).map(|seed| planted_sat(3, 8, 20, seed)).chain([mixed.into()]);
    let tree = encoded(Encoding::Tree);
    let styles = [
        tree,
        Options { toffoli: Some(Toffoli::Exact), ..tree },
        Options { level: Level::Textbook, ..tree },
    ];
    for (text, style) in texts.zip(styles.into_iter().cycle()) {
        let model = read(&text).model();
        let (search, parts) = (search(&model, style), listings(&model));
        assert!(parts.len() >= 3);
        let whole = [listing(&model, model.variable_ids().collect())];
        let [a, b] =
            [&parts[..], &whole].map(|it| Paths::new(&search).weigh(it, &Unwatched).unwrap());
        assert_eq!(a.part * b.whole, b.part * a.whole, "in\n{text}");
    }
}

#[test]
fn sampled_trees_agree_with_weighed_ones() {
    let check = |(blocks, variables, clauses, lookahead)| {
        let model = read(&planted_sat(blocks, variables, clauses, 1)).model();
        let search = search(&model, Options { lookahead, ..encoded(Encoding::Tree) });
        let paths = Paths::new(&search);
        let exact = paths.weigh(&listings(&model), &Unwatched).unwrap().probability();
        let sample = paths.sample(BUDGET, 0, &Unwatched).unwrap();
        assert_sound(sample.unwrap_or_else(|| panic!("no sample of {exact}")), exact);
        exact
    };
    let exact =
        [(1, 12, 2, None), (1, 16, 50, None), (1, 40, 170, None), (5, 16, 50, Some(0))].map(check);
    assert!(exact[0] == 1.0 && exact[3] < 1e-2, "{exact:?}");
}

/// A tree that tosses a row of coins, and dies where two in a row fall on 1.
fn no_adjacent_ones(length: usize) -> Search {
    let [bit, passed, alive] = [0, 1, 2].map(|row| move |at| Wire::new(row * (length + 1) + at));
    let level = |at| {
        [
            Step::Coin(CoinControl::If(alive(at - 1)), bit(at), Odds::EVEN),
            Step::Toffoli(bit(at - 1), bit(at), passed(at)),
            Step::Not(passed(at)),
            Step::Toffoli(alive(at - 1), passed(at), alive(at)),
        ]
    };
    let mut search = search(&read("p cnf 1 0").model(), encoded(Encoding::Tree));
    search.width = 3 * (length + 1);
    search.steps.preparation =
        [Step::Not(alive(0))].into_iter().chain((1..=length).flat_map(level)).collect();
    (search.steps.oracle, search.oracle.roots) = (vec![], vec![Qubit::new(alive(length).index())]);
    search
}

#[test]
fn resampling_reaches_from_one_to_below_a_billionth() {
    let exact = [1, 10, 30, 50, 75, 100, 130].map(|length| {
        // A Fibonacci number counts the rows that live.
        let (rows, _) = (0..length).fold((1.0, 1.0), |(last, before), _| (last + before, last));
        let exact = rows / 2_f64.powi(length as i32);
        let sample = Paths::new(&no_adjacent_ones(length)).sample(BUDGET, 0, &Unwatched).unwrap();
        assert_sound(sample.unwrap_or_else(|| panic!("no sample of {exact}")), exact);
        exact
    });
    assert!(exact[0] == 1.0 && exact[5] < 1e-9, "{exact:?}");
}

#[test]
fn sampled_even_starts_agree_with_counted_ones() {
    // Registers of 3, 5 and 7 options have coins that are not fair.
    let text = "problem\nvar a b c in 1..3\nvar d e in 1..5\nvar f in 1..7\na != b\nb + c < d\n\
                d != e\ne + f > 8";
    for (text, encoding) in [text.into(), planted_sat(1, 16, 40, 0)]
        .into_iter()
        .cartesian_product([Encoding::Choices, Encoding::Cells])
    {
        let model = read(&text).model();
        let search = search(&model, encoded(encoding));
        let part = listings(&model).iter().map(|listing| listing.solutions.len()).product();
        let exact = Share { part, whole: search.layout.search_space() }.probability();
        assert_sound(Paths::new(&search).sample(BUDGET, 0, &Unwatched).unwrap().unwrap(), exact);
    }
}

#[test]
fn the_interval_is_as_wide_as_the_samples_are_spread() {
    let model = read(&planted_sat(3, 16, 50, 1)).model();
    let search = search(&model, encoded(Encoding::Tree));
    let paths = Paths::new(&search);
    let exact = paths.weigh(&listings(&model), &Unwatched).unwrap().probability();
    let error = |seed| {
        let Sample { probability, interval } =
            paths.sample(BUDGET, seed, &Unwatched).unwrap().unwrap();
        (probability - exact) / (interval[1] - probability)
    };
    let errors = (0..20).map(error).collect_vec();
    // A margin is 3.46 standard errors, so these have a mean of 0 and a deviation of 0.29.
    let mean = errors.iter().sum::<f64>() / 20.0;
    let deviation = (errors.iter().map(|error| error * error).sum::<f64>() / 20.0).sqrt();
    assert!(mean.abs() < 0.25 && (0.15..0.45).contains(&deviation), "{errors:?}");
}

#[test]
fn a_sample_that_cannot_schedule_a_search_is_none() {
    let model = read(&planted_sat(1, 60, 250, 1)).model();
    let sample = |encoding, budget| {
        Paths::new(&search(&model, encoded(encoding))).sample(budget, 0, &Unwatched).unwrap()
    };
    assert_eq!(sample(Encoding::Choices, BUDGET), None);
    assert_eq!(sample(Encoding::Tree, BUDGET / 10), None);
}

//! Shots after any number of iterations, from one folding of a search.

use itertools::Itertools;
use qcage::sim::Rounds;
use qcage::{CompileOptions, Encoding, ReadOptions, Style, compile, parse};

use super::*;

const SHOTS: usize = 400;

fn search(encoding: Encoding, iterations: u64) -> Circuit {
    let text = "problem\nvar a b c d in 0..2\na + 2*b + 3*c + d == 7\na != d\nb + c != 3";
    let puzzle = parse(&Source::new("puzzle", text), &ReadOptions::default()).unwrap();
    let options =
        CompileOptions { encoding, iterations: Some(iterations.into()), ..Default::default() };
    let file = compile(&puzzle, &options, &Unwatched).unwrap().qasm(Style::Blocks).unwrap();
    qasm::read(&file, None, &Unwatched).unwrap()
}

#[test]
fn a_round_is_drawn_as_the_gates_of_so_many_iterations_measure() {
    for encoding in [Encoding::Cells, Encoding::Choices, Encoding::Tree] {
        // The first rounds come before the survey, and the last after it.
        let counts = [0, 3, 1, 0];
        let take = |mut rounds: Rounds| {
            Ok(counts.map(|count| (0..SHOTS).map(|_| rounds.shot(count).unwrap()).counts()))
        };
        let folded = search(encoding, Rounds::ITERATIONS);
        let drawn = sim::rounds(&folded, &Options::default(), &Unwatched, take).unwrap().unwrap();
        for (count, drawn) in counts.into_iter().zip(drawn) {
            let exact = sim::run(&search(encoding, count), &exact(Some(Method::Gates)), &Unwatched);
            let expected: Distribution = exact.unwrap().probabilities.into_iter().collect();
            assert!(drawn.keys().all(|key| expected.contains_key(key)));
            for (key, probability) in expected {
                let mean = probability * SHOTS as f64;
                let seen = drawn.get(&key).copied().unwrap_or(0) as f64;
                assert!((seen - mean).abs() < 4.0 * mean.sqrt() + 3.0, "{encoding:?}, {count}");
            }
        }
    }
}

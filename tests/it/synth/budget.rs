//! A qubit budget changes the gates, and never what they do.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use proptest::prelude::*;
use qcage::puzzle::Puzzle;
use qcage::synth::{Goal, Options, search, synthesize};
use qcage::{Error, Watch};

use super::oracles::{all_inputs, near, random_puzzle, seeded, solutions};
use super::run::check_oracle;
use super::search::check_diffuser;
use super::{compile, every_style, example, one_iteration};

/// The width that a hopeless budget is told to ask for. One less is refused too.
pub fn least_width(puzzle: &Puzzle, style: Options, goal: &Goal) -> usize {
    let refusal = |budget| match synthesize(
        &puzzle.model(),
        &Options { max_qubits: Some(budget), ..style },
        goal,
        &qcage::Unwatched,
    ) {
        Err(Error::TooFewQubits { least, .. }) => least,
        _ => panic!("{budget} qubits were not refused"),
    };
    let least = refusal(0);
    assert_eq!(refusal(least - 1), least);
    least
}

fn check_budgets(puzzle: &Puzzle, style: Options, goal: &Goal) {
    let (least, most) =
        (least_width(puzzle, style, goal), compile(puzzle, &style, goal).circuit.qubit_count());
    for budget in [least, (3 * least + most) / 4, most.max(least + 1) - 1].into_iter().dedup() {
        let synthesis = compile(puzzle, &Options { max_qubits: Some(budget), ..style }, goal);
        assert!(synthesis.circuit.qubit_count() <= budget);
        let inputs = match synthesis.layout.width() {
            ..=12 => all_inputs(&synthesis),
            _ => near(&synthesis, &solutions(puzzle, 2)),
        };
        check_oracle(puzzle, &synthesis, &inputs);
        if synthesis.schedule.is_some() {
            check_diffuser(&synthesis);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_budget_keeps_the_action(size in 2..=4usize, seed: u64, is_bare: bool) {
        let puzzle = random_puzzle(size, 3, seed);
        let goal = if is_bare { Goal::ORACLE } else { Goal::Solutions(2u32.into()) };
        for style in every_style() {
            check_budgets(&puzzle, style, &goal);
        }
    }
}

#[test]
fn budgets_keep_the_examples_right() {
    for name in ["5x5", "iq-digits-001", "iq-digits-073"] {
        check_budgets(&example(name), Options::default(), &one_iteration());
    }
}

#[test]
fn a_watch_stops_the_synthesis_at_any_point() {
    struct StopsAfter(AtomicUsize);
    impl Watch for StopsAfter {
        fn interrupted(&self) -> bool {
            self.0.fetch_sub(1, Ordering::Relaxed) == 0
        }
    }
    let model = example("4x4").model();
    for style in every_style() {
        let max_qubits = Some(least_width(&example("4x4"), style, &one_iteration()));
        let run = |watch: &StopsAfter| search(&model, &Options { max_qubits, ..style }, watch);
        let patient = StopsAfter(usize::MAX.into());
        run(&patient).unwrap();
        let asked = usize::MAX - patient.0.load(Ordering::Relaxed);
        assert!(asked > model.constraints().len());
        let impatient = [0, asked / 2, asked - 1].map(|calls| StopsAfter(calls.into()));
        assert!(impatient.iter().all(|watch| matches!(run(watch), Err(Error::Interrupted))));
    }
}

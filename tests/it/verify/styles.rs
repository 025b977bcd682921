//! Every style of circuit is proved, which tests the compiler as much as the prover.

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use qcage::puzzle::Puzzle;
use qcage::qasm::Style;
use qcage::synth::{Encoding, Goal, Options};
use qcage::verify::Verdict;
use qcage::{Unwatched, generate};
use rayon::prelude::*;

use super::cases::Case;
use super::{Subject, through_text};
use crate::native::problems::complete_graph;
use crate::syntax::read;
use crate::synth::budget::least_width;
use crate::synth::oracles::{random_puzzle, seeded, solutions};
use crate::synth::{every_style, example, one_iteration};

/// Each encoding and level, as a search, an oracle and a flat file, at its widest and narrowest.
fn prove_every_style(puzzle: &Puzzle) {
    let count = solutions(puzzle, 16).len().max(1);
    let forms = [
        (Goal::Solutions(count.into()), Style::Blocks),
        (Goal::ORACLE, Style::Blocks),
        (one_iteration(), Style::Flat),
    ];
    let applies = |options: &Options| {
        options.encoding == Encoding::Choices || matches!(puzzle, Puzzle::KenKen(_))
    };
    let cases = iproduct!(every_style().into_iter().filter(applies), &forms).collect_vec();
    cases.into_par_iter().for_each(|(options, (goal, style))| {
        for max_qubits in [None, Some(least_width(puzzle, options, goal))] {
            let options = Options { max_qubits, ..options };
            let subject = Subject::new(puzzle, &options, goal);
            let verdict = subject.verdict(&through_text(&subject.synthesis.circuit, *style));
            let text = qcage::syntax::write(puzzle);
            assert!(
                matches!(verdict, Verdict::Proved(_)),
                "{verdict:?}\n{options:?} {goal:?}\n{text}"
            );
        }
    });
}

#[test]
fn the_kenken_examples_are_proved() {
    for name in ["2x2", "3x3-small", "3x3", "4x4", "5x5", "6x6", "7x7", "8x8", "9x9"] {
        prove_every_style(&example(name));
    }
}

#[test]
fn the_digits_examples_are_proved() {
    for name in ["iq-digits-001", "iq-digits-073", "iq-digits-120"] {
        prove_every_style(&example(name));
    }
}

#[test]
fn generated_challenges_with_several_sums_are_proved() {
    for seed in 0..8 {
        let puzzle = Puzzle::Digits(generate::digits(seed, &Unwatched).unwrap());
        let subject = Subject::new(&puzzle, &Options::default(), &one_iteration());
        let verdict = subject.verdict(&subject.synthesis.circuit);
        assert!(matches!(verdict, Verdict::Proved(_)), "seed {seed}: {verdict:?}");
    }
}

#[test]
fn puzzles_whose_circuits_reuse_wires_in_odd_ways_are_proved() {
    include_str!("odd_reuse.txt").split("\n\n").for_each(|text| prove_every_style(&read(text)));
}

#[test]
fn a_clique_that_is_checked_by_parity_is_proved() {
    let puzzle = complete_graph(12, 12);
    for encoding in [Encoding::Choices, Encoding::Cells] {
        let subject =
            Subject::new(&puzzle, &Options { encoding, ..Options::default() }, &Goal::ORACLE);
        let verdict = subject.verdict(&subject.synthesis.circuit);
        assert!(matches!(verdict, Verdict::Proved(_)), "{encoding:?}: {verdict:?}");
    }
}

#[test]
fn a_search_over_one_candidate_is_proved() {
    let texts = ["kenken 1\nfree r1c1", "problem\nvar a b in 0..1\na < b"];
    let styles = [Style::Blocks, Style::Flat];
    for (text, encoding, count, style) in iproduct!(texts, super::ENCODINGS, 1..=3_u8, styles) {
        let options = Options { encoding, ..Options::default() };
        let subject = Subject::new(&read(text), &options, &Goal::Iterations(count.into()));
        let verdict = subject.verdict(&through_text(&subject.synthesis.circuit, style));
        let Verdict::Proved(proof) = verdict else { panic!("{text}, {encoding:?}: {verdict:?}") };
        assert_eq!(proof.facts().schedule.as_ref().unwrap().iterations, count.into());
    }
}

#[test]
fn the_proof_reports_the_schedule_of_the_gates() {
    for name in ["3x3-small", "9x9"] {
        let subject =
            Subject::new(&example(name), &Options::default(), &Goal::Solutions(1u32.into()));
        let verdict = subject.verdict(&through_text(&subject.synthesis.circuit, Style::Blocks));
        let Verdict::Proved(proof) = verdict else { panic!("{verdict:?}") };
        assert_eq!(proof.facts().schedule, subject.synthesis.schedule);
    }
}

#[test]
fn random_puzzles_under_random_flags_are_proved() {
    // The last has a clue that cannot be met, whose checks leave garbage for a later multiplier.
    let cases = (0..200).into_par_iter().map(|seed| (seed, 6)).chain([(771, 9)]);
    cases.for_each(|(seed, size)| {
        let case = Case::random(seed, size);
        let verification = qcage::verify(&case.file(), None, None, &Unwatched).unwrap();
        assert!(verification.is_proved(), "seed {seed}: {:?}", verification.finding);
    });
}

#[test]
fn random_problems_under_random_flags_are_proved() {
    // The last four reuse wires that are clean, or back as they were, only by what has been checked.
    (0..60).into_par_iter().chain([533, 586, 1178, 1504]).for_each(|seed| {
        let file = Case::random_problem(seed).file();
        let verification = qcage::verify(&file, None, None, &Unwatched).unwrap();
        assert!(verification.is_proved(), "seed {seed}: {:?}", verification.finding);
    });
}

/// The prover is not complete on wide expressions under a budget of qubits.
#[test]
fn random_expressions_are_proved_or_if_narrowed_undecided() {
    (0..16).into_par_iter().for_each(|seed| {
        let case = Case::random_expressions(seed);
        let verification = qcage::verify(&case.file(), None, None, &Unwatched).unwrap();
        let Case { text, options, .. } = case;
        let is_undecided = matches!(verification.finding, qcage::Finding::Undecided { .. });
        let is_right = verification.is_proved() || is_undecided && options.max_qubits.is_some();
        assert!(is_right, "{text}\n{options:?}\n{:?}", verification.finding);
    });
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn puzzles_with_scattered_cages_are_proved(size in 1..=5usize, seed: u64) {
        prove_every_style(&random_puzzle(size, 4, seed));
    }
}

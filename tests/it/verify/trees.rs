//! Searches whose preparation is a tree.

use itertools::{Itertools, iproduct};
use qcage::circuit::{Bit, Circuit};
use qcage::grover::Share;
use qcage::synth::{Encoding, Goal, Level};
use qcage::verify::Verdict;
use qcage::{CompileOptions, Finding, Style, Toffoli, Unwatched, sim};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Subject;
use super::mutation::{edited, mutate, mutate_both_halves};
use crate::synth::{example, options};

#[test]
fn the_examples_are_proved_by_their_leaves() {
    let names = ["2x2", "3x3", "4x4", "5x5", "6x6", "iq-digits-001"];
    let styles = [
        (Level::Optimised, None),
        (Level::Optimised, Some(Toffoli::Exact)),
        (Level::Textbook, None),
    ];
    for (name, (level, toffoli), style) in iproduct!(names, styles, [Style::Blocks, Style::Flat]) {
        let options =
            CompileOptions { encoding: Encoding::Tree, level, toffoli, ..Default::default() };
        let compiled = qcage::compile(&example(name), &options, &Unwatched).unwrap();
        let finding =
            qcage::verify(&compiled.qasm(style).unwrap(), None, None, &Unwatched).unwrap().finding;
        assert!(
            matches!(&finding, Finding::Proved { method, success_probability: Some(0.999..), .. } if method == "exhaustive"),
            "{name}, {level:?}, {toffoli:?}, {style:?}: {finding:?}"
        );
    }
}

fn simulated_success(subject: &Subject, circuit: &Circuit) -> f64 {
    let layout = &subject.synthesis.layout;
    let bits = (0..layout.width()).map(Bit::new).collect_vec();
    let outcomes = sim::distribution(circuit, &bits, 1 << 28, &Unwatched).unwrap();
    let is_solution = |bits: &[bool]| {
        layout.decode(&subject.model, bits).is_some_and(|it| subject.model.accepts(&it))
    };
    outcomes.iter().filter(|(bits, _)| is_solution(bits)).map(|(_, chance)| chance).sum()
}

#[test]
fn a_mutant_is_proved_only_if_it_succeeds_as_the_proof_says() {
    let subject = Subject::new(
        &example("4x4"),
        &options(Encoding::Tree, Level::Optimised),
        &Goal::Iterations(1_u8.into()),
    );
    let is_proved = |&seed: &usize| {
        let (part, random) = (
            ["g_prepare", "g_oracle", "g_diffuser"][seed % 3],
            &mut ChaCha8Rng::seed_from_u64(seed as u64),
        );
        let mutant = edited(&subject.synthesis.circuit, part, |gates, width| match seed % 2 {
            0 if gates.len() > 3 => mutate_both_halves(gates, width, random),
            _ => mutate(gates, width, true, random),
        });
        let Verdict::Proved(proof) = subject.verdict(&mutant) else { return false };
        let Share { part, whole } = proof.facts().share.as_ref().unwrap();
        let claimed = proof.facts().schedule.as_ref().unwrap().success_probability(whole, part);
        assert!((claimed - simulated_success(&subject, &mutant)).abs() < 1e-8, "seed {seed}");
        let original = simulated_success(&subject, &subject.synthesis.circuit);
        assert!((claimed - original).abs() < 1e-8, "seed {seed}: a harmful mutant is proved");
        true
    };
    let proved = (0..240).into_par_iter().filter(is_proved).count();
    assert!(0 < proved && proved < 180, "{proved}");
}

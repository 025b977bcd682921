//! The preparation, the diffuser, and whole searches.

use itertools::Itertools;
use num_complex::Complex64 as C;
use qcage::circuit::{Gate, mirror};
use qcage::model::{Model, Variable};
use qcage::synth::{Encoding, Goal, Level, Options, Synthesis, synthesize};

use super::oracles::solutions;
use super::run::{basis_state, bits, block, evolve, phases};
use super::{compile, every_style, example, one_iteration, options};
use crate::syntax::read;

/// The diffuser is the preparation undone, a phase on the zero state alone, and the preparation.
pub fn check_diffuser(synthesis: &Synthesis) {
    let Synthesis { circuit, layout, schedule, .. } = synthesis;
    let (preparation, diffuser) = (block(circuit, "g_prepare"), block(circuit, "g_diffuser"));
    let undo = mirror(&preparation).collect_vec();
    let middle = diffuser.strip_prefix(&undo[..]).unwrap().strip_suffix(&preparation[..]).unwrap();

    let width = layout.width();
    let inputs = match width {
        ..=12 => (0..1 << width).map(|code| bits(code, width)).collect_vec(),
        _ => {
            let few_ones = (0..=2).flat_map(|count| (0..width).combinations(count));
            few_ones.map(|ones| (0..width).map(|bit| ones.contains(&bit)).collect()).collect()
        }
    };
    let on_zero = C::cis(schedule.as_ref().unwrap().phase.radians());
    for (index, phase) in phases(middle, circuit.qubit_count(), &inputs).into_iter().enumerate() {
        assert!((phase - if index == 0 { on_zero } else { C::ONE }).norm() < 1e-9);
    }
}

#[test]
fn diffusers_reflect_about_the_prepared_state() {
    for (name, style) in ["2x2", "3x3", "4x4"].into_iter().cartesian_product(every_style()) {
        check_diffuser(&compile(&example(name), &style, &Goal::Solutions(1u32.into())));
    }
}

#[test]
fn a_register_is_spread_over_exactly_its_options() {
    for size in (1..=130).chain([1000, 2731, 4095]) {
        let model =
            Model::new(vec![Variable { name: String::new(), lowest: 1, size }], vec![]).unwrap();
        let Synthesis { circuit, layout, .. } =
            synthesize(&model, &Options::default(), &one_iteration(), &qcage::Unwatched).unwrap();
        let (gates, mut state) = (block(&circuit, "g_prepare"), basis_state(layout.width(), 0));
        evolve(&mut state, &gates);
        for (code, amplitude) in state.into_iter().enumerate() {
            let expected = if code < size { (size as f64).sqrt().recip() } else { 0.0 };
            assert!((amplitude - expected).norm() < 1e-14, "code {code} of {size}");
        }
        assert!(
            gates.iter().filter(|gate| matches!(gate, Gate::Cx(..))).count() < 2 * layout.width()
        );
    }
}

/// Runs the whole search on a dense vector.
fn success(text: &str, style: Options, goal: Option<Goal>) -> f64 {
    let puzzle = read(text);
    let solutions = solutions(&puzzle, 100);
    let goal = goal.unwrap_or(Goal::Solutions(solutions.len().into()));
    let Synthesis { circuit, layout, schedule, .. } = compile(&puzzle, &style, &goal);
    let mut state = basis_state(circuit.qubit_count(), 0);
    evolve(&mut state, &block(&circuit, "g_prepare"));
    for _ in 0..u32::try_from(schedule.unwrap().iterations).unwrap() {
        evolve(&mut state, &block(&circuit, "g_oracle"));
        evolve(&mut state, &block(&circuit, "g_diffuser"));
    }
    let index = |bits: Vec<bool>| bits.iter().rfold(0, |index, &bit| index << 1 | usize::from(bit));
    solutions.iter().map(|values| state[index(layout.encode(values).unwrap())].norm_sqr()).sum()
}

#[test]
fn plain_grover_follows_the_textbook() {
    let (text, style) =
        ("kenken 2\n3+ r1c1 r1c2\n1 r2c2\n2 r2c1", options(Encoding::Cells, Level::Optimised));
    for (iterations, expected) in [(1u32, 0.4727), (2, 0.9084), (3, 0.9613)] {
        let reached = success(text, style, Some(Goal::Iterations(iterations.into())));
        assert!((reached - expected).abs() < 5e-5);
    }
}

#[test]
fn the_default_schedule_is_nearly_certain() {
    let texts = [
        "kenken 1\n1 r1c1",
        "kenken 2\n3+ r1c1 r1c2\n1 r2c2\n2 r2c1",
        "kenken 2\n3+ r1c1 r1c2\n3+ r2c1 r2c2",
        "kenken 2\n6+ r1c1 r1c2 r2c1 r2c2",
        "kenken 2\nfree r1c1 r1c2 r2c1 r2c2",
    ];
    for (text, encoding) in
        texts.into_iter().cartesian_product([Encoding::Choices, Encoding::Cells])
    {
        assert!(success(text, options(encoding, Level::Optimised), None) >= 0.999, "{text}");
    }
    assert!(
        success(&qcage::syntax::write(&example("3x3-small")), Options::default(), None) >= 0.999
    );
}

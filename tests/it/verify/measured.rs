//! Whatever the compiler writes with measured ANDs is proved from its file.

use qcage::qasm::Style;
use qcage::synth::{Level, Options};
use qcage::verify::Verdict;

use super::{ENCODINGS, Subject, through_text};
use crate::synth::measured::wide_and_narrow;
use crate::synth::medium::medium_problem;
use crate::synth::problems::random_cnf;
use crate::synth::{example, one_iteration, options};

fn prove(model: &qcage::model::Model, style: Options, seed: u64) {
    for synthesis in wide_and_narrow(model, style, &one_iteration(), seed) {
        let subject = Subject { model: model.clone(), synthesis, start: Subject::start(&style) };
        let form = if seed.is_multiple_of(2) { Style::Blocks } else { Style::Flat };
        let verdict = subject.verdict(&through_text(&subject.synthesis.circuit, form));
        assert!(matches!(verdict, Verdict::Proved(_)), "{verdict:?}, seed {seed}, {style:?}");
    }
}

#[test]
fn problems_of_every_kind_are_proved_at_any_width() {
    let models =
        (0..6).map(medium_problem).chain([random_cnf(30, 110, &[3], 0), example("6x6").model()]);
    for (seed, (model, encoding)) in (0_u64..).zip(itertools::iproduct!(models, ENCODINGS)) {
        prove(&model, options(encoding, Level::Optimised), seed.wrapping_mul(0x9e37_79b9));
    }
}

//! Whatever the compiler writes with measured ANDs is proved from its file.

use itertools::{Itertools, iproduct};
use qcage::model::{Constraint, Model, Objective, Relation, Sense};
use qcage::qasm::Style;
use qcage::synth::{Encoding, Level};
use qcage::verify::Verdict;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{ENCODINGS, Subject, through_text};
use crate::formulas::{self, Tree};
use crate::synth::measured::wide_and_narrow;
use crate::synth::medium::medium_problem;
use crate::synth::problems::{compare, random_cnf, variables};
use crate::synth::{example, one_iteration, options};

fn prove(models: impl IntoIterator<Item = Model>, encodings: &[Encoding]) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for (model, &encoding) in iproduct!(models, encodings) {
        let style = options(encoding, Level::Optimised);
        for synthesis in wide_and_narrow(&model, style, &one_iteration(), random.random()) {
            let subject =
                Subject { model: model.clone(), synthesis, start: Subject::start(&style) };
            let form = if random.random() { Style::Blocks } else { Style::Flat };
            let verdict = subject.verdict(&through_text(&subject.synthesis.circuit, form));
            assert!(matches!(verdict, Verdict::Proved(_)), "{verdict:?} in {encoding:?}\n{model}");
        }
    }
}

#[test]
fn constraints_of_every_kind_are_proved_at_any_width() {
    let others = [random_cnf(30, 110, &[3], 0), example("6x6").model()];
    prove((0..2).map(medium_problem).chain(others), &ENCODINGS);
}

#[test]
fn so_are_formulas_and_bounds() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let model = |_| {
        let variables = formulas::variables(3, random);
        let holds = Constraint::requiring(Tree::comparison(3, 2, random).formula(&variables));
        let formula = Tree::random(3, 2, random).formula(&variables);
        let model = Model::new(variables, vec![holds]).unwrap();
        model.with_objective(Objective { sense: Sense::Maximize, formula }).bounded(0).unwrap()
    };
    prove((0..12).map(model), &ENCODINGS);
}

/// These have too many candidates to try, so the proof has to find their adders.
#[test]
fn so_are_a_count_of_parities_and_a_wide_sum() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let terms = (0..36).map(|at| (at, random.random_range(1..24))).collect_vec();
    let fits = Constraint::Clause(vec![compare(&terms, Relation::LessOrEqual, 180)]);
    let sum = Model::new(variables([(0, 2); 36]), vec![fits]).unwrap();
    prove([example("send-more-money").model(), sum], &[Encoding::Cells]);
}

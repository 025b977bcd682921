//! Refusals, forecasts, progress and interruption.

use std::sync::Mutex;

use itertools::Itertools;
use qcage::{Error, Watch};

use super::random::*;
use super::*;

#[track_caller]
fn assert_over_limit(program: &str, options: &Options, advice: &str) {
    let error = refusal(program, options);
    assert!(matches!(&error, Error::Limit(message) if message.contains(advice)), "{error}");
}

/// Definitions that each call the one before twice, and a call of the last.
fn doubling(times: usize, first_body: &str, second_operands: &str) -> String {
    let define = |i| format!("gate g{} a,b {{ g{i} a,b; g{i} {second_operands}; }}\n", i + 1);
    let definitions = (0..times).map(define).join("");
    format!("gate g0 a,b {{ {first_body} }}\n{definitions}qreg q[2]; g{times} q[0],q[1];")
}

#[test]
fn sixty_hadamards_are_refused() {
    assert_over_limit(&measured(60, "h q;"), &Options::default(), "--max-memory");
}

#[test]
fn definitions_that_double_sixty_times_are_refused() {
    for (body, operands) in
        ["", "x a;", "h a; cx a,b;"].into_iter().cartesian_product(["a,b", "b,a"])
    {
        assert_over_limit(&doubling(60, body, operands), &Options::default(), "minutes");
    }
    assert_over_limit(&doubling(2000, "x a;", "a,b"), &Options::default(), "minutes");
    assert_over_limit(&doubling(30, "h a;", "b,a"), &Options::default(), "--max-memory");
}

#[test]
fn a_state_that_outgrows_the_memory_is_stopped() {
    let options = Options { max_memory: 1 << 20, ..Options::default() };
    let chain = (1..40).map(|q| format!("cx q[0],q[{q}];")).join("");
    for start in ["reset q[0];", &format!("h q[0]; {chain}")] {
        assert_over_limit(&measured(40, &format!("{start} ry(1) q;")), &options, "more than 1 MiB");
    }
}

#[test]
fn endless_splitting_is_refused_for_probabilities_and_fine_for_shots() {
    let program = format!("qreg q[1]; creg c[1]; {}", "h q; measure q -> c; ".repeat(100));
    assert_over_limit(&program, &exact(None), "--shots");
    assert_eq!(run(&program, &Options::default()).counts.len(), 2);
}

#[test]
fn the_deepest_and_the_widest_circuits_run() {
    let nested = (0..4000).map(|i| format!("gate g{} a {{ g{i} a; x a; }}\n", i + 1)).join("");
    let deep = format!("gate g0 a {{ x a; }} {nested} qreg q[1]; g4000 q;");
    assert_eq!(run(&deep, &Options::default()).counts, [("1".into(), 1024)]);
    let wide = "qreg a[1]; qreg q[65535]; h a; cx a[0],q;";
    let keys = distribution(wide, &exact(None)).into_keys().collect_vec();
    assert_eq!(keys, ["0".repeat(1 << 16), "1".repeat(1 << 16)]);
}

#[test]
fn a_forecast_grows_with_the_state_and_knows_what_is_out_of_reach() {
    let forecast = |width| sim::forecast(&read(&measured(width, "h q; t q;")), &Options::default());
    assert!(forecast(10).gates.unwrap() * 1000 < forecast(24).gates.unwrap());
    assert_eq!(forecast(50), sim::Forecast { gates: None, folded: None });
}

/// Interrupts once it has heard of more than half the work.
#[derive(Default)]
struct Impatient(Mutex<Vec<f64>>);

impl Watch for Impatient {
    fn progress(&self, fraction: f64) {
        self.0.lock().unwrap().push(fraction);
    }

    fn interrupted(&self) -> bool {
        self.0.lock().unwrap().last() > Some(&0.5)
    }
}

#[test]
fn progress_rises_and_a_watch_can_stop_the_run() {
    let watch = Impatient::default();
    let circuit = read(&doubling(12, "rx(1) a; cx a,b;", "a,b"));
    assert!(matches!(sim::run(&circuit, &Options::default(), &watch), Err(Error::Interrupted)));
    let heard = watch.0.into_inner().unwrap();
    assert!(heard.is_sorted() && heard.last() < Some(&0.51));
}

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

/// Entangles every qubit with the next.
fn chain(width: usize, gate: &str) -> String {
    (1..width).map(|q| format!("{gate} q[{}],q[{q}];", q - 1)).join("")
}

#[test]
fn a_refusal_names_the_method_of_aer_that_may_suit() {
    for (gate, method) in [("cz", "`stabilizer`"), ("cp(1)", "`matrix_product_state`")] {
        let program = measured(60, &format!("h q; {} h q;", chain(60, gate)));
        for advice in ["--max-memory", method] {
            assert_over_limit(&program, &exact(Some(Method::Gates)), advice);
        }
    }
}

#[test]
fn a_forecast_sees_from_its_start_that_a_run_is_too_long() {
    let round = format!("ry(1) q; {}", chain(22, "cz"));
    let qubits = (0..22).map(|q| format!("q{q}")).join(",");
    let body = round.replace("ry(1) q;", &on_each("ry(1)", 0..22)).replace(['[', ']'], "");
    let doubled =
        (0..17).map(|i| format!("gate g{} {qubits} {{ g{i} {qubits}; g{i} {qubits}; }}", i + 1));
    let call = (0..22).map(|q| format!("q[{q}]")).join(",");
    let program =
        format!("gate g0 {qubits} {{ {body} }} {} qreg q[22]; g17 {call};", doubled.format(""));
    assert_eq!(sim::forecast(&read(&program), &Options::default()).gates, None);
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
    let copies = chain(40, "cx");
    for body in [format!("ry(1) q; {}", chain(40, "cz")), format!("h q[0]; {copies} ry(1) q;")] {
        assert_over_limit(
            &measured(40, &body),
            &Options { method: Some(Method::Gates), ..options.clone() },
            "more than 1 MiB",
        );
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
    let forecast = |width| {
        let program = measured(width, &format!("h q; {} ry(1) q;", chain(width, "cz")));
        sim::forecast(&read(&program), &Options::default())
    };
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

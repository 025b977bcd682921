//! Counts, probabilities and their keys.

use std::num::NonZeroUsize;

use itertools::Itertools;

use super::random::*;
use super::*;

/// Checks the counts (within five standard deviations), the likeliest outcomes and the probes.
pub fn assert_readouts_agree(program: &str, method: Method) {
    const SHOTS: f64 = 1e12;
    let all = run(program, &exact(Some(method))).probabilities;
    let probes = all.iter().map(|(key, _)| key.clone()).chain(["2".into()]).collect();
    let options = Options { shots: SHOTS as u64, top: Some(3), probes, ..exact(Some(method)) };
    let outcome = run(program, &options);

    assert_eq!(outcome.counts.iter().map(|(_, count)| count).sum::<u64>(), options.shots);
    for ((key, probability), probed) in all.iter().zip(&outcome.probed) {
        let count =
            outcome.counts.iter().find(|(counted, _)| counted == key).map_or(0, |found| found.1);
        let deviation = (SHOTS * probability).sqrt();
        assert!(
            (count as f64 - SHOTS * probability).abs() <= 5.0 * deviation + 1.0,
            "{key}: {count}"
        );
        assert!((probed - probability).abs() < 1e-12);
    }
    assert_eq!(outcome.probed.last(), Some(&0.0));
    assert_eq!(outcome.probabilities.len(), all.len().min(3));
    assert!(outcome.probabilities.iter().zip(&all).all(|(top, all)| (top.1 - all.1).abs() < 1e-12));
    assert!((outcome.remainder - all.iter().skip(3).map(|rest| rest.1).sum::<f64>()).abs() < 1e-12);
}

fn only_key(program: &str) -> String {
    run(program, &Options::default()).counts.into_iter().exactly_one().unwrap().0
}

#[test]
fn dense_sparse_and_split_runs_are_read_out_alike() {
    let body = Writer::new(3).gates(30, &EVERY_GATE, &[0, 1, 2, 3, 4]);
    let copies = (5..30).map(|q| format!("cx q[{}],q[{q}];\n", q % 5)).join("");
    for ending in ["", &copies, "measure q[1] -> c[9]; h q[1]; reset q[2]; if(c==0) x q[7];"] {
        assert_readouts_agree(
            &measured(30, &format!("h q[0]; h q[1];{body}{ending}")),
            Method::Gates,
        );
    }
}

#[test]
fn keys_put_the_last_register_first_and_bit_0_rightmost() {
    let registers = "qreg q[2]; creg a[3]; creg b[1]; creg c[2]; x q;";
    assert_eq!(
        only_key(&format!("{registers} measure q[0] -> a[0]; measure q[1] -> c[1];")),
        "10 0 001"
    );
}

#[test]
fn the_last_measurement_into_a_bit_counts() {
    let start = "qreg q[2]; creg c[1]; x q[0]; measure q[0] -> c[0]; measure q[1] -> c[0];";
    assert_eq!(only_key(start), "0");
    assert_eq!(only_key(&format!("{start} x q[1];")), "0");
    assert_eq!(only_key(&format!("{start} x q[0];")), "0");
}

#[test]
fn a_value_too_large_for_its_register_never_holds() {
    assert_eq!(only_key("qreg q[1]; creg c[1]; if(c==2) x q; measure q -> c;"), "0");
}

#[test]
fn a_circuit_without_measurements_has_all_its_qubits_read() {
    let outcome = run("qreg a[1]; qreg b[2]; creg c[5]; x a;", &Options::default());
    assert_eq!((outcome.counts, outcome.measured_all), (vec![("001".into(), 1024)], true));
    assert_eq!(only_key(""), "");
}

#[test]
fn a_seed_gives_the_same_counts_on_any_number_of_threads() {
    let body = Writer::new(4).gates(40, &EVERY_GATE, &(0..16).collect_vec());
    let program = measured(16, &format!("h q; {body} measure q[3] -> c[3]; h q[3];"));
    let counts = |seed, threads| {
        run(&program, &Options { seed, threads: NonZeroUsize::new(threads), ..Options::default() })
            .counts
    };
    assert_eq!(counts(7, 1), counts(7, 3));
    assert_ne!(counts(7, 1), counts(8, 1));
}

#[test]
fn shots_are_split_and_not_run_one_by_one() {
    let program = format!("qreg q[1]; creg c[1]; {}", "h q; measure q -> c; ".repeat(4));
    let outcome = run(&program, &Options { shots: u64::MAX, ..Options::default() });
    assert!(
        outcome
            .counts
            .iter()
            .all(|(_, count)| (*count as f64 / u64::MAX as f64 - 0.5).abs() < 1e-8)
    );
}

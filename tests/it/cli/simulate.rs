use serde_json::json;

use super::{assert_near, report, run};

const BELL: &str =
    "include \"qelib1.inc\"; qreg q[2]; creg c[2]; h q[0]; cx q[0], q[1]; measure q -> c;";

#[test]
fn counts_add_up_to_the_shots_and_follow_from_the_seed() {
    let run = report("simulate - --seed 5", BELL);
    let count = |key: &str| run["counts"][key].as_u64().unwrap();
    assert_eq!(count("00") + count("11"), 1024);
    assert_eq!((&run["method"], &run["qubits"]), (&json!("gates"), &json!(2)));
    assert_eq!(run, report("simulate - --seed 5 --threads 1", BELL));
    let many = |seed| report(&format!("simulate - --shots 1000000000 --seed {seed}"), BELL);
    assert_ne!(many(5), many(6));
}

#[test]
fn probabilities_come_with_their_remainder() {
    let run = report("simulate qasm_out/2x2-textbook.qasm --probabilities --top 1", "");
    assert_eq!(run["probabilities"].as_object().unwrap().len(), 1);
    assert_near(&run["probabilities"]["0110"], 0.4727);
    assert_near(&run["remainder"], 0.5273);
    assert!(run.get("counts").is_none());
}

#[test]
fn text_has_an_outcome_to_a_line() {
    assert_eq!(run("simulate - --top 1", BELL).text(), "00  0.500000000\nremainder  0.500000000\n");
    let unmeasured = run("simulate - --shots 3", "include \"qelib1.inc\"; qreg q[2]; x q[0];");
    assert!(unmeasured.stderr.contains("measures nothing"));
    assert_eq!(unmeasured.text(), "01  3\n");
}

#[test]
fn a_method_or_a_budget_that_cannot_work_is_refused() {
    run("simulate - --method folded", format!("{BELL} reset q; h q; measure q -> c;"))
        .refuses(2, "fold");
    run("simulate qasm_out/4x4.qasm --method gates --max-memory 1K", "").refuses(3, "--max-memory");
}

#[test]
fn includes_are_found_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("flip.inc", "gate flip a { U(pi, 0, pi) a; }");
    write("main.qasm", "include \"flip.inc\"; qreg q[1]; creg c[1]; flip q; measure q -> c;");
    let mut simulate = super::qcage("simulate --shots 2");
    assert_eq!(
        super::run_command(simulate.arg(folder.path().join("main.qasm")), "").text(),
        "1  2\n"
    );
}

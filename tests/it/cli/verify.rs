use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use super::{BOXES, assert_near, empty_grid, qcage, report, run};

fn compiled(arguments: &str) -> String {
    run(&format!("compile {arguments}"), BOXES).text()
}

#[track_caller]
fn refuted(flags: &str, file: &str) -> Value {
    let verdict = run(&format!("verify - --json {flags}"), file).exits(1).json();
    assert_eq!((&verdict["ok"], &verdict["verdict"]), (&json!(false), &json!("wrong")));
    verdict
}

#[test]
fn a_proof_says_what_was_proved() {
    assert_cmd_snapshot!(qcage("verify qasm_out/2x2-textbook.qasm"));
}

#[test]
fn the_probability_follows_from_the_gates_and_a_fresh_count() {
    // The compiler is told of four solutions, so it stops after one iteration.
    let verdict = report("verify -", &compiled("- --encoding cells --solutions 4"));
    assert_eq!((&verdict["ok"], &verdict["iterations"]), (&json!(true), &json!("1")));
    assert!(verdict["counterexample"].is_null());
    assert_near(&verdict["success_probability"], 0.4727);
}

#[test]
fn a_false_claim_in_the_header_is_wrong() {
    let file = compiled("examples/4x4.puzzle");
    let one_call_less = file.replacen("\ng_iteration ", "\n// g_iteration ", 1);
    for (file, words) in [
        (file.replace("iterations: 150", "iterations: 151"), "the gates make 150"),
        (one_call_less, "the gates make 149"),
        (file.replace("probability: 0.99999", "probability: 0.99998"), "success probability"),
    ] {
        let verdict = refuted("", &file);
        assert_eq!(verdict["condition"], "header");
        assert!(verdict["reason"].as_str().unwrap().contains(words), "{verdict}");
    }
}

#[test]
fn a_claim_that_cannot_be_checked_is_not_ok() {
    let file = run("compile - --iterations 1", empty_grid(7)).text();
    let file = file.replace("// puzzle:", "// success probability: 0.5\n// puzzle:");
    let verdict = run("verify - --json", file).exits(3).json();
    assert_eq!((&verdict["ok"], &verdict["verdict"]), (&json!(false), &json!("undecided")));
}

#[test]
fn a_file_that_writes_the_answer_is_consistent_and_not_ok() {
    let command = "verify tests/it/verify/files/answer-only.qasm \
                   --puzzle tests/it/verify/files/latin-2x2.puzzle";
    let verdict = run(&format!("{command} --json"), "").exits(3).json();
    assert_eq!((&verdict["ok"], &verdict["verdict"]), (&json!(false), &json!("consistent")));
    assert_eq!(
        (verdict.get("iterations"), &verdict["solution_count"]),
        (Some(&json!(null)), &json!(2))
    );
    assert!(run(command, "").exits(3).stdout.starts_with("Consistent, but not proved"));
}

#[test]
fn a_class_gets_a_verdict_for_each_file() {
    let folder = "tests/it/verify/files";
    let files = ["initialize", "no-uncompute", "absent", "answer-only"];
    let files = files.map(|name| format!("{folder}/{name}.qasm"));
    let command = format!("verify {} --puzzle {folder}/latin-2x2.puzzle", files.join(" "));
    let verdicts = ["proved", "wrong", "unreadable", "consistent"];

    let table = run(&format!("{command} --csv"), "").exits(1).stdout;
    let rows: Vec<_> =
        table.lines().map(|row| row.split(',').take(2).collect::<Vec<_>>()).collect();
    let lines = run(&format!("{command} --json"), "").exits(1).stdout;
    let reports: Vec<Value> = lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let text = run(&command, "").exits(1).stdout;
    assert_eq!((rows.len(), reports.len()), (5, 4));
    for (place, (file, verdict)) in files.iter().zip(verdicts).enumerate() {
        assert_eq!(rows[place + 1], [file, verdict]);
        assert_eq!(
            (&reports[place]["file"], &reports[place]["verdict"]),
            (&json!(file), &json!(verdict))
        );
        assert!(text.to_lowercase().contains(&format!("{file}:\n  {verdict}")), "{text}");
    }
}

#[test]
fn a_changed_clue_gives_a_board_that_the_oracle_gets_wrong() {
    let file = compiled("- --encoding cells").replace("2  r2c1", "1  r2c1");
    let verdict = refuted("", &file);
    assert_eq!(verdict["condition"], "oracle");
    assert_eq!(verdict["counterexample"], json!([[1, 2], [2, 1]]));
    assert_eq!(verdict["bits"], "0110");
}

#[test]
fn a_named_puzzle_overrides_the_header() {
    let file = compiled("examples/3x3.puzzle");
    assert_eq!(report("verify - --puzzle 3:a_a3_a_,a3m6m3s1", &file)["ok"], true);
    assert_eq!(refuted("--puzzle examples/3x3-small.puzzle", &file)["condition"], "candidates");
    assert_eq!(refuted("--puzzle examples/4x4.puzzle", &file)["condition"], "header");
}

#[test]
fn without_a_header_only_binary_cells_can_be_proved() {
    let bare = |flags| {
        let file = compiled(&format!("examples/3x3.puzzle {flags}"));
        file[file.find("OPENQASM").unwrap()..].to_owned()
    };
    let verify = "verify - --puzzle examples/3x3.puzzle";
    assert_eq!(report(verify, &bare("--encoding cells"))["ok"], true);
    assert_eq!(report(verify, &bare("--encoding cells --part oracle"))["ok"], true);
    run(verify, bare("")).refuses(2, "`cells`");
    run("verify -", bare("")).refuses(2, "--puzzle");
}

#[test]
fn a_file_saved_on_windows_is_proved_too() {
    let file = format!("\u{feff}// My circuit\n\n{}", compiled("examples/iq-digits-001.puzzle"));
    let file = file.trim_end().replace('\n', "\r\n").replace("  ", "\t");
    let utf16: Vec<_> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run("verify - --json", utf16).json()["ok"], true);
}

use insta::assert_snapshot;

use super::{qcage, run, run_command};

#[test]
fn a_bad_puzzle_gets_a_message_that_points_at_the_place() {
    let mistakes = [
        "kenken 2\n3+ r1c1 r1c2\n3% r2c1 r2c2\n",
        "kenken 2\n3+ r1c1 r1c2\n3+ r2c1 r2c3\n",
        "kenken 2\n3+ r1c1 r1c2\n4+ r2c1 r2c2 r1c2\n",
        "kenken 2\n3+ r1c1 r1c2\n2 r2c1\n",
        "kenken 2\n3+ r1c1 r1c2\n99999999999999999999999* r2c1 r2c2\n",
    ];
    assert_snapshot!(mistakes.map(|text| run("solve -", text).exits(2).stderr).join("\n"));
}

#[test]
fn every_command_names_a_missing_file() {
    for command in ["solve", "compile", "estimate", "simulate", "verify", "convert", "draw"] {
        run(&format!("{command} absent"), "").refuses(2, "cannot read absent");
    }
    run("decode qasm_out/3x3.qasm absent", "").refuses(2, "cannot read absent");
    run("solve examples", "").refuses(2, "cannot read examples");
}

#[test]
fn a_file_name_cannot_drive_the_terminal() {
    let refusal = run_command(qcage("solve").arg("a\x1b[2Jb").env("CLICOLOR_FORCE", "1"), "");
    refusal.refuses(2, "a\u{fffd}[2Jb");
}

#[test]
fn bad_usage_is_refused() {
    run("", "").refuses(2, "Usage");
    run("solve", "").refuses(2, "<PUZZLE>");
    run("compile - -O2", "").refuses(2, "possible values: 0, 1");
    run("compile - --iterations 1e3", "").refuses(2, "whole number");
    run("simulate - --shots 0", "").refuses(2, "--shots");
    run("solve examples/2x2.puzzle --all --method gates", "").refuses(2, "--all");
    run("draw examples/2x2.puzzle --solved --circuit", "").refuses(2, "--solved");
    run("draw examples/2x2.puzzle --success --iterations 1", "").refuses(2, "--solutions");
}

#[test]
fn past_each_limit_there_is_a_refusal() {
    run("solve -", "kenken 33\n1 r1c1").refuses(3, "32");
    run("generate kenken 33", "").refuses(3, "32");
    run("solve -", "#".repeat((1 << 20) + 1)).refuses(3, "1 MiB");
    run("simulate -", "qreg q[65537];").refuses(3, "65");
    let brackets = format!("qreg q[1]; U({}0{}, 0, 0) q;", "(".repeat(5000), ")".repeat(5000));
    run("simulate -", brackets).refuses(3, "4096");

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len((256 << 20) + 1).unwrap();
    run_command(qcage("verify").arg(huge.path()), "").refuses(3, "256 MiB");
}

#[test]
fn a_circuit_too_wide_for_any_file_is_not_told_to_raise_its_budget() {
    let one_cage = super::empty_grid(32).replace("free", "2/");
    run("estimate - --iterations 1 --encoding cells -O0", one_cage)
        .refuses(3, "make the puzzle or its largest constraint smaller");
}

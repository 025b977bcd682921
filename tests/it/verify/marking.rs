//! Students' searches, and what they are told to fix.

use qcage::{Finding, Source, Unwatched};

use super::cases::read;
use super::foreign::fixture;

fn finding(text: &str, puzzle: &str) -> Finding {
    let file = Source::new("file", text);
    qcage::verify(&file, None, Some(&read(puzzle)), &Unwatched).unwrap().finding
}

fn reason(text: &str, puzzle: &str) -> String {
    match finding(text, puzzle) {
        Finding::Wrong { condition, reason, .. } => format!("{condition}: {reason}"),
        other => format!("{other:?}"),
    }
}

const PUZZLE: &str = "problem\nvar a b in 0..3\na == 1\nb == 3";
const START: &str = "x out; h out; h v;";
const COMPUTE: &str = "x v[1]; ccx v[0],v[1],c[0]; x v[1]; ccx v[2],v[3],c[1];";
const MARK: &str = "ccx c[0],c[1],out[0];";
const DIFFUSER: &str = "h v; x v; h v[3]; c3x v[0],v[1],v[2],v[3]; h v[3]; x v; h v;";

fn search(start: &str, iteration: [&str; 4], count: usize) -> String {
    let iterations = iteration.join(" ").repeat(count);
    let registers = "qreg v[4]; qreg c[2]; qreg out[1]; creg m[4];";
    format!("include \"qelib1.inc\"; {registers} {start} {iterations} measure v -> m;")
}

#[test]
fn the_usual_mistakes_are_named() {
    let reversed = "x v[0]; ccx v[0],v[1],c[0]; x v[0]; ccx v[2],v[3],c[1];";
    let backwards = "x v[2]; ccx v[2],v[3],c[0]; x v[2]; ccx v[0],v[1],c[1];";
    let negated = "x c[1]; ccx c[0],c[1],out[0]; x c[1];";
    let unflipped = "x v[1]; ccx v[0],v[1],c[0]; ccx v[2],v[3],c[1];";
    let layer = "h v[0]; h v[1]; h v[2]; x v[0]; x v[1]; x v[2];";
    let narrow = format!(
        "{layer} h v[2]; ccx v[0],v[1],v[2]; h v[2]; x v[0]; x v[1]; x v[2]; h v[0]; h v[1]; h v[2];"
    );
    let without_x = DIFFUSER.replacen("x v;", "", 1);
    let never_x = DIFFUSER.replace("x v;", "");
    let wide =
        "h v; h c; x v; x c; h v[3]; c4x v[0],v[1],v[2],c[0],v[3]; h v[3]; x v; x c; h v; h c;";
    let slips = [
        (
            START,
            [COMPUTE, "ccx c[0],v[3],out[0];", COMPUTE, DIFFUSER],
            "boards that break `b == 3`",
        ),
        (START, [COMPUTE, MARK, COMPUTE, never_x.as_str()], "lacks an X on each qubit"),
        (START, [COMPUTE, MARK, COMPUTE, wide], "Hadamards on c[0], c[1] too"),
        (START, [COMPUTE, MARK, "", DIFFUSER], "leaves the ancilla c["),
        (START, [COMPUTE, MARK, "ccx v[2],v[3],c[1];", DIFFUSER], "leaves the ancilla c[0] dirty"),
        (
            START,
            [unflipped, MARK, "ccx v[2],v[3],c[1]; ccx v[0],v[1],c[0];", DIFFUSER],
            "changes the search qubit v[1]",
        ),
        (START, [COMPUTE, "cx c[0],out[0];", COMPUTE, DIFFUSER], "does not check `b == 3`"),
        (START, [COMPUTE, negated, COMPUTE, DIFFUSER], "has `b == 3` negated"),
        (START, [reversed, MARK, reversed, DIFFUSER], "each variable's bits in reverse"),
        (START, [backwards, MARK, backwards, DIFFUSER], "all the search qubits in reverse"),
        (START, [COMPUTE, MARK, COMPUTE, &narrow], "leaves out v[3]"),
        (START, [COMPUTE, MARK, COMPUTE, &without_x], "diffuser: the diffuser does not reflect"),
        ("h out; h v;", [COMPUTE, MARK, COMPUTE, DIFFUSER], "it marks nothing at all"),
        (
            "x out; h out; h v[0]; h v[1]; h v[3];",
            [COMPUTE, MARK, COMPUTE, DIFFUSER],
            "Hadamard on v[2]",
        ),
    ];
    let mut misses = vec![];
    for (start, iteration, words) in slips {
        for count in 1..=3 {
            let reason = reason(&search(start, iteration, count), PUZZLE);
            misses.extend((!reason.contains(words)).then(|| format!("{words}, {count}: {reason}")));
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
fn a_lone_oracles_mistake_is_named() {
    let cases = [
        (PUZZLE, "cx c[0],out[0];", "does not check `b == 3`"),
        (PUZZLE, "z c[0];", "does not check `b == 3`"),
        ("problem\nvar a b in 0..3\na == 1\nb >= 2", MARK, "marks only 1 of the 2 solutions"),
        (
            "problem\nvar a b in 0..2\na == 1\nb >= 2",
            "cz c[0],v[3];",
            "values of b that are out of range",
        ),
    ];
    for (puzzle, mark, words) in cases {
        let registers = "include \"qelib1.inc\"; qreg v[4]; qreg c[2]; qreg out[1];";
        let reason = reason(&format!("{registers} {COMPUTE} {mark} {COMPUTE}"), puzzle);
        assert!(reason.contains(words), "{reason}");
    }
}

#[test]
fn a_poor_number_of_iterations_is_told_the_best() {
    for (count, due) in [(1, Some(3)), (3, None), (6, Some(3))] {
        let finding = finding(&search(START, [COMPUTE, MARK, COMPUTE, DIFFUSER], count), PUZZLE);
        let Finding::Proved { best, .. } = finding else { panic!("{finding:?}") };
        assert_eq!(best.map(|it| it.iterations), due);
        assert!(best.is_none_or(|it| (it.success_probability - 0.9613).abs() < 1e-4));
    }
}

#[test]
fn qiskits_exports_are_marked() {
    let (latin, formula) = (fixture("latin-2x2.puzzle"), fixture("formula.cnf"));
    let dirty = "oracle: in its first call, the oracle leaves the ancilla";
    assert!(reason(&fixture("no-uncompute.qasm"), &latin).starts_with(&format!("{dirty} c[")));
    assert!(
        reason(&fixture("one-clause-left.qasm"), &formula).starts_with(&format!("{dirty} c[5]"))
    );
    let initialized = fixture("initialize.qasm");
    assert!(matches!(finding(&initialized, &latin), Finding::Proved { .. }));
    // Here the reset undoes a Hadamard, and cannot be passed over.
    let late = initialized.replacen("barrier", "initialize(0,1) v[0];\nbarrier", 1);
    assert!(matches!(finding(&late, &latin), Finding::Wrong { .. }));
}

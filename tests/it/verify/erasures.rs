//! ANDs of 4 T and measured erasures are proved where they hold, and nowhere else.

use itertools::Itertools;
use qcage::{Finding, Source, Unwatched, verify};

use super::cases;

const START: &str = "include \"qelib1.inc\";
gate g_and a,b,c { h c; t c; cx a,c; cx b,c; cx c,a; cx c,b; tdg a; tdg b; t c; cx c,a; cx c,b; h c; s c; }
qreg q[4]; qreg w[3]; creg m[1]; creg n[1];
";

/// Flips the sign of 1111.
const MARKER: [&str; 11] = [
    "g_and q[0],q[1],w[0];",
    "g_and q[2],q[3],w[1];",
    "cz w[0],w[1];",
    "h w[1];",
    "measure w[1] -> n[0];",
    "if(n==1) cz q[2],q[3];",
    "reset w[1];",
    "h w[0];",
    "measure w[0] -> m[0];",
    "if(m==1) cz q[0],q[1];",
    "reset w[0];",
];

fn finding(body: &str) -> Finding {
    let puzzle = cases::read("problem\nvar a b c d in 0..1\na + b + c + d == 4\n");
    let file = Source::new("test.qasm", format!("{START}{body}"));
    verify(&file, None, Some(&puzzle), &Unwatched).unwrap().finding
}

fn search(oracle: &str, reflection: &str) -> String {
    let iteration = format!("{oracle}\nh q; x q;\n{reflection}\nx q; h q;\n");
    format!("creg result[4];\nh q;\n{}measure q -> result;\n", iteration.repeat(3))
}

fn is_proved(body: &str) -> bool {
    matches!(finding(body), Finding::Proved { .. })
}

#[test]
fn erasures_are_proved_however_their_and_was_formed() {
    let marker = MARKER.join("\n");
    let variants = [
        marker.clone(),
        marker.replace("reset w[0]", "if(m==1) x w[0]"),
        marker.replace("g_and q[0]", "ccx q[0]"),
        // ab = a + a(1 + b), and ab = a + a(a + b).
        marker.replace(
            "g_and q[0],q[1],w[0];",
            "x q[1]; g_and q[0],q[1],w[0]; x q[1]; cx q[0],w[0];",
        ),
        marker.replace(
            "g_and q[0],q[1],w[0];",
            "cx q[0],q[1]; g_and q[0],q[1],w[0]; cx q[0],q[1]; cx q[0],w[0];",
        ),
        marker
            .replace("g_and q[0],q[1],w[0];", "cx q[0],w[2]; g_and w[2],q[1],w[0]; cx q[0],w[2];"),
    ];
    for oracle in variants {
        assert!(is_proved(&oracle), "{oracle}");
        assert!(is_proved(&search(&oracle, &marker)), "{oracle}");
    }
}

#[test]
fn a_missing_or_wrong_statement_is_never_proved() {
    let marker = MARKER.join("\n");
    let dropped = MARKER.iter().map(|line| marker.replace(line, ""));
    let changed = [
        ("if(m==1)", "if(m==0)"),
        ("if(m==1)", "if(n==1)"),
        ("if(m==1)", ""),
        ("-> m[0]", "-> n[0]"),
        ("cz q[0],q[1]", "cz q[0],q[2]"),
        ("cz q[0],q[1]", "cx q[0],q[1]"),
        ("cz q[0],q[1]", "cz q[0],w[0]"),
        ("reset w[0]", "reset w[1]"),
        ("reset w[0]", "if(m==0) x w[0]"),
    ];
    for mutant in dropped.chain(changed.map(|(old, new)| marker.replace(old, new))) {
        assert!(!is_proved(&mutant), "{mutant}");
        for file in [search(&mutant, &marker), search(&marker, &mutant)] {
            assert!(!is_proved(&file), "{file}");
        }
    }
    let uncorrected = marker.replace("if(m==1) cz q[0],q[1];", "");
    assert!(matches!(finding(&search(&uncorrected, &marker)), Finding::Wrong { .. }));
}

#[test]
fn gates_that_would_be_right_as_toffolis_must_keep_their_promises() {
    let marker = MARKER.join("\n");
    let erase = "h w[2]; measure w[2] -> m[0]; if(m==1) cz q[0],q[1]; reset w[2];";
    let idle_as_toffolis = [
        (
            "cx q[2],w[2]; g_and q[0],q[1],w[2]; ccx q[0],q[1],w[2]; cx q[2],w[2];".into(),
            "is 0 when",
        ),
        (format!("cx q[2],w[2]; ccx q[0],q[1],w[2]; {erase} cx q[2],w[2];"), "holds the AND"),
        (format!("{erase} ccx q[0],q[1],w[2];"), "holds the AND"),
    ];
    for (gates, doubt) in idle_as_toffolis {
        let oracle = [&gates, &marker].into_iter().join("\n");
        let Finding::Undecided { reason, .. } = finding(&oracle) else { panic!("{oracle}") };
        assert!(reason.contains(&format!("w[2] {doubt}")), "{reason}");
        assert!(matches!(finding(&search(&oracle, &marker)), Finding::Wrong { .. }), "{oracle}");
    }
}

#[test]
fn a_search_that_is_too_large_to_simulate_has_its_broken_erasure_named() {
    let names = (0..24).map(|at| format!("x{at}")).join(" ");
    let puzzle = cases::read(&format!("problem\nvar {names} in 0..1\nx0 + x1 + x2 + x3 == 4\n"));
    let marker = MARKER.join("\n");
    for (correction, doubt) in [
        ("", "it measures w[0] in mid-circuit"),
        ("if(m==1) cz q[0],q[2];", "it was not shown that w[0] holds the AND"),
    ] {
        let oracle = marker.replace("if(m==1) cz q[0],q[1];", correction);
        let text = format!("{START}{}", search(&oracle, &marker));
        let text = text.replace("qreg q[4]", "qreg q[24]").replace("result[4]", "result[24]");
        let verified = verify(&Source::new("test.qasm", text), None, Some(&puzzle), &Unwatched);
        let Finding::Undecided { reason, .. } = verified.unwrap().finding else {
            panic!("{oracle}")
        };
        assert!(reason.starts_with(doubt), "{reason}");
    }
}

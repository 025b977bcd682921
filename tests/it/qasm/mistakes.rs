//! Bad programs get a message with a line and a column.

use insta::assert_snapshot;
use itertools::Itertools;
use qcage::Error;

use super::*;

/// The place and the message of the mistake.
#[track_caller]
fn mistake(result: Result<Circuit>) -> ((usize, usize), String) {
    let Err(Error::Source(report)) = result else { panic!("{result:?}") };
    (report.positions().next().unwrap(), report.diagnostics[0].message.clone())
}

#[track_caller]
fn assert_over_limit(statements: &str, words: &str) {
    let error = try_read(statements).unwrap_err();
    let is_right = |message: &str| message.contains(words) && message.contains("column");
    assert!(matches!(&error, Error::Limit(message) if is_right(message)), "{error}");
}

#[test]
fn each_kind_of_mistake_is_named_at_its_place() {
    let describe = |statements: &str| {
        let ((line, column), message) = mistake(try_read(statements));
        format!("{statements}\n    {line}:{column} {message}")
    };
    let programs = [
        "hadamard q[0];",
        "gate g a { g a; }",
        "cx q[0];",
        "rx q[0];",
        "h(1) q[0];",
        "cx q[1], q[1];",
        "cx q[1], q;",
        "gate g a { cx a, a; }",
        "x q[3];",
        "x q[99999999999999999999999];",
        "x r[0];",
        "x c[0];",
        "if (q == 1) x q;",
        "qreg r[2]; cx q, r;",
        "measure q -> c[0];",
        "qreg c[1];",
        "gate h a { }",
        "gate g a, a { }",
        "gate g a { x b; }",
        "gate g a { x a[0]; }",
        "gate g a { x a; reset a; }",
        "gate g a { reset a; } gate f a { g a; }",
        "rx(theta) q[0];",
        "rx(1/0) q[0];",
        "gate g(t) a { rx(ln(t)) a; } g(0) q[0];",
        "opaque o a; o q[0];",
        "opaque o a; gate g a { o a; } g q[0];",
        "OPENQASM 2.0;",
        "qubit[2] r;",
        "c[0] = measure q[0];",
        "include \"stdgates.inc\";",
        "include \"mine.inc\";",
        "include \"qelib1.inc;",
        "x q[0] x q[1];",
        "/* note",
    ];
    assert_snapshot!(programs.map(describe).join("\n"));
}

#[test]
fn a_message_shows_the_line_and_the_way_forward() {
    let programs = ["OPENQASM 2.0;\nqubit[2] q;", "OPENQASM 4;", "qreg q[1];\nh q;"];
    assert_snapshot!(programs.map(|text| read_whole(text).unwrap_err()).iter().join("\n\n"));
}

#[test]
fn every_statement_that_ends_early_is_a_mistake_at_its_end() {
    for statement in STATEMENTS {
        read(statement);
        for (end, _) in statement.match_indices(' ') {
            let (place, message) = mistake(try_read(&statement[..end]));
            assert_eq!(place, (2, end + 1), "{}", &statement[..end]);
            assert!(message.ends_with("found the end of the file"), "{message}");
        }
    }
}

#[test]
fn a_stray_mark_in_place_of_any_token_is_a_mistake_there() {
    for (statement, stray) in STATEMENTS.into_iter().cartesian_product(["@", "\0", "π", "="]) {
        let tokens = statement.split(' ').collect_vec();
        for place in 0..tokens.len() {
            let before: String = tokens[..place].iter().map(|token| format!("{token} ")).collect();
            let broken = format!("{before}{stray} {}", tokens[place + 1..].join(" "));
            assert_eq!(mistake(try_read(&broken)).0, (2, before.len() + 1), "{broken}");
        }
    }
}

#[test]
fn any_token_in_place_of_any_other_reads_or_is_a_mistake() {
    let vocabulary =
        STATEMENTS.iter().flat_map(|statement| statement.split(' ')).chain([""]).unique();
    for (statement, other) in STATEMENTS.into_iter().cartesian_product(vocabulary.collect_vec()) {
        let tokens = statement.split(' ').collect_vec();
        for place in 0..tokens.len() {
            let mut changed = tokens.clone();
            changed[place] = other;
            // Without `qelib1.inc`, which would take most of the time.
            let text = format!("qreg q[3]; creg c[3];\n{}", changed.join(" "));
            if let result @ Err(_) = read_whole(&text) {
                assert_eq!(mistake(result).0.0, 2, "{text}");
            }
        }
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let brackets = |depth| format!("rx({}1{}) q;", "(".repeat(depth), ")".repeat(depth));
    read(&brackets(qasm::MAX_NESTING));
    assert_over_limit(&brackets(100_000), "nests more than 4096");
    assert_over_limit(&format!("rx({}1) q;", "-".repeat(100_000)), "nests more than 4096");
    assert_over_limit("qreg r[65534];", "at most 65536 qubits");
    assert_over_limit("creg d[99999999999999999999999];", "at most 65536 bits");
    assert_over_limit(&format!("if(c=={}) x q;", "9".repeat(100_000)), "more than 65536 bits");
    let nested = (0..5000).map(|i| format!("gate g{} a {{ g{i} a; }}", i + 1)).join("\n");
    assert_over_limit(&format!("gate g0 a {{ }} {nested}"), "nest more than 4096");
}

#[test]
fn parameters_that_double_the_definitions_are_refused() {
    let define = |i| format!("gate g{}(t) a {{ g{i}(2*t) a; g{i}(2*t+1) a; }}", i + 1);
    let definitions = (0..60).map(define).join("\n");
    assert_over_limit(&format!("gate g0(t) a {{ rx(t) a; }} {definitions} g60(0) q;"), "memory");
}

//! What well-formed programs mean.

use itertools::Itertools;
use num_bigint::BigUint;
use qcage::circuit::{Angle, Gate, Instruction, Unitary};

use super::*;

fn angle(expression: &str) -> Angle {
    match read(&format!("u1({expression}) q[0];")).body[..] {
        [Instruction::Apply(Unitary::Gate(Gate::Phase(angle, _)))] => angle,
        ref other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_same(statements: &str, plainly: &str) {
    assert_eq!(read(statements).body, read(plainly).body);
}

#[test]
fn operators_bind_as_in_qiskit() {
    for (expression, value) in [
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1", 0.5),
        ("1/2", 0.5),
        ("8/4/2", 1.0),
        ("1-2-3", -4.0),
        ("1+2*3", 7.0),
        ("-(1+2)*--3", -9.0),
        ("sqrt(16)+ln(1)+cos(0)", 5.0),
    ] {
        assert_eq!(angle(expression), Angle::Radians(value), "{expression}");
    }
}

#[test]
fn reals_are_read_in_every_spelling() {
    for spelling in ["1e-5", "1.e-5", "1.0E-5", ".00001", "0.000010", "+0.01e-3"] {
        assert_eq!(angle(spelling), Angle::Radians(1e-5), "{spelling}");
    }
}

#[test]
fn rational_multiples_of_pi_stay_exact() {
    for expression in ["3*pi/8", "pi*0.375", "pi/2-pi/2^3", "pi^2*3/(8*pi)"] {
        assert_eq!(angle(expression), Angle::pi(3, 8), "{expression}");
    }
    assert_same("gate g(t) a { u1(t/2) a; } g(pi/3) q[0];", "gate g a { u1(pi/6) a; } g q[0];");
    assert_eq!(angle("pi/2^70"), Angle::Radians(std::f64::consts::PI / 2_f64.powi(70)));
}

#[test]
fn an_angle_has_its_exact_value_and_is_unstable_if_floating_point_may_miss_that() {
    let is_unstable = |expression: &str| {
        let text = format!("gate g(t) a {{ U(0,0,t) a; }} qreg q[1]; g({expression}) q[0];");
        let source = qcage::Source::new("file", text);
        qcage::qasm::read_checking_angles(&source, None, &qcage::Unwatched).unwrap().1.is_some()
    };
    assert_eq!(angle("10^16+1-10^16"), Angle::Radians(1.0));
    for expression in [
        "10^16+1-10^16",
        "10^16+1-10^16-1",
        "10^30+1-10^30",
        "100000000000000000001-1e20",
        "2*pi*10^17",
        "sin(pi)*10^16",
        "sin(pi*10^17)",
        "sqrt(2)+10^17-10^17",
        "1/(0.1+0.2-0.3)",
        "1e-200*1e-200*1e300*1e100",
        "exp(-800)*exp(700)*exp(100)",
        "sqrt(1e-330)*1e165",
    ] {
        assert!(is_unstable(expression), "{expression}");
    }
    for expression in [
        "-47109*pi/262144",
        "2*asin(1)",
        "2*acos(sqrt(1/3))",
        "(-2)^3",
        "-1e300",
        "64*pi",
        "sqrt(0)",
        "sin(0)",
    ] {
        assert!(!is_unstable(expression), "{expression}");
    }
}

#[test]
fn a_definition_may_start_with_resets() {
    let definition = "gate g a,b { reset b; cx a,b; } g q[2],q[0];";
    assert_same(definition, "gate g a,b { cx a,b; } reset q[0]; g q[2],q[0];");
}

#[test]
fn whole_registers_are_broadcast() {
    let broadcast = "qreg r[2]; qreg s[2]; ccx q[2],r,s; reset r;";
    let plainly =
        "qreg r[2]; qreg s[2]; ccx q[2],r[0],s[0]; ccx q[2],r[1],s[1]; reset r[0]; reset r[1];";
    assert_same(broadcast, plainly);
    assert_same(
        "measure q -> c;",
        "measure q[0] -> c[0]; measure q[1] -> c[1]; measure q[2] -> c[2];",
    );
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = format!("{START}{}\n", STATEMENTS.join("\n"));
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', " // é\r").into_bytes(),
        clean.replace("OPENQASM 2.0;", "").into_bytes(),
        clean.replace(' ', "\u{a0}\t").into_bytes(),
        clean.replace("\"qelib1.inc\"", "“qelib1.inc”").into_bytes(),
        format!("\u{feff}{clean}// no newline").into_bytes(),
        [b"// Latin-1: \xe9\n", clean.as_bytes()].concat(),
        utf16,
    ] {
        let circuit = qasm::read(&Source::from_bytes("saved", &saved), None, &qcage::Unwatched);
        assert_eq!(circuit.unwrap(), read_whole(&clean).unwrap());
    }
}

#[test]
fn a_file_may_define_a_gate_that_qiskit_added_later() {
    let own = read("gate swap a { x a; } swap q[0];");
    assert_eq!(own.blocks.iter().map(|block| block.width).collect_vec(), [1]);
}

#[test]
fn an_opaque_gate_that_is_never_called_does_no_harm() {
    assert_same("opaque o(t) a; gate g a { o(1) a; } x q[0];", "x q[0];");
}

#[test]
fn definitions_that_double_become_one_count() {
    let doubling = (0..60).map(|i| format!("gate g{} a {{ g{i} a; g{i} a; }}", i + 1)).join("\n");
    let circuit = read(&format!("gate g0 a {{ x a; }} {doubling} g60 q[0]; g0 q[0];"));
    let [Instruction::Apply(Unitary::Call(call))] = &circuit.body[..] else {
        panic!("{circuit:?}")
    };
    assert_eq!(call.times, BigUint::from((1_u64 << 60) + 1));
}

#[test]
fn the_header_is_the_comments_at_the_start() {
    let text = "// one\r\nOPENQASM 2.0; //two \n//\n//   three\nqreg q[1]; // not this";
    assert_eq!(qasm::header(text), ["one", "two", "", "  three"]);
}

#[test]
fn a_delay_as_qiskit_exports_it_does_nothing() {
    assert_same("opaque delay(param0) q0; delay(64.0) q[0];", "id q[0];");
}

/// A space before a bracket or a semicolon sends a statement through the whole grammar.
#[test]
fn plain_statements_mean_what_spaced_ones_do() {
    let plain = "rz(pi/4) q[0]; rz(pi/4) q[1]; cx q[1],q[0]; swap q[0], q[2]; swap q[0], q[2];
        rz((1+2)*3) q[0]; rz(1 //) q[1];\n) q[2]; h q; x q[0] // ,q[1];\n;
        gate swap a,b { cz a,b; rz(pi/4) b; crz(1) b,a; } swap q[0], q[2];";
    let spaced = plain.replace("rz(", "rz (").replace(';', " ;");
    assert_eq!(read(plain), read(&spaced));
}

#[test]
fn reading_stops_when_it_is_interrupted() {
    struct Stop;
    impl qcage::Watch for Stop {
        fn interrupted(&self) -> bool {
            true
        }
    }
    for (start, statement) in [("", "x q[0];"), ("", "barrier q;"), ("gate g a {", "x a;")] {
        let source = Source::new("long", format!("{START}{start}{}", statement.repeat(1000)));
        assert!(matches!(qasm::read(&source, None, &Stop), Err(qcage::Error::Interrupted)));
    }
}

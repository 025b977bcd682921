//! OpenQASM 3, against what it means in OpenQASM 2 or in matrices.

use insta::assert_snapshot;
use itertools::Itertools;
use num_bigint::BigUint;
use num_complex::Complex64 as C;
use qcage::circuit::{Angle, Gate, Instruction, Qubit, Unitary};
use qcage::qasm::{Format, Style, Version};
use qcage::{Error, SimulateOptions, Unwatched};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::writing::repeated;
use super::{Circuit, Result, Source, qasm, read_whole};
use crate::sim::reference::distribution;
use crate::synth::run::evolve;

const START: &str = "OPENQASM 3.0; include \"stdgates.inc\"; qubit[3] q; bit[3] c;\n";

/// One statement of each kind, with spaces between its tokens.
const STATEMENTS: [&str; 14] = [
    "qubit [ 2 ] r ;",
    "bit b = measure q [ 0 ] ;",
    "gate g ( θ ) a , d { gphase ( θ / 2 ) ; ctrl @ pow ( 2 ) @ rx ( θ ** 2 ) a , d ; }",
    "gate e ( t ) { gphase ( t ) ; }",
    "negctrl ( 2 ) @ inv @ sx q [ 0 ] , q [ 1 ] , q [ - 1 ] ;",
    "pow ( 0.5 ) @ h q ;",
    "c [ 1 ] = measure q [ 0 ] ;",
    "if ( c [ 0 ] && ! c [ 1 ] ) { x q ; } else if ( c != 2 ) reset q [ 1 ] ;",
    "for int i in [ 0 : 1 ] { cx q [ i ] , q [ i + 1 ] ; p ( π * i ) q ; }",
    "for uint [ 8 ] _ in [ 9 : - 2 : 1 ] { h q ; c = measure q ; }",
    "for int i in { 1 , 5 } for int j in [ 1 : i ] t q [ 0 ] ;",
    "box { delay [ 10 ns ] q ; barrier ; }",
    "/* a note */ U ( 1 , 2 , τ ) q [ 2 ] ;",
    "ctrl @ gphase ( 0.3 ) q [ 1 ] ;",
];

fn try_read(statements: &str) -> Result<Circuit> {
    read_whole(&format!("{START}{statements}"))
}

#[track_caller]
fn read(statements: &str) -> Circuit {
    try_read(statements).unwrap_or_else(|error| panic!("{error}"))
}

fn gates(circuit: &Circuit) -> Vec<Gate> {
    fn inlined(circuit: &Circuit, unitary: &Unitary) -> Vec<Gate> {
        let call = match unitary {
            Unitary::Gate(gate) => return vec![gate.clone()],
            Unitary::Call(call) => call,
        };
        let own = circuit.block(call.block).body.iter().flat_map(|it| inlined(circuit, it));
        let once = own.map(|gate| gate.map_qubits(|it| call.qubits[it.index()])).collect_vec();
        vec![once; usize::try_from(&call.times).unwrap()].concat()
    }
    let unitaries = circuit.body.iter().filter_map(Instruction::as_unitary);
    unitaries.flat_map(|it| inlined(circuit, it)).collect()
}

/// What the circuit makes of a state that has no symmetry, and that state.
fn run(circuit: &Circuit) -> [Vec<C>; 2] {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let states = 0..1 << circuit.qubit_count();
    let start = states.map(|_| C::new(random.random(), random.random())).collect_vec();
    let mut end = start.clone();
    evolve(&mut end, &gates(circuit));
    [end, start]
}

#[track_caller]
fn assert_same(found: &[C], due: &[C], what: &str) {
    assert!(found.iter().zip_eq(due).all(|(a, b)| (a - b).norm() < 1e-9), "{what}");
}

#[test]
fn what_is_written_reads_back_with_any_count() {
    let (a, b, angle) = (Qubit(0), Qubit(1), Angle::Radians(0.3));
    let gates = [Gate::CPhase(angle, a, b), Gate::Phase(angle, a), Gate::U([angle; 3].into(), b)];
    let powers = [(1_u8, 1), (7, 1), (10, 18), (10, 36), (7, 50), (2, 4000)];
    for times in powers.map(|(base, power)| BigUint::from(base).pow(power)) {
        let circuit = repeated(&gates, times);
        let format = Format { style: Style::Blocks, version: Version::Three };
        assert_eq!(read_whole(&qasm::write(&circuit, &[], format).unwrap()).unwrap(), circuit);
    }
}

#[test]
fn a_loop_that_erases_reads_back_as_one_call() {
    let (a, b, target) = (Qubit(0), Qubit(1), Qubit(2));
    let gates = [Gate::And(a, b, target), Gate::Z(target), Gate::Erase(a, b, target)];
    let counts = [2, 50].map(|power| BigUint::from(7_u8).pow(power));
    for (times, style) in counts.into_iter().cartesian_product([Style::Blocks, Style::Flat]) {
        let format = Format { style, version: Version::Three };
        let text = qasm::write(&repeated(&gates, times.clone()), &[], format).unwrap();
        let body = read_whole(&text).unwrap().body;
        let [Instruction::Apply(Unitary::Call(call)), Instruction::Measure(..), ..] = &body[..]
        else {
            panic!("{body:?}")
        };
        assert_eq!(call.times, times);
    }
}

#[test]
fn controls_let_a_gate_act_on_one_value_of_them() {
    let own = "gate own a, b { ctrl @ ry(0.4) b, a; h a; } gate twice a, b { own a, b; own a, b; }";
    let single = ["x", "y", "z", "h", "t", "rx(0.3)", "ry(0.3)", "rz(0.3)"];
    let single = single.map(|gate| (gate, "q[0]"));
    let double = ["cx", "cz", "swap", "cp(0.3)", "twice"].map(|gate| (gate, "q[1], q[0]"));
    let triple = ["ccx", "rccx"].map(|gate| (gate, "q[1], q[2], q[0]"));
    let all = [&single[..], &double, &triple].concat();
    for ((gate, qubits), count) in all.into_iter().cartesian_product([1, 2, 3, 7]) {
        let start = format!("{own} qubit[{count}] k;");
        let controls = (0..count).map(|at| format!("k[{at}]")).join(", ");
        let modifiers = format!("negctrl @ {}", "ctrl @ ".repeat(count - 1));
        let text = format!("{start} {modifiers} {gate} {controls}, {qubits};");
        let [acted, idle] = run(&read(&format!("{start} {gate} {qubits};")));
        let pick = |at: usize| if at >> 3 == (1 << count) - 2 { acted[at] } else { idle[at] };
        assert_same(&run(&read(&text))[0], &(0..idle.len()).map(pick).collect_vec(), &text);
    }
}

#[test]
fn a_control_shows_the_global_phase() {
    for (text, due) in [
        ("ctrl @ gphase(0.3) q[1];", "p(0.3) q[1];"),
        ("ctrl @ sx q[0], q[1];", "h q[1]; cp(pi/2) q[0], q[1]; h q[1];"),
        ("gate g a { sx a; sx a; } ctrl @ g q[0], q[1];", "cx q[0], q[1];"),
        ("gate g(t) a { gphase(t); } ctrl @ pow(-3) @ g(0.1) q[0], q[1];", "p(-0.3) q[0];"),
        ("gate e { gphase(1); } gate g a { e; inv @ e; e; } ctrl @ g q[2], q[0];", "p(1) q[2];"),
        ("ctrl @ pow(0.5) @ rz(1) q[0], q[1];", "crz(0.5) q[0], q[1];"),
        ("ctrl @ pow(2) @ pow(0.5) @ y q[0], q[1];", "cy q[0], q[1];"),
        ("ctrl @ pow(0.5) @ x q[0], q[1];", "ctrl @ sx q[0], q[1];"),
        ("inv @ pow(0.5) @ s q[0];", "tdg q[0];"),
        ("pow(0) @ x q; gate g a, b { t a; ch a, b; } g q[0], q[1]; inv @ g q[0], q[1];", ""),
    ] {
        assert_same(&run(&read(text))[0], &run(&read(due))[0], text);
    }
}

#[test]
fn loops_are_their_rounds() {
    for (text, due) in [
        ("for int i in [0:1] cx q[i], q[i + 1];", "cx q[0], q[1]; cx q[1], q[2];"),
        ("for int _ in [7:-3:1] { h q[2]; t q[2]; }", &"h q[2]; t q[2];".repeat(3)),
        ("for int i in {4, 1} { rx(pi * i / 8) q[-1]; }", "rx(pi/2) q[2]; rx(pi/8) q[2];"),
        ("for int i in [1:2] for int i in [0:i] x q[i];", "x q[0]; x q[1]; x q;"),
        ("for int i in [1:2] { for int j in [1:i] { y q[0]; } }", &"y q[0];".repeat(3)),
        ("for int i in [1:0] x q[i];", ""),
    ] {
        assert_eq!(gates(&read(text)), gates(&read(due)), "{text}");
    }
    let long = read("for int _ in [1:1000000000000] { h q[0]; cx q[0], q[2]; }");
    assert!(
        matches!(&long.body[..], [Instruction::Apply(Unitary::Call(it))] if it.qubits.len() == 2)
    );
}

#[test]
fn conditions_pick_their_branch() {
    type Holds = fn(u8) -> bool;
    let conditions: [(&str, Holds); 7] = [
        ("c[1]", |c| c & 2 != 0),
        ("!c[0]", |c| c & 1 == 0),
        ("c", |c| c != 0),
        ("c != 5", |c| c != 5),
        ("c[2] == false && c[0]", |c| c & 5 == 1),
        ("c == 6 || !(c[0] == 1) || c == 9", |c| c & 1 == 0),
        ("c[0] == 2", |_| false),
    ];
    for ((condition, holds), value) in conditions.into_iter().cartesian_product(0..8_u8) {
        let set = (0..3).filter(|bit| value >> bit & 1 == 1).map(|bit| format!("x q[{bit}];"));
        // Each branch overwrites the bits that were tested.
        let text = format!(
            "{START} {} c = measure q; reset q;
             if ({condition}) {{ x q[0]; c = measure q; }} else {{ x q[1]; c = measure q; }}",
            set.format("")
        );
        let due = if holds(value) { "001" } else { "010" };
        let (file, options) = (Source::new("test", &text), SimulateOptions::default());
        let run = json!(qcage::simulate(&file, None, &options, &Unwatched).unwrap());
        assert_eq!(run["counts"], json!({ due: 1024 }), "{text}");

        let circuit = read_whole(&text).unwrap();
        let format = Format { style: Style::Flat, version: Version::Three };
        let again = read_whole(&qasm::write(&circuit, &[], format).unwrap()).unwrap();
        assert_eq!(distribution(&again).into_keys().collect_vec(), [due]);
    }
}

#[test]
fn physical_qubits_make_one_register() {
    let circuit = read_whole("include \"stdgates.inc\"; x $1; x $1; cx $1, $4;").unwrap();
    assert_eq!(circuit.qubit_count(), 5);
    assert_eq!(gates(&circuit)[2], Gate::Cx(Qubit(1), Qubit(4)));
}

#[test]
fn what_is_not_supported_is_named() {
    let programs = [
        "while (c[0]) { x q; }",
        "for int i in [0:1] { break; }",
        "for float f in {0.5} { }",
        "int switch_dummy;",
        "switch (c) { }",
        "def f(qubit a) { }",
        "const int n = 3;",
        "input float[64] θ;",
        "let r = q[0:1];",
        "defcal x $0 { }",
        "#pragma braket result",
        "@reversible\nx q;",
        "x q[0:1];",
        "c[0] = c[1];",
        "measure q;",
        "x $0;",
        "if (c < 2) x q;",
        "if (c[0] && c[1] || c[2]) x q;",
        "if (c[0]) { qubit r; }",
        "pow(0.5) @ swap q[0], q[1];",
        "pow(0.5) @ p(4) q[0];",
        "rx(1/2) q;",
        "rx(2^2) q;",
        "gate g a { for int i in [0:1] { x a; } }",
        "ctrl @ x q[0];",
        "for int i in [0:0:1] { }",
        "for int i in [0:3] x q[i];",
    ];
    let describe = |text: &str| match try_read(text) {
        Err(Error::Source(report)) => format!("{text}\n    {}", report.diagnostics[0].message),
        other => panic!("{text}: {other:?}"),
    };
    assert_snapshot!(programs.map(describe).join("\n"));
}

#[test]
fn work_past_the_limits_is_refused() {
    for text in [
        "for int i in [0:1000000000000] rx(i) q;",
        "for int _ in [0:1000000000000] c = measure q;",
        "ctrl(99999999999999999999) @ x q;",
        &"{".repeat(100_000),
        &"if (c[0]) x q; else ".repeat(100_000),
        &format!("if ({}c[0]) x q;", "c[1] && ".repeat(1000)),
        &format!("{}x q;", "inv @ ".repeat(100_000)),
    ] {
        assert!(matches!(try_read(text), Err(Error::Limit(_))), "{text:.60}");
    }
}

#[test]
fn no_mutant_of_a_program_panics() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    let odd = ["", "0", "-1", "1e999", "9223372036854775807", "$0", "\0", "/*", "é", "["];
    let tokens = STATEMENTS.iter().flat_map(|it| it.split(' ')).chain(odd).unique().collect_vec();
    read(&STATEMENTS.join("\n"));
    let mut readable = 0;
    for _ in 0..3000 {
        let mut mutant = STATEMENTS.sample(random, 2).flat_map(|it| it.split(' ')).collect_vec();
        for _ in 0..random.random_range(1..3) {
            let (at, token) =
                (random.random_range(0..mutant.len()), tokens.choose(random).unwrap());
            if random.random() { mutant[at] = token } else { mutant.insert(at, token) }
        }
        match try_read(&mutant.join(" ")) {
            Ok(_) => readable += 1,
            Err(error) => assert!(error.to_string().contains("test.qasm"), "{error}"),
        }
    }
    assert!(readable > 30, "{readable}");
}

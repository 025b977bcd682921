//! Measured erasures: those that hold cost nothing, and all others do what physics says.

use itertools::Itertools;
use qcage::Unwatched;
use qcage::circuit::{Block, Gate, Instruction, Qubit, Unitary};
use qcage::qasm::{self, Style};
use qcage::sim::{self, Method};
use rand::seq::{IndexedRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::reference::{self, Distribution};
use super::{assert_close, distribution, exact, read, run};

const AND: &str = "gate g_and a,b,c { h c; t c; cx a,c; cx b,c; cx c,a; cx c,b; tdg a; tdg b; t c; \
                   cx c,a; cx c,b; h c; s c; }\n";

/// The distribution of a program's instructions as they stand. An idle gate after each `h` keeps the
/// reader from taking any of them together.
fn as_written(program: &str) -> Distribution {
    let spaced = program.replace("h c;", "h c; id c;").replace("; measure", "; id q[0]; measure");
    let circuit = read(&spaced);
    assert!(!circuit.makes_promises());
    reference::distribution(&circuit)
}

/// Sums over all registers but the first `kept`, which are rightmost in a key.
fn marginal(distribution: Distribution, kept: usize) -> Distribution {
    let mut sums = Distribution::new();
    for (key, probability) in distribution {
        let words = key.split(' ').collect_vec();
        *sums.entry(words[words.len() - kept..].join(" ")).or_default() += probability;
    }
    sums
}

/// ANDs, erasures that mostly hold, some with a mistake in their correction, and other gates.
fn random_program(random: &mut ChaCha8Rng) -> String {
    let mut program =
        format!("{AND}qreg q[5]; creg result[5]; creg m[1]; h q[0]; h q[1]; h q[2];\n");
    let mut computed = vec![];
    for _ in 0..random.random_range(2..9) {
        let any = index::sample(random, 5, 3).into_iter().map(|at| format!("q[{at}]"));
        let (a, b, c) = any.collect_tuple().unwrap();
        program += &match random.random_range(0..8) {
            0 => [format!("h {a};"), format!("x {a};"), format!("cx {a},{b};"), format!("t {a};")]
                .choose(random)
                .unwrap()
                .clone(),
            1 if random.random_bool(0.3) => format!("if(m==1) z {a};"),
            1..5 => {
                let clean = (
                    "q[0]".into(),
                    format!("q[{}]", 1 + computed.len() % 2),
                    format!("q[{}]", 3 + computed.len() % 2),
                );
                let (a, b, c) = if random.random_bool(0.8) { clean } else { (a, b, c) };
                computed.push((a.clone(), b.clone(), c.clone()));
                format!("g_and {a},{b},{c}; s {c};")
            }
            _ => {
                let (a, b, c) = computed.pop().unwrap_or((a, b, c));
                let corrections = match random.random_range(0..12) {
                    0 => format!("reset {c};"),
                    1 => format!("if(m==0) cz {a},{b}; reset {c};"),
                    2 => format!("if(m==1) cz {a},{b};"),
                    3 => format!("if(m==1) cz {a},{c}; reset {c};"),
                    4..8 => format!("if(m==1) x {c}; if(m==1) cz {b},{a};"),
                    _ => format!("if(m==1) cz {a},{b}; reset {c};"),
                };
                format!("h {c}; measure {c} -> m[0]; {corrections}")
            }
        };
        program.push('\n');
    }
    program + "h q[0]; h q[1]; h q[2];\nmeasure q -> result;\n"
}

#[test]
fn right_and_wrong_erasures_have_the_outcomes_of_their_instructions() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut programs_by_registers = [0; 3];
    for _ in 0..400 {
        let program = random_program(&mut random);
        let kept = read(&program).classical_registers.len();
        let expected = marginal(as_written(&program), kept);
        assert_close(&distribution(&program, &exact(None)), &expected, &program);
        programs_by_registers[kept] += 1;
    }
    assert!(programs_by_registers[1..].iter().all(|&it| it > 100), "{programs_by_registers:?}");
}

/// A search for 1111, whose last erasure in each oracle has this correction.
fn search(iterations: usize, correction: &str) -> String {
    let marker = |correction: &str| {
        format!(
            "g_and q[0],q[1],w[0]; g_and q[2],q[3],w[1]; cz w[0],w[1];
             h w[1]; measure w[1] -> n[0]; if(n==1) cz q[2],q[3]; reset w[1];
             h w[0]; measure w[0] -> m[0]; if(m==1) {correction}; reset w[0];\n"
        )
    };
    let iteration =
        format!("{}h q; x q;\n{}x q; h q;\n", marker(correction), marker("cz q[0],q[1]"));
    format!(
        "{AND}qreg q[4]; qreg w[2]; creg result[4]; creg m[1]; creg n[1];\nh q;\n{}measure q -> result;",
        iteration.repeat(iterations)
    )
}

#[test]
fn a_long_search_with_erasures_is_folded_and_never_split() {
    let expected = (f64::from(2 * 300 + 1) * 0.25_f64.asin()).sin().powi(2);
    for method in [Method::Folded, Method::Gates] {
        let found = distribution(&search(300, "cz q[0],q[1]"), &exact(Some(method)));
        assert_eq!(found.len(), 16);
        assert!((found["1111"] - expected).abs() < 1e-9, "{found:?}");
    }
}

#[test]
fn a_wrong_correction_spoils_a_search() {
    for correction in ["cz q[0],q[2]", "z q[0]"] {
        let program = search(2, correction);
        let outcome = run(&program, &exact(None));
        assert_eq!(outcome.method, Method::Gates);
        let found = marginal(outcome.probabilities.into_iter().collect(), 1);
        assert_close(&found, &marginal(as_written(&program), 1), &program);
        assert!(found["1111"] < 0.7, "{found:?}");
    }
}

#[test]
fn a_loop_is_followed_to_the_round_that_breaks_a_promise() {
    let q = Qubit;
    // An unknown bit moves up by one qubit in each round, and reaches the target in the fifth.
    let shift =
        (2..7).rev().flat_map(|at| [Gate::Cx(q(at), q(at + 1)), Gate::Cx(q(at + 1), q(at))]);
    let pair = [Gate::And(q(0), q(1), q(7)), Gate::Erase(q(0), q(1), q(7))];
    let body = shift.chain(pair).map(Unitary::Gate).collect_vec();
    for rounds in 1..8_u8 {
        let mut circuit = read(
            "qreg q[8]; creg result[2]; h q[0]; h q[1]; h q[2];
             h q[0]; h q[1]; measure q[0] -> result[0]; measure q[1] -> result[1];",
        );
        let block = circuit.define(Block { name: "round".into(), width: 8, body: body.clone() });
        circuit
            .body
            .insert(3, Instruction::Apply(Unitary::call(block, (0..8).map(q).collect(), rounds)));
        let text = qasm::write(&circuit, &[], Style::Blocks).unwrap();
        let text = text
            .split_once(".inc\";")
            .unwrap()
            .1
            .replace(";\n", "; ")
            .replace("h q2;", "h q2; id q2;");
        let expected = marginal(as_written(&text), 1);
        assert_eq!(expected["00"] < 0.99, rounds >= 5);
        let found = sim::run(&circuit, &exact(None), &Unwatched).unwrap().probabilities;
        assert_close(&found.into_iter().collect(), &expected, &text);
    }
}

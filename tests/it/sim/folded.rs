//! The `folded` method: it agrees with `gates`, and declines whatever is not quite a Grover search.

use itertools::Itertools;
use qcage::Error;

use super::random::*;
use super::*;

/// A search over qubits 0 to 5, with ancillas from 6 to 9. Each line is one gate.
#[derive(Clone)]
struct Grover {
    prepare: String,
    oracle: String,
    unprepare: String,
    core: String,
    iterations: usize,
}

/// `compute`, the core, and the lines of `compute` in reverse. Each must be its own inverse.
fn around(compute: &str, core: &str) -> String {
    format!("{compute}{core}\n{}\n", compute.lines().rev().join("\n"))
}

fn all_zero(core: &str) -> String {
    let ands =
        "ccx q[0],q[1],q[6];\nrccx q[2],q[3],q[7];\nrccx q[4],q[5],q[8];\nccx q[6],q[7],q[9];\n";
    around(&(on_each("x", 0..6) + ands), core)
}

impl Grover {
    /// Qubits 0 and 1 take three values unevenly, and the rest all theirs.
    fn new(seed: u64) -> Self {
        const FLIPS: [Kind; 4] = [("x", 0, 1), ("cx", 0, 2), ("ccx", 0, 3), ("rccx", 0, 3)];
        let mut writer = Writer::new(seed);
        let all = (0..10).collect_vec();
        let compute = writer.gates(30, &FLIPS, &all);
        let hadamards = on_each("h", 2..6);
        Self {
            prepare: format!(
                "ry(1.1) q[0];\nry(pi/4) q[1];\ncx q[0],q[1];\nry(-pi/4) q[1];\n{hadamards}"
            ),
            oracle: around(&compute, &writer.gate(&[("cz", 0, 2), ("cu1", 1, 2)], &all)),
            unprepare: format!(
                "ry(pi/4) q[1];\ncx q[0],q[1];\nry(-pi/4) q[1];\nry(-1.1) q[0];\n{hadamards}"
            ),
            core: all_zero(if seed.is_multiple_of(2) {
                "cz q[8],q[9];"
            } else {
                "cu1(2.2) q[8],q[9];"
            }),
            iterations: 1 + seed as usize % 5,
        }
    }

    /// A search for the one candidate 111111.
    fn for_ones() -> Self {
        Self { oracle: around(&on_each("x", 0..6), &all_zero("cz q[8],q[9];")), ..Self::new(2) }
    }

    fn iteration(&self) -> String {
        [&self.oracle, &self.unprepare, &self.core, &self.prepare].iter().join("")
    }

    fn flat(&self) -> String {
        measured(10, &(self.prepare.clone() + &self.iteration().repeat(self.iterations)))
    }

    /// Defines the gates, each from its body, and calls them in turn for every iteration.
    fn with_gates(&self, bodies: &[String]) -> String {
        let qubits = (0..10).map(|q| format!("q[{q}]")).join(",");
        let define =
            |(i, body)| format!("gate g{i} {qubits} {{ {body} }}\n").replace(['[', ']'], "");
        let calls = (0..bodies.len()).map(|i| format!("g{i} {qubits};\n")).join("");
        let body = self.prepare.clone() + &calls.repeat(self.iterations);
        bodies.iter().enumerate().map(define).join("") + &measured(10, &body)
    }
}

#[track_caller]
fn assert_folds(program: &str) {
    let expected = distribution(program, &exact(Some(Method::Gates)));
    for simd in simd_levels() {
        let outcome = run(program, &Options { simd, ..exact(Some(Method::Folded)) });
        assert_close(&outcome.probabilities.into_iter().collect(), &expected, program);
    }
    assert_eq!(run(program, &Options::default()).method, Method::Folded);
}

#[track_caller]
fn assert_declines(program: &str, reason: &str) {
    let outcome = run(program, &exact(None));
    assert_eq!(outcome.method, Method::Gates);
    let expected = reference::distribution(&read(program));
    assert_close(&outcome.probabilities.into_iter().collect(), &expected, program);
    let error = refusal(program, &exact(Some(Method::Folded)));
    assert!(matches!(&error, Error::Usage(message) if message.contains(reason)), "{error}");
}

#[test]
fn searches_fold_however_they_are_written() {
    for grover in (0..25).map(Grover::new) {
        let diffuser = [&grover.unprepare, &grover.core, &grover.prepare].iter().join("");
        assert_folds(&grover.flat());
        assert_folds(&spell_toffolis(&grover.flat()));
        assert_folds(&grover.with_gates(&[grover.iteration()]));
        assert_folds(&grover.with_gates(&[grover.iteration().repeat(2)]));
        assert_folds(&grover.with_gates(&[grover.oracle.clone(), diffuser]));
    }
}

#[test]
fn gates_need_only_have_the_right_matrices() {
    assert_folds(&Grover::for_ones().flat().replace("h q", "u2(0,pi) q"));
    let mut grover = Grover::for_ones();
    grover.unprepare = grover.unprepare.replace(
        "ry(pi/4) q[1];\ncx q[0],q[1];\nry(-pi/4) q[1];",
        "ry(5*pi/4) q[1];\ncx q[0],q[1];\nry(-5*pi/4) q[1];\nz q[0];",
    );
    grover.prepare = grover.prepare.replace("ry(1.1) q[0];", "ry(1.1) q[0];\nid q[0];");
    assert_folds(&grover.flat());
}

#[test]
fn a_textbook_search_with_phase_kickback_folds() {
    let hadamards = on_each("h", 0..4);
    let clauses = "cx q[0],q[4];\ncx q[1],q[4];\ncx q[2],q[5];\ncx q[3],q[5];\n";
    let core = around(&on_each("x", 0..4), "h q[3]; c3x q[0],q[1],q[2],q[3]; h q[3];");
    let iteration =
        format!("{clauses}c3x q[0],q[4],q[5],q[6];\n{clauses}{hadamards}{core}{hadamards}");
    let measure = (0..4).map(|q| format!("measure q[{q}] -> c[{q}];\n")).join("");
    for tidy in ["", "h q[6]; x q[6];"] {
        let iterations = iteration.repeat(2);
        assert_folds(&format!(
            "qreg q[7]; creg c[4]; x q[6]; h q[6]; {hadamards}{iterations}{tidy}{measure}"
        ));
    }
}

#[test]
fn some_of_the_qubits_may_be_measured() {
    for seed in 0..6 {
        let grover = Grover::new(seed);
        let some = "measure q[1] -> c[0]; measure q[4] -> c[3]; measure q[1] -> c[2]; measure q[8] -> c[1];";
        assert_folds(&grover.flat().replace("measure q -> c;", some));
    }
}

#[test]
fn a_dirty_ancilla_is_not_folded() {
    let mut grover = Grover::for_ones();
    grover.oracle += "c4x q[0],q[2],q[3],q[4],q[6];\n";
    assert_declines(&grover.flat(), "oracle leaves a qubit changed");
    let mut grover = Grover::for_ones();
    grover.core += "ccx q[0],q[5],q[6];\n";
    assert_declines(&grover.flat(), "not shown to reflect");
}

#[test]
fn an_oracle_that_is_dirty_only_off_the_candidates_folds() {
    let mut grover = Grover::for_ones();
    grover.oracle += "x q[0]; ccx q[0],q[1],q[6]; x q[0];\n";
    assert_folds(&grover.flat());
}

#[test]
fn a_wrong_diffuser_is_not_folded() {
    let right = Grover::for_ones();
    let with_core = |core| Grover { core, ..right.clone() }.flat();
    assert_declines(&with_core(all_zero("z q[9];")), "not shown to reflect");
    assert_declines(&with_core(right.core.replace("x q[3];", "")), "not shown to reflect");
    assert_declines(&with_core(right.core.clone() + "cz q[2],q[3];\n"), "not shown to reflect");
    let unprepare = right.unprepare.replace("-1.1", "-1.100000001");
    assert_declines(&Grover { unprepare, ..right }.flat(), "does not undo and redo");
}

#[test]
fn an_oracle_must_give_two_phases_and_not_branch() {
    let right = Grover::for_ones();
    let with =
        |more| Grover { oracle: format!("{more}\n{}", right.oracle), ..right.clone() }.flat();
    assert_declines(&with("t q[2];"), "more than two phases");
    assert_declines(&with("rx(0.001) q[2];"), "made of flips and phases");
}

#[test]
fn one_odd_iteration_is_not_folded() {
    let grover = Grover::for_ones();
    for odd_one in 0..3 {
        let extra = |round| if round == odd_one { "cz q[2],q[3];\n" } else { "" };
        let rounds = (0..3).map(|round| extra(round).to_owned() + &grover.iteration()).join("");
        assert_declines(&measured(10, &(grover.prepare.clone() + &rounds)), "cannot be folded");
    }
}

#[test]
fn a_preparation_alone_is_folded_only_when_asked() {
    let program = Grover { iterations: 0, ..Grover::for_ones() }.flat();
    assert_eq!(run(&program, &exact(None)).method, Method::Gates);
    let expected = reference::distribution(&read(&program));
    assert_close(&distribution(&program, &exact(Some(Method::Folded))), &expected, &program);
}

#[test]
fn a_search_of_many_tiles_finds_its_answer() {
    const WIDTH: usize = 20;
    let ladder = (1..WIDTH - 1).map(|q| {
        format!("rccx q[{}],q[{q}],q[{}];\n", if q == 1 { 0 } else { WIDTH + q - 2 }, WIDTH + q - 1)
    });
    let all_ones = around(&ladder.collect::<String>(), "cz q[19],q[37];");
    let hadamards = on_each("h", 0..WIDTH);
    let [oracle, core] =
        [on_each("x", [1, 12, 18]), on_each("x", 0..WIDTH)].map(|x| around(&x, &all_ones));
    let qubits = (0..38).map(|q| format!("q[{q}]")).join(",");
    let gate = format!("gate g {qubits} {{ {oracle}{hadamards}{core}{hadamards} }}")
        .replace(['[', ']'], "");
    let program = gate + &measured(38, &(hadamards + &format!("g {qubits};\n").repeat(500)));

    let outcome = run(&program, &Options { top: Some(1), ..Options::default() });
    let (key, probability) = &outcome.probabilities[0];
    assert_eq!((outcome.method, &key[18..]), (Method::Folded, "10111110111111111101"));
    assert!((probability - (1001.0 * (1.0 / 1024_f64).asin()).sin().powi(2)).abs() < 1e-12);
}

#[test]
fn shots_and_the_likeliest_outcomes_follow_the_distribution() {
    for seed in 0..6 {
        let program = Grover::new(seed).flat().replace(
            "measure q -> c;",
            "measure q[0] -> c[0]; measure q[1] -> c[1]; measure q[2] -> c[2];",
        );
        super::readout::assert_readouts_agree(&program, Method::Folded);
        super::readout::assert_readouts_agree(&Grover::new(seed).flat(), Method::Folded);
    }
}

/// The lines in another order that keeps each qubit's own, as a transpiler leaves them.
fn reordered(program: &str, seed: u64) -> String {
    let (mut lines, mut random) = (
        program.replace("; ", ";\n").lines().map(str::to_owned).collect_vec(),
        Writer::new(seed).0,
    );
    let qubits =
        |line: &str| line.split("q[").skip(1).map(|rest| rest[..1].to_owned()).collect_vec();
    for _ in 0..20 * lines.len() {
        let place = rand::RngExt::random_range(&mut random, 2..lines.len() - 2);
        if !qubits(&lines[place]).iter().any(|qubit| qubits(&lines[place + 1]).contains(qubit)) {
            lines.swap(place, place + 1);
        }
    }
    lines.join("\n")
}

#[test]
fn the_loop_is_found_among_reordered_gates() {
    for seed in 0..8 {
        let grover = Grover { iterations: 1 + seed as usize % 4, ..Grover::for_ones() };
        assert_folds(&reordered(&spell_toffolis(&grover.flat()), seed));
    }
}

#[test]
fn only_a_reset_of_a_clean_qubit_is_idle() {
    let grover = Grover::for_ones();
    let with =
        |reset: &str| Grover { oracle: grover.oracle.clone() + reset, ..grover.clone() }.flat();
    assert_folds(&with("reset q[6];\nreset q[9];\n"));
    assert_folds(&reordered(&spell_toffolis(&with("reset q[6];\nreset q[9];\n")), 0));
    assert_declines(&with("reset q[2];\n"), "reset");
    assert_declines(&with("x q[6];\nreset q[6];\nx q[6];\n"), "reset");
}

#[test]
fn a_core_is_wrong_if_it_borrows_an_operand_too_early() {
    // Qubit 0 is 1 wherever qubit 6 is, and so can stand in for an ancilla under that condition.
    let with = |ands: &str, core: &str| {
        let core = around(&(on_each("x", 0..6) + ands), core);
        Grover { core, ..Grover::for_ones() }.flat()
    };
    let borrowing = "x q[0];\nccx q[2],q[3],q[0];\nccx q[4],q[5],q[7];\nccx q[0],q[7],q[8];\n";
    let guard = "ccx q[0],q[1],q[6];\n";
    assert_folds(&with(&format!("{guard}{borrowing}"), "cz q[6],q[8];"));
    assert_declines(&with(&format!("{borrowing}{guard}"), "cz q[6],q[8];"), "not shown to reflect");
    let unguarded = format!("cx q[1],q[6];\n{borrowing}");
    assert_declines(&with(&unguarded, "cz q[6],q[8];"), "not shown to reflect");
}

#[test]
fn a_core_may_borrow_a_dirty_qubit() {
    let toggle = "ccx q[7],q[5],q[8];\nccx q[0],q[1],q[5];\n".repeat(2);
    let ands = format!("{}c3x q[2],q[3],q[4],q[7];\n{toggle}", on_each("x", 0..6));
    assert_folds(&Grover { core: around(&ands, "cz q[5],q[8];"), ..Grover::for_ones() }.flat());
}

#[test]
fn a_loop_of_respelt_iterations_folds() {
    let grover = Grover { iterations: 9, ..Grover::for_ones() };
    let unprepare = grover.unprepare.replace("h q[3];", "s q[3];\nsx q[3];\ns q[3];");
    let grover = Grover { unprepare, ..grover };
    assert_folds(&grover.with_gates(&[spell_toffolis(&grover.iteration())]));
}

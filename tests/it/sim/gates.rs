//! The `gates` method against the reference, on circuits that steer it into each of its paths.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::random::*;
use super::*;

#[test]
fn random_circuits_over_every_gate() {
    for seed in 0..60 {
        let body = Writer::new(seed).gates(40, &EVERY_GATE, &[0, 1, 2, 3, 4, 5]);
        assert_gates_are_right(&measured(6, &body));
    }
}

/// So few kinds on so few qubits often spell a flip or a phase by chance, which is then lifted.
#[test]
fn random_circuits_that_simplify() {
    for seed in 0..400 {
        let qubits = (0..3 + seed as usize % 2).collect_vec();
        let body = Writer::new(seed).gates(40, &CLIFFORD_AND_T, &qubits);
        let [before, after] = ["u3(1,2,3)", "u3(3,1,2)"].map(|gate| on_each(gate, 0..4));
        assert_gates_are_right(&measured(7, &format!("{before}{body}{after}")));
    }
}

#[test]
fn logic_between_layers_of_branches() {
    for seed in 0..40 {
        let mut writer = Writer::new(seed);
        let all = (0..70).sample(&mut writer.0, 8 + seed as usize % 3 * 6);
        let layer = on_each("ry(1)", all[..3].iter().copied());
        let body = (0..3).map(|_| layer.clone() + &writer.gates(60, &LOGIC, &all)).join("");
        let body = if seed % 2 == 0 { body } else { spell_toffolis(&body) };
        assert_gates_are_right(&measured(70, &body));
    }
}

#[test]
fn oracles_that_uncompute_in_another_order() {
    const FLIPS: [Kind; 4] = [("x", 0, 1), ("cx", 0, 2), ("ccx", 0, 3), ("rccx", 0, 3)];
    for seed in 0..40 {
        let (mut writer, all) = (Writer::new(seed), (0..9).collect_vec());
        let compute = writer.gates(25, &FLIPS, &all);
        let mut uncompute = compute.lines().rev().collect_vec();
        uncompute.swap(seed as usize % 20, seed as usize % 20 + 1);
        let (layer, core) = (on_each("ry(1)", 0..5), writer.gates(2, &LOGIC[6..9], &all));
        let body = format!("{layer}{compute}{core}{}\n{layer}", uncompute.join("\n"));
        assert_gates_are_right(&measured(9, &body));
    }
}

#[test]
fn a_sparse_state_of_several_tiles() {
    let (mut writer, all) = (Writer::new(1), (0..100).step_by(3).collect_vec());
    let spread =
        on_each("ry(1)", all[..12].iter().copied()) + &writer.gates(150, &LOGIC[..5], &all);
    let body = spread + "h q[0];\n" + &writer.gates(30, &LOGIC, &all) + "h q[0]; h q[99];\n";
    assert_gates_are_right(&format!(
        "qreg q[100]; creg c[3];\n{body}{}",
        measure_three([0, 99, 66])
    ));
}

fn measure_three(qubits: [usize; 3]) -> String {
    (0..3).map(|bit| format!("measure q[{}] -> c[{bit}];\n", qubits[bit])).collect()
}

/// Gates on six of the qubits, whose distribution the other, idle ones leave alone. The six are the
/// lowest and highest bits of the dense state, so they fall in lanes, blocks and separate passes.
#[test]
fn a_dense_state_of_several_blocks() {
    let busy = [0, 1, 7, 12, 14, 15];
    let measure = (0..).zip(busy).map(|(bit, q)| format!("measure q[{q}] -> c[{bit}];\n")).join("");
    let real = [("h", 0, 1), ("ry", 1, 1), ("cx", 0, 2), ("ccx", 0, 3), ("cz", 0, 2)];
    for (seed, kinds) in [(0, &EVERY_GATE[..]), (1, &real), (2, &EVERY_GATE[17..])] {
        let body = Writer::new(seed).gates(60, kinds, &busy) + &measure;
        let narrow = format!("qreg q[16]; creg c[6];\n{}{body}", on_each("ry(1)", busy));
        // The reset keeps the first layer apart, so that the qubits become live in order.
        let wide = format!("qreg q[16]; qreg a[1]; creg c[6]; ry(1) q; reset a;\n{body}");
        let expected = reference::distribution(&read(&narrow));
        for simd in simd_levels() {
            assert_close(&distribution(&wide, &Options { simd, ..exact(None) }), &expected, &wide);
        }
    }
}

#[test]
fn a_wide_circuit_and_its_inverse_cancel() {
    let (mut writer, all) = (Writer::new(5), (0..17).collect_vec());
    let own_inverses = [("h", 0, 1), ("h", 0, 1), ("y", 0, 1), ("cx", 0, 2), ("rccx", 0, 3)];
    let body = on_each("h", 0..17) + &writer.gates(150, &own_inverses, &all);
    let inverse = body.lines().rev().join("\n");
    let program = format!("qreg q[17]; qreg a[1]; {body} reset a; {inverse}");
    let expected = Distribution::from([("0".repeat(18), 1.0)]);
    assert_close(&distribution(&program, &exact(None)), &expected, &program);
}

#[test]
fn measurements_resets_and_conditions_in_mid_circuit() {
    for seed in 0..120 {
        let (mut writer, all) = (Writer::new(seed), (0..5).collect_vec());
        // A long chain of copies makes the state sparse.
        let copies = (5..5 + seed % 2 * 20).map(|q| format!("cx q[0],q[{q}];\n")).join("");
        let mut program = format!("qreg q[25]; creg c[2]; creg d[2]; h q[0];\n{copies}");
        for _ in 0..10 {
            program += &writer.gates(3, &EVERY_GATE, &all);
            let [qubit, bit, value] = [5, 2, 3].map(|end| writer.0.random_range(0..end));
            let register = ["c", "d"].choose(&mut writer.0).unwrap();
            program += &match writer.0.random_range(0..6) {
                0 => format!("reset q[{qubit}];\n"),
                1 => format!("if({register}=={value}) {}", writer.gate(&EVERY_GATE, &all)),
                2 => format!("if(c=={value}) measure q[{qubit}] -> {register}[{bit}];\n"),
                _ => format!("measure q[{qubit}] -> {register}[{bit}];\n"),
            };
        }
        let expected = reference::distribution(&read(&program));
        assert_close(&distribution(&program, &exact(None)), &expected, &program);
    }
}

#[test]
fn long_repeats_run_as_loops() {
    let inner = "gate inner a,b { rx(0.01) a; cx a,b; t b; }\n";
    let outer = format!("gate outer a,b {{ {} h b; }}\n", "inner a,b; ".repeat(1100));
    let body = "outer q[0],q[1];\n".repeat(3) + "cx q[1],q[0];\n";
    assert_gates_are_right(&format!("{inner}{outer}{}", measured(2, &body)));
}

#[test]
fn a_flattened_loop_is_run_as_often_as_it_was_written() {
    for seed in 0..6 {
        let mut writer = Writer::new(seed);
        let [head, round] =
            [20, 300].map(|count| writer.gates(count, &EVERY_GATE, &[0, 1, 2, 3, 4]));
        assert_gates_are_right(&measured(5, &(head + &round.repeat(2 + seed as usize))));
    }
}

#[test]
fn a_flattened_loop_may_end_in_mid_round_or_before_other_gates() {
    for seed in 0..8 {
        let (mut writer, all) = (Writer::new(seed), [0, 1, 2, 3, 4, 5, 6]);
        let [head, tail] =
            [20, 20 * (seed as usize % 2)].map(|n| writer.gates(n, &EVERY_GATE, &all));
        let round = on_each("ry(1)", 0..4) + &writer.gates(200, &LOGIC[..5], &all);
        let part = round.lines().take(25 * seed as usize).join("\n");
        let rounds = round.repeat(12 + seed as usize);
        assert_gates_are_right(&measured(7, &format!("{head}{rounds}{part}{tail}")));
    }
}

/// The gates fall in the lanes of a vector, in cubes, and on the top bit of the state.
#[test]
fn layers_of_real_gates_on_a_dense_state() {
    const REAL: [Kind; 5] = [("h", 0, 1), ("h", 0, 1), ("x", 0, 1), ("ry", 1, 1), ("ch", 0, 2)];
    for (seed, width) in [13, 17, 18].into_iter().enumerate() {
        let (mut writer, all) = (Writer::new(seed as u64), (0..width).collect_vec());
        let chain = (1..width).map(|q| format!("cz q[{}],q[{q}];\n", q - 1)).join("");
        let there = on_each("ry(1)", 0..width) + &chain + &writer.gates(40, &REAL, &all);
        // The conditions keep the way back from being simplified with the way there.
        let undo = |line: &str| line.replace("ry(", "ry(-1*").replace("*-", "*(-1)*");
        let back = there.lines().rev().map(undo).join("if(c==0) id q[0];");
        let program = measured(width, &format!("{there} if(c==0) id q[0]; {back}"));
        for simd in simd_levels() {
            let options = Options { simd, top: Some(1), ..exact(Some(Method::Gates)) };
            let expected = Distribution::from([("0".repeat(width), 1.0)]);
            assert_close(&distribution(&program, &options), &expected, &program);
        }
    }
}

#[test]
fn cancelled_amplitudes_leave_and_tiny_ones_stay() {
    let copies = (1..80).map(|q| format!("cx q[0],q[{q}];\n")).join("");
    // Each of these rotations would double the state if its other half did not cancel.
    let detours = (1..80).map(|q| format!("ry(0.3) q[{q}]; reset a; ry(-0.3) q[{q}];\n")).join("");
    let program =
        format!("qreg a[1]; {}", measured(80, &format!("ry(2^-19) q[0];\n{copies}{detours}")));
    let found = distribution(&program, &Options { max_memory: 1 << 20, ..exact(None) });
    assert_eq!(found.len(), 2);
    assert!((found[&"1".repeat(80)] / 2_f64.powi(-40) - 1.0).abs() < 1e-9);
}

/// The Hadamards of 40 Toffolis, hoisted to the front as a transpiler does, would make 2⁴⁰ states.
#[test]
fn interleaved_toffolis_in_h_t_and_cx_do_not_branch() {
    let toffolis = (2..42).map(|q| format!("ccx q[{}],q[{}],q[{q}];\n", q - 2, q - 1)).join("");
    let spelt = spell_toffolis(&toffolis);
    let rest = (2..42).fold(spelt, |text, q| text.replacen(&format!("h q[{q}];"), "", 1));
    let [plain, hoisted] = [toffolis, on_each("h", 2..42) + &rest]
        .map(|body| measured(42, &format!("h q[0]; h q[1];\n{body}")));
    let options = Options { max_memory: 1 << 20, ..exact(None) };
    assert_close(
        &distribution(&hoisted, &options),
        &reference::distribution(&read(&plain)),
        &hoisted,
    );
}

#[test]
fn a_defined_gate_is_classified_by_its_matrix() {
    // It adds 1 in the Fourier basis, and at each call its Hadamards would multiply the state by 8.
    let fourier = "h c; cp(pi/2) b,c; cp(pi/4) a,c; h b; cp(pi/2) a,b; h a;";
    let back = "h a; cp(-pi/2) a,b; h b; cp(-pi/4) a,c; cp(-pi/2) b,c; h c;";
    let increment = format!("gate add a,b,c {{ {fourier} z a; s b; t c; {back} }}\n");
    let body =
        "h q[0]; t q[0]; add q[0],q[1],q[2]; add q[2],q[3],q[0]; add q[0],q[1],q[2]; h q[0];\n";
    assert_gates_are_right(&(increment + &measured(4, body)));
}

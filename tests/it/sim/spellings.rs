//! Circuits whose states are small or quick in one spelling of their gates, and not in another.

use itertools::Itertools;

use super::random::*;
use super::small_states::assert_right_in_little_memory;
use super::*;

/// Two particles on 32 qubits, which hop by layers of a gate on neighbours.
fn hopping(gate: impl Fn(f64, usize, usize) -> String) -> String {
    let hop = |(a, b)| gate(0.3 + a as f64 / 16.0, a, b);
    let layer = |first: usize| (first % 2..32).tuples().map(hop).join("");
    format!("x q[5]; x q[22]; {}", (0..12).map(layer).join(""))
}

fn givens(angle: f64, a: usize, b: usize) -> String {
    let rotations = format!("ry({angle}) q[{b}]; ry({angle}) q[{a}];");
    format!("h q[{b}]; cx q[{b}],q[{a}]; {rotations} cx q[{b}],q[{a}]; h q[{b}];")
}

/// The exponential of X·Z…Z·X + Y·Z…Z·Y on the qubits from `first` to `last`.
fn fermionic_hop(angle: f64, first: usize, last: usize) -> String {
    let links = (first..last).map(|q| format!("cx q[{q}],q[{}];", q + 1)).collect_vec();
    let core = format!("{} rz({angle}) q[{last}]; {}", links.join(""), links.iter().rev().join(""));
    let within =
        |there, back| on_each(there, [first, last]) + &core + &on_each(back, [first, last]);
    within("h", "h") + &within("sx", "sxdg")
}

fn heisenberg(angle: f64, a: usize, b: usize) -> String {
    fermionic_hop(angle, a, b) + &format!("rzz(0.4) q[{a}],q[{b}];")
}

#[test]
fn exchanges_keep_their_few_particles() {
    for gate in [givens, heisenberg] {
        assert_right_in_little_memory(&measured(32, &hopping(gate)));
    }
}

/// As written, the hoisted Hadamards of the Toffolis would make 2³¹ times as many amplitudes.
#[test]
fn exchanges_and_toffolis_are_lifted_in_one_circuit() {
    let toffolis = (1..32).map(|q| format!("ccx q[{}],q[{q}],q[{}];\n", q - 1, 31 + q)).join("");
    let spelt = spell_toffolis(&toffolis);
    let rest = (32..63).fold(spelt, |text, q| text.replacen(&format!("h q[{q}];"), "", 1));
    let [plain, hoisted] = [toffolis, on_each("h", 32..63) + &rest]
        .map(|logic| measured(63, &(hopping(givens) + &logic)));
    let options = Options { max_memory: 1 << 20, ..exact(Some(Method::Gates)) };
    let expected = reference::distribution(&read(&plain));
    assert_close(&distribution(&hoisted, &options), &expected, &hoisted);
}

/// The gates between them put each exchange in other bases, and on either parity.
#[test]
fn exchanges_among_other_gates_keep_their_meaning() {
    for seed in 0..60 {
        let mut writer = Writer::new(seed);
        let round = |at: usize| {
            let (gate, a) = ([givens, heisenberg][at / 2 % 2], (at * 3 + seed as usize) % 4);
            writer.gates(at % 3, &EVERY_GATE[..38], &[0, 1, 2, 3, 4]) + &gate(0.7, a, a + 1)
        };
        let body = on_each("u3(1,2,3)", 0..5) + &(0..12).map(round).join("");
        assert_right_in_little_memory(&measured(7, &(body + &on_each("u3(3,1,2)", 0..5))));
    }
}

#[test]
fn exponentials_of_pauli_strings_keep_their_few_particles() {
    let layer =
        |first: usize| (first..29).step_by(2).map(|q| fermionic_hop(0.4, q, q + 3)).join("");
    let body = format!("x q[5]; x q[22]; {}", [0, 1, 0, 1].map(layer).join(""));
    assert_right_in_little_memory(&measured(32, &body));
}

/// The Fourier transform of |0⟩ + |N − 1⟩ gives k the probability (1 + cos(2πk/N)) / N.
#[test]
fn a_fourier_transform_fills_the_state_however_its_phases_are_spelt() {
    let (width, size) = (17, 2_f64.powi(17));
    let ghz = (1..width).map(|q| format!("cx q[{}],q[{q}];", q - 1)).join("");
    for phase in ["cu1(t) A,B;", "u1(t/2) A; cx A,B; u1(-t/2) B; cx A,B; u1(t/2) B;"] {
        let turn = |control: usize, target: usize| {
            let gate = phase.replace('t', &format!("pi/{}", 1 << (target - control)));
            gate.replace('A', &format!("q[{control}]")).replace('B', &format!("q[{target}]"))
        };
        let turns = |to| format!("h q[{to}];{}", (0..to).map(|from| turn(from, to)).join(""));
        let body = format!("h q[0];{ghz}{}", (0..width).rev().map(turns).join(""));
        let outcomes = [0_u32, 7_777, 100_000];
        // Without the final swaps, the bits come out in reverse.
        let probes = outcomes.map(|k| format!("{k:017b}").chars().rev().collect()).into();
        let found = run(&measured(width, &body), &Options { probes, ..Options::default() }).probed;
        for (k, found) in outcomes.into_iter().zip(found) {
            let expected = 1.0 + (std::f64::consts::TAU * f64::from(k) / size).cos();
            assert!((found * size - expected).abs() < 1e-9, "{k}: {found}");
        }
    }
}

//! Wide circuits whose states are small, or are products of small ones, in a mebibyte of memory.

use std::num::NonZeroUsize;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::random::*;
use super::readout::assert_readouts_agree;
use super::*;

fn frugal() -> Options {
    Options { max_memory: 1 << 20, ..exact(Some(Method::Gates)) }
}

#[track_caller]
pub fn assert_right_in_little_memory(program: &str) {
    let expected = reference::distribution(&read(program));
    assert_close(&distribution(program, &frugal()), &expected, program);
}

#[track_caller]
fn assert_probability(program: &str, key: String, expected: f64) {
    let found = run(program, &Options { top: None, probes: vec![key], ..frugal() }).probed[0];
    assert!((found / expected - 1.0).abs() < 1e-9, "{found}, not {expected}");
}

fn along(width: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..width).map(|q| link(q - 1, q)).collect()
}

#[test]
fn a_chain_of_controlled_gates_branches_only_where_they_act() {
    let hadamards = along(40, |a, b| format!("ch q[{a}],q[{b}];"));
    let turns = along(40, |a, b| format!("ry(-0.7) q[{b}]; cz q[{a}],q[{b}]; ry(0.7) q[{b}];"));
    // A transpiler moves each first half to the front.
    let hoisted = on_each("ry(-0.7)", 1..40) + &turns.replace("ry(-0.7)", "id");
    let expected = reference::distribution(&read(&measured(40, &format!("x q[0]; {turns}"))));
    assert_close(
        &distribution(&measured(40, &format!("x q[0]; {hoisted}")), &frugal()),
        &expected,
        "",
    );
    assert_right_in_little_memory(&measured(40, &format!("x q[0]; {hadamards}")));
}

/// On an entangled state, forty hoisted rotations would make 2⁴⁰ amplitudes if they ran in place.
#[test]
fn a_gate_that_would_grow_the_state_waits_until_it_is_needed() {
    let ghz = "h q[0];".to_owned() + &along(41, |a, b| format!("cx q[{a}],q[{b}];"));
    // The two halves of each detour cancel, but only a simulation can tell.
    let detour = |q| format!("cx q[41],q[{q}]; cx q[0],q[42]; cz q[42],q[41]; ry(-1) q[{q}];");
    let body = ghz.clone() + &on_each("ry(1)", 1..41) + &(1..41).map(detour).join("");
    let expected = reference::distribution(&read(&measured(43, &ghz)));
    assert_close(&distribution(&measured(43, &body), &frugal()), &expected, &body);
}

#[test]
fn qubits_that_are_not_entangled_are_kept_apart() {
    assert_probability(&measured(200, "h q;"), "01".repeat(100), 0.5_f64.powi(200));
    let kickback = format!("qreg a[1]; {}", measured(200, "x a; h a; h q; cx q,a[0]; h q;"));
    assert_probability(&kickback, "1".repeat(200), 1.0);
    let pairs = format!("qreg a[50]; {}", measured(50, "ry(2) q; ry(1) a; cx q,a; rx(0.3) a;"));
    assert_probability(&pairs, "1".repeat(50), 1_f64.sin().powi(100));
}

#[test]
fn qubits_that_come_loose_are_kept_apart_again() {
    let swaps = along(60, |a, b| format!("swap q[{a}],q[{b}];"));
    let program = measured(60, &format!("ry(2) q; ry(0.5) q[0]; {swaps} {swaps}"));
    assert_probability(&program, "1".repeat(60), 1_f64.sin().powi(118) * 1.25_f64.sin().powi(2));
}

#[test]
fn factors_that_join_and_split_at_random() {
    #[rustfmt::skip]
    const KINDS: [Kind; 9] = [
        ("x", 0, 1), ("h", 0, 1), ("t", 0, 1), ("cx", 0, 2), ("cz", 0, 2),
        ("swap", 0, 2), ("ch", 0, 2), ("cu3", 3, 2), ("ccx", 0, 3),
    ];
    for seed in 0..150 {
        let mut writer = Writer::new(seed);
        let all = (0..100).sample(&mut writer.0, 12);
        let burst = |_| {
            let start = writer.0.random_range(0..10);
            writer.gates(4, &KINDS, &all[start..start + 3])
        };
        let program = measured(100, &(0..12).map(burst).join(""));
        let expected = reference::distribution(&read(&program));
        assert_close(&distribution(&program, &exact(Some(Method::Gates))), &expected, &program);
    }
}

#[test]
fn a_product_is_read_out_like_any_other_state() {
    let mut writer = Writer::new(8);
    let registers = [0, 3, 6].map(|at| writer.gates(12, &EVERY_GATE[..38], &[at, at + 1, at + 2]));
    let copies = (10..40).map(|q| format!("cx q[{}],q[{q}];", q % 2)).join("");
    let body = format!("{} {copies} ry(1) q[9]; x q[40]; x q[10];", registers.join(""));
    assert_readouts_agree(&measured(41, &body), Method::Gates);
    let some = [0, 2, 3, 9, 11, 40].map(|q| format!("measure q[{q}] -> c[{q}];")).join("");
    let partly = format!("qreg q[41]; creg c[41]; {body} {some}");
    assert_readouts_agree(&partly, Method::Gates);
    assert_gates_are_right(&partly);
}

/// With one shot for each outcome of the factors before it, a factor is drawn in another way.
#[test]
fn single_shots_of_a_product_are_fair() {
    const SHOTS: f64 = 20_000.0;
    let skewed = "h q[41]; ch q[41],q[42]; cx q[42],q[43]; ry(1) q[44];";
    let program = measured(45, &(on_each("h", 0..40) + &on_each("ry(2)", 40..41) + skewed));
    let options =
        Options { shots: SHOTS as u64, method: Some(Method::Gates), ..Options::default() };
    let counts = run(&program, &options).counts;
    for (qubit, chance) in
        [(0, 0.5), (39, 0.5), (40, 1_f64.sin().powi(2)), (43, 0.25), (44, 0.5_f64.sin().powi(2))]
    {
        let ones = counts.iter().filter(|(key, _)| key.as_bytes()[44 - qubit] == b'1');
        let ones = ones.map(|(_, count)| *count as f64).sum::<f64>();
        assert!((ones - SHOTS * chance).abs() < 5.0 * (SHOTS * chance).sqrt(), "{qubit}: {ones}");
    }
}

/// Each reset lies within the Toffolis on either side of it, as a transpiler leaves it.
#[test]
fn resets_of_clean_qubits_change_nothing() {
    let link = |q: usize| format!("ccx q[{}],q[{}],q[{q}];\n", q % 3, q - 1);
    let up = (7..46).map(|q| format!("reset q[{q}];\n{}", link(q))).join("");
    let down = (7..46).rev().map(|q| format!("{}reset q[{q}];\n", link(q))).join("");
    let body = format!("{}{up}z q[45];\n{down}{}", on_each("h", 0..7), on_each("h", 0..7));
    let expected = reference::distribution(&read(&measured(46, &body)));
    assert_close(&distribution(&measured(46, &spell_toffolis(&body)), &frugal()), &expected, &body);
}

#[test]
fn a_measurement_ends_the_entanglement_before_more_is_made() {
    let link =
        |a, b| format!("h q[{a}]; cx q[{a}],q[{b}]; measure q[{a}] -> c[{a}]; reset q[{a}];");
    let program = format!("qreg q[50]; creg c[50]; {}", along(50, link));
    let counts = run(&program, &Options { shots: 20, top: None, ..frugal() }).counts;
    assert_eq!(counts.len(), 20);
}

/// Moves the qubits of each two-qubit gate together along a line, and back afterwards.
fn routed(program: &str, swap: impl Fn(usize, usize) -> String) -> String {
    let route = |statement: &str| {
        let Some(pair) = statement.trim().strip_prefix("cx ") else {
            return format!("{statement};");
        };
        let index = |operand: &str| operand.trim_matches(['q', '[', ']']).parse::<usize>().unwrap();
        let (control, target) = pair.split(',').map(index).collect_tuple().unwrap();
        let steps = match control < target {
            true => (control..target - 1).map(|at| (at, at + 1)).collect_vec(),
            false => (target + 1..control).rev().map(|at| (at + 1, at)).collect_vec(),
        };
        let there = steps.iter().map(|&(a, b)| swap(a, b)).collect_vec();
        let moved = steps.last().map_or(control, |step| step.1);
        format!("{} cx q[{moved}],q[{target}]; {}", there.join(""), there.iter().rev().join(""))
    };
    program.split(';').map(route).join("")
}

#[test]
fn a_routers_swaps_change_nothing_however_they_are_spelt() {
    let in_cx = |a, b| format!("swap q[{a}],q[{b}];");
    let in_cz = |a, b| format!("sx q[{a}]; sx q[{b}]; cz q[{a}],q[{b}];").repeat(3);
    const KINDS: [Kind; 5] = [("u3", 3, 1), ("h", 0, 1), ("cx", 0, 2), ("cx", 0, 2), ("ccx", 0, 3)];
    for seed in 0..60 {
        let body = Writer::new(seed).gates(14, &KINDS, &[0, 1, 2, 4, 6]).replace("cx()", "cx");
        let expected = reference::distribution(&read(&measured(7, &body)));
        let body = spell_toffolis(&body);
        for routed in [routed(&body, in_cx), routed(&body, in_cz)] {
            assert_close(&distribution(&measured(7, &routed), &frugal()), &expected, &routed);
        }
    }
}

/// Runs of gates on one pair often hold a swap by chance, merged with other gates.
#[test]
fn runs_on_pairs_of_qubits_keep_their_meaning() {
    const KINDS: [Kind; 6] =
        [("cx", 0, 2), ("cx", 0, 2), ("cz", 0, 2), ("h", 0, 1), ("swap", 0, 2), ("cu3", 3, 2)];
    for seed in 0..100 {
        let mut writer = Writer::new(seed);
        let mut run = |at: usize| {
            let middle = if at == 5 { "measure q[1] -> c[6];" } else { "" };
            writer.gates(2, &KINDS, &[at % 4, (at + 1) % 4])
                + middle
                + &writer.gates(1, &[("u3", 3, 1)], &[at % 4])
        };
        let body = on_each("u3(1,2,3)", 0..4) + &(0..10).map(&mut run).join("");
        let program = measured(7, &body)
            .replace("q -> c", "q[0] -> c[0]; measure q[1] -> c[1]; measure q[3] -> c[3]");
        assert_right_in_little_memory(&program);
    }
}

/// The shots are divided among the values of the finished qubits before the last Hadamards.
#[test]
fn shots_that_are_divided_early_follow_the_exact_odds() {
    let mut writer = Writer::new(3);
    let copies = (14..40).map(|q| {
        writer.gate(&[("cx", 0, 2)], &[10, 11, 12, 13])
            + &format!("ccx q[{}],q[13],q[{q}];", 10 + q % 3)
    });
    let chain = along(14, |a, b| format!("cp(1) q[{a}],q[{b}];"));
    let body =
        on_each("ry(1)", 0..14) + &chain + &copies.collect::<String>() + &on_each("h", 8..14);
    let measures = [9, 11, 13, 14, 15].map(|q| format!("measure q[{q}] -> c[{q}];")).join("");
    let program = format!("qreg q[40]; creg c[16]; {body} {measures}");
    const SHOTS: f64 = 1e10;
    let options =
        Options { shots: SHOTS as u64, method: Some(Method::Gates), ..Options::default() };
    let counts: std::collections::BTreeMap<_, _> =
        run(&program, &options).counts.into_iter().collect();
    for (key, chance) in distribution(&program, &exact(Some(Method::Gates))) {
        let count = counts.get(&key).map_or(0.0, |&count| count as f64);
        assert!((count - SHOTS * chance).abs() <= 5.0 * (SHOTS * chance).sqrt() + 1.0, "{key}");
    }
}

/// Logic and branches on so many amplitudes that they take bit planes and several threads.
#[test]
fn a_large_sparse_state_is_undone_by_its_mirror_image() {
    const OWN_INVERSES: [Kind; 5] =
        [("x", 0, 1), ("cx", 0, 2), ("ccx", 0, 3), ("rccx", 0, 3), ("cz", 0, 2)];
    let (mut writer, all) = (Writer::new(2), (20..60).collect_vec());
    let copies = (40..60).map(|q| format!("cx q[{}],q[{q}];\n", q - 20)).join("");
    let there = on_each("h", 20..35)
        + &copies
        + &writer.gates(200, &OWN_INVERSES, &all)
        + "h q[21];\nch q[50],q[22];\n";
    let back = there.lines().rev().join("\n");
    // The condition keeps the two halves from being simplified together.
    let program = measured(60, &format!("{there} if(c==0) id q[0]; {back}"));
    for simd in simd_levels() {
        let found = distribution(&program, &Options { simd, ..exact(Some(Method::Gates)) });
        assert_close(&found, &Distribution::from([("0".repeat(60), 1.0)]), &program);
    }
    let counts = |threads| {
        let options = Options {
            threads: NonZeroUsize::new(threads),
            method: Some(Method::Gates),
            ..Options::default()
        };
        run(&measured(60, &there), &options).counts
    };
    assert_eq!(counts(1), counts(3));
}

#[test]
fn quantinuum_gates_mean_what_they_do_in_pytket() {
    for (theirs, standard) in [
        (
            "U1q(0.7,0) q[0]; U1q(0.4,pi/2) q[1]; Rz(1) q[0];",
            "rx(0.7) q[0]; ry(0.4) q[1]; rz(1) q[0];",
        ),
        ("ZZ q[0],q[1]; RZZ(0.3) q[0],q[1];", "cz q[0],q[1]; s q; rzz(0.3) q[0],q[1];"),
        ("Rxxyyzz(pi/2,pi/2,pi/2) q[0],q[1];", "swap q[0],q[1];"),
        ("cs q[0],q[1]; cs q[0],q[1]; csdg q[1],q[0];", "cp(pi/2) q[0],q[1];"),
    ] {
        let within =
            |gates| measured(2, &format!("u3(1,2,3) q[0]; u3(2,1,1) q[1]; {gates} u3(3,1,2) q;"));
        let found =
            distribution(&format!("include \"hqslib1.inc\"; {}", within(theirs)), &frugal());
        assert_close(&found, &reference::distribution(&read(&within(standard))), theirs);
    }
}

#[test]
fn a_search_on_few_of_many_qubits_needs_no_pass_over_the_candidates() {
    for width in [36, 60] {
        let (turn, marks) = (on_each("h", 0..width), "h q[2]; ccx q[0],q[1],q[2]; h q[2];");
        let (flip, ladder) = (
            on_each("x", 0..width),
            along(width - 1, |a, b| {
                format!(
                    "ccx q[{}],q[{b}],q[{}];",
                    if a == 0 { 0 } else { width + a - 1 },
                    width + a
                )
            }),
        );
        let unladder = ladder.split_inclusive(';').rev().join("");
        let core = format!("cz q[{}],q[{}];", 2 * width - 3, width - 1);
        let program = measured(
            2 * width - 2,
            &format!("{turn}{marks}{turn}{flip}{ladder}{core}{unladder}{flip}{turn}"),
        );
        // One iteration takes a share of 1/8 to 25/32.
        let outcome = run(&program, &Options { shots: 4000, ..Options::default() });
        let hits = outcome.counts.iter().filter(|(key, _)| key.ends_with("111"));
        assert_eq!(outcome.method, Method::Gates);
        assert!(hits.map(|(_, count)| count).sum::<u64>().abs_diff(3125) < 130);
    }
}

/// A full register of 16 qubits takes a mebibyte, and its ancillas must add little to that.
#[test]
fn ancillas_that_are_cleared_never_take_room_in_a_full_state() {
    let chain = on_each("ry(1)", 0..16) + &along(16, |a, b| format!("cx q[{a}],q[{b}];"));
    let copies = (0..14).map(|at| format!("cx q[{}],q[{}];", at * 5 % 16, 16 + at)).join("");
    let turns = |first: fn(usize) -> usize| {
        (0..14).map(move |at| format!("cu1(0.5) q[{}],q[{}];", first(at), (at * 5 + 3) % 16))
    };
    let [direct, copied]: [fn(usize) -> usize; 2] = [|at| at * 5 % 16, |at| 16 + at];
    let program = |middle: String| measured(30, &format!("{chain}{middle}{}", on_each("h", 0..16)));
    let probes = [0, 0x1234, 0xbeef].map(|outcome| format!("{outcome:030b}")).into();
    let options = Options { probes, max_memory: 6 << 20, ..Options::default() };
    let [expected, found] =
        [turns(direct).join(""), format!("{copies}{}{copies}", turns(copied).join(""))]
            .map(|middle| run(&program(middle), &options).probed);
    for (expected, found) in expected.into_iter().zip(found) {
        assert!((found / expected - 1.0).abs() < 1e-6, "{found}, not {expected}");
    }
}

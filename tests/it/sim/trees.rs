//! The `folded` method on preparations that are entangled and leave garbage.

use std::num::NonZeroUsize;

use itertools::Itertools;
use qcage::Error;
use rand::prelude::*;

use super::random::*;
use super::*;

const COINS: usize = 7;
const WIDTH: usize = 2 * COINS + 6;

/// An amplitude amplification with coins on the first qubits, garbage on the next six, and the
/// ancillas of its core on the rest. Each line is one gate.
#[derive(Clone)]
struct Amplification {
    prepare: String,
    oracle: String,
    core: String,
    iterations: usize,
}

/// The lines in reverse, with their angles negated.
fn mirror(gates: &str) -> String {
    let negate = |line: &str| line.replace("(", "(-").replace("--", "").replace("(-)", "()") + "\n";
    gates.lines().rev().map(negate).collect()
}

/// A phase where the first `count` qubits are 0, with ancillas from `spare` on.
fn zero_test(count: usize, spare: usize, phase: &str) -> String {
    let so_far = |q| if q == 1 { 0 } else { spare + q - 2 };
    let ands =
        (1..count - 1).map(|q| format!("rccx q[{}],q[{q}],q[{}];\n", so_far(q), so_far(q + 1)));
    let compute = on_each("x", 0..count) + &ands.collect::<String>();
    format!("{compute}{phase} q[{}],q[{}];\n{}", so_far(count - 1), count - 1, mirror(&compute))
}

impl Amplification {
    fn new(seed: u64) -> Self {
        const LOGIC: [Kind; 4] = [("x", 0, 1), ("cx", 0, 2), ("ccx", 0, 3), ("rccx", 0, 3)];
        let (mut writer, mut prepare) = (Writer::new(seed), "h q[0];\n".to_owned());
        let garbage = (COINS..COINS + 6).collect_vec();
        for coin in 1..COINS {
            let [a, b] = [0, 1].map(|offset| garbage[(coin + offset) % 6]);
            prepare += &format!("cx q[{}],q[{a}];\n", coin - 1);
            prepare += &writer.gates(4, &LOGIC, &garbage);
            let around =
                |flip| format!("ry(pi/4) q[{coin}];\n{flip},q[{coin}];\nry(-pi/4) q[{coin}];\n");
            prepare += &match writer.0.random_range(0..5) {
                0 => format!("ch q[{a}],q[{coin}];\ncx q[{b}],q[{coin}];\n"),
                1 => format!("cx q[{b}],q[{coin}];\nry(0.7) q[{coin}];\n"),
                2 => around(format!("cx q[{a}]")),
                3 => around(format!("ccx q[{a}],q[{b}]")),
                _ => {
                    around(format!("rccx q[{a}],q[{b}]"))
                        + &format!("rccx q[{b}],q[{a}],q[{coin}];\n")
                }
            };
        }
        prepare += &format!("ccx q[{}],q[{}],q[{}];\n", COINS - 1, garbage[0], garbage[1]);
        let compute = writer.gates(8, &LOGIC, &(0..COINS + 6).collect_vec());
        let phase = if seed.is_multiple_of(2) { "cz" } else { "cu1(2.2)" };
        Self {
            prepare,
            oracle: format!("{compute}{phase} q[0],q[{}];\n{}", garbage[1], mirror(&compute)),
            core: zero_test(COINS, COINS + 6, phase),
            iterations: 1 + seed as usize % 3,
        }
    }

    fn gates(&self) -> String {
        let iteration =
            [&self.oracle, &mirror(&self.prepare), &self.core, &self.prepare].iter().join("");
        self.prepare.clone() + &iteration.repeat(self.iterations)
    }

    fn measuring(&self, count: usize) -> String {
        let measures = (0..count).map(|q| format!("measure q[{q}] -> c[{q}];\n")).join("");
        format!("qreg q[{WIDTH}]; creg c[{count}];\n{}{measures}", self.gates())
    }
}

#[track_caller]
fn assert_runs_as(method: Method, program: &str) {
    let outcome = run(program, &exact(None));
    assert_eq!(outcome.method, method, "{program}");
    let expected = reference::distribution(&read(program));
    assert_close(&outcome.probabilities.into_iter().collect(), &expected, program);
}

#[test]
fn trees_fold_however_their_coins_are_spelt() {
    for seed in 0..30 {
        let search = Amplification::new(seed);
        assert_runs_as(Method::Folded, &search.measuring([3, COINS, WIDTH][seed as usize % 3]));
    }
}

#[test]
fn a_tree_may_kick_its_phase_back() {
    let last = WIDTH - 1;
    let search =
        Amplification { oracle: format!("ccx q[0],q[8],q[{last}];\n"), ..Amplification::new(4) };
    let opening = format!("creg c[3];\nx q[{last}]; h q[{last}];");
    assert_runs_as(Method::Folded, &search.measuring(3).replace("creg c[3];", &opening));
}

#[test]
fn what_is_not_quite_a_tree_search_runs_gate_by_gate() {
    for right in (0..4).map(Amplification::new) {
        let with_prepare = |start: &str, end: &str| Amplification {
            prepare: format!("{start}{}{end}", right.prepare),
            ..right.clone()
        };
        let wrong = [
            // Two paths meet.
            with_prepare("", "ry(0.4) q[0];\n"),
            // Undoing the preparation leaves an ancilla set, which the core does not test.
            with_prepare("cx q[6],q[9];\n", "").with_coin_on_6(),
            Amplification { core: zero_test(COINS - 1, COINS + 6, "cz"), ..right.clone() }
                .with_coin_on_6(),
            Amplification { oracle: right.oracle.clone() + "cx q[0],q[19];\n", ..right.clone() },
        ];
        wrong.iter().for_each(|search| assert_runs_as(Method::Gates, &search.measuring(COINS)));
    }
}

impl Amplification {
    /// Makes sure that qubit 6 is turned on every leaf, by a coin that stands in for its own.
    fn with_coin_on_6(self) -> Self {
        let is_own = |line: &&str| line.ends_with("q[6];");
        let others = self.prepare.lines().filter(|line| !is_own(line)).join("\n");
        Self { prepare: others + "\nh q[6];\n", ..self }
    }
}

#[test]
fn shots_follow_the_distribution_on_any_number_of_threads() {
    for seed in 0..4 {
        let program = Amplification::new(seed).measuring([3, COINS][seed as usize % 2]);
        super::readout::assert_readouts_agree(&program, Method::Folded);
    }
    let on = |threads| {
        run(&blind_tree(16), &Options { threads: NonZeroUsize::new(threads), ..Options::default() })
    };
    assert_eq!(on(1).method, Method::Folded);
    assert_eq!(on(1), on(3));
}

/// One iteration of a search over all values of some bits, whose preparation joins them all.
fn blind_tree(bits: usize) -> String {
    let parity = (0..bits).map(|q| format!("h q[{q}];\ncx q[{q}],q[{bits}];\n")).join("");
    let [oracle, core] = [9, bits].map(|count| zero_test(count, bits + 1, "cz"));
    measured(2 * bits, &[&parity, &oracle, &mirror(&parity), &core, &parity].iter().join(""))
}

#[test]
fn a_tree_that_is_too_large_is_refused_before_it_is_run() {
    let error = refusal(&blind_tree(60), &Options::default());
    assert!(matches!(&error, Error::Limit(message) if message.contains("basis states")), "{error}");
}

//! Seeded random programs, on one register `q`.

use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

/// A gate's name, and its numbers of angles and qubits.
pub type Kind = (&'static str, usize, usize);

#[rustfmt::skip]
pub const EVERY_GATE: [Kind; 42] = [
    ("u3", 3, 1), ("u2", 2, 1), ("u1", 1, 1), ("u0", 1, 1), ("u", 3, 1), ("p", 1, 1), ("id", 0, 1),
    ("x", 0, 1), ("y", 0, 1), ("z", 0, 1), ("h", 0, 1), ("s", 0, 1), ("sdg", 0, 1), ("t", 0, 1),
    ("tdg", 0, 1), ("sx", 0, 1), ("sxdg", 0, 1), ("rx", 1, 1), ("ry", 1, 1), ("rz", 1, 1),
    ("cx", 0, 2), ("cy", 0, 2), ("cz", 0, 2), ("ch", 0, 2), ("swap", 0, 2), ("crx", 1, 2),
    ("cry", 1, 2), ("crz", 1, 2), ("cu1", 1, 2), ("cp", 1, 2), ("cu3", 3, 2), ("csx", 0, 2),
    ("cu", 4, 2), ("rxx", 1, 2), ("rzz", 1, 2), ("ccx", 0, 3), ("cswap", 0, 3), ("rccx", 0, 3),
    ("rc3x", 0, 4), ("c3x", 0, 4), ("c3sqrtx", 0, 4), ("c4x", 0, 5),
];

#[rustfmt::skip]
pub const LOGIC: [Kind; 10] = [
    ("x", 0, 1), ("cx", 0, 2), ("cx", 0, 2), ("ccx", 0, 3), ("rccx", 0, 3), ("c3x", 0, 4),
    ("t", 0, 1), ("cz", 0, 2), ("cu1", 1, 2), ("y", 0, 1),
];

pub const CLIFFORD_AND_T: [Kind; 7] = [
    ("h", 0, 1),
    ("t", 0, 1),
    ("tdg", 0, 1),
    ("x", 0, 1),
    ("cx", 0, 2),
    ("cz", 0, 2),
    ("rccx", 0, 3),
];

pub struct Writer(pub ChaCha8Rng);

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn angle(&mut self) -> String {
        match self.0.random_bool(0.5) {
            true => format!("{}*pi/4", self.0.random_range(-8..=8)),
            false => self.0.random_range(-7.0..7.0_f64).to_string(),
        }
    }

    pub fn gate(&mut self, kinds: &[Kind], qubits: &[usize]) -> String {
        let &(name, angles, width) = kinds.choose(&mut self.0).unwrap();
        let angles = (0..angles).map(|_| self.angle()).join(",");
        let mut qubits = qubits.to_vec();
        qubits.shuffle(&mut self.0);
        format!(
            "{name}({angles}) {};\n",
            qubits[..width].iter().map(|q| format!("q[{q}]")).join(",")
        )
    }

    pub fn gates(&mut self, count: usize, kinds: &[Kind], qubits: &[usize]) -> String {
        (0..count).map(|_| self.gate(kinds, qubits)).collect()
    }
}

/// Declares `q`, runs the body and measures everything.
pub fn measured(width: usize, body: &str) -> String {
    format!("qreg q[{width}]; creg c[{width}];\n{body}measure q -> c;\n")
}

pub fn on_each(gate: &str, qubits: impl IntoIterator<Item = usize>) -> String {
    qubits.into_iter().map(|qubit| format!("{gate} q[{qubit}];\n")).collect()
}

/// Spells each `ccx` in H, T and CX, as Qiskit does.
pub fn spell_toffolis(program: &str) -> String {
    let spell = |line: &str| match line.strip_prefix("ccx") {
        None => format!("{line}\n"),
        Some(rest) => {
            let (a, b, c) =
                rest.trim_matches(['(', ')', ' ', ';']).split(',').collect_tuple().unwrap();
            format!(
                "h {c}; cx {b},{c}; tdg {c}; cx {a},{c}; t {c}; cx {b},{c}; tdg {c}; cx {a},{c}; t {b};
                 t {c}; cx {a},{b}; h {c}; t {a}; tdg {b}; cx {a},{b};\n"
            )
        }
    };
    program.lines().map(spell).collect()
}

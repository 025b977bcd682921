//! The gates that a program need not define.

use crate::circuit::{Angle, Gate, Qubit};

pub type Build = fn(&[Angle], &[Qubit]) -> Gate;

/// A gate that is one gate of the IR: its name, its numbers of angles and qubits, and that gate.
pub type Primitive = (&'static str, usize, usize, Build);

/// The gate of the language itself, with Qiskit's matrix in both versions. The specifications each
/// give it, and `u3`, another global phase. Qiskit keeps to neither, also under `ctrl @`.
pub const U: Primitive = ("U", 3, 1, u3);

/// A gate of the language in OpenQASM 2, and of its library in 3.
pub const CX: Primitive = ("CX", 0, 2, |_, q| Gate::Cx(q[0], q[1]));

/// What `stdgates.inc` has beyond `qelib1.inc`.
pub const VERSION_3_PRIMITIVES: [Primitive; 3] = [
    CX,
    ("phase", 1, 1, |a, q| Gate::Phase(a[0], q[0])),
    ("cphase", 1, 2, |a, q| Gate::CPhase(a[0], q[0], q[1])),
];

/// `qelib1.inc` is these and [`COMPOSITES`].
pub const PRIMITIVES: [Primitive; 26] = [
    ("u3", 3, 1, u3),
    ("u", 3, 1, u3),
    ("u2", 2, 1, |a, q| u3(&[Angle::pi(1, 2), a[0], a[1]], q)),
    ("u1", 1, 1, |a, q| Gate::Phase(a[0], q[0])),
    ("p", 1, 1, |a, q| Gate::Phase(a[0], q[0])),
    ("u0", 1, 1, |_, q| Gate::Phase(Angle::ZERO, q[0])),
    ("id", 0, 1, |_, q| Gate::Phase(Angle::ZERO, q[0])),
    ("x", 0, 1, |_, q| Gate::X(q[0])),
    ("y", 0, 1, |_, q| Gate::Y(q[0])),
    ("z", 0, 1, |_, q| Gate::Z(q[0])),
    ("h", 0, 1, |_, q| Gate::H(q[0])),
    ("s", 0, 1, |_, q| Gate::Phase(Angle::pi(1, 2), q[0])),
    ("sdg", 0, 1, |_, q| Gate::Phase(Angle::pi(-1, 2), q[0])),
    ("t", 0, 1, |_, q| Gate::Phase(Angle::pi(1, 4), q[0])),
    ("tdg", 0, 1, |_, q| Gate::Phase(Angle::pi(-1, 4), q[0])),
    ("sx", 0, 1, |_, q| Gate::Rx(Angle::pi(1, 2), q[0])),
    ("sxdg", 0, 1, |_, q| Gate::Rx(Angle::pi(-1, 2), q[0])),
    ("rx", 1, 1, |a, q| Gate::Rx(a[0], q[0])),
    ("ry", 1, 1, |a, q| Gate::Ry(a[0], q[0])),
    ("rz", 1, 1, |a, q| Gate::Rz(a[0], q[0])),
    ("cx", 0, 2, |_, q| Gate::Cx(q[0], q[1])),
    ("cz", 0, 2, |_, q| Gate::Cz(q[0], q[1])),
    ("cu1", 1, 2, |a, q| Gate::CPhase(a[0], q[0], q[1])),
    ("cp", 1, 2, |a, q| Gate::CPhase(a[0], q[0], q[1])),
    ("ccx", 0, 3, |_, q| Gate::Ccx(q[0], q[1], q[2])),
    ("rccx", 0, 3, |_, q| Gate::Rccx(q[0], q[1], q[2])),
];

pub const COMPOSITES: &str = include_str!("standard.inc");

/// What `hqslib1.inc` adds to the standard gates.
pub const QUANTINUUM: &str = include_str!("quantinuum.inc");

/// Qiskit declares its wait as an opaque gate. Without noise it does nothing.
pub const DELAY: Primitive = ("delay", 1, 1, |_, q| Gate::Phase(Angle::ZERO, q[0]));

/// The gates that Qiskit added to `qelib1.inc`. Older programs define their own, which then count.
const EXTENSIONS: [&str; 19] = [
    "u0", "u", "p", "sx", "sxdg", "swap", "cswap", "crx", "cry", "cp", "csx", "cu", "rxx", "rzz",
    "rccx", "rc3x", "c3x", "c3sqrtx", "c4x",
];

fn u3(angles: &[Angle], qubits: &[Qubit]) -> Gate {
    Gate::U(Box::new([angles[0], angles[1], angles[2]]), qubits[0])
}

/// The global phase by which a primitive differs from its gate of the IR.
pub fn global_phase(name: &str) -> Option<Angle> {
    match name {
        "sx" => Some(Angle::pi(1, 4)),
        "sxdg" => Some(Angle::pi(-1, 4)),
        _ => None,
    }
}

/// Whether the specification's `qelib1.inc` has a gate of this name.
pub fn is_original(name: &str) -> bool {
    !EXTENSIONS.contains(&name) && names().any(|known| known == name)
}

/// The name of every gate in `qelib1.inc`.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    let composites = COMPOSITES.lines().filter_map(|line| line.strip_prefix("gate "));
    let composites = composites.filter_map(|signature| signature.split([' ', '(']).next());
    PRIMITIVES.iter().map(|&(name, ..)| name).chain(composites)
}

mod includes;
mod mistakes;
mod reading;
mod resources;
mod version3;
mod writing;

use qcage::circuit::Circuit;
use qcage::{Result, Source, qasm};

/// The first line of every program here, so a test's own text starts on line 2.
const START: &str = "OPENQASM 2.0; include \"qelib1.inc\"; qreg q[3]; creg c[3];\n";

fn read_whole(text: &str) -> Result<Circuit> {
    qasm::read(&Source::new("test.qasm", text), None, &qcage::Unwatched)
}

fn try_read(statements: &str) -> Result<Circuit> {
    read_whole(&format!("{START}{statements}"))
}

#[track_caller]
fn read(statements: &str) -> Circuit {
    try_read(statements).unwrap_or_else(|error| panic!("{error}"))
}

/// One statement of each kind, with spaces between its tokens.
const STATEMENTS: [&str; 11] = [
    "include \"qelib1.inc\" ;",
    "qreg r [ 2 ] ;",
    "creg d [ 2 ] ;",
    "gate g ( s , t ) a , b { rz ( s * t ) a ; barrier a ; CX a , b ; }",
    "opaque o ( s ) a , b ;",
    "U ( - pi / 2 , sin ( 1.5 ) , 2 ^ ( 1 + 1 ) ) q [ 0 ] ;",
    "cx q [ 0 ] , q [ 1 ] ;",
    "measure q [ 0 ] -> c [ 1 ] ;",
    "reset q ;",
    "barrier q [ 0 ] , q ;",
    "if ( c == 1 ) x q [ 2 ] ;",
];

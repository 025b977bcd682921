//! The names of the gates that a program can call.

use rustc_hash::FxHashMap;

use super::expand::GateId;
use super::fault::{Cause, quote};
use crate::qasm::{Version, standard};

#[derive(Default)]
pub struct Scope {
    pub version: Version,
    /// The gates of the language and of the program, which hide included ones.
    pub own: FxHashMap<String, GateId>,
    /// The gates of the built-in libraries that the program has included.
    pub included: FxHashMap<String, GateId>,
}

impl Scope {
    pub fn find(&self, name: &str) -> Option<GateId> {
        self.own.get(name).or_else(|| self.included.get(name)).copied()
    }

    /// Whether `qelib1.inc` has taken this name for good. In OpenQASM 3, Qiskit defines some of those.
    pub fn is_reserved(&self, name: &str) -> bool {
        self.version == Version::Two
            && self.included.contains_key(name)
            && standard::is_original(name)
    }

    pub fn undefined(&self, name: &str) -> Cause {
        let help = if self.included.is_empty() {
            match self.version {
                Version::Two => "the standard gates need `include \"qelib1.inc\";`",
                Version::Three => "the standard gates need `include \"stdgates.inc\";`",
            }
        } else if self.included.contains_key(&name.to_ascii_lowercase()) {
            "the standard gates are written in lower case"
        } else {
            "define it with `gate` before its first use"
        };
        Cause::Mistake(format!("the gate {} is not defined", quote(name)), Some(help))
    }
}

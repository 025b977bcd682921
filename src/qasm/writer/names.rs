//! Names that mean the same to every reader.

use std::iter::once;

use rustc_hash::FxHashSet;

use crate::qasm::standard;

/// The keywords and functions of OpenQASM 2 and 3, and the gates that only 3 has.
const KEYWORDS: &str = "acos angle array asin atan barrier bit bool box break cal case complex \
    const continue cos creg ctrl def default defcal defcalgrammar delay duration durationof else \
    end euler exp extern false float for gate gphase if im in include input int inv let ln measure \
    mutable negctrl opaque output pi pow pragma qreg qubit readonly reset return sin sqrt stretch \
    switch tan tau true uint void while arccos arcsin arctan log phase cphase";

/// Qiskit makes each classical register an attribute of a result, which has these already.
const RESULT_ATTRIBUTES: [&str; 7] = ["q", "shape", "size", "ndim", "items", "keys", "values"];

/// Gives out distinct names, each as near to the one asked for as is portable.
#[derive(Default)]
pub struct Names {
    taken: FxHashSet<String>,
}

impl Names {
    /// Qiskit ignores the body of a gate whose name it knows, and it knows none that starts `g_`.
    pub fn gate(&mut self, wanted: &str) -> String {
        self.claim(&format!("g_{}", wanted.strip_prefix("g_").unwrap_or(wanted)))
    }

    pub fn quantum_register(&mut self, wanted: &str) -> String {
        let is_portable = wanted.starts_with(|c: char| c.is_ascii_lowercase())
            && !KEYWORDS.split(' ').chain(standard::names()).any(|word| word == wanted);
        if is_portable { self.claim(wanted) } else { self.claim(&format!("r_{wanted}")) }
    }

    pub fn classical_register(&mut self, wanted: &str) -> String {
        if RESULT_ATTRIBUTES.contains(&wanted) {
            self.claim(&format!("r_{wanted}"))
        } else {
            self.quantum_register(wanted)
        }
    }

    fn claim(&mut self, wanted: &str) -> String {
        let stem = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let numbered = (self.taken.len()..).map(|number| format!("{stem}_{number}"));
        let mut candidates = once(stem.clone()).chain(numbered);
        candidates.find(|name| self.taken.insert(name.clone())).expect("numbers do not run out")
    }
}

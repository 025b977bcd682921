//! Gates that should apply one phase to some basis states, as flips and phases where that can be.

use itertools::Itertools;

use super::rewrite::rewrite;
use super::{Attempt, Failure, Hints, ProofMethod, lower};
use crate::Watch;
use crate::analysis::ops::{Op, Turn};
use crate::circuit::Gate;

/// The most ops whose rewriting is held in memory.
const MAX_REWRITTEN: usize = 1 << 19;

/// Ops on `width` qubits, which are at most `error` from the gates that they came from.
pub struct Marker {
    pub ops: Vec<Op>,
    pub width: usize,
    pub error: f64,
}

pub struct MarkerFacts {
    pub method: ProofMethod,
    /// Relative to the other candidates, and `None` if all or none are marked.
    pub phase: Option<Turn>,
    pub error: f64,
}

impl Marker {
    /// The gates as they stand, without a rewriting that would add to their rounding.
    pub fn plain(gates: Vec<Gate>, width: usize) -> Self {
        let (ops, error) = lower::lower(&lower::tidy(gates));
        Self { ops, width, error }
    }

    pub fn new(
        gates: Vec<Gate>,
        width: usize,
        hints: &dyn Hints,
        watch: &dyn Watch,
    ) -> Attempt<Self> {
        let gates = lower::tidy(gates);
        let (ops, error) = lower::lower(&gates);
        let branches = |ops: &[Op]| ops.iter().filter(|op| op.is_branch()).count();
        if branches(&ops) > 0 && ops.len() <= MAX_REWRITTEN {
            let singly = gates.chunks(1).flat_map(|gate| lower::lower(gate).0).collect_vec();
            match rewrite(&singly, hints.windows(&singly, width), width, watch) {
                Ok((fewer, more)) if branches(&fewer) < branches(&ops) => {
                    return Ok(Self { ops: fewer, width, error: error + more });
                }
                Err(Failure::Interrupted) => return Err(Failure::Interrupted),
                Ok(_) | Err(Failure::Undecided(_) | Failure::Refuted(_)) => {}
            }
        }
        Ok(Self { ops, width, error })
    }
}

//! Fits the oracle and the diffuser into one number of qubits.

use super::Level;
use super::conjunction::{self, Conjunction};
use super::script::Script;
use crate::{Error, Result};

pub struct Fitted {
    pub oracle: Conjunction,
    pub diffuser: Conjunction,
    pub width: usize,
}

/// Takes the first of `oracles` that fits.
pub fn fit(
    oracles: impl Iterator<Item = Script>,
    diffuser: &Script,
    level: Level,
    max_qubits: Option<usize>,
) -> Result<Fitted> {
    let budget = max_qubits.unwrap_or(usize::MAX);
    let (floor, mut least) = (conjunction::least_width(diffuser), usize::MAX);
    for oracle in oracles {
        if level == Level::Textbook {
            let [oracle, diffuser] = [&oracle, diffuser].map(conjunction::textbook);
            let width = oracle.script.width().max(diffuser.script.width());
            if width <= budget {
                return Ok(Fitted { oracle, diffuser, width });
            }
        }
        let width = conjunction::least_width(&oracle).max(floor);
        if width <= budget {
            let [oracle, diffuser] =
                [&oracle, diffuser].map(|script| conjunction::narrow(script, width));
            return Ok(Fitted { oracle, diffuser, width });
        }
        least = least.min(width);
    }
    Err(Error::Limit(format!(
        "the circuit does not fit in {budget} qubits; the narrowest that qcage can build has \
         {least}, with `--max-qubits {least}`"
    )))
}

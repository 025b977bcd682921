//! Fits the oracle and the diffuser into one number of qubits.

use super::conjunction::{self, Conjunction};
use super::garbage::skip_last_uncomputes;
use super::oracles::Oracles;
use super::script::Script;
use super::{Level, Options};
use crate::{Error, Result};

pub struct Fitted {
    pub oracle: Conjunction,
    pub diffuser: Conjunction,
    pub width: usize,
    /// The oracle before its requirements were joined.
    pub conditions: Script,
}

pub fn fit(oracles: &Oracles, diffuser: &Script, options: &Options) -> Result<Fitted> {
    let budget = options.max_qubits.unwrap_or(usize::MAX);
    let top = oracles.rung(oracles.top())?;
    if options.level == Level::Textbook {
        let [oracle, diffuser] = [&top, diffuser].map(conjunction::textbook);
        let width = oracle.script.width().max(diffuser.script.width());
        if width <= budget {
            return Ok(Fitted { oracle, diffuser, width, conditions: top });
        }
    }

    let floor = conjunction::least_width(diffuser);
    let measure = |oracle: Script| (conjunction::least_width(&oracle).max(floor), oracle);
    let (width, conditions) = match measure(top) {
        top if top.0 <= budget => top,
        (top_width, _) => {
            match highest_that_fits(oracles.top(), budget, |at| oracles.rung(at).map(measure))? {
                (least, _) if least > budget => {
                    let least = least.min(top_width);
                    return Err(Error::TooFewQubits { allowed: budget, least });
                }
                fitting => fitting,
            }
        }
    };
    let [mut oracle, diffuser] =
        [&conditions, diffuser].map(|script| conjunction::narrow(script, width));
    if options.level == Level::Optimised {
        skip_last_uncomputes(&mut oracle.script, width);
    }
    Ok(Fitted { oracle, diffuser, width, conditions })
}

/// Bisects the rungs below `too_wide`. If none fits, it gives the lowest.
fn highest_that_fits(
    mut too_wide: usize,
    budget: usize,
    build: impl Fn(usize) -> Result<(usize, Script)>,
) -> Result<(usize, Script)> {
    let (mut fits, mut best) = (1, build(1)?);
    while best.0 <= budget && fits + 1 < too_wide {
        let rung = usize::midpoint(fits, too_wide);
        match build(rung)? {
            built if built.0 <= budget => (fits, best) = (rung, built),
            _ => too_wide = rung,
        }
    }
    Ok(best)
}

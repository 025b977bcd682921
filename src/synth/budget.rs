//! Fits the oracle and the diffuser into one number of qubits.

use super::conjunction::{self, Conjunction};
use super::garbage::skip_last_uncomputes;
use super::marks::Oracles;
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
    let direct = oracles.direct()?;
    if options.level == Level::Textbook {
        let [oracle, diffuser] = [&direct, diffuser].map(conjunction::textbook);
        let width = oracle.script.width().max(diffuser.script.width());
        if width <= budget {
            return Ok(Fitted { oracle, diffuser, width, conditions: direct });
        }
    }

    let floor = conjunction::least_width(diffuser);
    let measure = |oracle: Script| (conjunction::least_width(&oracle).max(floor), oracle);
    let (width, conditions) = match measure(direct) {
        direct if direct.0 <= budget => direct,
        (direct_width, _) => {
            let thrifty = |window| oracles.thrifty(window).map(measure);
            match widest_that_fits(oracles.widest_window(), budget, thrifty)? {
                (least, _) if least > budget => {
                    let least = least.min(direct_width);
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

/// Bisects the windows up to `widest`. If none fits, it gives the smallest.
fn widest_that_fits(
    widest: usize,
    budget: usize,
    build: impl Fn(usize) -> Result<(usize, Script)>,
) -> Result<(usize, Script)> {
    let mut best = build(1)?;
    if best.0 > budget {
        return Ok(best);
    }
    let (mut fits, mut too_wide) = (1, widest + 1);
    while fits + 1 < too_wide {
        let window = usize::midpoint(fits, too_wide);
        match build(window)? {
            built if built.0 <= budget => (fits, best) = (window, built),
            _ => too_wide = window,
        }
    }
    Ok(best)
}

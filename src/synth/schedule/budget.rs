//! Fits a search into the qubits allowed.

use super::ands;
use super::conjunction::{self, Conjunction};
use super::garbage::skip_last_uncomputes;
use crate::synth::script::{Script, Stage, Wire};
use crate::synth::{Level, Options, Toffoli};
use crate::{Error, Result};

/// What a script may spend. Each encoding has its own units, and less never takes more wires.
#[derive(Clone, Copy)]
pub struct AncillaBudget {
    /// On the work at hand.
    pub scratch: usize,
    /// On results that stay for later, so that they need not be computed again or uncomputed.
    pub kept: usize,
}

impl AncillaBudget {
    pub const UNLIMITED: Self = Self { scratch: usize::MAX, kept: usize::MAX };
}

/// Scripts that do the same job, and trade gates for wires.
pub trait Scripts {
    /// Up to this many qubits are spent to save gates, even if the script could do with fewer.
    fn free_width(&self) -> usize;

    /// The script to use if it fits, and a budget that it does not exceed.
    fn widest(&self) -> Result<(Script, AncillaBudget)>;

    fn within(&self, budget: AncillaBudget) -> Result<Script>;

    /// What marks the zero state, in a search with that script.
    fn reflection(&self, script: &Script) -> Script;
}

pub struct FittedSearch {
    pub oracle: Conjunction,
    pub reflection: Conjunction,
    pub width: usize,
    /// The oracle before its requirements were joined.
    pub conditions: Script,
}

/// Requires some of the search wires to hold 0.
pub fn zero_test(inputs: usize, wires: impl Iterator<Item = Wire>) -> Script {
    let mut script = Script::new(inputs, Stage::Diffuser);
    for wire in wires {
        script.not(wire);
        script.require(wire);
    }
    script
}

/// The fewest qubits that a search with this script takes.
pub fn least_width(scripts: &impl Scripts, script: &Script) -> usize {
    conjunction::least_width(script).max(conjunction::least_width(&scripts.reflection(script)))
}

pub fn fit(scripts: &impl Scripts, options: &Options) -> Result<FittedSearch> {
    let allowed = options.max_qubits.unwrap_or(usize::MAX);
    let (widest, ceiling) = scripts.widest()?;
    if options.level == Level::Textbook && !options.keeps_ands() {
        let [oracle, reflection] =
            [&widest, &scripts.reflection(&widest)].map(conjunction::textbook);
        let width = oracle.script.width().max(reflection.script.width());
        if width <= allowed {
            return Ok(FittedSearch { oracle, reflection, width, conditions: widest });
        }
    }

    let conditions = match least_width(scripts, &widest) {
        width if width <= allowed => widest,
        width => narrowed(scripts, ceiling, allowed, width)?,
    };
    let least = least_width(scripts, &conditions);
    let zero_test = scripts.reflection(&conditions);
    let needs_spare = options.toffoli() == Toffoli::Measured && zero_test.has_requirement();
    let kept = |script| options.keeps_ands().then(|| ands::keep(script, needs_spare, options))?;
    let (oracle, width) = match kept(&conditions) {
        Some(oracle) => {
            let width = oracle.width().max(conjunction::least_width(&zero_test));
            (oracle, width)
        }
        None => {
            let mut oracle = conjunction::narrow(&conditions, least);
            if options.level == Level::Optimised {
                let room = least.max(scripts.free_width()).min(allowed);
                skip_last_uncomputes(&mut oracle.script, room);
            }
            let width = least.max(oracle.width());
            (oracle, width)
        }
    };
    let reflection = kept(&zero_test).unwrap_or_else(|| conjunction::narrow(&zero_test, width));
    Ok(FittedSearch { width: width.max(reflection.width()), oracle, reflection, conditions })
}

/// Scratch comes first, since going without it costs most. What is left goes to keeping results.
fn narrowed(
    scripts: &impl Scripts,
    ceiling: AncillaBudget,
    allowed: usize,
    widest: usize,
) -> Result<Script> {
    let fitting = |scratch, kept| {
        let script = scripts.within(AncillaBudget { scratch, kept })?;
        Ok((least_width(scripts, &script) <= allowed).then_some(script))
    };
    let (scratch, script) = match fitting(ceiling.scratch, 0)? {
        Some(script) => (ceiling.scratch, script),
        None => {
            let narrowest = scripts.within(AncillaBudget { scratch: 0, kept: 0 })?;
            let least = least_width(scripts, &narrowest).min(widest);
            if least > allowed {
                return Err(Error::TooFewQubits { allowed, least });
            }
            largest_that_fits(narrowest, ceiling.scratch, |scratch| fitting(scratch, 0))?
        }
    };
    Ok(largest_that_fits(script, ceiling.kept, |kept| fitting(scratch, kept))?.1)
}

/// Bisects the amounts below `too_much`, given the script for an amount of 0.
fn largest_that_fits(
    least: Script,
    mut too_much: usize,
    fitting: impl Fn(usize) -> Result<Option<Script>>,
) -> Result<(usize, Script)> {
    let mut best = (0, least);
    while best.0 + 1 < too_much {
        let amount = usize::midpoint(best.0, too_much);
        match fitting(amount)? {
            Some(script) => best = (amount, script),
            None => too_much = amount,
        }
    }
    Ok(best)
}

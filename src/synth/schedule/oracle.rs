//! The scripts of an oracle over an even start, from the widest to the narrowest.

use itertools::Itertools;

use super::budget::{AncillaBudget, Scripts, zero_test};
use super::check::Check;
use super::garbage::remove_dead_gates;
use super::local::{Garbage, LocalChecks, require_each};
use super::sweep::Sweep;
use crate::synth::Level;
use crate::synth::network::Network;
use crate::synth::script::{Script, Stage, Wire};
use crate::synth::space::Space;
use crate::{Result, Watch};

/// Checks that together accept exactly the solutions, in the order in which they are made.
#[derive(Default)]
pub struct Checks {
    /// That each register names an option, which every lookup takes for granted.
    pub ranges: Vec<Check>,
    /// Those that are computed one at a time.
    pub local: Vec<Check>,
    /// Those that share their lookups.
    pub swept: Vec<Check>,
}

/// A budget's `kept` is the allowance of the local checks, and its `scratch` the sweep's window.
/// With less than the most scratch, formulas are also added up in batches of the allowance's size.
pub struct OracleScripts<'a> {
    space: &'a Space<'a>,
    network: &'a Network,
    checks: &'a Checks,
    local: LocalChecks<'a>,
    level: Level,
    /// A bare oracle has no diffuser.
    is_bare: bool,
    watch: &'a dyn Watch,
}

impl<'a> OracleScripts<'a> {
    pub fn new(
        space: &'a Space,
        network: &'a Network,
        checks: &'a Checks,
        level: Level,
        is_bare: bool,
        watch: &'a dyn Watch,
    ) -> Self {
        let local = LocalChecks::new(space, network, &checks.local);
        Self { space, network, checks, local, level, is_bare, watch }
    }

    fn most_scratch(&self) -> usize {
        let has_sums = self.checks.local.iter().any(|check| !check.sums.is_empty());
        self.checks.swept.len() + usize::from(has_sums)
    }

    fn sweep(&self) -> Sweep<'a> {
        Sweep { space: self.space, network: self.network, level: self.level, watch: self.watch }
    }

    /// Each check that would leave garbage goes onto a flag, and the parities share their lookups
    /// only within a window.
    fn require_windowed(&self, script: &mut Script, window: usize) -> Result<()> {
        let is_parity = |check: &&Check| self.network.as_parity(check.passes).is_some();
        let (parities, others): (Vec<_>, Vec<_>) = self.checks.swept.iter().partition(is_parity);
        others.into_iter().try_for_each(|check| self.sweep().require_by_flag(script, check))?;
        self.sweep().require(script, &parities, window)
    }
}

impl Scripts for OracleScripts<'_> {
    fn free_width(&self) -> usize {
        0
    }

    fn widest(&self) -> Result<(Script, AncillaBudget)> {
        let kept = match self.level {
            Level::Optimised => self.local.default_allowance(self.watch)?,
            Level::Textbook => 0,
        };
        let budget = AncillaBudget { scratch: self.most_scratch(), kept };
        Ok((self.within(budget)?, budget))
    }

    fn within(&self, budget: AncillaBudget) -> Result<Script> {
        let Self { space, network, checks, level, watch, .. } = *self;
        let mut script = Script::new(space.width(), Stage::Ranges);
        require_each(&mut script, (space, network), &checks.ranges, (level, Garbage::Kept), watch)?;
        let cleared = match budget.scratch < self.most_scratch() {
            true => Garbage::Batched(budget.kept),
            false => Garbage::Uncomputed,
        };
        match level {
            Level::Optimised => self.local.require(&mut script, budget.kept, cleared, watch)?,
            Level::Textbook => {
                require_each(
                    &mut script,
                    (space, network),
                    &checks.local,
                    (level, cleared),
                    watch,
                )?;
            }
        }
        match budget.scratch < checks.swept.len() {
            true => self.require_windowed(&mut script, budget.scratch + 1)?,
            false => {
                self.sweep().require(&mut script, &checks.swept.iter().collect_vec(), usize::MAX)?
            }
        }
        if level == Level::Optimised {
            remove_dead_gates(&mut script);
        }
        Ok(script)
    }

    fn reflection(&self, oracle: &Script) -> Script {
        zero_test(oracle.inputs, (0..oracle.inputs).filter(|_| !self.is_bare).map(Wire::new))
    }
}

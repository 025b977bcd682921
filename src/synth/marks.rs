//! The scripts that say which states the oracle and the diffuser mark.

use std::ops::Range;

use itertools::Itertools;

use super::checks::{Check, Predicate};
use super::lookup::Trie;
use super::script::{Script, Wire};
use super::space::Space;
use super::sweep::sweep;
use super::truth_table::TruthTable;
use super::{Encoding, Level, Options, Stage, plan, textbook};
use crate::model::Model;
use crate::{Result, Watch};

/// Equivalent oracle scripts, which differ in how much they recompute to save wires.
pub struct Oracles<'a> {
    space: &'a Space,
    /// What all of them start with.
    start: Script,
    checks: Vec<Check>,
    watch: &'a dyn Watch,
}

impl<'a> Oracles<'a> {
    /// This may renumber options. A bare oracle also rejects every state that is no candidate.
    pub fn new(
        model: &Model,
        space: &'a mut Space,
        &Options { level, variant, .. }: &Options,
        is_bare: bool,
        watch: &'a dyn Watch,
    ) -> Result<Self> {
        let mut start = Script::new(space.width(), Stage::Ranges);
        if is_bare {
            require_zero(&mut start, space.used_width()..space.width());
        }
        if (space.encoding, level) == (Encoding::Cells, Level::Textbook) {
            textbook::require_all(&mut start, model, space, watch)?;
            return Ok(Self { space, start, checks: vec![], watch });
        }
        // The preparation of `choices` reaches no code that is out of range.
        if is_bare || space.encoding == Encoding::Cells {
            require_in_range(&mut start, space);
        }
        let checks = plan::checks(space, level, variant, watch)?;
        Ok(Self { space, start, checks, watch })
    }

    /// The one with the fewest gates, which undoes nothing before the mirror image.
    pub fn direct(&self) -> Result<Script> {
        let mut script = self.start.clone();
        sweep(
            &mut script,
            self.space,
            &self.checks.iter().collect_vec(),
            usize::MAX,
            self.watch,
            Script::require,
        )?;
        Ok(script)
    }

    /// No greater window makes a difference.
    pub fn widest_window(&self) -> usize {
        self.checks.len()
    }

    /// Computes each test that leaves garbage into a flag, and undoes it. The parities then share
    /// lookups within a window of checks.
    pub fn thrifty(&self, window: usize) -> Result<Script> {
        let mut script = self.start.clone();
        let (parities, others): (Vec<_>, Vec<_>) =
            self.checks.iter().partition(|check| matches!(check.predicate, Predicate::One));
        for check in others {
            script.label = check.stage.into();
            let passes = script.take();
            let (start, mut conditions) = (script.steps.len(), vec![]);
            sweep(&mut script, self.space, &[check], 1, self.watch, |_, wire| {
                conditions.push(wire)
            })?;
            if check.predicate.presumes_lines() {
                script.keep_wires_since(start);
            }
            script.flip_and_uncompute(passes, conditions, start);
            script.require(passes);
        }
        sweep(&mut script, self.space, &parities, window, self.watch, Script::require)?;
        Ok(script)
    }
}

/// Marks the zero state. A bare oracle has no diffuser, and this script is then empty.
pub fn diffuser(space: &Space, is_bare: bool) -> Script {
    let mut script = Script::new(space.width(), Stage::Diffuser);
    require_zero(&mut script, 0..if is_bare { 0 } else { space.width() });
    script
}

fn require_zero(script: &mut Script, wires: Range<usize>) {
    for wire in wires.map(Wire::new) {
        script.not(wire);
        script.require(wire);
    }
}

/// Requires each register to name an option.
fn require_in_range(script: &mut Script, space: &Space) {
    for register in space.group_ids().map(|id| space.register(id)) {
        // A bit below the count's lowest 1 makes no difference.
        let free = register.options().trailing_zeros();
        let (wires, count) = (&register.wires()[free as usize..], register.options() >> free);
        if count > 1 {
            let codes = 1 << wires.len();
            let function = TruthTable::from_fn(codes, |code| code < count);
            let in_range = script.evaluate(&Trie::below(wires.len(), codes), wires, &function);
            script.require(in_range);
        }
    }
}

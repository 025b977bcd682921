//! The scripts that say which states the oracle and the diffuser mark.

use std::cell::OnceCell;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::checks::Check;
use super::explain::CheckList;
use super::garbage::remove_dead_gates;
use super::local::LocalChecks;
use super::lookup::Trie;
use super::plan::{Plan, plan};
use super::script::{Script, Wire};
use super::space::Space;
use super::sweep::sweep;
use super::truth_table::TruthTable;
use super::{Encoding, Level, Options, Stage, Subject, textbook};
use crate::{Result, Watch};

/// Equivalent oracle scripts, which differ in how much they recompute to save wires. They stand on
/// the rungs of a ladder, from 1, the narrowest, to [`top`](Self::top), which has the fewest gates.
pub struct Oracles<'a> {
    pub checks: CheckList,
    space: &'a Space<'a>,
    level: Level,
    /// What all of them start with.
    start: Script,
    /// What those with a window start with.
    flagged: OnceCell<Script>,
    local: LocalChecks<'a>,
    allowance: usize,
    swept: Vec<Check>,
    watch: &'a dyn Watch,
}

impl<'a> Oracles<'a> {
    /// This may renumber options. A bare oracle also rejects every state that is no candidate.
    pub fn new(
        space: &'a mut Space,
        options: &Options,
        is_bare: bool,
        watch: &'a dyn Watch,
    ) -> Result<Self> {
        let (mut start, mut checks) =
            (Script::new(space.width(), Stage::Ranges), CheckList::default());
        if is_bare && space.used_width() == 0 {
            start.label = checks.add(Stage::Ranges, Subject::other("the idle qubit is 0"), false);
            require_zero(&mut start, 0..space.width());
        }
        if options.is_textbook_cells() {
            textbook::require_all(&mut start, &mut checks, space, watch)?;
        } else if is_bare || space.encoding == Encoding::Cells {
            // The preparation of `choices` reaches no code that is out of range.
            require_in_range(&mut start, &mut checks, space, watch)?;
        }
        let Plan { mut local, mut swept } = plan(space, options, watch)?;
        for check in local.iter_mut().chain(&mut swept) {
            let subject = std::mem::take(&mut check.subject);
            check.label = checks.add(check.label.stage, subject, check.predicate.presumes_lines());
        }
        let (level, local) = (options.level, LocalChecks::new(space, local));
        let allowance =
            if level == Level::Optimised { local.default_allowance(watch)? } else { 0 };
        let flagged = OnceCell::new();
        Ok(Self { checks, space, level, start, flagged, local, allowance, swept, watch })
    }

    pub fn top(&self) -> usize {
        self.swept.len() + 1 + self.allowance
    }

    /// The lower rungs are windows for the sweep, and the upper ones allowances of garbage.
    pub fn rung(&self, rung: usize) -> Result<Script> {
        let mut script = match rung.checked_sub(self.swept.len() + 1) {
            Some(allowance) => self.direct(allowance)?,
            None => self.thrifty(rung)?,
        };
        if self.level == Level::Optimised {
            remove_dead_gates(&mut script);
        }
        Ok(script)
    }

    /// Undoes nothing of the sweep before the mirror image.
    fn direct(&self, allowance: usize) -> Result<Script> {
        let mut script = self.up_to_the_sweep(allowance)?;
        let checks = self.swept.iter().collect_vec();
        sweep(&mut script, self.space, &checks, usize::MAX, self.watch, Script::require)?;
        Ok(script)
    }

    /// The parities share lookups only within a window of checks.
    fn thrifty(&self, window: usize) -> Result<Script> {
        if self.flagged.get().is_none() {
            let flagged = self.flag_all_but_parities()?;
            self.flagged.get_or_init(|| flagged);
        }
        let mut script = self.flagged.get().expect("it was just made").clone();
        let parities = self.swept.iter().filter(|check| check.as_parity().is_some()).collect_vec();
        sweep(&mut script, self.space, &parities, window, self.watch, Script::require)?;
        Ok(script)
    }

    /// Computes each check that leaves garbage into a flag, and undoes it.
    fn flag_all_but_parities(&self) -> Result<Script> {
        let mut script = self.up_to_the_sweep(0)?;
        for check in self.swept.iter().filter(|check| check.as_parity().is_none()) {
            script.label = check.label;
            let passes = script.take();
            let (start, mut conditions) = (script.steps.len(), vec![]);
            sweep(&mut script, self.space, &[check], 1, self.watch, |_, it| conditions.push(it))?;
            if check.predicate.presumes_lines() {
                script.keep_wires_since(start);
            }
            script.flip_and_uncompute(passes, conditions, start);
            script.require(passes);
        }
        Ok(script)
    }

    fn up_to_the_sweep(&self, allowance: usize) -> Result<Script> {
        let mut script = self.start.clone();
        match self.level {
            Level::Textbook => self.local.require_flags(&mut script, self.watch)?,
            Level::Optimised => self.local.require(&mut script, allowance, self.watch)?,
        }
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
fn require_in_range(
    script: &mut Script,
    checks: &mut CheckList,
    space: &Space,
    watch: &dyn Watch,
) -> Result<()> {
    let mut tries = FxHashMap::default();
    for id in space.group_ids() {
        // A bit below the count's lowest 1 makes no difference.
        let register = space.register(id);
        let free = register.options().trailing_zeros();
        let (wires, count) = (&register.wires()[free as usize..], register.options() >> free);
        if count > 1 {
            script.checkpoint(watch)?;
            script.label = checks.add(Stage::Ranges, Subject::other(space.say_in_range(id)), false);
            let codes = 1 << wires.len();
            let trie = tries.entry(codes).or_insert_with(|| Trie::below(wires.len(), codes));
            let in_range =
                script.evaluate(trie, wires, &TruthTable::from_fn(codes, |it| it < count));
            script.require(in_range);
        }
    }
    Ok(())
}

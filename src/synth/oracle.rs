//! The oracle's script, from the form with the fewest gates to the one with the fewest wires.

use itertools::Itertools;

use super::Stage;
use super::checks::{Check, Test};
use super::lookup::Trie;
use super::script::Script;
use super::space::Space;
use super::sweep::sweep;
use super::truth_table::TruthTable;

/// How much a script recomputes to save wires.
#[derive(Clone, Copy)]
pub enum Thrift {
    /// Nothing is undone before the mirror image.
    None,
    /// Each test with garbage is computed into a flag and undone. The parities share walks within
    /// a window of checks.
    Window(usize),
}

impl Thrift {
    /// Ever thriftier, down to one check at a time.
    pub fn ladder(checks: usize) -> impl Iterator<Item = Self> {
        let windows = std::iter::successors(Some(checks.max(1)), |&window| Some(window * 7 / 8));
        std::iter::once(Self::None)
            .chain(windows.take_while(|&window| window > 0).map(Self::Window))
    }
}

/// A script that requires each register to name an option.
pub fn range_checks(space: &Space) -> Script {
    let mut script = Script::new(space.width(), Stage::Ranges);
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
    script
}

/// Continues `script` so that it requires every check.
pub fn require_all(mut script: Script, space: &Space, checks: &[Check], thrift: Thrift) -> Script {
    let (window, (shared, flagged)) = match thrift {
        Thrift::None => (usize::MAX, (checks.iter().collect_vec(), vec![])),
        Thrift::Window(window) => {
            (window, checks.iter().partition(|check| matches!(check.test, Test::One)))
        }
    };
    for check in flagged {
        script.stage = check.stage;
        let passes = script.flag(|script| {
            let mut conditions = vec![];
            sweep(script, space, &[check], 1, |_, condition| conditions.push(condition));
            conditions
        });
        script.require(passes);
    }
    sweep(&mut script, space, &shared, window, Script::require);
    script
}

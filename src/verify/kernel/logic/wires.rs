//! What each wire holds as flips run, and what it held before the flips that stand on it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::function::{Form, Function, Functions};
use crate::analysis::ops::{Control, Controls};
use crate::circuit::Qubit;

/// Stands for a wire and the flips that stand on it. Equal versions hold equal values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Version(usize);

/// Flips its target where all its controls hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flip {
    pub controls: Controls,
    pub target: Qubit,
}

type Trigger = SmallVec<[(Control, Version); 2]>;

/// A flip that nothing has undone, and its target as it was before.
struct Standing {
    trigger: Trigger,
    fires: Function,
    before: (Function, Version),
}

pub struct Wires {
    pub values: Vec<Function>,
    versions: Vec<Version>,
    successors: FxHashMap<(Version, Trigger), Version>,
    standing: Vec<Vec<Standing>>,
}

impl Flip {
    pub fn fires(&self, functions: &mut Functions, values: &[Function]) -> Function {
        self.controls.iter().fold(Function::TRUE, |all, control| {
            functions.and(all, values[control.qubit().index()] ^ !control.value())
        })
    }
}

impl Wires {
    pub fn new(values: Vec<Function>) -> Self {
        let versions = (0..values.len()).map(Version).collect();
        let standing = values.iter().map(|_| vec![]).collect();
        Self { values, versions, successors: FxHashMap::default(), standing }
    }

    /// Rule *Undo*: a flip that fires just where the last one on its target did takes the target back.
    /// The old value replaces the XOR unless that is simpler, since what was known in between may have
    /// been put into it. If they are as simple, it does unless the flip `starts_anew`. Returns whether
    /// the flip undid one.
    pub fn run(&mut self, flip: &Flip, starts_anew: bool, functions: &mut Functions) -> bool {
        let (wire, fires) = (flip.target.index(), flip.fires(functions, &self.values));
        let trigger = flip.controls.iter().map(|&it| (it, self.versions[it.qubit().index()]));
        let trigger: Trigger = trigger.collect();
        let before = (self.values[wire], self.versions[wire]);
        self.values[wire] = functions.xor(before.0, fires);

        let is_repeated = |last: &mut Standing| last.fires == fires || last.trigger == trigger;
        if let Some(Standing { before, .. }) = self.standing[wire].pop_if(is_repeated) {
            let rank = |f: &Function| match functions.form(*f) {
                Form::Zero => 0,
                Form::Table(_) => 1,
                Form::Sum(..) | Form::Product(..) => 2,
            };
            let (old, new) = (before.0, self.values[wire]);
            let (first, second) = if starts_anew { (new, old) } else { (old, new) };
            self.values[wire] = std::cmp::min_by_key(first, second, rank);
            self.versions[wire] = before.1;
            return true;
        }
        let next = Version(self.values.len() + self.successors.len());
        self.versions[wire] = *self.successors.entry((before.1, trigger.clone())).or_insert(next);
        self.standing[wire].push(Standing { trigger, fires, before });
        false
    }
}

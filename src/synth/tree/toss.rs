//! The gates for one bit: a check that some half is open, a coin, and the forced value.

use super::alive::Alive;
use super::decision::Fork;
use super::logic::{Formula, Formulas};
use crate::synth::script::{Script, Step, Wire};
use crate::synth::{Stage, Toffoli};

/// A [`Fork`] as the formulas that its gates read.
pub struct Toss {
    bit: Wire,
    toffoli: Toffoli,
    /// Whether the branch lives on.
    check: Formula,
    /// Whether just one half is open.
    is_forced: Formula,
    /// What is XORed onto the bit, after the coin.
    correction: Formula,
}

impl Toss {
    /// `may_be_dead` says whether any check comes before, and is updated with this one's.
    pub fn new(
        logic: &mut Formulas,
        fork: &Fork,
        bit: Wire,
        toffoli: Toffoli,
        may_be_dead: &mut bool,
    ) -> Self {
        let [low, high] = fork.is_closed;
        let is_forced = logic.xor(low, high);
        let may_fail = fork.is_checked && logic.and(low, high) != Formula::FALSE;
        *may_be_dead |= may_fail;
        // The coin that is one relative-phase Toffoli sets the bit wherever it is forced.
        let sets_bit = *may_be_dead && toffoli == Toffoli::Relative && !is_forced.is_constant();
        let either = if sets_bit { high } else { low };
        let correction = if is_forced == Formula::FALSE { Formula::FALSE } else { either };
        let check = match may_fail {
            false => Formula::TRUE,
            true if low.is_constant() || high.is_constant() => !logic.and(low, high),
            // This way the other half's formula needs no wire.
            true => !logic.and(either, !is_forced),
        };
        // The coin's condition goes on a wire in any case.
        [check, is_forced, is_forced, correction].into_iter().for_each(|of| logic.expect(of));
        Self { bit, toffoli, check, is_forced, correction }
    }

    pub fn write(&self, script: &mut Script, logic: &mut Formulas, alive: &mut Alive) {
        alive.require_formula(script, logic, self.check);
        if self.is_forced != Formula::TRUE {
            // A dead branch tosses no coins, which keeps the number of leaves down.
            let flag = alive.flag(script);
            if self.is_forced != Formula::FALSE {
                logic.wire(script, self.is_forced);
            }
            let label = std::mem::replace(&mut script.label, Stage::Coins.into());
            self.coin(script, logic, alive, flag);
            script.label = label;
        }
        logic.add(script, self.correction, self.bit);
    }

    fn coin(
        &self,
        script: &mut Script,
        logic: &mut Formulas,
        alive: &mut Alive,
        flag: Option<Wire>,
    ) {
        let &Self { bit, is_forced, .. } = self;
        match (flag, self.toffoli) {
            _ if is_forced == Formula::FALSE => script.push(Step::Coin(flag, bit)),
            (None, _) => logic.with_wires(script, [!is_forced], |script, [is_free]| {
                script.push(Step::Coin(Some(is_free), bit))
            }),
            (Some(flag), Toffoli::Relative) => {
                logic.with_wires(script, [is_forced], |script, [is_forced]| {
                    script.push(Step::CoinOrFlip(flag, is_forced, bit))
                })
            }
            (Some(flag), Toffoli::Exact) => {
                let both = alive.spare_wire(script);
                logic.with_wires(script, [!is_forced], |script, [is_free]| {
                    script.push(Step::Toffoli(flag, is_free, both));
                    script.push(Step::Coin(Some(both), bit));
                    script.push(Step::Toffoli(flag, is_free, both));
                })
            }
        }
    }
}

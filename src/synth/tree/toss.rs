//! The steps for one bit: a check that some half is open, a coin, and the forced value.

use super::decision::Fork;
use crate::synth::Toffoli;
use crate::synth::network::{Network, Signal};
use crate::synth::schedule::SignalWriter;
use crate::synth::script::{CoinControl, Odds, Script, Stage, Step, Wire};

/// A [`Fork`] as the signals that its steps read.
pub struct Toss {
    bit: Wire,
    odds: Odds,
    toffoli: Toffoli,
    /// Whether the branch lives on.
    check: Signal,
    /// Whether just one half is open.
    is_forced: Signal,
    /// What is XORed onto the bit, after the coin.
    correction: Signal,
}

/// Requires a signal that was announced.
pub fn require(script: &mut Script, writer: &mut SignalWriter, signal: Signal) {
    if signal != Signal::TRUE {
        let wire = script.take();
        writer.add(script, signal, wire);
        script.require(wire);
    }
}

impl Toss {
    /// `may_be_dead` says whether any check comes before, and is updated with this one's.
    pub fn new(
        network: &mut Network,
        fork: &Fork,
        (bit, odds): (Wire, Odds),
        toffoli: Toffoli,
        may_be_dead: &mut bool,
    ) -> Self {
        let [low, high] = fork.is_closed;
        let is_forced = network.xor(low, high);
        let may_fail = fork.is_checked && network.and(low, high) != Signal::FALSE;
        *may_be_dead |= may_fail;
        // The coin that is one relative-phase Toffoli sets the bit wherever it is forced.
        let sets_bit = *may_be_dead && toffoli != Toffoli::Exact && !is_forced.is_constant();
        let either = if sets_bit { high } else { low };
        let correction = if is_forced == Signal::FALSE { Signal::FALSE } else { either };
        let check = match may_fail {
            false => Signal::TRUE,
            true if low.is_constant() || high.is_constant() => !network.and(low, high),
            // This way the other half's signal needs no wire.
            true => !network.and(either, !is_forced),
        };
        Self { bit, odds, toffoli, check, is_forced, correction }
    }

    pub fn announce(&self, writer: &mut SignalWriter) {
        [self.check, self.is_forced, self.correction].into_iter().for_each(|it| writer.expect(it));
    }

    pub fn write(&self, script: &mut Script, writer: &mut SignalWriter) {
        require(script, writer, self.check);
        if self.is_forced != Signal::TRUE {
            writer.compute(script, self.is_forced);
            script.in_stage(Stage::Coins, |script| self.coin(script, writer));
        }
        writer.add(script, self.correction, self.bit);
        script.push(Step::Settle(self.bit));
    }

    fn coin(&self, script: &mut Script, writer: &mut SignalWriter) {
        let toss =
            |script: &mut Script, control| script.push(Step::Coin(control, self.bit, self.odds));
        // A dead branch tosses no coins, which keeps the number of leaves down.
        let guard = script.guard();
        if self.is_forced == Signal::FALSE {
            return toss(script, guard.map_or(CoinControl::Always, CoinControl::If));
        }
        let flips = guard.is_some() && self.toffoli != Toffoli::Exact;
        writer.with_wire(script, self.is_forced.is(flips), |script, wire| match guard {
            None => toss(script, CoinControl::If(wire)),
            Some(guard) if flips => toss(script, CoinControl::IfOrFlip(guard, wire)),
            Some(guard) => toss(script, CoinControl::IfBoth(guard, wire)),
        });
    }
}

//! The chance that the preparation measures one of some given boards.

use num_bigint::BigUint;

use crate::bits::ones;
use crate::grover::Share;
use crate::layout::Layout;
use crate::model::Value;
use crate::synth::script::{Script, Step};
use crate::{Result, Watch};

/// The preparation as a program that can be followed along one path.
#[derive(Clone, Debug)]
pub struct Paths {
    steps: Vec<Step>,
    wires: usize,
}

impl Paths {
    pub(super) fn new(script: &Script) -> Self {
        let is_gate = |step: &Step| !matches!(step, Step::Take(_) | Step::Release(_));
        let steps = script.steps.iter().map(|&(step, _)| step).filter(is_gate).collect();
        Self { steps, wires: script.wire_count() }
    }

    /// No leaf weighs less.
    pub fn least_share(&self) -> Share {
        let is_coin = |step: &&Step| matches!(step, Step::Coin(..) | Step::CoinOrFlip(..));
        let coins = self.steps.iter().filter(is_coin).count();
        Share { part: 1u32.into(), whole: BigUint::from(1u32) << coins }
    }

    /// Each coin on a solution's path halves its weight.
    pub fn weigh(
        &self,
        layout: &Layout,
        solutions: &[Vec<Value>],
        watch: &dyn Watch,
    ) -> Result<Share> {
        let mut by_coins = vec![0u64; layout.width() + 1];
        for batch in solutions.chunks(64) {
            watch.checkpoint()?;
            let mut wanted = vec![0; layout.width()];
            for (lane, values) in batch.iter().enumerate() {
                let bits = layout.encode(values).expect("every solution is a candidate");
                wanted.iter_mut().zip(bits).for_each(|(word, bit)| *word |= u64::from(bit) << lane);
            }
            self.coins(&wanted)[..batch.len()].iter().for_each(|&coins| by_coins[coins] += 1);
        }
        let most = by_coins.iter().rposition(|&count| count > 0).unwrap_or(0);
        let weights = by_coins[..=most].iter().enumerate();
        let part = weights.map(|(coins, &count)| BigUint::from(count) << (most - coins)).sum();
        Ok(Share { part, whole: BigUint::from(1u32) << most })
    }

    /// Follows 64 paths at once, on which each coin falls as `wanted` has that search bit.
    fn coins(&self, wanted: &[u64]) -> [usize; 64] {
        let (mut wires, mut coins) = (vec![0u64; self.wires], [0; 64]);
        for &step in &self.steps {
            let (flips, tosses, target) = match step {
                Step::Not(target) => (!0, 0, target),
                Step::Cx(control, target) => (wires[control.index()], 0, target),
                Step::Toffoli(a, b, target) => (wires[a.index()] & wires[b.index()], 0, target),
                Step::Coin(control, target) => {
                    (0, control.map_or(!0, |control| wires[control.index()]), target)
                }
                Step::CoinOrFlip(a, b, target) => {
                    let [a, b] = [a, b].map(|control| wires[control.index()]);
                    (a & b, a & !b, target)
                }
                Step::Take(_) | Step::Release(_) | Step::Require(_) => continue,
            };
            wires[target.index()] ^= flips;
            if tosses != 0 {
                wires[target.index()] ^= tosses & wanted[target.index()];
                ones(tosses).for_each(|lane| coins[lane] += 1);
            }
        }
        coins
    }
}

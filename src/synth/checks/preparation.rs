//! The uniform superposition over the candidates.

use itertools::Itertools;

use crate::synth::Encoding;
use crate::synth::script::{CoinControl, Odds, Script, Stage, Step, Wire};
use crate::synth::space::Space;

pub fn preparation(space: &Space) -> Script {
    let mut script = Script::new(space.width(), Stage::Preparation);
    for id in space.group_ids() {
        let wires = space.wires(id).collect_vec();
        let is_binary = space.encoding == Encoding::Cells;
        spread(
            &mut script,
            &wires,
            if is_binary { 1 << wires.len() } else { space.option_count(id) },
        );
    }
    script
}

/// Spreads |0⟩ evenly over the codes below `count`, with fewer than two CX a qubit.
///
/// The codes fall into blocks, one for each set bit of the last code: those that agree with it
/// above that bit, and have a 0 there. A chain of uneven coins along the set bits gives each block
/// its weight, and even coins then fill the blocks.
fn spread(script: &mut Script, wires: &[Wire], count: usize) {
    let (free, wires) = wires.split_at(count.trailing_zeros() as usize);
    free.iter().for_each(|&wire| script.push(Step::Coin(CoinControl::Always, wire, Odds::EVEN)));
    let count = (count >> free.len()) as u32;
    let set_bits = (0..wires.len()).filter(|bit| (count - 1) >> bit & 1 == 1).collect_vec();

    let (mut rest, mut control) = (count, CoinControl::Always);
    for &bit in set_bits.iter().rev() {
        rest -= 1 << bit;
        script.push(Step::Coin(control, wires[bit], Odds(1 << bit, rest)));
        control = CoinControl::If(wires[bit]);
    }

    // From the bottom up, so that each control still marks its block.
    let mut filled = 0;
    for &bit in &set_bits {
        script.not(wires[bit]);
        for &target in &wires[filled..bit] {
            script.push(Step::Coin(CoinControl::If(wires[bit]), target, Odds::EVEN));
        }
        script.not(wires[bit]);
        filled = bit;
    }
}

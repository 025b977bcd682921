//! A running total, in a binary register of its own that is added to in place.

use itertools::Itertools;

use super::signal_writer::{SignalWriter, WriteOptions};
use crate::synth::Level;
use crate::synth::network::{Network, Number, Signal};
use crate::synth::script::{Script, Wire};

#[derive(Default)]
pub struct RunningTotal {
    /// Least significant first. A missing bit is 0.
    bits: Vec<Option<Wire>>,
    /// No value that matters is greater.
    max: u128,
}

impl RunningTotal {
    pub fn read(&self, network: &mut Network) -> Number {
        let wire = |place| self.bits.get(place).copied().flatten();
        Number::from_fn(self.max, |place| wire(place).map_or(Signal::FALSE, |it| network.read(it)))
    }

    /// Adds a number of the network. The total is known not to pass `limit`.
    pub fn add(
        &mut self,
        script: &mut Script,
        network: &mut Network,
        addend: &Number,
        limit: u128,
    ) {
        let before = self.read(network);
        self.max = (self.max + addend.max()).min(limit).max(self.max);
        self.bits.resize((u128::BITS - self.max.leading_zeros()) as usize, None);

        let mut carry = Signal::FALSE;
        let column = |place| {
            let (bit, carry_in) = (addend.bit(place), carry);
            carry = network.majority(bit, before.bit(place), carry_in);
            ([carry_in, bit], network.xor(bit, carry_in))
        };
        let columns = (0..self.bits.len()).map(column).collect_vec();

        // A carry reads the columns below it, so those change only once it is cleared.
        let mut writer = SignalWriter::new(network, WriteOptions::at(Level::Optimised));
        columns.iter().flat_map(|(inputs, _)| inputs).for_each(|&input| writer.expect(input));
        let mut marks = vec![];
        for (inputs, _) in &columns {
            marks.push(writer.mark());
            inputs.iter().for_each(|&input| writer.compute(script, input));
        }
        for (place, (&(_, change), mark)) in columns.iter().zip(marks).enumerate().rev() {
            if change != Signal::FALSE {
                let wire = *self.bits[place].get_or_insert_with(|| script.take());
                writer.expect(change);
                writer.add(script, change, wire);
            }
            writer.uncompute(script, mark);
        }
    }
}

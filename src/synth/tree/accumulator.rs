//! A running sum of weights, in a binary register of its own.

use super::logic::{Formula, Formulas};
use super::registers::UpperBits;
use super::requirement::heaviest;
use crate::synth::script::{Script, Wire};
use crate::synth::truth_table::TruthTable;

#[derive(Default)]
pub struct Accumulator {
    /// Least significant first. A missing bit is 0.
    bits: Vec<Option<Wire>>,
    /// No value that matters is greater.
    most: i64,
}

impl Accumulator {
    /// Adds the weight of the option that `register` holds. The sum is known not to pass `limit`.
    pub fn add(&mut self, script: &mut Script, register: &UpperBits, weights: &[i64], limit: i64) {
        self.most = (self.most + heaviest(weights)).min(limit);
        let width = (i64::BITS - self.most.leading_zeros()) as usize;
        self.bits.resize(width, None);

        let mut logic = Formulas::new();
        let (mut carry, mut columns) = (Formula::FALSE, vec![]);
        for place in 0..width {
            let is_set =
                TruthTable::from_fn(weights.len(), |option| weights[option] >> place & 1 == 1);
            let (addend, own) =
                (register.formula(&mut logic, &is_set), self.bit(&mut logic, place));
            let change = logic.xor(addend, carry);
            logic.expect(change);
            columns.push((change, carry));
            // The majority of the three.
            let (both, either) = (logic.and(addend, carry), logic.and(own, change));
            carry = logic.xor(both, either);
        }
        // A carry reads the columns below it, so those change only once it is cleared.
        let mut depths = vec![];
        for &(_, carry) in &columns {
            depths.push(logic.depth());
            if !carry.is_constant() {
                logic.wire(script, carry);
            }
        }
        for (place, (&(change, _), depth)) in columns.iter().zip(depths).enumerate().rev() {
            if change != Formula::FALSE {
                let wire = *self.bits[place].get_or_insert_with(|| script.take());
                logic.add(script, change, wire);
            }
            logic.uncompute(script, depth);
        }
    }

    fn bit(&self, logic: &mut Formulas, place: usize) -> Formula {
        self.bits[place].map_or(Formula::FALSE, |wire| logic.read(wire))
    }

    /// Formulas that all hold just if the sum is from `least` to `most`.
    pub fn is_within(&self, logic: &mut Formulas, least: i64, most: i64) -> Vec<Formula> {
        let (least, most) = (least.max(0), most.min(self.most));
        if least != most {
            return vec![!self.is_below(logic, least), self.is_below(logic, most + 1)];
        }
        let agrees = |place| self.bit(logic, place).is(least >> place & 1 == 1);
        (0..self.bits.len()).map(agrees).collect()
    }

    fn is_below(&self, logic: &mut Formulas, bound: i64) -> Formula {
        if bound <= 0 || bound > self.most {
            return Formula::of(bound > 0);
        }
        (0..self.bits.len()).fold(Formula::FALSE, |lower, place| {
            let is_clear = !self.bit(logic, place);
            if bound >> place & 1 == 1 {
                logic.or(is_clear, lower)
            } else {
                logic.and(is_clear, lower)
            }
        })
    }
}

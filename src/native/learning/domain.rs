//! A variable as literals: one for each value, and one for each lower bound.

use batsat::Lit;
use smallvec::{SmallVec, smallvec};

use super::sat::Sat;
use crate::model::Value;

#[derive(Clone)]
pub(super) struct Domain {
    /// For each value, that the variable takes it.
    pub is: SmallVec<[Lit; 4]>,
    /// For each value, and one past the last, that the variable takes it or a later one.
    pub at_least: SmallVec<[Lit; 4]>,
}

impl Domain {
    /// A variable of two values needs one literal and no clause.
    pub fn new(sat: &mut Sat, size: usize) -> Self {
        let mut at_least = SmallVec::from_elem(sat.truth, 1);
        at_least.extend((1..size).map(|_| sat.new_literal()));
        at_least.push(!sat.truth);
        let is = at_least.windows(2).map(|bounds: &[Lit]| match *bounds {
            [from, past] if from == sat.truth => !past,
            [from, past] if past == !sat.truth => from,
            _ => {
                let (is, from, past) = (sat.new_literal(), bounds[0], bounds[1]);
                sat.add([!past, from]);
                sat.add([!is, from]);
                sat.add([!is, !past]);
                sat.add([is, !from, past]);
                is
            }
        });
        Self { is: is.collect(), at_least }
    }

    /// Two values, of which it takes the second if the literal holds.
    pub fn of_literal(sat: &Sat, literal: Lit) -> Self {
        Self {
            is: smallvec![!literal, literal],
            at_least: smallvec![sat.truth, literal, !sat.truth],
        }
    }

    /// Its value in the solver's last solution.
    pub fn value(&self, sat: &Sat) -> Value {
        Value::new(self.at_least.partition_point(|&bound| sat.holds(bound)) - 1)
    }
}

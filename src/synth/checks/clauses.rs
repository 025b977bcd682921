//! The ways to check a clause.

use itertools::Itertools;

use super::comparisons::{Keys, Linear, Summands};
use super::{Check, Predicate};
use crate::model::{Comparison, Relation, VariableId};
use crate::synth::signal::Signal;
use crate::synth::space::Space;
use crate::synth::xag::Xag;

/// A clause is broken where all its literals are 1, and none of its wider comparisons holds.
pub struct Clause<'a> {
    /// Each is a function of another register, and not constant.
    literals: Vec<Signal>,
    wider: Vec<Linear<'a>>,
}

impl<'a> Clause<'a> {
    /// `None` if the comparisons on some one register cannot all fail.
    pub fn new(space: &'a Space, comparisons: &[Comparison]) -> Option<Self> {
        let (mut literals, mut wider) = (vec![], vec![]);
        for comparison in comparisons.iter().map(|comparison| Linear::new(space, comparison)) {
            match comparison.as_signal() {
                Some(holds) => literals.push(!holds),
                None => wider.push(comparison),
            }
        }
        let group = |literal: &Signal| literal.parts.first().map(|(group, _)| *group);
        literals.sort_by_key(group);
        let runs = literals.chunk_by(|a, b| group(a) == group(b));
        let mut literals = runs.map(Signal::product).collect_vec();
        literals.retain(|literal| literal.as_constant() != Some(true));
        let can_break = literals.iter().all(|literal| literal.as_constant().is_none());
        can_break.then_some(Self { literals, wider })
    }

    /// Its literals, if it has several and nothing else.
    pub fn as_cube(&self) -> Option<&[Signal]> {
        (self.wider.is_empty() && self.literals.len() > 1).then_some(&self.literals)
    }

    /// The two variables, if all that it says is that their numbers differ.
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        match (&self.literals[..], &self.wider[..]) {
            ([], [only]) => only.as_edge(),
            _ => None,
        }
    }

    /// The plainest comes first.
    pub fn ways(&self) -> impl Iterator<Item = Check> {
        let by_bits = Keys::ALL.into_iter().filter_map(|keys| self.by_equal_bits(keys));
        let by_adders = [Summands::Bits, Summands::Products].into_iter();
        by_bits.chain(by_adders.flat_map(|summands| self.by_adders(summands)))
    }

    /// Needs each wider comparison to be `!=` between two registers, or the only one to be `==`.
    fn by_equal_bits(&self, keys: Keys) -> Option<Check> {
        if let ([], [only]) = (&self.literals[..], &self.wider[..])
            && only.relation() == Relation::Equal
        {
            return Some(Check::new(only.equal_bits(keys)?, Predicate::All));
        }
        let mut cube = self.literals.clone();
        for comparison in &self.wider {
            let differs = comparison.relation() == Relation::NotEqual;
            cube.extend(comparison.equal_bits(keys).filter(|_| differs)?);
        }
        Some(Check::unless(Xag::all(cube)))
    }

    fn by_adders(&self, summands: Summands) -> Vec<Check> {
        if let ([], [only]) = (&self.literals[..], &self.wider[..]) {
            return only.by_adders(summands);
        }
        let fails = |comparison: &Linear| {
            let by_bits = match comparison.relation() {
                Relation::Equal => comparison.equal_bits(Keys::Union).map(|bits| (bits, true)),
                Relation::NotEqual => comparison.equal_bits(Keys::Union).map(|bits| (bits, false)),
                _ => None,
            };
            match by_bits {
                Some((bits, true)) => Check::new(bits, Predicate::All).negated(),
                Some((bits, false)) => Check::new(bits, Predicate::All),
                None => comparison.by_adders(summands).swap_remove(0).negated(),
            }
        };
        let mut parts = self.wider.iter().map(fails).collect_vec();
        parts.push(Check::new(self.literals.clone(), Predicate::All));
        vec![Check::each(parts).negated()]
    }
}

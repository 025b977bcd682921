//! The ways to check that some alternative holds.

use itertools::Itertools;

use super::sums::{Keys, SumCheck, Summands};
use crate::model::{BoundedSum, VariableId};
use crate::synth::network::{Network, Signal};
use crate::synth::space::{Parity, Space};

/// With more alternatives on adders, each has a flag, and they use the same scratch in turn.
const MOST_SIDE_BY_SIDE: usize = 2;

/// Signals that are all 1 just if a constraint holds.
pub type Way = Vec<Signal>;

/// It is broken where all its literals are 1, and none of its wider alternatives holds.
pub struct Alternatives<'a> {
    /// Each is a function of another register, and not constant.
    literals: Vec<Parity>,
    /// No sum here is constant.
    wider: Vec<Vec<SumCheck<'a>>>,
}

impl<'a> Alternatives<'a> {
    /// `None` if it always holds, because the alternatives on some one register cannot all fail.
    pub fn new(space: &'a Space, alternatives: Vec<Vec<BoundedSum<'a>>>) -> Option<Self> {
        let (mut literals, mut wider) = (vec![], vec![]);
        for sums in alternatives {
            let constant = |sum: &SumCheck| sum.as_parity().and_then(|it| it.as_constant());
            let mut sums = sums.into_iter().map(|sum| SumCheck::new(space, sum)).collect_vec();
            sums.retain(|sum| constant(sum) != Some(true));
            match &sums[..] {
                [] => return None,
                _ if sums.iter().any(|sum| constant(sum).is_some()) => {}
                [only] if let Some(holds) = only.as_parity() => literals.push(!holds),
                _ => wider.push(sums),
            }
        }
        let group = |literal: &Parity| literal.parts[0].0;
        literals.sort_by_key(group);
        let literals =
            literals.chunk_by(|a, b| group(a) == group(b)).map(Parity::product).collect_vec();
        let can_break = literals.iter().all(|literal| literal.as_constant().is_none());
        can_break.then_some(Self { literals, wider })
    }

    /// Its literals, if it has several and nothing else.
    pub fn as_cube(&self) -> Option<&[Parity]> {
        (self.wider.is_empty() && self.literals.len() > 1).then_some(&self.literals)
    }

    /// The two variables, if all that it says is that their numbers differ.
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        self.as_sums()?.iter().exactly_one().ok()?.as_edge()
    }

    /// The sums of its only alternative.
    fn as_sums(&self) -> Option<&[SumCheck<'a>]> {
        self.wider.iter().exactly_one().ok().filter(|_| self.literals.is_empty()).map(|it| &it[..])
    }

    /// The plainest comes first.
    pub fn ways(&self, network: &mut Network) -> Vec<Way> {
        let mut ways =
            Keys::ALL.into_iter().filter_map(|it| self.by_equal_bits(network, it)).collect_vec();
        for summands in [Summands::Bits, Summands::Products] {
            ways.extend(self.by_adders(network, summands));
        }
        ways.into_iter().unique().collect()
    }

    /// Needs each wider alternative to be `!=` between two registers, or the only one to be `==`.
    fn by_equal_bits(&self, network: &mut Network, keys: Keys) -> Option<Way> {
        if let Some([only]) = self.as_sums().filter(|sums| !sums[0].is_negated()) {
            return Some(network.parities(only.equal_bits(keys)?));
        }
        let mut cube = self.literals.clone();
        for sums in &self.wider {
            let only = sums.iter().exactly_one().ok().filter(|sum| sum.is_negated())?;
            cube.extend(only.equal_bits(keys)?);
        }
        Some(vec![!network.all_of(cube)])
    }

    pub fn by_adders(&self, network: &mut Network, summands: Summands) -> Vec<Way> {
        match self.as_sums() {
            Some([only]) => {
                return only.by_adders(network, summands).into_iter().map(|it| vec![it]).collect();
            }
            Some(sums) => {
                return vec![sums.iter().map(|sum| sum.by_adders(network, summands)[0]).collect()];
            }
            None => {}
        }
        let holds = |network: &mut Network, sum: &SumCheck| match sum.equal_bits(Keys::Union) {
            Some(bits) => network.all_of(bits).is(!sum.is_negated()),
            None => sum.by_adders(network, summands)[0],
        };
        let mut failures = network.parities(self.literals.clone());
        for sums in &self.wider {
            let each = sums.iter().map(|sum| holds(network, sum)).collect_vec();
            let all = network.all(each);
            failures.push(!if self.wider.len() > MOST_SIDE_BY_SIDE {
                network.flag(all)
            } else {
                all
            });
        }
        vec![vec![!network.all(failures)]]
    }
}

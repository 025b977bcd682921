//! A bounded sum, as a function of one register, as equal bits, or on adders.

use itertools::Itertools;
use num_integer::Integer;

use crate::layout::bits_for;
use crate::model::{BoundedSum, GroupId, Term, VariableId, Weight};
use crate::synth::lookup::TruthTable;
use crate::synth::network::{Network, Number, Signal};
use crate::synth::space::{GroupSum, Parity, Space, heaviest};

/// A sum, with its terms also gathered by register.
pub struct SumCheck<'a> {
    space: &'a Space<'a>,
    sum: BoundedSum<'a>,
    grouped: GroupSum,
}

/// What the adders are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Summands {
    /// The bits of each variable, or of its weight.
    Bits,
    /// The bits of what each register adds, which are looked up.
    Products,
    /// For each weight that a register can add, whether it does.
    Indicators,
}

/// How [`SumCheck::equal_bits`] numbers the values that the two sides are compared by.
#[derive(Clone, Copy)]
pub enum Keys {
    Union,
    Left,
    Right,
    Common,
}

impl Keys {
    pub const ALL: [Self; 4] = [Self::Union, Self::Left, Self::Right, Self::Common];
}

/// Parities that vary, each with a positive weight.
type Weighted = Vec<(Parity, u128)>;

impl<'a> SumCheck<'a> {
    pub fn new(space: &'a Space, sum: BoundedSum<'a>) -> Self {
        Self { space, grouped: GroupSum::new(&sum, space.model, &space.groups), sum }
    }

    pub fn is_negated(&self) -> bool {
        self.sum.is_negated
    }

    /// The two variables, if all that it says is that their numbers differ.
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        self.sum.as_edge().filter(|_| self.grouped.terms.len() == 2)
    }

    /// Whether it holds, if that depends on one register at most.
    pub fn as_parity(&self) -> Option<Parity> {
        match &self.grouped.terms[..] {
            [(group, weights)] => Some(looked_up(*group, weights, |it| self.grouped.admits(it))),
            _ => self.grouped.as_constant().map(Parity::constant),
        }
    }

    /// For an equation on two registers, parities that are all 1 exactly if its sides are equal. Each
    /// side is turned into its place among some keys, and the places are compared bit by bit.
    pub fn equal_bits(&self, keys: Keys) -> Option<Vec<Parity>> {
        let GroupSum { terms, least, most, .. } = &self.grouped;
        let ([(a, left), (b, right)], true) = (&terms[..], least == most) else { return None };
        let sides = [(*a, left.clone()), (*b, right.iter().map(|weight| most - weight).collect())];
        let [left, right] =
            sides.each_ref().map(|(_, values)| values.iter().copied().sorted().dedup());
        let keys: Vec<_> = match keys {
            Keys::Union => left.merge(right).dedup().collect(),
            Keys::Left => left.collect(),
            Keys::Right => right.collect(),
            Keys::Common => left.merge(right).duplicates().collect(),
        };
        let (first, width) = (keys.first().copied().unwrap_or(0), bits_for(keys.len()));
        let is_key = |value| keys.binary_search(&value).is_ok();
        let mut bits = vec![Parity::constant(true); width];
        let mut spare = (keys.len() < 1 << width).then_some(keys.len());
        for (group, values) in &sides {
            // The other values of one side can share a spare place. Any others are ruled out by a
            // parity of their own, and take whatever place keeps the bits simple.
            let spare = spare.take_if(|_| !values.iter().copied().all(is_key));
            bits.extend(spare.is_none().then(|| looked_up(*group, values, is_key)));
            let place = |value: i64| match keys.binary_search(&value) {
                Ok(place) => place,
                Err(_) => spare.unwrap_or((value - first) as usize),
            };
            for (bit, parity) in bits[..width].iter_mut().enumerate() {
                *parity =
                    &*parity ^ &looked_up(*group, values, |value| place(value) >> bit & 1 == 1);
            }
        }
        bits.retain(|parity| parity.as_constant() != Some(true));
        Some(self.lighten(bits))
    }

    /// Where two parities must both be 1, either can give way to their XNOR, if that is cheaper.
    fn lighten(&self, mut parities: Vec<Parity>) -> Vec<Parity> {
        if let [a, b] = &mut parities[..] {
            let third = !(&*a ^ &*b);
            let price = |parity: &Parity| self.space.price(parity);
            let dearer = if price(a) > price(b) { a } else { b };
            if price(&third) < price(dearer) {
                *dearer = third;
            }
        }
        parities
    }

    /// The ways to compute on adders whether it holds. A bound can be tested on the sum or on its
    /// complement.
    pub fn by_adders(&self, network: &mut Network, summands: Summands) -> Vec<Signal> {
        if let Some(parity) = self.as_parity() {
            return vec![network.parity(parity)];
        }
        let (terms, least, most) = self.summands(summands);
        let ways = match least == most {
            true => {
                vec![u128::try_from(least).map_or(Signal::FALSE, |it| tally(network, terms, it))]
            }
            false => {
                // The summands may also spell values that no option has, where a bound means nothing.
                let least = if self.grouped.least > 0 { least } else { 0 };
                let is_open = self.grouped.most == self.grouped.span(|_| true);
                let shortfall = if is_open { 0 } else { total_weight(&terms) as i128 - most };
                let floors = reaches(network, &terms, least);
                let ceilings = reaches(network, &complement(&terms), shortfall);
                floors.into_iter().zip(ceilings).map(|(a, b)| network.and(a, b)).dedup().collect()
            }
        };
        ways.into_iter().map(|is_within| is_within.is(!self.is_negated())).collect()
    }

    /// The summands, and the bounds on their sum.
    fn summands(&self, summands: Summands) -> (Weighted, i128, i128) {
        let (mut terms, mut offset) = (vec![], 0);
        if summands == Summands::Bits {
            self.sum.terms.iter().for_each(|term| offset += self.add_bits(term, &mut terms));
            return positive(
                terms,
                i128::from(self.sum.least) - offset,
                i128::from(self.sum.most) - offset,
            );
        }
        for (group, weights) in &self.grouped.terms {
            match summands {
                Summands::Indicators => {
                    terms.extend(weights.iter().sorted().dedup().skip(1).map(|&weight| {
                        (looked_up(*group, weights, |it| it == weight), weight.into())
                    }))
                }
                _ => terms.extend(binary(*group, weights)),
            }
        }
        positive(terms, self.grouped.least.into(), self.grouped.most.into())
    }

    /// Lists the bits of one term with their weights, and returns what it adds besides.
    fn add_bits(&self, term: &Term, bits: &mut Vec<(Parity, i128)>) -> i128 {
        let Space { model, groups, .. } = self.space;
        if let Weight::Multiple(times) = term.weight {
            bits.extend(
                self.space.bits(term.variable).zip((0..).map(|bit| i128::from(times) << bit)),
            );
            return i128::from(times * model.variable(term.variable).lowest);
        }
        let (group, place) = groups.home(term.variable);
        let weights = groups[group].options().map(|it| term.weigh(model, it[place])).collect_vec();
        bits.extend(binary(group, &weights));
        0
    }
}

/// Whether the weights of the parities that are 1 add up to `target`.
pub fn tally(network: &mut Network, mut terms: Weighted, target: u128) -> Signal {
    let given = terms.extract_if(.., |(parity, _)| parity.as_constant().is_some());
    let given: u128 = given.filter(|(parity, _)| parity.constant).map(|(_, weight)| weight).sum();
    let most = total_weight(&terms);
    let Some(target) = target.checked_sub(given).filter(|&target| target <= most) else {
        return Signal::FALSE;
    };
    // The adders are as wide as the target, so count the zeros if those are fewer.
    let (terms, target) =
        if most - target < target { (complement(&terms), most - target) } else { (terms, target) };
    let numbers = numbers(network, &terms, u128::MAX);
    network.sum_equals(numbers, target)
}

/// The two ways to say that the weights add up to `bound` or more.
fn reaches(network: &mut Network, terms: &Weighted, bound: i128) -> [Signal; 2] {
    let most = total_weight(terms);
    if bound <= 0 || bound as u128 > most {
        return [Signal::constant(bound <= 0); 2];
    }
    let mut by_sum = |terms: &Weighted, bound| {
        let numbers = numbers(network, terms, bound);
        let sum = network.sum(&numbers);
        network.is_at_least(&sum, bound)
    };
    [by_sum(terms, bound as u128), !by_sum(&complement(terms), most + 1 - bound as u128)]
}

/// Each weight counts for `cap` at most.
fn numbers(network: &mut Network, terms: &Weighted, cap: u128) -> Vec<Number> {
    let number = |(parity, weight): &(Parity, u128)| {
        Number::weighted(network.parity(parity.clone()), cap.min(*weight))
    };
    terms.iter().map(number).collect()
}

fn total_weight(terms: &Weighted) -> u128 {
    terms.iter().map(|(_, weight)| weight).sum()
}

fn complement(terms: &Weighted) -> Weighted {
    terms.iter().map(|(parity, weight)| (!parity.clone(), *weight)).collect()
}

fn looked_up(group: GroupId, values: &[i64], test: impl Fn(i64) -> bool) -> Parity {
    Parity::of(group, TruthTable::from_fn(values.len(), |option| test(values[option])))
}

/// The bits of a group's weights, none of which is negative.
fn binary(group: GroupId, weights: &[i64]) -> impl Iterator<Item = (Parity, i128)> {
    let places = 0..i64::BITS - heaviest(weights).leading_zeros();
    places.map(move |bit| (looked_up(group, weights, |it| it >> bit & 1 == 1), 1 << bit))
}

/// The same sum and bounds, with positive weights on parities that vary and no common divisor.
fn positive(terms: Vec<(Parity, i128)>, least: i128, most: i128) -> (Weighted, i128, i128) {
    let (mut varying, mut offset) = (vec![], 0);
    for (parity, weight) in terms {
        let parity = if weight < 0 { !parity } else { parity };
        offset += weight.min(0);
        match parity.as_constant() {
            Some(value) => offset += i128::from(value) * weight.abs(),
            None => varying.push((parity, weight.unsigned_abs())),
        }
    }
    let unit = varying.iter().fold(0, |unit, (_, weight)| weight.gcd(&unit)).max(1);
    varying.iter_mut().for_each(|(_, weight)| *weight /= unit);
    let unit = unit as i128;
    (
        varying,
        Integer::div_ceil(&(least - offset), &unit),
        Integer::div_floor(&(most - offset), &unit),
    )
}

//! Integer sums of functions, each of which counts as 0 or 1.

use std::collections::BTreeMap;

use super::function::Function;

#[derive(Clone, Debug, Default)]
pub struct Linear {
    /// The weights, none of them 0, of plain functions that are not constant.
    terms: BTreeMap<Function, i128>,
    pub constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The number with these binary digits, the lowest first.
    pub fn binary(digits: &[Function]) -> Self {
        digits.iter().zip(0..).map(|(&digit, place)| (digit, 1 << place)).collect()
    }

    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (Function, i128)> {
        self.terms.iter().map(|(&f, &weight)| (f, weight))
    }

    /// A negated function has the opposite weight of the plain one.
    pub fn weight(&self, f: Function) -> i128 {
        let weight = self.terms.get(&f.plain()).copied().unwrap_or(0);
        if f.is_negated() { -weight } else { weight }
    }

    pub fn add(&mut self, f: Function, mut weight: i128) {
        if f.is_negated() {
            (self.constant, weight) = (self.constant + weight, -weight);
        }
        match self.weight(f.plain()) + weight {
            total if total == 0 || f.as_constant().is_some() => self.terms.remove(&f.plain()),
            total => self.terms.insert(f.plain(), total),
        };
    }

    pub fn add_multiple(&mut self, other: &Self, times: i128) {
        other.terms().for_each(|(f, weight)| self.add(f, weight * times));
        self.constant += other.constant * times;
    }
}

impl FromIterator<(Function, i128)> for Linear {
    fn from_iter<T: IntoIterator<Item = (Function, i128)>>(terms: T) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|(f, weight)| sum.add(f, weight));
        sum
    }
}

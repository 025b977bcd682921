//! Linear algebra over GF(2), on XORs of functions of single registers.

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Function};
use crate::verify::space::RegisterId;

/// All XORs of some functions, on the domains of one epoch.
///
/// A vector has a bit for each code but the first of each register, which says whether the function
/// changes from that first code, and a last bit for its value on all the first codes.
#[derive(Clone)]
pub struct Span {
    pub epoch: usize,
    /// Where each register's bits start, and then the last bit.
    offsets: Vec<u64>,
    /// By their lowest bits.
    rows: FxHashMap<u64, Row>,
}

#[derive(Clone)]
struct Row {
    vector: BigUint,
    /// The labels of the functions of which it is the XOR, as a bit set.
    labels: BigUint,
}

impl Span {
    pub fn new(algebra: &Algebra) -> Self {
        let mut offsets = vec![0];
        for id in algebra.space.register_ids() {
            offsets.push(offsets[id.index()] + algebra.codes(id).len() as u64);
        }
        Self { epoch: algebra.epoch, offsets, rows: FxHashMap::default() }
    }

    pub fn of(algebra: &Algebra, functions: impl Iterator<Item = Function>) -> Self {
        let mut span = Self::new(algebra);
        functions.for_each(|function| span.insert(algebra, &function));
        span
    }

    /// Adds a function, unless it is no parity.
    pub fn insert(&mut self, algebra: &Algebra, function: &Function) {
        self.insert_row(algebra, function, BigUint::ZERO);
    }

    /// Adds a function under a label, by which [`Span::express`] names it.
    pub fn insert_labelled(&mut self, algebra: &Algebra, function: &Function, label: usize) {
        self.insert_row(algebra, function, BigUint::from(1u32) << label);
    }

    fn insert_row(&mut self, algebra: &Algebra, function: &Function, labels: BigUint) {
        let Some(vector) = self.vector(algebra, function) else { return };
        let row = self.reduce(Row { vector, labels });
        if let Some(lowest) = row.vector.trailing_zeros() {
            self.rows.insert(lowest, row);
        }
    }

    /// Labels whose functions XOR to this one, up to functions without a label.
    pub fn express(&self, algebra: &Algebra, function: &Function) -> Option<Vec<usize>> {
        let vector = self.vector(algebra, function)?;
        let Row { vector, labels } = self.reduce(Row { vector, labels: BigUint::ZERO });
        let labels = (0..labels.bits()).filter(|&label| labels.bit(label));
        vector.is_zero().then(|| labels.map(|label| label as usize).collect())
    }

    /// Whether `function` is 0 wherever all the functions of the span are.
    pub fn forces_zero(&self, algebra: &Algebra, function: &Function) -> bool {
        let is_contradictory = self.rows.contains_key(&self.last_bit());
        is_contradictory || self.express(algebra, function).is_some()
    }

    /// The codes of a register on which some function of the span, and of that register alone, is 1.
    pub fn rules_out(&self, algebra: &mut Algebra, id: RegisterId) -> Vec<usize> {
        let (mut span, mut ruled_out) = (self.clone(), vec![]);
        for code in algebra.codes(id).to_vec() {
            let is_code = algebra.table(id, |other| (other == code).into());
            let is_code = algebra.function(is_code);
            match span.express(algebra, &is_code) {
                Some(others) => ruled_out.extend(others.into_iter().chain([code])),
                None => span.insert_labelled(algebra, &is_code, code),
            }
        }
        ruled_out
    }

    fn last_bit(&self) -> u64 {
        self.offsets[self.offsets.len() - 1]
    }

    fn vector(&self, algebra: &Algebra, function: &Function) -> Option<BigUint> {
        assert_eq!(self.epoch, algebra.epoch, "a span serves one epoch");
        let (mut constant, parts) = function.as_parity()?;
        let mut vector = BigUint::ZERO;
        for &(id, part) in parts {
            let mut values = algebra.codes(id).iter().map(|&code| algebra.holds(part, id, code));
            let first = values.next()?;
            constant ^= first;
            (self.offsets[id.index()]..)
                .zip(values)
                .for_each(|(bit, value)| vector.set_bit(bit, value ^ first));
        }
        vector.set_bit(self.last_bit(), constant);
        Some(vector)
    }

    fn reduce(&self, mut row: Row) -> Row {
        while let Some(pivot) =
            row.vector.trailing_zeros().and_then(|lowest| self.rows.get(&lowest))
        {
            row.vector ^= &pivot.vector;
            row.labels ^= &pivot.labels;
        }
        row
    }
}

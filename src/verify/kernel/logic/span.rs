//! Gaussian elimination over GF(2).

use rustc_hash::FxHashMap;

use super::function::{Function, Functions, Vector, add};

/// The word that holds a function's constant. It comes last, so it is never eliminated.
pub const CONSTANT: u32 = u32::MAX;

/// All XORs of some vectors, which stand for functions that are 0.
#[derive(Clone, Default)]
pub struct Span {
    /// By their lowest bits.
    rows: FxHashMap<(u32, u32), Vector>,
}

pub fn vector(functions: &Functions, f: Function) -> Vector {
    functions.vector(f).iter().copied().chain(f.is_negated().then_some((CONSTANT, 1))).collect()
}

fn pivot(vector: &Vector) -> Option<(u32, u32)> {
    vector.first().map(|&(index, bits)| (index, bits.trailing_zeros()))
}

impl Span {
    pub fn insert(&mut self, vector: Vector) {
        let rest = self.reduce(vector);
        self.rows.extend(pivot(&rest).map(|pivot| (pivot, rest)));
    }

    /// Adds rows to the vector for as long as that clears its lowest bit.
    pub fn reduce(&self, mut vector: Vector) -> Vector {
        while let Some(row) = pivot(&vector).and_then(|pivot| self.rows.get(&pivot)) {
            vector = add(&vector, row);
        }
        vector
    }

    /// Whether the vector's function is 0 wherever all of the span's are. If the span has the
    /// constant 1, that is nowhere.
    pub fn implies(&self, vector: Vector) -> bool {
        self.rows.contains_key(&(CONSTANT, 0)) || self.reduce(vector).is_empty()
    }
}

//! Names the value on each wire as flips change it, so that an uncomputation is seen to be one.
//!
//! A value is an input XORed with a list of products of earlier values. Equal names mean equal
//! values on every basis state. Unequal names prove nothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ops::Control;
use crate::circuit::Qubit;
use crate::index::index_type;

index_type! {
    /// A place in [`History::origins`].
    Value
}

/// The name of a [`Product`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ProductId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub value: Value,
    pub negated: bool,
}

/// An AND of literals, in order.
pub type Product = SmallVec<[Literal; 3]>;

pub struct History {
    wires: Vec<Literal>,
    /// For each value but an input, the value and the product that it is the XOR of.
    origins: Vec<Option<(Value, ProductId)>>,
    values: FxHashMap<(Value, ProductId), Value>,
    products: FxHashMap<Product, ProductId>,
}

impl History {
    /// How many later flips of a wire may stand between a flip and the one that undoes it.
    const REACH: usize = 8;

    pub fn new(width: usize) -> Self {
        let input = |qubit| Literal { value: Value::new(qubit), negated: false };
        Self {
            wires: (0..width).map(input).collect(),
            origins: vec![None; width],
            values: FxHashMap::default(),
            products: FxHashMap::default(),
        }
    }

    pub fn literal(&self, qubit: Qubit) -> Literal {
        self.wires[qubit.index()]
    }

    /// The literal that is true where the control holds.
    pub fn condition(&self, control: Control) -> Literal {
        let Literal { value, negated } = self.literal(control.qubit());
        Literal { value, negated: negated == control.value() }
    }

    pub fn product(&self, controls: &[Control]) -> Product {
        let mut product: Product =
            controls.iter().map(|&control| self.condition(control)).collect();
        product.sort_unstable();
        product
    }

    /// Whether the wire holds its input again, negated or not.
    pub fn is_restored(&self, qubit: Qubit) -> bool {
        self.literal(qubit).value.0 == qubit.0
    }

    /// Gives the wire a value that has nothing to do with any other.
    pub fn forget(&mut self, qubit: Qubit) {
        self.wires[qubit.index()] =
            Literal { value: Value::new(self.origins.len()), negated: false };
        self.origins.push(None);
    }

    pub fn flip(&mut self, controls: &[Control], target: Qubit) {
        if controls.is_empty() {
            self.wires[target.index()].negated ^= true;
            return;
        }
        let unused = ProductId(self.products.len());
        let product = *self.products.entry(self.product(controls)).or_insert(unused);
        let old = self.literal(target).value;
        let new =
            self.without(old, product, Self::REACH).unwrap_or_else(|| self.with(old, product));
        self.wires[target.index()].value = new;
    }

    fn with(&mut self, value: Value, product: ProductId) -> Value {
        *self.values.entry((value, product)).or_insert_with(|| {
            self.origins.push(Some((value, product)));
            Value::new(self.origins.len() - 1)
        })
    }

    fn without(&mut self, value: Value, product: ProductId, reach: usize) -> Option<Value> {
        let (before, last) = self.origins[value.index()]?;
        if last == product {
            return Some(before);
        }
        let rest = self.without(before, product, reach.checked_sub(1)?)?;
        Some(self.with(rest, last))
    }
}

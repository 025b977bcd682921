//! Guesses the full and half adders of a circuit from the values that its wires have had.
//!
//! A carry is s ⊕ (a ⊕ s)(b ⊕ s). So a product and a value that ends in it give s, and with it a and b.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::function::{Function, Functions};

#[derive(Clone, Copy)]
pub struct Adder {
    pub inputs: [Function; 3],
    pub sum: Function,
    pub carry: Function,
}

/// What is known of one product.
#[derive(Default)]
pub struct Uses {
    /// The values whose newest product it is, in the order in which they came.
    pub values: Vec<Function>,
    /// The adders whose carry it may be in. The last is the half adder of its operands.
    pub adders: Vec<Adder>,
}

#[derive(Default)]
pub struct Adders {
    pub by_product: BTreeMap<Function, Uses>,
    values: FxHashSet<Function>,
    /// The products that have new values.
    changed: BTreeSet<Function>,
}

impl Adders {
    pub fn observe(&mut self, functions: &Functions, value: Function) {
        if self.values.insert(value.plain())
            && let Some(product) = functions.last_product(value)
        {
            self.by_product.entry(product).or_default().values.push(value.plain());
            self.changed.insert(product);
        }
    }

    fn was_on_wire(&self, f: Function) -> bool {
        self.values.contains(&f.plain())
    }

    /// The values that may be the highest digit of a new total, the likeliest first. A product with
    /// neither a third input nor a sum is more likely to be part of a comparison.
    pub fn new_tops(&mut self, marking: &mut Marking) -> Vec<Function> {
        let mut tops = vec![];
        for product in std::mem::take(&mut self.changed) {
            let adders = self.adders(marking, product);
            let is_adder = adders.len() > 1 || self.was_on_wire(adders[0].sum);
            let uses = self.by_product.entry(product).or_default();
            tops.extend(uses.values.iter().filter(|_| is_adder));
            uses.adders = adders;
        }
        tops.reverse();
        tops
    }

    fn adders(&self, marking: &mut Marking, product: Function) -> Vec<Adder> {
        let [u, v] = marking.knowledge().functions.operands(product).expect("it is a product");
        let carries = self.by_product[&product].values.iter().filter(|&&it| it != product);
        let mut adders = vec![];
        for &carry in carries.chain([&product]) {
            let s = marking.xor(carry, product);
            let [a, b] = [u, v].map(|operand| marking.xor(operand, s));
            // A term that is read once may go straight onto the wire of an operand.
            let is_input = |f: Function| {
                let product = marking.knowledge().functions.last_product(f);
                f.as_constant().is_none()
                    && (product.is_none_or(|it| it == f.plain()) || self.was_on_wire(f))
            };
            if carry == product || is_input(a) && is_input(b) {
                adders.push(Adder { inputs: [a, b, s], sum: marking.xor(u, b), carry });
            }
        }
        adders
    }
}

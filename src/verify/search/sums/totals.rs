//! Follows adders back from a digit, to the small terms that they add up.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::adders::{Adder, Adders};
use super::terms::Terms;
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::equations::{EquationId, Identity, MAX_MULTIPLE};
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::linear::Linear;

/// The weight of the digit to start from. Each column further down has half of it.
const TOP_WEIGHT: i128 = MAX_MULTIPLE / 2;

/// With more outputs, it is only a part of some adders.
const MAX_OUTPUTS: usize = 48;

/// The equation says that the monomials add up to the outputs of some adders.
pub struct Total {
    pub equation: EquationId,
    pub monomials: Linear,
    /// The outputs, the heaviest first.
    pub outputs: Vec<Function>,
    /// The carries that the circuit drops, unless they are 0 on every candidate.
    pub overflows: Vec<Function>,
    products: Vec<Function>,
}

pub struct Totals {
    pub adders: Adders,
    pub terms: Terms,
    /// In a tree, a total may fit its wires only because of the checks before it.
    may_overflow: bool,
    by_top: FxHashMap<Function, Option<Rc<Total>>>,
    /// The products in the totals that were adopted.
    adopted: FxHashSet<Function>,
}

/// The identities add up to the inputs less the outputs, but for a constant.
#[derive(Default)]
struct Rewriting {
    inputs: Linear,
    outputs: Linear,
    identities: Vec<(Identity, i128)>,
    overflows: Vec<Function>,
    products: Vec<Function>,
}

impl Rewriting {
    fn add(&mut self, adder: Adder, times: i128) {
        adder.inputs.into_iter().for_each(|input| self.inputs.add(input, times));
        self.take(adder.sum, times);
        self.take(adder.carry, 2 * times);
        self.identities.push((Identity::Adder(adder.inputs), times));
    }

    fn add_total(&mut self, total: &Total, equation: &Linear, times: i128) {
        for (f, weight) in equation.terms() {
            match total.monomials.weight(f) {
                0 => self.take(f, -weight * times),
                _ => self.inputs.add(f, weight * times),
            }
        }
        self.identities.push((Identity::Derived(total.equation), times));
        self.products.extend(&total.products);
    }

    fn move_to_outputs(&mut self, f: Function) {
        let weight = self.inputs.weight(f);
        self.inputs.add(f, -weight);
        self.outputs.add(f, -weight);
    }

    /// What no later adder reads is an output.
    fn take(&mut self, result: Function, weight: i128) {
        match self.inputs.weight(result) {
            0 => self.outputs.add(result, weight),
            _ => self.inputs.add(result, -weight),
        }
    }
}

impl Totals {
    pub fn new(may_overflow: bool) -> Self {
        let (adders, terms, by_top, adopted) = Default::default();
        Self { adders, terms, may_overflow, by_top, adopted }
    }

    pub fn is_new(&mut self, marking: &Marking, top: Function) -> bool {
        let product = marking.knowledge().functions.last_product(top);
        !product.is_some_and(|it| self.adopted.contains(&it))
            && !self.by_top.contains_key(&top)
            && !self.terms.is_small(marking, top)
    }

    pub fn adopt(&mut self, total: &Total) {
        self.adopted.extend(&total.products);
    }

    /// The total whose highest digit this is, if its adders can be followed.
    pub fn under(&mut self, marking: &mut Marking, top: Function) -> Attempt<Option<Rc<Total>>> {
        if let Some(total) = self.by_top.get(&top) {
            return Ok(total.clone());
        }
        self.by_top.insert(top, None);
        let total = self.new_total(marking, top)?.map(Rc::new);
        self.by_top.insert(top, total.clone());
        Ok(total)
    }

    /// An adder works just as well on negated inputs. Only one way round do the digits stay in range.
    fn new_total(&mut self, marking: &mut Marking, top: Function) -> Attempt<Option<Total>> {
        let mut overflowing = None;
        for negate in [false, true] {
            let Some(rewriting) = self.rewrite(marking, top, negate)? else { return Ok(None) };
            let (exact, total) = self.finish(marking, rewriting)?;
            if total.outputs.len() > MAX_OUTPUTS {
                return Ok(None);
            } else if let Some(equation) = exact {
                return Ok(Some(Total { equation, overflows: vec![], ..total }));
            }
            overflowing = overflowing.or(Some(total));
        }
        Ok(overflowing.filter(|_| self.may_overflow))
    }

    /// Replaces outputs of adders by their inputs, from the newest adder to the oldest.
    fn rewrite(
        &mut self,
        marking: &mut Marking,
        top: Function,
        negate: bool,
    ) -> Attempt<Option<Rewriting>> {
        let origin = vec![0; marking.knowledge().space.registers.len()];
        let is_set = |marking: &Marking, f| marking.knowledge().functions.value(f, &origin);
        // The highest column is an XOR of carries, of which this much is left.
        let mut rest = top ^ is_set(marking, top);
        let mut rewriting = Rewriting::default();
        rewriting.outputs.add(rest, TOP_WEIGHT);
        let mut newest = marking.knowledge().functions.last_product(top);
        while let Some(product) = newest {
            newest = self.adders.by_product.range(..product).next_back().map(|it| *it.0);
            let uses = &self.adders.by_product[&product];
            let (adders, values) = (uses.adders.clone(), uses.values.clone());

            if marking.knowledge().functions.last_product(rest) == Some(product)
                && !self.terms.is_term(marking, rest)
            {
                let is_awaited = |adder: &&Adder| rewriting.inputs.weight(adder.sum) != 0;
                let Some(&adder) = adders.iter().find_or_first(is_awaited) else { return Ok(None) };
                let carry = adder.carry
                    ^ match rewriting.inputs.weight(adder.sum) {
                        0 => is_set(marking, adder.carry) != negate,
                        weight => weight < 0,
                    };
                rest = marking.xor(rest, carry);
                rewriting.inputs.add(carry, TOP_WEIGHT);
                let inputs = [carry, rest, Function::FALSE];
                let [_, overflow] = marking.full_adder(inputs);
                rewriting.identities.push((Identity::Adder(inputs), TOP_WEIGHT));
                rewriting.outputs.add(overflow, 2 * TOP_WEIGHT);
                rewriting.overflows.extend(Some(overflow).filter(|it| it.as_constant().is_none()));
            }

            let mut weight = |f: Function| match rewriting.inputs.weight(f) {
                0 => None,
                weight => (!self.terms.is_term(marking, f)).then_some(weight),
            };
            let by_carry = adders.iter().find_map(|&it| Some((it, weight(it.carry)?)));
            let by_sum = adders.iter().find_map(|&it| Some((it, weight(it.sum)?)));
            let inner = values.iter().find_map(|&it| Some((it, weight(it)?)));
            match (by_carry, inner, by_sum) {
                (Some((_, weight)), ..) if weight % 2 != 0 => return Ok(None),
                (Some((adder, weight)), ..) => {
                    rewriting.add(adder, weight / 2);
                    // Adding a constant 1 takes no gate: the carry is the sum, and the digit its negation.
                    if !self.terms.is_small(marking, adder.sum) {
                        rewriting.move_to_outputs(adder.sum);
                    }
                }
                // It is the highest digit of a narrower total.
                (None, Some((digit, weight)), _) => {
                    let Some(total) = self.under(marking, digit)? else { return Ok(None) };
                    let equation = marking.equation(total.equation);
                    let own = equation.weight(digit);
                    if own == 0 || weight % own != 0 || !total.overflows.is_empty() {
                        return Ok(None);
                    }
                    rewriting.add_total(&total, equation, -weight / own);
                }
                (None, None, Some((adder, weight))) => rewriting.add(adder, weight),
                (None, None, None) => continue,
            }
            rewriting.products.push(product);
        }
        rewriting.inputs.add(rest, TOP_WEIGHT);
        // An XOR of a cut's edges is often another edge, so such a sum is no output.
        for (f, weight) in rewriting.outputs.terms().collect_vec() {
            if self.terms.has_products && self.terms.is_small(marking, f) {
                rewriting.inputs.add(f, -weight);
                rewriting.outputs.add(f, -weight);
            }
        }
        let is_done = rewriting.inputs.terms().all(|(f, _)| self.terms.is_small(marking, f));
        let are_small = rewriting.identities.iter().all(|it| it.1.abs() <= MAX_MULTIPLE);
        Ok((is_done && are_small).then_some(rewriting))
    }

    /// The total, after its equation without the overflows if they can be dropped.
    fn finish(
        &mut self,
        marking: &mut Marking,
        rewriting: Rewriting,
    ) -> Attempt<(Option<EquationId>, Total)> {
        let Rewriting { inputs, outputs, identities, overflows, products } = rewriting;
        let weights = identities.iter().map(|it| it.1).chain(inputs.terms().map(|it| it.1));
        let unit = 1 << weights.map(i128::trailing_zeros).fold(TOP_WEIGHT.ilog2(), u32::min);
        let identities = identities.into_iter().map(|(identity, times)| (identity, times / unit));
        let inputs: Linear = inputs.terms().map(|(f, weight)| (f, weight / unit)).collect();
        let plain = marking.add_up(&identities.collect_vec())?;
        let (equation, monomials) =
            self.terms.expand(marking, Identity::Derived(plain), &inputs)?;

        let top_weight = TOP_WEIGHT / unit;
        let mut exact = overflows.is_empty().then_some(equation);
        if exact.is_none() {
            exact = marking.drop_multiples(equation, 2 * top_weight)?;
        }
        // Products have closer bounds as the circuit has them than once they are multiplied out.
        if exact.is_none()
            && let Some(plain) = marking.drop_multiples(plain, 2 * top_weight)?
        {
            exact = Some(self.terms.expand(marking, Identity::Derived(plain), &inputs)?.0);
        }
        let outputs = outputs.terms().filter(|it| !overflows.iter().any(|own| own.plain() == it.0));
        let outputs = outputs.sorted_by_key(|it| Reverse(it.1.abs())).map(|it| it.0).collect();
        Ok((exact, Total { equation, monomials, outputs, overflows, products }))
    }
}

//! Binary decision diagrams, with complemented edges and a budget.
//!
//! Variable 0 is at the top. Once the budget is spent every result is meaningless, so a conclusion
//! counts only if [`Bdds::is_spent`] is still false after it.

use std::hash::BuildHasher;
use std::ops::{BitXor, Not, Range};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Watch;

/// How much work the diagrams may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// A node takes about 40 bytes. Past 2³¹ they could not be numbered.
    pub nodes: usize,
    /// A step takes about 100 ns.
    pub steps: usize,
}

/// A Boolean function: a node, and in the lowest bit whether it is negated. Equal functions are
/// equal values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bdd(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    variable: u32,
    /// Never negated.
    low: Bdd,
    high: Bdd,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Connective {
    And,
    Xor,
    Constrain,
    Meets,
}

type Task = (Connective, Bdd, Bdd);

pub struct Bdds<'a> {
    nodes: Vec<Decision>,
    unique: FxHashMap<Decision, Bdd>,
    /// Recent results, each in the slot that its hash picks.
    cache: Vec<Option<(Task, Bdd)>>,
    /// For each node, the last walk that met it.
    visits: Vec<u32>,
    walks: u32,
    steps: usize,
    budget: Budget,
    is_spent: bool,
    watch: &'a dyn Watch,
}

impl Bdd {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    /// The function's value where every variable is 0.
    pub fn at_origin(self) -> bool {
        self.0 & 1 == 1
    }

    fn index(self) -> usize {
        self.0 as usize >> 1
    }
}

impl From<bool> for Bdd {
    fn from(constant: bool) -> Self {
        Self(constant.into())
    }
}

impl Not for Bdd {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true
    }
}

impl BitXor<bool> for Bdd {
    type Output = Self;

    fn bitxor(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl<'a> Bdds<'a> {
    /// An interruption spends the budget.
    pub fn new(budget: Budget, watch: &'a dyn Watch) -> Self {
        let nodes = vec![Decision { variable: u32::MAX, low: Bdd::FALSE, high: Bdd::FALSE }];
        let (unique, visits, cache) = (FxHashMap::default(), vec![], vec![None; 1 << 8]);
        Self { nodes, unique, cache, visits, walks: 0, steps: 0, budget, is_spent: false, watch }
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn variable(&mut self, variable: u32) -> Bdd {
        self.branch(variable, Bdd::FALSE, Bdd::TRUE)
    }

    /// `high` where the variable is 1, and otherwise `low`. Both have only later variables.
    pub fn branch(&mut self, variable: u32, low: Bdd, high: Bdd) -> Bdd {
        self.is_spent |= self.nodes.len() >= self.budget.nodes;
        if low == high || self.is_spent {
            return low;
        }
        let negated = low.at_origin();
        let node = Decision { variable, low: low ^ negated, high: high ^ negated };
        if self.nodes.len() > self.cache.len() {
            self.cache = vec![None; 2 * self.cache.len()];
        }
        let found = self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Bdd(2 * (self.nodes.len() as u32 - 1))
        });
        *found ^ negated
    }

    pub fn and(&mut self, f: Bdd, g: Bdd) -> Bdd {
        match (f.min(g), f.max(g)) {
            (Bdd::TRUE, other) => other,
            (f, g) if f == Bdd::FALSE || f == !g => Bdd::FALSE,
            (f, g) if f == g => f,
            (f, g) => self.expand((Connective::And, f, g)),
        }
    }

    pub fn or(&mut self, f: Bdd, g: Bdd) -> Bdd {
        !self.and(!f, !g)
    }

    pub fn xor(&mut self, f: Bdd, g: Bdd) -> Bdd {
        let negated = f.at_origin() ^ g.at_origin();
        let (f, g) = (f ^ f.at_origin(), g ^ g.at_origin());
        let result = match (f.min(g), f.max(g)) {
            (Bdd::FALSE, other) => other,
            (f, g) if f == g => Bdd::FALSE,
            (f, g) => self.expand((Connective::Xor, f, g)),
        };
        result ^ negated
    }

    /// Whether the functions are both 1 somewhere. Unlike their AND, this makes no nodes.
    pub fn meets(&mut self, f: Bdd, g: Bdd) -> bool {
        match (f.min(g), f.max(g)) {
            (f, g) if f == Bdd::FALSE || f == !g => false,
            (f, g) => {
                f == Bdd::TRUE || f == g || self.expand((Connective::Meets, f, g)) == Bdd::TRUE
            }
        }
    }

    /// Coudert and Madre's generalised cofactor: `f` at the nearest point where `care` holds. Two
    /// functions that agree wherever it holds become equal, and ANDs and XORs are preserved.
    pub fn constrain(&mut self, f: Bdd, care: Bdd) -> Bdd {
        if f.index() == 0 || care.index() == 0 {
            return f;
        }
        self.expand((Connective::Constrain, f ^ f.at_origin(), care)) ^ f.at_origin()
    }

    /// `f` with every variable outside `kept` set to 0.
    pub fn zero_outside(&mut self, f: Bdd, kept: &Range<u32>) -> Bdd {
        let variable = self.nodes[f.index()].variable;
        if variable >= kept.end {
            return f.at_origin().into();
        }
        let [low, high] = self.cofactors(f, variable);
        let low = self.zero_outside(low, kept);
        let high = if variable < kept.start { low } else { self.zero_outside(high, kept) };
        self.branch(variable, low, high)
    }

    /// Splits a task on its first variable.
    fn expand(&mut self, task @ (operation, f, g): Task) -> Bdd {
        let hash = FxBuildHasher.hash_one(task) as usize;
        if let Some((known, result)) = self.cache[hash & (self.cache.len() - 1)]
            && known == task
        {
            return result;
        }
        self.steps += 1;
        self.is_spent |= self.steps > self.budget.steps
            || self.steps.is_multiple_of(4096) && self.watch.interrupted();
        if self.is_spent {
            return Bdd::FALSE;
        }
        let apply = match operation {
            Connective::And => Self::and,
            Connective::Xor => Self::xor,
            Connective::Constrain => Self::constrain,
            Connective::Meets => |bdds: &mut Self, f, g| bdds.meets(f, g).into(),
        };
        let variable = self.nodes[f.index()].variable.min(self.nodes[g.index()].variable);
        let ([f0, f1], [g0, g1]) = (self.cofactors(f, variable), self.cofactors(g, variable));
        let result = match (operation, g0, g1) {
            (Connective::Meets, ..) => (self.meets(f0, g0) || self.meets(f1, g1)).into(),
            (Connective::Constrain, Bdd::FALSE, _) => apply(self, f1, g1),
            (Connective::Constrain, _, Bdd::FALSE) => apply(self, f0, g0),
            _ => {
                let (low, high) = (apply(self, f0, g0), apply(self, f1, g1));
                self.branch(variable, low, high)
            }
        };
        let slot = hash & (self.cache.len() - 1);
        self.cache[slot] = Some((task, result));
        result
    }

    fn cofactors(&self, f: Bdd, variable: u32) -> [Bdd; 2] {
        let node = self.nodes[f.index()];
        if node.variable == variable {
            [node.low, node.high].map(|side| side ^ f.at_origin())
        } else {
            [f, f]
        }
    }

    pub fn evaluate(&self, mut f: Bdd, value: impl Fn(u32) -> bool) -> bool {
        while f.index() != 0 {
            let variable = self.nodes[f.index()].variable;
            f = self.cofactors(f, variable)[usize::from(value(variable))];
        }
        f == Bdd::TRUE
    }

    /// Calls `visit` with each variable on which the function depends, perhaps many times.
    pub fn for_each_variable(&mut self, f: Bdd, mut visit: impl FnMut(u32)) {
        self.walks += 1;
        self.visits.resize(self.nodes.len(), 0);
        let mut open = vec![f.index()];
        while let Some(index) = open.pop() {
            if index != 0 && std::mem::replace(&mut self.visits[index], self.walks) != self.walks {
                let Decision { variable, low, high } = self.nodes[index];
                visit(variable);
                open.extend([low.index(), high.index()]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Unwatched;

    /// The function of five variables with this truth table.
    fn function(bdds: &mut Bdds, table: u32) -> Bdd {
        let mut level: Vec<_> = (0..32).map(|point| Bdd::from(table >> point & 1 == 1)).collect();
        for variable in (0..5).rev() {
            level = level.chunks(2).map(|pair| bdds.branch(variable, pair[0], pair[1])).collect();
        }
        level[0]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn operations_agree_with_truth_tables(a: u32, b: u32, care in 1u32..) {
            let bdds = &mut Bdds::new(Budget { nodes: 1 << 16, steps: 1 << 20 }, &Unwatched);
            let [f, g, inside, alike] = [a, b, care, a & care | b & !care].map(|table| function(bdds, table));
            prop_assert_eq!(bdds.and(f, g), function(bdds, a & b));
            prop_assert_eq!(bdds.or(f, !g), function(bdds, a | !b));
            prop_assert_eq!(bdds.xor(f, g), function(bdds, a ^ b));
            let rest = function(bdds, !a & b);
            prop_assert_eq!((bdds.meets(f, g), bdds.meets(f, rest)), (a & b != 0, false));
            prop_assert_eq!(bdds.evaluate(f, |variable| variable == 3), a >> 2 & 1 == 1);
            let axis = (0..32).fold(0, |axis, point| axis | (a >> (point & 0b01100) & 1) << point);
            prop_assert_eq!(bdds.zero_outside(f, &(1..3)), function(bdds, axis));

            let constrained = bdds.constrain(f, inside);
            prop_assert_eq!(bdds.and(constrained, inside), function(bdds, a & care));
            prop_assert_eq!(bdds.constrain(alike, inside), constrained);
        }
    }
}

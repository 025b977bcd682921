//! Small formulas of XORs and ANDs, computed without copying the wires that they read.
//!
//! A leaf is an XOR of wires. It is formed on one of them for the length of a Toffoli, and that
//! wire is then restored.

use std::fmt;

use itertools::Itertools;
use smallvec::SmallVec;

use super::script::{Script, Step, Wire};

/// An XOR-AND graph that is a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Xag<Leaf> {
    Leaf(Leaf),
    Xor(Vec<Self>),
    And(Vec<Self>),
    /// The selector, the value where that is 1, and the value where it is 0. It takes one Toffoli.
    Mux(Box<[Self; 3]>),
}

/// The XOR of a constant and some distinct wires.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    pub constant: bool,
    pub wires: SmallVec<[Wire; 4]>,
}

/// XORs a product onto a wire.
struct Product {
    factors: [Affine; 2],
    target: Wire,
}

impl<Leaf> Xag<Leaf> {
    pub fn all(leaves: impl IntoIterator<Item = Leaf>) -> Self {
        Self::And(leaves.into_iter().map(Self::Leaf).collect())
    }

    pub fn map<New>(self, rename: &mut impl FnMut(Leaf) -> New) -> Xag<New> {
        match self {
            Self::Leaf(leaf) => Xag::Leaf(rename(leaf)),
            Self::Xor(terms) => Xag::Xor(terms.into_iter().map(|it| it.map(rename)).collect()),
            Self::And(factors) => Xag::And(factors.into_iter().map(|it| it.map(rename)).collect()),
            Self::Mux(parts) => Xag::Mux(Box::new(parts.map(|it| it.map(rename)))),
        }
    }
}

impl<Leaf: fmt::Display> fmt::Display for Xag<Leaf> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(leaf) => write!(f, "s{leaf}"),
            Self::Xor(terms) => write!(f, "({})", terms.iter().format(" ^ ")),
            Self::And(factors) => write!(f, "({})", factors.iter().format(" & ")),
            Self::Mux(parts) => write!(f, "({} ? {} : {})", parts[0], parts[1], parts[2]),
        }
    }
}

impl Affine {
    pub fn of(wire: Wire) -> Self {
        Self { constant: false, wires: [wire].into_iter().collect() }
    }

    fn one() -> Self {
        Self { constant: true, wires: SmallVec::new() }
    }

    pub fn add(&mut self, other: &Self) {
        self.constant ^= other.constant;
        for &wire in &other.wires {
            match self.wires.iter().position(|&own| own == wire) {
                Some(place) => drop(self.wires.remove(place)),
                None => self.wires.push(wire),
            }
        }
    }
}

/// Lowers one formula.
pub struct XagWriter<'a> {
    script: &'a mut Script,
    leaves: &'a [Affine],
    /// When each search wire is last read. A leaf is formed on the one that is done with soonest,
    /// since the last restoring of a wire can be left out.
    last_reads: &'a [usize],
    scratch: Vec<Wire>,
    products: Vec<Product>,
}

impl<'a> XagWriter<'a> {
    pub fn new(script: &'a mut Script, leaves: &'a [Affine], last_reads: &'a [usize]) -> Self {
        Self { script, leaves, last_reads, scratch: vec![], products: vec![] }
    }

    /// XORs the formula onto `target`, and leaves garbage on its scratch wires.
    pub fn add(&mut self, xag: &Xag<usize>, target: Wire) {
        match xag {
            Xag::Leaf(leaf) => self.push([self.leaves[*leaf].clone(), Affine::one()], target),
            Xag::Xor(terms) => terms.iter().for_each(|term| self.add(term, target)),
            Xag::And(factors) if factors.len() == 1 => self.add(&factors[0], target),
            Xag::And(factors) => {
                let mut factors = factors.iter().map(|it| self.operand(it)).collect_vec();
                let last = factors.pop().unwrap_or_else(Affine::one);
                let rest = factors.into_iter().reduce(|so_far, factor| {
                    let both = self.take();
                    self.push([so_far, factor], both);
                    Affine::of(both)
                });
                self.push([rest.unwrap_or_else(Affine::one), last], target);
            }
            // zero ⊕ selector · (zero ⊕ one)
            Xag::Mux(parts) => {
                let ([selector, one, zero], difference) = (&**parts, self.take());
                self.add(zero, difference);
                self.push([Affine::of(difference), Affine::one()], target);
                self.add(one, difference);
                let selector = self.operand(selector);
                self.push([selector, Affine::of(difference)], target);
            }
        }
    }

    /// Clears and releases the scratch wires.
    pub fn uncompute(mut self) {
        for product in std::mem::take(&mut self.products).iter().rev() {
            if self.scratch.binary_search(&product.target).is_ok() {
                self.write(product);
            }
        }
        self.scratch.iter().for_each(|&wire| self.script.push(Step::Release(wire)));
    }

    fn take(&mut self) -> Wire {
        *self.scratch.push_mut(self.script.take())
    }

    fn operand(&mut self, xag: &Xag<usize>) -> Affine {
        match xag {
            Xag::Leaf(leaf) => self.leaves[*leaf].clone(),
            Xag::And(only) | Xag::Xor(only) if only.len() == 1 => self.operand(&only[0]),
            Xag::And(_) | Xag::Xor(_) | Xag::Mux(_) => {
                let wire = self.take();
                self.add(xag, wire);
                Affine::of(wire)
            }
        }
    }

    fn push(&mut self, factors: [Affine; 2], target: Wire) {
        let product = Product { factors, target };
        self.write(&product);
        self.products.push(product);
    }

    fn write(&mut self, Product { factors: [a, b], target }: &Product) {
        let is_within = |a: &Affine, b: &Affine| a.wires.iter().all(|wire| b.wires.contains(wire));
        let (a, b) = if is_within(a, b) { (b, a) } else { (a, b) };
        // The wire for `a` is one that `b` does not read, and it is formed first.
        let own = self.pivot(a.wires.iter().filter(|wire| !b.wires.contains(wire)));
        match (own, self.pivot(b.wires.iter())) {
            (Some(on_a), Some(on_b)) => {
                let start = self.script.steps.len();
                self.script.add_affine(a, on_a);
                self.script.add_affine(b, on_b);
                let formed = start..self.script.steps.len();
                self.script.push(Step::Toffoli(on_a, on_b, *target));
                self.script.uncompute(formed);
            }
            (_, None) if b.constant => self.script.add_affine(a, *target),
            (None, Some(_)) if a.constant == b.constant => self.script.add_affine(a, *target),
            // A factor is 0, or each is the negation of the other.
            (_, None) | (None, Some(_)) => {}
        }
    }

    fn pivot<'w>(&self, wires: impl Iterator<Item = &'w Wire>) -> Option<Wire> {
        wires.copied().min_by_key(|wire| *self.last_reads.get(wire.index()).unwrap_or(&usize::MAX))
    }
}

impl Script {
    /// XORs all of `affine` onto `target`, except for `target` itself.
    pub fn add_affine(&mut self, affine: &Affine, target: Wire) {
        affine.wires.iter().filter(|&&wire| wire != target).for_each(|&wire| self.cx(wire, target));
        if affine.constant {
            self.not(target);
        }
    }
}

//! Boolean functions of the search bits, in a form in which a gate that is applied again cancels.
//!
//! A function is the XOR of a constant, a truth table for each register, and some products. A
//! product is an AND that reaches over several registers, and is known only by its operands. Equal
//! XORs are one [`Function`], though one function can have several forms that hold products.

use std::collections::BTreeSet;
use std::ops::{BitXor, Not};
use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use crate::bits::ones_in;
use crate::verify::kernel::space::{CandidateSpace, Register, RegisterId};
use crate::verify::kernel::{Attempt, Failure};

/// The most words that the functions may take.
const MAX_SIZE: usize = 1 << 25;

/// The most codes of a register that get a function each.
const MAX_INDICATORS: usize = 1 << 10;

/// A place in [`Functions`], and in the lowest bit whether it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Function(u32);

/// A sparse vector over GF(2): its words that are not zero, in order, each after its index.
pub type Vector = Rc<[(u32, u64)]>;

/// A bit for each code of a register.
pub type Codes = Vec<u64>;

#[derive(Clone, Copy)]
pub enum Form {
    Zero,
    Table(RegisterId),
    /// The first way in which it was formed.
    Sum(Function, Function),
    Product(Function, Function),
}

pub struct Functions {
    /// A vector has each register's table, which is 0 on code 0, and then a bit for each product.
    forms: Vec<(Form, Vector)>,
    by_vector: FxHashMap<Vector, Function>,
    products: FxHashMap<[Function; 2], Function>,
    /// The first word of each register, and then that of the products.
    offsets: Vec<u32>,
    all_codes: Vec<Codes>,
    /// Roughly, in words.
    size: usize,
}

impl Function {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The function or its negation, whichever is not negated.
    pub fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    /// Its place in a list in which each plain function comes just before its negation.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self.is_negated())
    }
}

impl BitXor<bool> for Function {
    type Output = Self;

    fn bitxor(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Function {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true
    }
}

pub fn add(a: &[(u32, u64)], b: &[(u32, u64)]) -> Vector {
    let words = a.iter().merge_join_by(b, |a, b| a.0.cmp(&b.0)).map(|pair| match pair {
        EitherOrBoth::Both(a, b) => (a.0, a.1 ^ b.1),
        EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => *only,
    });
    words.filter(|word| word.1 != 0).collect()
}

pub fn codes_where(count: usize, test: impl Fn(usize) -> bool) -> Codes {
    let mut codes = vec![0; count.div_ceil(64)];
    (0..count).for_each(|code| codes[code / 64] |= u64::from(test(code)) << (code % 64));
    codes
}

pub fn has(codes: &[u64], code: usize) -> bool {
    codes[code / 64] >> (code % 64) & 1 == 1
}

impl Functions {
    pub fn new(space: &CandidateSpace) -> Self {
        let all_codes = space.registers.iter().map(|it| codes_where(it.rows.len(), |_| true));
        let (all_codes, mut offsets) = (all_codes.collect_vec(), vec![0]);
        all_codes
            .iter()
            .for_each(|all| offsets.push(offsets[offsets.len() - 1] + all.len() as u32));
        let forms = vec![(Form::Zero, Vector::default())];
        let by_vector = FxHashMap::from_iter([(Vector::default(), Function::FALSE)]);
        Self { forms, by_vector, products: FxHashMap::default(), offsets, all_codes, size: 0 }
    }

    pub fn check_size(&self) -> Attempt<()> {
        Failure::unless(self.size <= MAX_SIZE, "the wires' functions are too large")
    }

    /// Like [`Self::vector`], it leaves out whether the function is negated.
    pub fn form(&self, f: Function) -> Form {
        self.forms[f.0 as usize / 2].0
    }

    pub fn vector(&self, f: Function) -> &Vector {
        &self.forms[f.0 as usize / 2].1
    }

    /// The index of the first word after the tables.
    pub fn table_words(&self) -> u32 {
        self.offsets[self.offsets.len() - 1]
    }

    /// Whether the function is an XOR of tables.
    pub fn is_parity(&self, f: Function) -> bool {
        self.vector(f).last().is_none_or(|word| word.0 < self.table_words())
    }

    /// The registers whose tables are in the function's XOR.
    pub fn registers(&self, f: Function) -> Vec<RegisterId> {
        self.vector(f).iter().filter_map(|word| self.owner(word.0)).dedup().collect()
    }

    fn owner(&self, word: u32) -> Option<RegisterId> {
        let owner = || RegisterId::new(self.offsets.partition_point(|&first| first <= word) - 1);
        (word < self.table_words()).then(owner)
    }

    /// The words of the register's table in the function's XOR.
    fn words(&self, f: Function, id: RegisterId) -> &[(u32, u64)] {
        let vector = self.vector(f);
        let place =
            |next: usize| vector.partition_point(|word| word.0 < self.offsets[id.index() + next]);
        &vector[place(0)..place(1)]
    }

    pub fn has_table(&self, f: Function, id: RegisterId) -> bool {
        !self.words(f, id).is_empty()
    }

    /// The register's table in the function's XOR, with the function's constant.
    pub fn codes(&self, f: Function, id: RegisterId) -> Codes {
        let all = &self.all_codes[id.index()];
        let mut codes = if f.is_negated() { all.clone() } else { vec![0; all.len()] };
        for &(index, bits) in self.words(f, id) {
            codes[(index - self.offsets[id.index()]) as usize] ^= bits;
        }
        codes
    }

    /// The function that is 1 where the register has one of the codes.
    pub fn table(&mut self, id: RegisterId, codes: &[u64]) -> Function {
        let (negated, all) = (has(codes, 0), &self.all_codes[id.index()]);
        let words =
            codes.iter().zip(all).map(|(own, all)| if negated { !own & all } else { own & all });
        let vector = (self.offsets[id.index()]..).zip(words).filter(|word| word.1 != 0).collect();
        self.intern(vector, Form::Table(id)) ^ negated
    }

    /// The function that is a search bit.
    pub fn bit(&mut self, space: &CandidateSpace, bit: usize) -> Function {
        let id = space.owner(bit);
        let Register { bits, rows, .. } = space.register(id);
        self.table(id, &codes_where(rows.len(), |code| code >> (bit - bits.start) & 1 == 1))
    }

    /// For each of the register's codes, the function that is 1 where it has that code.
    pub fn indicators(&mut self, id: RegisterId) -> Attempt<Vec<Function>> {
        let words = self.all_codes[id.index()].len();
        Failure::unless(64 * words <= MAX_INDICATORS, "a register has too many codes for clauses")?;
        let indicator = |code: usize| {
            let mut codes = vec![0; words];
            codes[code / 64] = 1 << (code % 64);
            codes
        };
        let all = self.all_codes[id.index()].clone();
        Ok(ones_in(&all).map(|code| self.table(id, &indicator(code))).collect())
    }

    pub fn xor(&mut self, f: Function, g: Function) -> Function {
        let vector = add(self.vector(f), self.vector(g));
        let ends = [vector.first(), vector.last()].map(|word| self.owner(word?.0));
        let form = match ends {
            [Some(first), Some(last)] if first == last => Form::Table(first),
            _ => Form::Sum(f.plain(), g.plain()),
        };
        self.intern(vector, form) ^ (f.is_negated() != g.is_negated())
    }

    pub fn and(&mut self, f: Function, g: Function) -> Function {
        let (f, g) = (f.min(g), f.max(g));
        match (self.form(f), self.form(g)) {
            _ if f == Function::FALSE || f == !g => Function::FALSE,
            _ if f == Function::TRUE || f == g => g,
            (Form::Table(id), Form::Table(other)) if id == other => {
                let both = self.codes(f, id).into_iter().zip(self.codes(g, id)).map(|(a, b)| a & b);
                self.table(id, &both.collect_vec())
            }
            _ => self.products.get(&[f, g]).copied().unwrap_or_else(|| {
                let count = self.products.len() as u32;
                let vector = Rc::new([(self.table_words() + count / 64, 1 << (count % 64))]);
                let product = self.intern(vector, Form::Product(f, g));
                *self.products.entry([f, g]).or_insert(product)
            }),
        }
    }

    pub fn all(&mut self, operands: impl IntoIterator<Item = Function>) -> Function {
        operands.into_iter().fold(Function::TRUE, |all, f| self.and(all, f))
    }

    /// The XOR of the three, and their majority s ⊕ (a ⊕ s)(b ⊕ s).
    pub fn full_adder(&mut self, [a, b, s]: [Function; 3]) -> [Function; 2] {
        let [u, v] = [a, b].map(|it| self.xor(it, s));
        let both = self.and(u, v);
        [self.xor(u, b), self.xor(s, both)]
    }

    /// The newest product in the function's XOR.
    pub fn last_product(&self, f: Function) -> Option<Function> {
        let &(index, bits) = self.vector(f).last().filter(|word| word.0 >= self.table_words())?;
        Some(self.by_vector[&[(index, 1 << bits.ilog2())][..]])
    }

    fn intern(&mut self, vector: Vector, form: Form) -> Function {
        *self.by_vector.entry(vector).or_insert_with_key(|vector| {
            self.size += 2 * vector.len() + 16;
            self.forms.push((form, Rc::clone(vector)));
            Function(2 * (self.forms.len() as u32 - 1))
        })
    }

    /// The function's value where each register has its code.
    pub fn value(&self, f: Function, codes: &[usize]) -> bool {
        let mut values = FxHashMap::<Function, bool>::default();
        for g in self.cone(&[f], |_| false) {
            let of = |operand: Function| values[&operand.plain()] != operand.is_negated();
            let value = match self.form(g) {
                Form::Zero => false,
                Form::Table(id) => has(&self.codes(g, id), codes[id.index()]),
                Form::Sum(a, b) => of(a) != of(b),
                Form::Product(a, b) => of(a) && of(b),
            };
            values.insert(g, value);
        }
        values[&f.plain()] != f.is_negated()
    }

    /// The operands, if the function is a product and not its negation.
    pub fn operands(&self, f: Function) -> Option<[Function; 2]> {
        if let Form::Product(a, b) = self.form(f) {
            (!f.is_negated()).then_some([a, b])
        } else {
            None
        }
    }

    /// The function, its operands, theirs and so on. Each is 1 wherever it is.
    pub fn factors(&self, f: Function) -> Vec<Function> {
        let (mut factors, mut open) = (vec![], BTreeSet::from([f]));
        while let Some(factor) = open.pop_last() {
            open.extend(self.operands(factor).into_iter().flatten());
            factors.push(factor);
        }
        factors
    }

    /// Functions whose AND is `f`, and of which none is a product.
    pub fn prime_factors(&self, f: Function) -> Vec<Function> {
        self.factors(f).into_iter().filter(|&it| self.operands(it).is_none()).collect()
    }

    /// The plain functions from which the roots were formed, operands first. It goes below no
    /// function that `is_leaf` accepts.
    pub fn cone(
        &self,
        roots: &[Function],
        is_leaf: impl Fn(Function) -> bool,
    ) -> BTreeSet<Function> {
        let (mut cone, mut open) = (BTreeSet::new(), roots.to_vec());
        while let Some(f) = open.pop().map(Function::plain) {
            if cone.insert(f)
                && !is_leaf(f)
                && let Form::Sum(a, b) | Form::Product(a, b) = self.form(f)
            {
                open.extend([a, b]);
            }
        }
        cone
    }
}

//! Functions of the registers, on the codes that have not been ruled out.
//!
//! Every function is [constrained](Bdds::constrain) to those codes. So a wire that holds 0 on all of
//! them is the constant 0, whatever it would hold on a code out of range.

use std::ops::BitXor;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::bdd::{Bdd, Bdds};
use crate::Watch;
use crate::circuit::Qubit;
use crate::verify::space::{RegisterId, Space};

/// The XOR of a constant, functions of single registers, and one function of several that is no
/// such XOR itself.
#[derive(Clone, Default)]
pub struct Function {
    constant: bool,
    /// In order of their registers. Like `joint`, each is 0 at the origin.
    parts: SmallVec<[(RegisterId, Bdd); 2]>,
    joint: Bdd,
}

pub struct Algebra<'a> {
    pub space: &'a Space<'a>,
    pub bdds: Bdds<'a>,
    domains: Vec<Domain>,
    /// How often a domain has shrunk.
    pub epoch: usize,
}

/// The codes that a register can still have, as a list and as a function.
struct Domain {
    codes: Vec<usize>,
    care: Bdd,
}

impl Function {
    pub fn as_constant(&self) -> Option<bool> {
        (self.parts.is_empty() && self.joint == Bdd::FALSE).then_some(self.constant)
    }

    /// The constant and the parts, if the function is nothing more.
    pub fn as_parity(&self) -> Option<(bool, &[(RegisterId, Bdd)])> {
        (self.joint == Bdd::FALSE).then_some((self.constant, &self.parts))
    }
}

impl BitXor<bool> for Function {
    type Output = Self;

    fn bitxor(self, negate: bool) -> Self {
        Self { constant: self.constant ^ negate, ..self }
    }
}

impl<'a> Algebra<'a> {
    pub fn new(space: &'a Space, watch: &'a dyn Watch) -> Self {
        let mut algebra = Self { space, bdds: Bdds::new(watch), domains: vec![], epoch: 0 };
        for id in space.register_ids() {
            let codes = (0..space.register(id).rows.len()).collect();
            let care = algebra.table(id, |_| Bdd::TRUE);
            algebra.domains.push(Domain { codes, care });
        }
        algebra
    }

    /// Later registers and higher bits are nearer the top. Variables from the width on are free.
    fn variable(&self, bit: usize) -> u32 {
        (self.space.width() - 1 - bit) as u32
    }

    fn bit(&self, variable: u32) -> usize {
        self.space.width() - 1 - variable as usize
    }

    pub fn codes(&self, id: RegisterId) -> &[usize] {
        &self.domains[id.index()].codes
    }

    /// Whether the register still has a choice.
    pub fn is_open(&self, id: RegisterId) -> bool {
        self.codes(id).len() > 1
    }

    /// Keeps the codes on which `keep`, a function of this register, holds.
    pub fn narrow(&mut self, id: RegisterId, keep: Bdd) {
        let codes =
            self.codes(id).iter().copied().filter(|&code| self.holds(keep, id, code)).collect_vec();
        if codes.len() < self.codes(id).len() {
            let care = self.bdds.and(self.domains[id.index()].care, keep);
            self.domains[id.index()] = Domain { codes, care };
            self.epoch += 1;
        }
    }

    /// Keeps the codes on which `f`, which may depend on other registers too, can hold.
    pub fn narrow_to_meet(&mut self, id: RegisterId, f: Bdd) {
        let mut codes = self.codes(id).to_vec();
        codes.retain(|&code| {
            let is_code = self.table(id, |other| (other == code).into());
            self.bdds.meets(f, is_code)
        });
        let keep = self.table(id, |code| codes.contains(&code).into());
        self.narrow(id, keep);
    }

    /// The value on `code` of a function of one register.
    pub fn holds(&self, f: Bdd, id: RegisterId, code: usize) -> bool {
        let first = self.space.register(id).bits.start;
        self.bdds.evaluate(f, |variable| code >> (self.bit(variable) - first) & 1 == 1)
    }

    /// The function that is `entry(code)` where the register holds `code`. An entry may depend on
    /// earlier registers.
    pub fn table(&mut self, id: RegisterId, entry: impl FnMut(usize) -> Bdd) -> Bdd {
        let register = self.space.register(id);
        let mut level = (0..register.rows.len()).map(entry).collect_vec();
        level.resize(1 << register.bits.len(), Bdd::FALSE);
        for bit in register.bits.clone() {
            let variable = self.variable(bit);
            level =
                level.chunks(2).map(|pair| self.bdds.branch(variable, pair[0], pair[1])).collect();
        }
        level[0]
    }

    /// The registers on which the function depends, in order.
    pub fn support(&mut self, f: Bdd) -> Vec<RegisterId> {
        let (space, mut support) = (self.space, vec![]);
        self.bdds.for_each_variable(f, |variable| {
            let owner = space.owner(Qubit::new(space.width() - 1 - variable as usize));
            support.extend(owner.filter(|owner| !support.contains(owner)));
        });
        support.sort();
        support
    }

    /// The function, constrained to the present domains.
    pub fn restrict(&mut self, f: Bdd) -> Bdd {
        let support = self.support(f);
        support.iter().fold(f, |f, id| self.bdds.constrain(f, self.domains[id.index()].care))
    }

    /// As [`Algebra::restrict`], for a function that was formed in an earlier epoch.
    pub fn refresh(&mut self, old: &Function) -> Function {
        let joint = self.restrict(old.joint);
        let mut new = self.function(joint) ^ old.constant;
        for &(id, part) in &old.parts {
            let part = self.bdds.constrain(part, self.domains[id.index()].care);
            self.add(&mut new, id, part);
        }
        new
    }

    pub fn input(&mut self, bit: usize) -> Function {
        let variable = self.bdds.variable(self.variable(bit));
        let restricted = self.restrict(variable);
        self.function(restricted)
    }

    /// The diagram as an XOR of functions of single registers if it is one, and else whole.
    pub fn function(&mut self, f: Bdd) -> Function {
        let (constant, joint) = (f.at_origin(), f ^ f.at_origin());
        let parts = match &self.support(f)[..] {
            &[id] => smallvec![(id, joint)],
            support => support.iter().map(|&id| (id, self.along(joint, id))).collect(),
        };
        let separated = Function { constant, parts, joint: Bdd::FALSE };
        let is_parity = separated.parts.iter().all(|&(_, part)| part != Bdd::FALSE)
            && self.whole(&separated) == f;
        if is_parity { separated } else { Function { constant, parts: SmallVec::new(), joint } }
    }

    /// The function of one register that `f` is while all others hold 0.
    fn along(&mut self, f: Bdd, id: RegisterId) -> Bdd {
        let (bits, width) = (&self.space.register(id).bits, self.space.width() as u32);
        self.bdds.zero_outside(f, &(width - bits.end as u32..width - bits.start as u32))
    }

    /// Adds a function of one register.
    pub fn add(&mut self, sum: &mut Function, id: RegisterId, part: Bdd) {
        sum.constant ^= part.at_origin();
        let mut part = part ^ part.at_origin();
        let place = sum.parts.partition_point(|&(other, _)| other < id);
        if sum.parts.get(place).is_some_and(|&(other, _)| other == id) {
            part = self.bdds.xor(sum.parts.remove(place).1, part);
        }
        if part != Bdd::FALSE {
            sum.parts.insert(place, (id, part));
        }
    }

    pub fn xor(&mut self, f: Function, g: &Function) -> Function {
        let mut sum = f ^ g.constant;
        g.parts.iter().for_each(|&(id, part)| self.add(&mut sum, id, part));
        if g.joint != Bdd::FALSE {
            let joint = self.bdds.xor(sum.joint, g.joint);
            let Function { parts, joint, .. } = self.function(joint);
            sum.joint = joint;
            parts.into_iter().for_each(|(id, part)| self.add(&mut sum, id, part));
        }
        sum
    }

    /// The function as one diagram.
    pub fn whole(&mut self, f: &Function) -> Bdd {
        let parts =
            f.parts.iter().fold(f.constant.into(), |sum, &(_, part)| self.bdds.xor(sum, part));
        self.bdds.xor(parts, f.joint)
    }

    /// The registers that the functions' terms depend on, in order.
    pub fn reach<const N: usize>(&mut self, functions: [&Function; N]) -> Vec<RegisterId> {
        let mut reach = vec![];
        for function in functions {
            reach.extend(self.support(function.joint));
            reach.extend(function.parts.iter().map(|&(id, _)| id));
        }
        reach.sort();
        reach.dedup();
        reach
    }
}

//! What the checks so far say about several registers, used to keep later functions simple.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Function};
use super::bdd::Bdd;
use crate::model::Constraint;
use crate::verify::space::{RegisterId, Space};

/// The place of an arithmetic rule among the model's constraints.
type Cage = usize;

pub struct Lemmas {
    /// Parities that are 0.
    faults: Vec<Function>,
    faults_by_register: Vec<Vec<usize>>,
    /// The faults that have been added to an operand.
    used: BTreeSet<usize>,
    cages: Vec<Option<Cage>>,
    /// The conjunction of each cage's checks.
    passed: FxHashMap<Cage, Bdd>,
}

impl Lemmas {
    pub fn new(space: &Space) -> Self {
        let mut cages = vec![None; space.registers.len()];
        for (index, constraint) in space.model.constraints().iter().enumerate() {
            if let Constraint::Arithmetic(rule) = constraint {
                rule.variables.iter().for_each(|&of| cages[space.home(of).0.index()] = Some(index));
            }
        }
        let faults_by_register = vec![vec![]; cages.len()];
        let (faults, used, passed) = Default::default();
        Self { faults, faults_by_register, used, cages, passed }
    }

    /// The cage that has all these registers.
    pub fn cage(&self, registers: &[RegisterId]) -> Option<Cage> {
        registers.iter().map(|id| self.cages[id.index()]).all_equal_value().ok()?
    }

    pub fn faults(&self) -> &[Function] {
        &self.faults
    }

    /// Records that the function is 0, if it is a parity.
    pub fn add_fault(&mut self, fault: Function) {
        let Some((_, parts)) = fault.as_parity() else { return };
        parts
            .iter()
            .for_each(|(id, _)| self.faults_by_register[id.index()].push(self.faults.len()));
        self.faults.push(fault);
    }

    /// Records a check if it lies within a cage, and says whether that was news.
    pub fn add_cage_check(
        &mut self,
        algebra: &mut Algebra,
        check: Bdd,
        support: &[RegisterId],
    ) -> bool {
        let Some(cage) = self.cage(support) else { return false };
        let passed = self.passed.entry(cage).or_insert(Bdd::TRUE);
        std::mem::replace(passed, algebra.bdds.and(*passed, check)) != *passed
    }

    /// Rules out each code that its cage's checks leave no filling for, and says if there was one.
    pub fn propagate(&self, algebra: &mut Algebra) -> bool {
        let epoch = algebra.epoch;
        for &passed in self.passed.values() {
            for id in algebra.support(passed) {
                let passed = algebra.restrict(passed);
                algebra.narrow_to_meet(id, passed);
            }
        }
        algebra.epoch != epoch
    }

    /// The function, or a constant if its cage's checks leave it one value. So a wire that is
    /// cleared by computing a check again, in another way, turns out to be clean.
    pub fn settle(&mut self, algebra: &mut Algebra, function: Function) -> Function {
        let reach = algebra.reach([&function]);
        let cage = self.cage(&reach).filter(|_| reach.len() > 1);
        let Some(&passed) = cage.and_then(|cage| self.passed.get(&cage)) else { return function };
        let whole = algebra.whole(&function);
        let is_certain = |&value: &bool| !algebra.bdds.meets(passed, whole ^ value);
        let Some(value) = [false, true].into_iter().find(is_certain) else { return function };
        self.add_fault(function ^ value);
        Function::default() ^ value
    }

    /// Adds faults to the operands of an AND, for as long as that takes registers out of it. A
    /// reused wire can come back to one half of its old parity while it stands for the other.
    pub fn shorten(&mut self, algebra: &mut Algebra, mut operands: [Function; 2]) -> [Function; 2] {
        while let Some((fault, shorter)) = self.shorter(algebra, &operands) {
            self.used.insert(fault);
            operands = shorter;
        }
        operands
    }

    /// What is left of `cases` where shortening has changed nothing, as far as `scope` reaches.
    pub fn where_unshortened(
        &self,
        algebra: &mut Algebra,
        mut cases: Bdd,
        scope: &[RegisterId],
    ) -> Bdd {
        for &place in &self.used {
            let fault = algebra.refresh(&self.faults[place]);
            if algebra.reach([&fault]).iter().all(|id| scope.contains(id)) {
                let fault = algebra.whole(&fault);
                cases = algebra.bdds.and(cases, !fault);
            }
        }
        cases
    }

    fn shorter(
        &self,
        algebra: &mut Algebra,
        [f, g]: &[Function; 2],
    ) -> Option<(usize, [Function; 2])> {
        let reach = algebra.reach([f, g]);
        if reach.len() <= 1 {
            return None;
        }
        let is_caged = self.cage(&reach).is_some();
        [(f, g), (g, f)].into_iter().find_map(|(own, other)| {
            let &(first, _) = own.as_parity()?.1.first()?;
            self.faults_by_register[first.index()].iter().find_map(|&place| {
                let fault = algebra.refresh(&self.faults[place]);
                let sum = algebra.xor(fault, own);
                let new = algebra.reach([&sum, other]);
                let leaves_cage = is_caged && new.iter().any(|id| !reach.contains(id));
                (new.len() < reach.len() && !leaves_cage).then(|| (place, [sum, other.clone()]))
            })
        })
    }
}

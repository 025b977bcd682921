//! Follows the tree of ANDs down from a marking's roots, as its flips run.
//!
//! A needed wire that is not constant when its time comes is a check.

use itertools::Itertools;

use crate::circuit::Qubit;
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::{Marking, Need};

/// What finds the reasons for a marking's steps.
pub trait Prover<'a> {
    fn marking(&mut self) -> &mut Marking<'a>;
    /// Takes up a need whose time has come.
    fn require(&mut self, need: Need) -> Attempt<()>;
    /// Makes a wire constant if only garbage is on it.
    fn clean(&mut self, wire: Qubit) -> Attempt<()>;
}

/// For each wire, its needs that are not settled.
pub struct Needs(Vec<Vec<Pending>>);

#[derive(Clone, Copy)]
struct Pending {
    need: Need,
    is_split: bool,
}

impl Needs {
    /// Starts from the roots, before any flip has run.
    pub fn new<'a>(prover: &mut impl Prover<'a>) -> Attempt<Self> {
        let mut needs = Self(vec![vec![]; prover.marking().wires().len()]);
        let wires = prover.marking().roots().into_iter().map(|need| needs.expect(need)).collect();
        needs.attend(prover, wires).map(|()| needs)
    }

    fn expect(&mut self, need: Need) -> Qubit {
        let wire = need.control().qubit();
        self.0[wire.index()].push(Pending { need, is_split: false });
        wire
    }

    /// Takes every step that has become possible on these wires, and on those that they lead to.
    pub fn attend<'a>(
        &mut self,
        prover: &mut impl Prover<'a>,
        mut wires: Vec<Qubit>,
    ) -> Attempt<()> {
        while let Some(wire) = wires.pop() {
            let pending = &mut self.0[wire.index()];
            if pending.is_empty() {
                continue;
            }
            let run = prover.marking().flips_run(wire);
            for due in pending.extract_if(.., |it| it.need.flips() == run).collect_vec() {
                prover.require(due.need)?;
            }

            let is_next = |it: &Pending| it.need.flips() == run + 1 && !it.is_split;
            if !pending.iter().any(is_next) {
                continue;
            }
            let next = prover.marking().writes(wire)[run];
            if prover.marking().flips()[next].controls.len() > 1 {
                prover.clean(wire)?;
            }
            let mut needs = pending.iter().filter(|it| is_next(it));
            if let Some(parts) = needs.find_map(|it| prover.marking().split(it.need)) {
                pending.iter_mut().filter(|it| is_next(it)).for_each(|it| it.is_split = true);
                wires.extend(parts.into_iter().map(|need| self.expect(need)));
            }
        }
        Ok(())
    }
}

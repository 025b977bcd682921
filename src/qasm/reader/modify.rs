//! Controls and powers of a gate that is already expanded.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::allowance::Allowance;
use super::controlled::{Body, Diagonalised, factors};
use super::fault::Cause;
use super::grammar::{Modifiers, refusal};
use super::number::Number;
use super::operator::{Operator, place};
use crate::circuit::{Block, BlockId, Gate, Qubit, Unitary, mirror};

/// [`Modifiers`], with their values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Modification {
    pub controls: Vec<bool>,
    pub exponents: Vec<Number>,
}

impl Modification {
    pub fn of(modifiers: &Modifiers, parameters: &[Number]) -> Result<Self, Cause> {
        let exponents = modifiers.exponents.iter().map(|it| Ok(it.evaluate(parameters)?[0]));
        let exponents = exponents.collect::<Result<_, Cause>>()?;
        Ok(Self { controls: modifiers.controls.clone(), exponents })
    }
}

/// What can be done to a block, gate by gate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    Inverse,
    /// So many more qubits, before its own.
    Controls(usize),
}

/// The block that each change of a block has made.
pub type ChangedBlocks = FxHashMap<(BlockId, Change), BlockId>;

pub struct Modifier<'m, 'w> {
    /// The gate's, for the blocks that are made of it.
    pub name: &'m str,
    pub blocks: &'m mut Vec<Block>,
    pub changed: &'m mut ChangedBlocks,
    pub allowance: &'m mut Allowance<'w>,
}

impl<'w> Modifier<'_, 'w> {
    /// The operator is on the first `width` qubits. The result has its controls before those.
    pub fn modify(
        &mut self,
        mut operator: Operator,
        width: usize,
        Modification { controls, exponents }: &Modification,
    ) -> Result<Operator, Cause> {
        for &exponent in exponents.iter().rev() {
            operator = match (operator.unitary, exponent.as_integer()) {
                (Some(unitary), None) => self.root(&unitary, operator.phase, exponent, width)?,
                (None, None)
                    if !operator.phase.is_none_or(|it| is_principal(it.angle().radians())) =>
                {
                    return Err(no_root());
                }
                (unitary, times) => Operator {
                    unitary: match unitary.zip(times) {
                        Some((unitary, times)) => self.power(unitary, times, width)?,
                        None => None,
                    },
                    phase: operator.phase.map(|phase| phase.times(exponent)),
                },
            };
        }
        if !operator.phase.is_none_or(Number::is_finite) {
            return Err(Cause::mistake("the global phase of this gate is not a finite number"));
        }
        if controls.is_empty() {
            return Ok(operator);
        }
        let (change, all) = (Change::Controls(controls.len()), first_qubits(controls.len()));
        operator.unitary.iter().try_for_each(|unitary| self.change_blocks(unitary, change))?;
        let nots = || all.iter().zip(controls).filter(|it| !it.1).map(|it| Gate::X(*it.0));
        let mut body = Body { unitaries: vec![], allowance: self.allowance };
        body.add(nots())?;
        operator
            .unitary
            .iter()
            .try_for_each(|it| add_changed(&mut body, it, change, self.changed))?;
        operator.phase.iter().try_for_each(|phase| body.phase(phase.angle(), &all))?;
        body.add(nots())?;
        let body = body.unitaries;
        Ok(Operator { unitary: self.joined(body, controls.len() + width)?, phase: None })
    }

    fn power(
        &mut self,
        unitary: Unitary,
        times: i64,
        width: usize,
    ) -> Result<Option<Unitary>, Cause> {
        let once = if times < 0 {
            self.change_blocks(&unitary, Change::Inverse)?;
            let mut body = Body { unitaries: vec![], allowance: self.allowance };
            add_changed(&mut body, &unitary, Change::Inverse, self.changed)?;
            let body = body.unitaries;
            self.joined(body, width)?
        } else {
            Some(unitary)
        };
        let mut call = match (once, times.unsigned_abs()) {
            (None, _) | (_, 0) => return Ok(None),
            (once, 1) => return Ok(once),
            (Some(Unitary::Call(call)), _) => call,
            (Some(gate), _) => return self.call(vec![gate], width, times.unsigned_abs()).map(Some),
        };
        call.times *= times.unsigned_abs();
        self.allowance.spend(call.times.bits() as usize / 8)?;
        Ok(Some(Unitary::Call(call)))
    }

    /// A power that is not whole scales the phase of each eigenvalue, taken between −π and π.
    fn root(
        &mut self,
        unitary: &Unitary,
        global: Option<Number>,
        exponent: Number,
        width: usize,
    ) -> Result<Operator, Cause> {
        let Unitary::Gate(gate) = unitary else { return Err(no_root()) };
        let mut gate = Diagonalised::of(gate).ok_or_else(no_root)?;
        let offset = Number::of_angle(gate.offset).plus(global.unwrap_or(Number::integer(0)));
        let phase = Number::of_angle(gate.phase);
        if ![offset, offset.plus(phase)].iter().all(|it| is_principal(it.angle().radians())) {
            return Err(no_root());
        }
        let [offset, phase] = [offset, phase].map(|it| it.times(exponent));
        if !phase.is_finite() {
            return Err(no_root());
        }
        gate.phase = phase.angle();
        let mut body = Body { unitaries: vec![], allowance: self.allowance };
        body.diagonalised(&gate, &[])?;
        let body = body.unitaries;
        Ok(Operator { unitary: self.joined(body, width)?, phase: Some(offset) })
    }

    /// Makes the changed form of every block that the unitary reaches, callees first.
    fn change_blocks(&mut self, unitary: &Unitary, change: Change) -> Result<(), Cause> {
        let (mut missing, mut unseen) = (BTreeSet::new(), vec![unitary]);
        while let Some(unitary) = unseen.pop() {
            if let Unitary::Call(call) = unitary
                && !self.changed.contains_key(&(call.block, change))
                && missing.insert(call.block)
            {
                unseen.extend(&self.blocks[call.block.index()].body);
            }
        }
        for id in missing {
            let Block { name, width, body: unitaries } = &self.blocks[id.index()];
            let mut body = Body { unitaries: vec![], allowance: self.allowance };
            let mut add = |unitary| add_changed(&mut body, unitary, change, self.changed);
            let (name, width) = match change {
                Change::Inverse => {
                    unitaries.iter().rev().try_for_each(&mut add)?;
                    (format!("{name}_dg"), *width)
                }
                Change::Controls(count) => {
                    unitaries.iter().try_for_each(&mut add)?;
                    (format!("c{name}"), width + count)
                }
            };
            let block = Block { name, width, body: body.unitaries };
            let changed = self.allowance.define(self.blocks, block)?;
            self.changed.insert((id, change), changed);
        }
        Ok(())
    }

    /// The unitaries as one, if there are any.
    fn joined(&mut self, mut body: Vec<Unitary>, width: usize) -> Result<Option<Unitary>, Cause> {
        if body.len() <= 1 { Ok(body.pop()) } else { self.call(body, width, 1).map(Some) }
    }

    fn call(&mut self, body: Vec<Unitary>, width: usize, times: u64) -> Result<Unitary, Cause> {
        let block = Block { name: format!("modified_{}", self.name), width, body };
        Ok(Unitary::call(self.allowance.define(self.blocks, block)?, first_qubits(width), times))
    }
}

/// The blocks that the unitary calls have their changed forms already.
fn add_changed(
    body: &mut Body,
    unitary: &Unitary,
    change: Change,
    changed: &ChangedBlocks,
) -> Result<(), Cause> {
    let count = if let Change::Controls(count) = change { count } else { 0 };
    body.allowance.spend(count)?;
    let (controls, shifted) = (first_qubits(count), |it: Qubit| Qubit::new(it.index() + count));
    match (place(unitary, shifted), change) {
        (Unitary::Call(mut call), _) => {
            call.block = changed[&(call.block, change)];
            call.qubits.splice(..0, controls);
            body.allowance.append(&mut body.unitaries, Unitary::Call(call))
        }
        // Its inverse in the IR is a measurement.
        (Unitary::Gate(gate @ Gate::And(..)), Change::Inverse) => body.add(mirror(&factors(&gate))),
        (Unitary::Gate(gate), Change::Inverse) => body.add([gate.inverse()]),
        (Unitary::Gate(gate), Change::Controls(_)) => body.controlled(&gate, &controls),
    }
}

pub fn first_qubits(count: usize) -> Vec<Qubit> {
    (0..count).map(Qubit::new).collect_vec()
}

/// Beyond this range, tools differ on which root they take.
fn is_principal(radians: f64) -> bool {
    -PI < radians && radians <= PI
}

fn no_root() -> Cause {
    refusal("`pow` of this gate with an exponent that is not whole")
}

//! Checks a search that is layers of gates on small registers, with stretches between them.
//!
//! Nothing here depends on how a layer is spelt, or on which of two layers a gate has ended up in.
//! The candidates are the basis states that the layers alone would end in. Each is followed back
//! through the layers. A stretch is an oracle if it meets each candidate as a basis state, and a
//! reflection if it meets their sum as one.

use itertools::Itertools;

use super::candidates::Candidates;
use super::failure::Failure;
use super::reflection;
use super::registers::Registers;
use super::scan::Oracle;
use super::schedule::{Move, Schedule};
use super::search::{FoldedSearch, StartingState};
use crate::analysis::ops::{Op, Turn};
use crate::analysis::recognise::{Layered, Section};
use crate::analysis::sliced::Stretch;
use crate::sim::Job;
use crate::sim::bits::Bits;

/// The most oracles that differ, in their gates or in how they meet the candidates.
const MAX_ORACLES: usize = 16;

const NOT_UNDONE: Failure = Failure::Unfit("its diffuser does not undo and redo the preparation");

/// A stretch that may occur many times.
struct Recurring<'a> {
    ops: &'a [Op],
    compiled: Stretch,
    /// Each origin and set of reflected qubits that it has been seen to be a reflection for.
    reflections: Vec<((Bits, Bits), Turn)>,
}

pub fn check(layered: &Layered, job: &Job) -> Result<FoldedSearch, Failure> {
    let mut known = (layered.stretches.iter())
        .map(|ops| Recurring { ops, compiled: Stretch::compile(ops), reflections: Vec::new() })
        .collect_vec();
    let all_layers = layered.sections.iter().flat_map(|Section { layers, stretches, .. }| {
        let wires = stretches.iter().map(|&stretch| &known[stretch].compiled.wires[..]);
        layers.iter().map(Vec::as_slice).zip(wires.chain([&[][..]]))
    });
    let mut registers = Registers::after(all_layers, &layered.partition)?;
    let candidates = registers.candidates();

    let (mut schedule, mut oracles) = (Schedule::default(), Vec::new());
    for Section { layers, stretches, times } in layered.sections.iter().rev() {
        let (end, mut moves) = ((*times > 1).then(|| registers.clone()), Vec::new());
        for (layer, &stretch) in layers[1..].iter().zip(stretches).rev() {
            job.watch.checkpoint()?;
            registers.undo(layer);
            let stretch = &mut known[stretch];
            moves.push(match registers.as_basis_states(&candidates, &stretch.compiled.wires) {
                Some(inputs) => stretch.as_oracle(inputs, &mut oracles)?,
                None => stretch.reflect(&registers, job)?,
            });
        }
        registers.undo(&layers[0]);
        if end.is_some_and(|end| !registers.is_like(&end)) {
            return Err(NOT_UNDONE);
        }
        moves.reverse();
        schedule.0.insert(0, (moves, *times));
    }
    let mut turns = known.iter().flat_map(|stretch| &stretch.reflections);
    if turns.all(|&(_, turn)| turn == Turn::ZERO) {
        return Err(Failure::NO_ITERATIONS);
    }
    Ok(FoldedSearch { space: StartingState::Product(candidates, oracles), schedule })
}

impl Recurring<'_> {
    fn as_oracle(&self, inputs: Candidates, oracles: &mut Vec<Oracle>) -> Result<Move, Failure> {
        let is_same = |known: &Oracle| known.stretch == self.compiled && known.inputs == inputs;
        if let Some(known) = oracles.iter().position(is_same) {
            return Ok(Move::Mark(known));
        } else if oracles.len() == MAX_ORACLES {
            return Err(Failure::Unfit("its iterations differ"));
        }
        oracles.push(Oracle { stretch: self.compiled.clone(), inputs });
        Ok(Move::Mark(oracles.len() - 1))
    }

    fn reflect(&mut self, registers: &Registers, job: &Job) -> Result<Move, Failure> {
        let about = registers.as_origin(&self.compiled.wires).ok_or(NOT_UNDONE)?;
        if let Some(&(_, turn)) = self.reflections.iter().find(|(known, _)| *known == about) {
            return Ok(Move::Reflect(turn));
        }
        let turn = reflection::phase(self.ops, &about.0, &about.1, job);
        let turn = turn.ok_or(Failure::NO_REFLECTION)?;
        self.reflections.push((about, turn));
        Ok(Move::Reflect(turn))
    }
}

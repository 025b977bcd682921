//! Searches that are layers of gates on small registers, with stretches of flips and phases between.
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
use super::search::{Search, Space};
use crate::analysis::cut::{self, Borders, Residue, Trimmed};
use crate::analysis::ops::{Op, Turn};
use crate::analysis::registers::Partition;
use crate::analysis::sliced::Stretch;
use crate::sim::Job;
use crate::sim::bits::Bits;

/// The most stretches that differ. A transpiler treats the first and last iteration differently.
const MAX_VARIANTS: usize = 16;

const NOT_UNDONE: Failure = Failure::Unfit("its diffuser does not undo and redo the preparation");
const UNEQUAL: Failure = Failure::Unfit("its iterations differ");

pub struct Section {
    /// A layer, a stretch, a layer and so on, ending with a layer.
    pub parts: Vec<Vec<Op>>,
    pub times: u64,
}

/// A stretch that may occur many times.
struct Variant {
    /// As it was found, and in canonical order.
    spellings: [Vec<Op>; 2],
    trimmed: Trimmed,
    compiled: Stretch,
    /// Each origin and set of reflected qubits that it has been seen to be a reflection for.
    reflections: Vec<((Bits, Bits), Turn)>,
}

/// A section's layers, with what the stretches have given back, and the variants between them.
struct Layers {
    layers: Vec<Vec<Op>>,
    stretches: Vec<usize>,
}

struct Reader<'a> {
    job: &'a Job<'a>,
    variants: Vec<Variant>,
    oracles: Vec<Oracle>,
}

pub fn search(
    sections: &[Section],
    partition: &Partition,
    residue: Residue,
    job: &Job,
) -> Result<Search, Failure> {
    let mut reader = Reader { job, variants: Vec::new(), oracles: Vec::new() };
    let mut borders = Borders::new(partition);
    let trim = |section| reader.trim(section, &mut borders, residue);
    let trimmed: Vec<_> = sections.iter().map(trim).try_collect()?;
    let all_layers = trimmed.iter().flat_map(|Layers { layers, stretches }| {
        let wires = stretches.iter().map(|&variant| &reader.variants[variant].compiled.wires[..]);
        layers.iter().map(Vec::as_slice).zip(wires.chain([&[][..]]))
    });
    let mut registers = Registers::after(all_layers, partition)?;
    let candidates = registers.candidates();

    let mut schedule = Schedule::default();
    for (Layers { layers, stretches }, section) in trimmed.iter().zip(sections).rev() {
        let (end, mut moves) = ((section.times > 1).then(|| registers.clone()), Vec::new());
        for (layer, &variant) in layers[1..].iter().zip(stretches).rev() {
            job.watch.checkpoint()?;
            registers.undo(layer);
            moves.push(reader.classify(variant, &registers, &candidates)?);
        }
        registers.undo(&layers[0]);
        if end.is_some_and(|end| !registers.is_like(&end)) {
            return Err(NOT_UNDONE);
        }
        moves.reverse();
        schedule.0.insert(0, (moves, section.times));
    }
    let mut turns = reader.variants.iter().flat_map(|variant| &variant.reflections);
    if turns.all(|&(_, turn)| turn == Turn::ZERO) {
        return Err(Failure::NO_ITERATIONS);
    }
    Ok(Search { space: Space::Product(candidates, reader.oracles), schedule })
}

impl Reader<'_> {
    fn trim(
        &mut self,
        section: &Section,
        borders: &mut Borders,
        residue: Residue,
    ) -> Result<Layers, Failure> {
        let (mut layers, mut stretches) = (vec![section.parts[0].clone()], Vec::new());
        borders.pass(&section.parts[0]);
        for (stretch, layer) in section.parts[1..].iter().tuples() {
            self.job.watch.checkpoint()?;
            let variant = self.variant(stretch, borders, residue)?;
            let Trimmed { before, after, .. } = &self.variants[variant].trimmed;
            [before, after, layer].iter().for_each(|ops| borders.pass(ops));
            layers[stretches.len()].extend_from_slice(before);
            layers.push([after, &layer[..]].concat());
            stretches.push(variant);
        }
        Ok(Layers { layers, stretches })
    }

    fn variant(
        &mut self,
        ops: &[Op],
        borders: &Borders,
        residue: Residue,
    ) -> Result<usize, Failure> {
        let find = |ops: &[Op], spelling: usize| {
            let is_same = |known: &[Op]| {
                known.len() == ops.len() && known.iter().zip(ops).all(|(a, b)| a.is_near(b))
            };
            self.variants.iter().position(|variant| is_same(&variant.spellings[spelling]))
        };
        if let Some(known) = find(ops, 0) {
            return Ok(known);
        }
        let canonical = cut::canonical_order(ops.to_vec(), self.job.width);
        if let Some(known) = find(&canonical, 1) {
            return Ok(known);
        } else if self.variants.len() == MAX_VARIANTS {
            return Err(UNEQUAL);
        }
        let trimmed = borders.trim(ops.to_vec(), residue);
        let (spellings, compiled) = ([ops.to_vec(), canonical], Stretch::compile(&trimmed.stretch));
        self.variants.push(Variant { spellings, trimmed, compiled, reflections: Vec::new() });
        Ok(self.variants.len() - 1)
    }

    fn classify(
        &mut self,
        variant: usize,
        registers: &Registers,
        candidates: &Candidates,
    ) -> Result<Move, Failure> {
        let Variant { compiled, reflections, .. } = &mut self.variants[variant];
        if let Some(inputs) = registers.as_basis_states(candidates, &compiled.wires) {
            let is_same = |known: &Oracle| known.stretch == *compiled && known.inputs == inputs;
            if let Some(known) = self.oracles.iter().position(is_same) {
                return Ok(Move::Mark(known));
            } else if self.oracles.len() == MAX_VARIANTS {
                return Err(UNEQUAL);
            }
            self.oracles.push(Oracle { stretch: compiled.clone(), inputs });
            return Ok(Move::Mark(self.oracles.len() - 1));
        }
        let about = registers.as_origin(&compiled.wires).ok_or(NOT_UNDONE)?;
        if let Some(&(_, turn)) = reflections.iter().find(|(known, _)| *known == about) {
            return Ok(Move::Reflect(turn));
        }
        let turn = reflection::phase(compiled, &about.0, &about.1, self.job.watch);
        reflections.push((about, turn.ok_or(Failure::NO_REFLECTION)?));
        Ok(Move::Reflect(reflections[reflections.len() - 1].1))
    }
}

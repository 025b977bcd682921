//! A circuit as *layers* of ops on small registers, with *stretches* of flips and phases between.

use itertools::Itertools;

use super::borders::{Borders, Residue, Trimmed};
use super::cut::Cut;
use super::layers::{canonical_order, layers, registers_of};
use crate::Watch;
use crate::analysis::Expander;
use crate::analysis::ops::Op;
use crate::analysis::registers::Partition;

/// The most stretches that differ. A transpiler treats the first and last iteration differently.
const MAX_STRETCHES: usize = 16;

pub struct Layered {
    /// The registers, which no op of a layer crosses.
    pub partition: Partition,
    /// Each is listed once, however often it occurs.
    pub stretches: Vec<Vec<Op>>,
    pub sections: Vec<Section>,
}

/// A part of the circuit, which is applied so many times in a row.
pub struct Section {
    pub layers: Vec<Vec<Op>>,
    /// Which stretch stands between each two layers.
    pub stretches: Vec<usize>,
    pub times: u64,
}

/// Layers and stretches, before the stretches have given back what belongs to the layers.
pub struct Untrimmed {
    partition: Partition,
    /// A layer, a stretch, a layer and so on, ending with a layer; and how often that is applied.
    runs: Vec<(Vec<Vec<Op>>, u64)>,
}

impl Untrimmed {
    /// The layers are the preparation and its inverses, if those keep to small registers.
    pub fn of_cut(cut: &Cut, expander: &Expander) -> Option<Self> {
        let [preparation, oracle, unprepare, core, prepare] = cut.parts();
        let mut partition = Partition::new(expander.width());
        let mut layer = |gates| {
            Some(expander.simplify(gates)).filter(|ops| ops.iter().all(|op| partition.join(op)))
        };
        let stretch =
            |gates| Some(expander.simplify(gates)).filter(|ops| !ops.iter().any(Op::is_branch));
        let opening = vec![layer(preparation)?];
        let iteration =
            vec![Vec::new(), stretch(oracle)?, layer(unprepare)?, stretch(core)?, layer(prepare)?];
        Some(Self { partition, runs: vec![(opening, 1), (iteration, cut.iterations)] })
    }

    /// For runs of lifted ops in any order, each repeated so many times.
    pub fn of_runs(runs: &[(Vec<Op>, u64)], width: usize) -> Option<Self> {
        let sort = |partition: Partition| Self {
            runs: runs.iter().map(|(ops, times)| (layers(ops, &partition), *times)).collect(),
            partition,
        };
        let mut sorted = sort(registers_of(runs.iter().flat_map(|run| &run.0), width)?);
        // What follows the last reflection belongs to the preparation, even if it does not branch.
        if let [.., stretch, layer] = &sorted.runs.last()?.0[..]
            && !layer.iter().any(Op::is_branch)
        {
            stretch.iter().all(|op| sorted.partition.join(op)).then_some(())?;
            sorted = sort(sorted.partition);
        }
        let stretches: usize = sorted.runs.iter().map(|(parts, _)| parts.len() / 2).sum();
        (stretches >= 2).then_some(sorted)
    }

    /// A phase on one register may be left over from a layer, or be all that an oracle does. So there
    /// is a trimming for each reading.
    pub fn trimmings(self, watch: &dyn Watch) -> impl Iterator<Item = Layered> {
        let residues = [Residue::FlipsAndPhases, Residue::Flips];
        residues.into_iter().filter_map(move |residue| self.trim(residue, watch))
    }

    fn trim(&self, residue: Residue, watch: &dyn Watch) -> Option<Layered> {
        let (mut borders, mut known) = (Borders::new(&self.partition), Vec::new());
        let mut sections = Vec::new();
        for (parts, times) in &self.runs {
            let (mut layers, mut stretches) = (vec![parts[0].clone()], Vec::new());
            borders.pass(&parts[0]);
            for (stretch, layer) in parts[1..].iter().tuples() {
                watch.checkpoint().ok()?;
                let place =
                    self.find_or_add(stretch, &mut known, |ops| borders.trim(ops, residue))?;
                let Trimmed { before, after, .. } = &known[place].trimmed;
                [before, after, layer].iter().for_each(|ops| borders.pass(ops));
                layers[stretches.len()].extend_from_slice(before);
                layers.push([after, &layer[..]].concat());
                stretches.push(place);
            }
            sections.push(Section { layers, stretches, times: *times });
        }
        let stretches = known.into_iter().map(|known| known.trimmed.stretch).collect();
        Some(Layered { partition: self.partition.clone(), stretches, sections })
    }

    /// The place of a stretch among those that are known, unless it is one too many.
    fn find_or_add<'o>(
        &self,
        ops: &'o [Op],
        known: &mut Vec<KnownStretch<'o>>,
        trim: impl FnOnce(Vec<Op>) -> Trimmed,
    ) -> Option<usize> {
        let are_same =
            |a: &[Op], b: &[Op]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_near(b));
        if let Some(place) = known.iter().position(|known| are_same(known.found, ops)) {
            return Some(place);
        }
        let canonical = canonical_order(ops.to_vec(), self.partition.width());
        known.iter().position(|known| are_same(&known.canonical, &canonical)).or_else(|| {
            (known.len() < MAX_STRETCHES).then(|| {
                known.push(KnownStretch { found: ops, canonical, trimmed: trim(ops.to_vec()) });
                known.len() - 1
            })
        })
    }
}

struct KnownStretch<'o> {
    found: &'o [Op],
    canonical: Vec<Op>,
    trimmed: Trimmed,
}

/// Whether the first stretch ends, and leaves the qubits as it found them.
pub fn starts_like_a_search(ops: &[Op], width: usize) -> bool {
    let Some(partition) = registers_of(ops, width) else { return false };
    let [layer, stretch, _, _, _, ..] = &layers(ops, &partition)[..] else { return false };
    let mut borders = Borders::new(&partition);
    borders.pass(layer);
    borders.restores(&borders.trim(stretch.clone(), Residue::Flips).stretch)
}

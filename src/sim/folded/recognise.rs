//! Tries the ways of reading a circuit as a search, from the cheapest on.

use itertools::Itertools;

use super::failure::Failure;
use super::layered::{self, Section};
use super::mirrored;
use super::search::Search;
use crate::analysis::cut::{self, Abridged, Borders, Cut, Loop, Residue};
use crate::analysis::ops::Op;
use crate::analysis::registers::Partition;
use crate::analysis::{self, Lifter, Step};
use crate::circuit::{Instruction, Unitary};
use crate::sim::{Job, Method, as_unitary};

/// How many cuts are checked.
const MAX_ATTEMPTS: usize = 16;

/// The most instructions, and the most gates within them, that are cut by their outlines.
const MAX_OUTLINED_INSTRUCTIONS: usize = 1 << 18;
const MAX_OUTLINED_GATES: f64 = (1 << 22) as f64;

/// The most gates that are lifted.
const MAX_LIFTED_GATES: f64 = (1 << 24) as f64;

/// The fewest copies, and the most gates outside all but one of them, for which a loop is rolled up.
const MIN_UNROLLED: usize = 6;
const MAX_UNROLLED_GATES: f64 = (1 << 19) as f64;

/// A long circuit is lifted to its end only if it starts like a search within so many ops.
const TRIAL_OPS: usize = 1 << 13;

/// Keeps the reason why the first reading failed, since that is the likeliest one.
struct Attempts<'a> {
    job: &'a Job<'a>,
    first_failure: Option<Failure>,
}

/// An attempt ends the work with a search or an error.
type Found = Option<Result<Search, Failure>>;

pub fn recognise(job: &Job) -> Result<Search, Failure> {
    let is_reset = |instruction: &&Instruction| matches!(instruction, Instruction::Reset(_));
    let gates = job.instructions.iter().copied().filter(|instruction| !is_reset(instruction));
    let unitaries: Vec<_> = (gates.map(as_unitary).collect::<Option<_>>())
        .ok_or(Failure::Unfit("it has a condition or a measurement in mid-circuit"))?;
    if unitaries.len() < job.instructions.len()
        && !analysis::only_resets_clean_qubits(&job.instructions, &job.expander, job.width)
    {
        return Err(Failure::Unfit("it has a reset of a qubit that may not be 0"));
    }
    // Textbook circuits end by tidying the qubit that kicks the phase back.
    let is_unseen = |unitary: &&&Unitary| {
        matches!(unitary, Unitary::Gate(gate) if matches!(gate.qubits()[..],
            [qubit] if !job.measurements.measured.get(qubit.index())))
    };
    let seen = unitaries.len() - unitaries.iter().rev().take_while(is_unseen).count();
    let mut attempts = Attempts { job, first_failure: None };
    let mut lengths = [unitaries.len(), seen].into_iter().dedup();
    (lengths.find_map(|length| attempts.as_loop(&Loop::of(&unitaries[..length]))))
        .or_else(|| attempts.as_unrolled(&unitaries))
        .or_else(|| attempts.lifted(&[(&unitaries, 1)]))
        .or_else(|| attempts.as_preparation(&unitaries))
        .unwrap_or_else(|| Err(attempts.first_failure.unwrap_or(Failure::NO_ITERATIONS)))
}

impl Attempts<'_> {
    fn note(&mut self, result: Result<Search, Failure>) -> Found {
        match result {
            Err(failure @ Failure::Unfit(_)) => {
                self.first_failure.get_or_insert(failure);
                self.job.watch.checkpoint().err().map(|error| Err(error.into()))
            }
            result => Some(result),
        }
    }

    fn as_loop(&mut self, circuit: &Loop) -> Found {
        let (job, gates) = (self.job, self.job.expander.size(circuit.opening()).applied);
        if circuit.head.len() > MAX_OUTLINED_INSTRUCTIONS
            || gates > MAX_OUTLINED_GATES
            || job.check_expansion(gates).is_err()
        {
            return None;
        }
        let abridged = Abridged::new(circuit, &job.expander);
        let (exact, others): (Vec<_>, Vec<_>) =
            abridged.cuts().into_iter().partition(|cut| cut.is_mirrored(&job.expander));
        let mut all = exact.iter().chain(&others).take(MAX_ATTEMPTS);
        let body = circuit.body.iter().collect_vec();
        (exact.iter().take(MAX_ATTEMPTS))
            .find_map(|cut| self.note(mirrored::search(cut, job)?))
            .or_else(|| all.find_map(|cut| self.in_parts(cut)))
            .or_else(|| {
                let is_long = !abridged.is_whole() && 2 * circuit.head.len() < abridged.steps.len();
                is_long.then(|| self.lifted(&[(circuit.head, 1), (&body, circuit.times)]))?
            })
    }

    /// For a cut whose parts only have the right matrices.
    fn in_parts(&mut self, cut: &Cut) -> Found {
        let simplify = |steps: &[Step]| mirrored::simplify(steps, self.job);
        let [preparation, unprepare, prepare] =
            [cut.preparation, cut.unprepare, cut.prepare].map(simplify);
        let mut partition = Partition::new(self.job.width);
        if !preparation.iter().chain(&unprepare).chain(&prepare).all(|op| partition.join(op)) {
            return self.note(Err(Failure::Unfit("its preparation is not undone gate by gate, and does not factor into small registers")));
        }
        let [oracle, core] = [cut.oracle, cut.core].map(simplify);
        for (stretch, failure) in
            [(&oracle, Failure::BRANCHING_ORACLE), (&core, Failure::NO_REFLECTION)]
        {
            if stretch.iter().any(Op::is_branch) {
                return self.note(Err(failure));
            }
        }
        let sections = [
            Section { parts: vec![preparation], times: 1 },
            Section {
                parts: vec![Vec::new(), oracle, unprepare, core, prepare],
                times: cut.iterations,
            },
        ];
        self.layered(&sections, &partition, [Residue::Flips, Residue::FlipsAndPhases])
    }

    /// For runs of gates in any order, each repeated so many times.
    fn lifted(&mut self, runs: &[(&[&Unitary], u64)]) -> Found {
        let job = self.job;
        let gates = job.expander.size(runs.iter().flat_map(|run| run.0).copied()).applied;
        // Lifted ops take far less room than gates do in a plan.
        if gates > MAX_LIFTED_GATES || job.check_expansion(gates / 4.0).is_err() {
            return None;
        }
        let mut lifted = Vec::new();
        for &(unitaries, times) in runs {
            match lift(unitaries, job) {
                Ok(ops) => lifted.push((ops?, times)),
                Err(error) => return Some(Err(error.into())),
            }
        }
        self.in_layers(&lifted)
    }

    /// For a flat file that repeats in its middle, as a transpiler leaves a long search. Only a few
    /// copies are lifted.
    fn as_unrolled(&mut self, unitaries: &[&Unitary]) -> Found {
        let (job, (start, period, times)) = (self.job, analysis::repeated_middle(unitaries)?);
        let parts = [
            &unitaries[..start],
            &unitaries[start..][..period],
            &unitaries[start + period * times..],
        ];
        let sizes = parts.map(|part| job.expander.size(part.iter().copied()).applied);
        if times < MIN_UNROLLED
            || 2 * period * times < unitaries.len()
            || sizes.iter().sum::<f64>() > MAX_UNROLLED_GATES
        {
            return None;
        }
        let parts = parts.map(|part| job.expander.unroll(part.iter().copied()));
        let parts = analysis::lift_loop(parts.each_ref().map(Vec::as_slice), job.width)?;
        let partition = cut::registers_of(parts.iter().flatten(), job.width)?;
        let [head, body, tail] = cut::align(parts, &partition);
        self.in_layers(&[(head, 1), (body, times as u64 - 3), (tail, 1)])
    }

    /// For runs of lifted ops, each repeated so many times.
    fn in_layers(&mut self, runs: &[(Vec<Op>, u64)]) -> Found {
        let mut partition = cut::registers_of(runs.iter().flat_map(|run| &run.0), self.job.width)?;
        let sections = |partition: &Partition| {
            let section = |(ops, times): &(Vec<Op>, u64)| Section {
                parts: cut::layers(ops, partition),
                times: *times,
            };
            runs.iter().map(section).collect_vec()
        };
        let mut split = sections(&partition);
        // What follows the last reflection belongs to the preparation, even if it does not branch.
        if let [.., stretch, layer] = &split[split.len() - 1].parts[..]
            && !layer.iter().any(Op::is_branch)
        {
            stretch.iter().all(|op| partition.join(op)).then_some(())?;
            split = sections(&partition);
        }
        (split.iter().map(|section| section.parts.len() / 2).sum::<usize>() >= 2).then_some(())?;
        self.layered(&split, &partition, [Residue::FlipsAndPhases, Residue::Flips])
    }

    fn layered(
        &mut self,
        sections: &[Section],
        partition: &Partition,
        residues: [Residue; 2],
    ) -> Found {
        let job = self.job;
        residues.into_iter().find_map(|it| self.note(layered::search(sections, partition, it, job)))
    }

    /// A search may need no iteration. It is not folded unasked: any small circuit would pass.
    fn as_preparation(&mut self, unitaries: &[&Unitary]) -> Found {
        let (job, gates) = (self.job, self.job.expander.size(unitaries.iter().copied()).applied);
        if job.options.method != Some(Method::Folded)
            || gates > MAX_OUTLINED_GATES
            || job.check_expansion(gates).is_err()
        {
            return None;
        }
        let steps = job.expander.steps(unitaries.iter().copied());
        self.note(mirrored::search(
            &Cut { preparation: &steps, prepare: &steps, ..Cut::default() },
            job,
        )?)
    }
}

/// The lifted ops, unless their start shows that they are no search.
fn lift(unitaries: &[&Unitary], job: &Job) -> crate::Result<Option<Vec<Op>>> {
    let (mut lifter, mut is_tried) = (Lifter::new(job.width), false);
    for chunk in unitaries.chunks(1 << 10) {
        job.watch.checkpoint()?;
        job.expander.for_each_op(chunk.iter().copied(), |op| lifter.push(&op));
        if !is_tried && lifter.ops().len() >= TRIAL_OPS {
            if !starts_like_a_search(&lifter.ops()[..TRIAL_OPS], job.width) {
                return Ok(None);
            }
            is_tried = true;
        }
    }
    Ok(Some(lifter.finish().ops))
}

/// Whether the first stretch ends, and leaves the qubits as it found them.
fn starts_like_a_search(ops: &[Op], width: usize) -> bool {
    let Some(partition) = cut::registers_of(ops, width) else { return false };
    let [layer, stretch, _, _, _, ..] = &cut::layers(ops, &partition)[..] else { return false };
    let mut borders = Borders::new(&partition);
    borders.pass(layer);
    borders.restores(&borders.trim(stretch.clone(), Residue::Flips).stretch)
}

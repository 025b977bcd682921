//! Takes the first reading of a circuit as a search that its gates bear out.

use itertools::Itertools;

use super::failure::Failure;
use super::search::FoldedSearch;
use super::{layered, mirrored};
use crate::analysis;
use crate::analysis::recognise::{Proposal, Recogniser};
use crate::circuit::{Instruction, Unitary};
use crate::sim::{BYTES_PER_GATE, Job, Method};

pub fn recognise(job: &Job) -> Result<FoldedSearch, Failure> {
    let recogniser = Recogniser {
        unitaries: &unitaries(job)?,
        expander: &job.expander,
        is_observed: &(0..job.width).map(|it| job.measurements.measured.get(it)).collect_vec(),
        room: job.memory.room_for(BYTES_PER_GATE),
        watch: job.watch,
    };
    // A search may need no iteration. It is not folded unasked: any small circuit would pass.
    let asked = job.options.method.into_iter().filter(|&method| method == Method::Folded);
    let bare = asked.filter_map(|_| recogniser.without_iterations()).map(Proposal::Mirrored);

    // The first proposal is the likeliest, and so is the reason why it fails.
    let mut reason = None;
    for proposal in recogniser.proposals().chain(bare) {
        job.watch.checkpoint()?;
        let checked = match proposal {
            Proposal::Mirrored(parts) => mirrored::check(&parts, job),
            Proposal::Layered(parts) => layered::check(&parts, job),
        };
        match checked {
            Err(failure @ Failure::Unfit(_)) => reason = reason.or(Some(failure)),
            result => return result,
        }
    }
    job.watch.checkpoint()?;
    Err(reason.unwrap_or(Failure::NO_ITERATIONS))
}

/// The gates, if the circuit does nothing else but reset qubits that are 0.
fn unitaries<'a>(job: &Job<'a>) -> Result<Vec<&'a Unitary>, Failure> {
    let is_reset = |instruction: &&Instruction| matches!(instruction, Instruction::Reset(_));
    let gates = job.instructions.iter().copied().filter(|instruction| !is_reset(instruction));
    let unitaries: Vec<_> = (gates.map(Instruction::as_unitary).collect::<Option<_>>())
        .ok_or(Failure::Unfit("it has a condition or a measurement in mid-circuit"))?;
    if unitaries.len() < job.instructions.len()
        && !analysis::only_resets_clean_qubits(&job.instructions, &job.expander, job.width)
    {
        return Err(Failure::Unfit("it has a reset of a qubit that may not be 0"));
    }
    Ok(unitaries)
}

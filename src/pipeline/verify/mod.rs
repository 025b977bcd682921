//! A file against its puzzle: the proof of its gates, and the check of what its header claims.

mod examination;
mod finding;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use clap::Args;

pub(super) use self::examination::Examination;
pub use self::finding::{BestIterations, Finding, Verification};
use self::finding::{false_claim, undecided};
use super::bound::{self, Bound};
use super::header::Header;
use super::solution_count::{Budget, SolutionCount};
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::puzzle::problem::Decimal;
use crate::qasm::UnstableAngle;
use crate::{Result, Source, Watch, qasm};

/// How long a proof may take when it is what was asked for.
pub(super) const PROOF_TIME: Duration = Duration::from_secs(30);

/// What a file cannot say of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
pub struct VerifyOptions {
    /// The quantum register of the search qubits. By default they are those measured, or the first.
    #[arg(long, value_name = "REGISTER")]
    pub search: Option<String>,
    /// The objective that a solution must reach. By default the file's own, or else the optimum.
    #[arg(long, value_name = "V", allow_negative_numbers = true)]
    pub bound: Option<Decimal>,
}

/// Proves from its gates that a file is a correct search for `puzzle`, or else for the puzzle in
/// its header. Any files that it includes are looked for in `folder`.
pub fn verify(
    file: &Source,
    folder: Option<&Path>,
    puzzle: Option<&Puzzle>,
    watch: &dyn Watch,
) -> Result<Verification> {
    verify_with(file, folder, puzzle, &VerifyOptions::default(), watch)
}

/// [`verify`], for a file that needs more said about it.
pub fn verify_with(
    file: &Source,
    folder: Option<&Path>,
    puzzle: Option<&Puzzle>,
    options: &VerifyOptions,
    watch: &dyn Watch,
) -> Result<Verification> {
    let (found, register) = (Header::find(file)?, options.search.as_deref());
    let (circuit, unstable_angle) = qasm::read_checking_angles(file, folder, watch)?;
    let (has_header, needs_oracle) = (found.is_some(), puzzle.is_some());
    let wanted = with_bound(puzzle, found.as_ref(), options.bound, watch)?;
    let header = match (found, wanted.as_deref()) {
        (Some(header), None) => header,
        (Some(header), Some(puzzle)) => match header.transferred_to(puzzle) {
            Some(header) => header,
            None => {
                let reason = "the file's layout is for a puzzle of another kind or size".into();
                return Ok(Verification { puzzle: puzzle.clone(), finding: false_claim(reason) });
            }
        },
        (None, Some(puzzle)) => Header::assumed(file, &circuit, puzzle, register)?,
        (None, None) => {
            return Err(Header::missing(file, message!("name it with ", option("puzzle"))));
        }
    };
    if let Some(UnstableAngle { rounded, error }) = unstable_angle {
        let finding = undecided(format!(
            "one of its angles depends on rounding: floating point makes it {rounded:?}, which may \
             be off by {error:.1e}; write its value in place of the expression"
        ));
        return Ok(Verification { puzzle: header.puzzle, finding });
    }
    let budget = if header.success_probability.is_some() { Budget::CLAIM } else { Budget::REMARK };
    let count = || Ok(SolutionCount::take(&header.puzzle.model(), budget, watch)?.exact());
    let examination =
        Examination { header: &header, has_header, needs_oracle, register, time: PROOF_TIME };
    let finding = examination.run(&circuit, count, watch)?;
    Ok(Verification { puzzle: header.puzzle, finding })
}

/// The puzzle to hold a file against, unless that is just the one in its header.
fn with_bound<'a>(
    puzzle: Option<&'a Puzzle>,
    header: Option<&Header>,
    given: Option<Decimal>,
    watch: &dyn Watch,
) -> Result<Option<Cow<'a, Puzzle>>> {
    let own = header.map(|header| &header.puzzle);
    let Some(puzzle) = puzzle else {
        let rebound = own.zip(given).map(|(own, _)| bound::bounded(own, given));
        return Ok(rebound.transpose()?.map(|it| Cow::Owned(it.into_owned())));
    };
    let given = given.or_else(|| puzzle.sense().and(own?.bound()));
    let bound = Bound::of(puzzle, given, Budget::BOUND, watch)?;
    bound::bounded(puzzle, bound.map(|it| it.value)).map(Some)
}

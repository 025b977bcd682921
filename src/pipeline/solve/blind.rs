//! A search that knows nothing of the solutions, not even whether there is one.

use super::rounds::{FINAL_ROUNDS, Rounds, ceilings_to_the_end, certainty};
use super::{SolveOptions, Solved};
use crate::message::{message, option};
use crate::options::name_of;
use crate::pipeline::Compiled;
use crate::pipeline::subject::Subject;
use crate::{Error, Message, Result, Watch};

pub(super) fn search(
    subject: &Subject,
    options: &SolveOptions,
    watch: &dyn Watch,
) -> Result<Solved> {
    let compiled = Compiled::ranked(subject, &options.circuit, watch)?.swap_remove(0);
    let ceilings = ceilings_to_the_end(1, &compiled, FINAL_ROUNDS);
    let mut rounds = Rounds::new(options, watch);
    match rounds.search(compiled, ceilings) {
        Ok(Some(solved)) => Ok(solved.after(rounds)),
        Ok(None) => Err(found_nothing(&rounds, None)),
        Err(Error::Limit(cause)) => Err(found_nothing(&rounds, Some(cause))),
        Err(error) => Err(error),
    }
}

/// `cause` is why the next round could not be simulated, if that ended the search.
pub(super) fn found_nothing(rounds: &Rounds, cause: Option<Message>) -> Error {
    let (oracle_calls, method) = (rounds.oracle_calls(), name_of(&rounds.method));
    let ending = match cause {
        None => message!("it would have found one with a probability of at least ", certainty()),
        Some(cause) => message!(
            "it stopped too soon to rule one out\nits next round could not be simulated:\n{method}: ",
            cause
        ),
    };
    Error::limit(message!(
        "the blind search found no solution in {oracle_calls} oracle calls; ",
        ending,
        "\n",
        option("backend").is("native"),
        " settles whether there is one"
    ))
}

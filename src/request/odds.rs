//! A search's probabilities in words, each with what it rests on.

use super::figures::{probability, whole};
use crate::{Estimate, StartProbabilityBasis as Basis};

/// The start probability alone, such as `about 0.7500`.
pub fn start(estimate: &Estimate) -> Option<String> {
    let figure = probability(estimate.start_probability?);
    Some(match estimate.start_probability_basis? {
        Basis::Counted | Basis::Assumed => figure,
        Basis::Sampled => format!("about {figure}"),
        Basis::Bound => format!("at least {figure}"),
    })
}

/// What the start probability rests on, such as `counted`.
pub fn basis(estimate: &Estimate) -> Option<String> {
    Some(match (estimate.start_probability_basis?, estimate.start_probability_interval) {
        (_, Some([low, high])) => format!("sampled: {} to {}", probability(low), probability(high)),
        (Basis::Bound, _) => "a bound, from the solutions that were found".into(),
        (basis, _) => crate::options::name_of(&basis),
    })
}

/// Such as `0.9084 if there is 1 solution`.
pub fn success(estimate: &Estimate) -> Option<String> {
    let figure = probability(estimate.success_probability?);
    Some(match (estimate.least_success_probability, premise(estimate)) {
        (Some(least), _) => format!("about {figure} (sampled: {} or more)", probability(least)),
        (_, Some(premise)) => format!("{figure} {premise}"),
        _ => figure,
    })
}

/// What was assumed, such as `if there are 2 solutions`.
pub fn premise(estimate: &Estimate) -> Option<String> {
    estimate.start_probability_basis.filter(|&basis| basis == Basis::Assumed)?;
    Some(match &estimate.solution_count {
        Some(count) if *count == 1u32.into() => "if there is 1 solution".into(),
        Some(count) => format!("if there are {} solutions", whole(count.clone())),
        None => format!("if the start probability is {}", start(estimate)?),
    })
}

/// Whether the starting state is known to hold nothing but solutions.
pub fn is_certain(estimate: &Estimate) -> bool {
    estimate.start_probability_basis == Some(Basis::Counted)
        && estimate.start_probability == Some(1.0)
}

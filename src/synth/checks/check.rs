//! One check: some signals, and what must be true of them.

use std::fmt;

use itertools::Itertools;

use super::predicate::Predicate;
use crate::synth::signal::{Part, Signal};
use crate::synth::xag::Xag;
use crate::synth::{Label, Stage, Subject};

#[derive(Clone)]
pub struct Check {
    pub label: Label,
    pub subject: Subject,
    pub signals: Vec<Signal>,
    pub predicate: Predicate,
}

impl Check {
    pub fn new(signals: Vec<Signal>, predicate: Predicate) -> Self {
        Self { label: Stage::Constraints.into(), subject: Subject::default(), signals, predicate }
    }

    pub fn about(self, stage: Stage, subject: Subject) -> Self {
        Self { label: stage.into(), subject, ..self }
    }

    /// The check that a signal is 1.
    pub fn parity(signal: Signal) -> Self {
        Self::new(vec![signal], Predicate::All)
    }

    pub fn never() -> Self {
        Self::parity(Signal::default())
    }

    /// The check that a formula is 0.
    pub fn unless(violation: Xag<Signal>) -> Self {
        let mut signals = vec![];
        let violation = violation.map(&mut |signal| {
            signals.push(signal);
            signals.len() - 1
        });
        Self::new(signals, Predicate::Never(violation))
    }

    /// The check that the weights of the signals that are 1 add up to `target`, unless they always
    /// do.
    pub fn tally(terms: Vec<(Signal, u128)>, target: u128) -> Option<Self> {
        let (constant, terms): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|(signal, _)| signal.as_constant().is_some());
        let given = constant.iter().filter(|(signal, _)| signal.constant).map(|(_, weight)| weight);
        let (signals, weights): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        let most: u128 = weights.iter().sum();
        let Some(target) = target.checked_sub(given.sum()).filter(|&target| target <= most) else {
            return Some(Self::never());
        };
        // The adders are as wide as the target, so count the zeros if those are fewer.
        let (signals, target) = match most - target {
            rest if rest < target => (signals.into_iter().map(|signal| !signal).collect(), rest),
            _ => (signals, target),
        };
        (!weights.is_empty()).then(|| Self::new(signals, Predicate::Tally { weights, target }))
    }

    /// The check that passes where this one fails.
    pub fn negated(self) -> Self {
        let predicate = match self.predicate {
            Predicate::Not(inner) => *inner,
            other => Predicate::Not(Box::new(other)),
        };
        Self { predicate, ..self }
    }

    /// The check that all of `checks` pass.
    pub fn each(checks: Vec<Self>) -> Self {
        let parts = checks.iter().map(|check| (check.signals.len(), check.predicate.clone()));
        let predicate = Predicate::Each(parts.collect());
        Self::new(checks.into_iter().flat_map(|check| check.signals).collect(), predicate)
    }

    /// Its signal, if it only asks that one is 1.
    pub fn as_parity(&self) -> Option<&Signal> {
        match (&self.predicate, &self.signals[..]) {
            (Predicate::All, [signal]) => Some(signal),
            _ => None,
        }
    }

    /// The functions of single registers that it reads.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.signals.iter().flat_map(|signal| &signal.parts)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.predicate, self.signals.iter().format(", "))
    }
}

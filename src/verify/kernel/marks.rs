//! Proves that a marker applies one phase to exactly the solutions, and does nothing else.

use itertools::Itertools;

use super::logic::Marking;
use super::logic::exhaustion::{self, Comparison};
use super::marker::{Marker, MarkerFacts};
use super::mirror::{self, Mirror};
use super::rules::Rules;
use super::space::CandidateSpace;
use super::trial::Trial;
use super::{Attempt, Claim, Failure, Hints, ProofMethod};
use crate::circuit::Qubit;
use crate::layout::{Field, Layout};
use crate::model::{Constraint, Model, Value, Variable, VariableId};

/// The most work in trying every candidate: some seconds.
const MAX_WORK: u64 = 1 << 32;

/// Shows that a marking's roots hold on exactly the solutions, and says how, and whether there may be
/// any. Arithmetic is hard to reason about, so there it tries every candidate: at once if that is quick,
/// and otherwise if the argument fails. One on which the roots are wrong goes to `replay`.
pub(super) fn decide<'a>(
    rules: &Rules,
    start: impl Fn() -> Marking<'a>,
    argue: impl Fn(&mut Marking) -> Attempt<()>,
    replay: impl Fn(&[usize]) -> Attempt<()>,
) -> Attempt<(ProofMethod, bool)> {
    let exhaust = |work| match rules.has_arithmetic().then(|| start().exhaust(work))? {
        Ok(Comparison::Same { has_solutions }) => {
            Some(Ok((ProofMethod::Exhaustive, has_solutions)))
        }
        Ok(Comparison::Differs(codes)) => {
            Some(replay(&codes).and(Err(Failure::undecided("its checks differ from the rules"))))
        }
        Err(Failure::Undecided(_)) => None,
        Err(failure) => Some(Err(failure)),
    };
    let reason = || {
        let mut marking = start();
        argue(&mut marking)?;
        Ok((ProofMethod::Symbolic, marking.conclude()?))
    };
    exhaust(exhaustion::SHORT).unwrap_or_else(|| match reason() {
        outcome @ Err(Failure::Undecided(_)) => exhaust(exhaustion::LONG).unwrap_or(outcome),
        outcome => outcome,
    })
}

impl Marker {
    pub fn prove(&self, claim: &Claim, hints: &dyn Hints) -> Attempt<MarkerFacts> {
        let cliques = hints.cliques(claim.space.model);
        if !cliques.is_empty() {
            match self.by_logic(claim, &Rules::with_cliques(&claim.space, cliques)?, hints) {
                Err(Failure::Undecided(_)) => {}
                result => return result,
            }
        }
        let rules = Rules::new(&claim.space);
        match self.by_logic(claim, &rules, hints) {
            Err(Failure::Undecided(_))
                if claim.space.size() * Trial::cost(self, &claim.space) <= MAX_WORK.into() =>
            {
                Trial::new(self, claim).exhaust(&rules)
            }
            result => result,
        }
    }

    pub(super) fn mirror(&self, claim: &Claim, hints: &dyn Hints) -> Attempt<Mirror> {
        let ops = mirror::without_nots(&self.ops, self.width)?;
        match mirror::mirror(&ops, claim.watch) {
            Err(Failure::Undecided(_)) => {
                let order = hints.mirrored_order(&ops, self.width);
                mirror::mirror(&mirror::reordered(&ops, &order, self.width)?, claim.watch)
            }
            result => result,
        }
    }

    fn by_logic(&self, claim: &Claim, rules: &Rules, hints: &dyn Hints) -> Attempt<MarkerFacts> {
        let Mirror { flips, readings, error } = self.mirror(claim, hints)?;
        let attempts = readings.iter().map(|(roots, phase)| {
            let (model, flips) = ((&claim.space, rules), (&flips[..], &roots[..]));
            let start = || Marking::new(model, flips, &claim.search, self.width, claim.watch);
            // A phase shows only beside those of other candidates.
            let replay = |codes: &[usize]| {
                let others = claim.space.candidates().take(63);
                Trial::new(self, claim).run(others.chain([claim.space.bits(codes)]), true)
            };
            let (method, may_mark) = decide(rules, start, |it| hints.argue(it), replay)?;
            let phase = phase.filter(|_| may_mark);
            Ok(MarkerFacts { method, phase, error: self.error + error })
        });
        attempts.find_or_first(Result::is_ok).expect("a mirror has a reading")
    }

    /// Proves that among the states in which only `qubits` can be 1, the phase goes to the zero state
    /// alone. That is the oracle of a problem that fixes each to 0.
    pub fn prove_zero_test(
        &self,
        qubits: &[Qubit],
        claim: &Claim,
        hints: &dyn Hints,
    ) -> Attempt<MarkerFacts> {
        // With no qubit to test, one variable of one value leaves the layout an idle bit, which any
        // qubit can stand for.
        let (search, width) =
            if qubits.is_empty() { (vec![Qubit(0)], 0) } else { (qubits.to_vec(), 1) };
        let ids = || (0..search.len()).map(VariableId::new);
        let variables =
            ids().map(|id| Variable { name: format!("q{}", id.0), lowest: 0, size: 1 << width });
        let model = Model::new(
            variables.collect(),
            ids().map(|id| Constraint::Fixed(id, Value(0))).collect(),
        );
        let model = model.map_err(|_| Failure::undecided("there are too many search qubits"))?;
        let layout =
            Layout { fields: ids().map(|variable| Field::Binary { variable, width }).collect() };
        let space = CandidateSpace::new(&model, &layout).expect("the layout places each bit once");
        self.prove(&Claim { space, search, ..*claim }, hints).map_err(|failure| match failure {
            // The search may never reach the state that goes wrong.
            Failure::Refuted(_) | Failure::Undecided(_) => {
                Failure::undecided("the diffuser was not shown to reflect about the prepared state")
            }
            stopped => stopped,
        })
    }
}

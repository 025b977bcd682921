//! Checks that count the even parities of a packing.
//!
//! As a function of the search bits, such a check is as hard as the puzzle. With a fresh variable
//! for each parity it is a small diagram.

use super::algebra::{Algebra, Function};
use super::bdd::{Bdd, Bdds};
use super::contest::Contest;
use super::span::Span;
use super::wires::Wires;
use crate::model::Demand;
use crate::verify::marking::graph::Literal;

pub struct Counter {
    /// The contest's place in [`Rules::contests`](super::rules::Rules::contests).
    pub contest: usize,
    /// A variable for each parity, and then the constant 1.
    atoms: Vec<Bdd>,
    /// The contest's rule.
    rule: Bdd,
    /// What is true of all valid candidates: no fewer parities are even than in a solution.
    bound: Bdd,
    /// What the marking condition requires.
    required: Bdd,
    basis: Option<Basis>,
}

struct Basis {
    /// Labelled by their places in [`Counter::atoms`].
    span: Span,
    /// That each parity is the XOR of those that it depends on.
    links: Vec<Bdd>,
}

impl Counter {
    /// A counter for the contest, if a solution leaves a fixed number of its resources unclaimed.
    pub fn new(algebra: &mut Algebra, index: usize, contest: &Contest) -> Option<Self> {
        let slack = contest.slack.filter(|&slack| slack > 0)?;
        let (first, bdds) = (algebra.space.width(), &mut algebra.bdds);
        let variables = (first..).take(contest.demands.len());
        let mut atoms: Vec<_> = variables.map(|variable| bdds.variable(variable as u32)).collect();

        // Entry i says that at least i parities are even.
        let mut at_least = vec![Bdd::FALSE; slack + 2];
        at_least[0] = Bdd::TRUE;
        let mut needed = Bdd::TRUE;
        for (&is_odd, &demand) in atoms.iter().zip(&contest.demands).rev() {
            for count in (1..at_least.len()).rev() {
                let just_reached = bdds.and(!is_odd, at_least[count - 1]);
                at_least[count] = bdds.or(at_least[count], just_reached);
            }
            if demand == Demand::ExactlyOnce {
                needed = bdds.and(needed, is_odd);
            }
        }
        let exactly = bdds.and(at_least[slack], !at_least[slack + 1]);
        let rule = bdds.and(exactly, needed);
        atoms.push(Bdd::TRUE);
        Some(Self {
            contest: index,
            atoms,
            rule,
            bound: at_least[slack],
            required: Bdd::TRUE,
            basis: None,
        })
    }

    /// Takes note of a requirement, if it is a function of the parities. Returns whether it is one
    /// that follows from the rule.
    pub fn admit(&mut self, wires: &mut Wires, contest: &Contest, literal: Literal) -> bool {
        let Basis { span, .. } = basis(&mut self.basis, &mut wires.algebra, contest, &self.atoms);
        let Some(fact) = wires.compose(literal, |algebra, f| lift(algebra, span, &self.atoms, f))
        else {
            return false;
        };
        let bdds = &mut wires.algebra.bdds;
        self.required = bdds.and(self.required, fact);
        let gap = bdds.and(self.rule, !fact);
        self.is_impossible(&mut wires.algebra, contest, gap)
    }

    /// Whether the requirements imply the rule, on valid candidates.
    pub fn is_enforced(&mut self, algebra: &mut Algebra, contest: &Contest) -> bool {
        let possible = algebra.bdds.and(self.required, self.bound);
        let gap = algebra.bdds.and(possible, !self.rule);
        self.is_impossible(algebra, contest, gap)
    }

    fn is_impossible(&mut self, algebra: &mut Algebra, contest: &Contest, case: Bdd) -> bool {
        let Basis { links, .. } = basis(&mut self.basis, algebra, contest, &self.atoms);
        links.iter().fold(case, |case, &link| algebra.bdds.and(case, link)) == Bdd::FALSE
    }
}

/// The basis for the present epoch.
fn basis<'a>(
    known: &'a mut Option<Basis>,
    algebra: &mut Algebra,
    contest: &Contest,
    atoms: &[Bdd],
) -> &'a Basis {
    known.take_if(|basis| basis.span.epoch != algebra.epoch);
    known.get_or_insert_with(|| {
        let (mut span, mut links) = (Span::new(algebra), vec![]);
        span.insert_labelled(algebra, &(Function::default() ^ true), atoms.len() - 1);
        for (label, parity) in contest.parities.iter().enumerate() {
            match lift(algebra, &span, atoms, parity) {
                Some(sum) => links.push(!algebra.bdds.xor(sum, atoms[label])),
                None => span.insert_labelled(algebra, parity, label),
            }
        }
        Basis { span, links }
    })
}

fn lift(algebra: &mut Algebra, span: &Span, atoms: &[Bdd], function: &Function) -> Option<Bdd> {
    let labels = span.express(algebra, function)?;
    let bdds: &mut Bdds = &mut algebra.bdds;
    Some(labels.into_iter().rfold(Bdd::FALSE, |sum, label| bdds.xor(sum, atoms[label])))
}

//! An integer as a domain, and a number for each of its values.

use std::rc::Rc;

use batsat::Lit;
use itertools::Itertools;

use super::domain::Domain;
use super::sat::Sat;
use super::sum;
use super::term::Term;
use crate::model::Relation;

/// Numbers may repeat, and be in any order. So a function of one number needs no new literal.
#[derive(Clone)]
pub(super) struct Number {
    pub domain: Rc<Domain>,
    pub numbers: Rc<[i64]>,
}

/// Multiples of numbers, and a constant.
pub(super) struct Linear {
    pub terms: Vec<(Number, i64)>,
    pub constant: i64,
}

impl Number {
    /// One that may be any of these, which are in order.
    pub fn new(sat: &mut Sat, numbers: Vec<i64>) -> Self {
        Self { domain: Domain::new(sat, numbers.len()).into(), numbers: numbers.into() }
    }

    /// 1 if the literal holds, and otherwise 0.
    pub fn of_literal(sat: &Sat, literal: Lit) -> Self {
        Self { domain: Domain::of_literal(sat, literal).into(), numbers: [0, 1].into() }
    }

    /// Each number, with a literal under which it is taken.
    pub fn cases(&self) -> impl Iterator<Item = (i64, Lit)> + Clone {
        self.numbers.iter().copied().zip(self.domain.is.iter().copied())
    }

    /// A literal of its domain that holds just when the number passes the test.
    fn known_literal(&self, test: impl Fn(i64) -> bool) -> Option<Lit> {
        let passes = self.numbers.iter().map(|&number| test(number));
        let runs = passes.dedup_with_count().collect_vec();
        let (literal, is_passing) = match runs[..] {
            [(_, all)] => (self.domain.at_least[0], all),
            [(before, _), (_, rest)] => (self.domain.at_least[before], rest),
            [(before, _), (1, only), _] => (self.domain.is[before], only),
            _ => return None,
        };
        Some(if is_passing { literal } else { !literal })
    }
}

impl Linear {
    pub fn difference(a: &Number, b: &Number) -> Self {
        Self { terms: vec![(a.clone(), 1), (b.clone(), -1)], constant: 0 }
    }

    /// If `condition` holds, it is in this relation to `bound`.
    pub fn require(
        &self,
        sat: &mut Sat,
        condition: Lit,
        (relation, bound): (Relation, i64),
        spare_edges: usize,
    ) {
        let mut bound = bound - self.constant;
        let terms = self.terms.iter().map(|(number, times)| {
            let weights = number.numbers.iter().map(|it| times * it).collect();
            let (term, least) = Term::lowered(sat, &number.domain, weights);
            bound -= least;
            term
        });
        let terms = terms.collect_vec();
        let range = match relation {
            Relation::NotEqual => {
                return sum::exclude(sat, condition, &terms, (bound, bound), spare_edges);
            }
            Relation::Equal => (bound, bound),
            Relation::Less => (0, bound - 1),
            Relation::LessOrEqual => (0, bound),
            Relation::Greater => (bound + 1, i64::MAX),
            Relation::GreaterOrEqual => (bound, i64::MAX),
        };
        sum::bound(sat, condition, &terms, range, spare_edges);
    }

    /// A literal that holds just when it is in this relation to `bound`.
    pub fn compare(
        &self,
        sat: &mut Sat,
        (relation, bound): (Relation, i64),
        spare_edges: usize,
    ) -> Lit {
        if let [(number, times)] = &self.terms[..]
            && let Some(known) =
                number.known_literal(|it| relation.holds(times * it + self.constant, bound))
        {
            sat.meter.spend(4 * number.numbers.len() as u64);
            return known;
        }
        let literal = sat.new_literal();
        self.require(sat, literal, (relation, bound), spare_edges);
        self.require(sat, !literal, (relation.negated(), bound), spare_edges);
        literal
    }
}

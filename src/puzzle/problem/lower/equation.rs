//! An equation, and the variables that it can be solved for.

use std::borrow::Cow::{self, Borrowed, Owned};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Relation;
use crate::puzzle::problem::decimal::Decimal;
use crate::puzzle::problem::expression::{Expression, Form, Function, Kind, NameId};
use crate::puzzle::problem::statement::Statement;

/// A factor, and what it multiplies unless the term is a number. That is no sum or multiple.
type Term<'a> = (Decimal, Option<&'a Expression>);

/// Some terms add up to 0.
pub struct Equation<'a> {
    /// Its place in the statements.
    pub statement: usize,
    /// Each name in it, once.
    pub names: Vec<NameId>,
    /// The names that are a whole side, or a multiple of which is. The left one comes first.
    pub alone: Vec<NameId>,
    /// The coefficient of each name that is only ever added.
    linear: FxHashMap<NameId, Decimal>,
    terms: Vec<Term<'a>>,
    /// The greatest number of which the factors of all terms are whole multiples. There is none if
    /// anything but a factor has decimals.
    unit: Option<Decimal>,
}

/// An equation, solved for one variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solved {
    pub statement: usize,
    pub value: Expression,
    /// Otherwise the value is rounded, and the equation must still be checked.
    pub is_exact: bool,
}

/// The two sides of a statement that is one equation.
pub fn sides(statement: &Statement) -> Option<[Cow<'_, Expression>; 2]> {
    match statement {
        Statement::Holds(truth) => match truth.as_comparison()? {
            (left, Relation::Equal, right) => Some([Borrowed(left), Borrowed(right)]),
            _ => None,
        },
        Statement::Literals(literals) => {
            let &(id, number) = literals.iter().exactly_one().ok()?;
            Some([Owned(Expression::name(id)), Owned(Expression::number(number))])
        }
        Statement::Distinct(_) | Statement::Table { .. } => None,
    }
}

impl<'a> Equation<'a> {
    /// `None` if its numbers overflow, which the lowering then reports.
    pub fn new(statement: usize, sides: [&'a Expression; 2], kinds: &[Kind]) -> Option<Self> {
        let mut terms = vec![];
        distribute(Decimal::ONE, sides[0], &mut terms)?;
        distribute(-Decimal::ONE, sides[1], &mut terms)?;
        let (mut linear, mut nested) = (FxHashMap::<_, Decimal>::default(), FxHashSet::default());
        for &(factor, other) in &terms {
            let Some(other) = other else { continue };
            match other.as_name() {
                Some(id) => {
                    let coefficient = linear.entry(id).or_default();
                    *coefficient = coefficient.plus(factor)?;
                }
                None => other.for_each_mention(&mut |id| _ = nested.insert(id)),
            }
        }
        let names = linear.keys().chain(&nested).copied().sorted().dedup().collect();
        linear.retain(|id, coefficient| *coefficient != Decimal::ZERO && !nested.contains(id));
        let alone = sides.iter().filter_map(|side| side.as_term().1?.as_name()).collect();
        let is_whole = |it: &Term| it.1.is_none_or(|other| other.kind(kinds) <= Kind::Whole);
        let unit = terms.iter().try_fold(Decimal::ZERO, |unit, term| {
            is_whole(term).then(|| common_divisor(unit, term.0))?
        });
        Some(Self { statement, names, alone, linear, terms, unit })
    }

    pub fn can_solve_for(&self, id: NameId) -> bool {
        self.linear.contains_key(&id)
    }

    /// Whether the variable comes out whole, whatever the others are.
    pub fn is_exact_for(&self, id: NameId) -> bool {
        self.linear.get(&id).is_some_and(|coefficient| Some(coefficient.abs()) == self.unit)
    }

    /// Whether it only adds up its names, all with one coefficient.
    pub fn is_plain_sum(&self) -> bool {
        self.linear.len() == self.names.len() && self.linear.values().all_equal()
    }

    pub fn solve_for(&self, id: NameId) -> Solved {
        let (coefficient, is_exact) = (self.linear[&id], self.is_exact_for(id));
        let rest = self.terms.iter().filter(|it| it.1.and_then(Expression::as_name) != Some(id));
        let term = |factor: Decimal, other: Option<&Expression>| {
            Expression::product([Expression::number(factor)].into_iter().chain(other.cloned()))
        };
        let divided = |&(factor, other): &Term| Some(term(factor.over(-coefficient)?, other));
        let value = match rest.clone().map(divided).collect::<Option<Vec<_>>>() {
            Some(terms) if is_exact => Expression::sum(terms),
            _ => Expression::sum(rest.map(|&(factor, other)| term(factor, other)))
                .quotient(Expression::number(-coefficient)),
        };
        Solved { statement: self.statement, value, is_exact }
    }
}

fn distribute<'a>(factor: Decimal, sum: &'a Expression, terms: &mut Vec<Term<'a>>) -> Option<()> {
    match &sum.0 {
        Form::Number(number) => terms.push((factor.times(*number)?, None)),
        Form::Multiple(number, other) => distribute(factor.times(*number)?, other, terms)?,
        Form::Apply(Function::Sum, parts) => {
            parts.iter().try_for_each(|part| distribute(factor, part, terms))?;
        }
        Form::Name(_) | Form::Apply(..) => terms.push((factor, Some(sum))),
    }
    Some(())
}

fn common_divisor(mut a: Decimal, mut b: Decimal) -> Option<Decimal> {
    while b != Decimal::ZERO {
        (a, b) = (b, a.div_rem(b)?.1);
    }
    Some(a.abs())
}

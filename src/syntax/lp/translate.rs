//! A program as a problem: its integers are each a `var`, and its continuous variables a `let`.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::domains::{self, Domains};
use super::program::{Atom, ColumnId, Function, OrderedSet, Polynomial, Program, Row};
use super::range::Range;
use crate::model::Interval;
use crate::model::Relation::{self, Equal, GreaterOrEqual, LessOrEqual, NotEqual};
use crate::puzzle::problem::{
    Decimal, Declaration, Expression, NameId, Objective, Problem, Statement, is_searchable,
};
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::problem::build::Statements;
use crate::syntax::problem::wide::in_digits;
use crate::syntax::token::At;

pub fn problem<'a>(program: &Program<'a>, place: &'a str) -> Reading<'a, Problem> {
    if program.columns.is_empty() {
        return Err(Mistake::new(place, "this model has no variables").into());
    }
    let domains = domains::find(program)?;
    let translator = Translator::new(program, &domains);
    let defining: FxHashSet<_> = domains.continuous.iter().filter_map(|it| it.row).collect();
    let rows = program.rows.iter().enumerate().filter(|(at, _)| !defining.contains(at));
    let rows = rows.map(|(_, row)| row);
    let mut declarations = translator.declarations(&domains).collect_vec();
    let digits = translator.digits(&domains, rows.clone(), &mut declarations);
    let mut statements = Statements::new(declarations);
    let rows = rows.map(|row| (row.place, translator.row(row)));
    let bounds = (0..program.columns.len()).map(ColumnId::new).flat_map(|id| {
        translator.bounds(id).map(move |truth| (program.column(id).bounded_at, truth))
    });
    let sets = program.sets.iter().map(|set| (set.place, translator.ordered_set(set)));
    for (place, truth) in rows.chain(bounds).chain(sets).chain(digits) {
        statements.push(place, Statement::holds(truth))?;
    }
    if let Some(At { place, value: (sense, sum) }) = &program.objective
        && !is_zero(program, sum)
    {
        statements
            .set_objective(place, Objective { sense: *sense, value: translator.polynomial(sum) })?;
    }
    statements.into_problem()
}

/// The format needs an objective, so tools write 0, or a variable fixed at 0, for a model with none.
fn is_zero(program: &Program, sum: &Polynomial) -> bool {
    let is_zero = |atom: &Atom| matches!(*atom, Atom::Variable(id) if program.column(id).range() == Range::ZERO);
    sum.constant == Decimal::ZERO && sum.terms.iter().all(|(_, atom)| is_zero(atom))
}

struct Translator<'p, 'a> {
    program: &'p Program<'a>,
    /// For each column.
    names: Vec<NameId>,
}

impl<'p, 'a> Translator<'p, 'a> {
    fn new(program: &'p Program<'a>, Domains { integers, continuous }: &Domains) -> Self {
        let declared =
            integers.iter().map(|it| it.0).chain(continuous.iter().map(|it| it.variable));
        let names =
            declared.enumerate().sorted_by_key(|&(_, id)| id).map(|(at, _)| NameId::new(at));
        Self { program, names: names.collect() }
    }

    fn declarations(&self, domains: &Domains) -> impl Iterator<Item = At<'a, Declaration>> {
        let integers = domains.integers.iter().map(|&(id, range)| {
            let name = self.program.column(id).name;
            At { place: name, value: Declaration::variable(name, range.lowest, range.highest) }
        });
        integers.chain(domains.continuous.iter().map(|definition| {
            let name = self.program.column(definition.variable).name;
            let place = definition.row.map_or(name, |at| self.program.rows[at].place);
            At { place, value: Declaration::computed(name, self.polynomial(&definition.value)) }
        }))
    }

    /// Declares digits for each integer that is too wide to search, and that is in no equation which
    /// could compute it. Gives the equation that then does.
    fn digits(
        &self,
        domains: &Domains,
        rows: impl Iterator<Item = &'p Row<'a>>,
        declarations: &mut Vec<At<'a, Declaration>>,
    ) -> Vec<(&'a str, Expression)> {
        let equated: FxHashSet<_> =
            rows.filter(|row| row.is_equation()).flat_map(|row| row.variables()).collect();
        let integers = domains.integers.iter();
        let wide = integers.filter(|(id, range)| !is_searchable(*range) && !equated.contains(id));
        let equation = |&(id, range): &(ColumnId, Interval)| {
            let place = self.program.column(id).name;
            let value = in_digits(place, range, |value| {
                declarations.push(At { place, value });
                NameId::new(declarations.len() - 1)
            })?;
            Some((place, self.name(id).compare(Equal, value)))
        };
        wide.filter_map(equation).collect()
    }

    fn name(&self, id: ColumnId) -> Expression {
        Expression::name(self.names[id.index()])
    }

    fn is(&self, id: ColumnId, relation: Relation, number: Decimal) -> Expression {
        self.name(id).compare(relation, Expression::number(number))
    }

    fn atom(&self, atom: &Atom) -> Expression {
        let variables = atom.variables().iter().map(|&id| self.name(id));
        let Atom::Call(call) = atom else { return Expression::product(variables) };
        let operands = variables.chain(call.numbers.iter().copied().map(Expression::number));
        match call.function {
            Function::Min => Expression::min(operands),
            Function::Max => Expression::max(operands),
            Function::Abs => Expression::sum(operands).abs(),
        }
    }

    fn terms(&self, terms: &[(Decimal, Atom)]) -> impl Iterator<Item = Expression> {
        terms.iter().map(|(coefficient, atom)| self.atom(atom).times(*coefficient))
    }

    fn polynomial(&self, Polynomial { terms, constant }: &Polynomial) -> Expression {
        let constant = (*constant != Decimal::ZERO).then(|| Expression::number(*constant));
        Expression::sum(self.terms(terms).chain(constant))
    }

    fn row(&self, row: &Row) -> Expression {
        let holds = Expression::sum(self.terms(&row.terms))
            .compare(row.relation, Expression::number(row.bound));
        match row.indicator {
            None => holds,
            Some(it) if it.is_equivalence => {
                self.is(it.variable, Equal, it.value).compare(Equal, holds)
            }
            Some(it) => Expression::any([self.is(it.variable, NotEqual, it.value), holds]),
        }
    }

    /// What a variable's bounds say, and its declaration does not.
    fn bounds(&self, id: ColumnId) -> impl Iterator<Item = Expression> {
        let column = self.program.column(id);
        let Range { lowest, highest } = column.bounds;
        let is_declared = !column.is_semi_continuous && (column.is_integer || lowest == highest);
        let ends = [(GreaterOrEqual, lowest), (LessOrEqual, highest)]
            .into_iter()
            .filter(move |_| !is_declared);
        ends.filter_map(move |(relation, end)| {
            let zero = column.is_semi_continuous.then(|| self.is(id, Equal, Decimal::ZERO));
            Some(Expression::any(zero.into_iter().chain([self.is(id, relation, end?)])))
        })
    }

    fn ordered_set(&self, set: &OrderedSet) -> Expression {
        let nonzero = || set.members.iter().map(|&id| self.is(id, NotEqual, Decimal::ZERO));
        let neighbours = nonzero().tuple_windows().map(|(a, b)| Expression::all([a, b]));
        let second = set.is_type_2.then(|| Expression::any(neighbours));
        let most = Expression::sum([Expression::number(1)].into_iter().chain(second));
        Expression::sum(nonzero()).compare(LessOrEqual, most)
    }
}

//! A range for each integer, and a value for each continuous variable.
//!
//! An integer that lacks a bound takes it from one constraint, given what the file says outright of
//! the other variables there. That is done once, since more would be to start solving the problem.
//! What is left must follow from an equation in which all else is known.

use std::collections::VecDeque;

use itertools::Itertools;

use super::program::{Atom, Column, ColumnId, Polynomial, Program, Row};
use super::range::Range;
use crate::diagnostic::quoted;
use crate::model::{Interval, Relation};
use crate::puzzle::problem::Decimal;
use crate::syntax::mistake::{Mistake, Reading, unless_any};
use crate::syntax::problem::build::MAX_MISTAKES;

pub struct Domains {
    pub integers: Vec<(ColumnId, Interval)>,
    /// Each comes after those that it uses.
    pub continuous: Vec<Definition>,
}

pub struct Definition {
    pub variable: ColumnId,
    pub value: Polynomial,
    /// The row that says the same. A fixed variable has none.
    pub row: Option<usize>,
}

pub fn find<'a>(program: &Program<'a>) -> Reading<'a, Domains> {
    let stated = program.columns.iter().map(Column::range).collect_vec();
    let empty = program.columns.iter().zip(&stated).filter(|(_, range)| range.is_empty());
    unless_any(empty.map(|(column, _)| without_values(column)).take(MAX_MISTAKES).collect(), ())?;
    let mut equations = Equations::new(program, with_missing_bounds(program, &stated));
    equations.hand_out();
    let Equations { ranges, is_known, continuous, inexact, .. } = equations;
    let ids = || (0..stated.len()).map(ColumnId::new);
    let unknown = ids().filter(|id| !is_known[id.index()]).take(MAX_MISTAKES).map(|id| {
        let column = program.column(id);
        if column.is_integer {
            unbounded(column, ranges[id.index()])
        } else {
            uncomputed(column, inexact[id.index()])
        }
    });
    let integers = ids().filter(|&id| program.column(id).is_integer);
    let integers = integers.filter_map(|id| Some((id, ranges[id.index()].as_interval()?)));
    unless_any(unknown.collect(), Domains { integers: integers.collect(), continuous })
}

fn with_missing_bounds(program: &Program, stated: &[Range]) -> Vec<Range> {
    let lacks = |id: ColumnId| program.column(id).is_integer && !stated[id.index()].is_searchable();
    let narrowed =
        |ranges: &[Range], is_used: &dyn Fn(&Row) -> bool, is_wanted: &dyn Fn(ColumnId) -> bool| {
            let mut narrow = ranges.to_vec();
            for row in program.rows.iter().filter(|row| row.indicator.is_none() && is_used(row)) {
                for (id, range) in implied(program, row, ranges, is_wanted) {
                    narrow[id.index()] = narrow[id.index()].intersection(range);
                }
            }
            narrow
        };
    let outright = narrowed(stated, &|row| row.terms.len() == 1, &|_| true);
    let narrow = narrowed(&outright, &|row| row.variables().any(lacks), &lacks);
    let ranges = stated.iter().zip(narrow).enumerate().map(|(at, (&stated, narrow))| {
        let filled = Range {
            lowest: stated.lowest.or(narrow.lowest),
            highest: stated.highest.or(narrow.highest),
        };
        match lacks(ColumnId::new(at)) {
            true => unless_empty(if filled.is_searchable() { filled } else { narrow }, stated),
            false => stated,
        }
    });
    ranges.collect()
}

/// The rows that leave a variable no value have no solution, so any value shows that.
fn unless_empty(narrow: Range, wide: Range) -> Range {
    let nearest_to_zero = wide.lowest.unwrap_or_default().max(Decimal::ZERO);
    let value = wide.highest.map_or(nearest_to_zero, |highest| highest.min(nearest_to_zero));
    if narrow.is_empty() { Range::point(value) } else { narrow }
}

/// The range that a row leaves each wanted variable that has a term of its own there.
fn implied(
    program: &Program,
    row: &Row,
    ranges: &[Range],
    is_wanted: &dyn Fn(ColumnId) -> bool,
) -> Vec<(ColumnId, Range)> {
    let mut left = Range {
        lowest: (row.relation != Relation::LessOrEqual).then_some(row.bound),
        highest: (row.relation != Relation::GreaterOrEqual).then_some(row.bound),
    };
    let negated =
        row.terms.iter().map(|(factor, atom)| atom.range(ranges).times(-*factor)).collect_vec();
    let mut later = vec![Range::ZERO];
    for &term in negated.iter().skip(1).rev() {
        later.push(term.plus(later[later.len() - 1]));
    }
    let mut found = vec![];
    for (((factor, atom), own), &later) in row.terms.iter().zip(negated).zip(later.iter().rev()) {
        if let &Atom::Variable(id) = atom
            && is_wanted(id)
        {
            let (multiple, is_integer) = (left.plus(later), program.column(id).is_integer);
            found.push((
                id,
                if is_integer { multiple.whole_over(*factor) } else { multiple.over(*factor) },
            ));
        }
        left = left.plus(own);
    }
    found
}

/// Hands each equation with one unknown variable to that variable.
struct Equations<'p, 'a> {
    program: &'p Program<'a>,
    ranges: Vec<Range>,
    is_known: Vec<bool>,
    continuous: Vec<Definition>,
    /// For each variable, an equation that would compute it if decimals could hold the result.
    inexact: Vec<Option<&'a str>>,
}

impl<'p, 'a> Equations<'p, 'a> {
    fn new(program: &'p Program<'a>, ranges: Vec<Range>) -> Self {
        let (mut is_known, mut continuous) = (vec![], vec![]);
        for (at, (column, range)) in program.columns.iter().zip(&ranges).enumerate() {
            let fixed = range.as_point().filter(|_| !column.is_integer);
            is_known.push(fixed.is_some() || column.is_integer && range.as_interval().is_some());
            continuous.extend(fixed.map(|constant| Definition {
                variable: ColumnId::new(at),
                value: Polynomial { terms: vec![], constant },
                row: None,
            }));
        }
        Self { program, inexact: vec![None; ranges.len()], ranges, is_known, continuous }
    }

    fn hand_out(&mut self) {
        let rows = &self.program.rows;
        let (mut unknown_mentions, mut mentioned_in) =
            (vec![0; rows.len()], vec![vec![]; self.ranges.len()]);
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.is_equation()) {
            for id in row.variables().filter(|id| !self.is_known[id.index()]) {
                unknown_mentions[at] += 1;
                mentioned_in[id.index()].push(at);
            }
        }
        let mut ready: VecDeque<_> =
            unknown_mentions.iter().positions(|&count| count == 1).collect();
        while let Some(at) = ready.pop_front() {
            let Some(id) = self.compute(at) else { continue };
            self.is_known[id.index()] = true;
            for &other in &mentioned_in[id.index()] {
                unknown_mentions[other] -= 1;
                ready.extend((unknown_mentions[other] == 1).then_some(other));
            }
        }
    }

    /// The unknown variable of an equation, if that gives its value.
    fn compute(&mut self, at: usize) -> Option<ColumnId> {
        let row = &self.program.rows[at];
        let is_unknown = |id: ColumnId| !self.is_known[id.index()];
        let (id, range) = implied(self.program, row, &self.ranges, &is_unknown).pop()?;
        let before = self.ranges[id.index()];
        let range = unless_empty(range.intersection(before), before);
        if self.program.column(id).is_integer {
            range.as_interval()?;
        } else if let Some(value) = solved_for(id, row) {
            self.continuous.push(Definition { variable: id, value, row: Some(at) });
        } else {
            self.inexact[id.index()] = Some(row.place);
            return None;
        }
        self.ranges[id.index()] = range;
        Some(id)
    }
}

fn solved_for(id: ColumnId, row: &Row) -> Option<Polynomial> {
    let (own, others): (Vec<_>, Vec<_>) =
        row.terms.iter().partition(|(_, atom)| *atom == Atom::Variable(id));
    let divisor = own.first()?.0;
    let terms =
        others.into_iter().map(|(factor, atom)| Some((factor.over(-divisor)?, atom.clone())));
    Some(Polynomial { terms: terms.collect::<Option<_>>()?, constant: row.bound.over(divisor)? })
}

fn without_values<'a>(column: &Column<'a>) -> Mistake<'a> {
    let message = format!("the bounds of {} leave it no value", quoted(column.name));
    let mistake = Mistake::new(column.bounded_at, message);
    match column.bounds.lowest {
        Some(Decimal::ZERO) => mistake.help("a lower bound is 0 unless the file gives another"),
        _ => mistake,
    }
}

fn unbounded<'a>(column: &Column<'a>, range: Range) -> Mistake<'a> {
    let lacks = match range {
        Range { highest: None, .. } => "no upper bound",
        Range { lowest: None, .. } => "no lower bound",
        _ => "too wide a range",
    };
    let message =
        format!("{} has {lacks}, and no single constraint bounds it", quoted(column.name));
    Mistake::new(column.bounded_at, message)
        .help("give it a line such as `0 <= x <= 10` under `Bounds`")
}

fn uncomputed<'a>(column: &Column<'a>, inexact: Option<&'a str>) -> Mistake<'a> {
    let cause = match inexact {
        Some(_) => "its equation gives it decimals that do not end",
        None => "no equation computes it from the integers",
    };
    let mistake =
        Mistake::new(column.name, format!("{} is continuous, and {cause}", quoted(column.name)));
    let mistake = inexact.into_iter().fold(mistake, |it, place| it.related(place, "its equation"));
    mistake.help("qcage searches integers; if it is one, list it under `Generals` or `Binaries`")
}

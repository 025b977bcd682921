//! The sections of an LP file, and the statements in each.

mod constraints;
mod cursor;
mod sums;

use itertools::Itertools;

use self::cursor::{Parser, Step, finite, mirrored};
use self::sums::Extent;
use super::program::{Column, ColumnId, OrderedSet, Program};
use super::range::Range;
use super::section::{Section, heading};
use super::tokens::{Kind, Spacing};
use crate::diagnostic::quoted;
use crate::model::{Invalid, MAX_CONSTRAINTS, MAX_VARIABLES, Relation, Sense};
use crate::puzzle::problem::Decimal;
use crate::syntax::mistake::{Mistake, Reading, unless_any};
use crate::syntax::problem::build::{MAX_MISTAKES, past};
use crate::syntax::token::At;

/// Reads a text that starts with a heading.
pub fn program(text: &str, spacing: Spacing) -> Reading<'_, Program<'_>> {
    let (mut parser, mut mistakes) = (Parser::new(text, spacing), vec![]);
    let mut section = Section::Constraints;
    while section != Section::End && parser.token.kind != Kind::EndOfFile {
        let start = parser.token;
        let step = match parser.heading() {
            Some((next, below)) => {
                (section, parser.token) = (next, below);
                parser.open(section, start.text)
            }
            None => parser.statement(section),
        };
        if let Err(mistake) = step {
            mistakes.push(mistake);
            if mistakes.len() == MAX_MISTAKES {
                break;
            }
            if parser.token.onward.len() == start.onward.len() {
                parser.advance();
            }
            parser.recover(section);
        }
        if parser.program.columns.len() > MAX_VARIABLES {
            return Err(past(Invalid::VariableCount));
        }
        if parser.program.rows.len() > MAX_CONSTRAINTS {
            return Err(past(Invalid::ConstraintCount));
        }
    }
    if mistakes.is_empty() && section != Section::End {
        let mistake =
            Mistake::new(parser.token.text, "the file has no `End`, so it may have been cut short");
        mistakes.push(mistake.help("if it is whole, add `End` as its last line"));
    }
    unless_any(mistakes, parser.program)
}

impl<'a> Parser<'a> {
    /// Reads what follows a heading and is no statement.
    fn open(&mut self, section: Section, place: &'a str) -> Step<'a, ()> {
        match section {
            Section::Objective(sense) => self.objective(sense, place),
            Section::Unsupported(what) => {
                Err(Mistake::new(place, format!("qcage does not read {what}")))
            }
            Section::End if self.token.kind != Kind::EndOfFile => {
                Err(self.needed("nothing after `End`"))
            }
            // Gurobi says there how lazy the constraints are.
            Section::Pool if self.token.kind == Kind::Number && !self.token.starts_line => {
                self.number().map(drop)
            }
            _ => Ok(()),
        }
    }

    fn statement(&mut self, section: Section) -> Step<'a, ()> {
        match section {
            Section::Constraints | Section::Pool => self.constraint(),
            Section::Functions => self.function(),
            Section::Bounds => self.bound(),
            Section::Generals => self.listed(|column| &mut column.is_integer),
            Section::Binaries => self.listed(|column| {
                column.is_integer = true;
                &mut column.is_binary
            }),
            Section::SemiContinuous => self.listed(|column| &mut column.is_semi_continuous),
            Section::OrderedSets => self.ordered_set(),
            Section::Objective(_) | Section::Unsupported(_) | Section::End => {
                Err(self.needed("`+`, `-` or `Subject To`"))
            }
        }
    }

    /// Skips to where a statement surely starts.
    fn recover(&mut self, section: Section) {
        let is_start = |parser: &Self| match section {
            Section::Objective(_)
            | Section::Unsupported(_)
            | Section::OrderedSets
            | Section::End => false,
            Section::Constraints | Section::Pool | Section::Functions => parser.token.is_label(),
            _ => true,
        };
        while !(self.is_at_end_of_section() || self.token.starts_line && is_start(self)) {
            self.advance();
        }
    }

    fn objective(&mut self, sense: Sense, heading: &'a str) -> Step<'a, ()> {
        let several = |place| {
            Mistake::new(place, "a problem has one objective at most")
                .help("add them up with weights, or make all but one constraints")
        };
        if let Some(first) = &self.program.objective {
            return Err(several(heading).related(first.place, "the first"));
        }
        if self.token.is_word("multi")
            && self.token.rest_of_line().to_lowercase().starts_with("multi-obj")
        {
            return Err(several(self.token.rest_of_line()));
        }
        if self.token.is_label() {
            self.label();
        } else if self.is_at_name() && self.token.next().kind == Kind::Relation(Relation::Equal) {
            return Err(Mistake::new(self.token.next().text, "an objective's name ends with `:`"));
        }
        let sum = self.sum(Extent::Lines)?;
        self.program.objective = Some(At { place: heading, value: (sense, sum) });
        if self.token.is_label() && !self.is_at_end_of_section() {
            let is_constraint = self.token.rest_of_line().contains(['<', '>', '=']);
            return Err(if is_constraint {
                self.needed("`Subject To`")
            } else {
                several(self.token.text)
            });
        }
        Ok(())
    }

    fn bound(&mut self) -> Step<'a, ()> {
        let before = match self.infinity() {
            None if self.token.kind == Kind::Name => None,
            infinity => {
                let limit = infinity.map_or_else(|| self.limit(), Ok)?;
                let relation = self.relation().ok_or_else(|| self.needed("`<=`, `>=` or `=`"))?;
                Some((mirrored(relation), limit))
            }
        };
        let place = self.token.text;
        let id = self.variable()?;
        let after = self.relation().map(|it| self.limit().map(|limit| (it, limit))).transpose()?;
        let mut bounds = self.program.column(id).bounds;
        if before.is_none() && after.is_none() {
            if !self.token.is_word("free") {
                return Err(self.needed("`<=`, `>=`, `=` or `free`"));
            }
            self.advance();
            bounds = Range::FREE;
        }
        if before
            .zip(after)
            .is_some_and(|((a, _), (b, _))| a != mirrored(b) || a == Relation::Equal)
        {
            return Err(Mistake::new(place, "two bounds need the form `1 <= x <= 4`"));
        }
        for (relation, limit) in before.into_iter().chain(after) {
            let number = finite(place, relation, limit)?;
            if relation != Relation::LessOrEqual {
                bounds.lowest = number;
            }
            if relation != Relation::GreaterOrEqual {
                bounds.highest = number;
            }
        }
        let column = &mut self.program.columns[id.index()];
        (column.bounds, column.bounded_at) = (bounds, place);
        Ok(())
    }

    fn listed(
        &mut self,
        flag: impl for<'c> Fn(&'c mut Column<'a>) -> &'c mut bool,
    ) -> Step<'a, ()> {
        let place = self.token.text;
        let id = self.variable()?;
        let was_listed = std::mem::replace(flag(&mut self.program.columns[id.index()]), true);
        if was_listed && heading(place).is_some() {
            let message = format!("{} is both a variable and a heading", quoted(place));
            return Err(Mistake::new(place, message).help("rename the variable"));
        }
        self.skip(',');
        Ok(())
    }

    /// Such as `name: S2:: x:1 y:2 z:3`.
    fn ordered_set(&mut self) -> Step<'a, ()> {
        let is_at_type =
            |parser: &Self| parser.token.is_label() && parser.token.next().next().is(':');
        let place = if is_at_type(self) { self.token.text } else { self.label() };
        let is_type_2 = self.token.is_word("S2");
        if !(is_at_type(self) && (is_type_2 || self.token.is_word("S1"))) {
            return Err(self.needed("`S1::` or `S2::`"));
        }
        self.token = self.token.next().next().next();
        let mut members: Vec<(Decimal, ColumnId)> = vec![];
        while self.token.is_label()
            && !matches!(self.token.next().next().kind, Kind::Name | Kind::Symbol(':'))
        {
            let id = self.variable()?;
            self.advance();
            members.push((self.number()?, id));
        }
        members.sort_unstable();
        let is_ordered = !is_type_2 || members.iter().map(|(weight, _)| weight).all_unique();
        let members = members.into_iter().map(|(_, id)| id).collect_vec();
        if !is_ordered || !members.iter().all_unique() {
            return Err(Mistake::new(
                place,
                "the members of a set must differ, and so must their weights",
            ));
        }
        self.program.sets.push(OrderedSet { place, is_type_2, members });
        Ok(())
    }
}

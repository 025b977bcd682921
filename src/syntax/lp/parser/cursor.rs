//! The parser's place in a file, and the headings, names and numbers that may stand there.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::diagnostic::quoted;
use crate::model::Relation;
use crate::puzzle::problem::{Cause, Decimal, MAX_NAME_LENGTH, is_name};
use crate::syntax::lp::program::{Column, ColumnId, Program};
use crate::syntax::lp::section::{Section, heading};
use crate::syntax::lp::tokens::{Kind, Spacing, Token};
use crate::syntax::mistake::Mistake;

/// From this size on, solvers take a bound to be infinite.
const INFINITE: f64 = 1e20;

pub type Step<'a, T> = Result<T, Mistake<'a>>;

pub struct Parser<'a> {
    /// The first that is not read yet.
    pub token: Token<'a>,
    pub program: Program<'a>,
    ids: FxHashMap<&'a str, ColumnId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    MinusInfinity,
    Finite(Decimal),
    PlusInfinity,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, spacing: Spacing) -> Self {
        let token = Token::first(text, spacing);
        Self { token, program: Program::default(), ids: FxHashMap::default() }
    }

    pub fn advance(&mut self) -> Token<'a> {
        let next = self.token.next();
        std::mem::replace(&mut self.token, next)
    }

    pub fn skip(&mut self, symbol: char) -> bool {
        self.token.is(symbol).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, symbol: char) -> Step<'a, ()> {
        if self.skip(symbol) { Ok(()) } else { Err(self.needed(&format!("`{symbol}`"))) }
    }

    pub fn needed(&self, what: &str) -> Mistake<'a> {
        Mistake::needed(what, self.token.text)
    }

    /// The heading that stands next, and what follows it. People call variables `bin` and
    /// constraints `max`, so those are no headings.
    pub fn heading(&self) -> Option<(Section, Token<'a>)> {
        let token = Some(self.token).filter(|it| it.starts_line)?;
        let (section, rest) = heading(token.onward)?;
        let next = token.first_of(rest);
        let is_label = next.is(':') && next.rest_of_line().contains(['+', '-', '<', '>', '=']);
        let is_variable = self.ids.contains_key(token.text);
        let is_heading = match section {
            Section::End if next.kind == Kind::EndOfFile => true,
            _ if self.ids.is_empty() => true,
            Section::Constraints if self.program.rows.is_empty() => !is_variable,
            _ => !is_variable && !is_label,
        };
        is_heading.then(|| (section, if next.is(':') { next.next() } else { next }))
    }

    pub fn is_at_end_of_section(&self) -> bool {
        self.token.kind == Kind::EndOfFile || self.heading().is_some()
    }

    pub fn is_at_name(&self) -> bool {
        self.token.kind == Kind::Name && self.heading().is_none()
    }

    pub fn variable(&mut self) -> Step<'a, ColumnId> {
        if !self.is_at_name() {
            return Err(self.needed("a variable"));
        }
        let (name, columns) = (self.advance().text, &mut self.program.columns);
        match self.ids.entry(name) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) if is_name(name) => {
                columns.push(Column::new(name));
                Ok(*new.insert(ColumnId::new(columns.len() - 1)))
            }
            Entry::Vacant(_) => Err(Mistake::needed("a variable", name).help(format!(
                "a name has up to {MAX_NAME_LENGTH} letters, digits and ASCII signs"
            ))),
        }
    }

    pub fn relation(&mut self) -> Option<Relation> {
        let Kind::Relation(relation) = self.token.kind else { return None };
        self.advance();
        Some(relation)
    }

    /// 1 or -1, if there are any signs.
    pub fn signs(&mut self) -> Option<Decimal> {
        let mut product = None;
        while self.token.is('+') || self.token.is('-') {
            let so_far = product.unwrap_or(Decimal::ONE);
            product = Some(if self.advance().is('-') { -so_far } else { so_far });
        }
        product
    }

    pub fn number(&mut self) -> Step<'a, Decimal> {
        let sign = self.signs().unwrap_or(Decimal::ONE);
        if self.token.kind != Kind::Number {
            return Err(self.needed("a number"));
        }
        let text = self.advance().text;
        let number = text.parse::<Decimal>().ok().and_then(|it| it.times(sign));
        number.ok_or_else(|| too_long(text))
    }

    /// Reads nothing unless an infinite bound stands next.
    pub fn infinity(&mut self) -> Option<Limit> {
        let start = self.token;
        let is_negative = self.signs().is_some_and(|sign| sign < Decimal::ZERO);
        let token = self.advance();
        let is_word = ["inf", "infinity", "∞"].iter().any(|word| token.is_word(word));
        let is_huge =
            token.kind == Kind::Number && token.text.parse().is_ok_and(|it: f64| it >= INFINITE);
        let is_coefficient = self.token.kind == Kind::Name && !self.token.starts_line;
        if is_word && !self.ids.contains_key(token.text) || is_huge && !is_coefficient {
            return Some(if is_negative { Limit::MinusInfinity } else { Limit::PlusInfinity });
        }
        self.token = start;
        None
    }

    pub fn limit(&mut self) -> Step<'a, Limit> {
        self.infinity().map_or_else(|| self.number().map(Limit::Finite), Ok)
    }

    /// Skips a statement's name, if it has one, and gives the statement's place.
    pub fn label(&mut self) -> &'a str {
        let start = self.token;
        if start.is_label() {
            self.token = start.next().next();
        }
        start.text
    }
}

/// The number on the right of a relation, or `None` for the infinity that excludes nothing.
pub fn finite(place: &str, relation: Relation, limit: Limit) -> Step<'_, Option<Decimal>> {
    match (relation, limit) {
        (_, Limit::Finite(number)) => Ok(Some(number)),
        (Relation::LessOrEqual, Limit::PlusInfinity) => Ok(None),
        (Relation::GreaterOrEqual, Limit::MinusInfinity) => Ok(None),
        _ => Err(Mistake::new(place, "no number meets this infinite bound")),
    }
}

/// The relation with its sides exchanged.
pub fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::LessOrEqual => Relation::GreaterOrEqual,
        Relation::GreaterOrEqual => Relation::LessOrEqual,
        _ => relation,
    }
}

pub fn too_long(place: &str) -> Mistake<'_> {
    Mistake::new(place, format!("a number at {} is too long to keep exactly", quoted(place)))
        .help(Cause::LongNumber.to_string())
}

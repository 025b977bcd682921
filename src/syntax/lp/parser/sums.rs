//! Sums of numbers, variables and products of two variables.

use rustc_hash::FxHashMap;

use super::cursor::{Parser, Step, too_long};
use crate::puzzle::problem::Decimal;
use crate::syntax::lp::program::{Atom, Polynomial};
use crate::syntax::lp::tokens::Kind;
use crate::syntax::mistake::Mistake;

/// Where a sum ends, besides where no sign follows a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The next constraint may start with a sign, so a right side ends with its line.
    Line,
    Lines,
}

impl<'a> Parser<'a> {
    /// It may be empty.
    pub fn sum(&mut self, extent: Extent) -> Step<'a, Polynomial> {
        let (place, mut sum) = (self.token.text, Polynomial::default());
        self.each_term(extent, |parser, sign| {
            if parser.skip('[') {
                parser.bracket(sign, &mut sum)
            } else {
                parser.term(sign, extent, &mut sum)
            }
        })?;
        collected(sum).ok_or_else(|| too_long(place))
    }

    fn is_at_term(&self) -> bool {
        let is_name = self.is_at_name() && !self.token.is_label();
        is_name || self.token.kind == Kind::Number || self.token.is('[')
    }

    fn each_term(
        &mut self,
        extent: Extent,
        mut term: impl FnMut(&mut Self, Decimal) -> Step<'a, ()>,
    ) -> Step<'a, ()> {
        let mut sign = self.signs().or_else(|| self.is_at_term().then_some(Decimal::ONE));
        while let Some(own) = sign {
            term(self, own)?;
            let is_over = extent == Extent::Line && self.token.starts_line;
            sign = if is_over { None } else { self.signs() };
        }
        Ok(())
    }

    /// The format has the products in brackets, and in an objective `/ 2` after those.
    fn bracket(&mut self, sign: Decimal, sum: &mut Polynomial) -> Step<'a, ()> {
        let mut inner = Polynomial::default();
        self.each_term(Extent::Lines, |parser, sign| parser.term(sign, Extent::Lines, &mut inner))?;
        let place = self.token.text;
        self.expect(']')?;
        let divisor = if self.skip('/') { self.number()? } else { Decimal::ONE };
        let divided = |it: Decimal| it.times(sign)?.over(divisor);
        let inexact =
            || Mistake::new(place, format!("a division by {divisor} gives no exact decimals"));
        sum.constant =
            divided(inner.constant).and_then(|it| it.plus(sum.constant)).ok_or_else(inexact)?;
        for (coefficient, atom) in inner.terms {
            sum.terms.push((divided(coefficient).ok_or_else(inexact)?, atom));
        }
        Ok(())
    }

    fn term(&mut self, sign: Decimal, extent: Extent, sum: &mut Polynomial) -> Step<'a, ()> {
        let (place, mut coefficient) = (self.token.text, sign);
        if self.token.kind == Kind::Number {
            coefficient = self.number()?.times(sign).ok_or_else(|| too_long(place))?;
            let is_over = extent == Extent::Line && self.token.starts_line;
            if !self.skip('*') && (is_over || !self.is_at_name() || self.token.is_label()) {
                sum.constant = sum.constant.plus(coefficient).ok_or_else(|| too_long(place))?;
                return Ok(());
            }
        }
        let first = self.variable()?;
        let atom = if self.skip('*') {
            Atom::Product([first, self.variable()?])
        } else if self.skip('^') {
            let exponent = self.token.text;
            if self.number()? != 2.into() {
                return Err(Mistake::new(exponent, "the only power in an LP file is 2"));
            }
            Atom::Product([first, first])
        } else {
            Atom::Variable(first)
        };
        sum.terms.push((coefficient, atom));
        Ok(())
    }
}

/// With like terms added up, or `None` if that overflows.
pub fn collected(Polynomial { terms: all, constant }: Polynomial) -> Option<Polynomial> {
    let (mut terms, mut places) = (Vec::with_capacity(all.len()), FxHashMap::default());
    for (coefficient, atom) in all {
        let at = *places.entry(atom.clone()).or_insert(terms.len());
        match terms.get_mut(at) {
            Some((total, _)) => *total = coefficient.plus(*total)?,
            None => terms.push((coefficient, atom)),
        }
    }
    terms.retain(|(coefficient, _)| *coefficient != Decimal::ZERO);
    Some(Polynomial { terms, constant })
}

//! Constraints: comparisons, ranges, indicators and Gurobi's functions.

use super::cursor::{Limit, Parser, Step, finite, mirrored, too_long};
use super::sums::{Extent, collected};
use crate::model::Relation;
use crate::puzzle::problem::Decimal;
use crate::syntax::lp::program::{Atom, Call, Function, Indicator, Polynomial, Row};
use crate::syntax::lp::tokens::Kind;
use crate::syntax::mistake::Mistake;

/// One side of a relation.
enum Side {
    Sum(Polynomial),
    Infinite(Limit),
}

impl Side {
    fn has_variables(&self) -> bool {
        matches!(self, Self::Sum(sum) if !sum.terms.is_empty())
    }
}

impl<'a> Parser<'a> {
    pub fn constraint(&mut self) -> Step<'a, ()> {
        let place = self.label();
        let (left, relation, right) = self.comparison()?;
        let row = match self.token.kind {
            Kind::Implies | Kind::Equivalent => {
                let arrow = self.advance();
                let indicator = row(place, &left, relation, &right)?
                    .and_then(|it| indicator(&it, arrow.kind == Kind::Equivalent))
                    .ok_or_else(|| {
                        Mistake::new(arrow.text, "needed a condition such as `b = 1` before this")
                    })?;
                let (left, relation, right) = self.comparison()?;
                let always =
                    Row { place, indicator: None, terms: vec![], relation, bound: Decimal::ZERO };
                let row = row(place, &left, relation, &right)?.unwrap_or(always);
                Some(Row { indicator: Some(indicator), ..row })
            }
            Kind::Relation(second) if !self.token.starts_line || right.has_variables() => {
                let sign = self.advance().text;
                let last = self.side(Extent::Line)?;
                if second != relation
                    || second == Relation::Equal
                    || left.has_variables()
                    || last.has_variables()
                {
                    return Err(Mistake::new(
                        sign,
                        "two relations need the form `1 <= x + y <= 4`",
                    ));
                }
                self.program.rows.extend(row(place, &right, mirrored(relation), &left)?);
                row(place, &right, relation, &last)?
            }
            _ => row(place, &left, relation, &right)?,
        };
        self.program.rows.extend(row);
        self.end_of_constraint()
    }

    fn end_of_constraint(&self) -> Step<'a, ()> {
        let is_over = self.token.starts_line || self.token.is_label();
        if is_over { Ok(()) } else { Err(self.needed("the end of the line")) }
    }

    fn comparison(&mut self) -> Step<'a, (Side, Relation, Side)> {
        let left = self.side(Extent::Lines)?;
        let relation = self.relation().ok_or_else(|| self.needed("`+`, `-`, `<=`, `>=` or `=`"))?;
        let right = self.side(Extent::Line)?;
        if right.has_variables() && (self.token.is('+') || self.token.is('-')) {
            let mistake = Mistake::new(
                self.token.text,
                "this may continue the line above, or start a constraint",
            );
            return Err(mistake.help("join the two lines, or give this one a name such as `c2:`"));
        }
        Ok((left, relation, right))
    }

    /// Tools leave the left side of a constraint without variables empty.
    fn side(&mut self, extent: Extent) -> Step<'a, Side> {
        let start = self.token.onward.len();
        let side = match self.infinity() {
            Some(infinity) => Side::Infinite(infinity),
            None => Side::Sum(self.sum(extent)?),
        };
        let is_missing = extent == Extent::Line && self.token.onward.len() == start;
        if is_missing { Err(self.needed("a number")) } else { Ok(side) }
    }

    /// Such as `r = MAX ( x , y , 3 )`.
    pub fn function(&mut self) -> Step<'a, ()> {
        let place = self.label();
        let result = self.variable()?;
        let is_equation = self.relation() == Some(Relation::Equal);
        // The operands of `AND` and `OR` are binary.
        let function = match self.token.text.to_ascii_uppercase().as_str() {
            "MIN" | "AND" if is_equation => Function::Min,
            "MAX" | "OR" if is_equation => Function::Max,
            "ABS" if is_equation => Function::Abs,
            _ => {
                return Err(self.needed("one of the functions `MIN`, `MAX`, `ABS`, `AND` and `OR`"));
            }
        };
        self.advance();
        self.expect('(')?;
        let mut call = Call { function, variables: vec![], numbers: vec![] };
        loop {
            if self.token.kind == Kind::Name {
                call.variables.push(self.variable()?);
            } else {
                call.numbers.push(self.number()?);
            }
            // A comma at the end of a line is no token.
            if function == Function::Abs
                || self.token.is(')')
                || !(self.skip(',') || self.token.starts_line)
            {
                break;
            }
        }
        self.expect(')')?;
        let terms =
            vec![(Decimal::ONE, Atom::Variable(result)), (-Decimal::ONE, Atom::Call(call.into()))];
        let (relation, bound) = (Relation::Equal, Decimal::ZERO);
        self.program.rows.push(Row { place, indicator: None, terms, relation, bound });
        self.end_of_constraint()
    }
}

/// With its variables on the left. It is `None` if an infinite side makes it always hold.
fn row<'a>(
    place: &'a str,
    left: &Side,
    relation: Relation,
    right: &Side,
) -> Step<'a, Option<Row<'a>>> {
    let (left, right) = match (left, right) {
        (Side::Sum(left), Side::Sum(right)) => (left, right),
        (_, Side::Infinite(limit)) => return finite(place, relation, *limit).map(|_| None),
        (Side::Infinite(limit), _) => {
            return finite(place, mirrored(relation), *limit).map(|_| None);
        }
    };
    let moved = right.terms.iter().map(|(coefficient, atom)| (-*coefficient, atom.clone()));
    let terms = left.terms.iter().cloned().chain(moved).collect();
    let sum = right.constant.plus(-left.constant).map(|constant| Polynomial { terms, constant });
    let sum = if right.terms.is_empty() { sum } else { sum.and_then(collected) };
    let Polynomial { terms, constant: bound } = sum.ok_or_else(|| too_long(place))?;
    Ok(Some(Row { place, indicator: None, terms, relation, bound }))
}

fn indicator(condition: &Row, is_equivalence: bool) -> Option<Indicator> {
    let [(Decimal::ONE, Atom::Variable(variable))] = condition.terms[..] else { return None };
    condition.is_equation().then_some(Indicator {
        variable,
        value: condition.bound,
        is_equivalence,
    })
}

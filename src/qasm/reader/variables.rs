//! The variables of the loops that are being read.

use std::cell::Cell;

use nom::Parser;
use nom::sequence::terminated;

use super::expression::{Arguments, Names, Vocabulary, expression};
use super::fault::{Cause, Fault};
use super::grammar::refusal;
use super::number::Number;
use super::token::{mark, need};
use crate::qasm::Version;

#[derive(Default)]
pub struct Variables<'a> {
    names: Names<'a>,
    /// The outermost loop's first.
    values: Vec<Number>,
    loops: Vec<Loop<'a>>,
}

struct Loop<'a> {
    name: &'a str,
    /// The place of an outer variable of that name.
    hidden: Option<usize>,
    /// A loop that ignores its variable need not be unrolled.
    is_used: Cell<bool>,
}

impl<'a> Variables<'a> {
    pub fn vocabulary(&self, version: Version) -> Vocabulary<'_> {
        Vocabulary { version, names: &self.names, are_integers: true }
    }

    pub fn enter(&mut self, name: &'a str, value: i64) {
        let hidden = self.names.insert(name, self.values.len());
        self.values.push(Number::integer(value));
        self.loops.push(Loop { name, hidden, is_used: Cell::new(false) });
    }

    /// Forgets the innermost variable, and says whether it was used.
    pub fn leave(&mut self) -> bool {
        let Loop { name, hidden, is_used } = self.loops.pop().expect("a loop was entered");
        match hidden {
            Some(place) => self.names.insert(name, place),
            None => self.names.remove(name),
        };
        self.values.pop();
        is_used.get()
    }

    /// The values, for code that may read some of them.
    pub fn values_for<'c>(&self, code: impl IntoIterator<Item = &'c Arguments>) -> &[Number] {
        code.into_iter()
            .flat_map(Arguments::variables)
            .for_each(|place| self.loops[place].is_used.set(true));
        &self.values
    }

    pub fn integer(&self, code: &Arguments) -> Result<i64, Cause> {
        let value = code.evaluate(self.values_for([code]))?[0].as_integer();
        value.ok_or_else(|| Cause::mistake("this needs whole numbers, of at most 63 bits"))
    }

    /// The value of an [index](super::grammar::Operand::index).
    pub fn index<'t>(&self, text: &'t str) -> Result<i64, Fault<'t>> {
        if !text.ends_with(']') {
            return Ok(text.parse().unwrap_or(i64::MAX));
        }
        if text.contains([':', '{']) {
            return Err(refusal("a slice of a register").at(text));
        }
        let value = |input| expression(input, self.vocabulary(Version::Three));
        let (_, code) = terminated(value, need("an operator or `]`", mark("]"))).parse(text)?;
        self.integer(&code).map_err(|cause| cause.at(text))
    }
}

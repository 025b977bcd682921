//! `ctrl @`, `negctrl @`, `inv @` and `pow(k) @` before a gate's name.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::delimited;

use crate::qasm::reader::expression::{Arguments, Vocabulary, expression};
use crate::qasm::reader::fault::Cause;
use crate::qasm::reader::token::{Parsed, digits, mark, need, word};
use crate::qasm::{MAX_NESTING, MAX_QUBITS};

pub const WORDS: [&str; 4] = ["ctrl", "negctrl", "inv", "pow"];

/// A control commutes with a power, so their order among each other does not matter.
#[derive(Clone, Debug, Default)]
pub struct Modifiers {
    /// For each of the first qubits, the value at which it lets the gate act.
    pub controls: Vec<bool>,
    /// The outermost first. An inverse is the power −1.
    pub exponents: Vec<Arguments>,
}

impl Modifiers {
    pub fn size_in_bytes(&self) -> usize {
        let each = |it: &Arguments| size_of::<Arguments>() + it.size_in_bytes();
        self.controls.len() + self.exponents.iter().map(each).sum::<usize>()
    }
}

/// The modifiers that start with the word `first`, and the name of their gate.
pub fn modifiers<'a>(
    mut first: &'a str,
    mut input: &'a str,
    vocabulary: Vocabulary,
) -> Parsed<'a, (Modifiers, &'a str)> {
    let mut all = Modifiers::default();
    while WORDS.contains(&first) {
        let closing = || need("`)`", mark(")"));
        match first {
            "inv" => all.exponents.push(Arguments::minus_one()),
            "pow" => {
                let exponent;
                let value = |input| expression(input, vocabulary);
                (input, exponent) =
                    delimited(need("`(`", mark("(")), value, closing()).parse(input)?;
                all.exponents.push(exponent);
            }
            _ => {
                let count;
                let number = need("a number of controls", digits);
                (input, count) = opt(delimited(mark("("), number, closing())).parse(input)?;
                let count = count.map_or(1, |it| it.parse().unwrap_or(usize::MAX));
                let total = all.controls.len() + count.min(MAX_QUBITS + 1);
                all.controls.resize(total, first == "ctrl");
            }
        }
        if all.controls.len() > MAX_QUBITS || all.exponents.len() > MAX_NESTING {
            let message = format!("a gate has over {MAX_QUBITS} controls or {MAX_NESTING} powers");
            return Err(Cause::Limit(message).failure(first));
        }
        (input, ()) = need("`@`", mark("@"))(input)?;
        (input, first) = need("a gate", word(vocabulary.version))(input)?;
    }
    Ok((input, (all, first)))
}

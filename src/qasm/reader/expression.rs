//! A gate's arguments, as postfix code. Neither parsing nor evaluation recurses, so no depth of
//! brackets can overflow the stack.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, recognize};
use rustc_hash::FxHashMap;

use super::fault::{Cause, Fault, quote};
use super::number::Number;
use super::token::{Parsed, mark, need, number, skip_trivia, word};
use crate::qasm::MAX_NESTING;

const MAX_TERMS: usize = 1 << 20;

/// The place of each name in a definition's list of parameters or of qubits.
pub type Names<'a> = FxHashMap<&'a str, usize>;

/// Code that leaves one value on the stack for each argument.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    terms: Vec<Term>,
    count: usize,
}

#[derive(Clone, Copy, Debug)]
enum Term {
    Constant(Number),
    Parameter(usize),
    Function(fn(f64) -> f64),
    Negate,
    Infix(Infix),
}

#[derive(Clone, Copy, Debug)]
enum Infix {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Arguments {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn size_in_bytes(&self) -> usize {
        self.terms.capacity() * size_of::<Term>()
    }

    pub fn evaluate(&self, parameters: &[Number]) -> Result<Vec<Number>, Cause> {
        let mut stack: Vec<Number> = Vec::new();
        for term in &self.terms {
            let mut pop = || stack.pop().expect("operands come before their operator");
            let value = match *term {
                Term::Constant(value) => value,
                Term::Parameter(place) => parameters[place],
                Term::Function(function) => pop().map(function),
                Term::Negate => pop().negated(),
                Term::Infix(infix) => {
                    let right = pop();
                    infix.apply(pop(), right)
                }
            };
            if !value.is_finite() {
                let help = "look for a division by zero, an overflow, or a function such as `ln` \
                            or `sqrt` outside its domain";
                let message = "an angle in this gate is not a finite number";
                return Err(Cause::Mistake(message.into(), Some(help)));
            }
            stack.push(value);
        }
        Ok(stack)
    }
}

impl Infix {
    fn apply(self, left: Number, right: Number) -> Number {
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.plus(right.negated()),
            Self::Multiply => left.times(right),
            Self::Divide => left.over(right),
            Self::Power => left.power(right),
        }
    }

    /// How tightly the operator holds its left and its right operand.
    fn binding(self) -> (u8, u8) {
        match self {
            Self::Add | Self::Subtract => (1, 2),
            Self::Multiply | Self::Divide => (3, 4),
            Self::Power => (7, 6),
        }
    }
}

/// Looser than a power, so that `-2^2` is −4.
const NEGATION_BINDING: u8 = 5;

/// What follows the `(` of a gate's arguments, up to and with the `)`.
pub fn arguments<'a>(mut input: &'a str, parameters: &Names) -> Parsed<'a, Arguments> {
    let mut yard = ShuntingYard::default();
    let mut count = 0;
    loop {
        if let Ok((rest, ())) = mark(")")(input) {
            return Ok((rest, Arguments { terms: yard.terms, count }));
        }
        (input, ()) = yard.expression(input, parameters)?;
        count += 1;
        if mark(")")(input).is_err() {
            (input, ()) = need("an operator, `,` or `)`", mark(","))(input)?;
        }
    }
}

/// The state of Dijkstra's shunting-yard algorithm.
#[derive(Default)]
struct ShuntingYard {
    terms: Vec<Term>,
    waiting: Vec<Waiting>,
}

enum Waiting {
    /// An operator, and how tightly it holds the operand that it waits for.
    Operator(Term, u8),
    /// An open bracket, and the function that it belongs to.
    Bracket(Option<Term>),
}

impl ShuntingYard {
    fn expression<'a>(&mut self, mut input: &'a str, parameters: &Names) -> Parsed<'a, ()> {
        loop {
            (input, ()) = self.operand(input, parameters)?;
            let infix = loop {
                if let (rest, Some(infix)) = opt(infix).parse(input)? {
                    input = rest;
                    break infix;
                }
                self.release(0);
                let Some(Waiting::Bracket(function)) = self.waiting.pop() else {
                    return Ok((input, ()));
                };
                (input, ()) = need("an operator or `)`", mark(")"))(input)?;
                self.terms.extend(function);
            };
            let (left, right) = infix.binding();
            self.release(left);
            self.waiting.push(Waiting::Operator(Term::Infix(infix), right));
        }
    }

    /// Any signs, open brackets and functions, and then a value.
    fn operand<'a>(&mut self, mut input: &'a str, parameters: &Names) -> Parsed<'a, ()> {
        loop {
            let token;
            let any = alt((word, number, recognize(one_of("(+-"))));
            (input, token) = need("a number, `pi` or `(`", any)(skip_trivia(input))?;
            self.check_limits().map_err(|cause| cause.failure(token))?;
            match token {
                "+" => {}
                "-" => self.waiting.push(Waiting::Operator(Term::Negate, NEGATION_BINDING)),
                "(" => self.waiting.push(Waiting::Bracket(None)),
                _ => match meaning(token, parameters).map_err(nom::Err::Failure)? {
                    function @ Term::Function(_) => {
                        (input, ()) = need("`(`", mark("("))(input)?;
                        self.waiting.push(Waiting::Bracket(Some(function)));
                    }
                    value => {
                        self.terms.push(value);
                        return Ok((input, ()));
                    }
                },
            }
        }
    }

    /// Emits the waiting operators that hold their operand more tightly than `binding`.
    fn release(&mut self, binding: u8) {
        while let Some(&Waiting::Operator(term, held)) = self.waiting.last()
            && held > binding
        {
            self.terms.push(term);
            self.waiting.pop();
        }
    }

    fn check_limits(&self) -> Result<(), Cause> {
        let excess = if self.waiting.len() > MAX_NESTING {
            format!("an expression nests more than {MAX_NESTING} deep")
        } else if self.terms.len() > MAX_TERMS {
            format!("a gate's arguments have more than {MAX_TERMS} terms")
        } else {
            return Ok(());
        };
        Err(Cause::Limit(format!("{excess}; write its value instead")))
    }
}

fn infix(input: &str) -> Parsed<'_, Infix> {
    let operator = |symbol| match symbol {
        '+' => Infix::Add,
        '-' => Infix::Subtract,
        '*' => Infix::Multiply,
        '/' => Infix::Divide,
        _ => Infix::Power,
    };
    one_of("+-*/^").map(operator).parse(skip_trivia(input))
}

/// What a word or a number stands for.
fn meaning<'a>(token: &'a str, parameters: &Names) -> Result<Term, Fault<'a>> {
    if let Some(&place) = parameters.get(token) {
        return Ok(Term::Parameter(place));
    }
    Ok(match token {
        "pi" => Term::Constant(Number::PI),
        "sin" => Term::Function(f64::sin),
        "cos" => Term::Function(f64::cos),
        "tan" => Term::Function(f64::tan),
        "exp" => Term::Function(f64::exp),
        "ln" => Term::Function(f64::ln),
        "sqrt" => Term::Function(f64::sqrt),
        // Qiskit's first parser added these three, and files use them.
        "asin" => Term::Function(f64::asin),
        "acos" => Term::Function(f64::acos),
        "atan" => Term::Function(f64::atan),
        _ if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            Term::Constant(Number::literal(token))
        }
        _ => {
            let message = format!("{} is not a parameter, a function or `pi`", quote(token));
            return Err(Cause::mistake(message).at(token));
        }
    })
}

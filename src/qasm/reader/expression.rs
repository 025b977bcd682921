//! A gate's arguments, as postfix code. Neither parsing nor evaluation recurses, so no depth of
//! brackets can overflow the stack.

use std::f64::consts::E;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, recognize};
use rustc_hash::FxHashMap;

use super::fault::{Cause, Fault, quote};
use super::number::Number;
use super::token::{Parsed, mark, need, number, skip_trivia, word};
use crate::circuit::Angle;
use crate::qasm::{MAX_NESTING, Version};

const MAX_TERMS: usize = 1 << 20;

/// The place of each name in a definition's list of parameters or of qubits.
pub type Names<'a> = FxHashMap<&'a str, usize>;

/// What the words of an expression mean.
#[derive(Clone, Copy)]
pub struct Vocabulary<'v> {
    pub version: Version,
    pub names: &'v Names<'v>,
    /// The variables of loops are, and the parameters of a gate are not.
    pub are_integers: bool,
}

impl<'v> Vocabulary<'v> {
    pub fn of_gate(version: Version, parameters: &'v Names) -> Self {
        Self { version, names: parameters, are_integers: false }
    }
}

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
    /// These two have the type `int` of OpenQASM 3.
    Integer(Number),
    Variable(usize),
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
    pub fn minus_one() -> Self {
        Self { terms: vec![Term::Integer(Number::integer(-1))], count: 1 }
    }

    /// The places of the loops' variables that it reads.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().filter_map(|term| match *term {
            Term::Variable(place) => Some(place),
            _ => None,
        })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn size_in_bytes(&self) -> usize {
        self.terms.capacity() * size_of::<Term>()
    }

    pub fn evaluate(&self, parameters: &[Number]) -> Result<Vec<Number>, Cause> {
        // Each value, and whether it has the type `int`.
        let mut stack: Vec<(Number, bool)> = Vec::new();
        for term in &self.terms {
            let mut pop = || stack.pop().expect("operands come before their operator");
            let (value, is_integer) = match *term {
                Term::Constant(value) => (value, false),
                Term::Integer(value) => (value, true),
                Term::Parameter(place) => (parameters[place], false),
                Term::Variable(place) => (parameters[place], true),
                Term::Function(function) => (pop().0.map(function), false),
                Term::Negate => {
                    let (value, is_integer) = pop();
                    (value.negated(), is_integer)
                }
                Term::Infix(infix) => {
                    let (right, left) = (pop(), pop());
                    (infix.apply(left.0, right.0), left.1 && right.1)
                }
            };
            let is_quotient = matches!(term, Term::Infix(Infix::Divide));
            if is_integer && is_quotient && value.as_integer().is_none() {
                let message = "a division of integers with a remainder is not supported";
                let help = "tools differ on whether `1/2` is 0; write `1.0/2` for a half";
                return Err(Cause::Mistake(message.into(), Some(help)));
            }
            if !value.is_finite() {
                let help = "look for a division by zero, an overflow, or a function such as `ln` \
                            or `sqrt` outside its domain";
                let message = "an angle in this gate is not a finite number";
                return Err(Cause::Mistake(message.into(), Some(help)));
            }
            stack.push((value, is_integer));
        }
        Ok(stack.into_iter().map(|(value, _)| value).collect())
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
pub fn arguments<'a>(mut input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, Arguments> {
    let mut yard = ShuntingYard::default();
    let mut count = 0;
    loop {
        if let Ok((rest, ())) = mark(")")(input) {
            return Ok((rest, Arguments { terms: yard.terms, count }));
        }
        (input, ()) = yard.expression(input, vocabulary)?;
        count += 1;
        if mark(")")(input).is_err() {
            (input, ()) = need("an operator, `,` or `)`", mark(","))(input)?;
        }
    }
}

/// One value.
pub fn expression<'a>(input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, Arguments> {
    let mut yard = ShuntingYard::default();
    let (input, ()) = yard.expression(input, vocabulary)?;
    Ok((input, Arguments { terms: yard.terms, count: 1 }))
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
    fn expression<'a>(&mut self, mut input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, ()> {
        loop {
            (input, ()) = self.operand(input, vocabulary)?;
            let infix = loop {
                if let (rest, Some(infix)) = opt(|it| infix(it, vocabulary.version)).parse(input)? {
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
    fn operand<'a>(&mut self, mut input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, ()> {
        loop {
            let token;
            let any = alt((word(vocabulary.version), number, recognize(one_of("(+-"))));
            (input, token) = need("a number, `pi` or `(`", any)(skip_trivia(input))?;
            self.check_limits().map_err(|cause| cause.failure(token))?;
            match token {
                "+" => {}
                "-" => self.waiting.push(Waiting::Operator(Term::Negate, NEGATION_BINDING)),
                "(" => self.waiting.push(Waiting::Bracket(None)),
                _ => match meaning(token, vocabulary).map_err(nom::Err::Failure)? {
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

fn infix(input: &str, version: Version) -> Parsed<'_, Infix> {
    let input = skip_trivia(input);
    if version == Version::Three {
        if let Some(rest) = input.strip_prefix("**") {
            return Ok((rest, Infix::Power));
        } else if input.starts_with(['^', '%']) {
            let message = format!("the operator {} is not supported", quote(&input[..1]));
            let help = "in OpenQASM 3, a power is written `**`";
            return Err(Cause::Mistake(message, Some(help)).failure(&input[..1]));
        }
    }
    let operator = |symbol| match symbol {
        '+' => Infix::Add,
        '-' => Infix::Subtract,
        '*' => Infix::Multiply,
        '/' => Infix::Divide,
        _ => Infix::Power,
    };
    one_of("+-*/^").map(operator).parse(input)
}

/// What a word or a number stands for.
fn meaning<'a>(token: &'a str, vocabulary: Vocabulary) -> Result<Term, Fault<'a>> {
    if let Some(&place) = vocabulary.names.get(token) {
        return Ok(if vocabulary.are_integers { Term::Variable } else { Term::Parameter }(place));
    }
    let token = match token {
        _ if vocabulary.version == Version::Two => token,
        "π" => "pi",
        "log" => "ln",
        "arcsin" => "asin",
        "arccos" => "acos",
        "arctan" => "atan",
        "tau" | "τ" => return Ok(Term::Constant(Number::of_angle(Angle::pi(2, 1)))),
        "euler" | "ℇ" => return Ok(Term::Constant(Number::of_angle(Angle::Radians(E)))),
        _ if token.bytes().all(|byte| byte.is_ascii_digit()) => {
            return Ok(Term::Integer(Number::literal(token)));
        }
        _ => token,
    };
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

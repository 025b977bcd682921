//! Statements, parsed one at a time so that a large file never becomes a tree.
//!
//! Names stay slices of the source, which is how a later fault knows its place.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::expression::{Arguments, Names, arguments};
use super::fault::{Cause, quote};
use super::token::{Parsed, digits, mark, need, number, skip_trivia, string, word};
use crate::qasm::MAX_QUBITS;

const KEYWORDS: [&str; 11] = [
    "OPENQASM", "include", "qreg", "creg", "gate", "opaque", "barrier", "if", "measure", "reset",
    "pi",
];

/// Words that start a statement only in OpenQASM 3.
const VERSION_3_WORDS: [&str; 8] = ["qubit", "bit", "input", "const", "def", "for", "ctrl", "let"];

pub const VERSION_3_HELP: &str = "qcage reads OpenQASM 2; in Qiskit, write it with `qasm2.dump`";

pub enum Statement<'a> {
    Empty,
    Include(&'a str),
    Qreg {
        name: &'a str,
        size: &'a str,
    },
    Creg {
        name: &'a str,
        size: &'a str,
    },
    /// The start of a definition, with its `{`. [`body_statement`] reads the rest.
    Gate(Signature<'a>),
    Opaque(Signature<'a>),
    Barrier(Vec<Operand<'a>>),
    QuantumOp(QuantumOp<'a>),
    If {
        register: &'a str,
        value: &'a str,
        operation: QuantumOp<'a>,
    },
}

pub enum BodyStatement<'a> {
    Apply(Application<'a>),
    Barrier(Vec<Operand<'a>>),
    End,
}

pub enum QuantumOp<'a> {
    Apply(Application<'a>),
    Measure(Operand<'a>, Operand<'a>),
    Reset(Operand<'a>),
}

pub struct Application<'a> {
    pub gate: &'a str,
    pub arguments: Arguments,
    pub operands: Vec<Operand<'a>>,
}

/// A whole register, or one place in it.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub name: &'a str,
    pub index: Option<&'a str>,
}

pub struct Signature<'a> {
    pub name: &'a str,
    pub parameters: Names<'a>,
    pub qubits: Names<'a>,
}

/// The `OPENQASM` line, which many files leave out.
pub fn version(input: &str) -> Parsed<'_, ()> {
    let Ok((input, "OPENQASM")) = word(input) else { return Ok((input, ())) };
    match need("a version", number)(input)? {
        (input, "2" | "2.0") => semicolon(input),
        (_, version) => {
            let message = format!("the file is in OpenQASM {}, not 2.0", quote(version));
            Err(Cause::Mistake(message, Some(VERSION_3_HELP)).failure(version))
        }
    }
}

pub fn statement(start: &str) -> Parsed<'_, Statement<'_>> {
    let Ok((input, first)) = word(start) else {
        return need("a statement", mark(";").map(|()| Statement::Empty))(start);
    };
    match first {
        "include" => terminated(need("a file name in quotes", string), semicolon)
            .map(Statement::Include)
            .parse(input),
        "qreg" => declaration.map(|(name, size)| Statement::Qreg { name, size }).parse(input),
        "creg" => declaration.map(|(name, size)| Statement::Creg { name, size }).parse(input),
        "gate" => {
            terminated(signature, need("`,` or `{`", mark("{"))).map(Statement::Gate).parse(input)
        }
        "opaque" => terminated(signature, list_end).map(Statement::Opaque).parse(input),
        "barrier" => barrier.map(Statement::Barrier).parse(input),
        "if" => conditional(input),
        "OPENQASM" => Err(Cause::mistake("`OPENQASM` must be the first statement").failure(first)),
        _ => match operation(first, input) {
            Ok((input, operation)) => Ok((input, Statement::QuantumOp(operation))),
            Err(_) if VERSION_3_WORDS.contains(&first) => {
                let message = format!("`{first}` belongs to OpenQASM 3");
                Err(Cause::Mistake(message, Some(VERSION_3_HELP)).failure(first))
            }
            Err(fault) => Err(fault),
        },
    }
}

/// The resets that a definition starts with. OpenQASM has none there, but Qiskit writes them for
/// `initialize`.
pub fn leading_resets(mut input: &str) -> Parsed<'_, Vec<Operand<'_>>> {
    let mut operands = Vec::new();
    while let Ok((rest, "reset")) = word(input) {
        let operand;
        (input, operand) = terminated(qubit, semicolon).parse(rest)?;
        operands.push(operand);
    }
    Ok((input, operands))
}

pub fn body_statement<'a>(start: &'a str, parameters: &Names) -> Parsed<'a, BodyStatement<'a>> {
    match word(start) {
        Ok((input, "barrier")) => barrier.map(BodyStatement::Barrier).parse(input),
        Ok((input, gate)) if !KEYWORDS.contains(&gate) => {
            let (input, application) = application(gate, input, parameters)?;
            Ok((input, BodyStatement::Apply(application)))
        }
        _ => need("a gate or `}`", mark("}").map(|()| BodyStatement::End))(start),
    }
}

fn declaration(input: &str) -> Parsed<'_, (&str, &str)> {
    let size = delimited(need("`[`", mark("[")), need("a size", digits), need("`]`", mark("]")));
    terminated((name("a register name"), size), semicolon).parse(input)
}

fn signature(input: &str) -> Parsed<'_, Signature<'_>> {
    let some_parameters = terminated(names("a parameter name"), need("`,` or `)`", mark(")")));
    let no_parameters = mark(")").map(|()| Names::default());
    let parameters = opt(preceded(mark("("), no_parameters.or(some_parameters)));
    (name("a gate name"), parameters.map(Option::unwrap_or_default), names("a qubit name"))
        .map(|(name, parameters, qubits)| Signature { name, parameters, qubits })
        .parse(input)
}

fn conditional(input: &str) -> Parsed<'_, Statement<'_>> {
    let equals = need("`==`", mark("=="));
    let test = (name("a classical register"), preceded(equals, need("a whole number", digits)));
    let (input, (register, value)) =
        delimited(need("`(`", mark("(")), test, need("`)`", mark(")"))).parse(input)?;
    let (input, first) = match word(input) {
        Ok(found @ (_, "measure" | "reset")) => found,
        _ => name("a gate, `measure` or `reset`")(input)?,
    };
    let (input, operation) = operation(first, input)?;
    Ok((input, Statement::If { register, value, operation }))
}

fn operation<'a>(first: &'a str, input: &'a str) -> Parsed<'a, QuantumOp<'a>> {
    match first {
        "measure" => (qubit, need("`->`", mark("->")), need("a classical bit", operand), semicolon)
            .map(|(qubit, (), bit, ())| QuantumOp::Measure(qubit, bit))
            .parse(input),
        "reset" => terminated(qubit, semicolon).map(QuantumOp::Reset).parse(input),
        gate => {
            let (input, application) = application(gate, input, &Names::default())?;
            Ok((input, QuantumOp::Apply(application)))
        }
    }
}

fn application<'a>(
    gate: &'a str,
    input: &'a str,
    parameters: &Names,
) -> Parsed<'a, Application<'a>> {
    let (input, arguments) = any_arguments(input, parameters)?;
    let (input, operands) = terminated(list(qubit), list_end).parse(input)?;
    Ok((input, Application { gate, arguments, operands }))
}

/// A gate's name and its arguments, where there are no parameters.
pub fn head(input: &str) -> Parsed<'_, (&str, Arguments)> {
    (word, |input| any_arguments(input, &Names::default())).parse(input)
}

fn any_arguments<'a>(input: &'a str, parameters: &Names) -> Parsed<'a, Arguments> {
    match mark("(")(input) {
        Ok((input, ())) => arguments(input, parameters),
        Err(_) => Ok((input, Arguments::default())),
    }
}

fn barrier(input: &str) -> Parsed<'_, Vec<Operand<'_>>> {
    mark(";").map(|()| Vec::new()).or(terminated(list(qubit), list_end)).parse(input)
}

fn qubit(input: &str) -> Parsed<'_, Operand<'_>> {
    need("a qubit", operand)(input)
}

pub fn operand(input: &str) -> Parsed<'_, Operand<'_>> {
    let index = delimited(mark("["), need("an index", digits), need("`]`", mark("]")));
    (word, opt(index)).map(|(name, index)| Operand { name, index }).parse(input)
}

/// A word that is not a keyword.
fn name<'a>(what: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| match word(input) {
        Ok((rest, name)) if !KEYWORDS.contains(&name) => Ok((rest, name)),
        _ => Err(Cause::Needed(what).failure(input)),
    }
}

/// A list of distinct names.
fn names<'a>(what: &'static str) -> impl Fn(&'a str) -> Parsed<'a, Names<'a>> {
    move |input| {
        let (input, listed) = list(name(what))(input)?;
        let mut names = Names::default();
        for (place, name) in listed.into_iter().enumerate() {
            if names.insert(name, place).is_some() {
                return Err(
                    Cause::mistake(format!("{} is listed twice", quote(name))).failure(name)
                );
            }
        }
        Ok((input, names))
    }
}

/// Items between commas. Like Qiskit, it lets a comma follow the last.
fn list<'a, T>(item: impl Fn(&'a str) -> Parsed<'a, T>) -> impl Fn(&'a str) -> Parsed<'a, Vec<T>> {
    move |mut input| {
        let mut items = Vec::new();
        while items.len() < MAX_QUBITS {
            let (rest, next) = item(input)?;
            items.push(next);
            match mark(",")(rest) {
                Ok((rest, ())) if !skip_trivia(rest).starts_with([';', ')', '{']) => input = rest,
                Ok((rest, ())) => return Ok((rest, items)),
                Err(_) => return Ok((rest, items)),
            }
        }
        let message = format!("a list has more than {MAX_QUBITS} items; split the statement");
        Err(Cause::Limit(message).failure(input))
    }
}

fn list_end(input: &str) -> Parsed<'_, ()> {
    need("`,` or `;`", mark(";"))(input)
}

fn semicolon(input: &str) -> Parsed<'_, ()> {
    need("`;`", mark(";"))(input)
}

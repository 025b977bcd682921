//! Statements, parsed one at a time so that a large file never becomes a tree.
//!
//! Names stay slices of the source, which is how a later fault knows its place.

mod flow;
mod modifiers;
mod unsupported;

use nom::Parser;
use nom::bytes::complete::take_till;
use nom::character::complete::{char, digit1};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, preceded, terminated};

pub use self::flow::{Condition, Test, Values};
pub use self::modifiers::Modifiers;
pub use self::unsupported::refusal;
use super::expression::{Arguments, Names, Vocabulary, arguments};
use super::fault::{Cause, quote};
use super::token::{Parsed, digits, mark, need, number, skip_trivia, string, word};
use crate::qasm::{MAX_QUBITS, Version};

const KEYWORDS: [&str; 11] = [
    "OPENQASM", "include", "qreg", "creg", "gate", "opaque", "barrier", "if", "measure", "reset",
    "pi",
];

/// Those that OpenQASM 3 adds, besides its modifiers and what is not supported.
const VERSION_3_KEYWORDS: [&str; 7] = ["qubit", "bit", "for", "in", "else", "box", "delay"];

pub const VERSION_3_HELP: &str = "start the file with `OPENQASM 3.0;`";

pub enum Statement<'a> {
    Empty,
    Include(&'a str),
    /// Without a size, it is one qubit and no array.
    Qreg {
        name: &'a str,
        size: Option<&'a str>,
    },
    Creg {
        name: &'a str,
        size: Option<&'a str>,
        /// What is measured into it at once.
        measured: Option<Operand<'a>>,
    },
    /// The start of a definition, with its `{`. [`body_statement`] reads the rest.
    Gate(Signature<'a>),
    Opaque(Signature<'a>),
    /// Also a delay, which does as little without noise.
    Barrier(Vec<Operand<'a>>),
    QuantumOp(QuantumOp<'a>),
    /// The `if` of OpenQASM 2.
    Guarded(Test<'a>, QuantumOp<'a>),
    /// Each of these three is followed by a statement, or by some in braces.
    If(Condition<'a>),
    For(&'a str, Values),
    Box,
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
    pub modifiers: Option<Box<Modifiers>>,
    pub gate: &'a str,
    pub arguments: Arguments,
    pub operands: Vec<Operand<'a>>,
}

/// A whole register, one place in it, or a physical qubit such as `$3`.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub name: &'a str,
    /// Digits, or else an expression with the `]` after it.
    pub index: Option<&'a str>,
}

pub struct Signature<'a> {
    pub name: &'a str,
    pub parameters: Names<'a>,
    pub qubits: Names<'a>,
}

/// The `OPENQASM` line, which many files leave out.
pub fn version(input: &str) -> Parsed<'_, Option<Version>> {
    let Ok((input, "OPENQASM")) = word(Version::Two)(input) else { return Ok((input, None)) };
    let (input, version) = match need("a version", number)(input)? {
        (input, "2" | "2.0") => (input, Version::Two),
        (input, "3" | "3.0" | "3.1") => (input, Version::Three),
        (_, version) => {
            let message = format!("the file is in OpenQASM {}, not 2 or 3", quote(version));
            return Err(Cause::mistake(message).failure(version));
        }
    };
    Ok((semicolon(input)?.0, Some(version)))
}

/// The version of a program without that line, by its first statement.
pub fn implied_version(input: &str) -> Version {
    match word(Version::Two)(input) {
        Ok((_, "qubit" | "bit")) => Version::Three,
        Ok((rest, "include")) if matches!(string(rest), Ok((_, "stdgates.inc"))) => Version::Three,
        _ => Version::Two,
    }
}

pub fn statement<'a>(start: &'a str, vocabulary: Vocabulary) -> Parsed<'a, Statement<'a>> {
    let (version, next) = (vocabulary.version, skip_trivia(start));
    let Ok((input, first)) = word(version)(start) else {
        return match (version, next.chars().next()) {
            (Version::Three, Some('{')) => Ok((start, Statement::Box)),
            (Version::Three, Some('#')) => Err(refusal("`#pragma`").failure(&next[..1])),
            (Version::Three, Some('@')) => Err(refusal("an annotation").failure(&next[..1])),
            _ => need("a statement", mark(";").map(|()| Statement::Empty))(start),
        };
    };
    let sized = || (name("a register name", version), need("`[`", size).map(Some), semicolon);
    let sized_first = || (opt(size), name("a name", version));
    match (version, first) {
        (_, "include") => terminated(need("a file name in quotes", string), semicolon)
            .map(Statement::Include)
            .parse(input),
        (_, "qreg") => sized().map(|(name, size, ())| Statement::Qreg { name, size }).parse(input),
        (_, "creg") => sized()
            .map(|(name, size, ())| Statement::Creg { name, size, measured: None })
            .parse(input),
        (_, "gate") => terminated(signature(version), need("`,` or `{`", mark("{")))
            .map(Statement::Gate)
            .parse(input),
        (_, "opaque") => {
            terminated(signature(version), list_end).map(Statement::Opaque).parse(input)
        }
        (_, "barrier") => any_qubits(version).map(Statement::Barrier).parse(input),
        (_, "OPENQASM") => {
            Err(Cause::mistake("`OPENQASM` must be the first statement").failure(first))
        }
        (Version::Two, "if") => guarded(input, vocabulary),
        (Version::Two, _) => match operation(first, input, vocabulary) {
            Err(_) if is_keyword(first, Version::Three) && !is_keyword(first, version) => {
                let message = format!("`{first}` belongs to OpenQASM 3");
                Err(Cause::Mistake(message, Some(VERSION_3_HELP)).failure(first))
            }
            parsed => parsed.map(|(input, operation)| (input, Statement::QuantumOp(operation))),
        },
        (Version::Three, "qubit") => terminated(sized_first(), semicolon)
            .map(|(size, name)| Statement::Qreg { name, size })
            .parse(input),
        (Version::Three, "bit") => (sized_first(), opt(assigned_measurement), semicolon)
            .map(|((size, name), measured, ())| Statement::Creg { name, size, measured })
            .parse(input),
        (Version::Three, "if") => flow::condition.map(Statement::If).parse(input),
        (Version::Three, "for") => {
            let (input, (variable, values)) = flow::loop_head(input, vocabulary)?;
            Ok((input, Statement::For(variable, values)))
        }
        (Version::Three, "box") => opt(duration).map(|_| Statement::Box).parse(input),
        (Version::Three, "delay") => preceded(need("`[`", duration), any_qubits(version))
            .map(Statement::Barrier)
            .parse(input),
        (Version::Three, "else" | "in") => Err(Cause::Needed("a statement").failure(start)),
        (Version::Three, _) => {
            let is_assigned = skip_trivia(input).starts_with(['[', '=']);
            let (input, operation) = match unsupported::of_keyword(first) {
                Some(refusal) => return Err(refusal.failure(first)),
                None if is_assigned => (operand(version), assigned_measurement, semicolon)
                    .map(|(bits, qubits, ())| QuantumOp::Measure(qubits, bits))
                    .parse(start)
                    .map_err(|error| match error {
                        nom::Err::Error(fault) => Cause::Needed("`=`").failure(fault.place),
                        failure => failure,
                    })?,
                None => operation(first, input, vocabulary)?,
            };
            Ok((input, Statement::QuantumOp(operation)))
        }
    }
}

/// The resets that a definition starts with. OpenQASM has none there, but Qiskit writes them for
/// `initialize`.
pub fn leading_resets(mut input: &str, version: Version) -> Parsed<'_, Vec<Operand<'_>>> {
    let mut operands = Vec::new();
    while let Ok((rest, "reset")) = word(version)(input) {
        let operand;
        (input, operand) = terminated(qubit(version), semicolon).parse(rest)?;
        operands.push(operand);
    }
    Ok((input, operands))
}

pub fn body_statement<'a>(start: &'a str, vocabulary: Vocabulary) -> Parsed<'a, BodyStatement<'a>> {
    let version = vocabulary.version;
    match word(version)(start) {
        Ok((input, "barrier")) => any_qubits(version).map(BodyStatement::Barrier).parse(input),
        Ok((input, gate)) if !is_keyword(gate, version) || modifiers::WORDS.contains(&gate) => {
            let (input, application) = application(gate, input, vocabulary)?;
            Ok((input, BodyStatement::Apply(application)))
        }
        _ => need("a gate or `}`", mark("}").map(|()| BodyStatement::End))(start),
    }
}

fn is_keyword(word: &str, version: Version) -> bool {
    KEYWORDS.contains(&word)
        || version == Version::Three
            && (VERSION_3_KEYWORDS.contains(&word)
                || modifiers::WORDS.contains(&word)
                || unsupported::of_keyword(word).is_some())
}

fn size(input: &str) -> Parsed<'_, &str> {
    delimited(mark("["), need("a size", digits), need("`]`", mark("]"))).parse(input)
}

fn duration(input: &str) -> Parsed<'_, ()> {
    let length = (need("a duration", number), need("a unit of time", word(Version::Three)));
    delimited(mark("["), length.map(|_| ()), need("`]`", mark("]"))).parse(input)
}

/// `= measure q`.
fn assigned_measurement(input: &str) -> Parsed<'_, Operand<'_>> {
    let (rest, ()) = mark("=")(input)?;
    match word(Version::Three)(rest) {
        Ok((rest, "measure")) => qubit(Version::Three)(rest),
        _ => {
            Err(refusal("an assignment of anything but `measure`")
                .failure(&skip_trivia(input)[..1]))
        }
    }
}

fn signature<'a>(version: Version) -> impl Fn(&'a str) -> Parsed<'a, Signature<'a>> {
    move |input| {
        let some_parameters =
            terminated(names("a parameter name", version), need("`,` or `)`", mark(")")));
        let no_parameters = mark(")").map(|()| Names::default());
        let parameters = opt(preceded(mark("("), no_parameters.or(some_parameters)));
        // Qiskit defines a global phase as a gate on no qubits.
        let qubits = |input| match mark("{")(input) {
            Ok(_) if version == Version::Three => Ok((input, Names::default())),
            _ => names("a qubit name", version)(input),
        };
        (name("a gate name", version), parameters.map(Option::unwrap_or_default), qubits)
            .map(|(name, parameters, qubits)| Signature { name, parameters, qubits })
            .parse(input)
    }
}

fn guarded<'a>(input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, Statement<'a>> {
    let value = preceded(need("`==`", mark("==")), need("a whole number", digits));
    let test = (name("a classical register", Version::Two), value);
    let (input, (register, value)) =
        delimited(need("`(`", mark("(")), test, need("`)`", mark(")"))).parse(input)?;
    let (input, first) = match word(Version::Two)(input) {
        Ok(found @ (_, "measure" | "reset")) => found,
        _ => name("a gate, `measure` or `reset`", Version::Two)(input)?,
    };
    let (input, operation) = operation(first, input, vocabulary)?;
    let test = Test { operand: Operand { name: register, index: None }, value, is_negated: false };
    Ok((input, Statement::Guarded(test, operation)))
}

fn operation<'a>(
    first: &'a str,
    input: &'a str,
    vocabulary: Vocabulary,
) -> Parsed<'a, QuantumOp<'a>> {
    let (qubit, bit) = (qubit(vocabulary.version), operand(vocabulary.version));
    match first {
        "measure" => {
            let (input, qubit) = qubit(input)?;
            if vocabulary.version == Version::Three && semicolon(input).is_ok() {
                return Err(refusal("`measure` into no bit").failure(first));
            }
            delimited(need("`->`", mark("->")), need("a classical bit", bit), semicolon)
                .map(|bit| QuantumOp::Measure(qubit, bit))
                .parse(input)
        }
        "reset" => terminated(qubit, semicolon).map(QuantumOp::Reset).parse(input),
        gate => {
            let (input, application) = application(gate, input, vocabulary)?;
            Ok((input, QuantumOp::Apply(application)))
        }
    }
}

fn application<'a>(
    first: &'a str,
    input: &'a str,
    vocabulary: Vocabulary,
) -> Parsed<'a, Application<'a>> {
    let (version, mut modifiers) = (vocabulary.version, None);
    let (mut input, mut gate) = (input, first);
    if version == Version::Three && modifiers::WORDS.contains(&first) {
        let found;
        (input, (found, gate)) = modifiers::modifiers(first, input, vocabulary)?;
        modifiers = Some(Box::new(found));
    }
    let (input, arguments) = any_arguments(input, vocabulary)?;
    let (input, operands) = match version {
        Version::Two => terminated(list(qubit(version)), list_end).parse(input)?,
        Version::Three => any_qubits(version)(input)?,
    };
    Ok((input, Application { modifiers, gate, arguments, operands }))
}

/// A gate's name and its arguments, where there are no parameters.
pub fn head(input: &str, version: Version) -> Parsed<'_, (&str, Arguments)> {
    let names = Names::default();
    (word(version), |input| any_arguments(input, Vocabulary::of_gate(version, &names))).parse(input)
}

fn any_arguments<'a>(input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, Arguments> {
    match mark("(")(input) {
        Ok((input, ())) => arguments(input, vocabulary),
        Err(_) => Ok((input, Arguments::default())),
    }
}

/// Qubits up to the `;`, of which there may be none.
fn any_qubits<'a>(version: Version) -> impl Fn(&'a str) -> Parsed<'a, Vec<Operand<'a>>> {
    move |input| {
        mark(";").map(|()| Vec::new()).or(terminated(list(qubit(version)), list_end)).parse(input)
    }
}

fn qubit<'a>(version: Version) -> impl Fn(&'a str) -> Parsed<'a, Operand<'a>> {
    move |input| need("a qubit", operand(version))(input)
}

pub fn operand<'a>(version: Version) -> impl Fn(&'a str) -> Parsed<'a, Operand<'a>> {
    move |input| {
        if version == Version::Two {
            let index = delimited(mark("["), need("an index", digits), need("`]`", mark("]")));
            let operand = |(name, index)| Operand { name, index };
            return (word(version), opt(index)).map(operand).parse(input);
        }
        let physical = recognize((char('$'), digit1)).map(|name| Operand { name, index: None });
        let formula = recognize((take_till(|c| "];\n".contains(c)), need("`]`", char(']'))));
        let index = preceded(mark("["), terminated(digits, mark("]")).or(formula));
        let named = (word(version), opt(index)).map(|(name, index)| Operand { name, index });
        physical.or(named).parse(skip_trivia(input))
    }
}

/// A word that is not a keyword.
fn name<'a>(what: &'static str, version: Version) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| match word(version)(input) {
        Ok((rest, name)) if !is_keyword(name, version) => Ok((rest, name)),
        _ => Err(Cause::Needed(what).failure(input)),
    }
}

/// A list of distinct names.
fn names<'a>(what: &'static str, version: Version) -> impl Fn(&'a str) -> Parsed<'a, Names<'a>> {
    move |input| {
        let (input, listed) = list(name(what, version))(input)?;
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

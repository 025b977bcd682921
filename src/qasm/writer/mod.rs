//! Writes OpenQASM that Qiskit, Aer, pytket and QDK all read the same way.

mod definitions;
mod erasures;
mod names;
mod spelling;
mod text;

use self::definitions::Definitions;
pub use self::erasures::erasure_bits;
use self::erasures::{Erasures, REGISTER_PREFIX};
use self::names::Names;
use self::spelling::{AND, Head, RELATIVE_TOFFOLI};
use self::text::{Text, TooLong};
use super::{MAX_BYTES, MAX_NESTING, MAX_QUBITS, Version};
use crate::circuit::erasure::ErasedQubits;
use crate::circuit::{
    BlockId, Circuit, Comment, Conditional, Gate, Instruction, Qubit, Register, Unitary,
};
use crate::message::{message, option};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// A gate definition for each block, and nested ones for a long repeat.
    #[default]
    Blocks,
    /// Only the gates of `qelib1.inc`, or of `stdgates.inc`.
    Flat,
}

/// How a file is written. A [`Style`] alone is that of OpenQASM 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// Whether it defines gates.
    pub style: Style,
    /// Version 3 repeats a call with a `for` loop, in either style.
    pub version: Version,
}

impl From<Style> for Format {
    fn from(style: Style) -> Self {
        Self { style, version: Version::Two }
    }
}

/// Writes the circuit, after `header` as comments. What [`read`](super::read) would refuse as too
/// large is refused here.
pub fn write(circuit: &Circuit, header: &[String], format: impl Into<Format>) -> Result<String> {
    write_with_comments(circuit, header, &[], format.into())
}

/// The same, with comments inside blocks. They are in order of their blocks and places.
pub fn write_with_comments(
    circuit: &Circuit,
    header: &[String],
    comments: &[Comment],
    format: Format,
) -> Result<String> {
    check_limits(circuit)?;
    if format.version == Version::Two {
        check_conditions(circuit)?;
    }
    program(circuit, header, comments, format).map_err(|TooLong| {
        let remedy = match format.style {
            _ if format.version == Version::Two && circuit.makes_promises() => {
                message!("give ", option("qasm").is("3"), ", which has a loop for the iterations")
            }
            Style::Blocks => message!("ask for fewer ", option("iterations")),
            Style::Flat => {
                message!("leave out ", option("flat"), ", or ask for fewer ", option("iterations"))
            }
        };
        let mebibytes = MAX_BYTES >> 20;
        Error::limit(message!("the OpenQASM file would be over {mebibytes} MiB; ", remedy))
    })
}

fn program(
    circuit: &Circuit,
    header: &[String],
    comments: &[Comment],
    Format { style, version }: Format,
) -> Result<String, TooLong> {
    let mut names = Names::default();
    names.gate(RELATIVE_TOFFOLI);
    names.gate(AND);
    let registers = Registers::of(circuit, &mut names);

    let mut text = Text::new(version);
    header.iter().try_for_each(|line| text.push(&spelling::comment(line)))?;
    text.push(match version {
        Version::Two => "OPENQASM 2.0;\ninclude \"qelib1.inc\";\n\n",
        Version::Three => "OPENQASM 3.0;\ninclude \"stdgates.inc\";\n\n",
    })?;
    match style {
        Style::Flat => {
            registers.body(&mut text, circuit, comments, &mut Flat { circuit, comments })?
        }
        Style::Blocks => {
            let widest = circuit.blocks.iter().map(|block| block.width).fold(3, usize::max);
            let arguments: Vec<_> = (0..widest).map(|place| format!("q{place}")).collect();
            let arguments = borrow_all(&arguments);
            let mut definitions = Definitions::of(
                circuit,
                comments,
                &registers.erased,
                &mut names,
                &arguments,
                version,
            )?;
            let mut body = Text::new(version);
            registers.body(&mut body, circuit, comments, &mut definitions)?;
            text.push(&definitions.text.lines)?;
            text.push(&body.lines)?;
        }
    }
    Ok(text.lines)
}

/// A way to write unitaries. `labels` has the text for each qubit in scope.
trait Speller {
    fn spell(&mut self, text: &mut Text, unitary: &Unitary, labels: &[&str])
    -> Result<(), TooLong>;

    fn spell_body(
        &mut self,
        text: &mut Text,
        body: &[Unitary],
        comments: &[Comment],
        labels: &[&str],
    ) -> Result<(), TooLong> {
        let mut comments = comments.iter().peekable();
        body.iter().enumerate().try_for_each(|(place, unitary)| {
            while let Some(comment) = comments.next_if(|comment| comment.place <= place) {
                text.indent(&spelling::comment(&comment.text))?;
            }
            self.spell(text, unitary, labels)
        })
    }
}

fn comments_in(comments: &[Comment], block: BlockId) -> &[Comment] {
    let from = &comments[comments.partition_point(|comment| comment.block < block)..];
    &from[..from.partition_point(|comment| comment.block == block)]
}

struct Flat<'a> {
    circuit: &'a Circuit,
    comments: &'a [Comment],
}

impl Speller for Flat<'_> {
    fn spell(
        &mut self,
        text: &mut Text,
        unitary: &Unitary,
        labels: &[&str],
    ) -> Result<(), TooLong> {
        match unitary {
            Unitary::Gate(gate) => {
                let mut write = |gate: &Gate| {
                    text.statement(Head(gate, text.version), relabel(&gate.qubits(), labels))
                };
                match spelling::definition(gate) {
                    Some((_, body)) => body.iter().try_for_each(write),
                    None => write(gate),
                }
            }
            Unitary::Call(call) => {
                let labels: Vec<_> = relabel(&call.qubits, labels).collect();
                let body = &self.circuit.block(call.block).body;
                let comments = comments_in(self.comments, call.block);
                text.repeat(&call.times, |text| self.spell_body(text, body, comments, &labels))
            }
        }
    }
}

/// The circuit's registers, under portable names.
struct Registers {
    quantum: Vec<Register>,
    classical: Vec<Register>,
    erased: ErasedQubits,
    /// A register of one bit for each erased qubit. They come last, and so to the left in a key.
    outcomes: Vec<Register>,
}

impl Registers {
    fn of(circuit: &Circuit, names: &mut Names) -> Self {
        let mut rename = |registers: &[Register], name: fn(&mut Names, &str) -> String| {
            let renamed = |old: &Register| Register { name: name(names, &old.name), ..*old };
            registers.iter().map(renamed).collect()
        };
        let erased = ErasedQubits::of(circuit);
        let indices: Vec<_> = circuit.quantum_registers.iter().flat_map(|it| 0..it.size).collect();
        let outcome = |qubit: &Qubit| Register {
            name: format!("{REGISTER_PREFIX}{}", indices[qubit.index()]),
            size: 1,
        };
        let outcomes: Vec<_> = erased.in_body.iter().map(outcome).collect();
        Self {
            quantum: rename(&circuit.quantum_registers, Names::quantum_register),
            classical: rename(&circuit.classical_registers, Names::classical_register),
            outcomes: rename(&outcomes, Names::classical_register),
            erased,
        }
    }

    /// The declarations, and then the instructions.
    fn body(
        &self,
        text: &mut Text,
        circuit: &Circuit,
        comments: &[Comment],
        speller: &mut impl Speller,
    ) -> Result<(), TooLong> {
        let qubits = declare(text, ["qreg", "qubit"], &self.quantum)?;
        let bits = declare(text, ["creg", "bit"], &self.classical)?;
        declare(text, ["creg", "bit"], &self.outcomes)?;
        let scope = Scope { qubits: borrow_all(&qubits), bits, registers: &self.classical };
        text.push("\n")?;
        let labels = relabel(&self.erased.in_body, &scope.qubits);
        let registers = labels.zip(self.outcomes.iter().map(|it| it.name.as_str())).collect();
        let mut speller =
            Erasures { circuit, comments, erased: &self.erased, registers, others: speller };
        scope.instructions(text, &circuit.body, &mut speller)
    }
}

/// What the instructions of the main program refer to.
struct Scope<'a> {
    qubits: Vec<&'a str>,
    bits: Vec<String>,
    registers: &'a [Register],
}

impl Scope<'_> {
    /// In OpenQASM 3. Qiskit compares a single bit with no number.
    fn test(&self, Conditional { register, bit, value, .. }: &Conditional) -> String {
        let name = &self.registers[register.index()].name;
        match (bit, u8::try_from(value)) {
            (None, _) => format!("{name} == {value}"),
            (Some(bit), Ok(0)) => format!("!{name}[{bit}]"),
            (Some(bit), Ok(1)) => format!("{name}[{bit}]"),
            (Some(bit), _) => format!("{name}[{bit}] == {value}"),
        }
    }

    fn instructions(
        &self,
        text: &mut Text,
        instructions: &[Instruction],
        speller: &mut impl Speller,
    ) -> Result<(), TooLong> {
        instructions.iter().try_for_each(|instruction| match instruction {
            Instruction::Apply(Unitary::Call(call))
                if text.version == Version::Three && call.times.bits() > 1 =>
            {
                let once = Unitary::call(call.block, call.qubits.clone(), 1_u8);
                text.for_loop(&call.times, |text| speller.spell(text, &once, &self.qubits))
            }
            Instruction::Apply(unitary) => speller.spell(text, unitary, &self.qubits),
            Instruction::Reset(qubit) => text.statement("reset", [self.qubits[qubit.index()]]),
            Instruction::Measure(qubit, bit) => {
                text.measure(self.qubits[qubit.index()], &self.bits[bit.index()])
            }
            Instruction::If(conditional) if text.version == Version::Three => {
                let mut branch = |head: &str, instructions| {
                    let mut guarded = Text::indented(text.version);
                    self.instructions(&mut guarded, instructions, speller)?;
                    text.braces(head, &guarded)
                };
                branch(&format!("if ({})", self.test(conditional)), &conditional.body)?;
                match &conditional.otherwise[..] {
                    [] => Ok(()),
                    otherwise => branch("else", otherwise),
                }
            }
            Instruction::If(conditional) => {
                let Conditional { register, value, body, .. } = &**conditional;
                let test = format!("if({}=={value})", self.registers[register.index()].name);
                let mut guarded = Text::new(text.version);
                self.instructions(&mut guarded, body, speller)?;
                guarded.lines.lines().try_for_each(|line| text.push(&format!("{test} {line}\n")))
            }
        })
    }
}

/// Declares the registers that are not empty, by the keyword of either version, and returns
/// the label of each qubit or bit.
fn declare(
    text: &mut Text,
    [old, new]: [&str; 2],
    registers: &[Register],
) -> Result<Vec<String>, TooLong> {
    let mut labels = Vec::new();
    for Register { name, size } in registers.iter().filter(|register| register.size > 0) {
        text.push(&match text.version {
            Version::Two => format!("{old} {name}[{size}];\n"),
            Version::Three => format!("{new}[{size}] {name};\n"),
        })?;
        labels.extend((0..*size).map(|index| format!("{name}[{index}]")));
    }
    Ok(labels)
}

fn relabel<'a>(qubits: &[Qubit], labels: &[&'a str]) -> impl Iterator<Item = &'a str> {
    qubits.iter().map(|qubit| labels[qubit.index()])
}

fn borrow_all(strings: &[String]) -> Vec<&str> {
    strings.iter().map(String::as_str).collect()
}

fn check_limits(circuit: &Circuit) -> Result<()> {
    let width = circuit.qubit_count().max(circuit.bit_count());
    if width > MAX_QUBITS {
        return Err(Error::limit(message!(
            "the circuit has {width} qubits, and a file at most {MAX_QUBITS}; try ",
            option("max_qubits")
        )));
    }
    if nesting(circuit) > MAX_NESTING {
        return Err(Error::limit(message!(
            "gate definitions would nest more than {MAX_NESTING} deep; ask for fewer ",
            option("iterations")
        )));
    }
    Ok(())
}

/// A bound on how deep definitions nest. A repeat takes a level for each decimal digit of its count.
fn nesting(circuit: &Circuit) -> usize {
    let of = |unitary: &Unitary, depths: &[usize]| match unitary {
        Unitary::Gate(_) => 1,
        Unitary::Call(call) => depths[call.block.index()] + call.times.bits() as usize * 31 / 100,
    };
    let mut depths = Vec::new();
    for block in &circuit.blocks {
        depths.push(1 + block.body.iter().map(|unitary| of(unitary, &depths)).max().unwrap_or(0));
    }
    let calls = circuit.body.iter().filter_map(|instruction| match instruction {
        Instruction::Apply(unitary) => Some(of(unitary, &depths)),
        _ => None,
    });
    calls.chain(depths.iter().copied()).max().unwrap_or(0)
}

/// An `if` guards one statement, so each instruction of a [`Conditional`] gets its own. That means
/// the same only if the register exists and cannot change before the last of them.
fn check_conditions(circuit: &Circuit) -> Result<()> {
    for instruction in &circuit.body {
        let Instruction::If(conditional) = instruction else { continue };
        let (before, from) = circuit.classical_registers.split_at(conditional.register.index());
        let start: usize = before.iter().map(|register| register.size).sum();
        let tested = start..start + from[0].size;
        let disturbs = |(place, instruction): (usize, &Instruction)| match instruction {
            Instruction::Measure(_, bit) => place > 0 && tested.contains(&bit.index()),
            Instruction::If(_) => true,
            Instruction::Apply(_) | Instruction::Reset(_) => false,
        };
        let is_simple = conditional.bit.is_none() && conditional.otherwise.is_empty();
        if !is_simple
            || tested.is_empty()
            || conditional.body.iter().rev().enumerate().any(disturbs)
        {
            let name = &from[0].name;
            return Err(Error::usage(format!(
                "the condition on `{name}` has no portable spelling"
            )));
        }
    }
    Ok(())
}

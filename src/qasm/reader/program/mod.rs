//! Builds a circuit from statements, as they are parsed.

mod nested;

use rustc_hash::FxHashMap;

use super::allowance::push;
use super::fault::{Cause, Fault, count};
use super::gates::{Expansion, Gates};
use super::grammar::{self, Application, Operand, QuantumOp, Statement, VERSION_3_HELP};
use super::modify::Modification;
use super::plain::Heads;
use super::registers::{Kind, Registers, Selection, broadcast_rounds};
use super::token::skip_trivia;
use super::variables::Variables;
use crate::Watch;
use crate::circuit::{Bit, Circuit, Instruction, Qubit, Unitary};
use crate::qasm::Version;

pub struct Program<'w> {
    pub gates: Gates<'w>,
    registers: Registers,
    body: Vec<Instruction>,
    /// Buffers that every gate reuses.
    selections: Vec<Selection>,
    qubits: Vec<Qubit>,
}

/// An `include` of a file, which must be read before `rest`.
pub struct Include<'a> {
    pub name: &'a str,
    pub rest: &'a str,
}

/// What the reader keeps of one text.
#[derive(Default)]
struct Context<'a> {
    heads: Heads<'a>,
    /// The qubit of each operand in a plain statement.
    operands: FxHashMap<&'a [u8], Qubit>,
    variables: Variables<'a>,
    /// How many tests, loops and braces are around the statement.
    depth: usize,
}

impl<'w> Program<'w> {
    /// `text` is the main file, which sets the version.
    pub fn new(text: &str, watch: &'w dyn Watch) -> Self {
        let stated = grammar::version(text).ok().and_then(|(_, version)| version);
        Self {
            gates: Gates::new(stated.unwrap_or_else(|| grammar::implied_version(text)), watch),
            registers: Registers::default(),
            body: Vec::new(),
            selections: Vec::new(),
            qubits: Vec::new(),
        }
    }

    pub fn into_circuit(mut self) -> Circuit {
        self.body.shrink_to_fit();
        Circuit {
            quantum_registers: self.registers.quantum.registers,
            classical_registers: self.registers.classical.registers,
            blocks: self.gates.expander.blocks,
            body: self.body,
        }
    }

    /// Reads a file from its start, as far as [`Self::resume`] does.
    pub fn start<'a>(&mut self, text: &'a str) -> Result<Option<Include<'a>>, Fault<'a>> {
        self.gates.expander.allowance.grant_for(text);
        match grammar::version(text)? {
            (_, Some(version)) if version != self.version() => {
                let message = "this file is in another version of OpenQASM than the program";
                Err(Cause::mistake(message).at(&skip_trivia(text)[..0]))
            }
            (rest, _) => self.resume(rest),
        }
    }

    fn version(&self) -> Version {
        self.gates.scope.version
    }

    /// Reads statements up to the end, or up to one that includes a file.
    pub fn resume<'a>(&mut self, mut input: &'a str) -> Result<Option<Include<'a>>, Fault<'a>> {
        let context = &mut Context::default();
        loop {
            let start = skip_trivia(self.read_plain(input, context)?);
            if start.is_empty() {
                return Ok(None);
            }
            let statement;
            let vocabulary = context.variables.vocabulary(self.version());
            (input, statement) = grammar::statement(start, vocabulary)?;
            match statement {
                Statement::Include(name @ "stdgates.inc") if self.version() == Version::Two => {
                    let message = "cannot include `stdgates.inc`: it belongs to OpenQASM 3";
                    return Err(Cause::Mistake(message.into(), Some(VERSION_3_HELP)).at(name));
                }
                Statement::Include(name @ ("qelib1.inc" | "stdgates.inc")) => {
                    self.gates.include_standard().map_err(|cause| cause.at(name))?;
                }
                Statement::Include(name @ ("hqslib1.inc" | "hqslib1_dev.inc"))
                    if self.version() == Version::Two =>
                {
                    self.gates.include_quantinuum().map_err(|cause| cause.at(name))?;
                }
                Statement::Include(name) => return Ok(Some(Include { name, rest: input })),
                Statement::Qreg { name, size } => {
                    self.registers.declare(Kind::Quantum, name, size)?
                }
                Statement::Creg { name, size, measured } => {
                    self.registers.declare(Kind::Classical, name, size)?;
                    if let Some(source) = measured {
                        self.measure(source, Operand { name, index: None }, &context.variables)?;
                    }
                }
                Statement::Gate(signature) => {
                    input = self.gates.define(&signature, input, Expansion::Early)?;
                    context.heads = Heads::default();
                }
                Statement::Opaque(signature) => {
                    self.gates.declare_opaque(&signature)?;
                    context.heads = Heads::default();
                }
                other => input = self.execute(other, start, input, context)?,
            }
        }
    }

    /// Reads as many [plain](super::plain) statements as come next, and returns what is left.
    fn read_plain<'a>(
        &mut self,
        mut input: &'a str,
        Context { heads, operands, .. }: &mut Context<'a>,
    ) -> Result<&'a str, Fault<'a>> {
        let version = self.version();
        loop {
            let qubit_of = |text: &'a str| {
                operands.get(text.as_bytes()).copied().or_else(|| {
                    let qubit = self.registers.single_qubit(text, version)?;
                    Some(*operands.entry(text.as_bytes()).or_insert(qubit))
                })
            };
            let (start, Gates { scope, expander, .. }) = (skip_trivia(input), &mut self.gates);
            let Some((unitary, _, rest)) = heads.statement(start, scope, expander, qubit_of) else {
                return Ok(input);
            };
            self.append(unitary).map_err(|cause| cause.at(&start[..0]))?;
            input = rest;
        }
    }

    #[inline]
    fn append(&mut self, unitary: Unitary) -> Result<(), Cause> {
        let last = match self.body.last_mut() {
            Some(Instruction::Apply(last)) => Some(last),
            _ => None,
        };
        match self.gates.expander.allowance.merge_or_admit(last, unitary)? {
            Some(unitary) => push(&mut self.body, Instruction::Apply(unitary)),
            None => Ok(()),
        }
    }

    fn operate<'a>(
        &mut self,
        operation: &QuantumOp<'a>,
        variables: &Variables,
    ) -> Result<(), Fault<'a>> {
        match *operation {
            QuantumOp::Apply(ref application) => self.apply(application, variables),
            QuantumOp::Measure(source, target) => self.measure(source, target, variables),
            QuantumOp::Reset(operand) => {
                let qubits = self.registers.select(Kind::Quantum, operand, variables)?;
                let reset = |round| Instruction::Reset(Qubit::new(qubits.at(round)));
                self.extend((0..qubits.size()).map(reset)).map_err(|cause| cause.at(operand.name))
            }
        }
    }

    fn apply<'a>(
        &mut self,
        application: &Application<'a>,
        variables: &Variables,
    ) -> Result<(), Fault<'a>> {
        let Application { modifiers, gate: name, arguments, operands } = application;
        let here = |cause: Cause| cause.at(name);
        let values =
            variables.values_for(modifiers.iter().flat_map(|it| &it.exponents).chain([arguments]));
        let instance =
            (self.gates.resolve(application)?, arguments.evaluate(values).map_err(here)?);
        let modification = modifiers.as_ref().map(|it| Modification::of(it, values));
        let modification = modification.transpose().map_err(here)?;
        self.select_qubits(operands, variables)?;
        for round in 0..broadcast_rounds(&self.selections, operands)? {
            self.qubits.clear();
            self.qubits.extend(self.selections.iter().map(|qubits| Qubit::new(qubits.at(round))));
            self.gates.check_distinct(&self.qubits, operands)?;
            let resets = self.gates.expander.definition(instance.0).resets.iter();
            let resets: Vec<_> =
                resets.map(|own| Instruction::Reset(self.qubits[own.index()])).collect();
            self.extend(resets.into_iter()).map_err(here)?;
            let operator =
                self.gates.expander.apply(&instance, modification.as_ref(), &self.qubits);
            // Nothing can observe the global phase any more.
            operator.map_err(here)?.unitary.map_or(Ok(()), |it| self.append(it)).map_err(here)?;
        }
        Ok(())
    }

    fn measure<'a>(
        &mut self,
        source: Operand<'a>,
        target: Operand<'a>,
        variables: &Variables,
    ) -> Result<(), Fault<'a>> {
        let qubits = self.registers.select(Kind::Quantum, source, variables)?;
        let bits = self.registers.select(Kind::Classical, target, variables)?;
        if qubits.size() != bits.size() {
            let (qubits, bits) = (count(qubits.size(), "qubit"), count(bits.size(), "bit"));
            return Err(
                Cause::mistake(format!("cannot measure {qubits} into {bits}")).at(target.name)
            );
        }
        let measure =
            |round| Instruction::Measure(Qubit::new(qubits.at(round)), Bit::new(bits.at(round)));
        self.extend((0..qubits.size()).map(measure)).map_err(|cause| cause.at(source.name))
    }

    fn select_qubits<'a>(
        &mut self,
        operands: &[Operand<'a>],
        variables: &Variables,
    ) -> Result<(), Fault<'a>> {
        self.gates.expander.allowance.listen().map_err(|cause| cause.at(""))?;
        self.selections.clear();
        for &operand in operands {
            self.selections.push(self.registers.select(Kind::Quantum, operand, variables)?);
        }
        Ok(())
    }

    fn extend(
        &mut self,
        mut more: impl ExactSizeIterator<Item = Instruction>,
    ) -> Result<(), Cause> {
        self.gates.expander.allowance.spend(more.len() * size_of::<Instruction>())?;
        more.try_for_each(|instruction| push(&mut self.body, instruction))
    }
}

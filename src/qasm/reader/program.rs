//! Builds a circuit from statements, as they are parsed.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::allowance::push;
use super::fault::{Cause, Fault, count};
use super::gates::{Expansion, Gates};
use super::grammar::{self, Application, Operand, QuantumOp, Statement};
use super::plain::Heads;
use super::registers::{Kind, Registers, Selection, broadcast_rounds};
use super::token::skip_trivia;
use crate::Watch;
use crate::circuit::{Bit, Circuit, Conditional, Instruction, Qubit, Unitary};
use crate::qasm::MAX_QUBITS;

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

impl<'w> Program<'w> {
    pub fn new(watch: &'w dyn Watch) -> Self {
        Self {
            gates: Gates::new(watch),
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
        self.resume(grammar::version(text)?.0)
    }

    /// Reads statements up to the end, or up to one that includes a file.
    pub fn resume<'a>(&mut self, mut input: &'a str) -> Result<Option<Include<'a>>, Fault<'a>> {
        let (mut heads, mut operands) = (Heads::default(), FxHashMap::default());
        loop {
            input = self.read_plain(input, &mut heads, &mut operands)?;
            if skip_trivia(input).is_empty() {
                return Ok(None);
            }
            let statement;
            (input, statement) = grammar::statement(input)?;
            match statement {
                Statement::Empty => {}
                Statement::Include(name @ "qelib1.inc") => {
                    self.gates.include_standard().map_err(|cause| cause.at(name))?;
                }
                Statement::Include(name @ ("hqslib1.inc" | "hqslib1_dev.inc")) => {
                    self.gates.include_quantinuum().map_err(|cause| cause.at(name))?;
                }
                Statement::Include(name) => return Ok(Some(Include { name, rest: input })),
                Statement::Qreg { name, size } => {
                    self.registers.declare(Kind::Quantum, name, size)?
                }
                Statement::Creg { name, size } => {
                    self.registers.declare(Kind::Classical, name, size)?;
                }
                Statement::Gate(signature) => {
                    input = self.gates.define(&signature, input, Expansion::Early)?;
                    heads = Heads::default();
                }
                Statement::Opaque(signature) => {
                    self.gates.declare_opaque(&signature)?;
                    heads = Heads::default();
                }
                Statement::Barrier(operands) => self.select_qubits(&operands)?,
                Statement::QuantumOp(operation) => self.operate(&operation)?,
                Statement::If { register, value, operation } => {
                    self.operate_if(register, value, &operation)?;
                }
            }
        }
    }

    /// Reads as many [plain](super::plain) statements as come next, and returns what is left.
    fn read_plain<'a>(
        &mut self,
        mut input: &'a str,
        heads: &mut Heads<'a>,
        operands: &mut FxHashMap<&'a [u8], Qubit>,
    ) -> Result<&'a str, Fault<'a>> {
        loop {
            let qubit_of = |text: &'a str| {
                operands.get(text.as_bytes()).copied().or_else(|| {
                    let qubit = self.registers.single_qubit(text)?;
                    Some(*operands.entry(text.as_bytes()).or_insert(qubit))
                })
            };
            let (start, Gates { scope, expander, .. }) = (skip_trivia(input), &mut self.gates);
            let Some((unitary, rest)) = heads.statement(start, scope, expander, qubit_of) else {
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

    fn operate<'a>(&mut self, operation: &QuantumOp<'a>) -> Result<(), Fault<'a>> {
        match *operation {
            QuantumOp::Apply(ref application) => self.apply(application),
            QuantumOp::Measure(source, target) => self.measure(source, target),
            QuantumOp::Reset(operand) => {
                let qubits = self.registers.select(Kind::Quantum, operand)?;
                let reset = |round| Instruction::Reset(Qubit::new(qubits.at(round)));
                self.extend((0..qubits.size()).map(reset)).map_err(|cause| cause.at(operand.name))
            }
        }
    }

    fn operate_if<'a>(
        &mut self,
        name: &'a str,
        digits: &'a str,
        operation: &QuantumOp<'a>,
    ) -> Result<(), Fault<'a>> {
        let register = self.registers.classical_id(name)?;
        let value = condition_value(digits).map_err(|cause| cause.at(digits))?;
        let outer = std::mem::take(&mut self.body);
        self.operate(operation)?;
        let mut body = std::mem::replace(&mut self.body, outer);
        body.shrink_to_fit();
        let conditional = Instruction::If(Box::new(Conditional { register, value, body }));
        let paid = self.gates.expander.allowance.spend(size_of::<Conditional>());
        paid.and_then(|()| self.extend([conditional].into_iter())).map_err(|cause| cause.at(name))
    }

    fn apply<'a>(&mut self, application: &Application<'a>) -> Result<(), Fault<'a>> {
        let Application { gate: name, arguments, operands } = application;
        let here = |cause: Cause| cause.at(name);
        let instance = (self.gates.resolve(application)?, arguments.evaluate(&[]).map_err(here)?);
        self.select_qubits(operands)?;
        for round in 0..broadcast_rounds(&self.selections, operands)? {
            self.qubits.clear();
            self.qubits.extend(self.selections.iter().map(|qubits| Qubit::new(qubits.at(round))));
            self.gates.check_distinct(&self.qubits, operands)?;
            let resets = self.gates.expander.definition(instance.0).resets.iter();
            let resets: Vec<_> =
                resets.map(|own| Instruction::Reset(self.qubits[own.index()])).collect();
            self.extend(resets.into_iter()).map_err(here)?;
            let unitary = self.gates.expander.apply(&instance, &self.qubits).map_err(here)?;
            self.append(unitary).map_err(here)?;
        }
        Ok(())
    }

    fn measure<'a>(&mut self, source: Operand<'a>, target: Operand<'a>) -> Result<(), Fault<'a>> {
        let qubits = self.registers.select(Kind::Quantum, source)?;
        let bits = self.registers.select(Kind::Classical, target)?;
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

    fn select_qubits<'a>(&mut self, operands: &[Operand<'a>]) -> Result<(), Fault<'a>> {
        self.gates.expander.allowance.listen().map_err(|cause| cause.at(""))?;
        self.selections.clear();
        for &operand in operands {
            self.selections.push(self.registers.select(Kind::Quantum, operand)?);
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

/// Converting decimal digits takes quadratic time, so more than any register holds are refused.
fn condition_value(digits: &str) -> Result<BigUint, Cause> {
    let value = (digits.len() <= MAX_QUBITS / 3).then(|| digits.parse().ok()).flatten();
    value.ok_or_else(|| {
        Cause::Limit(format!(
            "a condition has more than {MAX_QUBITS} bits; compare a smaller value"
        ))
    })
}

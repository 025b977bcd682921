//! Unitaries written as calls, and the gate definitions that those calls need.

use std::mem::{Discriminant, discriminant};

use num_bigint::BigUint;

use super::names::Names;
use super::spelling::{self, Head};
use super::text::{Text, TooLong};
use super::{Speller, comments_in, relabel};
use crate::circuit::erasure::ErasedQubits;
use crate::circuit::{Block, BlockId, Call, Circuit, Comment, Gate, Qubit, Unitary};
use crate::qasm::Version;

/// Plain calls load fastest everywhere, so a repeat is spelt with them up to this size.
const MAX_PLAIN_BYTES: usize = 1_000_000;

pub struct Definitions<'a> {
    circuit: &'a Circuit,
    names: &'a mut Names,
    /// `q0`, `q1` and so on: the qubits of every definition.
    arguments: &'a [&'a str],
    /// For each block, the gates that apply it once, 10 times, 100 times and so on.
    powers: Vec<Vec<String>>,
    /// The kinds of gate that have had any definition that they need.
    known: Vec<Discriminant<Gate>>,
    pub text: Text,
}

impl<'a> Definitions<'a> {
    /// Defines every block of the circuit that does not erase.
    pub fn of(
        circuit: &'a Circuit,
        comments: &[Comment],
        erased: &ErasedQubits,
        names: &'a mut Names,
        arguments: &'a [&'a str],
        version: Version,
    ) -> Result<Self, TooLong> {
        let (powers, text) = (Vec::new(), Text::new(version));
        let mut definitions = Self { circuit, names, arguments, powers, known: Vec::new(), text };
        for (id, block) in (0..).map(BlockId).zip(&circuit.blocks) {
            let name = definitions.names.gate(&block.name);
            if !erased.in_block(id) {
                definitions.define_block(
                    &name,
                    block.width,
                    &block.body,
                    comments_in(comments, id),
                )?;
            }
            definitions.powers.push(vec![name]);
        }
        Ok(definitions)
    }

    fn define_block(
        &mut self,
        name: &str,
        width: usize,
        body: &[Unitary],
        comments: &[Comment],
    ) -> Result<(), TooLong> {
        let mut text = Text::indented(self.text.version);
        self.spell_body(&mut text, body, comments, self.arguments)?;
        self.define(name, width, &text)
    }

    fn define(&mut self, name: &str, width: usize, body: &Text) -> Result<(), TooLong> {
        self.text.push(&format!("gate {name} {} {{\n", self.arguments[..width].join(",")))?;
        self.text.push(&body.lines)?;
        self.text.push("}\n\n")
    }

    /// Defines a gate that `qelib1.inc` lacks, at its first use.
    fn introduce(&mut self, gate: &Gate) -> Result<(), TooLong> {
        if self.known.contains(&discriminant(gate)) {
            return Ok(());
        }
        self.known.push(discriminant(gate));
        let qubits = gate.qubits();
        let own = |qubit| Qubit::new(qubits.iter().take_while(|&&it| it != qubit).count());
        let Some((name, body)) = spelling::definition(&gate.map_qubits(own)) else { return Ok(()) };
        let body: Vec<_> = body.into_iter().map(Unitary::Gate).collect();
        self.define_block(name, qubits.len(), &body, &[])
    }

    /// Defines the gates that repeat a block 10, 100, … times, until there are `count` with its own.
    fn define_powers(&mut self, block: BlockId, count: usize) -> Result<(), TooLong> {
        let Block { width, .. } = *self.circuit.block(block);
        let (arguments, ten) = (&self.arguments[..width], BigUint::from(10_u8));
        for exponent in self.powers[block.index()].len()..count {
            let powers = &self.powers[block.index()];
            let name = self.names.gate(&format!("{}_x1e{exponent}", powers[0]));
            let mut body = Text::indented(self.text.version);
            body.repeat(&ten, |body| body.statement(&powers[exponent - 1], arguments.to_vec()))?;
            self.text.check_room(body.lines.len().saturating_mul(count - exponent))?;
            self.define(&name, width, &body)?;
            self.powers[block.index()].push(name);
        }
        Ok(())
    }

    fn call(&mut self, text: &mut Text, call: &Call, labels: &[&str]) -> Result<(), TooLong> {
        let operands = || relabel(&call.qubits, labels);
        let name = &self.powers[call.block.index()][0];
        let line_length = name.len() + operands().map(|label| label.len() + 1).sum::<usize>() + 2;
        if &call.times * line_length < MAX_PLAIN_BYTES.into() {
            return text.repeat(&call.times, |text| text.statement(name, operands()));
        }
        let digits = call.times.to_radix_le(10);
        self.define_powers(call.block, digits.len())?;
        for (name, digit) in self.powers[call.block.index()].iter().zip(digits).rev() {
            text.repeat(&digit.into(), |text| text.statement(name, operands()))?;
        }
        Ok(())
    }
}

impl Speller for Definitions<'_> {
    fn spell(
        &mut self,
        text: &mut Text,
        unitary: &Unitary,
        labels: &[&str],
    ) -> Result<(), TooLong> {
        match unitary {
            Unitary::Call(call) => self.call(text, call, labels),
            Unitary::Gate(gate) => {
                self.introduce(gate)?;
                text.statement(Head(gate, text.version), relabel(&gate.qubits(), labels))
            }
        }
    }
}

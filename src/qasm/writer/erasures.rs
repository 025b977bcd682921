//! Erasures, which measure. No gate definition can, so the blocks that hold them are written out.
//!
//! A condition tests a whole register, so an erasure needs a register of one bit. Each erased qubit has
//! its own: a shared one would put all erasures in one chain, and make the circuit deeper.

use rustc_hash::FxHashMap;

use super::text::{Text, TooLong};
use super::{Speller, comments_in, relabel};
use crate::circuit::erasure::ErasedQubits;
use crate::circuit::{Circuit, Comment, Gate, Unitary};
use crate::qasm::Version;

/// How those registers' names start. The outcome says whether a sign needs correcting. pytket orders
/// bits by name, so this must sort after `result`.
pub const REGISTER_PREFIX: &str = "sign_";

/// How many bits a file that was written here declares for its erasures.
pub fn erasure_bits(text: &str) -> usize {
    let declared = text
        .lines()
        .filter_map(|line| line.strip_prefix("creg ").or_else(|| line.strip_prefix("bit[1] ")));
    declared.filter(|name| name.starts_with(REGISTER_PREFIX)).count()
}

/// Spells what erases, and leaves the rest to `others`.
pub struct Erasures<'a, S> {
    pub circuit: &'a Circuit,
    pub comments: &'a [Comment],
    pub erased: &'a ErasedQubits,
    /// The name of each erased qubit's register, by the qubit's label.
    pub registers: FxHashMap<&'a str, &'a str>,
    pub others: &'a mut S,
}

impl<S: Speller> Speller for Erasures<'_, S> {
    fn spell(
        &mut self,
        text: &mut Text,
        unitary: &Unitary,
        labels: &[&str],
    ) -> Result<(), TooLong> {
        match unitary {
            &Unitary::Gate(Gate::Erase(a, b, target)) => {
                let [a, b, target] = [a, b, target].map(|qubit| labels[qubit.index()]);
                let register = self.registers[target];
                text.statement("h", [target])?;
                text.measure(target, format_args!("{register}[0]"))?;
                match text.version {
                    Version::Two => text.statement(format_args!("if({register}==1) cz"), [a, b]),
                    Version::Three => text.statement(format_args!("if ({register}[0]) cz"), [a, b]),
                }?;
                text.statement("reset", [target])
            }
            Unitary::Call(call) if self.erased.in_block(call.block) => {
                let labels: Vec<_> = relabel(&call.qubits, labels).collect();
                let body = &self.circuit.block(call.block).body;
                let comments = comments_in(self.comments, call.block);
                text.repeat(&call.times, |text| self.spell_body(text, body, comments, &labels))
            }
            Unitary::Gate(_) | Unitary::Call(_) => self.others.spell(text, unitary, labels),
        }
    }
}

//! A short cut for *plain* statements, such as `rz(pi/4) q[3];`: one gate on single qubits.
//!
//! A long file is made of a few phrases. So each head (`rz(pi/4)`) and each operand (`q[3]`) goes
//! through the grammar once, and is then looked up by its text. Whatever fails here, a mistake
//! included, is left for the caller to read in the ordinary way.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::expand::Instantiator;
use super::grammar;
use super::number::Number;
use super::operator::{Operator, place};
use super::scope::Scope;
use crate::circuit::{Qubit, Unitary};

/// Wider gates are rare, and their statements are long enough to repay the grammar.
const MAX_OPERANDS: usize = 5;

/// A file whose angles all differ would otherwise be held twice.
const MAX_HEADS: usize = 1 << 12;

/// The heads that a text has used since its last definition, which may have changed their meaning.
#[derive(Default)]
pub struct Heads<'a> {
    known: FxHashMap<&'a [u8], Head>,
    /// The greatest [depth](super::expand::Definition::depth) among them.
    pub depth: usize,
}

struct Head {
    /// On its own qubits.
    unitary: Unitary,
    width: usize,
    global_phase: Option<Box<Number>>,
}

impl<'a> Heads<'a> {
    /// Reads a plain statement that starts right here. Returns its gate, any global phase that this
    /// lacks, and the text after it.
    #[inline]
    pub fn statement(
        &mut self,
        input: &'a str,
        scope: &Scope,
        expander: &mut Instantiator,
        mut qubit_of: impl FnMut(&'a str) -> Option<Qubit>,
    ) -> Option<(Unitary, Option<Number>, &'a str)> {
        let bytes = input.as_bytes();
        let mut at = head_length(bytes)?;
        let head = match self.known.get(&bytes[..at]) {
            Some(known) => known,
            None => self.learn(&input[..at], scope, expander)?,
        };
        let mut qubits = ArrayVec::<Qubit, MAX_OPERANDS>::new();
        loop {
            while bytes.get(at) == Some(&b' ') {
                at += 1;
            }
            let start = at;
            at += bytes[at..].iter().position(|byte| matches!(byte, b',' | b';'))?;
            let qubit = qubit_of(&input[start..at]).filter(|qubit| !qubits.contains(qubit))?;
            qubits.try_push(qubit).ok()?;
            at += 1;
            if bytes[at - 1] == b';' {
                let phase = head.global_phase.as_deref().copied();
                let placed = || place(&head.unitary, |own| qubits[own.index()]);
                return (qubits.len() == head.width).then(|| (placed(), phase, &input[at..]));
            }
        }
    }

    #[cold]
    fn learn(
        &mut self,
        head: &'a str,
        scope: &Scope,
        expander: &mut Instantiator,
    ) -> Option<&Head> {
        let ("", (name, arguments)) = grammar::head(head, scope.version).ok()? else { return None };
        let gate = scope.find(name)?;
        let definition = expander.definition(gate);
        let (width, depth) = (definition.qubits, definition.depth);
        if width > MAX_OPERANDS
            || !definition.resets.is_empty()
            || definition.parameters != arguments.count()
        {
            return None;
        }
        let own: ArrayVec<_, MAX_OPERANDS> = (0..width).map(Qubit::new).collect();
        let instance = (gate, arguments.evaluate(&[]).ok()?);
        let Operator { unitary, phase } = expander.apply(&instance, None, &own).ok()?;
        let known = Head { unitary: unitary?, width, global_phase: phase.map(Box::new) };
        self.depth = self.depth.max(depth);
        if self.known.len() == MAX_HEADS {
            self.known.clear();
        }
        Some(self.known.entry(head.as_bytes()).or_insert(known))
    }
}

/// The length of a name, and of any brackets right after it.
#[inline]
fn head_length(bytes: &[u8]) -> Option<usize> {
    let name = bytes.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    if bytes[name] != b'(' {
        return Some(name);
    }
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
        depth == 0 || *byte == b';'
    };
    Some(name + bytes[name..].iter().position(closes)? + 1)
}

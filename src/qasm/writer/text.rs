//! Lines of a program, which never grow past what the reader takes.

use std::fmt::{Display, Write};

use num_bigint::BigUint;

use crate::qasm::{MAX_BYTES, Version};

/// The text would be over [`MAX_BYTES`].
pub struct TooLong;

pub struct Text {
    pub version: Version,
    pub lines: String,
    indent: &'static str,
}

impl Text {
    pub fn new(version: Version) -> Self {
        Self { version, lines: String::new(), indent: "" }
    }

    /// Text for the inside of braces.
    pub fn indented(version: Version) -> Self {
        Self { indent: "  ", ..Self::new(version) }
    }

    /// `head { body }`
    pub fn braces(&mut self, head: &str, body: &Self) -> Result<(), TooLong> {
        self.indent(&format!("{head} {{\n"))?;
        self.indent(&body.lines)?;
        self.indent("}\n")
    }

    pub fn measure(&mut self, qubit: &str, bit: impl Display) -> Result<(), TooLong> {
        match self.version {
            Version::Two => self.statement(format_args!("measure {qubit} -> {bit}"), []),
            Version::Three => self.statement(format_args!("{bit} = measure"), [qubit]),
        }
    }

    /// Has OpenQASM 3 run what `once` writes so many times. A count past 64 bits, which is all that
    /// an `int` can be trusted with, takes nested loops.
    pub fn for_loop(
        &mut self,
        times: &BigUint,
        once: impl FnOnce(&mut Self) -> Result<(), TooLong>,
    ) -> Result<(), TooLong> {
        const BASE: u64 = 10_u64.pow(18);
        let head = |count: &BigUint| format!("for int _ in [0:{}]", count - 1_u8);
        let (mut round, mut times) = (Self::indented(self.version), times.clone());
        once(&mut round)?;
        loop {
            let digit = &times % BASE;
            if digit != BigUint::ZERO {
                self.braces(&head(&digit), &round)?;
            }
            times /= BASE;
            if times == BigUint::ZERO {
                return Ok(());
            }
            let inner = std::mem::replace(&mut round, Self::indented(self.version));
            round.braces(&head(&BASE.into()), &inner)?;
        }
    }

    pub fn push(&mut self, lines: &str) -> Result<(), TooLong> {
        self.check_room(lines.len())?;
        self.lines.push_str(lines);
        Ok(())
    }

    pub fn indent(&mut self, lines: &str) -> Result<(), TooLong> {
        let indent = self.indent;
        lines.split_inclusive('\n').try_for_each(|line| self.push(indent).and(self.push(line)))
    }

    /// `head a,b,c;`
    pub fn statement<'a>(
        &mut self,
        head: impl Display,
        operands: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), TooLong> {
        write!(self.lines, "{}{head}", self.indent).expect("a string takes any text");
        for (place, operand) in operands.into_iter().enumerate() {
            self.lines.push(if place == 0 { ' ' } else { ',' });
            self.lines.push_str(operand);
        }
        self.push(";\n")
    }

    /// Adds `times` copies of what `once` writes, and refuses before it copies if they will not fit.
    pub fn repeat(
        &mut self,
        times: &BigUint,
        once: impl FnOnce(&mut Self) -> Result<(), TooLong>,
    ) -> Result<(), TooLong> {
        if *times == BigUint::ZERO {
            return Ok(());
        }
        let start = self.lines.len();
        once(self)?;
        let copy = start..self.lines.len();
        let more_bytes = usize::try_from((times - 1_u8) * copy.len()).map_err(|_| TooLong)?;
        self.check_room(more_bytes)?;
        self.lines.reserve(more_bytes);
        while self.lines.len() < copy.end + more_bytes {
            self.lines.extend_from_within(copy.clone());
        }
        Ok(())
    }

    pub fn check_room(&self, bytes: usize) -> Result<(), TooLong> {
        if self.lines.len().saturating_add(bytes) > MAX_BYTES { Err(TooLong) } else { Ok(()) }
    }
}

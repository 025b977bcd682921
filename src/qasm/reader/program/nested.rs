//! The statements that may stand anywhere, and those of them that govern others.

use std::mem::{replace, take};

use super::{Context, Program};
use crate::circuit::Instruction;
use crate::qasm::Version;
use crate::qasm::reader::allowance::push;
use crate::qasm::reader::fault::{Cause, Fault};
use crate::qasm::reader::flow::{BitTest, Repeater, branches};
use crate::qasm::reader::grammar::{self, Condition, Statement, Values, refusal};
use crate::qasm::reader::token::{self, mark, need, skip_trivia, word};
use crate::qasm::reader::variables::Variables;

/// How deep `if`, `for` and braces nest. The longest count of iterations takes 67 loops.
const MAX_DEPTH: usize = 100;

/// What the allowance is charged for each byte of a loop that is read again, so that it bounds the time.
const REREADING_COST: usize = 8;

impl Program<'_> {
    /// Carries out a statement that was parsed from `start`, and returns the text after all that it
    /// governs.
    pub(super) fn execute<'a>(
        &mut self,
        statement: Statement<'a>,
        start: &'a str,
        input: &'a str,
        context: &mut Context<'a>,
    ) -> Result<&'a str, Fault<'a>> {
        let (variables, keyword) = (&context.variables, || token::next(start).unwrap_or(start));
        let (rest, instructions) = match statement {
            Statement::Empty => return Ok(input),
            Statement::Barrier(qubits) => {
                return self.select_qubits(&qubits, variables).and(Ok(input));
            }
            Statement::QuantumOp(operation) => {
                return self.operate(&operation, variables).and(Ok(input));
            }
            Statement::Guarded(test, operation) => {
                let test = self.registers.test(&test, variables)?;
                let ((), then) = self.apart(|this| this.operate(&operation, variables))?;
                (input, branches(vec![test], then, &[], &mut self.gates.expander.allowance))
            }
            Statement::If(condition) => self.read_if(&condition, input, context)?,
            Statement::For(variable, values) => {
                let values = LoopValues::of(&values, variables).map_err(|it| it.at(keyword()))?;
                self.read_for(variable, &values, input, context)?
            }
            Statement::Box => {
                let (rest, body) = self.governed(input, 1, context)?;
                (rest, Ok(body))
            }
            Statement::Include(_)
            | Statement::Qreg { .. }
            | Statement::Creg { .. }
            | Statement::Gate(_)
            | Statement::Opaque(_) => {
                return Err(refusal("a declaration inside `if`, `for` or braces").at(keyword()));
            }
        };
        instructions.and_then(|it| self.adopt(it)).map_err(|cause| cause.at(keyword()))?;
        Ok(rest)
    }

    fn read_if<'a>(
        &mut self,
        Condition { tests, is_any }: &Condition<'a>,
        input: &'a str,
        context: &mut Context<'a>,
    ) -> Result<Governed<'a>, Fault<'a>> {
        let (mut input, then) = self.governed(input, tests.len(), context)?;
        let mut otherwise = vec![];
        if let Ok((rest, "else")) = word(Version::Three)(input) {
            (input, otherwise) = self.governed(rest, tests.len(), context)?;
        }
        let tests = tests.iter().map(|test| self.registers.test(test, &context.variables));
        let tests: Vec<BitTest> = tests.collect::<Result<_, _>>()?;
        let allowance = &mut self.gates.expander.allowance;
        if !is_any {
            return Ok((input, branches(tests, then, &otherwise, allowance)));
        }
        let failures =
            tests.into_iter().map(|test| BitTest { is_negated: !test.is_negated, ..test });
        Ok((input, branches(failures.collect(), otherwise, &then, allowance)))
    }

    fn read_for<'a>(
        &mut self,
        variable: &'a str,
        values: &LoopValues,
        input: &'a str,
        context: &mut Context<'a>,
    ) -> Result<Governed<'a>, Fault<'a>> {
        let mut read_round = |this: &mut Self, round| {
            context.variables.enter(variable, values.at(round));
            let (rest, instructions) = this.governed(input, 1, context)?;
            Ok::<_, Fault<'a>>((rest, instructions, context.variables.leave()))
        };
        let ((rest, mut instructions, is_used), count) = (read_round(self, 0)?, values.count());
        if !is_used || count == 0 {
            let mut repeater = Repeater {
                blocks: &mut self.gates.expander.blocks,
                allowance: &mut self.gates.expander.allowance,
                classical_registers: &self.registers.classical.registers,
                qubit_count: self.registers.quantum.total_size,
            };
            return Ok((rest, repeater.repeat(instructions, count)));
        }
        let bytes =
            (input.len() - rest.len()).saturating_mul(count.try_into().unwrap_or(usize::MAX));
        let paid = self.gates.expander.allowance.spend(bytes.saturating_mul(REREADING_COST));
        paid.map_err(|cause| cause.at(variable))?;
        for round in 1..count {
            instructions.extend(read_round(self, round)?.1);
        }
        Ok((rest, Ok(instructions)))
    }

    /// The instructions of one statement or of some in braces, which are so many `levels` deeper.
    fn governed<'a>(
        &mut self,
        input: &'a str,
        levels: usize,
        context: &mut Context<'a>,
    ) -> Result<(&'a str, Vec<Instruction>), Fault<'a>> {
        context.depth += levels;
        if context.depth > MAX_DEPTH {
            let message = format!("tests and loops nest more than {MAX_DEPTH} deep; use fewer");
            return Err(Cause::Limit(message).at(&input[..0]));
        }
        let read = self.apart(|this| {
            let Ok((mut input, ())) = mark("{")(input) else {
                return this.read_statement(input, context);
            };
            loop {
                input = skip_trivia(this.read_plain(input, context)?);
                if input.is_empty() || input.starts_with('}') {
                    return Ok(need("a statement or `}`", mark("}"))(input)?.0);
                }
                input = this.read_statement(input, context)?;
            }
        });
        context.depth -= levels;
        read
    }

    fn read_statement<'a>(
        &mut self,
        start: &'a str,
        context: &mut Context<'a>,
    ) -> Result<&'a str, Fault<'a>> {
        let (input, statement) =
            grammar::statement(start, context.variables.vocabulary(self.version()))?;
        self.execute(statement, start, input, context)
    }

    /// Takes the instructions that `read` adds, and leaves the body as it was.
    fn apart<'a, T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Fault<'a>>,
    ) -> Result<(T, Vec<Instruction>), Fault<'a>> {
        let outer = take(&mut self.body);
        let result = read(self)?;
        let mut inner = replace(&mut self.body, outer);
        inner.shrink_to_fit();
        Ok((result, inner))
    }

    /// Appends instructions that are paid for. The first may continue a repeated call.
    fn adopt(&mut self, instructions: Vec<Instruction>) -> Result<(), Cause> {
        instructions.into_iter().enumerate().try_for_each(|instruction| match instruction {
            (0, Instruction::Apply(unitary)) => self.append(unitary),
            (_, other) => push(&mut self.body, other),
        })
    }
}

/// The text after an `if` or a `for`, and its instructions or why the statement as a whole has none.
type Governed<'a> = (&'a str, Result<Vec<Instruction>, Cause>);

enum LoopValues {
    Range { first: i64, step: i64, count: u64 },
    Set(Vec<i64>),
}

impl LoopValues {
    fn of(values: &Values, variables: &Variables) -> Result<Self, Cause> {
        let (Values::Range(code) | Values::Set(code)) = values;
        let numbers = code.iter().map(|it| variables.integer(it)).collect::<Result<Vec<_>, _>>()?;
        let (first, step, last) = match (values, &numbers[..]) {
            (Values::Range(_), &[_, 0, _]) => return Err(Cause::mistake("the loop's step is 0")),
            (Values::Range(_), &[first, step, last]) => (first, step, last),
            (Values::Range(_), &[first, last]) => (first, 1, last),
            _ => return Ok(Self::Set(numbers)),
        };
        // A range includes both of its ends. Neither is `i64::MIN`, so the count fits.
        let is_empty = if step > 0 { last < first } else { last > first };
        let count = if is_empty { 0 } else { first.abs_diff(last) / step.unsigned_abs() + 1 };
        Ok(Self::Range { first, step, count })
    }

    fn count(&self) -> u64 {
        match self {
            Self::Range { count, .. } => *count,
            Self::Set(values) => values.len() as u64,
        }
    }

    fn at(&self, round: u64) -> i64 {
        match *self {
            Self::Range { first, step, .. } => first.wrapping_add(step.wrapping_mul(round as i64)),
            Self::Set(ref values) => values[round as usize],
        }
    }
}

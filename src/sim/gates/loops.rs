//! Finds the loop that a flat file was unrolled from, so that its body is planned only once.

use std::ops::Range;

use crate::analysis::ops::Op;
use crate::analysis::{repeated_ending, repeated_middle};
use crate::circuit::{Instruction, Unitary};

/// A body that is moved must begin in a run without branches of at least one part in this many.
const MIN_LOGIC_SHARE: usize = 8;

/// Instructions, and how many copies of them follow each other from there.
pub struct Loop {
    pub body: Range<usize>,
    pub times: usize,
}

impl Loop {
    pub fn find(instructions: &[&Instruction]) -> Option<Self> {
        Self::in_middle(instructions).or_else(|| Self::at_end(instructions))
    }

    pub fn end(&self) -> usize {
        self.body.start + self.body.len() * self.times
    }

    fn at_end(instructions: &[&Instruction]) -> Option<Self> {
        let (period, times) = repeated_ending(instructions)?;
        let start = instructions.len() - period * times;
        Some(Self { body: start..start + period, times })
    }

    /// A transpiler interleaves the end of each round with the start of the next, so the last round
    /// differs, and nothing shows where one begins. A body may then begin in the midst of flips and
    /// phases, which wait in the state across the seam. One that began among branches would force
    /// them while ancillas are in use.
    fn in_middle(instructions: &[&Instruction]) -> Option<Self> {
        let (start, period, times) = repeated_middle(instructions)?;
        let (all, end) = (instructions.len(), start + period * times);
        if 2 * period * times < all {
            return None;
        } else if instructions[end..] == instructions[end - period..all - period] {
            let start = all - period * times;
            return Some(Self { body: start..start + period, times });
        }
        let (mut logic, mut first) = (0..0, start);
        for (place, instruction) in (start..).zip(&instructions[start..][..2 * period]) {
            if may_branch(instruction) {
                first = place + 1;
            } else if place + 1 - first > logic.len() {
                logic = first..place + 1;
            }
        }
        let seam = start + (logic.start.midpoint(logic.end).saturating_sub(start)) % period;
        (MIN_LOGIC_SHARE * logic.len() >= period)
            .then_some(Self { body: seam..seam + period, times: times - 1 })
    }
}

fn may_branch(instruction: &Instruction) -> bool {
    let Instruction::Apply(Unitary::Gate(gate)) = instruction else { return true };
    let mut ops = Vec::new();
    Op::lower(gate, &mut ops);
    ops.iter().any(Op::is_branch)
}

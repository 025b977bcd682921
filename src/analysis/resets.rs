//! Finds out whether a circuit's resets are idle, as those of uncomputed ancillas are.

use super::recognise::repeated_ending;
use super::{Expander, History, Lifted, Lifter};
use crate::circuit::{Instruction, Qubit};

/// The most gates that are looked at.
const MAX_GATES: f64 = (1 << 21) as f64;

/// Whether the instructions are all gates and resets, and each reset provably finds its qubit at 0.
pub fn only_resets_clean_qubits(
    instructions: &[&Instruction],
    expander: &Expander,
    width: usize,
) -> bool {
    let zeros_after = |part, zeros: &[bool]| zeros_after(part, expander, zeros);
    // A loop is clean in every round if it keeps the zeros that it starts with.
    let is_clean_loop = |(period, times): (usize, usize)| {
        let (head, rounds) = instructions.split_at(instructions.len() - period * times);
        let before = zeros_after(head, &vec![true; width])?;
        let after = zeros_after(&rounds[..period], &before)?;
        before.iter().zip(after).all(|(&before, after)| after || !before).then_some(())
    };
    let ending = repeated_ending(instructions);
    ending
        .filter(|(period, times)| 2 * period * times > instructions.len())
        .and_then(is_clean_loop)
        .is_some()
        || zeros_after(instructions, &vec![true; width]).is_some()
}

/// The qubits that end at 0 if these start so, unless a reset may meet one that is not.
fn zeros_after(
    instructions: &[&Instruction],
    expander: &Expander,
    zeros: &[bool],
) -> Option<Vec<bool>> {
    let (mut lifter, mut resets, mut gates) = (Lifter::new(zeros.len()), Vec::new(), 0.0);
    for instruction in instructions {
        match instruction {
            Instruction::Apply(unitary) => {
                gates += expander.size([unitary]).applied;
                (gates <= MAX_GATES)
                    .then(|| expander.for_each_op([unitary], |op| lifter.push(&op)))?;
            }
            &&Instruction::Reset(qubit) => {
                lifter.fence(qubit);
                resets.push(qubit);
            }
            Instruction::Measure(..) | Instruction::If(_) => return None,
        }
    }
    let Lifted { ops, fences } = lifter.finish();
    let qubits = (0..zeros.len()).map(Qubit::new);
    let mut history = History::new(zeros.len());
    qubits.clone().filter(|qubit| zeros[qubit.index()]).for_each(|qubit| history.clear(qubit));
    let mut done = 0;
    for (fence, reset) in fences.into_iter().zip(resets) {
        ops[std::mem::replace(&mut done, fence)..fence].iter().for_each(|op| history.apply(op));
        history.is_zero(reset).then_some(())?;
    }
    ops[done..].iter().for_each(|op| history.apply(op));
    Some(qubits.map(|qubit| history.is_zero(qubit)).collect())
}

//! Finds the gates that a file has to spell out: erasures, and in a flat file ANDs too.

use std::mem::take;

use super::erasure::{ErasedQubits, Erasure, as_unitaries, sole_owners};
use super::{Bit, Circuit, ClassicalRegisterId, Gate, Instruction, Qubit, Register, Unitary};

/// Puts one gate in the place of each erasure whose outcome nothing else needs, and of each AND that
/// is spelt out. A register that served erasures alone is dropped. The other registers end with the
/// same outcomes as before, whether or not the gates keep their promises.
pub fn gather(circuit: &mut Circuit) {
    if circuit.classical_registers.iter().any(|register| register.size == 1) {
        gather_erasures(circuit);
    }
    replace_runs(&mut circuit.body, |_, rest| spelt_and(rest));
    if circuit.makes_promises() {
        // Hadamards would hide what a qubit holds, on which a promise depends.
        replace_runs(&mut circuit.body, |_, rest| spelt_relative_toffoli(rest));
        rejoin_last_rounds(circuit);
    }
}

/// A round of a loop that erases, in the gates that [`gather`] would find, if it has nothing else.
/// That forgets the outcomes of the erasures, so it suits a round that another follows.
pub fn gather_round(round: &[Instruction], registers: &[Register]) -> Option<Vec<Unitary>> {
    let mut round = round.to_vec();
    replace_runs(&mut round, |_, rest| spelt_and(rest));
    replace_runs(&mut round, |_, rest| spelt_relative_toffoli(rest));
    as_unitaries(&round, registers)
}

fn gather_erasures(circuit: &mut Circuit) {
    let owners = sole_owners(&circuit.classical_registers);
    let registers = circuit.classical_registers.len();
    // For each register, the place of the erasure whose outcome it holds, if it holds one.
    let (mut holds, mut is_shared) = (vec![None; registers], vec![false; registers]);
    let (mut needed, mut place) = (vec![], 0);
    while let Some(instruction) = circuit.body.get(place) {
        if let Some(erasure) = Erasure::at_start(&circuit.body[place..], &owners) {
            holds[erasure.register.index()] = Some(place);
            place += erasure.length;
            continue;
        }
        let overwrites = matches!(instruction, Instruction::Measure(..));
        visit_registers(instruction, &owners, &mut |register| {
            is_shared[register.index()] = true;
            needed.extend(holds[register.index()].take().filter(|_| !overwrites));
        });
        place += 1;
    }
    let mut is_dropped = vec![];
    for (held, is_shared) in holds.into_iter().zip(is_shared) {
        is_dropped.push(held.is_some() && !is_shared);
        needed.extend(held.filter(|_| is_shared));
    }
    needed.sort_unstable();
    replace_runs(&mut circuit.body, |place, rest| {
        let erasure = Erasure::at_start(rest, &owners)?;
        needed.binary_search(&place).is_err().then(|| (erasure.gate(), erasure.length))
    });
    if is_dropped.contains(&true) {
        drop_registers(circuit, &is_dropped);
    }
}

/// The registers that an instruction tests, and those of one bit that it writes.
fn visit_registers(
    instruction: &Instruction,
    owners: &[Option<ClassicalRegisterId>],
    visit: &mut impl FnMut(ClassicalRegisterId),
) {
    match instruction {
        Instruction::Measure(_, bit) => owners[bit.index()].into_iter().for_each(visit),
        Instruction::If(conditional) => {
            visit(conditional.register);
            conditional.governed().for_each(|guarded| visit_registers(guarded, owners, visit));
        }
        Instruction::Apply(_) | Instruction::Reset(_) => {}
    }
}

/// No instruction uses them any more.
fn drop_registers(circuit: &mut Circuit, is_dropped: &[bool]) {
    fn renumber(instructions: &mut [Instruction], registers: &[ClassicalRegisterId], bits: &[Bit]) {
        for instruction in instructions {
            match instruction {
                Instruction::Measure(_, bit) => *bit = bits[bit.index()],
                Instruction::If(conditional) => {
                    conditional.register = registers[conditional.register.index()];
                    renumber(&mut conditional.body, registers, bits);
                    renumber(&mut conditional.otherwise, registers, bits);
                }
                Instruction::Apply(_) | Instruction::Reset(_) => {}
            }
        }
    }
    let (mut registers, mut bits, mut kept_bits) = (vec![], vec![], 0);
    for (register, &is_dropped) in
        take(&mut circuit.classical_registers).into_iter().zip(is_dropped)
    {
        registers.push(ClassicalRegisterId::new(circuit.classical_registers.len()));
        bits.extend((kept_bits..kept_bits + register.size).map(Bit::new));
        if !is_dropped {
            kept_bits += register.size;
            circuit.classical_registers.push(register);
        }
    }
    renumber(&mut circuit.body, &registers, &bits);
}

/// `find` is given a place and the instructions from there on, and may say which gate some of those
/// make, and how many.
fn replace_runs(
    body: &mut Vec<Instruction>,
    mut find: impl FnMut(usize, &[Instruction]) -> Option<(Gate, usize)>,
) {
    let (mut place, mut kept) = (0, 0);
    while place < body.len() {
        let mut length = 1;
        if let Some(found) = find(place, &body[place..]) {
            (body[place], length) = (Instruction::Apply(Unitary::Gate(found.0)), found.1);
        }
        if kept < place {
            body.swap(kept, place);
        }
        (place, kept) = (place + length, kept + 1);
    }
    body.truncate(kept);
}

fn spelt_and(instructions: &[Instruction]) -> Option<(Gate, usize)> {
    let (a, b, target) = operands(instructions, [2, 3])?;
    spelt(instructions, Gate::And(a, b, target), &Gate::and_spelling(a, b, target))
}

fn spelt_relative_toffoli(instructions: &[Instruction]) -> Option<(Gate, usize)> {
    let (a, b, target) = operands(instructions, [4, 2])?;
    spelt(instructions, Gate::Rccx(a, b, target), &Gate::relative_toffoli_spelling(a, b, target))
}

/// The controls of the CX gates at two places, if they differ, and the qubit of a first Hadamard.
fn operands(instructions: &[Instruction], places: [usize; 2]) -> Option<(Qubit, Qubit, Qubit)> {
    let gate = |place: usize| as_gate(instructions.get(place)?);
    let &Gate::H(target) = gate(0)? else { return None };
    let [Some(&Gate::Cx(a, _)), Some(&Gate::Cx(b, _))] = places.map(gate) else { return None };
    (a != b).then_some((a, b, target))
}

fn spelt(instructions: &[Instruction], gate: Gate, spelling: &[Gate]) -> Option<(Gate, usize)> {
    let found = instructions.iter().take(spelling.len()).map(as_gate);
    found.eq(spelling.iter().map(Some)).then_some((gate, spelling.len()))
}

fn as_gate(instruction: &Instruction) -> Option<&Gate> {
    match instruction {
        Instruction::Apply(Unitary::Gate(gate)) => Some(gate),
        _ => None,
    }
}

/// A loop that erases is read as a call for all rounds but the last, whose outcomes may be needed.
/// Where they are not, it is one more round of that call.
fn rejoin_last_rounds(circuit: &mut Circuit) {
    let erased = ErasedQubits::of(circuit);
    let (mut body, mut rest) = (vec![], take(&mut circuit.body).into_iter());
    while let Some(mut instruction) = rest.next() {
        if let Instruction::Apply(Unitary::Call(call)) = &mut instruction
            && erased.in_block(call.block)
            && call.qubits.iter().copied().eq((0..call.qubits.len()).map(Qubit::new))
            && let round = &circuit.block(call.block).body
            && let Some(next) = rest.as_slice().get(..round.len())
            && next.iter().map(Instruction::as_unitary).eq(round.iter().map(Some))
        {
            call.times += 1_u8;
            rest.nth(round.len() - 1);
            if let Some(Instruction::Apply(Unitary::Call(last))) = body.last_mut()
                && (last.block, &last.qubits) == (call.block, &call.qubits)
            {
                last.times += &call.times;
                continue;
            }
        }
        body.push(instruction);
    }
    circuit.body = body;
}

//! What a circuit costs, once it is expanded to CX and one-qubit gates as Qiskit expands it.
//!
//! A repeat is never unrolled: counts multiply, and a depth is followed
//! only until it grows in a pattern.

use num_bigint::BigUint;

use super::depth::{Clocks, Links};
use super::layers::Layer;
use super::primitive::{Primitive, expand};
use super::{BlockId, Circuit, Gate, Instruction, Qubit, Unitary};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub cx: BigUint,
    /// Rotations by an odd multiple of π/4, each of which is one T gate between Clifford gates.
    pub t: BigUint,
    /// Rotations by an angle that is no multiple of π/4.
    pub rotations: BigUint,
    /// The longest chain of operations that share qubits, measurements included.
    pub depth: BigUint,
    /// Toffolis, exact or up to a phase. Their CX and T gates are in `cx` and `t` too.
    pub toffoli: BigUint,
    /// The part of `t` that spells those Toffolis.
    pub t_in_toffolis: BigUint,
    /// The most T gates on any chain of operations that share qubits.
    pub t_depth: BigUint,
    /// The layers that hold one of the `rotations`, where a Toffoli or a T gate takes a layer too
    /// and a Clifford gate none. It is an upper bound if rotations repeat at several paces, which
    /// they do not in a search.
    pub rotation_depth: BigUint,
}

pub fn of_gates(gates: &[Gate]) -> Cost {
    let width = gates.iter().flat_map(Gate::qubits).max().map_or(0, |last| last.index() + 1);
    let mut clocks = Clocks::<u128>::new(width);
    gates.iter().for_each(|gate| clocks.run_gate(gate));
    cost(Counts::of_gates(gates), clocks.depths())
}

pub fn of_block(circuit: &Circuit, block: BlockId) -> Cost {
    let width = circuit.block(block).width;
    let call = Unitary::call(block, (0..width).map(Qubit::new).collect(), 1_u8);
    of_instructions(circuit, width, &[Instruction::Apply(call)])
}

/// Instructions under a condition count as if they always ran.
pub fn of_circuit(circuit: &Circuit) -> Cost {
    of_instructions(circuit, circuit.qubit_count(), &circuit.body)
}

fn of_instructions(circuit: &Circuit, width: usize, instructions: &[Instruction]) -> Cost {
    let (mut unitaries, mut blocks) = (vec![], vec![]);
    for block in &circuit.blocks {
        blocks.push(Counts::of_unitaries(&block.body, &blocks));
    }
    for_each(instructions, &mut |instruction| {
        if let Instruction::Apply(unitary) = instruction {
            unitaries.push(unitary);
        }
    });
    let counts = Counts::of_unitaries(unitaries, &blocks);
    let depths = match counts.work.bits() {
        ..120 => depths::<u128>(circuit, width, instructions),
        _ => depths::<BigUint>(circuit, width, instructions),
    };
    cost(counts, depths)
}

fn depths<N: Layer>(circuit: &Circuit, width: usize, body: &[Instruction]) -> [BigUint; 3] {
    let (links, mut clocks) = (Links::of(circuit), Clocks::<N>::new(width));
    for_each(body, &mut |instruction| match instruction {
        Instruction::Apply(unitary) => clocks.run(unitary, &links),
        Instruction::Measure(qubit, _) | Instruction::Reset(qubit) => clocks.tick(*qubit),
        Instruction::If(_) => {}
    });
    clocks.depths()
}

fn for_each<'a>(instructions: &'a [Instruction], visit: &mut impl FnMut(&'a Instruction)) {
    instructions.iter().for_each(|instruction| match instruction {
        Instruction::If(conditional) => for_each(&conditional.body, visit),
        _ => visit(instruction),
    });
}

fn cost(counts: Counts, [depth, t_depth, rotation_depth]: [BigUint; 3]) -> Cost {
    let [cx, t, rotations, toffoli, t_in_toffolis] = counts.gates;
    Cost { cx, t, rotations, depth, toffoli, t_in_toffolis, t_depth, rotation_depth }
}

struct Counts {
    /// CX, T, other rotations, Toffolis and their T.
    gates: [BigUint; 5],
    /// Gates and calls, which bound every depth and every number of rounds.
    work: BigUint,
}

impl Counts {
    fn of_gates<'a>(gates: impl IntoIterator<Item = &'a Gate>) -> Self {
        let [mut cx, mut t, mut rotations, mut toffoli, mut t_in_toffolis, mut work] = [0_u64; 6];
        for gate in gates {
            let t_before = t;
            expand(gate, |primitive| match primitive {
                Primitive::Cx(..) => cx += 1,
                Primitive::Single { t: own_t, rotations: own, .. } => {
                    (t, rotations) = (t + u64::from(own_t), rotations + u64::from(own));
                }
            });
            if let Gate::Ccx(..) | Gate::Rccx(..) | Gate::And(..) = gate {
                (toffoli, t_in_toffolis) = (toffoli + 1, t_in_toffolis + t - t_before);
            }
            work += 1;
        }
        let gates = [cx, t, rotations, toffoli, t_in_toffolis].map(BigUint::from);
        Self { gates, work: work.into() }
    }

    fn of_unitaries<'a>(unitaries: impl IntoIterator<Item = &'a Unitary>, blocks: &[Self]) -> Self {
        let mut calls = vec![];
        let mut counts =
            Self::of_gates(unitaries.into_iter().filter_map(|unitary| match unitary {
                Unitary::Gate(gate) => Some(gate),
                Unitary::Call(call) => {
                    calls.push(call);
                    None
                }
            }));
        for call in calls {
            let once = &blocks[call.block.index()];
            let gates = counts.gates.iter_mut().zip(&once.gates);
            gates.for_each(|(count, once)| *count += once * &call.times);
            counts.work += (&once.work + 1_u8) * &call.times;
        }
        counts
    }
}

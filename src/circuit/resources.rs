//! What a circuit costs, once it is expanded to CX and one-qubit gates as Qiskit expands it.
//!
//! A repeat is never unrolled: counts multiply, and a depth is followed
//! only until it grows in a pattern.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::depth::{Clocks, Links};
use super::layers::Layer;
use super::primitive::{Primitive, expand};
use super::{BlockId, Circuit, Gate, Instruction, Qubit, Unitary};

/// The error that a circuit's rotations may add up to, unless a user asks for another.
pub const PRECISION: f64 = 1e-3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub cx: BigUint,
    /// Rotations by an odd multiple of π/4, each of which is one T gate between Clifford gates.
    pub t: BigUint,
    /// Rotations by an angle that is no multiple of π/4.
    pub rotations: BigUint,
    /// The longest chain of operations that share qubits, measurements included.
    pub depth: BigUint,
    /// The ANDs that cost T gates, which an erasure does not. Their gates are in `cx` and `t` too.
    pub toffoli: BigUint,
    /// Those of them that are a `ccx`, with 7 T gates.
    pub exact_toffoli: BigUint,
    /// The most of them on any chain of operations that share qubits.
    pub toffoli_depth: BigUint,
    /// Those of erasures, and of the result.
    pub measurements: BigUint,
    /// The most T gates on any chain of operations that share qubits.
    pub t_depth: BigUint,
    /// The layers that hold one of the `rotations`, where a `ccx` or a T gate takes a layer too
    /// and a Clifford gate none. It is an upper bound if rotations repeat at several paces, which
    /// they do not in a search.
    pub rotation_depth: BigUint,
}

/// What the rotations cost on a machine that has only Clifford and T gates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RotationCost {
    /// The T gates of one rotation.
    pub each: u64,
    /// Those of all the rotations in the file.
    pub total: BigUint,
}

impl Cost {
    /// The rotations share the precision evenly, and one within ε takes about 3·log₂(1/ε) T gates
    /// (Ross and Selinger, arXiv 1403.2975).
    pub fn rotation_cost(&self, precision: f64) -> RotationCost {
        let count = &self.rotations;
        let exact = count.to_f64().filter(|count| count.is_finite()).map(libm::log2);
        let bits = exact.unwrap_or(count.bits() as f64) - libm::log2(precision);
        let each = (3.0 * bits).ceil() as u64;
        RotationCost { each, total: count * each }
    }

    /// All the T gates, with those that spell the rotations.
    pub fn t_total(&self, precision: f64) -> BigUint {
        &self.t + self.rotation_cost(precision).total
    }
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
    let (mut unitaries, mut blocks, mut measured) = (vec![], vec![], 0_usize);
    for block in &circuit.blocks {
        blocks.push(Counts::of_unitaries(&block.body, &blocks));
    }
    for_each(instructions, &mut |instruction| {
        if let Instruction::Apply(unitary) = instruction {
            unitaries.push(unitary);
        }
        measured += usize::from(matches!(instruction, Instruction::Measure(..)));
    });
    let counts = Counts::of_unitaries(unitaries, &blocks);
    let depths = match counts.work.bits() {
        ..120 => depths::<u128>(circuit, width, instructions),
        _ => depths::<BigUint>(circuit, width, instructions),
    };
    let cost = cost(counts, depths);
    Cost { measurements: cost.measurements + measured, ..cost }
}

fn depths<N: Layer>(circuit: &Circuit, width: usize, body: &[Instruction]) -> [BigUint; 4] {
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
        Instruction::If(conditional) => {
            for_each(&conditional.body, visit);
            for_each(&conditional.otherwise, visit);
        }
        _ => visit(instruction),
    });
}

fn cost(counts: Counts, depths: [BigUint; 4]) -> Cost {
    let [depth, t_depth, toffoli_depth, rotation_depth] = depths;
    let [cx, t, rotations, toffoli, exact_toffoli, measurements] = counts.gates;
    Cost {
        cx,
        t,
        rotations,
        depth,
        toffoli,
        exact_toffoli,
        toffoli_depth,
        measurements,
        t_depth,
        rotation_depth,
    }
}

struct Counts {
    /// CX, T, other rotations, Toffolis, exact Toffolis and erasures.
    gates: [BigUint; 6],
    /// Gates and calls, which bound every depth and every number of rounds.
    work: BigUint,
}

impl Counts {
    fn of_gates<'a>(gates: impl IntoIterator<Item = &'a Gate>) -> Self {
        let [mut cx, mut t, mut rotations, mut toffoli, mut exact, mut erasures, mut work] =
            [0_u64; 7];
        for gate in gates {
            expand(gate, |primitive| match primitive {
                Primitive::Cx(..) => cx += 1,
                Primitive::Correction(..) => (cx, erasures) = (cx + 1, erasures + 1),
                Primitive::Single { t: own_t, rotations: own, .. } => {
                    (t, rotations) = (t + u64::from(own_t), rotations + u64::from(own));
                }
            });
            toffoli += u64::from(matches!(gate, Gate::Ccx(..) | Gate::Rccx(..) | Gate::And(..)));
            exact += u64::from(matches!(gate, Gate::Ccx(..)));
            work += 1;
        }
        let gates = [cx, t, rotations, toffoli, exact, erasures].map(BigUint::from);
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

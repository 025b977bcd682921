//! What a circuit costs, once it is expanded to CX and one-qubit gates as Qiskit expands it.
//!
//! Every figure is exact, and a repeat is never unrolled: counts multiply, and depth is followed
//! only until it grows in a pattern.

use num_bigint::BigUint;
use num_integer::Integer;
use petgraph::unionfind::UnionFind;

use super::{Angle, BlockId, Call, Circuit, Gate, Instruction, Qubit, Unitary};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub cx: BigUint,
    /// Rotations by an odd multiple of π/4, each of which is one T gate between Clifford gates.
    pub t: BigUint,
    /// Rotations by an angle that is no multiple of π/4.
    pub rotations: BigUint,
    /// The longest chain of operations that share qubits, measurements included.
    pub depth: BigUint,
}

pub fn of_gates(gates: &[Gate]) -> Cost {
    let width = gates.iter().flat_map(Gate::qubits).max().map_or(0, |last| last.index() + 1);
    let (mut tally, mut clocks) = (Tally::default(), Clocks::new(width));
    for gate in gates {
        tally.add_gate(gate);
        clocks.run_gate(gate);
    }
    cost(tally, clocks)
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
    let blocks = Blocks::of(circuit);
    let (mut tally, mut clocks) = (Tally::default(), Clocks::new(width));
    let mut pending: Vec<_> = instructions.iter().rev().collect();
    while let Some(instruction) = pending.pop() {
        match instruction {
            Instruction::Apply(unitary) => {
                tally.add(unitary, &blocks.tallies);
                clocks.run(unitary, &blocks);
            }
            Instruction::Measure(qubit, _) | Instruction::Reset(qubit) => clocks.tick(*qubit),
            Instruction::If(conditional) => pending.extend(conditional.body.iter().rev()),
        }
    }
    cost(tally, clocks)
}

fn cost(Tally { cx, t, rotations }: Tally, clocks: Clocks) -> Cost {
    Cost { cx, t, rotations, depth: clocks.0.into_iter().max().unwrap_or_default() }
}

/// Visits the CX and one-qubit gates that `qelib1.inc` spells a gate with.
fn expand(gate: &Gate, visit: impl FnMut(Gate)) {
    use Gate::{Cx, H, Phase};
    let (t, tdg) = (|q| Phase(Angle::pi(1, 4), q), |q| Phase(Angle::pi(-1, 4), q));
    match *gate {
        Gate::Cz(a, b) => [H(b), Cx(a, b), H(b)].into_iter().for_each(visit),
        Gate::CPhase(angle, a, b) => {
            let half = angle.half();
            let gates = [Phase(half, a), Cx(a, b), Phase(-half, b), Cx(a, b), Phase(half, b)];
            gates.into_iter().for_each(visit);
        }
        Gate::Ccx(a, b, c) => {
            let target = [H(c), Cx(b, c), tdg(c), Cx(a, c), t(c), Cx(b, c), tdg(c), Cx(a, c), t(c)];
            let controls = [H(c), t(b), Cx(a, b), t(a), tdg(b), Cx(a, b)];
            target.into_iter().chain(controls).for_each(visit);
        }
        Gate::Rccx(a, b, c) => Gate::relative_toffoli_spelling(a, b, c).into_iter().for_each(visit),
        _ => [gate.clone()].into_iter().for_each(visit),
    }
}

/// What is worked out once for each block.
struct Blocks<'a> {
    circuit: &'a Circuit,
    tallies: Vec<Tally>,
    /// For each qubit of each block, one that stands for all that the block's gates link it to.
    leaders: Vec<Vec<usize>>,
}

impl<'a> Blocks<'a> {
    fn of(circuit: &'a Circuit) -> Self {
        let mut blocks = Self { circuit, tallies: Vec::new(), leaders: Vec::new() };
        for block in &circuit.blocks {
            let (mut tally, mut linked) = (Tally::default(), UnionFind::new(block.width));
            for unitary in &block.body {
                tally.add(unitary, &blocks.tallies);
                blocks.link(unitary, &mut linked);
            }
            blocks.tallies.push(tally);
            blocks.leaders.push(linked.into_labeling());
        }
        blocks
    }

    fn link(&self, unitary: &Unitary, linked: &mut UnionFind<usize>) {
        match unitary {
            Unitary::Gate(gate) => {
                for pair in gate.qubits().windows(2) {
                    linked.union(pair[0].index(), pair[1].index());
                }
            }
            Unitary::Call(call) if call.times == BigUint::ZERO => {}
            Unitary::Call(call) => {
                for (qubit, &leader) in call.qubits.iter().zip(&self.leaders[call.block.index()]) {
                    linked.union(qubit.index(), call.qubits[leader].index());
                }
            }
        }
    }
}

#[derive(Default)]
struct Tally {
    cx: BigUint,
    t: BigUint,
    rotations: BigUint,
}

impl Tally {
    fn add(&mut self, unitary: &Unitary, blocks: &[Tally]) {
        match unitary {
            Unitary::Gate(gate) => self.add_gate(gate),
            Unitary::Call(call) => {
                let once = &blocks[call.block.index()];
                self.cx += &once.cx * &call.times;
                self.t += &once.t * &call.times;
                self.rotations += &once.rotations * &call.times;
            }
        }
    }

    fn add_gate(&mut self, gate: &Gate) {
        expand(gate, |step| match step {
            Gate::Cx(..) => self.cx += 1_u8,
            Gate::Phase(angle, _)
            | Gate::Rx(angle, _)
            | Gate::Ry(angle, _)
            | Gate::Rz(angle, _) => {
                self.add_rotation(angle);
            }
            Gate::U(angles, _) => angles.iter().for_each(|&angle| self.add_rotation(angle)),
            _ => {}
        });
    }

    fn add_rotation(&mut self, angle: Angle) {
        match angle.eighths() {
            Some(eighths) => self.t += eighths % 2,
            None => self.rotations += 1_u8,
        }
    }
}

/// The layer at which each qubit is next free.
#[derive(Clone)]
struct Clocks(Vec<BigUint>);

impl Clocks {
    fn new(width: usize) -> Self {
        Self(vec![BigUint::ZERO; width])
    }

    fn tick(&mut self, qubit: Qubit) {
        self.0[qubit.index()] += 1_u8;
    }

    fn run(&mut self, unitary: &Unitary, blocks: &Blocks) {
        match unitary {
            Unitary::Gate(gate) => self.run_gate(gate),
            Unitary::Call(call) => {
                let lend = |qubit: &Qubit| std::mem::take(&mut self.0[qubit.index()]);
                let mut own = Self(call.qubits.iter().map(lend).collect());
                own.repeat(call, blocks);
                for (qubit, clock) in call.qubits.iter().zip(own.0) {
                    self.0[qubit.index()] = clock;
                }
            }
        }
    }

    fn run_gate(&mut self, gate: &Gate) {
        expand(gate, |step| match step {
            Gate::Cx(a, b) => {
                let [a, b] = self.0.get_disjoint_mut([a.index(), b.index()]).expect("two qubits");
                let (early, late) = if a < b { (a, b) } else { (b, a) };
                *late += 1_u8;
                early.clone_from(late);
            }
            _ => self.tick(step.qubits()[0]),
        });
    }

    /// Runs a block many times, on its own qubits.
    ///
    /// Delaying a set of linked qubits by one amount delays all that follows on them by the same.
    /// So once some rounds have moved each such set rigidly, every later run of as many rounds does
    /// too. Max-plus algebra says that this happens; Brent's cycle search finds when.
    fn repeat(&mut self, call: &Call, blocks: &Blocks) {
        let body = &blocks.circuit.block(call.block).body;
        let leaders = &blocks.leaders[call.block.index()];
        let mut rounds_left = call.times.clone();
        let (mut mark, mut since_mark, mut patience) = (self.clone(), 0_u64, 1);
        while rounds_left != BigUint::ZERO {
            body.iter().for_each(|unitary| self.run(unitary, blocks));
            rounds_left -= 1_u8;
            since_mark += 1;
            let gains: Vec<_> = self.0.iter().zip(&mark.0).map(|(now, then)| now - then).collect();
            if gains.iter().zip(leaders).all(|(gain, &leader)| *gain == gains[leader]) {
                let periods;
                (periods, rounds_left) = rounds_left.div_rem(&since_mark.into());
                self.0.iter_mut().zip(gains).for_each(|(clock, gain)| *clock += gain * &periods);
            } else if since_mark < patience {
                continue;
            }
            (mark, since_mark, patience) = (self.clone(), 0, patience.saturating_mul(2));
        }
    }
}

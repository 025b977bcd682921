//! The registers and the named blocks of a compiled circuit.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::circuit::{Bit, Block, BlockId, Circuit, Gate, Instruction, Qubit, Register, Unitary};

/// A circuit that has its qubits, and waits for its gates.
pub struct Frame {
    circuit: Circuit,
    search: usize,
    width: usize,
}

impl Frame {
    pub fn new(search: usize, width: usize) -> Self {
        let registers = [("search", search), ("ancilla", width - search)].into_iter();
        let registers = registers.filter(|&(_, size)| size > 0);
        let quantum_registers =
            registers.map(|(name, size)| Register { name: name.into(), size }).collect();
        Self { circuit: Circuit { quantum_registers, ..Circuit::default() }, search, width }
    }

    pub fn bare_oracle(mut self, oracle: Vec<Gate>) -> Circuit {
        let oracle = self.define("g_oracle", self.width, oracle);
        self.circuit.body.push(Instruction::Apply(oracle));
        self.circuit
    }

    pub fn search(
        mut self,
        preparation: Vec<Gate>,
        oracle: Vec<Gate>,
        diffuser: Vec<Gate>,
        iterations: &BigUint,
    ) -> Circuit {
        let Self { search, width, .. } = self;
        let preparation = self.define("g_prepare", search, preparation);
        let body = vec![
            self.define("g_oracle", width, oracle),
            self.define("g_diffuser", width, diffuser),
        ];
        let iteration = self.circuit.define(Block { name: "g_iteration".into(), width, body });

        let body = &mut self.circuit.body;
        body.push(Instruction::Apply(preparation));
        if !iterations.is_zero() {
            body.push(Instruction::Apply(call(iteration, width, iterations.clone())));
        }
        body.extend((0..search).map(|bit| Instruction::Measure(Qubit::new(bit), Bit::new(bit))));
        self.circuit.classical_registers.push(Register { name: "result".into(), size: search });
        self.circuit
    }

    /// Defines a block on the first `width` qubits, and returns one call of it.
    fn define(&mut self, name: &str, width: usize, gates: Vec<Gate>) -> Unitary {
        let body = gates.into_iter().map(Unitary::Gate).collect();
        call(self.circuit.define(Block { name: name.into(), width, body }), width, 1u32.into())
    }
}

fn call(block: BlockId, width: usize, times: BigUint) -> Unitary {
    Unitary::call(block, (0..width).map(Qubit::new).collect(), times)
}

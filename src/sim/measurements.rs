//! Which measurements can wait until the end, and how their results are spelt.

use std::ops::Range;

use super::bits::Bits;
use crate::bits::lowest;
use crate::circuit::{Bit, Circuit, Instruction, Qubit, Unitary};

pub struct Measurements {
    /// For each instruction, whether it is a measurement that nothing after it depends on.
    is_deferred: Vec<bool>,
    /// The deferred measurements whose results are not overwritten.
    last: Vec<(Qubit, Bit)>,
    /// The same, in runs.
    spans: Vec<MeasuredRun>,
    /// The qubits of those.
    pub measured: Bits,
    /// The bits of each classical register.
    pub registers: Vec<Range<usize>>,
    /// Whether the circuit measures nothing, so that all its qubits are read as one register.
    pub is_implied: bool,
}

/// Neighbouring qubits that are measured into neighbouring bits, each within one word.
struct MeasuredRun {
    qubit: usize,
    bit: usize,
    length: usize,
}

/// What the instructions after some point do.
struct Future {
    disturbs: Vec<bool>,
    /// For each bit, whether a measurement that is not deferred can write it.
    writes_early: Vec<bool>,
    /// For each register, whether a condition reads it.
    tests: Vec<bool>,
}

impl Measurements {
    pub fn of(circuit: &Circuit) -> Self {
        let mut start = 0;
        let sizes = circuit.classical_registers.iter().map(|register| register.size);
        let registers = sizes.map(|size| {
            start += size;
            start - size..start
        });
        let mut measurements = Self {
            is_deferred: vec![false; circuit.body.len()],
            last: Vec::new(),
            spans: Vec::new(),
            measured: Bits::zeros(circuit.qubit_count()),
            registers: registers.collect(),
            is_implied: !circuit.body.iter().any(measures),
        };
        if measurements.is_implied {
            let qubits = 0..circuit.qubit_count();
            measurements.registers.push(start..start + qubits.len());
            measurements.last = qubits.map(|i| (Qubit::new(i), Bit::new(start + i))).collect();
        } else {
            measurements.defer(circuit);
        }
        measurements.last.sort_unstable_by_key(|&(_, bit)| bit);
        let follows = |a: u32, b: u32| b == a + 1 && !b.is_multiple_of(64);
        let runs =
            measurements.last.chunk_by(|a, b| follows(a.0.0, b.0.0) && follows(a.1.0, b.1.0));
        let span = |run: &[(Qubit, Bit)]| MeasuredRun {
            qubit: run[0].0.index(),
            bit: run[0].1.index(),
            length: run.len(),
        };
        measurements.spans = runs.map(span).collect();
        for (qubit, _) in &measurements.last {
            measurements.measured.set(qubit.index(), true);
        }
        measurements
    }

    fn defer(&mut self, circuit: &Circuit) {
        let mut future = Future {
            disturbs: vec![false; circuit.qubit_count()],
            writes_early: vec![false; self.width()],
            tests: vec![false; self.registers.len()],
        };
        let mut is_written_last = vec![false; self.width()];
        for (instruction, is_deferred) in circuit.body.iter().zip(&mut self.is_deferred).rev() {
            if let Instruction::Measure(qubit, bit) = *instruction {
                let register = self.registers.partition_point(|bits| bits.end <= bit.index());
                *is_deferred = !future.disturbs[qubit.index()]
                    && !future.writes_early[bit.index()]
                    && !future.tests[register];
                if *is_deferred && !std::mem::replace(&mut is_written_last[bit.index()], true) {
                    self.last.push((qubit, bit));
                }
            }
            if !*is_deferred {
                future.include(instruction);
            }
        }
    }

    /// The instructions that must run in their places.
    pub fn undeferred<'a>(&self, circuit: &'a Circuit) -> Vec<&'a Instruction> {
        let instructions = circuit.body.iter().zip(&self.is_deferred);
        instructions.filter(|(_, is_deferred)| !**is_deferred).map(|pair| pair.0).collect()
    }

    /// The number of classical bits.
    pub fn width(&self) -> usize {
        self.registers.last().map_or(0, |bits| bits.end)
    }

    /// The classical bits once the qubits are found in `state`.
    pub fn outcome(&self, state: &Bits, earlier: &Bits) -> Bits {
        let mut bits = earlier.clone();
        for &MeasuredRun { qubit, bit, length } in &self.spans {
            let mask = lowest(length);
            let (values, word) =
                (state.0[qubit / 64] >> (qubit % 64) & mask, &mut bits.0[bit / 64]);
            *word = *word & !(mask << (bit % 64)) | values << (bit % 64);
        }
        bits
    }

    /// The only state of the measured qubits that can give these classical bits.
    pub fn state_behind(&self, bits: &Bits) -> Bits {
        let mut state = self.measured.clone();
        self.last.iter().for_each(|(qubit, bit)| state.set(qubit.index(), bits.get(bit.index())));
        state
    }

    /// The registers in a key, last first.
    fn shown(&self) -> impl Iterator<Item = Range<usize>> {
        let count = if self.is_implied { 1 } else { self.registers.len() };
        self.registers.iter().rev().take(count).filter(|bits| !bits.is_empty()).cloned()
    }

    pub fn key(&self, bits: &Bits) -> String {
        let mut key = Vec::with_capacity(self.width() + self.registers.len());
        for register in self.shown() {
            key.extend((!key.is_empty()).then_some(b' '));
            key.extend(register.rev().map(|place| b'0' + u8::from(bits.get(place))));
        }
        String::from_utf8(key).expect("digits and spaces are text")
    }

    pub fn parse_key(&self, key: &str) -> Option<Bits> {
        let mut bits = Bits::zeros(self.width());
        let digits = key.chars().filter(|&digit| digit != ' ');
        for (place, digit) in self.shown().flat_map(Range::rev).zip(digits) {
            bits.set(place, digit == '1');
        }
        (self.key(&bits) == key).then_some(bits)
    }
}

impl Future {
    fn include(&mut self, instruction: &Instruction) {
        let mut disturb = |qubits: &[Qubit]| {
            qubits.iter().for_each(|qubit| self.disturbs[qubit.index()] = true);
        };
        match instruction {
            Instruction::Apply(Unitary::Gate(gate)) => disturb(&gate.qubits()),
            Instruction::Apply(Unitary::Call(call)) => disturb(&call.qubits),
            Instruction::Reset(qubit) => disturb(&[*qubit]),
            Instruction::Measure(_, bit) => self.writes_early[bit.index()] = true,
            Instruction::If(conditional) => {
                self.tests[conditional.register.index()] = true;
                conditional.governed().for_each(|guarded| self.include(guarded));
            }
        }
    }
}

fn measures(instruction: &Instruction) -> bool {
    match instruction {
        Instruction::Measure(..) => true,
        Instruction::If(conditional) => conditional.governed().any(measures),
        Instruction::Apply(_) | Instruction::Reset(_) => false,
    }
}

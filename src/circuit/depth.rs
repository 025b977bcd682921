//! The longest chains of operations, followed through a repeat only until they grow in a pattern.

use std::ops::AddAssign;

use num_bigint::BigUint;
use num_integer::Integer;
use petgraph::unionfind::UnionFind;

use super::primitive::{Primitive, expand};
use super::{Call, Circuit, Gate, Qubit, Unitary};

/// A whole number that can hold the circuit's number of operations.
pub trait Layer: Integer + Clone + AddAssign + From<u8> + Into<BigUint> {
    fn of(count: &BigUint) -> Self;
}

impl Layer for u128 {
    fn of(count: &BigUint) -> Self {
        count.try_into().expect("it is below the number of operations")
    }
}

impl Layer for BigUint {
    fn of(count: &BigUint) -> Self {
        count.clone()
    }
}

/// For each qubit, the longest chains that end on it: of all operations, of T gates, and of other
/// rotations.
#[derive(Clone)]
pub struct Clocks<N>(Vec<[N; 3]>);

/// For each qubit of each block, one that stands for all that the block's gates link it to.
pub struct Links<'a> {
    circuit: &'a Circuit,
    leaders: Vec<Vec<usize>>,
}

impl<'a> Links<'a> {
    pub fn of(circuit: &'a Circuit) -> Self {
        let mut links = Self { circuit, leaders: Vec::new() };
        for block in &circuit.blocks {
            let mut linked = UnionFind::new(block.width);
            block.body.iter().for_each(|unitary| links.link(unitary, &mut linked));
            links.leaders.push(linked.into_labeling());
        }
        links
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

impl<N: Layer> Clocks<N> {
    pub fn new(width: usize) -> Self {
        Self(vec![[(); 3].map(|()| N::zero()); width])
    }

    pub fn depths(&self) -> [BigUint; 3] {
        [0, 1, 2].map(|kind| {
            self.0.iter().map(|it| &it[kind]).max().cloned().unwrap_or_else(N::zero).into()
        })
    }

    pub fn tick(&mut self, qubit: Qubit) {
        self.0[qubit.index()][0] += N::one();
    }

    pub fn run(&mut self, unitary: &Unitary, links: &Links) {
        match unitary {
            Unitary::Gate(gate) => self.run_gate(gate),
            Unitary::Call(call) => {
                let mut own =
                    Self(call.qubits.iter().map(|it| self.0[it.index()].clone()).collect());
                own.repeat(call, links);
                for (qubit, clock) in call.qubits.iter().zip(own.0) {
                    self.0[qubit.index()] = clock;
                }
            }
        }
    }

    pub fn run_gate(&mut self, gate: &Gate) {
        expand(gate, |primitive| match primitive {
            Primitive::Cx(a, b) => {
                let [a, b] = self.0.get_disjoint_mut([a.index(), b.index()]).expect("two qubits");
                for (a, b) in a.iter_mut().zip(b.iter_mut()) {
                    if a < b { a.clone_from(b) } else { b.clone_from(a) }
                }
                a[0] += N::one();
                b[0] += N::one();
            }
            Primitive::Single { qubit, t, rotations } => {
                let clocks = self.0[qubit.index()].iter_mut().zip([1, t, rotations]);
                clocks.for_each(|(clock, layers)| *clock += layers.into());
            }
        });
    }

    /// Runs a block many times, on its own qubits.
    ///
    /// Delaying a set of linked qubits by one amount delays all that follows on them by the same.
    /// So once some rounds have moved each such set rigidly, every later run of as many rounds does
    /// too. Max-plus algebra says that this happens; Brent's cycle search finds when.
    fn repeat(&mut self, call: &Call, links: &Links) {
        let body = &links.circuit.block(call.block).body;
        let leaders = &links.leaders[call.block.index()];
        let mut rounds_left = N::of(&call.times);
        let (mut mark, mut since_mark, mut patience) = (self.clone(), N::zero(), N::one());
        while !rounds_left.is_zero() {
            body.iter().for_each(|unitary| self.run(unitary, links));
            rounds_left = rounds_left - N::one();
            since_mark += N::one();
            let gain = |(now, then): (&[N; 3], &[N; 3])| {
                [0, 1, 2].map(|at| now[at].clone() - then[at].clone())
            };
            let gains: Vec<_> = self.0.iter().zip(&mark.0).map(gain).collect();
            if gains.iter().zip(leaders).all(|(gain, &leader)| *gain == gains[leader]) {
                let periods;
                (periods, rounds_left) = rounds_left.div_rem(&since_mark);
                let clocks = self.0.iter_mut().flatten().zip(gains.into_iter().flatten());
                clocks.for_each(|(clock, gain)| *clock += gain * periods.clone());
            } else if since_mark < patience {
                continue;
            }
            patience += since_mark;
            (mark, since_mark) = (self.clone(), N::zero());
        }
    }
}

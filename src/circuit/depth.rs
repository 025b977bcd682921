//! The longest chains of operations, followed through a repeat only until they grow in a pattern.

use std::mem;

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::layers::{self, Layer, Rotations};
use super::primitive::{Primitive, expand};
use super::{Call, Circuit, Gate, Qubit, Unitary};

/// How far each qubit has come.
pub struct Clocks<N> {
    /// The longest chains that end on it, by [`ALL`], [`T`], [`TOFFOLI`] and [`LOGICAL`].
    chains: Vec<[N; KINDS]>,
    /// The logical layers in which it has been rotated.
    rotations: Vec<Vec<Rotations<N>>>,
}

/// A chain counts every operation, or T gates, or Toffolis, or what takes a layer in [`layers`].
const ALL: usize = 0;
const T: usize = 1;
const TOFFOLI: usize = 2;
const LOGICAL: usize = 3;
const KINDS: usize = 4;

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
        Self {
            chains: vec![[(); KINDS].map(|()| N::zero()); width],
            rotations: vec![vec![]; width],
        }
    }

    /// The depth, the T depth, the Toffoli depth and the rotation depth.
    pub fn depths(&self) -> [BigUint; KINDS] {
        let longest = |kind: usize| self.chains.iter().map(|it| &it[kind]).max().cloned();
        let [all, t, toffoli] = [ALL, T, TOFFOLI].map(|kind| longest(kind).unwrap_or_else(N::zero));
        [all, t, toffoli, layers::count(self.rotations.iter().flatten())].map(Into::into)
    }

    pub fn tick(&mut self, qubit: Qubit) {
        self.chains[qubit.index()][ALL] += N::one();
    }

    pub fn run(&mut self, unitary: &Unitary, links: &Links) {
        match unitary {
            Unitary::Gate(gate) => self.run_gate(gate),
            Unitary::Call(call) => {
                let mut own = Self::new(call.qubits.len());
                self.exchange(&call.qubits, &mut own);
                own.repeat(call, links);
                self.exchange(&call.qubits, &mut own);
            }
        }
    }

    /// Swaps the clocks of these qubits with those of a block's own.
    fn exchange(&mut self, qubits: &[Qubit], block: &mut Self) {
        for (place, qubit) in qubits.iter().enumerate() {
            mem::swap(&mut self.chains[qubit.index()], &mut block.chains[place]);
            mem::swap(&mut self.rotations[qubit.index()], &mut block.rotations[place]);
        }
    }

    pub fn run_gate(&mut self, gate: &Gate) {
        match *gate {
            // It is one logical layer, whatever it is spelt in.
            Gate::Ccx(a, b, c) => self.run_as_one_layer(gate, [a, b, c], [TOFFOLI, LOGICAL]),
            Gate::Rccx(a, b, c) | Gate::And(a, b, c) => {
                self.run_as_one_layer(gate, [a, b, c], [TOFFOLI]);
            }
            _ => expand(gate, |primitive| self.run_primitive(primitive)),
        }
    }

    fn run_as_one_layer<const K: usize>(&mut self, gate: &Gate, on: [Qubit; 3], kinds: [usize; K]) {
        let layers = kinds.map(|kind| {
            let [a, b, c] = on.map(|qubit| &self.chains[qubit.index()][kind]);
            a.max(b).max(c).clone() + N::one()
        });
        expand(gate, |primitive| self.run_primitive(primitive));
        for (kind, layer) in kinds.into_iter().zip(layers) {
            on.iter().for_each(|qubit| self.chains[qubit.index()][kind].clone_from(&layer));
        }
    }

    fn run_primitive(&mut self, primitive: Primitive) {
        match primitive {
            Primitive::Cx(a, b) => {
                let [a, b] =
                    self.chains.get_disjoint_mut([a.index(), b.index()]).expect("two qubits");
                for (a, b) in a.iter_mut().zip(b.iter_mut()) {
                    if a < b { a.clone_from(b) } else { b.clone_from(a) }
                }
                a[ALL] += N::one();
                b[ALL] += N::one();
            }
            Primitive::Correction(a, b, measured) => {
                let [own, measured] = self
                    .chains
                    .get_disjoint_mut([a.index(), measured.index()])
                    .expect("two qubits");
                // Logical layers take no account of classical bits.
                for kind in [ALL, T, TOFFOLI] {
                    own[kind] = (&own[kind]).max(&measured[kind]).clone();
                }
                self.run_primitive(Primitive::Cx(a, b));
            }
            Primitive::Single { qubit, t, rotations } => {
                let chains = &mut self.chains[qubit.index()];
                chains[ALL] += N::one();
                chains[T] += t.into();
                chains[LOGICAL] += t.into();
                for _ in 0..rotations {
                    chains[LOGICAL] += N::one();
                    self.rotations[qubit.index()].push(Rotations::At(chains[LOGICAL].clone()));
                }
            }
        }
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
        let (mut mark, mut since_mark, mut patience) = (self.mark(), N::zero(), N::one());
        while !rounds_left.is_zero() {
            body.iter().for_each(|unitary| self.run(unitary, links));
            rounds_left = rounds_left - N::one();
            since_mark += N::one();
            let gain = |(now, then): (&[N; KINDS], &[N; KINDS])| {
                [ALL, T, TOFFOLI, LOGICAL].map(|kind| now[kind].clone() - then[kind].clone())
            };
            let gains: Vec<_> = self.chains.iter().zip(&mark.chains).map(gain).collect();
            let is_rigid = gains.iter().zip(leaders).all(|(gain, &leader)| *gain == gains[leader]);
            if is_rigid && since_mark <= rounds_left {
                let periods;
                (periods, rounds_left) = rounds_left.div_rem(&since_mark);
                self.skip(&periods, &mark, gains);
            } else if since_mark < patience {
                continue;
            }
            patience += since_mark;
            (mark, since_mark) = (self.mark(), N::zero());
        }
    }

    fn mark(&self) -> Mark<N> {
        Mark {
            chains: self.chains.clone(),
            rotations: self.rotations.iter().map(Vec::len).collect(),
        }
    }

    /// Does what has happened since the mark so many more times.
    fn skip(&mut self, periods: &N, mark: &Mark<N>, gains: Vec<[N; KINDS]>) {
        for ((rotations, &marked), gain) in
            self.rotations.iter_mut().zip(&mark.rotations).zip(&gains)
        {
            let copies = rotations[marked..].iter().map(|it| it.repeated(&gain[LOGICAL], periods));
            rotations.extend(copies.collect::<Vec<_>>());
        }
        let chains = self.chains.iter_mut().flatten().zip(gains.into_iter().flatten());
        chains.for_each(|(chain, gain)| *chain += gain * periods.clone());
    }
}

/// The [`Clocks`] at an earlier round, with only the length of each list of rotations.
struct Mark<N> {
    chains: Vec<[N; KINDS]>,
    rotations: Vec<usize>,
}

//! Takes out the swaps that a router has put in, by renaming the qubits after each.
//!
//! A swap in the middle of a Toffoli hides it from the lifter. It may be spelt in any basis, or be
//! merged with the gate beside it, so it is known by a matrix: a run of gates on one pair of qubits
//! holds a swap if one more swap would leave a single controlled gate.

use itertools::Itertools;
use num_complex::Complex64;

use super::ops::{Control, Matrix, Op, ROUNDING, Turn, column};
use crate::circuit::Qubit;

/// A longer run on one pair is no router's work.
const MAX_COUPLINGS: usize = 4;

/// Ops on renamed qubits, and then swaps that bring each qubit back to its place.
pub struct Unswapped {
    pub ops: Vec<Op>,
    pub swaps: Vec<[Qubit; 2]>,
}

/// The ops on a qubit since it was last coupled to a different one.
#[derive(Clone, Default)]
struct PairRun {
    partner: Option<Qubit>,
    places: Vec<u32>,
    /// How many of them are on both qubits.
    couplings: usize,
}

/// The places of a run's ops, and what stands for them on qubits 0 and 1 if the pair is then renamed.
struct Replacement {
    pair: [Qubit; 2],
    places: Vec<u32>,
    ops: Vec<Op>,
}

/// The same unitary, up to rounding and a global phase.
pub fn unswap(ops: Vec<Op>, width: usize) -> Unswapped {
    let mut found = replacements(&ops, width);
    if found.is_empty() {
        return Unswapped { ops, swaps: Vec::new() };
    }
    let mut is_replaced = vec![false; ops.len()];
    found.iter().flat_map(|run| &run.places).for_each(|&place| is_replaced[place as usize] = true);
    found.sort_unstable_by_key(|run| std::cmp::Reverse(run.places[0]));

    let mut names = (0..width).map(Qubit::new).collect_vec();
    let mut renamed = Vec::with_capacity(ops.len());
    for (place, op) in ops.iter().enumerate() {
        if let Some(Replacement { pair, ops, .. }) =
            found.pop_if(|run| run.places[0] as usize == place)
        {
            renamed
                .extend(ops.iter().map(|op| op.map_qubits(|own| names[pair[own.index()].index()])));
            names.swap(pair[0].index(), pair[1].index());
        } else if !is_replaced[place] {
            renamed.push(op.map_qubits(|qubit| names[qubit.index()]));
        }
    }
    let mut swaps = Vec::new();
    for start in 0..width {
        // Each swap fetches one qubit of a cycle.
        let mut at = start;
        while names[at].index() != start {
            let next = std::mem::replace(&mut names[at], Qubit::new(at));
            swaps.push([Qubit::new(at), next]);
            at = next.index();
        }
        names[at] = Qubit::new(at);
    }
    Unswapped { ops: renamed, swaps }
}

fn replacements(ops: &[Op], width: usize) -> Vec<Replacement> {
    let (mut runs, mut found) = (vec![PairRun::default(); width], Vec::new());
    let mut close = |runs: &mut [PairRun], qubit: Qubit| {
        let Some(partner) = runs[qubit.index()].partner.take() else { return };
        let [own, other] = [qubit, partner].map(|qubit| &runs[qubit.index()]);
        if (2..=MAX_COUPLINGS).contains(&own.couplings) {
            found.extend(replacement([qubit, partner], [&own.places, &other.places], ops));
        }
        for qubit in [qubit, partner] {
            let run = &mut runs[qubit.index()];
            (run.partner, run.couplings) = (None, 0);
            run.places.clear();
        }
    };
    for (place, op) in (0..).zip(ops) {
        let pair = match (op.controls(), op.target()) {
            ([], None) => continue,
            (&[], Some(qubit)) => [qubit; 2],
            (&[only], target) => [only.qubit(), target.unwrap_or(only.qubit())],
            (&[a, b], None) => [a.qubit(), b.qubit()],
            _ => {
                op.qubits().for_each(|qubit| close(&mut runs, qubit));
                continue;
            }
        };
        if pair[0] == pair[1] {
            let run = &mut runs[pair[0].index()];
            run.places.extend(run.partner.map(|_| place));
            continue;
        }
        if runs[pair[0].index()].partner != Some(pair[1]) {
            pair.into_iter().for_each(|qubit| close(&mut runs, qubit));
        }
        for [qubit, partner] in [pair, [pair[1], pair[0]]] {
            let run = &mut runs[qubit.index()];
            (run.partner, run.couplings) = (Some(partner), run.couplings + 1);
            run.places.push(place);
        }
    }
    (0..width).for_each(|qubit| close(&mut runs, Qubit::new(qubit)));
    found
}

fn replacement(pair: [Qubit; 2], wires: [&[u32]; 2], ops: &[Op]) -> Option<Replacement> {
    let last = wires[0].iter().rev().find(|&&place| ops[place as usize].qubits().count() == 2)?;
    let wires = wires.map(|places| &places[..places.partition_point(|place| place <= last)]);
    // A run that only reads one of its qubits is a controlled gate already.
    let is_changed =
        |side: usize| wires[side].iter().any(|&at| ops[at as usize].target() == Some(pair[side]));
    if !(is_changed(0) && is_changed(1)) {
        return None;
    }
    let places = wires[0].iter().merge(wires[1]).dedup().copied().collect_vec();
    let own = |qubit| Qubit(u32::from(qubit == pair[1]));
    let run = places.iter().map(|&place| ops[place as usize].map_qubits(own)).collect_vec();
    let columns = [0, 1, 2, 3].map(|state| column(&run, 2, state));
    // With one more swap, what happens to qubit 1 while qubit 0 goes `from` one value `to` another.
    let block = |to: usize, from: usize| {
        Matrix([0, 1].map(|row| [0, 1].map(|value| columns[from + 2 * value][row + 2 * to])))
    };
    let ops = as_controlled([0, 1].map(|to| [0, 1].map(|from| block(to, from))))?;
    Some(Replacement { pair, places, ops })
}

/// Ops for a unitary on two qubits, given as a matrix on qubit 1 for each entry on qubit 0, if it is
/// a gate that qubit 0 controls in some basis.
fn as_controlled(blocks: [[Matrix; 2]; 2]) -> Option<Vec<Op>> {
    // The control's axis is the one that comes out whole, however qubit 1 stands.
    let images = AXES.map(|axis| image(&blocks, axis));
    let mut kept = images.map(|a| images.map(|b| dot(a, b)));
    for _ in 0..12 {
        kept = kept.map(|a| kept.map(|b| dot(a, b)));
    }
    let before = (0..3).max_by(|&a, &b| kept[a][a].total_cmp(&kept[b][b])).map(|row| kept[row])?;
    let length = Some(dot(before, before).sqrt()).filter(|&length| length > 0.5)?;
    let before = before.map(|part| part / length);
    let [from, to] = [before, image(&blocks, before)].map(basis);

    let block = |row: usize, value: usize| {
        let terms = || (0..2).cartesian_product(0..2);
        let weight = |(a, b): (usize, usize)| to.0[a][row].conj() * from.0[b][value];
        let entry =
            |i: usize, j: usize| terms().map(|at| weight(at) * blocks[at.0][at.1].0[i][j]).sum();
        Matrix([0, 1].map(|i| [0, 1].map(|j| entry(i, j))))
    };
    let is_zero = |entry: &Complex64| entry.norm_sqr() <= ROUNDING * ROUNDING;
    block(0, 1).0.as_flattened().iter().all(is_zero).then_some(())?;

    let (control, target, mut ops) = (Control::on(Qubit(0)), Qubit(1), Vec::new());
    Op::lower_matrix(from.adjoint(), control.qubit(), &mut ops);
    Op::lower_matrix(block(0, 0), target, &mut ops);
    let more = block(1, 1) * block(0, 0).adjoint();
    if let Some(flips) = more.flips() {
        for value in [false, true] {
            let turn = Turn::of_factor(more.0[usize::from(value ^ flips)][usize::from(value)]);
            let controls = [control, Control::new(target, value)][..].into();
            ops.extend((turn != Turn::ZERO).then_some(Op::Phase { controls, turn }));
        }
        ops.extend(flips.then(|| Op::flip(&[control.qubit()], target)));
    } else {
        ops.push(Op::branch(&[control], more, target));
    }
    Op::lower_matrix(to, control.qubit(), &mut ops);
    Some(ops)
}

/// A direction on the Bloch sphere.
type Axis = [f64; 3];

const AXES: [Axis; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

fn dot(a: Axis, b: Axis) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The observable along an axis.
fn pauli([x, y, z]: Axis) -> Matrix {
    Matrix([[z.into(), Complex64::new(x, -y)], [Complex64::new(x, y), (-z).into()]])
}

/// What becomes of an axis of qubit 0, on average over the states of qubit 1.
fn image(blocks: &[[Matrix; 2]; 2], axis: Axis) -> Axis {
    let overlap = |a: Matrix, b: Matrix| -> Complex64 {
        a.0.as_flattened().iter().zip(b.0.as_flattened()).map(|(a, b)| a * b.conj() / 2.0).sum()
    };
    let entry = |row: usize| -> Complex64 {
        let terms = (0..2).cartesian_product(0..2);
        terms.map(|(a, b)| pauli(axis).0[a][b] * overlap(blocks[row][a], blocks[0][b])).sum()
    };
    [entry(1).re, entry(1).im, entry(0).re]
}

/// The states that point along an axis and against it.
fn basis(axis: Axis) -> Matrix {
    let [[a, b], [c, d]] = pauli(axis).0;
    Matrix::with_column(if axis[2] >= 0.0 { [a + 1.0, c] } else { [b, d + 1.0] })
}

//! Reads flips and phases as a computation, one controlled phase, and the computation undone.

use itertools::Itertools;
use smallvec::SmallVec;

use super::logic::Flip;
use super::{Attempt, Failure};
use crate::Watch;
use crate::analysis::ops::{Control, Op, Turn};
use crate::circuit::Qubit;

const MAX_TERMS: usize = 256;
const MAX_CORE_QUBITS: usize = 10;

/// The ops do nothing but apply a phase where, after the flips, all roots hold.
pub struct Mirror {
    pub flips: Vec<Flip>,
    /// The roots and the phase. A lone root has two readings, and no root has no phase.
    pub readings: Vec<(Vec<Control>, Option<Turn>)>,
    pub error: f64,
}

/// A phase as a polynomial in the qubits' values: each turn applies where all its qubits are 1.
#[derive(Default)]
struct Polynomial(Vec<(SmallVec<[Qubit; 4]>, Turn)>);

/// Rule *Commute*: two ops may trade places unless one flips a qubit that the other reads.
pub fn reordered(ops: &[Op], order: &[usize], width: usize) -> Attempt<Vec<Op>> {
    let is_permutation = order.iter().copied().sorted().eq(0..ops.len());
    Failure::unless(is_permutation, "an order of the gates leaves one out")?;
    // For each qubit, the latest place that has read it, and that has flipped it.
    let mut latest = vec![[0; 2]; width];
    for &place in order {
        for qubit in ops[place].qubits() {
            let role = usize::from(ops[place].target() == Some(qubit));
            let latest = &mut latest[qubit.index()];
            Failure::unless(
                latest[1 - role] <= place,
                "an order of the gates changes what they do",
            )?;
            latest[role] = latest[role].max(place);
        }
    }
    Ok(order.iter().map(|&place| ops[place].clone()).collect())
}

/// The same flips and phases with every plain X moved to the end, which only changes the polarity
/// of controls. There they must cancel.
pub fn without_nots(ops: &[Op], width: usize) -> Attempt<Vec<Op>> {
    let (kept, owed) = move_nots(ops, width)?;
    Failure::unless(!owed.contains(&true), "the gates do not undo themselves").map(|()| kept)
}

/// The ops without their plain X gates, and for each qubit whether one is owed to it after them.
pub fn move_nots(ops: &[Op], width: usize) -> Attempt<(Vec<Op>, Vec<bool>)> {
    let (mut owed, mut kept) = (vec![false; width], Vec::with_capacity(ops.len()));
    for op in ops {
        let moved = op
            .controls()
            .iter()
            .map(|it| Control::new(it.qubit(), it.value() ^ owed[it.qubit().index()]));
        match (op, &moved.sorted().collect::<SmallVec<[_; 4]>>()) {
            (Op::Branch { .. }, _) => {
                return Err(Failure::undecided("some gates make superpositions"));
            }
            (&Op::Phase { turn, .. }, controls) => {
                kept.push(Op::Phase { controls: controls.clone(), turn })
            }
            (&Op::Flip { target, .. }, controls) => match controls[..] {
                [] => owed[target.index()] ^= true,
                [only] => {
                    owed[target.index()] ^= !only.value();
                    kept.push(Op::flip(&[only.qubit()], target));
                }
                _ => kept.push(Op::Flip { controls: controls.clone(), target }),
            },
        }
    }
    Ok((kept, owed))
}

/// Rule *Mirror*: a flip that stands at both ends is a change of variables for all between. Phases at
/// the ends are carried inwards through it. What is left in the middle is tried on all its inputs.
pub fn mirror(mut ops: &[Op], watch: &dyn Watch) -> Attempt<Mirror> {
    let (mut flips, mut carried) = (vec![], Polynomial::default());
    let mut error = 0.0;
    loop {
        watch.checkpoint()?;
        match ops {
            [Op::Phase { controls, turn }, rest @ ..]
            | [rest @ .., Op::Phase { controls, turn }] => {
                carried.add(controls, &[], *turn);
                ops = rest;
            }
            [first @ Op::Flip { controls, target }, rest @ .., last] if first == last => {
                carried.substitute(controls, *target);
                flips.push(Flip { controls: controls.clone(), target: *target });
                error += carried.drop_rounding();
                ops = rest;
            }
            _ => break,
        }
        Failure::unless(carried.0.len() <= MAX_TERMS, "the gates' phases do not cancel")?;
    }

    error += carried.drop_rounding();
    let core = ops
        .iter()
        .cloned()
        .chain(carried.0.iter().map(|(qubits, turn)| Op::phase(qubits, *turn)))
        .collect_vec();
    let qubits = core.iter().flat_map(Op::qubits).sorted().dedup().collect_vec();
    Failure::unless(
        qubits.len() <= MAX_CORE_QUBITS && core.len() <= 4096,
        "the gates do not undo themselves",
    )?;
    let bit = |qubit: Qubit| qubits.partition_point(|&other| other < qubit);
    let turn_of = |start: usize| {
        let (mut state, mut total) = (start, Turn::ZERO);
        for op in &core {
            if op.controls().iter().all(|it| (state >> bit(it.qubit()) & 1 == 1) == it.value()) {
                match *op {
                    Op::Phase { turn, .. } => total += turn,
                    Op::Flip { target, .. } => state ^= 1 << bit(target),
                    Op::Branch { .. } => return None,
                }
            }
        }
        (state == start).then_some(total)
    };
    let turns: Option<Vec<_>> = (0..1 << qubits.len()).map(turn_of).collect();
    let turns = turns.ok_or_else(|| Failure::undecided("the gates do not undo themselves"))?;

    // The states must fall into two classes by their phase, and the marked one must be a subcube.
    let other = turns.iter().copied().find(|turn| !turn.is_near(turns[0]));
    let distance = |turn: Turn| {
        [Some(turns[0]), other]
            .into_iter()
            .flatten()
            .map(move |to| (turn - to).angle().radians().abs())
    };
    error += turns.iter().map(|&turn| distance(turn).fold(f64::MAX, f64::min)).fold(0.0, f64::max);
    let Some(other) = other else {
        return Ok(Mirror { flips, readings: vec![(vec![], None)], error });
    };
    let are_two = turns.iter().all(|turn| turn.is_near(turns[0]) != turn.is_near(other));
    let reading = |[marked, plain]: [Turn; 2]| {
        let states = turns.iter().positions(|turn| turn.is_near(marked)).collect_vec();
        let varying = states.iter().fold(0, |varying, state| varying | state ^ states[0]);
        let fixed = qubits.iter().filter(|&&qubit| varying >> bit(qubit) & 1 == 0);
        let roots = fixed.map(|&qubit| Control::new(qubit, states[0] >> bit(qubit) & 1 == 1));
        (states.len() == 1 << varying.count_ones()).then(|| (roots.collect(), Some(marked - plain)))
    };
    let readings =
        [[other, turns[0]], [turns[0], other]].into_iter().filter_map(reading).collect_vec();
    Failure::unless(
        are_two && !readings.is_empty(),
        "the phases do not add up to one controlled phase",
    )?;
    Ok(Mirror { flips, readings, error })
}

impl Polynomial {
    /// Adds the turn where the controls hold and the qubits are 1. A control on 0 is 1 − x.
    fn add(&mut self, controls: &[Control], qubits: &[Qubit], turn: Turn) {
        let mut qubits = SmallVec::from_slice(qubits);
        let Some((control, controls)) = controls.split_first() else {
            match self.0.iter().position(|(own, _)| *own == qubits) {
                Some(place) if self.0[place].1 == -turn => _ = self.0.swap_remove(place),
                Some(place) => self.0[place].1 += turn,
                None => self
                    .0
                    .extend((turn != Turn::ZERO && !qubits.is_empty()).then_some((qubits, turn))),
            }
            return;
        };
        if !control.value() {
            self.add(controls, &qubits, turn);
        }
        if let Err(place) = qubits.binary_search(&control.qubit()) {
            qubits.insert(place, control.qubit());
        }
        self.add(controls, &qubits, if control.value() { turn } else { -turn });
    }

    /// Puts t ⊕ c for the target t, which is t + c − 2·c·t.
    fn substitute(&mut self, controls: &[Control], target: Qubit) {
        let terms =
            self.0.iter().filter(|(qubits, _)| qubits.contains(&target)).cloned().collect_vec();
        for (mut qubits, turn) in terms {
            self.add(controls, &qubits, -(turn + turn));
            qubits.retain(|qubit| *qubit != target);
            self.add(controls, &qubits, turn);
        }
    }

    /// Drops the terms that only rounding has left, and returns their size.
    fn drop_rounding(&mut self) -> f64 {
        let dropped = self.0.extract_if(.., |(_, turn)| turn.is_near(Turn::ZERO));
        dropped.map(|(_, turn)| turn.angle().radians().abs()).fold(0.0, |sum, size| sum + size)
    }
}

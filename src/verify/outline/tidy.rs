//! Exact rewrites that bring a list of ops back to the shape it was meant to have.

use rustc_hash::FxHashMap;

use crate::circuit::{Gate, Qubit};
use crate::verify::op::{self, Action, Op};

/// Cancels what can be cancelled, and finds the relative Toffolis, also those that this uncovers.
pub fn tidy(ops: Vec<Op>) -> Vec<Op> {
    // Fusing comes first, since the last H of one spelling would cancel the first of the next.
    fuse(cancel(fuse(ops)))
}

/// Replaces each spelling of a relative Toffoli in H, T and CX by the op itself.
pub fn fuse(ops: Vec<Op>) -> Vec<Op> {
    let successors = Successors::of(&ops);
    let mut fused: Vec<_> = ops.iter().cloned().map(Some).collect();
    for start in (0..ops.len()).filter(|&start| ops[start].action == Action::H) {
        if fused[start].is_some()
            && let Some((places, toffoli)) = successors.spelling_at(start)
        {
            places.iter().for_each(|&place| fused[place] = None);
            fused[places[places.len() / 2]] = Some(toffoli);
        }
    }
    fused.into_iter().flatten().collect()
}

/// For each op and each of its qubits, the next op on that qubit.
struct Successors<'a> {
    ops: &'a [Op],
    next: Vec<[Option<u32>; 3]>,
}

impl<'a> Successors<'a> {
    fn of(ops: &'a [Op]) -> Self {
        let mut next = vec![[None; 3]; ops.len()];
        let mut upcoming = FxHashMap::default();
        for (place, op) in ops.iter().enumerate().rev() {
            for (slot, qubit) in op.qubits().enumerate() {
                next[place][slot] = upcoming.insert(qubit, place as u32);
            }
        }
        Self { ops, next }
    }

    fn after(&self, place: usize, qubit: Qubit) -> Option<usize> {
        let slot = self.ops[place].qubits().position(|own| own == qubit)?;
        self.next[place][slot].map(|next| next as usize)
    }

    /// The places of the spelling that starts here, and the op that it spells. Other ops may lie
    /// in between, if they let its gates gather around the middle one.
    fn spelling_at(&self, start: usize) -> Option<(Vec<usize>, Op)> {
        let target = self.ops[start].target;
        let places = std::iter::successors(Some(start), |&place| self.after(place, target));
        let places: Vec<_> = places.take(9).collect();
        let &[_, _, first_b, _, middle, _, second_b, _, _] = &places[..] else { return None };
        let (&a, &b) = (self.ops[middle].controls.first()?, self.ops[first_b].controls.first()?);

        let mut spelling = vec![];
        for gate in Gate::relative_toffoli_spelling(a, b, target) {
            op::spell(&gate, &mut spelling);
        }
        let is_spelt = places.iter().map(|&place| &self.ops[place]).eq(&spelling);
        (is_spelt && self.after(first_b, b) == Some(second_b))
            .then(|| (places, Op::new(Action::RelativeFlip, &[a, b], target)))
    }
}

/// Merges each op with the one before it on its qubits, if that takes no rounding.
pub fn cancel(ops: Vec<Op>) -> Vec<Op> {
    let mut kept: Vec<Option<Op>> = vec![];
    let mut histories: FxHashMap<Qubit, Vec<usize>> = FxHashMap::default();
    for op in ops {
        let last = |qubit| histories.get(&qubit)?.last().copied();
        let place =
            last(op.target).filter(|&place| op.qubits().all(|own| last(own) == Some(place)));
        match place.and_then(|place| Some((place, product(kept[place].as_ref()?, &op)?))) {
            Some((place, product)) => {
                if product.is_none() {
                    op.qubits().for_each(|qubit| _ = histories.entry(qubit).or_default().pop());
                }
                kept[place] = product;
            }
            None => {
                op.qubits().for_each(|qubit| histories.entry(qubit).or_default().push(kept.len()));
                kept.push(Some(op));
            }
        }
    }
    kept.into_iter().flatten().collect()
}

/// The one op, or none, that does what the two do, if there is an obvious one.
fn product(first: &Op, second: &Op) -> Option<Option<Op>> {
    if !first.qubits().eq(second.qubits()) {
        return None;
    }
    let action = match (first.action, second.action) {
        (Action::Phase(a), Action::Phase(b)) => Action::Phase(a.exact_sum(b)?),
        (Action::Ry(a), Action::Ry(b)) => Action::Ry(a.exact_sum(b)?),
        (a, b) => return (a == b).then_some(None),
    };
    Some(Some(Op::new(action, &first.controls, first.target)).filter(|op| !op.is_idle()))
}

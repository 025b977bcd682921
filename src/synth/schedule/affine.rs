//! XORs of wires, which are read without being copied.

use smallvec::SmallVec;

use crate::synth::script::{Script, Step, Wire};

/// The XOR of a constant and some distinct wires.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    pub constant: bool,
    pub wires: SmallVec<[Wire; 4]>,
}

impl Affine {
    pub fn of(wire: Wire) -> Self {
        Self { constant: false, wires: [wire].into_iter().collect() }
    }

    pub fn add(&mut self, other: &Self) {
        self.constant ^= other.constant;
        for &wire in &other.wires {
            match self.wires.iter().position(|&own| own == wire) {
                Some(place) => drop(self.wires.remove(place)),
                None => self.wires.push(wire),
            }
        }
    }

    /// XORs all of it onto `target`, except for `target` itself.
    pub fn add_onto(&self, script: &mut Script, target: Wire) {
        self.wires.iter().filter(|&&wire| wire != target).for_each(|&wire| script.cx(wire, target));
        if self.constant {
            script.not(target);
        }
    }

    /// A new wire that holds it.
    pub fn copy(&self, script: &mut Script) -> Wire {
        let wire = script.take();
        self.add_onto(script, wire);
        wire
    }
}

/// XORs a product onto `target`. Each factor is formed on one of its own wires for the length of the
/// Toffoli: the first by `rank`.
pub fn add_product<Rank: Ord>(
    script: &mut Script,
    [a, b]: &[Affine; 2],
    target: Wire,
    rank: impl Fn(&Wire) -> Rank,
) {
    let is_within = |a: &Affine, b: &Affine| a.wires.iter().all(|wire| b.wires.contains(wire));
    let (a, b) = if is_within(a, b) { (b, a) } else { (a, b) };
    // The wire for `a` is one that `b` does not read, and it is formed first.
    let own = a.wires.iter().copied().filter(|wire| !b.wires.contains(wire)).min_by_key(&rank);
    match (own, b.wires.iter().copied().min_by_key(&rank)) {
        (Some(on_a), Some(on_b)) => {
            let start = script.steps.len();
            a.add_onto(script, on_a);
            b.add_onto(script, on_b);
            let formed = start..script.steps.len();
            script.push(Step::Toffoli(on_a, on_b, target));
            script.uncompute(formed);
        }
        (_, None) if b.constant => a.add_onto(script, target),
        (None, Some(_)) if a.constant == b.constant => a.add_onto(script, target),
        // A factor is 0, or each is the negation of the other.
        (_, None) | (None, Some(_)) => {}
    }
}

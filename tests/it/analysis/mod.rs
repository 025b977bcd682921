mod leaves;
mod lift;

use qcage::analysis::ops::{Matrix, Op, column};
use qcage::circuit::{Angle, Gate, Qubit};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

fn lower<'a>(gates: impl IntoIterator<Item = &'a Gate>) -> Vec<Op> {
    let mut ops = Vec::new();
    gates.into_iter().for_each(|gate| Op::lower(gate, &mut ops));
    ops
}

fn three_of(width: usize, random: &mut ChaCha8Rng) -> [Qubit; 3] {
    rand::seq::index::sample_array(random, width).unwrap().map(Qubit::new)
}

/// Half of these are eighths of a turn, which make gates cancel and commute.
fn angle(random: &mut ChaCha8Rng) -> Angle {
    match random.random_bool(0.5) {
        true => Angle::pi(random.random_range(-8..=8), 4),
        false => Angle::Radians(random.random_range(-7.0..7.0)),
    }
}

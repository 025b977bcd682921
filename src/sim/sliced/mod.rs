//! Runs flips and phases on thousands of basis states at once, with one bit plane for each qubit.

mod compile;
mod tile;

pub use self::tile::Tile;
use crate::analysis::ops::Turn;
pub use crate::analysis::plane::{LANES, Plane, WORDS};
use crate::circuit::Qubit;
use crate::index::index_type;

index_type! {
    /// A plane of a [`Tile`].
    PlaneId
}

/// Flips and phases, compiled to Toffolis on planes.
///
/// The first planes start as the `wires`, plane [`Stretch::ones`] as ones, and the rest as zeros.
/// Gates that provably only restore a wire are left out, so afterwards only the planes that are
/// named in `changed` and `dials` mean anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub wires: Vec<Qubit>,
    pub plane_count: usize,
    pub code: Vec<Toffoli>,
    /// The wires that may end with another value, and the planes that then hold it.
    pub changed: Vec<(Qubit, PlaneId)>,
    /// The other wires that end negated.
    pub negated: Vec<Qubit>,
    /// A state's phase is the sum of the turns whose planes end with its bit set.
    pub dials: Vec<(PlaneId, Turn)>,
}

/// `target ^= controls[0] & controls[1]`. One shape for every gate keeps branches out of the loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Toffoli {
    pub controls: [Operand; 2],
    pub target: PlaneId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub plane: PlaneId,
    /// All ones for a negated control, and otherwise zero.
    pub negation: u32,
}

impl Stretch {
    pub fn ones(&self) -> PlaneId {
        PlaneId::new(self.wires.len())
    }

    /// Roughly the seconds that one core takes for each basis state.
    pub fn seconds_per_state(&self) -> f64 {
        4e-12 * (self.code.len() + self.plane_count) as f64
    }
}

//! The evaluator of reversible logic. It runs flips and phases on thousands of basis states at once,
//! with one bit plane for each qubit.
//!
//! A [`Program`] is flips, compiled to Toffolis on planes. A [`Stretch`] is a program that also adds
//! up phases, and a [`Tile`] holds the planes that it runs on. The proof kernel uses none of these,
//! so that one bug cannot fool both a proof and a simulation.

mod plane;
mod program;
mod stretch;
mod tile;

pub use self::plane::{LANES, Plane, WORDS};
pub use self::program::{Operand, PlaneId, Program, Toffoli};
pub use self::stretch::Stretch;
pub use self::tile::Tile;

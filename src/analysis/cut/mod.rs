//! Guesses where the parts of an amplitude amplification begin and end.
//!
//! `outline` cuts gates that stand as their author wrote them. `layers` sorts lifted ops, in
//! whatever order a transpiler has left them, and `borders` gives back to each layer what the
//! transpiler has merged across its borders. Each only regroups a circuit, so its user has to check
//! that the parts do what their names say.

mod borders;
mod layers;
mod outline;

pub use self::borders::{Borders, Residue, Trimmed};
pub use self::layers::{align, canonical_order, layers, registers_of};
pub use self::outline::{Abridged, Cut, Loop};

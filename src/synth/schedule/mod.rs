//! From a network to a script: what to compute, keep and uncompute, within a budget of qubits.
//!
//! The [`signal_writer`] puts signals on wires, for both encodings. An [`oracle`] first has to look up
//! their leaves: for one check at a time ([`local`]), or for many in a [`sweep`]. A tree's leaves
//! are wires already. Either way the script only states its requirements. The [`conjunction`] joins
//! them, and [`budget`] finds the script with the fewest gates that then fits. Where T gates or depth
//! count, the script is rewritten to keep its [`ands`].

mod affine;
mod ands;
mod budget;
mod check;
mod conjunction;
mod garbage;
mod liveness;
mod local;
mod oracle;
mod partial_sum;
mod signal_writer;
mod sweep;
mod total;

pub use budget::{AncillaBudget, FittedSearch, Scripts, fit, least_width, zero_test};
pub use check::Check;
pub use conjunction::Conjunction;
pub use local::price_alone;
pub use oracle::{Checks, OracleScripts};
pub use partial_sum::PartialSum;
pub use signal_writer::{SignalWriter, UndoPoint, WriteOptions};
pub use sweep::price_swept;
pub use total::RunningTotal;

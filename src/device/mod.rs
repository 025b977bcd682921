//! Fits a search to a processor, and forecasts how it will do there.
//!
//! ```text
//! search ─────────────────── logic ──┬─ route ─ fitted ─ (Qiskit's gates) ─ forecast
//! device ─ coupling graph ─ region ──┘
//! ```
//!
//! Routings are compared by the faults that they can expect, which do not depend on the answer.

mod calibration;
mod coupling_graph;
mod fitted;
pub mod forecast;
mod logic;
mod native;
mod region;
mod route;
mod selection;
mod site;

pub use calibration::{
    Coupler, Decay, Device, GateCalibration, PhysicalQubit, QubitCalibration, Readout,
};
pub use fitted::Fitted;
pub use selection::{fit, is_routable};

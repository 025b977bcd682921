//! What the two outer faces share: the options of each command beyond the pipeline's own, and the
//! work of those that join the pipeline to a picture.

mod annotations;
mod branch;
mod comparison;
mod compile;
mod draw;
mod estimate;
mod explain;
pub mod figures;
mod generate;
pub mod objective;
pub mod odds;
pub mod outcomes;
mod simulate;
mod solve;
mod verify;

pub use comparison::comparison_table;
pub use compile::CompileRequest;
pub use draw::{DrawRequest, refuse_other_formats};
pub use estimate::EstimateRequest;
pub use explain::{ExplainRequest, in_words};
pub use generate::{ConvertRequest, GenerateRequest};
pub use simulate::SimulateRequest;
pub use solve::SolveRequest;
pub use verify::VerifyRequest;

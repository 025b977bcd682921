//! What the two outer faces share: the options of each command beyond the pipeline's own, and the
//! work of those that join the pipeline to a picture.

mod compile;
mod draw;
mod generate;
pub mod outcomes;
mod simulate;
mod verify;

pub use compile::CompileRequest;
pub use draw::{DrawRequest, refuse_other_formats};
pub use generate::{ConvertRequest, GenerateRequest};
pub use simulate::SimulateRequest;
pub use verify::VerifyRequest;

//! What both outer faces can be asked, beyond the options of the pipeline's own functions.

mod compile;
mod simulate;

pub use compile::CompileRequest;
pub use simulate::SimulateRequest;

//! Joins the stages. These few functions are the library's public face, and the command line and
//! the Python package are thin layers over them.

mod amplitudes;
mod bound;
mod choice;
mod comparison;
mod compile;
mod compile_options;
mod counts;
mod decode;
mod estimate;
mod explain;
#[doc(hidden)]
pub mod hardware;
mod header;
mod listing;
mod proved;
mod sampling;
mod simulate;
mod solution_count;
mod solve;
mod subject;
mod verify;

pub use crate::circuit::resources::RotationCost;
pub(crate) use amplitudes::Amplitudes;
pub use bound::{Bound, BoundBasis};
pub(crate) use comparison::estimate_with_cheaper;
pub use comparison::{Comparison, ComparisonRow, SearchMethod, compare};
pub use compile::{Compiled, compile};
pub use compile_options::CompileOptions;
pub use counts::Counts;
pub(crate) use decode::best_solution;
pub use decode::{DecodeOptions, Decoded, Outcome, decode, decode_file};
pub use estimate::{Estimate, estimate};
pub use explain::{
    BoardTrial, Branch, BranchEnd, BranchStep, ExplainedCheck, Explanation, PhaseMatching, explain,
};
pub(crate) use explain::{CheckKind, Subtree, SubtreeEnd, TreeOutline};
pub(crate) use listing::each_solution;
pub(crate) use sampling::Sampling;
pub use simulate::{Simulated, simulate};
pub use solve::{
    Backend, Improved, Method, Round, Skipped, SolveOptions, Solved, solve, solve_with,
};
pub(crate) use solve::{any_solution, certainty, reasons};
pub use verify::{BestIterations, Finding, Verification, VerifyOptions, verify, verify_with};

/// A count of iterations is written as gates that nest once for each of its bits, so it has to stay
/// within [`MAX_NESTING`](crate::qasm::MAX_NESTING).
const MAX_ITERATION_BITS: u64 = 4000;

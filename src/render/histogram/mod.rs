//! Measured outcomes as bars, labelled with their boards. A histogram displays as text.

mod bars;
mod labels;
mod text;

pub(super) use bars::one_line;
pub use bars::{Histogram, Outcome};

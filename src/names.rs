//! What users call each value of an option, on the command line and in Python alike.

use crate::{Backend, Encoding, Letters, Level, Method, Simulator, Toffoli};

pub type Names<T, const N: usize> = [(&'static str, T); N];

pub const BACKENDS: Names<Backend, 2> =
    [("quantum", Backend::Quantum), ("native", Backend::Native)];
pub const ENCODINGS: Names<Encoding, 2> =
    [("choices", Encoding::Choices), ("cells", Encoding::Cells)];
pub const LETTERS: Names<Letters, 2> = [("rows", Letters::Rows), ("columns", Letters::Columns)];
pub const LEVELS: Names<Level, 2> = [("0", Level::Textbook), ("1", Level::Optimised)];
pub const METHODS: Names<Method, 3> =
    [("gates", Method::Gates), ("folded", Method::Folded), ("proof", Method::Proof)];
pub const SIMULATORS: Names<Simulator, 2> =
    [("gates", Simulator::Gates), ("folded", Simulator::Folded)];
pub const TOFFOLIS: Names<Toffoli, 2> =
    [("relative", Toffoli::Relative), ("exact", Toffoli::Exact)];

//! Lowers a model to a Grover search.

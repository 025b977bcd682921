//! Proves a circuit against a model and a layout.

//! Runs a circuit.

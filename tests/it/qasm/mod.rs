//! Tests of `qasm`.

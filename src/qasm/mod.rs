//! Circuits to OpenQASM 2 and back.

//! Every integration test, in one binary so that the library is linked once.

mod analysis;
mod architecture;
mod cli;
mod device;
mod formulas;
mod native;
mod qasm;
mod released;
mod render;
mod sim;
mod start_probability;
mod syntax;
mod synth;
mod verify;

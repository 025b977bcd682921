//! A circuit, and the precision at which to price its rotations.

use clap::Args;

use crate::{CompileOptions, Estimate, Puzzle, Result, Watch, estimate};

#[derive(Args)]
pub struct EstimateRequest {
    /// The error that all the rotations may add up to, once they are spelt in T gates
    #[arg(long, value_name = "ERROR", value_parser = fraction, default_value_t = Estimate::PRECISION)]
    precision: f64,
    #[command(flatten)]
    pub circuit: CompileOptions,
}

impl EstimateRequest {
    pub fn estimate(&self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Estimate> {
        let mut estimate = estimate(puzzle, &self.circuit, watch)?;
        estimate.precision = self.precision;
        Ok(estimate)
    }
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| 0.0 < *number && *number < 1.0);
    number.ok_or("this needs a number between 0 and 1, such as 1e-3")
}

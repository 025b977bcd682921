//! A circuit, and the precision at which to price its rotations.

use clap::Args;

use crate::pipeline::estimate_with_cheaper;
use crate::{Comparison, CompileOptions, Estimate, Puzzle, Result, Watch, compare, estimate};

#[derive(Args)]
pub struct EstimateRequest {
    /// Set every encoding side by side, with what classical searches take
    #[arg(long)]
    pub compare: bool,
    /// The error that all the rotations may add up to, once they are spelt in T gates
    #[arg(long, value_name = "ERROR", value_parser = fraction, default_value_t = Estimate::PRECISION)]
    precision: f64,
    #[command(flatten)]
    pub circuit: CompileOptions,
}

impl EstimateRequest {
    pub fn estimate(&self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Estimate> {
        Ok(Estimate { precision: self.precision, ..estimate(puzzle, &self.circuit, watch)? })
    }

    /// The estimate, and that of a much cheaper encoding if one is quickly found.
    pub fn with_cheaper(
        &self,
        puzzle: &Puzzle,
        watch: &dyn Watch,
    ) -> Result<(Estimate, Option<Estimate>)> {
        let (own, cheaper) = estimate_with_cheaper(puzzle, &self.circuit, watch)?;
        Ok((Estimate { precision: self.precision, ..own }, cheaper))
    }

    pub fn comparison(&self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Comparison> {
        let mut comparison = compare(puzzle, &self.circuit, watch)?;
        for estimate in comparison.rows.iter_mut().filter_map(|row| row.estimate.as_mut()) {
            estimate.precision = self.precision;
        }
        Ok(comparison)
    }
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| 0.0 < *number && *number < 1.0);
    number.ok_or("this needs a number between 0 and 1, such as 1e-3")
}

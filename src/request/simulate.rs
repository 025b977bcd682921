//! Counts, exact probabilities, or both.

use clap::Args;

use crate::pipeline::Sampling;
use crate::{SimulateOptions, Simulator};

const DEFAULT_TOP: usize = 4096;

#[derive(Args)]
pub struct SimulateRequest {
    /// Give exact probabilities in place of sampled counts
    #[arg(long)]
    probabilities: bool,
    /// Give the probabilities of the N likeliest outcomes [default: 4096]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Apply every gate, or fold a Grover search [default: folded where it applies]
    #[arg(long)]
    method: Option<Simulator>,
    #[command(flatten)]
    sampling: Sampling,
}

impl SimulateRequest {
    pub fn options(&self) -> SimulateOptions {
        let top = self.top.or(self.probabilities.then_some(DEFAULT_TOP));
        let mut options = SimulateOptions { method: self.method, top, ..self.sampling.options() };
        if top.is_some() && self.sampling.shots.is_none() {
            options.shots = 0;
        }
        options
    }
}

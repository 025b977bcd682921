//! The flags that steer the simulator.

use std::num::{NonZeroU64, NonZeroUsize};

use clap::Args;

use crate::SimulateOptions;

const HEADING: &str = "Simulation options";

#[derive(Args)]
pub struct SimulationFlags {
    /// How many measurements to sample [default: 1024]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub shots: Option<NonZeroU64>,
    /// The same seed gives the same counts, at any number of threads [default: random]
    #[arg(long, help_heading = HEADING)]
    seed: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    threads: Option<NonZeroUsize>,
    /// Stop rather than use more memory than this, such as 512M or 8G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = HEADING)]
    max_memory: Option<usize>,
}

impl SimulationFlags {
    pub fn options(&self) -> SimulateOptions {
        let default = SimulateOptions::default();
        SimulateOptions {
            shots: self.shots.map_or(default.shots, NonZeroU64::get),
            seed: self.seed.unwrap_or_else(rand::random),
            threads: self.threads,
            max_memory: self.max_memory.unwrap_or(default.max_memory),
            ..default
        }
    }
}

/// A number of bytes, or of K, M, G or T, which are powers of 1024 however they are spelt.
fn bytes(text: &str) -> Result<usize, &'static str> {
    let refusal = "this needs a size such as 512M or 8G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|it| *it == prefix).ok_or(refusal)?;
    let number = number.trim().parse::<f64>().ok().filter(|number| *number > 0.0).ok_or(refusal)?;
    Ok((number * 1024_f64.powi(power as i32)) as usize)
}

#[cfg(test)]
mod tests {
    use super::bytes;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        let sizes = ["4096", "512M", "1.5GiB", "2 gb", "64kB"].map(bytes);
        assert_eq!(sizes, [4096, 512 << 20, 3 << 29, 2 << 30, 64 << 10].map(Ok));
        assert!(["", "G", "0", "-1G", "2X", "inf", "1e9"].iter().all(|it| bytes(it).is_err()));
    }
}

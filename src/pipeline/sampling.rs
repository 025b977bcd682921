//! The simulator's options, as users give them.

use std::num::{NonZeroU64, NonZeroUsize};

use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::SimulateOptions;

#[derive(Args)]
#[command(next_help_heading = "Simulation options")]
pub struct Sampling {
    /// How many measurements to sample [default: 1024]
    #[arg(long, value_name = "N")]
    pub shots: Option<NonZeroU64>,
    /// The same seed gives the same counts, at any number of threads [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Stop rather than use more memory than this, such as 512M or 8G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_memory: Option<usize>,
}

impl Sampling {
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

/// These let other options hold a [`SimulateOptions`], whose remaining fields users cannot set.
impl Args for SimulateOptions {
    fn augment_args(command: Command) -> Command {
        Sampling::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Sampling::augment_args_for_update(command)
    }
}

impl FromArgMatches for SimulateOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Sampling::from_arg_matches(matches)?.options())
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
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

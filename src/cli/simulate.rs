//! `qcage simulate`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::one_of;
use super::console::Console;
use super::figures::counted;
use super::files;
use super::progress::Progress;
use super::simulation_flags::SimulationFlags;
use crate::{Method, Result, SimulateOptions, Simulated, Simulator, names, simulate};

const EXAMPLES: &str = "\
Examples:
  qcage simulate my.qasm --shots 100 --seed 1
  qcage simulate my.qasm --probabilities --top 5
  qcage simulate my.qasm --json | qcage decode my.qasm -";

const DEFAULT_TOP: usize = 4096;

/// Run any OpenQASM 2 file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Simulate {
    /// An OpenQASM 2 file, or `-` for standard input
    #[arg(value_name = "FILE.qasm")]
    file: PathBuf,
    /// Give exact probabilities in place of sampled counts
    #[arg(long)]
    probabilities: bool,
    /// Give the probabilities of the N likeliest outcomes [default: 4096]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Apply every gate, or fold a Grover search [default: folded where it applies]
    #[arg(long)]
    #[arg(value_parser = one_of(names::SIMULATORS))]
    method: Option<Simulator>,
    /// Report in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    simulation: SimulationFlags,
}

impl Simulate {
    pub fn run(self, console: &Console) -> Result<()> {
        let top = self.top.or(self.probabilities.then_some(DEFAULT_TOP));
        let mut options = SimulateOptions { method: self.method, top, ..self.simulation.options() };
        if top.is_some() && self.simulation.shots.is_none() {
            options.shots = 0;
        }
        let (file, folder) = (files::read_qasm(&self.file)?, files::folder_of(&self.file));
        let run = simulate(&file, Some(&folder), &options, &Progress::start())?;
        if run.measured_all {
            console.remark("The file measures nothing, so every qubit was measured at its end.");
        }
        if self.json {
            return console.json(&run);
        }
        console.print_each(lines(&run))?;
        let method = describe(run.method);
        console.remark(format_args!("{}. {method}", counted(run.qubits, "qubit")));
        Ok(())
    }
}

fn lines(run: &Simulated) -> impl Iterator<Item = String> {
    let counts = run.counts.iter().flat_map(|counts| counts.iter());
    let exact = run.probabilities.iter().flatten().map(|(key, chance)| (key.as_str(), *chance));
    let has_remainder = run.probabilities.is_some() && run.remainder > 0.0;
    let exact = exact.chain(has_remainder.then_some(("remainder", run.remainder)));
    let exact = exact.map(|(key, chance)| match chance {
        1e-3.. => format!("{key}  {chance:.9}"),
        _ => format!("{key}  {chance:.6e}"),
    });
    counts.map(|(key, count)| format!("{key}  {count}")).chain(exact)
}

/// What a method really does, so that none is taken for another.
pub fn describe(method: Method) -> &'static str {
    match method {
        Method::Gates => "Method gates: every gate was simulated.",
        Method::Folded => {
            "Method folded: the oracle was simulated once on every candidate, and the iterations \
             in closed form."
        }
        Method::Proof => {
            "Method proof: the circuit was not simulated. Its gates are proved to search for \
             exactly the\nsolutions, and the probability follows from that. The board came from \
             the native solver."
        }
    }
}

//! `qcage simulate`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::figures::counted;
use super::files;
use super::progress::Progress;
use crate::request::SimulateRequest;
use crate::{Method, Result, Simulated, simulate};

const EXAMPLES: &str = "\
Examples:
  qcage simulate my.qasm --shots 100 --seed 1
  qcage simulate my.qasm --probabilities --top 5
  qcage simulate my.qasm --json | qcage decode my.qasm -";

/// Run an OpenQASM 2 or 3 file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Simulate {
    /// An OpenQASM file, or `-` for standard input
    #[arg(value_name = "FILE.qasm")]
    file: PathBuf,
    /// Report in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    request: SimulateRequest,
}

impl Simulate {
    pub fn run(self, console: &Console) -> Result<()> {
        let (file, folder) = (files::read_qasm(&self.file)?, files::folder_of(&self.file));
        let run = simulate(&file, Some(&folder), &self.request.options(), &Progress::start())?;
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
             exactly the\nsolutions. The board came from the native solver."
        }
    }
}

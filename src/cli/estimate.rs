//! `qcage estimate`.

use clap::Args;
use itertools::Itertools;
use num_traits::ToPrimitive;

use super::arguments::PuzzleFile;
use super::console::Console;
use super::figures::{counted, probability, whole};
use super::progress::Progress;
use crate::options::name_of;

use crate::{CompileOptions, Cost, Encoding, Result, compile};

const EXAMPLES: &str = "\
Examples:
  qcage estimate my.puzzle
  qcage estimate my.puzzle --encoding cells --part oracle --json";

/// Today's hardware is taken to be IBM's Heron, as Qiskit's `FakeKingston` describes it: this wide,
/// and with about this many two-qubit gates to an error.
const HARDWARE_QUBITS: usize = 156;
const GATES_PER_ERROR: u32 = 500;

/// Report what a puzzle's circuit costs, stage by stage
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Estimate {
    #[command(flatten)]
    puzzle: PuzzleFile,
    /// Report in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    circuit: CompileOptions,
}

impl Estimate {
    pub fn run(self, console: &Console) -> Result<()> {
        let compiled = compile(&self.puzzle.read()?, &self.circuit, &Progress::start())?;
        let estimate = compiled.estimate();
        if self.json {
            return console.json(&estimate);
        }
        console.print([facts(&estimate), costs(&estimate), outlook(&estimate)].join("\n"))
    }
}

/// The main figures, as a phrase.
pub fn size(estimate: &crate::Estimate) -> String {
    let qubits = counted(estimate.qubits, "qubit");
    match estimate.iterations.as_ref().zip(estimate.iteration.as_ref()) {
        None => format!("{qubits}, {} CX", whole(estimate.total.cx.clone())),
        Some((iterations, _)) if estimate.encoding == Encoding::Tree => format!(
            "a tree on {qubits}, {}, {} CX in all",
            counted(iterations.clone(), "iteration"),
            whole(estimate.total.cx.clone()),
        ),
        Some((iterations, each)) => format!(
            "{qubits}, {} of {} CX, over {}",
            counted(iterations.clone(), "iteration"),
            whole(each.cx.clone()),
            counted(estimate.search_space.clone(), "candidate"),
        ),
    }
}

/// A remark for a circuit whose starting state holds nothing but solutions.
pub fn needless_search(estimate: &crate::Estimate) -> Option<&'static str> {
    let remark = "No search is needed: the preparation alone always gives a solution.";
    (estimate.start_probability == Some(1.0)).then_some(remark)
}

fn facts(estimate: &crate::Estimate) -> String {
    let crate::Estimate { qubits, search_qubits, .. } = *estimate;
    let width = format!("{qubits} ({search_qubits} search, {} ancilla)", qubits - search_qubits);
    let facts = [
        ("encoding", Some(name_of(&estimate.encoding))),
        ("qubits", Some(width)),
        ("candidates", Some(whole(estimate.search_space.clone()))),
        ("solutions", Some(estimate.solution_count.clone().map_or("not counted".into(), whole))),
        ("start probability", estimate.start_probability.map(probability)),
        ("iterations", estimate.iterations.clone().map(whole)),
        ("success probability", estimate.success_probability.map(probability)),
    ];
    let facts =
        facts.into_iter().filter_map(|(name, value)| Some(format!("{name:21}{}\n", value?)));
    facts.chain(needless_search(estimate).map(|remark| format!("{remark}\n"))).collect()
}

fn costs(estimate: &crate::Estimate) -> String {
    let row = |name: String, Cost { cx, t, rotations, depth, .. }: &Cost| {
        let [cx, t, rotations, depth] = [cx, t, rotations, depth].map(|it| whole(it.clone()));
        [name, cx, t, rotations, depth]
    };
    let sums = [
        ("one oracle call", Some(&estimate.oracle)),
        ("one iteration", estimate.iteration.as_ref()),
        ("whole circuit", Some(&estimate.total)),
    ];
    let heading = vec![["stage", "CX", "T", "rotations", "depth"].map(String::from)];
    let stages = estimate.stages.iter().map(|(stage, cost)| row(stage.to_string(), cost));
    let sums = sums.into_iter().filter_map(|(name, cost)| Some(row(name.into(), cost?)));
    table(&[heading, stages.collect(), sums.collect()])
}

/// Names to the left and figures to the right, with a rule between the sections.
fn table<const N: usize>(sections: &[Vec<[String; N]>]) -> String {
    let width =
        |column: usize| sections.iter().flatten().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let figures = row.iter().zip(widths).skip(1).map(|(it, width)| format!("   {it:>width$}"));
        format!("{:width$}{}\n", row[0], figures.format(""), width = widths[0])
    };
    let rule = "─".repeat(widths.iter().sum::<usize>() + 3 * (N - 1)) + "\n";
    sections
        .iter()
        .filter(|rows| !rows.is_empty())
        .map(|rows| rows.iter().map(line).join(""))
        .join(&rule)
}

/// Routing and all other noise are left out, so this can only flatter a circuit.
fn outlook(estimate: &crate::Estimate) -> String {
    let errors = &estimate.total.cx / GATES_PER_ERROR;
    let premise = format!("At one error in {GATES_PER_ERROR} CX, and before routing");
    let gates = estimate.total.cx.to_f64().unwrap_or(f64::INFINITY);
    let clean_share = (-gates / f64::from(GATES_PER_ERROR)).exp();
    let verdict = match clean_share {
        0.5.. => "Within reach of today's hardware",
        0.01.. => "At the edge of today's hardware",
        _ => "Far beyond today's hardware",
    };
    let noise = match clean_share {
        0.01.. => format!("{premise}, {:.0}% of runs are free of errors.", 100.0 * clean_share),
        _ => format!("{premise}, a run meets about {}.", counted(errors, "error")),
    };
    if estimate.qubits <= HARDWARE_QUBITS {
        return format!("{verdict}.\n{noise}");
    }
    format!("Far beyond today's hardware, which has about {HARDWARE_QUBITS} qubits.\n{noise}")
}

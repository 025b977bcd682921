//! `qcage estimate`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use num_traits::ToPrimitive;
use serde::Serialize;
use serde_json::json;

use super::console::Console;
use super::figures::{counted, table, whole};
use super::progress::Progress;
use super::{Exit, arguments, files, spreadsheet};
use crate::options::name_of;
use crate::request::{EstimateRequest, comparison_table, objective, odds};
use crate::{
    Comparison, Cost, Encoding, Puzzle, ReadOptions, Result, RotationCost,
    StartProbabilityBasis as Basis, Watch,
};

const EXAMPLES: &str = "\
Examples:
  qcage estimate my.puzzle
  qcage estimate my.puzzle --compare                   Every encoding, and classical searches
  qcage estimate my.puzzle --encoding cells --part oracle --json
  qcage estimate my.puzzle 3:a_a3_a_,a3m6m3s1 --csv    A row for each puzzle";

/// Today's hardware is taken to be IBM's Heron, as Qiskit's `FakeKingston` describes it: this wide,
/// and with about this many two-qubit gates to an error.
const HARDWARE_QUBITS: usize = 156;
const GATES_PER_ERROR: u32 = 500;

/// Below this share of runs without an error, a circuit is beyond that hardware.
const LEAST_CLEAN_SHARE: f64 = 0.01;

const COSTS: [&str; 6] = ["CX", "Toffoli", "T", "T depth", "rotations", "depth"];

/// Report what a puzzle's circuit costs, stage by stage
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Estimate {
    /// Puzzle files, `-` for standard input, or game IDs
    #[arg(value_name = "PUZZLE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadOptions,
    /// Report in JSON, a line for each puzzle
    #[arg(long)]
    json: bool,
    /// Report in CSV, a row for each puzzle
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    request: EstimateRequest,
}

/// A report for each puzzle that gave one.
type Reports<'a, Report> = Vec<(&'a Path, Report)>;

impl Estimate {
    pub fn run(self, console: &Console) -> Result<Exit> {
        if let Some((first, second)) =
            self.paths.iter().filter(|it| files::is_standard_stream(it)).next_tuple()
        {
            files::share_no_input(first, second)?;
        }
        if self.request.compare {
            return self.compare(console);
        }
        if let ([path], false) = (&self.paths[..], self.json || self.csv) {
            let puzzle = arguments::read_puzzle(path, &self.reading)?;
            let (estimate, cheaper) = self.request.with_cheaper(&puzzle, &Progress::start())?;
            console.print(in_full(&estimate, cheaper.as_ref()))?;
            return Ok(Exit::Done);
        }
        let (estimates, exit) = self.reports(console, EstimateRequest::estimate)?;
        if self.csv {
            console.document(None, &spreadsheet::csv(&estimates, &self.request.circuit))?;
        } else if self.json {
            self.print_json(console, &estimates)?;
        } else {
            console.print(a_row_each(&estimates))?;
        }
        Ok(exit)
    }

    fn compare(&self, console: &Console) -> Result<Exit> {
        let (comparisons, exit) = self.reports(console, EstimateRequest::comparison)?;
        let text = |(path, comparison): &(&Path, Comparison)| {
            let title = (self.paths.len() > 1).then(|| format!("{}\n\n", files::name(path)));
            let left_out = comparison.left_out.iter();
            let left_out =
                left_out.map(|(of, error)| format!("No row for {}: {error}\n", name_of(of)));
            title.into_iter().chain([comparison_table(comparison)]).chain(left_out).join("")
        };
        if self.csv {
            console.document(None, &spreadsheet::comparisons(&comparisons))?;
        } else if self.json {
            self.print_json(console, &comparisons)?;
        } else {
            console.print(comparisons.iter().map(text).join("\n"))?;
        }
        Ok(exit)
    }

    /// One puzzle's failure does not cost the others their figures. The first sets the exit code.
    fn reports<Report>(
        &self,
        console: &Console,
        work: fn(&EstimateRequest, &Puzzle, &dyn Watch) -> Result<Report>,
    ) -> Result<(Reports<'_, Report>, Exit)> {
        let (mut reports, mut failure) = (vec![], None);
        for path in &self.paths {
            let puzzle = arguments::read_puzzle(path, &self.reading);
            match puzzle.and_then(|puzzle| work(&self.request, &puzzle, &Progress::start())) {
                Ok(report) => reports.push((path.as_path(), report)),
                Err(error) if self.paths.len() == 1 => return Err(error),
                Err(error) => {
                    console.remark(format_args!("{} is left out:", files::name(path)));
                    console.error(&error);
                    failure.get_or_insert(Exit::from(&error));
                }
            }
        }
        Ok((reports, failure.unwrap_or(Exit::Done)))
    }

    fn print_json(&self, console: &Console, reports: &[(&Path, impl Serialize)]) -> Result<()> {
        reports.iter().try_for_each(|(path, report)| {
            if self.paths.len() == 1 {
                return console.json(report);
            }
            let mut report = json!(report);
            report["puzzle"] = path.to_string_lossy().into();
            console.json(&report)
        })
    }
}

fn in_full(estimate: &crate::Estimate, cheaper: Option<&crate::Estimate>) -> String {
    let verdict = if estimate.has_total() { on_hardware(estimate) } else { no_total(estimate) };
    let cheaper = cheaper.map(|other| {
        format!(
            "`--encoding {}` takes only {} CX, on {}. `--compare` shows every encoding.\n",
            name_of(&other.encoding),
            whole(other.total.cx.clone()),
            counted(other.qubits, "qubit"),
        )
    });
    [facts(estimate), costs(estimate)].into_iter().chain(cheaper).chain([verdict]).join("\n")
}

fn a_row_each(estimates: &[(&Path, crate::Estimate)]) -> String {
    let row = |(path, estimate): &(&Path, crate::Estimate)| {
        let names = [files::name(path), name_of(&estimate.encoding)];
        let basis = estimate.start_probability_basis.as_ref().map(name_of);
        let iterations = estimate.iterations.clone().map(whole);
        let costs = figures(&estimate.total).into_iter().chain([whole(estimate.t_total())]);
        let costs = costs.map(|cost| estimate.has_total().then_some(cost));
        let cells = [basis, Some(whole(estimate.qubits)), iterations].into_iter().chain(costs);
        names.into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
    };
    let heading = ["puzzle", "encoding", "basis", "qubits", "iterations"].into_iter().chain(COSTS);
    let heading = heading.chain(["T with rotations"]);
    table(3, &[vec![heading.map(String::from).collect()], estimates.iter().map(row).collect()])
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
    odds::is_certain(estimate).then_some(remark)
}

/// A remark for a search that is scheduled for only some of its solutions.
pub fn bounded_search(estimate: &crate::Estimate) -> Option<&'static str> {
    let remark = "The iterations are an upper bound, set by the solutions that were found. If there \
                  are more,\nthe search overshoots, so its success probability is not known.";
    let is_bound = estimate.start_probability_basis == Some(Basis::Bound);
    (is_bound && estimate.has_total()).then_some(remark)
}

fn no_total(estimate: &crate::Estimate) -> String {
    let cause = match estimate.solutions_seen > 0u32.into() {
        true => "The iterations are too many to work out",
        false => "No solution was found, and none was ruled out",
    };
    format!("{cause}, so there is no total.\n`--start-probability` or `--iterations` gives one.")
}

fn facts(estimate: &crate::Estimate) -> String {
    let crate::Estimate { qubits, search_qubits, .. } = *estimate;
    let width = format!("{qubits} ({search_qubits} search, {} ancilla)", qubits - search_qubits);
    let solutions = match (&estimate.solution_count, odds::premise(estimate)) {
        (Some(count), None) => whole(count.clone()),
        (Some(count), Some(_)) => format!("{} (assumed)", whole(count.clone())),
        _ if estimate.solutions_seen == 0u32.into() => "not counted".into(),
        _ => format!("at least {}", whole(estimate.solutions_seen.clone())),
    };
    let start = odds::start(estimate).zip(odds::basis(estimate));
    let at_most = if bounded_search(estimate).is_some() { "at most " } else { "" };
    let iterations = estimate.iterations.clone().map(|it| format!("{at_most}{}", whole(it)));
    let facts = [
        ("encoding", Some(name_of(&estimate.encoding))),
        (
            "look-ahead",
            (estimate.lookahead > 0)
                .then(|| format!("up to {}", counted(estimate.lookahead, "round"))),
        ),
        ("objective", estimate.bound.as_ref().map(objective::bound)),
        ("qubits", Some(width)),
        ("candidates", Some(whole(estimate.search_space.clone()))),
        ("solutions", Some(solutions)),
        ("start probability", start.map(|(start, basis)| format!("{start} ({basis})"))),
        ("iterations", iterations),
        ("success probability", odds::success(estimate)),
    ];
    let facts =
        facts.into_iter().filter_map(|(name, value)| Some(format!("{name:21}{}\n", value?)));
    facts
        .chain(
            needless_search(estimate)
                .or(bounded_search(estimate))
                .map(|remark| format!("{remark}\n")),
        )
        .collect()
}

fn figures(Cost { cx, toffoli, t, t_depth, rotations, depth, .. }: &Cost) -> [String; 6] {
    [cx, toffoli, t, t_depth, rotations, depth].map(|figure| whole(figure.clone()))
}

fn costs(estimate: &crate::Estimate) -> String {
    let erases = estimate.stages.iter().any(|(_, cost)| cost.measurements > 0u32.into());
    let row = |name: String, cost: &Cost| {
        let more = [&cost.toffoli_depth, &cost.measurements].map(|figure| whole(figure.clone()));
        [name].into_iter().chain(figures(cost)).chain(more.into_iter().filter(|_| erases)).collect()
    };
    let more = ["Toffoli depth", "measurements"].into_iter().filter(|_| erases);
    let tree = estimate.preparation.as_ref().filter(|_| estimate.encoding == Encoding::Tree);
    let sums = [
        ("one preparation", tree),
        ("one oracle call", Some(&estimate.oracle)),
        ("one iteration", estimate.iteration.as_ref()),
        ("whole circuit", estimate.has_total().then_some(&estimate.total)),
    ];
    let heading = vec![["stage"].into_iter().chain(COSTS).chain(more).map(String::from).collect()];
    let stages = estimate.stages.iter().map(|(stage, cost)| row(stage.to_string(), cost));
    let sums = sums.into_iter().filter_map(|(name, cost)| Some(row(name.into(), cost?)));
    let mut text = table(1, &[heading, stages.collect(), sums.collect()]);
    if let Some((preparation, iteration)) = tree.zip(estimate.iteration.as_ref()) {
        text += "\nA tree checks the rules in its preparation, which the diffuser undoes and repeats.\n";
        // An erasure has fewer CX than the AND that it undoes.
        if !erases {
            text += &format!(
                "That takes {} of the {} CX of an iteration.\n",
                whole(&preparation.cx * 2u32),
                whole(iteration.cx.clone()),
            );
        }
    }
    if let RotationCost { each: each @ 1.., total } = estimate.rotation_cost()
        && estimate.has_total()
    {
        let (precision, total, t_total) =
            (estimate.precision, whole(total), whole(estimate.t_total()));
        text += &format!(
            "\nTo within {precision:e}, the rotations add {total} T, at {each} each. That makes \
             {t_total} T in all.\n"
        );
    }
    text
}

/// Routing and decay are left out, and can cost far more than the gates. So these figures can rule
/// a circuit out, and never in.
fn on_hardware(estimate: &crate::Estimate) -> String {
    let premise = format!("At one error in {GATES_PER_ERROR} CX, and before routing");
    let gates = estimate.total.cx.to_f64().unwrap_or(f64::INFINITY);
    let clean_share = (-gates / f64::from(GATES_PER_ERROR)).exp();
    if estimate.qubits > HARDWARE_QUBITS {
        format!("Far beyond today's hardware, which has about {HARDWARE_QUBITS} qubits.")
    } else if clean_share < LEAST_CLEAN_SHARE {
        let errors = counted(&estimate.total.cx / GATES_PER_ERROR, "error");
        format!("Far beyond today's hardware.\n{premise}, a run meets about {errors}.")
    } else {
        format!(
            "{premise}, {:.0}% of runs are free of errors.\n\
             Routing and decay may leave far fewer. Python's `qcage.plan` forecasts a run with both.",
            100.0 * clean_share
        )
    }
}

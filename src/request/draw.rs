//! Which picture of a puzzle to draw.

use std::path::Path;

use clap::Args;
use num_traits::ToPrimitive;

use super::annotations::annotations;
use super::figures::counted;
use super::objective;
use super::{odds, outcomes};
use crate::circuit::Angle;
use crate::diagnostic::printable;
use crate::message::{message, option};
use crate::options::name_of;
use crate::pipeline::{Amplitudes, TreeOutline, any_solution};
use crate::render::svg;
use crate::start_probability::Basis;
use crate::{
    Backend, Board, CompileOptions, Compiled, Encoding, Error, Puzzle, Result, SimulateOptions,
    SolveOptions, Watch, compile, solve,
};

/// How many iterations' amplitudes are shown by default, and at most.
const FIRST_ITERATIONS: usize = 3;
const MAX_ITERATIONS: usize = 32;

/// What a name promises that SVG is not.
const OTHER_FORMATS: [&str; 12] =
    ["avif", "bmp", "eps", "gif", "jpeg", "jpg", "pdf", "png", "ps", "tif", "tiff", "webp"];

#[derive(Args)]
pub struct DrawRequest {
    /// Fill in a solution, from the native solver
    #[arg(long, group = "subject")]
    solved: bool,
    /// Draw the circuit: gate by gate if it is small, and otherwise as named blocks
    #[arg(long, group = "subject")]
    circuit: bool,
    /// Plot the probability of success against the number of iterations
    #[arg(long, group = "subject")]
    success: bool,
    /// Plot the signed amplitudes after the preparation, and each of the first oracles and diffusers
    #[arg(long, group = "subject")]
    amplitudes: bool,
    /// Draw the tree: its coins, forced steps, dead ends and solutions, with their weights
    #[arg(long, group = "subject")]
    tree: bool,
    /// Plot the best objective against the oracle calls, as `solve` climbs to the optimum
    #[arg(long, group = "subject")]
    climb: bool,
    /// The same seed gives the same climb [default: 0]
    #[arg(long, requires = "climb")]
    seed: Option<u64>,
    #[command(flatten)]
    options: CompileOptions,
}

impl DrawRequest {
    /// Whether the picture is of the board, and so can be text too.
    pub fn is_of_board(&self) -> bool {
        !(self.climb || self.circuit || self.success || self.amplitudes || self.tree)
    }

    /// What to fill the board with.
    pub fn board(&self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Option<Board>> {
        self.solved.then(|| any_solution(puzzle, &self.options, watch)).transpose()
    }

    pub fn svg(&self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<String> {
        if self.is_of_board() {
            return Ok(svg::puzzle(puzzle, self.board(puzzle, watch)?.as_ref()));
        }
        if self.tree {
            return Ok(tree(&TreeOutline::of(puzzle, &self.options, watch)?));
        }
        if self.climb {
            return climb(puzzle, &self.options, self.seed.unwrap_or(0), watch);
        }
        let compiled = compile(puzzle, &self.options, watch)?;
        if self.circuit {
            Ok(svg::annotated_circuit(
                compiled.circuit(),
                &annotations(&compiled, self.options.level),
            ))
        } else if self.success {
            success(&compiled)
        } else {
            amplitudes(&compiled, self.options.iterations.is_some(), watch)
        }
    }
}

/// Refuses to save SVG under a name such as `board.png`.
pub fn refuse_other_formats(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default();
    let Some(format) = OTHER_FORMATS.iter().find(|it| extension.eq_ignore_ascii_case(it)) else {
        return Ok(());
    };
    let (format, svg) = (format.to_uppercase(), path.with_extension("svg"));
    Err(Error::usage(format!(
        "pictures are SVG, not {format}; name the file {}, which a browser can show and print, and \
         `rsvg-convert` or Inkscape can convert",
        printable(&svg.to_string_lossy())
    )))
}

fn tree(TreeOutline { root, estimate, has_all_solutions }: &TreeOutline) -> String {
    let mut title = format!("A tree on {}", counted(estimate.search_qubits, "search qubit"));
    if estimate.lookahead > 0 {
        title += &format!(", with up to {} of look-ahead", counted(estimate.lookahead, "round"));
    }
    let summary = match odds::start(estimate).zip(estimate.start_probability_basis) {
        Some((start, basis)) => {
            format!("Its solutions weigh {start} in all ({}).", name_of(&basis))
        }
        None => "A branch's weight is the chance that the preparation takes it.".into(),
    };
    svg::tree(root, *has_all_solutions, &title, &summary)
}

fn climb(
    puzzle: &Puzzle,
    circuit: &CompileOptions,
    seed: u64,
    watch: &dyn Watch,
) -> Result<String> {
    let options = SolveOptions {
        backend: Some(Backend::Quantum),
        circuit: circuit.clone(),
        simulation: SimulateOptions { seed, ..Default::default() },
        ..Default::default()
    };
    let sense = puzzle.sense().filter(|_| options.climbs()).ok_or_else(|| {
        Error::usage(message!(
            "a climb needs a problem with `minimize` or `maximize`, and sets its own ",
            option("bound"),
            " and ",
            option("iterations")
        ))
    })?;
    let solved = solve(puzzle, &options, watch)?;
    let (mut oracle_calls, mut boards) = (0, vec![]);
    for round in &solved.rounds {
        oracle_calls += round.iterations;
        boards.extend(round.objective.map(|objective| (oracle_calls, objective)));
    }
    let title = objective::verdict(sense, &solved).unwrap_or_default();
    let subtitle = format!("{}, simulated with the seed {seed}", objective::effort(&solved));
    Ok(svg::climb(&boards, oracle_calls, title.trim_end_matches('.'), &subtitle))
}

fn success(compiled: &Compiled) -> Result<String> {
    let estimate = compiled.estimate();
    let is_tree = estimate.encoding == Encoding::Tree;
    let start = compiled.start().filter(|start| start.basis != Basis::Bound);
    let (schedule, start) = compiled.schedule().zip(start).ok_or_else(|| {
        if compiled.start().is_some_and(|start| start.basis == Basis::Bound) {
            return Error::limit(message!(
                "the plot needs the start probability, of which only a bound was found; give ",
                option("start_probability")
            ));
        }
        if is_tree {
            return Error::usage(message!(
                "the plot needs the tree weighed; leave out ",
                option("iterations")
            ));
        }
        Error::usage(message!(
            "the plot needs a search for a known number of solutions; give ",
            option("solutions"),
            " with ",
            option("iterations"),
            ", and no ",
            option("part")
        ))
    })?;
    let (share, probability) = (&start.share, start.share.probability());
    let title = match &estimate.solution_count {
        Some(count) if !is_tree => {
            let candidates = counted(estimate.search_space, "candidate");
            format!("{} among {candidates}", counted(count.clone(), "solution"))
        }
        _ if is_tree => format!("A tree with a start probability of {probability:.2e}"),
        _ => format!("A start probability of {probability:.2e}"),
    };
    Ok(match start.basis {
        Basis::Counted => svg::success(schedule, share, &title),
        basis => svg::success(schedule, share, &format!("{title} ({})", name_of(&basis))),
    })
}

fn amplitudes(compiled: &Compiled, shows_all: bool, watch: &dyn Watch) -> Result<String> {
    let schedule = compiled.schedule().ok_or_else(|| {
        Error::usage(message!("the plot needs a search; leave out ", option("part")))
    })?;
    let iterations = schedule.iterations.to_usize().unwrap_or(usize::MAX);
    let shown = if shows_all { iterations } else { iterations.min(FIRST_ITERATIONS) };
    if shown > MAX_ITERATIONS {
        return Err(Error::limit(message!(
            "at most {MAX_ITERATIONS} iterations can be drawn; lower ",
            option("iterations"),
            ", or plot them all with ",
            option("success")
        )));
    }
    let Amplitudes { candidates, prepared, iterations } = Amplitudes::of(compiled, shown, watch)?;
    Ok(svg::amplitudes(
        &outcomes::drawable(&candidates),
        &prepared,
        &iterations,
        schedule.phase != Angle::PI,
    ))
}

//! A puzzle to a circuit, and the circuit to a file.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use num_bigint::BigUint;

use super::MAX_ITERATION_BITS;
use super::census::{COUNTING_TIME, Census};
use super::choice::{Choice, Evidence};
use super::header::Header;
use crate::circuit::Circuit;
use crate::grover::{Schedule, Share};
use crate::layout::Start;
use crate::message::{message, option};
use crate::options::whole_number;
use crate::puzzle::Puzzle;
use crate::qasm::{self, MAX_QUBITS, Style};
use crate::synth::{self, Encoding, Goal, Level, Synthesis, Toffoli};
use crate::verify::Part;
use crate::{Error, Result, Source, Watch};

/// A tree is weighed by its solutions, so a count keeps this many in case they are all.
const KEPT_SOLUTIONS: usize = 256;

/// Which circuit to build. The default is the smallest search that succeeds with probability
/// 0.999 or more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
#[command(next_help_heading = "Circuit options")]
pub struct CompileOptions {
    /// What the search qubits stand for.
    #[arg(long, value_enum, default_value_t)]
    pub encoding: Encoding,
    /// Whether to follow the textbook, or to optimise.
    #[arg(short = 'O', value_enum, default_value_t)]
    pub level: Level,
    /// How an AND is written. By default, relative when optimising and exact otherwise.
    #[arg(long)]
    pub toffoli: Option<Toffoli>,
    /// Trade gates for width until the circuit has at most Q qubits.
    #[arg(long, value_name = "Q")]
    pub max_qubits: Option<usize>,
    /// Plain Grover for K iterations. By default, enough to succeed with probability 0.999.
    #[arg(long, value_name = "K", value_parser = whole_number)]
    pub iterations: Option<BigUint>,
    /// Schedule the search for M solutions. By default, the native solver counts them.
    #[arg(long, value_name = "M", value_parser = whole_number)]
    pub solutions: Option<BigUint>,
    /// Build one unmeasured call of the oracle, in place of a search. It has no schedule.
    #[arg(long = "part", value_name = "PART", action = ArgAction::Set, default_value = "search")]
    #[arg(value_parser = PossibleValuesParser::new(["search", "oracle"]).map(|it| it == "oracle"))]
    #[arg(help = "The whole search, or one unmeasured oracle call for other algorithms")]
    pub oracle_only: bool,
    /// Another number may give another circuit of about the same size, which suits a device better.
    #[arg(long, hide = true, default_value_t)]
    pub variant: u32,
}

impl CompileOptions {
    fn lowering(&self) -> synth::Options {
        let &Self { encoding, level, toffoli, max_qubits, variant, .. } = self;
        // Left to itself, a large textbook circuit would be wider than a file may be.
        let max_qubits = Some(max_qubits.unwrap_or(usize::MAX).min(MAX_QUBITS));
        synth::Options { encoding, level, toffoli, max_qubits, variant }
    }

    /// What to build, unless that depends on a count.
    pub(super) fn goal(&self) -> Result<Option<Goal>> {
        match (&self.iterations, &self.solutions) {
            _ if self.oracle_only => Ok(Some(Goal::Oracle)),
            (None, None) => Ok(None),
            (_, Some(count)) if *count == BigUint::ZERO => Err(Error::usage(message!(
                "a search needs something to find; give ",
                option("solutions"),
                " 1 or more"
            ))),
            (Some(count), _) if count.bits() > MAX_ITERATION_BITS => Err(Error::limit(message!(
                option("iterations"),
                " must be below 2^{MAX_ITERATION_BITS}"
            ))),
            (Some(count), _) => Ok(Some(Goal::Iterations(count.clone()))),
            (None, Some(count)) => Ok(Some(Goal::Solutions(count.clone()))),
        }
    }
}

/// A circuit for a puzzle.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub(super) header: Header,
    pub(super) synthesis: Synthesis,
    /// Never `auto`.
    pub(super) encoding: Encoding,
    /// A textbook file names each check in a comment.
    level: Level,
    /// The solutions' share of the starting state, as weighed or as the options have it.
    pub(super) share: Option<Share>,
    /// As counted, or as given in the options.
    pub(super) solution_count: Option<BigUint>,
}

/// Builds the Grover search for a puzzle. The same puzzle and options give the same circuit.
///
/// The solutions are weighed to set the number of iterations, and play no other part.
///
/// # Errors
/// [`Error::NoSolution`] if the count is zero, and [`Error::Limit`] if it takes over a few seconds
/// or the circuit does not fit `max_qubits`.
pub fn compile(puzzle: &Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Compiled> {
    let census = match options.goal()? {
        Some(_) => None,
        None => Some(
            Census::take(puzzle, KEPT_SOLUTIONS, COUNTING_TIME, watch)?
                .refuse_if_unsolvable(puzzle, watch)?,
        ),
    };
    Compiled::build(puzzle, options, census.as_ref(), watch)
}

impl Compiled {
    /// A census that the options make needless leaves no trace in the file.
    pub(super) fn build(
        puzzle: &Puzzle,
        options: &CompileOptions,
        census: Option<&Census>,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let (model, lowering, goal) = (puzzle.model(), options.lowering(), options.goal()?);
        let choose = |known| {
            let choice = Choice::make(&model, &lowering, known, watch).map_err(beyond_a_file)?;
            let schedule = choice.schedule();
            let Choice { encoding, search, share } = choice;
            Ok::<_, Error>((encoding, Synthesis::new(search, Some(schedule)), Some(share)))
        };
        let mut solution_count = options.solutions.clone();
        let (encoding, synthesis, mut share) = match (&goal, census.filter(|it| it.is_complete)) {
            (None, None) => return Err(uncounted(options.encoding)),
            (None, Some(census)) => {
                solution_count = Some(census.seen.into());
                choose(Evidence::Census(puzzle, census))?
            }
            (Some(Goal::Solutions(count)), _) => choose(Evidence::Count(count))?,
            (Some(goal), _) => {
                // An oracle alone has no preparation to be a tree.
                let is_tree = options.encoding == Encoding::Tree && !options.oracle_only;
                let encoding =
                    if is_tree { Encoding::Tree } else { options.encoding.unconditioned() };
                let synthesis = synth::synthesize(&model, &lowering, goal, watch);
                (encoding, synthesis.map_err(beyond_a_file)?, None)
            }
        };
        if let Some(count) = options.solutions.clone().filter(|_| encoding != Encoding::Tree) {
            let space = synthesis.layout.search_space();
            if count > space {
                return Err(Error::usage(message!(
                    option("solutions"),
                    " is more than the {space} candidates"
                )));
            }
            share = Some(Share { part: count, whole: space });
        }
        let mut compiled =
            Self { share, solution_count, ..Self::new(puzzle, options.level, encoding, synthesis) };
        // The file claims only what was established, so never what follows from a guess.
        compiled.header.success_probability =
            compiled.success_probability().filter(|_| goal.is_none());
        Ok(compiled)
    }

    /// A search of no iterations that owes nothing to the native solver, and the least share of its
    /// starting state that a solution could have.
    pub(super) fn unscheduled(
        puzzle: &Puzzle,
        options: &CompileOptions,
        watch: &dyn Watch,
    ) -> Result<(Self, Share)> {
        let choice = Choice::make(&puzzle.model(), &options.lowering(), Evidence::Nothing, watch);
        let Choice { encoding, search, share } = choice.map_err(beyond_a_file)?;
        Ok((
            Self::new(
                puzzle,
                options.level,
                encoding,
                Synthesis::new(search, Some(Schedule::plain(0u32))),
            ),
            share,
        ))
    }

    fn new(puzzle: &Puzzle, level: Level, encoding: Encoding, synthesis: Synthesis) -> Self {
        let header = Header {
            part: if synthesis.schedule.is_some() { Part::Search } else { Part::Oracle },
            start: if encoding == Encoding::Tree { Start::Tree } else { Start::Even },
            iterations: synthesis.schedule.as_ref().map(|schedule| schedule.iterations.clone()),
            success_probability: None,
            puzzle: puzzle.clone(),
            layout: synthesis.layout.clone(),
        };
        Self { header, synthesis, encoding, level, share: None, solution_count: None }
    }

    /// Changes the schedule of a search that claims no probability.
    pub(super) fn reschedule(&mut self, schedule: Schedule) {
        self.header.iterations = Some(schedule.iterations.clone());
        self.synthesis.circuit = self.synthesis.search.circuit(&schedule);
        self.synthesis.schedule = Some(schedule);
    }

    pub(super) fn success_probability(&self) -> Option<f64> {
        let preparation = self.synthesis.search.preparation.iter().map(|(gate, _)| gate);
        self.schedule()?.success_as_written(self.share.as_ref()?, preparation)
    }

    /// The OpenQASM 2 file, which starts with all that [`decode`](crate::decode) and
    /// [`verify`](crate::verify()) need.
    ///
    /// # Errors
    /// [`Error::Limit`] if it would be over 256 MiB, as most [`Style::Flat`] searches would.
    pub fn qasm(&self, style: Style) -> Result<Source> {
        let (circuit, header) = (self.circuit(), &self.header);
        let comments = match self.level {
            Level::Textbook => self.search().comments(circuit, &header.puzzle.constraint_names()),
            Level::Optimised => vec![],
        };
        let text = qasm::write_with_comments(circuit, &header.lines(), &comments, style)?;
        Ok(Source::new("the circuit", text))
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.header.puzzle
    }

    pub(crate) fn circuit(&self) -> &Circuit {
        &self.synthesis.circuit
    }

    pub(crate) fn search(&self) -> &synth::Search {
        &self.synthesis.search
    }

    pub(crate) fn share(&self) -> Option<&Share> {
        self.share.as_ref()
    }

    pub(crate) fn schedule(&self) -> Option<&Schedule> {
        self.synthesis.schedule.as_ref()
    }
}

fn beyond_a_file(error: Error) -> Error {
    if !matches!(error, Error::TooFewQubits { allowed: MAX_QUBITS, .. }) {
        return error;
    }
    Error::limit(message!(
        "the circuit needs more than the {MAX_QUBITS} qubits that a file may have; \
             split the largest cage, or solve with ",
        option("backend").is("native")
    ))
}

fn uncounted(encoding: Encoding) -> Error {
    let seconds = COUNTING_TIME.as_secs();
    // A tree has no use for a bare count.
    let advice = match encoding {
        Encoding::Tree => message!("give ", option("iterations")),
        _ => {
            message!("give their number with ", option("solutions"), ", or ", option("iterations"))
        }
    };
    Error::limit(message!(
        "counting the solutions, which sets the number of iterations, did not finish in \
         {seconds} s; ",
        advice,
        ", or solve with ",
        option("blind"),
        " or ",
        option("backend").is("native")
    ))
}

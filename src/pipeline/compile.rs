//! A puzzle to a circuit, and the circuit to a file.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use num_bigint::BigUint;

use super::census::{COUNTING_TIME, Census};
use super::header::Header;
use super::{Estimate, MAX_ITERATION_BITS};
use crate::circuit::Circuit;
use crate::grover::Schedule;
use crate::message::{message, option};
use crate::options::whole_number;
use crate::puzzle::Puzzle;
use crate::qasm::{self, MAX_QUBITS, Style};
use crate::synth::{self, Encoding, Goal, Level, Synthesis, Toffoli};
use crate::verify::Part;
use crate::{Error, Result, Source, Watch};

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
    pub(super) encoding: Encoding,
    /// As counted, or as given in the options.
    pub(super) solution_count: Option<BigUint>,
}

/// Builds the Grover search for a puzzle. The same puzzle and options give the same circuit.
///
/// The solutions are counted to set the number of iterations, and play no other part.
///
/// # Errors
/// [`Error::NoSolution`] if the count is zero, and [`Error::Limit`] if it takes over a few seconds
/// or the circuit does not fit `max_qubits`.
pub fn compile(puzzle: &Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Compiled> {
    let counted = match options.goal()? {
        Some(_) => None,
        None => Census::take(puzzle, 0, COUNTING_TIME, watch)?
            .refuse_if_unsolvable(puzzle, watch)?
            .count(),
    };
    Compiled::build(puzzle, options, counted, watch)
}

impl Compiled {
    pub(super) fn build(
        puzzle: &Puzzle,
        options: &CompileOptions,
        counted: Option<u64>,
        watch: &dyn Watch,
    ) -> Result<Self> {
        // A count that the options make needless leaves no trace in the file.
        let (goal, counted) = match (options.goal()?, counted.map(BigUint::from)) {
            (Some(goal), _) => (goal, None),
            (None, Some(count)) => (Goal::Solutions(count.clone()), Some(count)),
            (None, None) => return Err(uncounted()),
        };
        let &CompileOptions { encoding, level, toffoli, max_qubits, variant, .. } = options;
        // Left to itself, a large textbook circuit would be wider than a file may be.
        let budget = max_qubits.unwrap_or(usize::MAX).min(MAX_QUBITS);
        let lowering =
            synth::Options { encoding, level, toffoli, max_qubits: Some(budget), variant };
        let synthesis = match synth::synthesize(&puzzle.model(), &lowering, &goal, watch) {
            Err(Error::TooFewQubits { .. }) if budget == MAX_QUBITS => return Err(too_wide()),
            result => result?,
        };

        let space = synthesis.layout.search_space();
        if options.solutions.as_ref().is_some_and(|given| *given > space) {
            return Err(Error::usage(message!(
                option("solutions"),
                " is more than the {space} candidates"
            )));
        }
        let schedule = synthesis.schedule.as_ref();
        let header = Header {
            part: if options.oracle_only { Part::Oracle } else { Part::Search },
            iterations: schedule.map(|schedule| schedule.iterations.clone()),
            // The file claims only what was established, so never what follows from a guess.
            success_probability: schedule
                .zip(counted.as_ref())
                .map(|(schedule, count)| schedule.success_probability(&space, count)),
            puzzle: puzzle.clone(),
            layout: synthesis.layout.clone(),
        };
        let solution_count = counted.or_else(|| options.solutions.clone());
        Ok(Self { header, synthesis, encoding, solution_count })
    }

    /// The OpenQASM 2 file, which starts with all that [`decode`](crate::decode) and
    /// [`verify`](crate::verify()) need.
    ///
    /// # Errors
    /// [`Error::Limit`] if it would be over 256 MiB, as most [`Style::Flat`] searches would.
    pub fn qasm(&self, style: Style) -> Result<Source> {
        Ok(Source::new("the circuit", qasm::write(self.circuit(), &self.header.lines(), style)?))
    }

    /// What the circuit costs, and how likely it is to succeed.
    pub fn estimate(&self) -> Estimate {
        Estimate::of(self)
    }

    pub(crate) fn circuit(&self) -> &Circuit {
        &self.synthesis.circuit
    }

    pub(crate) fn search(&self) -> &synth::Search {
        &self.synthesis.search
    }

    pub(crate) fn schedule(&self) -> Option<&Schedule> {
        self.synthesis.schedule.as_ref()
    }
}

fn too_wide() -> Error {
    Error::limit(message!(
        "the circuit needs more than the {MAX_QUBITS} qubits that a file may have; \
             split the largest cage, or solve with ",
        option("backend").is("native")
    ))
}

fn uncounted() -> Error {
    let seconds = COUNTING_TIME.as_secs();
    Error::limit(message!(
        "counting the solutions, which sets the number of iterations, did not finish \
             in {seconds} s; give their number with ",
        option("solutions"),
        ", or ",
        option("iterations"),
        ", or solve with ",
        option("backend").is("native")
    ))
}

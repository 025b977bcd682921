//! A puzzle to a circuit, and the circuit to a file.

use num_bigint::BigUint;

use super::choice::{Assumption, Choice, Evidence};
use super::header::Header;
use super::subject::{Subject, refuse_too_many_variables};
use super::{Bound, CompileOptions, MAX_ITERATION_BITS};
use crate::circuit::Circuit;
use crate::grover::{Part, Schedule, Share};
use crate::layout::Start;
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::qasm::{self, Format, MAX_QUBITS, Style, Version};
use crate::start_probability::{Basis, StartProbability};
use crate::synth::{self, Encoding, Goal, Level, Synthesis};
use crate::{Error, Result, Source, Watch};

/// A circuit for a puzzle.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub(super) header: Header,
    pub(super) synthesis: Synthesis,
    /// Never `auto`.
    pub(super) encoding: Encoding,
    /// A textbook file names each check in a comment.
    level: Level,
    pub(super) bound: Option<Bound>,
    /// `None` if the options set the iterations, and assume nothing.
    pub(super) start: Option<StartProbability>,
    /// As counted, or as given in the options.
    pub(super) solution_count: Option<BigUint>,
    /// By the native solver, if the schedule needed that.
    pub(super) solutions_seen: BigUint,
    /// Whether the start probability gave no schedule. The circuit then has one iteration, and
    /// serves only to estimate that.
    pub(super) lacks_schedule: bool,
}

/// Builds the Grover search for a puzzle. The same puzzle and options give the same circuit, on
/// every machine.
///
/// The solutions set the number of iterations and an objective's default bound, and play no other
/// part.
///
/// # Errors
/// [`Error::NoSolution`] if there is none, and [`Error::Limit`] if none is found in a few seconds'
/// work or the circuit does not fit `max_qubits`.
pub fn compile(puzzle: &Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Compiled> {
    let compiled = Compiled::best(puzzle, options, watch)?;
    compiled.require_schedule()?;
    Ok(compiled)
}

impl Compiled {
    /// As [`compile`], but the search may lack a schedule.
    pub(super) fn best(
        puzzle: &Puzzle,
        options: &CompileOptions,
        watch: &dyn Watch,
    ) -> Result<Self> {
        Ok(Self::ranked(&Subject::new(puzzle, options, watch)?, options, watch)?.swap_remove(0))
    }

    /// The circuit in each encoding that was built, with the best first. A count that the options
    /// make needless leaves no trace. With no count and no such option, each is scheduled for the
    /// least share that a solution could have.
    pub(super) fn ranked(
        subject: &Subject,
        options: &CompileOptions,
        watch: &dyn Watch,
    ) -> Result<Vec<Self>> {
        let (model, count) = (subject.puzzle.model(), subject.count.as_ref());
        refuse_too_many_variables(&model)?;
        if let Some(goal) = options.goal()? {
            return Ok(vec![Self::for_goal(subject, options, &goal, watch)?]);
        }
        let (known, solution_count) = match (options.assumption()?, count) {
            (Some(assumption), _) => (Evidence::Assumed(assumption), options.solutions.clone()),
            (None, Some(count)) => (Evidence::Found(count), count.exact()),
            (None, None) => (Evidence::Nothing, None),
        };
        let solutions_seen = match known {
            Evidence::Found(count) => count.seen(),
            Evidence::Assumed(_) | Evidence::Nothing => BigUint::ZERO,
        };
        let compiled = |Choice { encoding, search, start, schedule }| {
            let (lacks_schedule, is_counted) = (schedule.is_none(), start.basis == Basis::Counted);
            let synthesis = Synthesis::whole(search, schedule.unwrap_or(Schedule::plain(1u32)));
            let mut compiled = Self {
                start: Some(start),
                solution_count: solution_count.clone(),
                solutions_seen: solutions_seen.clone(),
                lacks_schedule,
                ..Self::new(subject, options.level, encoding, synthesis)
            };
            // The file claims only what was established, and what `verify` can check.
            compiled.header.success_probability =
                compiled.success_probability().filter(|_| is_counted);
            compiled
        };
        let choices = Choice::ranked(&model, &subject.lowering(options), known, watch);
        Ok(choices.map_err(beyond_a_file)?.into_iter().map(compiled).collect())
    }

    fn for_goal(
        subject: &Subject,
        options: &CompileOptions,
        goal: &Goal,
        watch: &dyn Watch,
    ) -> Result<Self> {
        // An oracle alone has no preparation to be a tree.
        let is_tree = options.lowering().encoding == Encoding::Tree && options.part != Part::Oracle;
        let encoding = if is_tree { Encoding::Tree } else { options.encoding.unconditioned() };
        let synthesis =
            synth::synthesize(&subject.puzzle.model(), &subject.lowering(options), goal, watch);
        let synthesis = synthesis.map_err(beyond_a_file)?;
        let start = match options.assumption()? {
            Some(Assumption::Solutions(_)) if is_tree => None,
            assumption => assumption.map(|it| it.start(&synthesis.search)).transpose()?,
        };
        let solution_count = options.solutions.clone();
        Ok(Self { start, solution_count, ..Self::new(subject, options.level, encoding, synthesis) })
    }

    fn new(subject: &Subject, level: Level, encoding: Encoding, synthesis: Synthesis) -> Self {
        let header = Header {
            part: synthesis.part,
            is_controlled: synthesis.is_controlled,
            start: if encoding == Encoding::Tree { Start::Tree } else { Start::Even },
            iterations: synthesis.schedule.as_ref().map(|schedule| schedule.iterations.clone()),
            success_probability: None,
            puzzle: subject.puzzle.as_ref().clone(),
            layout: synthesis.layout.clone(),
        };
        Self {
            header,
            synthesis,
            encoding,
            level,
            bound: subject.bound,
            start: None,
            solution_count: None,
            solutions_seen: BigUint::ZERO,
            lacks_schedule: false,
        }
    }

    fn require_schedule(&self) -> Result<()> {
        if !self.lacks_schedule {
            return Ok(());
        }
        if self.start().is_some_and(|start| start.share.part > BigUint::ZERO) {
            return Err(Error::limit(message!(
                "the search would take over 2^{MAX_ITERATION_BITS} iterations, which is more than \
                 a file may have; give ",
                option("iterations")
            )));
        }
        Err(Error::limit(message!(
            "no solution was found in a few seconds' work, so nothing sets the number of \
             iterations; give ",
            option("iterations"),
            ", ",
            option("start_probability"),
            " or ",
            option("solutions"),
            ". Solving the puzzle searches for longer"
        )))
    }

    /// Gives a search a schedule that owes nothing to its start probability.
    pub(super) fn reschedule(&mut self, schedule: Schedule) {
        (self.start, self.lacks_schedule, self.header.success_probability) = (None, false, None);
        self.header.iterations = Some(schedule.iterations.clone());
        self.synthesis.circuit = self.synthesis.search.circuit(&schedule);
        self.synthesis.schedule = Some(schedule);
    }

    /// What follows from the start probability. Nothing does from a bound, since a search that runs
    /// too long turns away from the solutions again.
    pub(super) fn success_probability(&self) -> Option<f64> {
        let start =
            self.start.as_ref().filter(|it| it.basis != Basis::Bound && !self.lacks_schedule);
        self.success_from(&start?.share)
    }

    pub(super) fn success_from(&self, share: &Share) -> Option<f64> {
        let preparation = self.synthesis.search.preparation.iter().map(|(gate, _)| gate);
        self.schedule()?.success_as_written(share, preparation)
    }

    /// The OpenQASM file, which starts with all that [`decode`](crate::decode) and
    /// [`verify`](crate::verify()) need.
    ///
    /// # Errors
    /// [`Error::Limit`] if it would be over 256 MiB, as most [`Style::Flat`] searches would.
    pub fn qasm(&self, format: impl Into<Format>) -> Result<Source> {
        let (circuit, header) = (self.circuit(), &self.header);
        let comments = match self.level {
            Level::Textbook => self.search().comments(circuit, &header.puzzle.constraint_names()),
            Level::Optimised => vec![],
        };
        let text = qasm::write_with_comments(circuit, &header.lines(), &comments, format.into())?;
        Ok(Source::new("the circuit", text))
    }

    /// The circuit as any other program would get it: written, and read back.
    pub(super) fn read_back(&self, watch: &dyn Watch) -> Result<Circuit> {
        self.require_schedule()?;
        // No gate can hold an erasure, so only a loop keeps such a file short.
        let version = if self.circuit().makes_promises() { Version::Three } else { Version::Two };
        qasm::read(&self.qasm(Format { style: Style::Blocks, version })?, None, watch)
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

    pub(crate) fn start(&self) -> Option<&StartProbability> {
        self.start.as_ref()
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
        "the circuit needs more than the {MAX_QUBITS} qubits that a file may have; make the \
         puzzle or its largest constraint smaller, or solve with ",
        option("backend").is("native")
    ))
}

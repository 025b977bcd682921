//! Runs a circuit, knowing nothing of where it came from.
//!
//! `analysis` lowers gates to flips, phases and branches, and runs the first two on bit planes.
//! The methods `gates` and `folded` build on those, and both end in `readout`.

mod bits;
mod folded;
mod gates;
mod limits;
mod measurements;
mod readout;
mod sampling;
pub mod stepper;

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::time::Duration;

use fearless_simd::Level;

use self::folded::Failure;
pub use self::folded::Rounds;
use self::limits::Memory;
use self::measurements::Measurements;
use self::readout::Readout;
use crate::analysis::{self, Expander};
use crate::circuit::{Bit, Circuit, Instruction};
use crate::message::{message, option};
use crate::{Error, Result, Unwatched, Watch};

/// More threads than this are refused: starting them alone would take long.
const MAX_THREADS: usize = 1024;

/// What a gate takes at most, as ops and while they are lifted.
const BYTES_PER_GATE: usize = 512;

/// A search that takes longer than this to fold is first tried gate by gate, for a part of that time.
const QUICK_SECONDS: f64 = 0.05;
const MAX_ATTEMPT_SECONDS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// Applies every gate to every non-zero amplitude.
    Gates,
    /// Runs a Grover search's oracle once on every candidate, and its iterations in a plane.
    Folded,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// With none, a circuit is folded if it can be, unless `gates` is far quicker.
    pub method: Option<Method>,
    pub shots: u64,
    /// How many of the likeliest outcomes to give the exact probability of.
    pub top: Option<usize>,
    /// The keys of outcomes to give the exact probability of.
    pub probes: Vec<String>,
    pub seed: u64,
    /// With none, one for each core. The results do not depend on it.
    pub threads: Option<NonZeroUsize>,
    /// In bytes.
    pub max_memory: usize,
    /// A run is given up once it has done about this much of one core's work, by the measure of a
    /// [`Forecast`]. With none, only the simulator's own limit holds.
    pub max_work: Option<Duration>,
    pub simd: Level,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: None,
            shots: 1024,
            top: None,
            probes: Vec::new(),
            seed: 0,
            threads: None,
            max_memory: usize::try_from(4_u64 << 30).unwrap_or(usize::MAX / 2),
            max_work: None,
            simd: Level::new(),
        }
    }
}

impl Options {
    fn is_exact(&self) -> bool {
        self.top.is_some() || !self.probes.is_empty()
    }
}

/// What a run gave. Outcomes are keyed as Qiskit keys them, and the most frequent come first.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub method: Method,
    pub counts: Vec<(String, u64)>,
    /// The [`Options::top`] likeliest outcomes.
    pub probabilities: Vec<(String, f64)>,
    /// The probability of all the others.
    pub remainder: f64,
    /// The probability of each of the [`Options::probes`].
    pub probed: Vec<f64>,
    /// Whether the circuit has no measurement, so that the keys are the values of all its qubits.
    pub measured_all: bool,
}

/// Roughly how long each method would take on one core, if it applies and is within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub gates: Option<Duration>,
    pub folded: Option<Duration>,
}

pub fn run(circuit: &Circuit, options: &Options, watch: &dyn Watch) -> Result<Outcome> {
    let circuit = with_kept_promises(circuit, options)?;
    thread_pool(options)?.install(|| Job::new(&circuit, options, watch).run())
}

/// Folds a search of [`Rounds::ITERATIONS`] iterations, so that `take` can have shots of it after
/// any number of them. `None` if it is not shown to be such a search.
pub fn rounds<T: Send>(
    circuit: &Circuit,
    options: &Options,
    watch: &dyn Watch,
    take: impl FnOnce(Rounds) -> Result<T> + Send,
) -> Result<Option<T>> {
    let circuit = with_kept_promises(circuit, options)?;
    thread_pool(options)?.install(|| folded::take_rounds(&Job::new(&circuit, options, watch), take))
}

fn thread_pool(options: &Options) -> Result<rayon::ThreadPool> {
    let threads = options.threads.map_or(0, NonZeroUsize::get);
    if threads > MAX_THREADS {
        return Err(Error::limit(message!(
            "at most {MAX_THREADS} threads can be used; lower ",
            option("threads")
        )));
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        Error::limit(message!("cannot start the threads: {error}; lower ", option("threads")))
    })
}

/// Every outcome, as the values of some classical bits, with its exact probability. Outcomes that
/// differ only in other bits are listed apart. Without measurements, bit i is qubit i.
pub fn distribution(
    circuit: &Circuit,
    bits: &[Bit],
    max_memory: usize,
    watch: &dyn Watch,
) -> Result<Vec<(Vec<bool>, f64)>> {
    let top = Some(max_memory / (128 + 2 * circuit.bit_count().max(bits.len())));
    let outcome =
        run(circuit, &Options { shots: 0, top, max_memory, ..Options::default() }, watch)?;
    if outcome.remainder > 1e-10 {
        return Err(Error::limit("its outcomes are too many to list"));
    }
    let read = |(key, probability): (String, f64)| {
        let digits: Vec<_> = key.bytes().rev().filter(|&digit| digit != b' ').collect();
        (bits.iter().map(|bit| digits[bit.index()] == b'1').collect(), probability)
    };
    Ok(outcome.probabilities.into_iter().map(read).collect())
}

/// It counts work and not time, so it is the same on every machine.
pub fn forecast(circuit: &Circuit, options: &Options) -> Forecast {
    let options = Options { top: None, probes: Vec::new(), ..options.clone() };
    let Ok(circuit) = with_kept_promises(circuit, &options) else {
        return Forecast { gates: None, folded: None };
    };
    let job = Job::new(&circuit, &options, &Unwatched);
    let gates = gates::forecast(&job);
    let search = folded::recognise(&job).ok().filter(|search| search.check_limits().is_ok());
    let duration = |seconds| Duration::try_from_secs_f64(seconds).ok();
    Forecast {
        gates: gates.and_then(duration),
        folded: search.map(|search| search.seconds()).and_then(duration),
    }
}

/// Both methods take an AND and an erasure for a Toffoli, so any that may be none is spelt out first.
fn with_kept_promises<'a>(circuit: &'a Circuit, options: &Options) -> Result<Cow<'a, Circuit>> {
    let memory = Memory::new(options.max_memory);
    analysis::with_kept_promises(circuit, memory.room_for(BYTES_PER_GATE))
        .ok_or_else(|| memory.exhausted())
}

/// A circuit and what is asked of it, as both methods see them.
struct Job<'a> {
    circuit: &'a Circuit,
    width: usize,
    /// All but the measurements that wait until the end.
    instructions: Vec<&'a Instruction>,
    measurements: Measurements,
    expander: Expander<'a>,
    options: &'a Options,
    memory: Memory,
    watch: &'a dyn Watch,
}

impl<'a> Job<'a> {
    fn new(circuit: &'a Circuit, options: &'a Options, watch: &'a dyn Watch) -> Self {
        let measurements = Measurements::of(circuit);
        Self {
            circuit,
            width: circuit.qubit_count(),
            instructions: measurements.undeferred(circuit),
            measurements,
            expander: Expander::new(circuit),
            options,
            memory: Memory::new(options.max_memory),
            watch,
        }
    }

    fn run(&self) -> Result<Outcome> {
        if self.options.method == Some(Method::Gates) {
            return self.run_gates();
        }
        match self.run_search() {
            Ok(outcome) => Ok(outcome),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Unfit(_)) if self.options.method.is_none() => self.run_gates(),
            Err(Failure::Unfit(reason)) => Err(Error::usage(message!(
                "the circuit cannot be folded: {reason}; use ",
                option("method").is("gates")
            ))),
        }
    }

    fn run_search(&self) -> Result<Outcome, Failure> {
        let search = folded::recognise(self)?;
        let within_limits = search.check_limits();
        // An oracle that reads few of many qubits has many candidates, and yet a small state.
        let seconds = if within_limits.is_ok() { search.seconds() } else { f64::INFINITY };
        if self.options.method.is_none() && seconds > QUICK_SECONDS {
            if let Some(readout) = gates::attempt(self, (seconds / 16.0).min(MAX_ATTEMPT_SECONDS)) {
                return Ok(readout.finish(Method::Gates));
            }
            self.watch.checkpoint()?;
        }
        within_limits?;
        let mut readout = self.readout();
        search.run(self, &mut readout)?;
        Ok(readout.finish(Method::Folded))
    }

    fn run_gates(&self) -> Result<Outcome> {
        if let Some(seconds) = self.options.max_work.map(|work| work.as_secs_f64()) {
            let readout = gates::attempt(self, seconds);
            self.watch.checkpoint()?;
            let overrun =
                || format!("it did not finish within its memory and {seconds:.1} s of work");
            return Ok(readout.ok_or_else(|| Error::limit(overrun()))?.finish(Method::Gates));
        }
        let readout = gates::run(self).map_err(|error| match error {
            Error::Limit(cause) => {
                Error::limit(message!(cause, "\n", gates::aer_method(self.circuit)))
            }
            other => other,
        })?;
        Ok(readout.finish(Method::Gates))
    }

    fn readout(&self) -> Readout<'_> {
        Readout::new(&self.measurements, self.options)
    }

    /// Fails if so many gates cannot be held as ops.
    fn check_expansion(&self, gates: f64) -> Result<()> {
        self.memory.check(gates * BYTES_PER_GATE as f64)
    }
}

//! A puzzle's search, fitted to a processor. Python's `qcage.plan` is built on this.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::header::Header;
use super::{CompileOptions, Compiled, compile};
use crate::device::forecast::{self, Forecast, Transpiled};
use crate::device::{self, Device, Fitted, PhysicalQubit};
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::qasm::{self, Style};
use crate::synth::Encoding;
use crate::{Error, Result, Source, Watch};

/// How many ways to number the options are tried.
const VARIANTS: u32 = 8;

/// A routed search is written out gate by gate.
const MAX_ITERATIONS: usize = 10_000;

/// A search that has been placed and routed, for any number of iterations.
#[derive(Clone, Debug)]
pub struct Routed {
    /// The [`CompileOptions::variant`] that suits the device best.
    pub variant: u32,
    fitted: Fitted,
}

/// `None` if the search is too large for [`device::fit`], or the device has no room for it.
pub fn route(
    puzzle: &Puzzle,
    options: &CompileOptions,
    device: &Device,
    watch: &dyn Watch,
) -> Result<Option<Routed>> {
    let search = |variant| {
        let options = CompileOptions { variant, iterations: Some(1_u32.into()), ..options.clone() };
        compile(puzzle, &options, watch).map(|compiled| compiled.synthesis.search)
    };
    let first = search(0)?;
    if !device::is_routable(&first) {
        return Ok(None);
    }
    let is_renumbered = matches!(options.lowering().encoding, Encoding::Auto | Encoding::Choices);
    let mut searches = vec![(0, first)];
    for variant in (1..VARIANTS).filter(|_| is_renumbered) {
        match search(variant) {
            Ok(search) => searches.push((variant, search)),
            Err(Error::TooFewQubits { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let (variants, searches): (Vec<_>, Vec<_>) = searches.into_iter().unzip();
    let best = device::fit(&searches, device, options.max_qubits.unwrap_or(usize::MAX), watch)?;
    Ok(best.map(|(at, fitted)| Routed { variant: variants[at], fitted }))
}

impl Routed {
    /// The search with the schedule and the header of `compiled`, which is the same variant, and the
    /// qubit of the device for each of its own.
    pub fn qasm(&self, compiled: &Compiled) -> Result<(Source, Vec<PhysicalQubit>)> {
        let schedule = compiled.schedule().ok_or_else(|| Error::usage("only a search can run"))?;
        let iterations = schedule.iterations.to_usize().filter(|&count| count <= MAX_ITERATIONS);
        let iterations = iterations.ok_or_else(|| {
            Error::limit(message!(
                "a routed search can have {MAX_ITERATIONS} iterations at most; give fewer with ",
                option("iterations")
            ))
        })?;
        let (circuit, qubits) = self.fitted.circuit(iterations, schedule.phase);
        let text = qasm::write(&circuit, &compiled.header.lines(), Style::Flat)?;
        Ok((Source::new("the routed circuit", text), qubits))
    }
}

/// How a transpiled search will do. `header` is the start of its compiled file.
pub fn forecast(header: &Source, circuit: &Transpiled, watch: &dyn Watch) -> Result<Forecast> {
    let advice = "give the file that `qcage compile` wrote";
    let Header { puzzle, layout, .. } =
        Header::find(header)?.ok_or_else(|| Header::missing(header, advice))?;
    let model = puzzle.model();
    let is_solution = |outcome: usize| {
        let bits = (0..layout.width()).map(|bit| outcome >> bit & 1 == 1).collect_vec();
        layout.decode(&model, &bits).is_some_and(|it| puzzle.is_solved_by(&puzzle.board(&it)))
    };
    forecast::forecast(circuit, is_solution, watch)
}

//! The best solution, by searches whose bound rises past each board that they measure.
//!
//! This is the minimum finding of Dürr and Høyer (quant-ph/9607014), with coins that lean toward
//! the best board so far (Wilkening et al., arXiv 2310.06623). The native solver only says where to
//! stop, and whether the simulator can get there. No board of its own steers a coin.

use num_traits::ToPrimitive;

use super::method::Skipped;
use super::rounds::{FINAL_ROUNDS, Rounds, ceilings, ceilings_to_the_end};
use super::{Backend, Improved, SolveOptions, Solved, blind, out_of_reach};
use crate::model::{Model, Sense, Value};
use crate::pipeline::bound::{Optimum, bounded};
use crate::pipeline::solution_count::{self, Budget};
use crate::pipeline::subject::Subject;
use crate::pipeline::{CompileOptions, Compiled};
use crate::puzzle::problem::Decimal;
use crate::puzzle::{Board, Puzzle};
use crate::syntax::parse_board;
use crate::synth::Encoding;
use crate::{Error, Result, Watch};

/// The simulator gets through any search of so many bits.
const BITS_IN_REACH: f64 = 24.0;

/// Where a better solution is known to exist, its search goes on for so many times the final rounds.
const PERSISTENCE: usize = 4;

pub(super) fn optimise(
    puzzle: &Puzzle,
    options: &SolveOptions,
    watch: &dyn Watch,
    improved: &mut Improved,
) -> Result<Solved> {
    let mut climb =
        Climb { puzzle, options, watch, rounds: Rounds::new(options, watch), best: None };
    if options.blind {
        return climb.blindly(improved);
    }
    let show = |board: &Board| improved(board, Backend::Native);
    let Optimum { board, objective, is_proved } =
        Optimum::find(puzzle, Budget::ANSWER, watch, show)?
            .ok_or_else(solution_count::none_found)?;
    let natively = Solved::natively(vec![board]);
    if options.backend == Some(Backend::Native) {
        return Ok(Solved { optimal: Some(is_proved), ..natively });
    }
    let solved = match climb.up_to(objective, improved) {
        Ok(()) => climb.best.expect("a shot reached it"),
        Err(Error::Limit(cause)) if options.requires_circuit() => return Err(out_of_reach(cause)),
        Err(Error::Limit(cause)) => {
            let skipped = Skipped { method: climb.rounds.method, reason: cause.to_string() };
            Solved { skipped: vec![skipped], ..natively }
        }
        Err(error) => return Err(error),
    };
    Ok(Solved { optimal: Some(is_proved), ..solved.after(climb.rounds) })
}

struct Climb<'a> {
    puzzle: &'a Puzzle,
    options: &'a SolveOptions,
    watch: &'a dyn Watch,
    rounds: Rounds<'a>,
    /// The last shot that reached its bound.
    best: Option<Solved>,
}

impl Climb<'_> {
    fn up_to(&mut self, optimum: Decimal, improved: &mut Improved) -> Result<()> {
        let model = self.puzzle.model();
        self.options.require_quick_size(&model)?;
        // A tree has fewest leaves at the optimum, so a climb that could not end is not begun.
        if bits(&model) > BITS_IN_REACH && self.options.method.is_none() {
            self.rounds.require_reach(self.compile(Some(optimum), None)?)?;
        }
        // The first round has no bound, so its width would understate what the climb needs.
        if self.options.circuit.max_qubits.is_some() {
            self.compile(Some(optimum), None)?;
        }
        let falls_short = |best: Decimal| match self.puzzle.sense() {
            Some(Sense::Minimize) => best > optimum,
            _ => best < optimum,
        };
        while self.board().and_then(|it| self.puzzle.objective_of(it)).is_none_or(falls_short) {
            if !self.improve(PERSISTENCE * FINAL_ROUNDS, improved)? {
                return Err(Error::limit("no shot reached the bound"));
            }
        }
        Ok(())
    }

    fn blindly(mut self, improved: &mut Improved) -> Result<Solved> {
        let model = self.puzzle.model();
        let objective = model.objective().expect("only an objective is climbed");
        let (sense, range) = (objective.sense, objective.formula.interval());
        let is_at_the_end = |climb: &Self| {
            let best = climb.board().and_then(|board| climb.puzzle.objective_units_of(board));
            best.is_some_and(|best| !range.contains(sense.improved(best)))
        };
        let cause = loop {
            match self.improve(FINAL_ROUNDS, improved) {
                Ok(true) if !is_at_the_end(&self) => {}
                Ok(_) => break None,
                Err(Error::Limit(cause)) => break Some(cause),
                Err(error) => return Err(error),
            }
        };
        let optimal = Some(is_at_the_end(&self));
        let Some(best) = self.best else { return Err(blind::found_nothing(&self.rounds, cause)) };
        let method = self.rounds.method;
        let skipped = cause.map(|cause| Skipped { method, reason: cause.to_string() });
        Ok(Solved { optimal, skipped: skipped.into_iter().collect(), ..best.after(self.rounds) })
    }

    /// Searches for a solution that is better than the best, and says whether one was measured.
    ///
    /// Leaning coins find a nearby board far sooner than fair ones, and a distant board far later.
    /// So they are given up once the ceiling reaches the fourth root of the candidates, by when they
    /// have cost little beside the square root that fair coins may need.
    fn improve(&mut self, final_rounds: usize, improved: &mut Improved) -> Result<bool> {
        let (bound, mut ceiling, mut found) = (self.next_bound(), 1, None);
        if let Some(near) = self.near()? {
            let leaning = self.compile(bound, Some(near))?;
            let candidates = leaning.header.layout.search_space();
            ceiling = candidates.nth_root(4).to_u64().unwrap_or(u64::MAX).max(2);
            found = self.rounds.search(leaning, ceilings().take_while(|&it| it <= ceiling))?;
        }
        if found.is_none() {
            let fair = self.compile(bound, None)?;
            let ceilings = ceilings_to_the_end(ceiling, &fair, final_rounds);
            found = self.rounds.search(fair, ceilings)?;
        }
        let Some(found) = found else { return Ok(false) };
        improved(&found.solutions[0], Backend::Quantum);
        self.best = Some(found);
        Ok(true)
    }

    fn board(&self) -> Option<&Board> {
        self.best.as_ref().map(|best| &best.solutions[0])
    }

    fn next_bound(&self) -> Option<Decimal> {
        let best = self.puzzle.objective_units_of(self.board()?)?;
        self.puzzle.objective_from_units(self.puzzle.sense()?.improved(best))
    }

    /// The best board so far, or before there is one that of the options.
    fn near(&self) -> Result<Option<Vec<Value>>> {
        match (self.board(), self.puzzle) {
            (Some(Board::Problem(best)), Puzzle::Problem(problem)) => {
                Ok(problem.values(best).filter(|_| self.encoding() == Encoding::Tree))
            }
            _ => self
                .options
                .circuit
                .near
                .as_ref()
                .map(|it| parse_board(it, self.puzzle))
                .transpose(),
        }
    }

    /// Only a tree can lean, and can leave out what the bound rules out.
    fn encoding(&self) -> Encoding {
        match self.options.circuit.encoding {
            Encoding::Auto => Encoding::Tree,
            named => named,
        }
    }

    fn compile(&self, bound: Option<Decimal>, near: Option<Vec<Value>>) -> Result<Compiled> {
        let options = CompileOptions { encoding: self.encoding(), ..self.options.circuit.clone() };
        let subject =
            Subject { puzzle: bounded(self.puzzle, bound)?, bound: None, near, count: None };
        Ok(Compiled::ranked(&subject, &options, self.watch)?.swap_remove(0))
    }
}

/// The logarithm of the number of boards.
fn bits(model: &Model) -> f64 {
    model.variables().iter().map(|variable| (variable.size as f64).log2()).sum()
}

//! The search for one solution or the best. It has a thread of its own, since MiniZinc kills a solver
//! soon after the time limit, and a simulation may be far from its next checkpoint then.

use std::panic;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::pipeline::any_solution;
use crate::{Backend, Board, Error, Puzzle, Result, SolveOptions, Solved, Watch};

#[derive(Clone, Copy)]
pub struct Deadline(pub Option<Instant>);

impl Watch for Deadline {
    fn interrupted(&self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }
}

pub enum Event {
    /// It need not be better than those before it.
    Found(Board, Backend),
    /// The best so far is the optimum.
    ProvedOptimal,
    Ended(Box<Result<Solved>>),
}

pub struct Search {
    events: Receiver<Event>,
    deadline: Deadline,
    worker: Option<JoinHandle<()>>,
}

impl Search {
    pub fn start(puzzle: Puzzle, options: SolveOptions, deadline: Deadline) -> Self {
        let (sender, events) = mpsc::channel();
        let worker = thread::spawn(move || {
            let solved = solve(&puzzle, &options, deadline, &sender);
            _ = sender.send(Event::Ended(Box::new(solved)));
        });
        Self { events, deadline, worker: Some(worker) }
    }

    /// Waits for it. At the deadline the search has ended, whether or not its thread knows.
    pub fn next_event(&mut self) -> Event {
        let left = |end: Instant| end.saturating_duration_since(Instant::now());
        match self.events.recv_timeout(self.deadline.0.map_or(Duration::MAX, left)) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => Event::Ended(Box::new(Err(Error::Interrupted))),
            Err(RecvTimeoutError::Disconnected) => {
                let ending = self.worker.take().and_then(|it| it.join().err());
                panic::resume_unwind(ending.expect("only a panic sends no end"))
            }
        }
    }
}

/// Under a time limit the native solver answers first, in case the circuit overruns.
fn solve(
    puzzle: &Puzzle,
    options: &SolveOptions,
    deadline: Deadline,
    sender: &Sender<Event>,
) -> Result<Solved> {
    let mut found =
        |board: &Board, finder: Backend| _ = sender.send(Event::Found(board.clone(), finder));
    match (deadline.0, puzzle.sense()) {
        (Some(_), None) => {
            found(&any_solution(puzzle, &options.circuit, &deadline)?, Backend::Native);
        }
        (Some(_), Some(_)) if options.backend != Some(Backend::Native) => {
            let natively =
                SolveOptions { backend: Some(Backend::Native), ..SolveOptions::default() };
            if crate::solve_with(puzzle, &natively, &deadline, &mut found)?.optimal == Some(true) {
                _ = sender.send(Event::ProvedOptimal);
            }
        }
        _ => {}
    }
    crate::solve_with(puzzle, options, &deadline, &mut found)
}

//! What an operation on a state may use, and the count of its work.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use fearless_simd::Level;

use crate::analysis::ops::Op;
use crate::analysis::sliced::Stretch;
use crate::sim::limits::{self, Memory};
use crate::{Error, Result, Watch};

/// The fewest amplitudes that are worth handing to a thread.
pub const TASK: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub memory: Memory,
    pub simd: Level,
    pub watch: &'a dyn Watch,
    pub meter: &'a Meter,
    pub stretches: &'a StretchCache,
}

impl Context<'_> {
    /// The context while `bytes` are held.
    pub fn less(self, bytes: usize) -> Self {
        Self { memory: self.memory.less(bytes), ..self }
    }

    /// Counts, before it is done, work of so many nanoseconds on each of `amplitudes`.
    pub fn charge(self, nanoseconds: f64, amplitudes: usize) -> Result<()> {
        self.meter.charge(1e-9 * nanoseconds * amplitudes as f64)
    }
}

/// Counts work in estimated seconds of one core, so that a refusal is the same on every context.
pub struct Meter {
    spent: Cell<f64>,
    /// The share of the circuit's ops that the current path has reached.
    position: Cell<f64>,
    /// The work and the position when the path began to be costly.
    mark: Cell<Option<(f64, f64)>>,
    /// After this much work, the total is projected from it.
    sample: f64,
    /// Whether to stop there in any case.
    is_trial: bool,
}

impl Meter {
    pub fn for_run() -> Self {
        Self::new(8.0, false)
    }

    pub fn for_trial(seconds: f64) -> Self {
        Self::new(seconds, true)
    }

    fn new(sample: f64, is_trial: bool) -> Self {
        let (spent, position, mark) = Default::default();
        Self { spent, position, mark, sample, is_trial }
    }

    pub fn spent(&self) -> f64 {
        self.spent.get()
    }

    /// Whether a trial has done all the work that it may.
    pub fn has_ended(&self) -> bool {
        self.is_trial && self.spent() > self.sample
    }

    pub fn advance_to(&self, position: f64) {
        self.position.set(position);
    }

    /// Starts a new projection, since the next path may run at another speed.
    pub fn change_path(&self) {
        self.mark.set(None);
    }

    pub fn charge(&self, seconds: f64) -> Result<()> {
        let spent = self.spent() + seconds;
        self.spent.set(spent);
        match self.mark.get() {
            _ if self.has_ended() => Err(Error::Interrupted),
            None if spent > self.sample / 8.0 => {
                self.mark.set(Some((spent, self.position.get())));
                limits::check_time(spent)
            }
            Some((then, _)) if spent - then > self.sample => limits::check_time(self.projection()),
            _ => Ok(()),
        }
    }

    /// The work by the end of the path, if it keeps its pace.
    pub fn projection(&self) -> f64 {
        let (spent, position) = (self.spent(), self.position.get());
        let (then, there) = self.mark.get().filter(|mark| mark.1 < position).unwrap_or_default();
        spent + (spent - then) / (position - there).max(f64::EPSILON) * (1.0 - position).max(0.0)
    }
}

/// The stretches that were compiled last. A loop asks for the same few in every round.
#[derive(Default)]
pub struct StretchCache(RefCell<VecDeque<(Vec<Op>, Rc<Stretch>)>>);

impl StretchCache {
    const KEPT: usize = 8;

    pub fn compile(&self, ops: &[Op]) -> Rc<Stretch> {
        let mut recent = self.0.borrow_mut();
        if let Some((_, stretch)) = recent.iter().find(|(known, _)| known == ops) {
            return stretch.clone();
        }
        let stretch = Rc::new(Stretch::compile(ops));
        recent.truncate(Self::KEPT - 1);
        recent.push_front((ops.to_vec(), stretch.clone()));
        stretch
    }
}

//! How much memory and time a simulation may take.

use crate::message::{message, option};
use crate::{Error, Result};

/// The most work, in estimated seconds of one core.
pub const MAX_SECONDS: f64 = 1200.0;

pub fn check_time(seconds: f64) -> Result<()> {
    if seconds <= MAX_SECONDS {
        return Ok(());
    }
    let minutes = MAX_SECONDS / 60.0;
    Err(Error::limit(format!(
        "the simulation would take one core more than {minutes} minutes; try fewer gates or qubits"
    )))
}

/// The bytes that are free to use.
#[derive(Clone, Copy)]
pub struct Memory {
    free: usize,
    limit: usize,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { free: limit, limit }
    }

    /// What is left while `bytes` are held.
    pub fn less(self, bytes: usize) -> Self {
        Self { free: self.free.saturating_sub(bytes), ..self }
    }

    /// How many items of `bytes` each fit.
    pub fn room_for(self, bytes: usize) -> usize {
        self.free / bytes
    }

    pub fn check(self, bytes: f64) -> Result<()> {
        if bytes <= self.free as f64 { Ok(()) } else { Err(self.exhausted()) }
    }

    /// Also fails for more entries than 32 bits can number.
    pub fn check_entries(self, count: f64, bytes_each: usize) -> Result<()> {
        self.check(count * bytes_each as f64)?;
        if count < f64::from(u32::MAX) { Ok(()) } else { Err(denied()) }
    }

    pub fn exhausted(self) -> Error {
        let limit = match self.limit >> 20 {
            0 => format!("{} bytes", self.limit),
            mebibytes => format!("{mebibytes} MiB"),
        };
        Error::limit(message!(
            "the simulation needs more than {limit}; raise ",
            option("max_memory"),
            ", or try a smaller circuit"
        ))
    }

    /// Makes room for `length` items in all, or fails where plain growth would abort the process.
    pub fn reserve<T>(self, items: &mut Vec<T>, length: usize) -> Result<()> {
        self.check(length as f64 * size_of::<T>() as f64)?;
        items.try_reserve_exact(length.saturating_sub(items.len())).map_err(|_| denied())
    }

    /// Makes room for `more` items, in steps that double.
    pub fn grow<T>(self, items: &mut Vec<T>, more: usize) -> Result<()> {
        self.check((items.len() + more) as f64 * size_of::<T>() as f64)?;
        items.try_reserve(more).map_err(|_| denied())
    }

    pub fn copy<T: Copy>(self, items: &[T]) -> Result<Vec<T>> {
        let mut copy = self.vec(items.len())?;
        copy.extend_from_slice(items);
        Ok(copy)
    }

    /// Leaves room for padding the items to whole vectors.
    pub fn filled<T: Copy>(self, item: T, length: usize) -> Result<Vec<T>> {
        let mut items = self.vec(length.next_multiple_of(64))?;
        items.resize(length, item);
        Ok(items)
    }

    pub fn vec<T>(self, capacity: usize) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.reserve(&mut items, capacity)?;
        Ok(items)
    }
}

/// The error for an allocation that the operating system refused.
pub fn denied() -> Error {
    Error::limit("the simulation needs more memory than the system gives it; try a smaller circuit")
}

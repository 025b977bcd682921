//! Long work without the GIL, which Ctrl-C can stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;

use crate::{Result, Watch};

/// How often Python is asked for signals.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Brake(AtomicBool);

impl Watch for Brake {
    fn interrupted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Python handles signals on its main thread alone, so that thread waits while another works.
/// After a signal the worker is not waited for: it stops at its next checkpoint.
pub fn in_background<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&dyn Watch) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (brake, (sender, receiver)) = (Arc::new(Brake::default()), mpsc::channel());
    let watch = Arc::clone(&brake);
    let worker = thread::Builder::new().spawn(move || _ = sender.send(work(&*watch)))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(result) => return Ok(result?),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| brake.0.store(true, Ordering::Relaxed))?,
                Err(RecvTimeoutError::Disconnected) => {
                    panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
                }
            }
        }
    })
}

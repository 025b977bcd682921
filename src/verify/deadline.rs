//! A limit on time, which all long work hears of as it would of Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::Watch;

struct TimedWatch<'a> {
    has_passed: &'a AtomicBool,
    watch: &'a dyn Watch,
}

impl Watch for TimedWatch<'_> {
    fn interrupted(&self) -> bool {
        self.has_passed.load(Ordering::Relaxed) || self.watch.interrupted()
    }
}

/// Does the work under a watch that interrupts it after `time`, and says whether it did. A thread
/// keeps the time, since the kernel asks too often to read a clock.
pub fn within<T>(
    time: Duration,
    watch: &dyn Watch,
    work: impl FnOnce(&dyn Watch) -> T,
) -> (T, bool) {
    let (has_passed, (working, done)) = (&AtomicBool::new(false), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            let is_late = done.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout);
            has_passed.store(is_late, Ordering::Relaxed);
        });
        let result = work(&TimedWatch { has_passed, watch });
        let is_late = has_passed.load(Ordering::Relaxed);
        drop(working);
        (result, is_late)
    })
}

//! A progress bar on stderr, for work that keeps a person at a terminal waiting.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Watch;

/// Quicker work shows no bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(400);
const STEPS: u64 = 1000;

/// The bar is wiped when this is dropped. Off a terminal it is never drawn.
pub struct Progress {
    start: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn start() -> Self {
        Self { start: Instant::now(), bar: OnceLock::new() }
    }

    /// Says beside the bar what has been achieved so far.
    pub fn report(&self, state: String) {
        self.bar().into_iter().for_each(|bar| bar.set_message(state.clone()));
    }

    fn bar(&self) -> Option<&ProgressBar> {
        let bar = || {
            let style = ProgressStyle::with_template("{bar:40} {percent:>3}%, {eta} to go  {msg}");
            ProgressBar::new(STEPS)
                .with_style(style.expect("the template is well formed"))
                .with_finish(ProgressFinish::AndClear)
        };
        (self.start.elapsed() >= DELAY).then(|| self.bar.get_or_init(bar))
    }
}

impl Watch for Progress {
    fn progress(&self, fraction: f64) {
        self.bar().into_iter().for_each(|bar| bar.set_position((fraction * STEPS as f64) as u64));
    }
}

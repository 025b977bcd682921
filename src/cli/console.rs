//! Results to stdout, remarks and errors to stderr.
//!
//! Text may carry colours. They are dropped off a terminal, and under `NO_COLOR`.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use annotate_snippets::Renderer;
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::files;
use crate::{Error, Result};

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();

#[derive(Default)]
pub struct Console {
    /// The reader has gone, as `head` does. That is no failure, and nothing more need be said.
    is_closed: Cell<bool>,
}

impl Console {
    /// Prints `text` as whole lines.
    pub fn print(&self, text: impl Display) -> Result<()> {
        self.print_each([text])
    }

    /// Prints each text as whole lines, and stops early if the reader does.
    pub fn print_each(&self, texts: impl IntoIterator<Item = impl Display>) -> Result<()> {
        let print = |out: &mut dyn Write, text: String| {
            writeln!(out, "{}", text.strip_suffix('\n').unwrap_or(&text))
        };
        self.write(anstream::stdout(), |out| {
            texts.into_iter().try_for_each(|text| print(out, text.to_string()))
        })
    }

    pub fn json(&self, report: &impl Serialize) -> Result<()> {
        self.write(io::stdout(), |out| {
            serde_json::to_writer(&mut *out, report)?;
            writeln!(out)
        })
    }

    /// Writes a document, byte for byte, to `path` or else to stdout.
    pub fn document(&self, path: Option<&Path>, text: &str) -> Result<()> {
        match path {
            Some(path) => self.outcome(files::write(path, text), &files::name(path)),
            None => self.write(io::stdout(), |out| out.write_all(text.as_bytes())),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub fn remark(&self, text: impl Display) {
        if !self.is_closed.get() {
            // If stderr cannot be written, there is nowhere to say so.
            let _ = writeln!(anstream::stderr(), "{text}");
        }
    }

    pub fn error(&self, error: &Error) {
        match error {
            Error::Source(report) => self.remark(report.render(&Renderer::styled())),
            Error::NoSolution(reason) => self.remark(reason),
            _ => self.remark(format_args!("{ERROR}error{ERROR:#}: {error}")),
        }
    }

    fn write(
        &self,
        stdout: impl Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::new(stdout);
        self.outcome(write(&mut out).and_then(|()| out.flush()), "the output")
    }

    fn outcome(&self, written: io::Result<()>, target: &str) -> Result<()> {
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.is_closed.set(true),
            Err(error) => return Err(Error::usage(format!("cannot write {target}: {error}"))),
            Ok(()) => {}
        }
        Ok(())
    }
}

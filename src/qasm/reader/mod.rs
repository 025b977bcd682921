//! Reads all of OpenQASM 2, in one pass and without recursion.
//!
//! `token`, `expression` and `grammar` parse a statement; `program` checks it against the `gates`
//! and `registers` in scope and appends it to the circuit; `expand` makes blocks of definitions.
//! This file follows includes.

mod expand;
mod expression;
mod fault;
mod gates;
mod grammar;
mod number;
mod program;
mod registers;
mod token;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::fault::{Cause, quote};
use self::program::{Include, Program};
use super::{MAX_BYTES, MAX_NESTING};
use crate::circuit::Circuit;
use crate::{Error, Result, Source};

/// Reads a program. It can include `qelib1.inc`, and other files if it has a folder to find them in.
///
/// Angles stay exact where they are rational multiples of `pi`. Identical calls in a row become one
/// [`Call`](crate::circuit::Call) with a count, even through definitions that only repeat a call.
pub fn read(source: &Source, include_dir: Option<&Path>) -> Result<Circuit> {
    let bytes_left = MAX_BYTES.checked_sub(source.text.len());
    let bytes_left = bytes_left.ok_or_else(|| Error::Limit(too_long()))?;
    let mut files = Files { bytes_left, includes_left: MAX_NESTING, unfinished: Vec::new() };
    let mut program = Program::new();
    let folder = include_dir.map(Path::to_path_buf);
    let own_file = include_dir.zip(Path::new(&source.name).file_name());
    let path = own_file.and_then(|(folder, name)| fs::canonicalize(folder.join(name)).ok());
    files.unfinished.push(OpenFile { source: Cow::Borrowed(source), folder, path, done: 0 });

    while let Some(mut file) = files.unfinished.pop() {
        let text = &file.source.text;
        let stop = match file.done {
            0 => program.start(text),
            done => program.resume(&text[done..]),
        };
        if let Some(Include { name, rest }) =
            stop.map_err(|fault| fault.into_error(&file.source))?
        {
            let included = files.open(name, &file);
            let included = included.map_err(|cause| cause.at(name).into_error(&file.source))?;
            file.done = text.len() - rest.len();
            files.unfinished.extend([file, included]);
        }
    }
    Ok(program.into_circuit())
}

/// The comments that a program starts with, before or after its `OPENQASM` line. Each is a slice of
/// `text`, without its `//` and the space after that.
pub fn header(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    loop {
        if let Ok((rest, line)) = token::comment(text.trim_start_matches(token::is_space)) {
            lines.push(line.strip_prefix(token::is_space).unwrap_or(line).trim_end());
            text = rest;
        } else if let Ok((rest, ())) = grammar::version(text)
            && rest.len() < text.len()
        {
            text = rest;
        } else {
            return lines;
        }
    }
}

struct Files<'a> {
    bytes_left: usize,
    includes_left: usize,
    /// Each of these is included by the one before it.
    unfinished: Vec<OpenFile<'a>>,
}

struct OpenFile<'a> {
    source: Cow<'a, Source>,
    /// Where the files that it includes are found.
    folder: Option<PathBuf>,
    /// Its canonical path, if it is a file.
    path: Option<PathBuf>,
    /// How many of its bytes have been read.
    done: usize,
}

impl<'a> Files<'a> {
    fn open(&mut self, name: &str, includer: &OpenFile) -> Result<OpenFile<'a>, Cause> {
        let refusal = |why: &str| format!("cannot include {}: {why}", quote(name));
        if name == "stdgates.inc" {
            let message = refusal("it belongs to OpenQASM 3");
            return Err(Cause::Mistake(message, Some(grammar::VERSION_3_HELP)));
        }
        let Some(folder) = &includer.folder else {
            return Err(Cause::mistake(refusal("the program was not read from a file")));
        };
        let unreadable = |error: io::Error| Cause::mistake(refusal(&error.to_string()));
        let given = folder.join(name);
        let path = fs::canonicalize(&given).map_err(unreadable)?;
        if self.unfinished.iter().chain([includer]).any(|file| file.path.as_ref() == Some(&path)) {
            return Err(Cause::mistake(refusal("the includes form a cycle")));
        }
        // A pipe or a device may never end.
        if !path.is_file() {
            return Err(Cause::mistake(refusal("it is not a regular file")));
        }
        let mut bytes = Vec::new();
        let file = File::open(&path).map_err(unreadable)?;
        file.take(self.bytes_left as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        self.pay_for(&bytes)?;
        Ok(OpenFile {
            source: Cow::Owned(Source::new(
                given.display().to_string(),
                encoding_rs::UTF_8.decode(&bytes).0,
            )),
            folder: given.parent().map(Path::to_path_buf),
            path: Some(path),
            done: 0,
        })
    }

    fn pay_for(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        let too_many = || format!("the program includes more than {MAX_NESTING} files; join some");
        self.includes_left =
            self.includes_left.checked_sub(1).ok_or_else(|| Cause::Limit(too_many()))?;
        self.bytes_left =
            self.bytes_left.checked_sub(bytes.len()).ok_or_else(|| Cause::Limit(too_long()))?;
        Ok(())
    }
}

fn too_long() -> String {
    let limit = MAX_BYTES >> 20;
    format!("the program is over {limit} MiB; shorten it by defining the gates that it repeats")
}

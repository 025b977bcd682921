//! Reads all of OpenQASM 2, in one pass and without recursion.
//!
//! `token`, `expression` and `grammar` parse a statement; `program` checks it against the `gates`
//! and `registers` in scope and appends it to the circuit; `expand` makes blocks of definitions.
//! `files` follows includes, and `report` turns a `fault` into an error.

mod expand;
mod expression;
mod fault;
mod files;
mod gates;
mod grammar;
mod number;
mod program;
mod registers;
mod report;
mod token;

use std::path::Path;

use self::files::Files;
use self::program::{Include, Program};
use crate::circuit::Circuit;
use crate::{Result, Source};

/// Reads a program. It can include `qelib1.inc`, and other files if it has a folder to find them in.
///
/// Angles stay exact where they are rational multiples of `pi`. Identical calls in a row become one
/// [`Call`](crate::circuit::Call) with a count, even through definitions that only repeat a call.
pub fn read(source: &Source, include_dir: Option<&Path>) -> Result<Circuit> {
    let mut files = Files::new(source, include_dir)?;
    let mut program = Program::new();
    while let Some(mut file) = files.unfinished.pop() {
        let text = &file.source.text;
        program.gates.is_private = file.is_private();
        let stop = match file.done {
            0 => program.start(text),
            done => program.resume(&text[done..]),
        };
        if let Some(Include { name, rest }) = stop.map_err(|fault| files.error(fault, &file))? {
            let included = files.open(name, &file);
            let included = included.map_err(|cause| files.error(cause.at(name), &file))?;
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

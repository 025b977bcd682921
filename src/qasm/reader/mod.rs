//! Reads all of OpenQASM 2, and as much of OpenQASM 3 as is a fixed circuit, in one pass.
//!
//! `token`, `expression` and `grammar` parse a statement; `program` checks it against the `gates`
//! and `registers` in `scope` and appends it to the circuit; `expand` makes blocks of definitions.
//! `plain` is a short cut for the commonest statements, and `allowance` bounds the memory.
//! Of version 3, `modify` applies modifiers, and `flow` makes instructions of `if` and `for`. Only
//! those two statements are read by recursion, to a small depth.
//! `files` follows includes, and `report` turns a `fault` into an error.

mod allowance;
mod controlled;
mod expand;
mod expression;
mod fault;
mod files;
mod flow;
mod gates;
mod grammar;
mod modify;
mod number;
mod operator;
mod plain;
mod program;
mod registers;
mod report;
mod scope;
mod token;
mod variables;

use std::path::Path;

use self::files::Files;
pub use self::number::UnstableAngle;
use self::program::{Include, Program};
use crate::circuit::{Circuit, gather};
use crate::{Result, Source, Watch};

/// Reads a program. It can include `qelib1.inc`, `stdgates.inc` and `hqslib1.inc`, and other files if it has a
/// folder to find them in.
///
/// Angles stay exact where they are rational multiples of `pi`. Identical calls in a row become one
/// [`Call`](crate::circuit::Call) with a count, even through definitions that only repeat a call.
/// Measured erasures become gates, as [`gather`] says.
pub fn read(source: &Source, include_dir: Option<&Path>, watch: &dyn Watch) -> Result<Circuit> {
    Ok(read_checking_angles(source, include_dir, watch)?.0)
}

/// [`read`], with the first angle that tools may read differently, if there is one.
pub fn read_checking_angles(
    source: &Source,
    include_dir: Option<&Path>,
    watch: &dyn Watch,
) -> Result<(Circuit, Option<UnstableAngle>)> {
    let mut files = Files::new(source, include_dir)?;
    let mut program = Program::new(&source.text, watch);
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
    let unstable_angle = program.gates.expander.unstable_angle.get();
    let mut circuit = program.into_circuit();
    gather(&mut circuit);
    Ok((circuit, unstable_angle))
}

/// The comments that a program starts with, before or after its `OPENQASM` line. Each is a slice of
/// `text`, without its `//` and the space after that.
pub fn header(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    loop {
        if let Ok((rest, line)) = token::comment(text.trim_start_matches(token::is_space)) {
            lines.push(line.strip_prefix(token::is_space).unwrap_or(line).trim_end());
            text = rest;
        } else if let Ok((rest, Some(_))) = grammar::version(text) {
            text = rest;
        } else {
            return lines;
        }
    }
}

//! Measured bits to boards.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Counts;
use super::header::Header;
use crate::layout::Layout;
use crate::model::Model;
use crate::puzzle::{Board, Puzzle};
use crate::{Error, Result, Source};

/// What the shots of a run mean.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decoded {
    /// The puzzle in the file's header.
    #[serde(skip)]
    pub puzzle: Puzzle,
    /// The most frequent comes first.
    pub outcomes: Vec<Outcome>,
}

/// One measured bit string.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The search bits, with bit 0 on the right.
    pub bits: String,
    /// `None` if the bits name no candidate.
    pub board: Option<Board>,
    /// How many shots gave these bits.
    pub count: u64,
    /// Whether the board solves the puzzle, by the plain rules.
    pub valid: bool,
}

/// Turns counts into boards, by the header of the file that was run, and checks each board.
pub fn decode(qasm: &Source, counts: &Counts) -> Result<Decoded> {
    let advice = "give the file that `qcage compile` wrote, and then the counts";
    let Header { puzzle, layout, .. } =
        Header::find(qasm)?.ok_or_else(|| Header::missing(qasm, advice))?;
    let outcomes = Decoder::new(&puzzle, &layout).outcomes(counts)?;
    Ok(Decoded { puzzle, outcomes })
}

pub(super) struct Decoder<'a> {
    puzzle: &'a Puzzle,
    layout: &'a Layout,
    model: Model,
}

impl<'a> Decoder<'a> {
    pub fn new(puzzle: &'a Puzzle, layout: &'a Layout) -> Self {
        Self { puzzle, layout, model: puzzle.model() }
    }

    pub fn outcomes(&self, counts: &Counts) -> Result<Vec<Outcome>> {
        let mut merged = BTreeMap::<String, u64>::new();
        for (key, count) in &counts.0 {
            let total = merged.entry(search_bits(key, self.layout.width())?).or_default();
            *total = total.saturating_add(*count);
        }
        let outcome = |(bits, count): (String, u64)| {
            let board = self.board(&bits);
            let valid = board.as_ref().is_some_and(|board| self.puzzle.is_solved_by(board));
            Outcome { bits, board, count, valid }
        };
        let mut outcomes: Vec<_> = merged.into_iter().map(outcome).collect();
        outcomes.sort_by_key(|outcome| Reverse(outcome.count));
        Ok(outcomes)
    }

    fn board(&self, bits: &str) -> Option<Board> {
        let bits: Vec<_> = bits.bytes().rev().map(|bit| bit == b'1').collect();
        Some(self.puzzle.board(&self.layout.decode(&self.model, &bits)?))
    }
}

/// Search bits as Qiskit writes them, with bit 0 on the right.
pub(super) fn key(bits: &[bool]) -> String {
    bits.iter().rev().map(|&bit| if bit { '1' } else { '0' }).collect()
}

/// The `width` bits of `result` in one of Qiskit's keys.
fn search_bits(key: &str, width: usize) -> Result<String> {
    let refusal = |cause: &str| {
        let shown: String = key.chars().take(80).flat_map(char::escape_debug).collect();
        Error::usage(format!("the outcome \"{shown}\" {cause}"))
    };
    let is_binary = |text: &str| text.chars().all(|c| matches!(c, '0' | '1' | ' '));
    let bits = match key.strip_prefix("0x") {
        Some(digits) => from_hexadecimal(digits, width),
        // Registers that were added later, as by `measure_all`, are further to the left.
        None => key.rsplit(' ').next().filter(|_| is_binary(key)).map(String::from),
    };
    let bits = bits.ok_or_else(|| refusal("is not a bit string; use Qiskit's `get_counts()`"))?;
    if bits.len() != width {
        return Err(refusal(&format!(
            "has {} bits where this circuit measures {width}; are the counts from another file?",
            bits.len()
        )));
    }
    Ok(bits)
}

/// The number in binary, padded to `width`.
fn from_hexadecimal(digits: &str, width: usize) -> Option<String> {
    let nibble = |digit: char| digit.to_digit(16).map(|nibble| format!("{nibble:04b}"));
    let bits: String = digits.chars().map(nibble).collect::<Option<_>>()?;
    (!bits.is_empty()).then(|| format!("{:0>width$}", bits.trim_start_matches('0')))
}

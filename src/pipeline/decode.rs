//! Measured bits to boards.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::Counts;
use super::header::Header;
use crate::layout::Layout;
use crate::model::Model;
use crate::model::Sense;
use crate::puzzle::problem::Decimal;
use crate::puzzle::{Board, Puzzle};
use crate::syntax::{self, Frequencies};
use crate::{Error, Result, Source, qasm};

/// How to read the keys of counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct DecodeOptions {
    /// The keys have bit 0 on the left, as Braket, Cirq and PennyLane write them.
    #[arg(long)]
    pub reversed: bool,
}

/// What the shots of a run mean.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decoded {
    /// The puzzle in the file's header.
    #[serde(skip)]
    pub puzzle: Puzzle,
    /// The most frequent comes first.
    pub outcomes: Vec<Outcome>,
    /// The share of the shots that would be solutions if the keys were read from their other end.
    /// It is given only where that looks like the right way to read them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solved_if_reversed: Option<f64>,
}

/// One measured bit string.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The search bits, with bit 0 on the right.
    pub bits: String,
    /// `None` if the bits name no candidate.
    pub board: Option<Board>,
    /// How many shots gave these bits. 0 if probabilities were decoded.
    pub count: u64,
    /// Their probability, if probabilities were decoded.
    pub probability: Option<f64>,
    /// Whether the board solves the puzzle, by the plain rules, and reaches any bound.
    pub valid: bool,
    /// The board's, if it keeps the constraints of a problem that has one. It may miss the bound.
    pub objective: Option<Decimal>,
}

impl Outcome {
    /// The count or the probability, whichever it has.
    pub fn weight(&self) -> f64 {
        self.probability.unwrap_or(self.count as f64)
    }
}

/// The solution with the best objective, and of those the first.
pub(crate) fn best_solution<'a>(puzzle: &Puzzle, outcomes: &'a [Outcome]) -> Option<&'a Outcome> {
    let solutions = outcomes.iter().filter(|outcome| outcome.valid);
    match puzzle.sense() {
        Some(Sense::Maximize) => solutions.min_by_key(|outcome| Reverse(outcome.objective)),
        _ => solutions.min_by_key(|outcome| outcome.objective),
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("bits", &self.bits)?;
        map.serialize_entry("board", &self.board)?;
        match self.probability {
            Some(probability) => map.serialize_entry("count", &probability)?,
            None => map.serialize_entry("count", &self.count)?,
        }
        map.serialize_entry("valid", &self.valid)?;
        if let Some(objective) = &self.objective {
            map.serialize_entry("objective", objective)?;
        }
        map.end()
    }
}

/// Turns counts into boards, by the header of the file that was run, and checks each board.
pub fn decode(qasm: &Source, counts: &Counts) -> Result<Decoded> {
    let counts = Frequencies::Counts(counts.0.clone());
    Decoded::of(header(qasm)?, qasm, &counts, DecodeOptions::default())
}

/// As [`decode`], from a file of counts or of probabilities, in JSON or as Python prints them.
pub fn decode_file(qasm: &Source, counts: &Source, options: DecodeOptions) -> Result<Decoded> {
    let header = header(qasm)?;
    let frequencies = syntax::parse_counts(counts, Some(header.layout.width()))?;
    Decoded::of(header, qasm, &frequencies, options)
}

fn header(qasm: &Source) -> Result<Header> {
    let advice = "give the file that qcage compiled, and then the counts";
    Header::find(qasm)?.ok_or_else(|| Header::missing(qasm, advice))
}

impl Decoded {
    fn of(
        header: Header,
        file: &Source,
        frequencies: &Frequencies,
        options: DecodeOptions,
    ) -> Result<Self> {
        let Header { puzzle, layout, .. } = header;
        let erasure_bits = qasm::erasure_bits(&file.text);
        let decoder = Decoder { erasure_bits, ..Decoder::new(&puzzle, &layout) };
        let outcomes = match frequencies {
            Frequencies::Counts(counts) => decoder.merged(counts, options, add_count),
            Frequencies::Probabilities(shares) => decoder.merged(shares, options, add_probability),
        }?;
        let solved_if_reversed = decoder.solved_if_reversed(&outcomes);
        Ok(Self { puzzle, outcomes, solved_if_reversed })
    }
}

fn add_count(outcome: &mut Outcome, count: u64) {
    outcome.count = outcome.count.saturating_add(count);
}

fn add_probability(outcome: &mut Outcome, probability: f64) {
    *outcome.probability.get_or_insert(0.0) += probability;
}

pub(super) struct Decoder<'a> {
    pub puzzle: &'a Puzzle,
    /// The same without its bound, if it has an objective.
    unbounded: Option<Puzzle>,
    layout: &'a Layout,
    model: Model,
    /// A key may have so many more bits on its left, which mean nothing.
    erasure_bits: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(puzzle: &'a Puzzle, layout: &'a Layout) -> Self {
        let unbounded = puzzle.sense().map(|_| puzzle.without_bound());
        Self { puzzle, unbounded, layout, model: puzzle.model(), erasure_bits: 0 }
    }

    pub fn outcomes(&self, counts: &Counts) -> Result<Vec<Outcome>> {
        self.merged(&counts.0, DecodeOptions::default(), add_count)
    }

    /// What some search bits mean, before any shot is counted.
    pub fn outcome(&self, bits: String) -> Outcome {
        let board = self.board(&bits);
        let valid = board.as_ref().is_some_and(|board| self.puzzle.is_solved_by(board));
        let judged = self.unbounded.as_ref().zip(board.as_ref());
        let feasible = judged.filter(|(puzzle, board)| puzzle.is_solved_by(board));
        let objective = feasible.and_then(|(puzzle, board)| puzzle.objective_of(board));
        Outcome { bits, board, count: 0, probability: None, valid, objective }
    }

    fn merged<T: Copy>(
        &self,
        figures: &[(String, T)],
        options: DecodeOptions,
        add: fn(&mut Outcome, T),
    ) -> Result<Vec<Outcome>> {
        let mut merged = BTreeMap::<String, Outcome>::new();
        for (key, figure) in figures {
            let bits = search_bits(key, self.layout.width(), self.erasure_bits, options)?;
            add(merged.entry(bits).or_insert_with_key(|bits| self.outcome(bits.clone())), *figure);
        }
        let mut outcomes: Vec<_> = merged.into_values().collect();
        outcomes.sort_by(|a, b| b.weight().total_cmp(&a.weight()).then(b.count.cmp(&a.count)));
        Ok(outcomes)
    }

    /// Keys look reversed if that turns the most frequent outcome into a solution, and at least
    /// doubles the solutions' share.
    fn solved_if_reversed(&self, outcomes: &[Outcome]) -> Option<f64> {
        let solves_reversed = |it: &&Outcome| self.outcome(reversed(&it.bits)).valid;
        outcomes.first().filter(|top| !top.valid).filter(solves_reversed)?;
        let now: f64 = outcomes.iter().filter(|it| it.valid).map(Outcome::weight).sum();
        let then: f64 = outcomes.iter().filter(solves_reversed).map(Outcome::weight).sum();
        (then > 2.0 * now).then(|| then / outcomes.iter().map(Outcome::weight).sum::<f64>())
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
fn search_bits(
    key: &str,
    width: usize,
    erasure_bits: usize,
    options: DecodeOptions,
) -> Result<String> {
    let refusal = |cause: &str| {
        let shown: String = key.chars().take(80).flat_map(char::escape_debug).collect();
        Error::usage(format!("the outcome \"{shown}\" {cause}"))
    };
    let is_binary = |text: &str| text.chars().all(|c| matches!(c, '0' | '1' | ' '));
    let bits = match key.split_at_checked(2) {
        Some(("0x", digits)) => from_number(digits, 4, width + erasure_bits),
        Some(("0b", digits)) => from_number(digits, 1, width + erasure_bits),
        _ => is_binary(key).then(|| key.to_owned()),
    };
    let bits = bits.ok_or_else(|| refusal("is not a bit string; use Qiskit's `get_counts()`"))?;
    let bits = if options.reversed { reversed(&bits) } else { bits };
    // Registers that were added later, as by `measure_all`, are further to the left.
    let bits = bits.rsplit(' ').next().unwrap_or_default();
    let bits = if bits.len() == width + erasure_bits { &bits[erasure_bits..] } else { bits };
    if bits.len() != width {
        return Err(refusal(&format!(
            "has {} bits where this circuit measures {width}; are the counts from another file?",
            bits.len()
        )));
    }
    Ok(bits.to_owned())
}

/// A number whose digits have `size` bits each, in binary and padded to `width`.
fn from_number(digits: &str, size: usize, width: usize) -> Option<String> {
    let spelt = |digit: char| digit.to_digit(1 << size).map(|digit| format!("{digit:0size$b}"));
    let bits: String = digits.chars().map(spelt).collect::<Option<_>>()?;
    let significant = bits.trim_start_matches('0');
    (!bits.is_empty()).then(|| "0".repeat(width.saturating_sub(significant.len())) + significant)
}

fn reversed(bits: &str) -> String {
    bits.chars().rev().collect()
}

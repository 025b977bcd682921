//! Random formulas and graphs, as DIMACS files.
//!
//! A planted instance is drawn from the clauses or edges that agree with a hidden solution. It has
//! that solution and perhaps others, and can be easier than a uniform one of its size.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};

use super::random::Random;
use crate::message::{message, option};
use crate::model::{Invalid, MAX_CONSTRAINTS, MAX_EXTENT, MAX_VALUES, MAX_VARIABLES};
use crate::syntax::MAX_BYTES;
use crate::{Error, Result};

/// The clauses to a variable at which about half of all large formulas in 3-SAT are satisfiable.
const SAT_THRESHOLD: f64 = 4.26;

/// The edges to a vertex just below which large graphs stop being 3-colourable.
const COLOURING_THRESHOLD: f64 = 2.3;

/// Random k-SAT: each clause is drawn by itself, and has different variables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    pub variables: usize,
    /// The literals in a clause.
    pub width: usize,
    /// Clauses to a variable.
    pub ratio: Option<f64>,
    pub is_planted: bool,
}

/// A random graph with a given number of different edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graph {
    pub vertices: usize,
    pub edges: Option<EdgeCount>,
    /// The colours of a planted colouring, whose classes are as equal as they can be.
    pub planted_colors: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EdgeCount {
    PerVertex(f64),
    /// The share of all pairs of vertices.
    Density(f64),
}

impl Formula {
    pub fn text(&self, seed: u64) -> Result<String> {
        let Self { variables, width, is_planted, .. } = *self;
        let count = self.clause_count()?;
        let mut random = Random::seed_from_u64(seed);
        let hidden = (0..variables).map(|_| random.random::<bool>()).collect_vec();
        let literal = |(at, value): (usize, bool)| (at as i64 + 1) * if value { 1 } else { -1 };
        let mut clause = || loop {
            let chosen = index::sample(&mut random, variables, width).into_iter().sorted();
            let literals = chosen.map(|at| (at, random.random::<bool>())).collect_vec();
            if !is_planted || literals.iter().any(|&(at, value)| hidden[at] == value) {
                break format!("{} 0\n", literals.into_iter().map(literal).format(" "));
            }
        };
        let clauses: String = (0..count).map(|_| clause()).collect();
        let comments = if is_planted {
            let solution = solution_lines(hidden.iter().copied().enumerate().map(literal));
            format!("c Random {width}-SAT, satisfiable by a planted solution.\n{solution}")
        } else {
            format!("c Uniform random {width}-SAT. It may have no solution.\n")
        };
        within_limit(format!("{comments}p cnf {variables} {count}\n{clauses}"))
    }

    fn clause_count(&self) -> Result<usize> {
        let variables = checked_variables(self.variables)?;
        if !(1..=variables).contains(&self.width) {
            return Err(Error::usage(message!(
                "a clause has different variables, so ",
                option("width"),
                " must be from 1 to {variables}"
            )));
        }
        let Some(ratio) = self.ratio.or((self.width == 3).then_some(SAT_THRESHOLD)) else {
            let (ratio, width) = (option("ratio"), option("width"));
            return Err(Error::usage(message!(ratio, " has a default only for ", width.is(3))));
        };
        let count = at_ratio(ratio, variables)?;
        check_size(count, 2 * (variables + count.saturating_mul(self.width).min(MAX_EXTENT)))?;
        Ok(count)
    }
}

impl Graph {
    pub fn text(&self, seed: u64) -> Result<String> {
        let vertices = checked_variables(self.vertices)?;
        if self.planted_colors.is_some_and(|colors| !(1..=MAX_VALUES).contains(&colors)) {
            return Err(Error::usage(message!(
                option("colors"),
                " must be from 1 to {MAX_VALUES}"
            )));
        }
        let mut random = Random::seed_from_u64(seed);
        // Without a planted colouring, each vertex has a colour of its own.
        let classes = self.planted_colors.unwrap_or(vertices);
        let mut hidden = (0..vertices).map(|vertex| vertex % classes + 1).collect_vec();
        hidden.shuffle(&mut random);
        let room = pairs(vertices) - hidden.iter().counts().into_values().map(pairs).sum::<u64>();
        let count = self.edge_count(room)?;
        let edges = draw_edges(&hidden, count, room, &mut random);
        let edges: String = edges.iter().map(|[a, b]| format!("e {} {}\n", a + 1, b + 1)).collect();
        let comments = match self.planted_colors {
            Some(colors) => {
                let solution = solution_lines(hidden.iter());
                format!("c A random graph with a planted {colors}-colouring.\n{solution}")
            }
            None => "c A uniform random graph.\n".into(),
        };
        within_limit(format!("{comments}p edge {vertices} {count}\n{edges}"))
    }

    /// `room` is the number of pairs that may be joined.
    fn edge_count(&self, room: u64) -> Result<usize> {
        let count = match self.edges {
            None => (at_ratio(COLOURING_THRESHOLD, self.vertices)? as u64).min(room) as usize,
            Some(EdgeCount::PerVertex(ratio)) => at_ratio(ratio, self.vertices)?,
            Some(EdgeCount::Density(share @ 0.0..=1.0)) => {
                (share * pairs(self.vertices) as f64).round() as usize
            }
            Some(EdgeCount::Density(_)) => {
                return Err(Error::usage(message!(option("density"), " must be from 0 to 1")));
            }
        };
        if count as u64 > room {
            let colours = self.planted_colors.map(|colors| format!(" in {colors} colours"));
            return Err(Error::usage(format!(
                "{} vertices{} have room for {room} edges, not {count}; ask for fewer",
                self.vertices,
                colours.unwrap_or_default()
            )));
        }
        let values = self.planted_colors.unwrap_or(1);
        check_size(count, (self.vertices + 2 * count.min(MAX_EXTENT)).saturating_mul(values))?;
        Ok(count)
    }
}

/// `count` of the `room` pairs of vertices whose colours differ.
fn draw_edges(
    colors: &[usize],
    count: usize,
    room: u64,
    random: &mut Random,
) -> BTreeSet<[usize; 2]> {
    let is_allowed = |&[a, b]: &[usize; 2]| colors[a] != colors[b];
    // In a dense graph, most pairs that are drawn singly would be edges already.
    if 2 * count as u64 > room {
        let mut allowed = (0..colors.len()).array_combinations().filter(is_allowed).collect_vec();
        allowed.shuffle(random);
        return allowed.into_iter().take(count).collect();
    }
    let mut edges = BTreeSet::new();
    while edges.len() < count {
        let [a, b] = [(); 2].map(|()| random.random_range(..colors.len()));
        edges.extend(Some([a.min(b), a.max(b)]).filter(is_allowed));
    }
    edges
}

fn pairs(count: usize) -> u64 {
    count as u64 * (count as u64 - 1) / 2
}

fn checked_variables(count: usize) -> Result<usize> {
    match count {
        0 => Err(Error::usage(Invalid::VariableCount.to_string())),
        1..=MAX_VARIABLES => Ok(count),
        _ => Err(past(Invalid::VariableCount)),
    }
}

fn at_ratio(ratio: f64, size: usize) -> Result<usize> {
    if !(0.0..f64::INFINITY).contains(&ratio) {
        return Err(Error::usage(message!(option("ratio"), " must be 0 or more")));
    }
    Ok((ratio * size as f64).round() as usize)
}

fn check_size(constraints: usize, extent: usize) -> Result<()> {
    if constraints > MAX_CONSTRAINTS {
        return Err(past(Invalid::ConstraintCount));
    }
    if extent > MAX_EXTENT { Err(past(Invalid::Extent)) } else { Ok(()) }
}

fn within_limit(text: String) -> Result<String> {
    if text.len() > MAX_BYTES {
        return Err(past(format_args!("a puzzle file may be at most {} MiB", MAX_BYTES >> 20)));
    }
    Ok(text)
}

fn past(limit: impl std::fmt::Display) -> Error {
    Error::limit(format!("{limit}; ask for a smaller one"))
}

/// The hidden solution as comments, in lines that are short enough for any reader of DIMACS.
fn solution_lines(values: impl Iterator<Item = impl std::fmt::Display>) -> String {
    let lines = values.chunks(10);
    lines.into_iter().map(|line| format!("c solution {}\n", line.format(" "))).collect()
}

//! DIMACS files: a formula in conjunctive normal form, or a graph to colour.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::error::context;
use nom::sequence::preceded;

use super::build::{build, past};
use super::grammar::integer;
use crate::message::{message, option};
use crate::model::{Invalid, MAX_VARIABLES, Relation, Variable, VariableId};
use crate::puzzle::problem::{Addend, Condition, Problem, Statement};
use crate::syntax::mistake::{Mistake, Reading, recover, unless_any};
use crate::syntax::token::{At, Parsed, blanks, index, keyword, located, whole, words};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Formula,
    Graph,
}

/// The lines from the `p` line on, without comments.
pub struct Dimacs<'a> {
    format: Format,
    lines: Vec<&'a str>,
}

impl<'a> Dimacs<'a> {
    pub fn find(lines: &[&'a str]) -> Option<Self> {
        let opens = |(at, line): (usize, &&str)| Some((at, format(line).ok()?.1));
        let (first, format) = lines.iter().enumerate().find_map(opens)?;
        // SATLIB's files end with `%` and a stray `0`.
        let lines = lines[first..].iter().take_while(|line| !line.starts_with('%'));
        Some(Self {
            format,
            lines: lines.copied().filter(|line| !line.starts_with(['c', 'C'])).collect(),
        })
    }

    pub fn is_graph(&self) -> bool {
        self.format == Format::Graph
    }

    pub fn read(&self, colors: Option<usize>) -> Reading<'a, Problem> {
        let count = |what| preceded(blanks, context(what, located(index)));
        let counts = (
            format,
            count("the number of variables or vertices"),
            count("the number of clauses or edges"),
        );
        let (_, variables, constraints) = whole(counts, self.lines[0]).map_err(Mistake::from)?;
        match variables.value {
            0 => return Err(Mistake::new(variables.place, "a problem needs a variable").into()),
            1..=MAX_VARIABLES => {}
            _ => return Err(past(Invalid::VariableCount)),
        }
        let declare = |letter: char, lowest, size| {
            (1..=variables.value)
                .map(|number| Variable { name: format!("{letter}{number}"), lowest, size })
                .collect()
        };
        let body = &self.lines[1..];
        match (self.format, colors) {
            (Format::Formula, _) => {
                build(declare('x', 0, 2), clauses(body, variables, constraints)?)
            }
            (Format::Graph, Some(colors)) => {
                build(declare('v', 1, colors), edges(body, variables, constraints)?)
            }
            (Format::Graph, None) => {
                Err(Mistake::new(self.lines[0], "a graph needs a number of colours")
                    .help(message!("pass it, as in ", option("colors").is(4)))
                    .into())
            }
        }
    }
}

fn format(input: &str) -> Parsed<'_, Format> {
    let graph = alt((keyword("edge"), keyword("edges"), keyword("col"))).map(|_| Format::Graph);
    preceded((keyword("p"), blanks), alt((keyword("cnf").map(|_| Format::Formula), graph)))
        .parse(input)
}

/// A clause ends with 0, wherever the lines break. The last may go without.
fn clauses<'a>(
    lines: &[&'a str],
    variables: At<'a, usize>,
    stated: At<'a, usize>,
) -> Reading<'a, Vec<At<'a, Statement>>> {
    let (mut clauses, mut literals, mut mistakes) = (vec![], vec![], vec![]);
    for word in lines.iter().flat_map(|line| words(line)) {
        let literal = whole(integer, word).map_err(|_| {
            Mistake::needed("a literal", word)
                .help("a clause is numbers such as `1 -3 4`, and then 0")
        });
        match recover(literal, &mut mistakes) {
            Some(0) => {
                clauses.push(At { place: word, value: clause(std::mem::take(&mut literals)) })
            }
            Some(literal) => {
                let id =
                    numbered(At { place: word, value: literal.unsigned_abs() as usize }, variables);
                literals.extend(recover(id, &mut mistakes).map(|id| {
                    Condition::between(
                        Addend::variable(id),
                        Relation::Equal,
                        Addend::constant((literal > 0).into()),
                    )
                }));
            }
            None => {}
        }
    }
    if !literals.is_empty() {
        clauses.push(stated.with(clause(literals)));
    }
    if mistakes.is_empty() && clauses.len() != stated.value {
        mistakes.push(miscount(stated, clauses.len(), "clauses"));
    }
    unless_any(mistakes, clauses)
}

fn clause(mut literals: Vec<Condition>) -> Statement {
    if literals.is_empty() {
        literals.push(Condition::between(
            Addend::constant(0),
            Relation::Equal,
            Addend::constant(1),
        ));
    }
    Statement::AnyOf(literals)
}

/// Published files list each edge once or twice, and count them in either way.
fn edges<'a>(
    lines: &[&'a str],
    vertices: At<'a, usize>,
    stated: At<'a, usize>,
) -> Reading<'a, Vec<At<'a, Statement>>> {
    let edge = |line: &'a str| {
        let vertex = || preceded(blanks, context("a vertex", located(index)));
        let (_, a, b) =
            whole((context("an edge such as `e 1 2`", keyword("e")), vertex(), vertex()), line)?;
        let (a, b) = (numbered(a, vertices)?, numbered(b, vertices)?);
        Ok(At { place: line, value: (a.min(b), a.max(b)) })
    };
    // An `n` line gives a vertex a weight, which does not change its colour.
    let lines = lines.iter().filter(|line| keyword("n").parse(line).is_err());
    let mut mistakes = vec![];
    let listed = lines.filter_map(|line| recover(edge(line), &mut mistakes)).collect_vec();
    let distinct = listed.iter().unique_by(|edge| edge.value).collect_vec();
    if mistakes.is_empty()
        && ![listed.len(), distinct.len(), 2 * distinct.len()].contains(&stated.value)
    {
        mistakes.push(miscount(stated, listed.len(), "edges"));
    }
    let differ =
        |(a, b)| Condition::between(Addend::variable(a), Relation::NotEqual, Addend::variable(b));
    let statements =
        distinct.iter().map(|edge| edge.with(Statement::AnyOf(vec![differ(edge.value)])));
    unless_any(mistakes, statements.collect())
}

fn numbered<'a>(number: At<'a, usize>, count: At<'a, usize>) -> Result<VariableId, Mistake<'a>> {
    if (1..=count.value).contains(&number.value) {
        return Ok(VariableId::new(number.value - 1));
    }
    Err(Mistake::needed(&format!("a number from 1 to {}", count.value), number.place)
        .related(count.place, "the count"))
}

fn miscount<'a>(stated: At<'a, usize>, found: usize, things: &str) -> Mistake<'a> {
    Mistake::new(
        stated.place,
        format!("this says {} {things}, but the file has {found}", stated.value),
    )
    .help("check that the file is whole, or correct the count")
}

//! DIMACS files: a formula in conjunctive normal form, or a graph to colour.
//!
//! These are the largest files that qcage reads, so their lines are read once and not kept.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::alpha1;
use nom::combinator::verify;
use nom::error::context;
use nom::sequence::preceded;
use rustc_hash::FxHashSet;

use super::build::{MAX_MISTAKES, Statements, past};
use super::words::integer;
use crate::diagnostic::quoted;
use crate::message::{message, option};
use crate::model::{Invalid, MAX_VARIABLES, Relation};
use crate::puzzle::problem::{Declaration, Expression, NameId, Problem, Statement};
use crate::syntax::mistake::{Mistake, Reading, Refusal, recover, unless_any};
use crate::syntax::token::{
    self, At, blanks, index, is_blank, keyword, located, onward, whole, words,
};

const OTHER_FORMATS: [&str; 10] =
    ["wcnf", "gcnf", "inccnf", "knf", "dnf", "sat", "band", "max", "sp", "tw"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Formula,
    Graph,
    /// A relative with weights or other constraints.
    Other,
}

pub struct Dimacs<'a> {
    format: Format,
    header: &'a str,
    /// The text above the `p` line, which is a title.
    above: &'a str,
    /// The text from the `p` line on.
    text: &'a str,
}

impl<'a> Dimacs<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        token::lines(text).find_map(|header| {
            let format = preceded((keyword("p"), blanks), format).parse(header).ok()?.1;
            let below = onward(text, header);
            Some(Self { format, header, above: &text[..text.len() - below.len()], text: below })
        })
    }

    fn body(&self) -> impl Iterator<Item = &'a str> + Clone {
        without_comments(token::lines(self.text).skip(1))
    }

    pub fn read(&self, colors: Option<usize>) -> Reading<'a, Problem> {
        let is_content = |line: &&str| as_clause(line).or_else(|| as_edge(line)).is_some();
        if let Some(stray) = token::lines(self.above).find(is_content) {
            let mistake = Mistake::new(stray, "this comes before the `p` line");
            return Err(mistake
                .help("move it below, or start it with `c` if it is a comment")
                .into());
        }
        let refusal = |message| Mistake::new(self.header, message);
        let (letter, lowest, highest) = match (self.format, colors) {
            (Format::Formula, None) => ('x', 0, 1),
            (Format::Graph, Some(colors)) => ('v', 1, colors as i64),
            (Format::Formula, Some(_)) => {
                let help = message!("leave out ", option("colors"));
                return Err(refusal("this is not a DIMACS graph").help(help).into());
            }
            (Format::Graph, None) => {
                let help = message!("pass it, as in ", option("colors").is(4));
                return Err(refusal("a graph needs a number of colours").help(help).into());
            }
            (Format::Other, _) => {
                let mistake = refusal("of the DIMACS formats, qcage reads `p cnf` and `p edge`");
                return Err(mistake.help("write other constraints as a `problem`").into());
            }
        };
        let count = |what| preceded(blanks, context(what, located(index)));
        let counts = (
            (keyword("p"), blanks, alpha1),
            count("the number of variables or vertices"),
            count("the number of clauses or edges"),
        );
        let (_, variables, stated) = whole(counts, self.header).map_err(Mistake::from)?;
        match variables.value {
            0 => return Err(Mistake::new(variables.place, "a problem needs a variable").into()),
            1..=MAX_VARIABLES => {}
            _ => return Err(past(Invalid::VariableCount)),
        }
        let declare = |number| Declaration::variable(format!("{letter}{number}"), lowest, highest);
        let mut statements =
            Statements::new((1..=variables.value).map(|it| variables.with(declare(it))));
        match self.format {
            Format::Graph => self.read_edges(variables, stated, &mut statements)?,
            _ => self.read_clauses(variables, stated, &mut statements)?,
        }
        statements.into_problem()
    }

    /// A clause ends with 0, wherever the lines break. The last may go without.
    fn read_clauses(
        &self,
        variables: At<'a, usize>,
        stated: At<'a, usize>,
        clauses: &mut Statements<'a>,
    ) -> Reading<'a, ()> {
        let (mut literals, mut mistakes) = (vec![], vec![]);
        let mut words = self.body().flat_map(words).peekable();
        while let Some(word) = words.next().filter(|_| mistakes.len() < MAX_MISTAKES) {
            match recover(literal(word, variables), &mut mistakes) {
                Some(Some(literal)) => literals.push(literal),
                // Some files close with one more 0, which their count leaves out.
                Some(None)
                    if literals.is_empty()
                        && clauses.len() == stated.value
                        && words.peek().is_none() => {}
                Some(None) => clauses.push(word, clause(&mut literals))?,
                None => {}
            }
        }
        if !literals.is_empty() {
            clauses.push(stated.place, clause(&mut literals))?;
        }
        if mistakes.is_empty() && clauses.len() != stated.value {
            let unended = self.body().find(|line| token::words(line).last() != Some("0"));
            mistakes.push(match unended.filter(|_| self.body().count() == stated.value) {
                Some(line) => Mistake::new(line, "this clause does not end with 0")
                    .help("a clause runs on over lines until a 0, so end each with one"),
                None => miscount(stated, clauses.len(), "clauses"),
            });
        }
        unless_any(mistakes, ())
    }

    /// Published files list each edge once or twice, and count them in either way.
    fn read_edges(
        &self,
        vertices: At<'a, usize>,
        stated: At<'a, usize>,
        edges: &mut Statements<'a>,
    ) -> Reading<'a, ()> {
        // These give a vertex's weight or place, or the settings of the program that made the graph.
        let is_remark =
            |line: &str| ["n", "d", "v", "x"].iter().any(|it| keyword(it).parse(line).is_ok());
        let (mut listed, mut seen, mut mistakes) = (0, FxHashSet::default(), vec![]);
        for line in self.body().filter(|line| !is_remark(line)) {
            listed += 1;
            match recover(edge(line, vertices), &mut mistakes) {
                Some(ends) if seen.insert(ends) => {
                    let [a, b] = ends.map(Expression::name);
                    edges.push(line, Statement::holds(a.compare(Relation::NotEqual, b)))?;
                }
                _ if mistakes.len() == MAX_MISTAKES => return Err(Refusal::Mistakes(mistakes)),
                _ => {}
            }
        }
        if mistakes.is_empty() && ![listed, seen.len(), 2 * seen.len()].contains(&stated.value) {
            mistakes.push(miscount(stated, listed, "edges"));
        }
        unless_any(mistakes, ())
    }
}

fn format(input: &str) -> token::Parsed<'_, Format> {
    let graph = alt((keyword("edge"), keyword("edges"), keyword("col")));
    let other = verify(alpha1, |name: &str| OTHER_FORMATS.contains(&&*name.to_ascii_lowercase()));
    alt((
        keyword("cnf").map(|_| Format::Formula),
        graph.map(|_| Format::Graph),
        other.map(|_| Format::Other),
    ))
    .parse(input)
}

/// SATLIB's files end with `%` and a stray `0`.
fn without_comments<'a>(
    lines: impl Iterator<Item = &'a str> + Clone,
) -> impl Iterator<Item = &'a str> + Clone {
    lines.take_while(|line| !line.starts_with('%')).filter(|line| !is_comment(line))
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['c', 'C'])
}

/// A variable and the number that makes the literal true, or `None` for the 0 that ends a clause.
fn literal<'a>(
    word: &'a str,
    variables: At<'a, usize>,
) -> Result<Option<(NameId, i64)>, Mistake<'a>> {
    let number = word.parse::<i64>().or_else(|_| whole(integer, word)).map_err(|_| {
        Mistake::needed("a literal", word).help(match word {
            "a" | "e" => "qcage reads no quantifiers",
            _ if word.starts_with('x') && word.len() > 1 => "qcage reads no XOR clauses",
            _ => "a clause is numbers such as `1 -3 4`, and then 0",
        })
    })?;
    if number == 0 {
        return Ok(None);
    }
    let id =
        numbered(At { place: word, value: token::to_index(number.unsigned_abs()) }, variables)?;
    Ok(Some((id, (number > 0).into())))
}

/// Takes the literals so far.
fn clause(literals: &mut Vec<(NameId, i64)>) -> Statement {
    if literals.is_empty() {
        return Statement::holds(Expression::truth(false));
    }
    Statement::Literals(std::mem::take(literals))
}

/// The lower end comes first.
fn edge<'a>(line: &'a str, vertices: At<'a, usize>) -> Result<[NameId; 2], Mistake<'a>> {
    let vertex = || preceded(blanks, context("a vertex", located(index)));
    let (_, a, b) =
        whole((context("an edge such as `e 1 2`", keyword("e")), vertex(), vertex()), line)?;
    let (a, b) = (numbered(a, vertices)?, numbered(b, vertices)?);
    Ok([a.min(b), a.max(b)])
}

fn numbered<'a>(number: At<'a, usize>, count: At<'a, usize>) -> Result<NameId, Mistake<'a>> {
    if (1..=count.value).contains(&number.value) {
        return Ok(NameId::new(number.value - 1));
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

/// The mistake in a file of clauses or of edges that has no `p` line.
pub fn missing_header<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let body = || without_comments(lines.iter().copied());
    // Rows of a grid can end with 0 too, but have no signs and no `c` lines.
    let is_marked =
        |line: &&str| !is_comment(line) && line.contains('-') || words(line).next() == Some("c");
    let is_formula = body().all(|line| as_clause(line).is_some()) && lines.iter().any(is_marked);
    let is_graph = body().all(|line| as_edge(line).is_some());
    let [first, _] = body().next_array().filter(|_| is_formula || is_graph)?;
    let (what, format) = if is_graph { ("graph", "edge") } else { ("formula", "cnf") };
    let named = body().filter_map(|line| as_clause(line).or_else(|| as_edge(line))).flatten();
    let header = format!("p {format} {} {}", named.map(i32::unsigned_abs).max()?, body().count());
    let mistake = Mistake::new(first, format!("this DIMACS {what} has no `p {format}` line"));
    Some(mistake.help(format!("put {} above it", quoted(&header))))
}

fn as_numbers(line: &str) -> Option<Vec<i32>> {
    words(line).map(|it| it.parse().ok()).collect()
}

/// The literals of a line that is one whole clause.
fn as_clause(line: &str) -> Option<Vec<i32>> {
    let mut literals = as_numbers(line)?;
    (literals.pop()? == 0 && !literals.is_empty() && !literals.contains(&0)).then_some(literals)
}

fn as_edge(line: &str) -> Option<Vec<i32>> {
    as_numbers(line.strip_prefix('e')?.strip_prefix(is_blank)?).filter(|ends| ends.len() == 2)
}

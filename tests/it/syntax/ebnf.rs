//! A recogniser for the EBNF in `grammar/`, so that the grammar is run and not only read.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use itertools::Itertools;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until, take_while1};
use nom::character::complete::{char, hex_digit1, multispace1, none_of, one_of};
use nom::combinator::{all_consuming, not, opt};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

pub struct Grammar<'g> {
    rules: HashMap<&'g str, Expression<'g>>,
}

enum Expression<'g> {
    Text(&'g str),
    Class {
        is_negated: bool,
        ranges: Vec<RangeInclusive<u32>>,
    },
    Rule(&'g str),
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    /// With `?`, `*` or `+`.
    Repeat(Box<Self>, char),
}

/// Byte offsets into the text.
type Places = BTreeSet<usize>;

impl<'g> Grammar<'g> {
    pub fn new(text: &'g str) -> Self {
        let rule = separated_pair(token(name), token(tag("::=")), choice);
        let (_, rules) = all_consuming(terminated(many1(rule), space)).parse(text).unwrap();
        assert!(rules.iter().map(|(name, _)| name).all_unique());
        Self { rules: rules.into_iter().collect() }
    }

    pub fn matches(&self, rule: &'g str, text: &str) -> bool {
        self.advance(&self.rules[rule], text, &Places::from([0])).contains(&text.len())
    }

    /// The strings of a rule that is a choice among strings.
    pub fn spellings(&self, rule: &str) -> Vec<&'g str> {
        let mut pending = vec![&self.rules[rule]];
        let mut found = Vec::new();
        while let Some(expression) = pending.pop() {
            match expression {
                Expression::Text(text) => found.push(*text),
                Expression::Choice(parts) | Expression::Sequence(parts) => pending.extend(parts),
                _ => panic!("`{rule}` is more than strings"),
            }
        }
        found
    }

    /// Everywhere that the expression can end, from any of the `starts`.
    fn advance(&self, expression: &Expression<'g>, text: &str, starts: &Places) -> Places {
        if starts.is_empty() {
            return Places::new();
        }
        match expression {
            Expression::Text(wanted) => {
                let is_there = |&end: &usize| {
                    text.get(end - wanted.len()..end)
                        .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
                };
                starts.iter().map(|start| start + wanted.len()).filter(is_there).collect()
            }
            Expression::Class { is_negated, ranges } => {
                let fits =
                    |c: &char| ranges.iter().any(|it| it.contains(&(*c).into())) != *is_negated;
                let step =
                    |&at: &usize| Some(at + text[at..].chars().next().filter(fits)?.len_utf8());
                starts.iter().filter_map(step).collect()
            }
            Expression::Rule(name) => self.advance(&self.rules[name], text, starts),
            Expression::Sequence(parts) => {
                parts.iter().fold(starts.clone(), |places, part| self.advance(part, text, &places))
            }
            Expression::Choice(parts) => {
                parts.iter().flat_map(|part| self.advance(part, text, starts)).collect()
            }
            Expression::Repeat(part, how) => {
                let mut reached = if *how == '+' { Places::new() } else { starts.clone() };
                let mut fresh = self.advance(part, text, starts);
                while !fresh.is_empty() {
                    fresh.retain(|&place| reached.insert(place));
                    fresh =
                        if *how == '?' { Places::new() } else { self.advance(part, text, &fresh) };
                }
                reached
            }
        }
    }
}

fn choice(input: &str) -> IResult<&str, Expression<'_>> {
    let sequence = many1(repeat).map(Expression::Sequence);
    separated_list1(token(char('|')), sequence).map(Expression::Choice).parse(input)
}

fn repeat(input: &str) -> IResult<&str, Expression<'_>> {
    let atom = alt((
        delimited(char('"'), is_not("\""), char('"')).map(Expression::Text),
        delimited(char('['), class, char(']')),
        delimited(char('('), choice, token(char(')'))),
        terminated(name, not(token(tag("::=")))).map(Expression::Rule),
    ));
    let (rest, (atom, how)) = (token(atom), opt(one_of("?*+"))).parse(input)?;
    Ok((rest, how.into_iter().fold(atom, |atom, how| Expression::Repeat(Box::new(atom), how))))
}

fn class(input: &str) -> IResult<&str, Expression<'_>> {
    let code = || preceded(tag("#x"), hex_digit1).map_res(|hex| u32::from_str_radix(hex, 16));
    let point = || alt((code(), none_of("]").map(u32::from)));
    let range = (point(), opt(preceded(char('-'), point())));
    (opt(char('^')), many1(range.map(|(first, last)| first..=last.unwrap_or(first))))
        .map(|(caret, ranges)| Expression::Class { is_negated: caret.is_some(), ranges })
        .parse(input)
}

fn name(input: &str) -> IResult<&str, &str> {
    take_while1(|c: char| c.is_ascii_lowercase() || c == '-').parse(input)
}

fn token<'g, P: Parser<&'g str, Error = nom::error::Error<&'g str>>>(
    parser: P,
) -> impl Parser<&'g str, Output = P::Output, Error = P::Error> {
    preceded(space, parser)
}

fn space(input: &str) -> IResult<&str, Vec<&str>> {
    many0(alt((multispace1, delimited(tag("/*"), take_until("*/"), tag("*/"))))).parse(input)
}

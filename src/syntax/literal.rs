//! JSON and Python literals, as one grammar.
//!
//! A JSON library would give neither the place of each value nor the tolerance that typed files
//! need: comments, tuples, trailing commas and curly quotes.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{anychar, char, one_of, satisfy};
use nom::combinator::{cut, eof, opt, peek, recognize};
use nom::error::context;
use nom::multi::{many_till, many0_count};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::mistake::{Mistake, Reading, Refusal};
use super::token::{
    At, FENCE, Parsed, Rule, SyntaxError, index, is_blank, is_line_end, is_quote, located, whole,
};
use crate::diagnostic::quoted;

/// No puzzle comes near this, and it keeps the recursion shallow.
const MAX_DEPTH: usize = 64;

pub type Datum<'a> = At<'a, Literal<'a>>;

pub enum Literal<'a> {
    /// A number, a name such as `null`, or what stands between quotes with its escapes as written.
    Scalar(&'a str),
    List(Vec<Datum<'a>>),
    Object(Vec<(&'a str, Datum<'a>)>),
}

/// Whether the lines start as JSON or Python does. `[(0,0),(0,1)] add 3` does not: its bracket
/// closes while the file goes on.
pub fn opens(lines: &[&str]) -> bool {
    let Some(first) = lines.first() else { return false };
    let stays_open = first.matches(['[', '{']).count() > first.matches([']', '}']).count();
    let is_whole_file = lines.len() == 1 && first.ends_with([']', '}']);
    let assigns_list = |line: &&str| (assignee, one_of("[({")).parse(line).is_ok();
    let mut assignments = lines.iter().take_while(|line| assignee(line).is_ok());
    first.starts_with(['[', '{']) && (stays_open || is_whole_file) || assignments.any(assigns_list)
}

/// One value, or Python assignments, which read as an object.
pub fn read(text: &str) -> Reading<'_, Datum<'_>> {
    let text = text.trim_end_matches(is_blank).trim_end_matches(FENCE).trim_end_matches(is_blank);
    let end = || (gap, opt(one_of(",;")), gap);
    let assignment = terminated((assignee, cut(|input| value(input, 0))), end());
    let assignments = many_till(context("the end of the file", assignment), eof);
    let assignments = located(assignments.map(|(members, _)| Literal::Object(members)));
    let single = terminated(|input| value(input, 0), (end(), context("the end of the file", eof)));
    whole(context("a value", alt((preceded(peek(assignee), cut(assignments)), single))), text)
        .map_err(|error| {
            if error.is_too_deep {
                let limit = format!("brackets nest more than {MAX_DEPTH} deep, which is the limit");
                return Refusal::Limit(limit + "; check that this is the right file");
            }
            Mistake::from(error).into()
        })
}

fn assignee(input: &str) -> Parsed<'_, &str> {
    let name = recognize((satisfy(char::is_alphabetic), opt(take_while1(is_name))));
    terminated(name, (gap, char('='), gap)).parse(input)
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

fn value(input: &str, depth: usize) -> Parsed<'_, Datum<'_>> {
    if depth > MAX_DEPTH {
        return Err(nom::Err::Failure(SyntaxError {
            rest: input,
            needed: None,
            is_too_deep: true,
        }));
    }
    let inner = move |input| value(input, depth + 1);
    let colon = (gap, context("`:`", char(':')), gap);
    let member = separated_pair(context("a key", move |input| key(input, depth + 1)), colon, inner);
    let literal = alt((
        sequence('[', inner, ']', "`,` or `]`").map(Literal::List),
        sequence('(', inner, ')', "`,` or `)`").map(Literal::List),
        sequence('{', member, '}', "`,` or `}`").map(Literal::Object),
        scalar.map(Literal::Scalar),
    ));
    context("a value", alt((wrapped(inner), located(literal)))).parse(input)
}

/// A scalar, or a tuple as it is written.
fn key(input: &str, depth: usize) -> Parsed<'_, &str> {
    let whole = move |input| value(input, depth);
    let text = whole.map(|node| match node.value {
        Literal::Scalar(text) => text,
        _ => node.place,
    });
    preceded(peek(alt((scalar, tag("(")))), text).parse(input)
}

/// A value in the name of its type, as Python prints `np.int64(3)`, `Counter({})` and
/// `tensor(3, requires_grad=True)`.
fn wrapped<'a>(inner: impl Rule<'a, Datum<'a>>) -> impl Rule<'a, Datum<'a>> {
    let keyword = (char(','), gap, assignee, scalar);
    let close = context("`)`", (many0_count(keyword), gap, char(')')));
    delimited((satisfy(char::is_alphabetic), take_while1(is_name), char('('), gap), inner, close)
}

fn sequence<'a, T>(
    open: char,
    item: impl Rule<'a, T>,
    close: char,
    after_item: &'static str,
) -> impl Rule<'a, Vec<T>> {
    let separator = context(after_item, alt((char(','), peek(char(close)))));
    let items = many_till(terminated(item, (gap, separator, gap)), char(close));
    preceded((char(open), gap), cut(items)).map(|(items, _)| items)
}

fn scalar(input: &str) -> Parsed<'_, &str> {
    let plain = take_while1(|c| is_name(c) || c == '-' || c == '+');
    alt((string(|c| c == '"'), string(|c| c == '\''), string(is_quote), plain)).parse(input)
}

/// A word processor curls quotes one at a time, so a string may close with another kind.
fn string<'a>(is_delimiter: fn(char) -> bool) -> impl Rule<'a, &'a str> {
    let plain = take_while1(move |c| !is_delimiter(c) && c != '\\' && !is_line_end(c));
    let content = recognize(many0_count(alt((plain, recognize((char('\\'), anychar))))));
    delimited(satisfy(is_delimiter), content, context("a closing quote", satisfy(is_delimiter)))
}

/// What the inside of a JSON string stands for. Text that is no such thing stands for itself.
pub fn unescaped(text: &str) -> Cow<'_, str> {
    let decoded = text.contains('\\').then(|| serde_json::from_str(&format!("\"{text}\"")).ok());
    decoded.flatten().map_or(Cow::Borrowed(text), Cow::Owned)
}

fn gap(input: &str) -> Parsed<'_, usize> {
    let comment = preceded(alt((tag("#"), tag("//"))), take_till(is_line_end));
    many0_count(alt((take_while1(is_blank), comment))).parse(input)
}

fn is_among(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|known| key.eq_ignore_ascii_case(known))
}

impl<'a> Datum<'a> {
    pub fn is_list(&self) -> bool {
        matches!(self.value, Literal::List(_))
    }

    pub fn scalar(&self, what: &str) -> Result<&'a str, Mistake<'a>> {
        match self.value {
            Literal::Scalar(text) => Ok(text.trim_matches(is_blank)),
            _ => Err(Mistake::needed(what, self.place)),
        }
    }

    /// Reads a scalar, quoted or not, by one of the shared rules. Numbers that have been through
    /// a float, such as `2.0`, are whole too.
    pub fn parse<T>(&self, rule: impl Rule<'a, T>, what: &str) -> Result<T, Mistake<'a>> {
        let text = self.scalar(what)?;
        whole(terminated(rule, opt(tag(".0"))), text).map_err(|_| Mistake::needed(what, text))
    }

    pub fn list(&self, what: &str) -> Result<&[Self], Mistake<'a>> {
        match &self.value {
            Literal::List(items) => Ok(items),
            _ => Err(Mistake::needed(what, self.place)),
        }
    }

    /// A row and a column, as `[0, 1]` or `{"row": 0, "column": 1}`.
    pub fn pair(&self) -> Result<(usize, usize), Mistake<'a>> {
        let (row, column) = match &self.value {
            Literal::Object(_) => {
                (self.required(&["row", "r", "y"])?, self.required(&["column", "col", "c", "x"])?)
            }
            Literal::List(halves) if halves.len() == 2 => (&halves[0], &halves[1]),
            _ => return Err(Mistake::new(self.opening(), "needed a row and a column")),
        };
        Ok((row.parse(index, "a row")?, column.parse(index, "a column")?))
    }

    /// The member under any of these keys, in any letter case. Two such members are a mistake.
    pub fn member(&self, keys: &[&str]) -> Result<Option<&Self>, Mistake<'a>> {
        let Literal::Object(members) = &self.value else { return Ok(None) };
        let mut found = members.iter().filter(|(key, _)| is_among(key, keys));
        match (found.next(), found.next()) {
            (Some((first, _)), Some((second, _))) => {
                Err(Mistake::new(second, format!("`{}` is given twice", keys[0]))
                    .related(first, "first given here"))
            }
            (first, _) => Ok(first.map(|(_, node)| node)),
        }
    }

    pub fn required(&self, keys: &[&str]) -> Result<&Self, Mistake<'a>> {
        let missing = || Mistake::new(self.opening(), format!("`{}` is missing here", keys[0]));
        self.member(keys)?.ok_or_else(missing)
    }

    /// The list under a key, which may be left out.
    pub fn items(&self, key: &str) -> Result<&[Self], Mistake<'a>> {
        self.member(&[key])?.map_or(Ok(&[]), |list| list.list("a list"))
    }

    /// Refuses a list under any other key. Where lists are optional, a misspelt one would be lost.
    pub fn allow_lists(&self, keys: &[&str]) -> Result<(), Mistake<'a>> {
        let Literal::Object(members) = &self.value else { return Ok(()) };
        let mut lists = members.iter().filter(|(_, node)| node.is_list());
        match lists.find(|(key, _)| !is_among(key, keys)) {
            Some((key, _)) => Err(Mistake::new(key, format!("{} is not a known key", quoted(key)))
                .help(format!("the lists here are `{}`", keys.join("`, `")))),
            None => Ok(()),
        }
    }

    /// The first line, which is enough to point at.
    pub fn opening(&self) -> &'a str {
        self.place.split(is_line_end).next().unwrap_or(self.place)
    }
}

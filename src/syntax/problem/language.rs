//! `problem`: declarations, and a constraint to a line.

use itertools::Itertools;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::opt;

use super::build::{MAX_MISTAKES, Statements, too_deep};
use super::expression::Node;
use super::grammar::{self, Line, Row, is_surely_content, keyword_let};
use super::scope::{Scope, too_large};
use super::words::{Name, without_comment, word};
use crate::model::{Interval, Sense};
use crate::puzzle::problem::{
    Declaration, Expression, Kind, MAX_CONSTANT, Meaning, NameId, Objective, Problem, Statement,
    is_keyword,
};
use crate::syntax::mistake::{Mistake, Reading, Refusal, unless_any};
use crate::syntax::token::{At, MAX_TITLE_LINES, Rule, SyntaxError, is_blank, lines_by, whole};

/// The lines from the header on. Above another kind of puzzle, which declares nothing, `Problem`
/// is a title.
pub fn from_header<'l, 'a>(lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    let lines = &lines[header_position(lines)?..];
    lines.iter().any(|line| is_var(line)).then_some(lines)
}

fn header_position(lines: &[&str]) -> Option<usize> {
    let top = lines.iter().take(MAX_TITLE_LINES + 1).take_while(|line| !is_surely_content(line));
    top.positions(|line| whole((word("problem"), opt(char(':'))), line).is_ok()).last()
}

fn is_var(line: &str) -> bool {
    word("var").parse(line).is_ok()
}

fn is_declaration(line: &str) -> bool {
    is_var(line) || keyword_let(line).is_ok()
}

/// The mistake in a file that has only one of a header and declarations.
pub fn mistaken_header<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let is_constraint =
        |line: &&str| line.contains(['=', '<', '>']) || word("distinct").parse(line).is_ok();
    if let Some(at) = header_position(lines) {
        let body = &lines[at + 1..];
        return (body.is_empty() || body.iter().any(is_constraint))
            .then(|| no_variables(lines[at]));
    }
    let mut top = lines.iter().take(MAX_TITLE_LINES + 1);
    let line = top.find(|line| matches!(grammar::line.parse(line), Ok((_, Line::Var(..)))))?;
    Some(Mistake::new(line, "this problem has no header").help("put a line `problem` above it"))
}

fn no_variables(header: &str) -> Mistake<'_> {
    Mistake::new(header, "this problem has no variables")
        .help("declare some, as in `var a b c in 1..4`")
}

/// Reads the text from the header on.
pub fn read(text: &str) -> Reading<'_, Problem> {
    let lines = lines_by(text, without_comment).collect_vec();
    Reader::default().read(lines[0], &lines[1..])
}

#[derive(Default)]
pub struct Reader<'a> {
    scope: Scope<'a>,
    declarations: Vec<At<'a, Declaration>>,
    /// The expressions that wait until every name is declared.
    lets: Vec<(NameId, Node<'a>)>,
    objectives: Vec<(Sense, Node<'a>)>,
    mistakes: Vec<Mistake<'a>>,
}

impl<'a> Reader<'a> {
    /// Declarations are read first, so they may stand anywhere.
    pub fn read(mut self, header: &'a str, lines: &[&'a str]) -> Reading<'a, Problem> {
        let mut is_a_declaration_lost = false;
        for line in lines.iter().filter(|line| is_declaration(line)) {
            match self.parse(grammar::line, line)? {
                Some(Line::Var(names, range)) => self.declare(&names, range)?,
                Some(Line::Let(name, value)) => self.declare_computed(&name, value)?,
                _ => is_a_declaration_lost = true,
            }
        }
        // The names of a lost declaration would be reported at each use.
        let lets = std::mem::take(&mut self.lets).into_iter().filter(|_| !is_a_declaration_lost);
        for (id, value) in lets {
            let defined = self.scope.define(id, &value);
            if let Some(value) = self.note(defined)? {
                self.declarations[id.index()].value.meaning = Meaning::Computed(value);
            }
        }
        let has_names = !self.declarations.is_empty();
        let mut statements = Statements::new(std::mem::take(&mut self.declarations));
        for (sense, value) in std::mem::take(&mut self.objectives) {
            let added =
                self.add(value.place, Line::Objective(sense, value), false, &mut statements);
            self.note(added)?;
        }
        let mut is_in_table = false;
        for &place in lines {
            let line = if is_declaration(place) { None } else { self.parse(grammar::line, place)? };
            let continues = matches!(line, Some(Line::Table(..) | Line::Rows(_)));
            if let Some(line) = line.filter(|_| !is_a_declaration_lost) {
                let added = self.add(place, line, is_in_table, &mut statements);
                self.note(added)?;
            }
            is_in_table = continues;
        }
        if !has_names && self.mistakes.is_empty() {
            self.mistakes.push(no_variables(header));
        }
        unless_any(self.mistakes, statements)?.into_problem()
    }

    /// Sets a mistake aside, and gives `None` for it. After too many, the reading ends.
    fn note<T>(&mut self, reading: Reading<'a, T>) -> Reading<'a, Option<T>> {
        let value = reading.map(Some).or_else(|refusal| refusal.set_aside(&mut self.mistakes))?;
        if self.mistakes.len() >= MAX_MISTAKES {
            return Err(Refusal::Mistakes(std::mem::take(&mut self.mistakes)));
        }
        Ok(value)
    }

    fn parse<T>(&mut self, rule: impl Rule<'a, T>, text: &'a str) -> Reading<'a, Option<T>> {
        self.note(parse(rule, text))
    }

    pub fn declare(&mut self, names: &[Name<'a>], range: At<'a, (i64, i64)>) -> Reading<'a, ()> {
        let (lowest, highest) = range.value;
        if highest < lowest {
            let help = "a range runs from its lowest number to its highest, and includes both";
            self.mistakes.push(Mistake::new(range.place, "this range is empty").help(help));
        } else if highest.max(-lowest) > MAX_CONSTANT {
            return Err(Refusal::Limit(format!("a range is within {MAX_CONSTANT} in size")));
        }
        for name in names {
            let declared =
                self.scope.declare(name, Some(Kind::of_range(Interval { lowest, highest })));
            if self.note(declared)?.is_some() {
                self.declarations.push(name.with(Declaration::variable(
                    &*name.value,
                    lowest,
                    highest,
                )));
            }
        }
        Ok(())
    }

    pub fn declare_computed(&mut self, name: &Name<'a>, value: Node<'a>) -> Reading<'a, ()> {
        let declared = self.scope.declare(name, None);
        if let Some(id) = self.note(declared)? {
            self.declarations
                .push(value.with(Declaration::computed(&*name.value, Expression::number(0))));
            self.lets.push((id, value));
        }
        Ok(())
    }

    pub fn add_objective(&mut self, sense: Sense, value: Node<'a>) {
        self.objectives.push((sense, value));
    }

    fn add(
        &self,
        place: &'a str,
        line: Line<'a>,
        is_in_table: bool,
        statements: &mut Statements<'a>,
    ) -> Reading<'a, ()> {
        let ids = |names: Vec<Name<'a>>| names.iter().map(|name| self.scope.id(name)).try_collect();
        let (statement, rows) = match line {
            Line::Var(..) | Line::Let(..) => return Ok(()),
            Line::Objective(sense, value) => {
                let value = self.scope.expression(&value, Kind::Decimal)?;
                return Ok(statements.set_objective(place, Objective { sense, value })?);
            }
            Line::Rows(rows) if is_in_table => return Ok(add_rows(statements, rows)?),
            Line::Rows(_) => {
                let mistake = Mistake::new(place, "these numbers are in no table");
                return Err(mistake.help("a table is written `table a b: 1 2, 2 4`").into());
            }
            Line::Distinct(names) => (Statement::Distinct(ids(names)?), vec![]),
            Line::Table(names, rows) => {
                (Statement::Table { variables: ids(names)?, rows: vec![] }, rows)
            }
            Line::Holds(truth) => {
                (Statement::holds(self.scope.expression(&truth, Kind::Truth)?), vec![])
            }
        };
        statements.push(place, statement)?;
        Ok(add_rows(statements, rows)?)
    }
}

/// Adds to the last statement, which is a table unless that had a mistake.
fn add_rows<'a>(statements: &mut Statements<'a>, more: Vec<Row<'a>>) -> Result<(), Mistake<'a>> {
    let Some(Statement::Table { variables, rows }) = statements.last_mut() else { return Ok(()) };
    for At { place, value: row } in more {
        if row.len() != variables.len() {
            let (needed, found) = (variables.len(), row.len());
            let message = format!("needed a number for each of {needed} variables, found {found}");
            return Err(
                Mistake::new(place, message).help("spaces part the numbers, and commas the rows")
            );
        }
        if row.iter().any(|number| number.abs() > MAX_CONSTANT) {
            return Err(too_large(place));
        }
        rows.push(row);
    }
    Ok(())
}

/// Applies a rule of the language to the whole of a text.
pub fn parse<'a, T>(rule: impl Rule<'a, T>, text: &'a str) -> Reading<'a, T> {
    whole(rule, text).map_err(|error| match error.is_too_deep {
        true => too_deep(text),
        false => explain(text, error).into(),
    })
}

fn explain<'a>(line: &str, error: SyntaxError<'a>) -> Mistake<'a> {
    let rest = error.rest.trim_start_matches(is_blank);
    let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let before = &line[..line.len() - rest.len()];
    let follows_name = before.ends_with(|c: char| c.is_alphanumeric());
    let help = match rest.chars().next() {
        _ if word == "problem" => "a file holds one problem",
        _ if word != "or" && is_keyword(&word) => "a keyword cannot be a variable's name",
        _ if !word.is_ascii() => "a name is ASCII letters, digits and `_`, unless it is in quotes",
        _ if rest.starts_with('^') || rest.starts_with("**") => "write a power as a product: `a*a`",
        Some('[') if follows_name => {
            "quote a name with brackets, as in `'open[3]'`; a lookup has its list in place, as in `[4, 7, 1][a]`"
        }
        Some('(') if follows_name => {
            "the functions are `abs`, `min` and `max`, and a product needs its `*`"
        }
        None if line.ends_with(['+', '-', '*', '/', '%']) => {
            "an expression ends with its line; name the parts of a long one with `let`"
        }
        _ if ["min", "max"].contains(&before.trim_end_matches(is_blank)) => {
            "an objective starts with `minimize` or `maximize`"
        }
        Some('&' | '|' | '!' | '~') => "join conditions with `and`, `or` and `not`",
        _ => {
            "a line is `var a b in 1..4`, `let c = a*b`, `distinct a b`, `table a b: 1 2, 2 4`, `maximize a + c` or a condition such as `a + 2*b == 5 or a < b`"
        }
    };
    Mistake::from(error).help(help)
}

//! `problem`: declarations, and a constraint to a line. Its JSON has the same lines as strings.

use itertools::Itertools;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::opt;
use rustc_hash::FxHashMap;

use super::build::{MAX_MISTAKES, Statements, past};
use super::grammar::{self, KEYWORDS, Line, Row, Side, word};
use crate::diagnostic::quoted;
use crate::model::{
    Invalid, MAX_COEFFICIENT, MAX_NUMBER, MAX_VALUES, MAX_VARIABLES, Variable, VariableId,
};
use crate::puzzle::problem::{Addend, Condition, Problem, Statement};
use crate::syntax::literal::Datum;
use crate::syntax::mistake::{Mistake, Reading, Refusal, recover, unless_any};
use crate::syntax::token::{At, MAX_TITLE_LINES, SyntaxError, is_blank, whole};

/// The largest size of a constant, or of a number in a table.
const MAX_CONSTANT: i64 = MAX_NUMBER * MAX_COEFFICIENT;

/// The lines from the header on. Above another kind of puzzle, which declares nothing, `Problem`
/// is a title.
pub fn from_header<'l, 'a>(lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    let lines = &lines[header_position(lines)?..];
    lines.iter().any(|line| is_declaration(line)).then_some(lines)
}

fn header_position(lines: &[&str]) -> Option<usize> {
    let is_content = |line| whole(grammar::line, line).is_ok_and(|it| !matches!(it, Line::Rows(_)));
    let top = lines.iter().take(MAX_TITLE_LINES + 1).take_while(|line| !is_content(line));
    top.positions(|line| whole((word("problem"), opt(char(':'))), line).is_ok()).last()
}

fn is_declaration(line: &str) -> bool {
    word("var").parse(line).is_ok()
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

pub fn read<'a>(lines: &[&'a str]) -> Reading<'a, Problem> {
    Reader::default().read(lines[0], &lines[1..])
}

pub fn read_json<'a>(root: &Datum<'a>) -> Reading<'a, Problem> {
    root.allow_lists(&["variables", "constraints"])?;
    let mut reader = Reader::default();
    for node in root.items("variables")? {
        let name = node.required(&["name"])?.parse(grammar::name, "a variable's name")?;
        let end = |key| node.required(&[key])?.parse(grammar::integer, "a whole number");
        reader.declare(
            &[name],
            At { place: node.opening(), value: (end("lowest")?, end("highest")?) },
        )?;
    }
    let lines: Vec<_> = root
        .items("constraints")?
        .iter()
        .map(|it| it.scalar("a constraint, as a string"))
        .try_collect()?;
    reader.read(root.opening(), &lines)
}

#[derive(Default)]
struct Reader<'a> {
    variables: Vec<Variable>,
    /// Each key is the place of its declaration.
    ids: FxHashMap<&'a str, VariableId>,
    mistakes: Vec<Mistake<'a>>,
}

impl<'a> Reader<'a> {
    /// Declarations are read first, so they may stand anywhere.
    fn read(mut self, header: &'a str, lines: &[&'a str]) -> Reading<'a, Problem> {
        let mut is_a_declaration_lost = false;
        for line in lines.iter().filter(|line| is_declaration(line)) {
            match self.parse(line)? {
                Some(Line::Var(names, range)) => self.declare(&names, range)?,
                _ => is_a_declaration_lost = true,
            }
        }
        let mut statements = Statements::new(std::mem::take(&mut self.variables));
        let mut is_in_table = false;
        for &place in lines {
            let line = if is_declaration(place) { None } else { self.parse(place)? };
            let continues = matches!(line, Some(Line::Table(..) | Line::Rows(_)));
            // The variables of a lost declaration would be reported at each use.
            if let Some(line) = line.filter(|_| !is_a_declaration_lost) {
                let added = self.add(At { place, value: line }, is_in_table, &mut statements);
                added.or_else(|refusal| refusal.set_aside(&mut self.mistakes))?;
            }
            is_in_table = continues;
        }
        if self.ids.is_empty() && self.mistakes.is_empty() {
            self.mistakes.push(no_variables(header));
        }
        unless_any(self.mistakes, statements)?.into_problem()
    }

    /// `None` for a line with a mistake. After too many, the reading ends.
    fn parse(&mut self, line: &'a str) -> Reading<'a, Option<Line<'a>>> {
        if self.mistakes.len() >= MAX_MISTAKES {
            return Err(Refusal::Mistakes(std::mem::take(&mut self.mistakes)));
        }
        Ok(recover(whole(grammar::line, line).map_err(explain), &mut self.mistakes))
    }

    fn declare(&mut self, names: &[&'a str], range: At<'a, (i64, i64)>) -> Reading<'a, ()> {
        let (lowest, highest) = range.value;
        if highest < lowest {
            let help = "a range runs from its lowest number to its highest, and includes both";
            self.mistakes.push(Mistake::new(range.place, "this range is empty").help(help));
        } else if highest.abs_diff(lowest) >= MAX_VALUES as u64 || highest.max(-lowest) > MAX_NUMBER
        {
            return Err(past(Invalid::Range(VariableId::new(self.variables.len()))));
        }
        let size = highest.abs_diff(lowest).min(MAX_VALUES as u64) as usize + 1;
        for &name in names {
            if let Some((first, _)) = self.ids.get_key_value(name) {
                let mistake = Mistake::new(name, format!("{} is declared twice", quoted(name)));
                self.mistakes.push(mistake.related(first, "first declared here"));
            } else if self.variables.len() == MAX_VARIABLES {
                return Err(past(Invalid::VariableCount));
            } else {
                self.ids.insert(name, VariableId::new(self.variables.len()));
                self.variables.push(Variable { name: name.into(), lowest, size });
            }
        }
        Ok(())
    }

    fn add(
        &self,
        At { place, value: line }: At<'a, Line<'a>>,
        is_in_table: bool,
        statements: &mut Statements<'a>,
    ) -> Reading<'a, ()> {
        let ids = |names: Vec<&'a str>| names.into_iter().map(|name| self.id(name)).try_collect();
        let (statement, rows) = match line {
            Line::Var(..) => return Ok(()),
            Line::Rows(rows) if is_in_table => return Ok(add_rows(statements, rows)?),
            Line::Rows(_) => {
                let mistake = Mistake::new(place, "these numbers are in no table");
                return Err(mistake.help("a table is written `table a b: 1 2, 2 4`").into());
            }
            Line::Distinct(names) => (Statement::Distinct(ids(names)?), vec![]),
            Line::Table(names, rows) => {
                (Statement::Table { variables: ids(names)?, rows: vec![] }, rows)
            }
            Line::AnyOf(conditions) => {
                let conditions = conditions.into_iter().map(|(left, relation, right)| {
                    Ok(Condition { left: self.side(left)?, relation, right: self.side(right)? })
                });
                (Statement::any_of(conditions.collect::<Result<_, Mistake>>()?), vec![])
            }
        };
        statements.push(place, statement)?;
        Ok(add_rows(statements, rows)?)
    }

    fn side(&self, terms: Side<'a>) -> Result<Vec<Addend>, Mistake<'a>> {
        let addend = |At { place, value: (factor, name) }: At<'a, (i64, Option<&'a str>)>| {
            let (kind, most) = if name.is_some() {
                ("coefficient", MAX_COEFFICIENT)
            } else {
                ("number", MAX_CONSTANT)
            };
            if factor.abs() > most {
                return Err(too_large(place, kind, most));
            }
            Ok(Addend { factor, variable: name.map(|name| self.id(name)).transpose()? })
        };
        terms.into_iter().map(addend).collect()
    }

    fn id(&self, name: &'a str) -> Result<VariableId, Mistake<'a>> {
        self.ids.get(name).copied().ok_or_else(|| {
            let mistake = Mistake::new(name, format!("{} is not declared", quoted(name)));
            let others = self.ids.iter().filter(|(other, _)| other.eq_ignore_ascii_case(name));
            match others.min_by_key(|&(_, id)| id) {
                Some((other, _)) => {
                    mistake.help(format!("names keep their case; there is a `{other}`"))
                }
                None => mistake.help(format!("add a line such as `var {name} in 1..9`")),
            }
        })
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
            return Err(too_large(place, "number", MAX_CONSTANT));
        }
        rows.push(row);
    }
    Ok(())
}

fn too_large<'a>(place: &'a str, kind: &str, most: i64) -> Mistake<'a> {
    Mistake::new(place, format!("this {kind} is too large"))
        .help(format!("a {kind} is at most {most} in size"))
}

fn explain(error: SyntaxError<'_>) -> Mistake<'_> {
    let rest = error.rest.trim_start_matches(is_blank);
    let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let help = match rest.chars().next() {
        _ if word == "and" || rest.starts_with(['&', '<', '>', '≤', '≥']) => {
            "put each constraint that must hold on a line of its own"
        }
        _ if word == "problem" => "a file holds one problem",
        _ if word != "or" && KEYWORDS.contains(&word.as_str()) => {
            "a keyword cannot be a variable's name"
        }
        _ if !word.is_ascii() => "a name is ASCII letters, digits and `_`",
        Some('(' | ')' | '/' | '%' | '^' | '*') => {
            "each side is a sum of terms such as `2*a`; for anything else, write a `table`"
        }
        _ => {
            "a line is `var a b in 1..4`, `distinct a b`, `table a b: 1 2, 2 4` or comparisons such as `a + 2*b == 5 or a < b`"
        }
    };
    Mistake::from(error).help(help)
}

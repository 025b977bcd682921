//! The text form, rewritten item by item to the part of it that `flatzinc-serde` reads.
//!
//! That parser knows no scalar parameters, assigned variables or constant objectives. It forgets an
//! array's index sets and the domain of its elements, ends an item at a `;` inside a string, and takes
//! a name such as `trueCount` for `true`. Annotations are only advice, so all that we do not use are
//! left out.

use std::borrow::Cow;
use std::iter;

use flatzinc_serde::{FlatZinc, FznParseError, LinkError};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::document::Document;
use crate::diagnostic::quoted;
use crate::model::Interval;
use crate::syntax::mistake::Mistake;

/// The constraint that stands for the domain of an array's elements.
pub const ALL_IN: &str = "array_in";

/// No name in a file is rewritten to this.
const CONSTANT_OBJECTIVE: &str = "_trueObjective";

const KEPT_ANNOTATIONS: [&str; 3] = ["output_var", "var_is_introduced", "defines_var"];

const FLATTEN_HELP: &str =
    "qcage reads FlatZinc; `minizinc -c --solver qcage` makes that of a model";

/// Whether it begins with items that only FlatZinc or MiniZinc has.
pub fn has_items(text: &str) -> bool {
    match tokens(text).next() {
        Some("solve") => tokens(text).contains(&";"),
        Some(
            "predicate" | "array" | "var" | "int" | "bool" | "float" | "set" | "enum"
            | "constraint" | "include",
        ) => {
            let mut pairs = tokens(text).tuple_windows();
            pairs.any(|pair| matches!(pair, (";", "solve" | "constraint" | "var")))
        }
        _ => false,
    }
}

pub fn read(text: &str) -> Result<Document<'_>, Mistake<'_>> {
    let mut rewriter = Rewriter::default();
    let mut tokens = tokens(text).peekable();
    while let Some(&first) = tokens.peek() {
        let item = tokens.peeking_take_while(|&token| token != ";").collect_vec();
        if tokens.next().is_none() {
            return Err(Mistake::new(first, "this item does not end in `;`"));
        }
        rewriter.item(&item).ok_or_else(|| malformed(first))?;
    }

    let Rewriter { declarations, constraints, solve, names, index_sets, .. } = rewriter;
    let items = declarations.iter().chain(&constraints).chain(&solve);
    let rewritten = items.clone().map(|(item, _)| item).join("");
    let mut unread = rewritten.as_bytes();
    let parsed = FlatZinc::from_fzn(&mut unread).map_err(|error| {
        let mut left = rewritten.len() - unread.len();
        let last_read = items.clone().find(|(item, _)| {
            left = left.saturating_sub(item.len());
            left == 0
        });
        mistake(error, text, last_read.map_or(&text[..0], |(_, place)| place))
    })?;
    let constraints = constraints.into_iter().map(|(_, place)| place).collect();
    Ok(Document { text, parsed, declarations: names, constraints, index_sets })
}

fn malformed(item: &str) -> Mistake<'_> {
    Mistake::new(item, "this is not an item of FlatZinc").help(FLATTEN_HELP)
}

fn mistake<'a>(error: FznParseError, text: &'a str, last_read: &'a str) -> Mistake<'a> {
    let about = |name: &str, message: &str| {
        let place = tokens(text).find(|token| escaped(token) == name).unwrap_or(last_read);
        Mistake::new(place, format!("{} {message}", quoted(place)))
    };
    match error {
        FznParseError::MissingSolveItem => {
            Mistake::new(&text[text.len()..], "the solve item is missing").help(
                "FlatZinc ends in an item such as `solve satisfy;`; the file may be cut short",
            )
        }
        FznParseError::MultipleSolveItems => Mistake::new(last_read, "this is a second solve item"),
        FznParseError::LinkError(LinkError::UnknownReference(name)) => {
            about(&name, "is not declared")
        }
        FznParseError::LinkError(LinkError::NestedArray(name)) => {
            about(&name, "is an array, and no number")
        }
        _ => malformed(last_read),
    }
}

/// Words, numbers, strings and signs, without comments.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let all = iter::from_fn(move || {
        text = text.trim_start();
        let first = text.chars().next()?;
        let mut is_escaped = true;
        let length = match first {
            '%' => text.find(['\n', '\r']),
            '/' if text.starts_with("/*") => text[2..].find("*/").map(|end| end + 4),
            '"' => {
                let ends = |c| {
                    let was_escaped = is_escaped;
                    is_escaped = c == '\\' && !was_escaped;
                    c == '"' && !was_escaped
                };
                text.find(ends).map(|end| end + 1)
            }
            _ if text.starts_with("::") || text.starts_with("..") => Some(2),
            '-' | '0'..='9' => {
                let mut before = first;
                let end = text.char_indices().skip(1).find(|&(at, c)| {
                    let is_exponent = matches!((before, c), ('e' | 'E', '+' | '-'));
                    before = c;
                    !(is_word(c) || is_exponent || c == '.' && !text[at..].starts_with(".."))
                });
                end.map(|(at, _)| at)
            }
            _ if is_word(first) => text.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, text) = text.split_at(length.unwrap_or(text.len()));
        Some(token)
    });
    all.filter(|token| !token.starts_with('%') && !token.starts_with("/*"))
}

/// A name that begins like a truth value gets two more underscores.
fn escaped(token: &str) -> Cow<'_, str> {
    let bare = token.trim_start_matches('_');
    let is_confusing = ["true", "false"].iter().any(|&it| bare.starts_with(it) && token != it);
    if is_confusing { format!("__{token}").into() } else { token.into() }
}

/// Each list has the text of its items, and their places.
#[derive(Default)]
struct Rewriter<'a> {
    declarations: Vec<(String, &'a str)>,
    constraints: Vec<(String, &'a str)>,
    solve: Vec<(String, &'a str)>,
    /// The value of each scalar parameter.
    parameters: FxHashMap<&'a str, String>,
    names: FxHashMap<String, &'a str>,
    index_sets: FxHashMap<String, Vec<Interval>>,
}

impl<'a> Rewriter<'a> {
    /// `None` if it is malformed. What passes may still be refused by the parser.
    fn item(&mut self, item: &[&'a str]) -> Option<()> {
        let (plain, annotations) = without_annotations(item)?;
        match plain[..] {
            ["predicate", ..] => {}
            ["constraint", name, ..] => {
                self.constraints
                    .push((format!("{} {};", self.spelt(&plain), kept(&annotations)), name));
            }
            ["solve", sense, objective] => {
                let mut objective = self.spelt(&[objective]);
                if objective.parse::<i64>().is_ok() {
                    let declaration =
                        format!("var {objective}..{objective}: {CONSTANT_OBJECTIVE};");
                    self.declarations.push((declaration, sense));
                    self.names.insert(CONSTANT_OBJECTIVE.into(), sense);
                    objective = CONSTANT_OBJECTIVE.into();
                }
                self.solve.push((format!("solve {sense} {objective};"), sense));
            }
            ["solve", ..] => self.solve.push((format!("{};", self.spelt(&plain)), item[0])),
            _ => self.declaration(&plain, &annotations)?,
        }
        Some(())
    }

    fn declaration(&mut self, plain: &[&'a str], annotations: &[&[&'a str]]) -> Option<()> {
        let (kind, rest) = plain.split_at(plain.iter().position(|&token| token == ":")?);
        let (name, value) = match *rest {
            [_, name] => (name, None),
            [_, name, "=", ref value @ ..] if !value.is_empty() => (name, Some(self.spelt(value))),
            _ => return None,
        };
        let (parsed, mut annotated) = (escaped(name).into_owned(), kept(annotations));
        self.names.insert(parsed.clone(), name).is_none().then_some(())?;
        let mut assignment = String::new();
        match (kind, value) {
            (["var", ..], None) => {}
            (["var", ..], Some(value)) => {
                let equation =
                    format!("constraint int_eq({parsed}, {value}) ::defines_var({parsed});");
                self.constraints.push((equation, name));
            }
            (["array", "[", _, "..", _, "]", "of", element @ ..], Some(value)) => {
                if let ["var", domain @ ..] = element
                    && !matches!(domain, ["int" | "bool" | "float"] | ["set", ..])
                {
                    let within = format!("constraint {ALL_IN}({parsed}, {});", self.spelt(domain));
                    self.constraints.push((within, name));
                }
                if let Some(output) = annotations.iter().find(|it| it[0] == "output_array") {
                    self.index_sets.insert(parsed.clone(), index_sets(output)?);
                    annotated += "::output_var";
                }
                assignment = format!("= {value}");
            }
            (["int" | "bool" | "float"] | ["set", "of", "int"], Some(value)) => {
                self.parameters.insert(name, value);
                return Some(());
            }
            _ => return None,
        }
        let item = format!("{}: {parsed}{annotated}{assignment};", self.spelt(kind));
        self.declarations.push((item, name));
        Some(())
    }

    fn spelt(&self, tokens: &[&str]) -> String {
        let spell = |&token: &&str| match self.parameters.get(token) {
            Some(value) => value.clone(),
            None if token.starts_with('"') => "\"\"".into(),
            None => escaped(token).into_owned(),
        };
        tokens.iter().map(spell).join(" ")
    }
}

type Tokens<'t, 'a> = &'t [&'a str];

/// The other tokens, and each annotation from its name on. `None` if a bracket is left open.
fn without_annotations<'t, 'a>(
    mut item: Tokens<'t, 'a>,
) -> Option<(Vec<&'a str>, Vec<Tokens<'t, 'a>>)> {
    let (mut plain, mut annotations) = (vec![], vec![]);
    while let Some((&token, rest)) = item.split_first() {
        item = rest;
        if token != "::" {
            plain.push(token);
            continue;
        }
        let (mut depth, has_arguments) = (0, rest.get(1) == Some(&"("));
        let is_last = |&token: &&str| {
            depth += i32::from(token == "(") - i32::from(token == ")");
            !has_arguments || token == ")" && depth == 0
        };
        let annotation;
        (annotation, item) = rest.split_at(rest.iter().position(is_last)? + 1);
        annotations.push(annotation);
    }
    Some((plain, annotations))
}

fn kept(annotations: &[Tokens]) -> String {
    let kept = annotations.iter().filter(|it| KEPT_ANNOTATIONS.contains(&it[0]) && it.len() <= 4);
    kept.map(|it| format!("::{}", it.iter().copied().map(escaped).join(""))).join("")
}

fn index_sets(annotation: Tokens) -> Option<Vec<Interval>> {
    let [_, "(", "[", sets @ .., "]", ")"] = annotation else { return None };
    let interval = |set: Tokens| match set {
        [first, "..", last] => {
            Some(Interval { lowest: first.parse().ok()?, highest: last.parse().ok()? })
        }
        ["{", "}"] => Some(Interval { lowest: 1, highest: 0 }),
        _ => None,
    };
    sets.split(|&token| token == ",").map(interval).collect()
}

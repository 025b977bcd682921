//! Python's keyword arguments, parsed by the declarations that the command line's flags have.
//!
//! `max_qubits=21` is `--max-qubits 21`, `flat=True` is `--flat`, and `verify=False` is
//! `--no-verify`. A keyword that is `None` is left out, and a board is given as its JSON.

use std::error::Error as _;
use std::num::{IntErrorKind, ParseIntError};

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Args, Command};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool, PyDict, PyInt, PyList};

use super::exceptions::OptionError;

pub type Keywords<'py> = Bound<'py, PyDict>;

/// The options `T`, which must know every keyword.
pub fn parse<T: Args>(keywords: &Keywords) -> PyResult<T> {
    parse_after(vec![], keywords)
}

/// The same for a command that starts with some `words` of its own.
pub fn parse_after<T: Args>(words: Vec<String>, keywords: &Keywords) -> PyResult<T> {
    let declared = Declared::of::<T>();
    declared.check_kind(&words)?;
    let mut given = vec![];
    for (name, value) in keywords {
        let name: String = name.extract()?;
        let arg = declared.find(&name).ok_or_else(|| declared.unknown(&name))?;
        given.push(Given { arg, name, value });
    }
    declared.parse(words, &given)
}

/// The options `T`, from those of the keywords that it knows.
pub fn pick<T: Args>(keywords: &Keywords) -> PyResult<T> {
    let declared = Declared::of::<T>();
    let known = PyDict::new(keywords.py());
    for (name, value) in keywords {
        if declared.find(&name.extract::<String>()?).is_some() {
            known.set_item(name, value)?;
        }
    }
    parse(&known)
}

/// The keywords of `T`, each with its help.
pub fn describe<T: Args>() -> Vec<(String, String)> {
    let described = |arg: &Arg| {
        let mut help = arg.get_help().map(ToString::to_string).unwrap_or_default();
        if is_negation(arg) {
            help = format!("If false: {help}");
        } else if let Some(values) = values(arg) {
            help = format!("{help}: {values}");
        }
        (keyword(arg), help)
    };
    Declared::of::<T>().shown().map(described).collect()
}

struct Declared(Command);

struct Given<'a, 'py> {
    arg: &'a Arg,
    name: String,
    value: Bound<'py, PyAny>,
}

impl Declared {
    fn of<T: Args>() -> Self {
        let bare = Command::new("qcage").no_binary_name(true).disable_help_flag(true);
        let mut command = T::augment_args(bare);
        command.build();
        Self(command)
    }

    fn shown(&self) -> impl Iterator<Item = &Arg> {
        self.0.get_arguments().filter(|arg| !arg.is_hide_set())
    }

    fn find(&self, name: &str) -> Option<&Arg> {
        self.0.get_arguments().find(|arg| keyword(arg) == name || flag_name(arg) == name)
    }

    /// The words must name a subcommand, if there are any, and give it what it needs.
    fn check_kind(&self, words: &[String]) -> PyResult<()> {
        let Some((name, given)) = words.split_first() else { return Ok(()) };
        let Some(kind) = self.0.find_subcommand(name) else {
            let kinds = self.0.get_subcommands().map(Command::get_name).join(", ");
            return Err(OptionError::new_err(format!("{name:?} is none of the kinds: {kinds}")));
        };
        match kind.get_positionals().nth(given.len()).filter(|arg| arg.is_required_set()) {
            Some(arg) => Err(OptionError::new_err(format!("{name:?} needs a `{}`", arg.get_id()))),
            None => Ok(()),
        }
    }

    fn unknown(&self, name: &str) -> PyErr {
        let known: Vec<_> = self.shown().map(keyword).sorted().collect();
        let likeness = |known: &String| strsim::jaro(known, name);
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let guess =
            nearest.filter(|it| likeness(it) > 0.8).map(|it| format!("did you mean `{it}`? "));
        OptionError::new_err(format!(
            "unknown keyword `{}`; {}this function's options are {}",
            name.escape_debug(),
            guess.unwrap_or_default(),
            known.join(", ")
        ))
    }

    fn parse<T: Args>(&self, mut words: Vec<String>, given: &[Given]) -> PyResult<T> {
        for keyword in given {
            words.extend(keyword.word()?);
        }
        let matches = self.0.clone().try_get_matches_from(words);
        matches.and_then(|it| T::from_arg_matches(&it)).map_err(|error| refusal(&error, given))
    }
}

impl Given<'_, '_> {
    /// What the command line would have in its place.
    fn word(&self) -> PyResult<Option<String>> {
        let Self { arg, name, value } = self;
        let flag = match (arg.get_long(), arg.get_short()) {
            (Some(long), _) => format!("--{long}"),
            (None, short) => format!("-{}", short.expect("no option is positional")),
        };
        if value.is_none() {
            Ok(None)
        } else if !arg.get_action().takes_values() {
            let is_negated = *name != flag_name(arg);
            Ok((value.is_truthy()? != is_negated).then_some(flag))
        } else if value.is_instance_of::<PyBool>() {
            Ok(Some(format!("{flag}={}", u8::from(value.is_truthy()?))))
        } else if value.is_instance_of::<PyDict>() || value.is_instance_of::<PyList>() {
            let py = value.py();
            let numbers = [("default", py.get_type::<PyInt>())].into_py_dict(py)?;
            let board = py.import("json")?.call_method("dumps", (value,), Some(&numbers))?;
            Ok(Some(format!("{flag}={board}")))
        } else {
            Ok(Some(format!("{flag}={}", value.str()?)))
        }
    }
}

/// Clap's complaint, in terms of the keywords.
fn refusal(error: &clap::Error, given: &[Given]) -> PyErr {
    let blamed = |kind| {
        let flag = match error.get(kind)? {
            ContextValue::String(flag) => flag,
            ContextValue::Strings(flags) => flags.first()?,
            _ => return None,
        };
        given.iter().find(|it| it.arg.to_string() == *flag)
    };
    let Some(Given { arg, name, value }) = blamed(ContextKind::InvalidArg) else {
        let complaint = error.to_string();
        let cause = complaint.split("\n\n").next().unwrap_or_default();
        return OptionError::new_err(cause.trim_start_matches("error: ").to_owned());
    };
    if let Some(other) = blamed(ContextKind::PriorArg) {
        return OptionError::new_err(format!("`{name}` does not go with `{}`", other.name));
    }
    let number = error.source().and_then(|cause| cause.downcast_ref::<ParseIntError>());
    let cause = match (values(arg), number.map(ParseIntError::kind)) {
        (Some(values), _) => format!("this must be {values}"),
        (_, Some(IntErrorKind::Zero)) => "this needs 1 or more".into(),
        (_, Some(IntErrorKind::PosOverflow)) => "this is too large".into(),
        (_, Some(_)) => "this needs a whole number that is not negative".into(),
        (_, None) => error.source().map_or(error.kind().to_string(), ToString::to_string),
    };
    let value = value.repr().map_or_else(|_| "...".into(), |it| it.to_string());
    OptionError::new_err(format!("`{name}={value}`: {cause}"))
}

fn flag_name(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).replace('-', "_")
}

fn is_negation(arg: &Arg) -> bool {
    flag_name(arg).starts_with("no_")
}

fn keyword(arg: &Arg) -> String {
    flag_name(arg).trim_start_matches("no_").into()
}

/// The names that an option takes, as a phrase.
fn values(arg: &Arg) -> Option<String> {
    let values = arg.get_possible_values();
    let (last, others) = values.split_last().filter(|_| arg.get_action().takes_values())?;
    Some(format!("{} or {}", others.iter().map(|it| it.get_name()).format(", "), last.get_name()))
}

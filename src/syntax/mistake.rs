//! What the readers say when a text is not a puzzle.
//!
//! A place is a slice of the source, so the readers carry no offsets.

use nom::Offset;

use super::token::{SyntaxError, is_blank, is_punctuation};
use crate::diagnostic::{Mark, quoted};
use crate::{Diagnostic, Error, Message, Report, Source};

pub type Reading<'a, T> = Result<T, Refusal<'a>>;

pub enum Refusal<'a> {
    Mistakes(Vec<Mistake<'a>>),
    /// A reader understood the text, and it could be either of two puzzles.
    Ambiguous(Mistake<'a>),
    Limit(String),
}

pub struct Mistake<'a> {
    place: &'a str,
    message: String,
    help: Option<Message>,
    related: Vec<(&'a str, Option<&'static str>)>,
}

impl<'a> Mistake<'a> {
    pub fn new(place: &'a str, message: impl Into<String>) -> Self {
        Self { place, message: message.into(), help: None, related: Vec::new() }
    }

    /// Says what should have stood at the start of `rest`.
    pub fn needed(what: &str, rest: &'a str) -> Self {
        let place = first_word(rest.trim_start_matches(is_blank));
        if place.is_empty() {
            return Self::new(&rest[..0], format!("needed {what}, found nothing"));
        }
        let mistake = Self::new(place, format!("needed {what}, found {}", quoted(place)));
        if place.contains(char::REPLACEMENT_CHARACTER) {
            return mistake.help("these bytes are not UTF-8 text; save the file as UTF-8");
        }
        mistake
    }

    /// The first help given stands, since it is the most specific.
    pub fn help(mut self, help: impl Into<Message>) -> Self {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    pub fn related(mut self, place: &'a str, label: &'static str) -> Self {
        self.related.push((place, Some(label)));
        self
    }

    /// More places that are part of the same mistake.
    pub fn also(mut self, places: impl IntoIterator<Item = &'a str>) -> Self {
        self.related.extend(places.into_iter().map(|place| (place, None)));
        self
    }

    fn moved<'b>(self, place: &impl Fn(&'a str) -> &'b str) -> Mistake<'b> {
        let related = self.related.into_iter().map(|(it, label)| (place(it), label)).collect();
        Mistake { place: place(self.place), message: self.message, help: self.help, related }
    }

    fn into_diagnostic(self, text: &str) -> (Diagnostic, Vec<Mark>) {
        let span = |place: &str| text.offset(place)..text.offset(place) + place.len();
        let marks = self.related.iter().map(|&(place, label)| (span(place), label)).collect();
        (Diagnostic { message: self.message, span: span(self.place), help: self.help }, marks)
    }
}

fn first_word(text: &str) -> &str {
    let ends_word = |c| is_blank(c) || is_punctuation(c);
    let mut after_first = text.char_indices().skip(1);
    let end = after_first.find(|&(_, c)| ends_word(c) || text.starts_with(ends_word));
    &text[..end.map_or(text.len(), |(index, _)| index)]
}

/// Ends a step of reading: the next one starts only if there were no mistakes.
pub fn unless_any<T>(mistakes: Vec<Mistake<'_>>, value: T) -> Reading<'_, T> {
    if mistakes.is_empty() { Ok(value) } else { Err(Refusal::Mistakes(mistakes)) }
}

/// The first reading that succeeds, or else the one with the fewest mistakes.
pub fn best<'a, T>(readings: impl Iterator<Item = Reading<'a, T>>) -> Option<Reading<'a, T>> {
    readings.min_by_key(|reading| match reading {
        Ok(_) => 0,
        Err(Refusal::Mistakes(mistakes)) => mistakes.len(),
        Err(Refusal::Ambiguous(_) | Refusal::Limit(_)) => usize::MAX,
    })
}

/// Sets a mistake aside, so that reading can go on to find more.
pub fn recover<'a, T>(
    result: Result<T, Mistake<'a>>,
    mistakes: &mut Vec<Mistake<'a>>,
) -> Option<T> {
    result.map_err(|mistake| mistakes.push(mistake)).ok()
}

impl<'a> Refusal<'a> {
    /// Like [`recover`], for a whole step of reading. A limit ends the reading all the same.
    pub fn set_aside<T: Default>(self, mistakes: &mut Vec<Mistake<'a>>) -> Reading<'a, T> {
        let Self::Mistakes(own) = self else { return Err(self) };
        mistakes.extend(own);
        Ok(T::default())
    }

    /// For a reading of text that was decoded from the source, and is no slice of it.
    pub fn moved<'b>(self, place: impl Fn(&'a str) -> &'b str) -> Refusal<'b> {
        match self {
            Self::Mistakes(all) => {
                Refusal::Mistakes(all.into_iter().map(|it| it.moved(&place)).collect())
            }
            Self::Ambiguous(mistake) => Refusal::Ambiguous(mistake.moved(&place)),
            Self::Limit(message) => Refusal::Limit(message),
        }
    }

    pub fn into_error(self, source: &Source) -> Error {
        match self {
            Self::Ambiguous(mistake) => Self::from(mistake).into_error(source),
            Self::Limit(message) => Error::limit(message),
            Self::Mistakes(mistakes) => {
                let diagnostics = mistakes.into_iter().map(|it| it.into_diagnostic(&source.text));
                let mut diagnostics: Vec<_> = diagnostics.collect();
                diagnostics.sort_by_key(|(diagnostic, _)| diagnostic.span.start);
                Report::with_marks(source, diagnostics).into()
            }
        }
    }
}

impl<'a> From<Mistake<'a>> for Refusal<'a> {
    fn from(mistake: Mistake<'a>) -> Self {
        Self::Mistakes(vec![mistake])
    }
}

impl<'a> From<SyntaxError<'a>> for Mistake<'a> {
    fn from(error: SyntaxError<'a>) -> Self {
        Self::needed(error.needed.unwrap_or("the end of the line"), error.rest)
    }
}

//! Mistakes in a text, kept as data until they are printed.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;

/// Later mistakes are only counted: they are often echoes of these.
const MAX_SHOWN: usize = 10;
/// How many characters of a long line are shown on each side of a mistake.
const CONTEXT: usize = 60;
const MAX_QUOTED: usize = 40;
const MAX_MESSAGE: usize = 600;

/// A text and the name that messages call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads UTF-8, or UTF-16 after a byte-order mark. Other bytes become U+FFFD, which is
    /// harmless in a comment and is reported anywhere else.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }
}

/// One mistake: its cause, its place in bytes, and perhaps what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub span: Range<usize>,
    pub help: Option<String>,
}

/// A further place: with a label it explains a mistake, and without one it is part of it.
pub type Mark = (Range<usize>, Option<&'static str>);

impl Diagnostic {
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, help: None }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// The mistakes found in one text. It displays as rustc's errors do, and keeps only the lines that
/// it shows, so it is small however large the text was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    name: String,
    /// The first few mistakes.
    pub diagnostics: Vec<Diagnostic>,
    scenes: Vec<Scene>,
    omitted: usize,
}

/// Where one mistake is, counted from 1, and the lines to show for it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Scene {
    line: usize,
    column: usize,
    excerpts: Vec<Excerpt>,
}

/// Consecutive lines, safe to print, with the places to underline in them.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    lines: Range<usize>,
    text: String,
    marks: Vec<Mark>,
}

impl Report {
    pub fn new(source: &Source, diagnostics: Vec<Diagnostic>) -> Self {
        Self::with_marks(source, diagnostics.into_iter().map(|it| (it, Vec::new())).collect())
    }

    pub(crate) fn with_marks(source: &Source, mistakes: Vec<(Diagnostic, Vec<Mark>)>) -> Self {
        let omitted = mistakes.len().saturating_sub(MAX_SHOWN);
        let lines = Lines::of(&source.text);
        let shown = mistakes.into_iter().take(MAX_SHOWN);
        let (scenes, diagnostics) = shown.map(|(it, marks)| (lines.scene(&it, marks), it)).unzip();
        Self { name: printable(&source.name), diagnostics, scenes, omitted }
    }

    /// The line and column of each of the `diagnostics`, counted from 1.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.scenes.iter().map(|scene| (scene.line, scene.column))
    }

    pub fn render(&self, renderer: &Renderer) -> String {
        let shown = self.diagnostics.iter().zip(&self.scenes).map(|(it, at)| self.group(it, at));
        let rest = (self.omitted > 0).then(|| {
            Group::with_title(Level::NOTE.primary_title(format!("{} more not shown", self.omitted)))
        });
        shown.chain(rest).map(|group| renderer.render(&[group])).join("\n\n")
    }

    fn group<'r>(&'r self, diagnostic: &Diagnostic, scene: &'r Scene) -> Group<'r> {
        let tidy = |text: &str| printable(&shortened(text, MAX_MESSAGE));
        Level::ERROR
            .primary_title(tidy(&diagnostic.message))
            .element(Origin::path(&self.name).line(scene.line).char_column(scene.column))
            .elements(scene.excerpts.iter().map(|excerpt| {
                let marks = excerpt.marks.iter().map(|(span, label)| match label {
                    Some(label) => AnnotationKind::Context.span(span.clone()).label(*label),
                    None => AnnotationKind::Primary.span(span.clone()),
                });
                Snippet::source(&excerpt.text).line_start(excerpt.lines.start).annotations(marks)
            }))
            .elements(diagnostic.help.iter().map(|help| Level::HELP.message(tidy(help))))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Report {}

struct Lines<'t> {
    text: &'t str,
    terminator: char,
}

impl<'t> Lines<'t> {
    fn of(text: &'t str) -> Self {
        Self { text, terminator: if text.contains('\n') { '\n' } else { '\r' } }
    }

    fn scene(&self, diagnostic: &Diagnostic, marks: Vec<Mark>) -> Scene {
        let marks = marks.into_iter().chain([(diagnostic.span.clone(), None)]);
        let mut excerpts = Vec::<Excerpt>::new();
        let mut window = 0..0;
        for (span, label) in marks.sorted_by_key(|(span, _)| span.start) {
            let start = self.anchor(span.start);
            if excerpts.is_empty() || start > window.end {
                window = self.show(start, &mut excerpts);
            }
            let Some(excerpt) = excerpts.last_mut() else { continue };
            // The window is the end of the excerpt, so places are measured back from there.
            let moved = |at| excerpt.text.len() - printable(&self.text[at..window.end]).len();
            let end = self.text.ceil_char_boundary(span.end.clamp(start, window.end));
            excerpt.marks.push((moved(start)..moved(end), label));
        }
        let start = self.anchor(diagnostic.span.start);
        let column = self.text[self.line_start(start)..start].chars().count() + 1;
        Scene { line: self.line_number(start), column, excerpts }
    }

    /// A place that can be shown: the end of a file is the end of its last line.
    fn anchor(&self, at: usize) -> usize {
        let at = self.text.floor_char_boundary(at);
        let is_on_break = at == self.text.len() || self.text[at..].starts_with('\n');
        if is_on_break { self.text[..at].trim_end_matches(['\r', '\n']).len() } else { at }
    }

    /// Adds the part of a line around `at` to the excerpts, and returns that part.
    fn show(&self, at: usize, excerpts: &mut Vec<Excerpt>) -> Range<usize> {
        let line_start = self.line_start(at);
        let before = self.text[line_start..at].chars().rev().take(CONTEXT);
        let after = self.text[at..].chars().take(CONTEXT).take_while(|c| !matches!(c, '\r' | '\n'));
        let window = at - before.map(char::len_utf8).sum::<usize>()
            ..at + after.map(char::len_utf8).sum::<usize>();
        let ellipsis = if window.start > line_start { "..." } else { "" };
        let text = format!("{ellipsis}{}", printable(&self.text[window.clone()]));
        let line = self.line_number(at);
        match excerpts.last_mut() {
            Some(last) if last.lines.end == line => {
                last.lines.end += 1;
                last.text.extend(["\n", &text]);
            }
            _ => excerpts.push(Excerpt { lines: line..line + 1, text, marks: Vec::new() }),
        }
        window
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind(self.terminator).map_or(0, |end| end + 1)
    }

    fn line_number(&self, at: usize) -> usize {
        self.text[..at].bytes().filter(|&byte| byte == self.terminator as u8).count() + 1
    }
}

/// A user's text without the characters that would drive a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    let defuse = |c: char| match c {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(defuse).collect()
}

/// A user's text as a message quotes it: short, printable and in backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(&shortened(text, MAX_QUOTED)))
}

fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

//! Mistakes in a text, kept as data until they are printed.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;

use crate::{Mention, Message};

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
    pub help: Option<Message>,
}

/// A further place: with a label it explains a mistake, and without one it is part of it.
pub type Mark = (Range<usize>, Option<&'static str>);

impl Diagnostic {
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, help: None }
    }

    pub fn with_help(mut self, help: impl Into<Message>) -> Self {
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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Scene {
    line: usize,
    column: usize,
    first_line: usize,
    /// Safe to print. Lines that will be folded away are empty.
    excerpt: String,
    /// Places in the excerpt.
    marks: Vec<Mark>,
    /// Whether the start or the middle of a long line is left out.
    is_cut: bool,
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
        let shown = self.diagnostics.iter().zip(&self.scenes).map(|(it, at)| self.groups(it, at));
        let rest = (self.omitted > 0).then(|| {
            let note = Level::NOTE.primary_title(format!("{} more not shown", self.omitted));
            vec![Group::with_title(note)]
        });
        shown.chain(rest).map(|groups| renderer.render(&groups)).join("\n\n")
    }

    /// What it displays as, but with each option as `spell` has it.
    pub(crate) fn spelt(&self, spell: impl Fn(&Mention) -> String) -> String {
        let mut report = self.clone();
        for help in report.diagnostics.iter_mut().filter_map(|it| it.help.as_mut()) {
            *help = help.spelt(&spell).into();
        }
        report.to_string()
    }

    fn groups<'r>(&'r self, diagnostic: &Diagnostic, scene: &'r Scene) -> Vec<Group<'r>> {
        let tidy = |text: &str| printable(&shortened(text, MAX_MESSAGE));
        let title = Level::ERROR.primary_title(tidy(&diagnostic.message));
        let help = diagnostic.help.iter().map(|help| Level::HELP.message(tidy(help)));
        let marks = scene.marks.iter().map(|(span, label)| match label {
            Some(label) => AnnotationKind::Context.span(span.clone()).label(*label),
            None => AnnotationKind::Primary.span(span.clone()),
        });
        let lines = Snippet::source(&scene.excerpt).line_start(scene.first_line).annotations(marks);
        if !scene.is_cut {
            return vec![title.element(lines.path(&self.name)).elements(help)];
        }
        // The renderer would count the column in the shortened line.
        let origin = Origin::path(&self.name).line(scene.line).char_column(scene.column);
        vec![title.element(origin), Group::with_level(Level::ERROR).element(lines).elements(help)]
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
        let start = self.anchor(diagnostic.span.start);
        let column = self.text[self.line_start(start)..start].chars().count() + 1;
        let mut scene = Scene { line: self.line_number(start), column, ..Scene::default() };
        let marks = marks.into_iter().chain([(diagnostic.span.clone(), None)]);
        let mut shown: Option<Range<usize>> = None;
        for (span, label) in marks.sorted_by_key(|(span, _)| span.start) {
            let start = self.anchor(span.start);
            let window = match shown {
                Some(window) if start <= window.end => window,
                _ => self.show(start, shown.map(|window| window.end), &mut scene),
            };
            // The window is the end of the excerpt, so places are measured back from there.
            let moved = |at| scene.excerpt.len() - printable(&self.text[at..window.end]).len();
            let end = self.text.ceil_char_boundary(span.end.clamp(start, window.end));
            scene.marks.push((moved(start)..moved(end), label));
            shown = Some(window);
        }
        scene.excerpt += shown.map_or("", |window| self.ellipsis(window.end));
        scene
    }

    /// A place that can be shown: the end of a file is the end of its last line.
    fn anchor(&self, at: usize) -> usize {
        let at = self.text.floor_char_boundary(at);
        let is_on_break = at == self.text.len() || self.text[at..].starts_with('\n');
        if is_on_break { self.text[..at].trim_end_matches(['\r', '\n']).len() } else { at }
    }

    /// Adds the part of a line around `at` to an excerpt that has got as far as `shown`, and
    /// returns that part.
    fn show(&self, at: usize, shown: Option<usize>, scene: &mut Scene) -> Range<usize> {
        let line_start = self.line_start(at);
        match shown {
            None => scene.first_line = self.line_number(at),
            Some(shown) if shown < line_start => scene.excerpt += &self.bridge(shown, line_start),
            Some(_) => {}
        }
        let earliest = line_start.max(shown.unwrap_or(0));
        let window = self.window(at, earliest);
        if window.start > earliest {
            scene.excerpt += "...";
            scene.is_cut = true;
        }
        scene.excerpt += &printable(&self.text[window.clone()]);
        window
    }

    /// What leads from a place in one line to the start of a later one.
    fn bridge(&self, from: usize, line_start: usize) -> String {
        let between = match self.line_number(line_start) - self.line_number(from) {
            // The renderer never folds a single line away.
            2 => {
                let above = self.line_start(line_start - 1);
                let window = self.window(above, above);
                format!(
                    "\n{}{}\n",
                    printable(&self.text[above..window.end]),
                    self.ellipsis(window.end)
                )
            }
            breaks => "\n".repeat(breaks),
        };
        self.ellipsis(from).to_owned() + &between
    }

    /// What shows that a line goes on after `at`.
    fn ellipsis(&self, at: usize) -> &'static str {
        if self.text[at..].starts_with(|c| c != '\r' && c != '\n') { "..." } else { "" }
    }

    /// What is near `at` in its line, from `earliest` on.
    fn window(&self, at: usize, earliest: usize) -> Range<usize> {
        let before = self.text[earliest..at].chars().rev().take(CONTEXT);
        let after = self.text[at..].chars().take(CONTEXT).take_while(|c| !matches!(c, '\r' | '\n'));
        at - before.map(char::len_utf8).sum::<usize>()
            ..at + after.map(char::len_utf8).sum::<usize>()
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

pub(crate) fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

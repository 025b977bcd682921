//! Mistakes in a text, kept as data until they are printed.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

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
}

/// One mistake: its cause, its place in bytes, and perhaps what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub span: Range<usize>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, help: None }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// Every mistake found in one text. It displays as rustc's errors do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub source: Source,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn new(source: &Source, diagnostics: Vec<Diagnostic>) -> Self {
        Self { source: source.clone(), diagnostics }
    }

    pub fn render(&self, renderer: &Renderer) -> String {
        let render_one = |diagnostic: &Diagnostic| {
            let snippet = Snippet::source(&self.source.text)
                .path(&self.source.name)
                .annotation(AnnotationKind::Primary.span(diagnostic.span.clone()));
            let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
            let title = Level::ERROR.primary_title(&diagnostic.message);
            renderer.render(&[title.element(snippet).elements(help)])
        };
        self.diagnostics.iter().map(render_one).collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Report {}

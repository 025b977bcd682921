//! The header's lines, each knowing its place in the file.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use crate::{Diagnostic, qasm};

/// A piece of the file, without space at either end.
#[derive(Clone, Copy)]
pub(super) struct Excerpt<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Excerpt<'a> {
    /// The span of `piece`, which is a slice of this one's text.
    pub fn slice(self, piece: &'a str) -> Self {
        let text = piece.trim();
        Self { text, start: self.start + (text.as_ptr().addr() - self.text.as_ptr().addr()) }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        self.text.split_whitespace().map(move |word| self.slice(word))
    }

    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(separator)?;
        Some((self.slice(before), self.slice(after)))
    }

    pub fn rsplit_once(self, separator: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.rsplit_once(separator)?;
        Some((self.slice(before), self.slice(after)))
    }

    /// What follows `key`, whose words may be spaced in any way.
    fn after(self, key: &str) -> Option<Self> {
        let strip = |rest: Self, word| rest.text.strip_prefix(word).map(|rest| self.slice(rest));
        key.split(' ').try_fold(self, strip)
    }

    pub fn mistake(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, self.range())
    }

    pub fn needed(self, what: &str) -> Diagnostic {
        self.mistake(format!("the header needs {what} here"))
            .with_help("if the header was edited, compile the puzzle again")
    }

    /// The value that `read` finds in the text, or a mistake that says `what` was needed.
    pub fn convert<T>(
        self,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        read(self.text).ok_or_else(|| self.needed(what))
    }
}

/// The leading comments that are still to be read, without the blank ones.
pub(super) struct Lines<'a> {
    rest: Peekable<vec::IntoIter<Excerpt<'a>>>,
    /// The empty span after the last comment.
    end: Excerpt<'a>,
}

impl<'a> Lines<'a> {
    /// Skips any comments, such as a licence, above the one that starts with `key`.
    pub fn starting_at(key: &str, text: &'a str) -> Option<Self> {
        let file = Excerpt { text, start: 0 };
        let comments = qasm::header(text).into_iter().map(|comment| file.slice(comment));
        let lines: Vec<_> = comments
            .filter(|line| !line.text.is_empty())
            .skip_while(|line| line.after(key).is_none())
            .collect();
        let end = Excerpt { text: "", start: lines.last()?.range().end };
        Some(Self { rest: lines.into_iter().peekable(), end })
    }

    /// Takes the next line if it starts with `key`, and gives the rest of it.
    pub fn take(&mut self, key: &str) -> Option<Excerpt<'a>> {
        let value = self.rest.peek()?.after(key)?;
        self.rest.next();
        Some(value)
    }

    pub fn require(&mut self, key: &str) -> Result<Excerpt<'a>, Diagnostic> {
        self.take(key).ok_or_else(|| self.needed(key))
    }

    /// Takes the line `title`, and the lines from there up to the line `next`.
    pub fn section(&mut self, title: &str, next: &str) -> Result<Section<'a>, Diagnostic> {
        let title =
            self.rest.next_if(|line| line.text == title).ok_or_else(|| self.needed(title))?;
        let lines = std::iter::from_fn(|| self.rest.next_if(|line| line.text != next)).collect();
        if self.rest.peek().is_none() {
            return Err(self.needed(next));
        }
        Ok(Section { title, lines })
    }

    fn needed(&mut self, key: &str) -> Diagnostic {
        self.rest.peek().unwrap_or(&self.end).needed(&format!("a line `{key}`"))
    }
}

pub(super) struct Section<'a> {
    pub title: Excerpt<'a>,
    pub lines: Vec<Excerpt<'a>>,
}

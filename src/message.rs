//! Sentences for users, in which options stay data until an outer face spells them.

use std::fmt;
use std::ops::{Deref, Range};

/// Builds a [`Message`] from format strings, [`option`]s and other messages:
/// `message!("the narrowest has {least} qubits; try ", option("max_qubits").is(least))`.
macro_rules! message {
    (@after $message:expr;) => { $message };
    (@after $message:expr; $text:literal $(, $($rest:tt)*)?) => {
        message!(@after $message.then(format!($text)); $($($rest)*)?)
    };
    (@after $message:expr; $part:expr $(, $($rest:tt)*)?) => {
        message!(@after $message.then($part); $($($rest)*)?)
    };
    ($($parts:tt)+) => { message!(@after $crate::Message::default(); $($parts)+) };
}
pub(crate) use message;

/// An option that a message speaks of, by its long flag with `_` for `-`.
pub(crate) fn option(name: &'static str) -> Mention {
    Mention { name, value: None }
}

/// An option, and perhaps a value for it. It displays as on the command line: `--max-qubits 21`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Such as `max_qubits`.
    pub name: &'static str,
    /// Such as `21`.
    pub value: Option<String>,
}

impl Mention {
    pub(crate) fn is(self, value: impl fmt::Display) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.name.replace('_', "-"))?;
        self.value.iter().try_for_each(|value| write!(f, " {value}"))
    }
}

/// A text that knows where it mentions options. As a `str`, it has them as flags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    text: String,
    mentions: Vec<(Range<usize>, Mention)>,
}

impl Message {
    /// The text, with each option as `spell` has it.
    pub fn spelt(&self, spell: impl Fn(&Mention) -> String) -> String {
        let mut text = self.text.clone();
        for (place, mention) in self.mentions.iter().rev() {
            text.replace_range(place.clone(), &spell(mention));
        }
        text
    }

    pub(crate) fn then(mut self, next: impl Into<Self>) -> Self {
        let (Self { text, mentions }, start) = (next.into(), self.text.len());
        let moved = |(at, mention): (Range<usize>, _)| (start + at.start..start + at.end, mention);
        self.mentions.extend(mentions.into_iter().map(moved));
        self.text += &text;
        self
    }
}

impl From<Mention> for Message {
    fn from(mention: Mention) -> Self {
        let text = format!("`{mention}`");
        Self { mentions: vec![(1..text.len() - 1, mention)], text }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, mentions: vec![] }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_respelt_and_quoted_text_is_not() {
        let (name, least) = ("`--flat`", 21);
        let cause = message!("{name} is over ", option("max_qubits"));
        let whole = message!(cause, "; try ", option("max_qubits").is(least));
        assert_eq!(&*whole, "`--flat` is over `--max-qubits`; try `--max-qubits 21`");
        let spelt = whole.spelt(|mention| mention.name.into());
        assert_eq!(spelt, "`--flat` is over `max_qubits`; try `max_qubits`");
    }
}

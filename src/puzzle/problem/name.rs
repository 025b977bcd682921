//! What a name may be, and when the language quotes it.

/// These are names only in quotes.
pub const KEYWORDS: [&str; 6] = ["problem", "var", "in", "distinct", "table", "or"];

/// These are keywords only where a name could not stand.
const SOFT_KEYWORDS: [&str; 10] =
    ["let", "and", "not", "abs", "min", "max", "minimize", "maximize", "minimise", "maximise"];

/// In characters, as in an LP file.
pub const MAX_NAME_LENGTH: usize = 255;

/// Whether it is letters, digits and ASCII signs other than `\`. So it is one word wherever it is
/// written, and cannot end a line or drive a terminal.
pub fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || c.is_ascii_graphic() && c != '\\';
    (1..=MAX_NAME_LENGTH).contains(&text.chars().count()) && text.chars().all(is_allowed)
}

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

pub(super) fn is_soft_keyword(word: &str) -> bool {
    SOFT_KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

pub fn needs_quotes(name: &str) -> bool {
    let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    !is_identifier || is_keyword(name)
}

pub fn in_quotes(name: &str) -> String {
    format!("'{}'", name.replace('\'', "''"))
}

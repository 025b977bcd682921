//! The ways to write a Sudoku's cells: what parts them, what marks an empty one, and what a letter is.

use itertools::Itertools;

use crate::syntax::mistake::{Mistake, Reading, recover, unless_any};
use crate::syntax::token::{characters, is_blank, is_punctuation};

pub const EMPTY_HELP: &str = "write `.` or `0` for each empty cell";

const DOTS: [char; 5] = ['.', '_', '*', '·', '?'];
const DASHES: [char; 4] = ['-', '–', '—', '−'];

/// Up to this size a number is one character, and needs no space around it.
pub const MAX_UNSPACED: usize = 9;

/// How a line is cut into cells. No file says so, and each is tried on the grid as a whole.
#[derive(Clone, Copy)]
pub struct Notation {
    /// Whether a dash is an empty cell. Otherwise it stands between cells.
    pub has_dashes: bool,
    /// Whether digits above 9 are letters.
    pub has_letters: bool,
}

impl Notation {
    pub const PLAIN: Self = Self { has_dashes: false, has_letters: false };

    pub const ALL: [Self; 4] = [
        Self::PLAIN,
        Self { has_dashes: true, has_letters: false },
        Self { has_dashes: false, has_letters: true },
        Self { has_dashes: true, has_letters: true },
    ];

    /// Whether the line has nothing but cells and what stands between them.
    pub fn is_row(self, line: &str) -> bool {
        let is_made_of = |is_letter: fn(&char) -> bool| {
            line.chars().all(|c| {
                c.is_ascii_digit()
                    || "xX".contains(c)
                    || DOTS.contains(&c)
                    || is_drawing(c)
                    || self.has_letters && is_letter(&c)
            })
        };
        is_made_of(char::is_ascii_uppercase) || is_made_of(char::is_ascii_lowercase)
    }

    /// The cells of a line, in a grid of this size.
    pub fn cells(self, line: &str, size: usize) -> Vec<&str> {
        let mut cells = vec![];
        for word in line.split(is_separator) {
            if !self.has_dashes && Empty::of(word) == Some(Empty::MinusOne) {
                cells.push(word);
                continue;
            }
            let parts = word.split(|c| !self.has_dashes && DASHES.contains(&c));
            if size <= MAX_UNSPACED || self.has_letters {
                cells.extend(parts.flat_map(characters));
            } else {
                cells.extend(parts.filter(|part| !part.is_empty()));
            }
        }
        cells
    }

    /// Whether the cells have the dashes and the letters that the notation is for.
    pub fn is_needed_for(self, cells: &[&str]) -> bool {
        (!self.has_dashes || cells.iter().any(|cell| Empty::of(cell) == Some(Empty::Dash)))
            && (!self.has_letters || cells.iter().any(|cell| is_letter(cell)))
    }
}

fn is_separator(c: char) -> bool {
    is_blank(c) || is_punctuation(c) || "+=!/".contains(c) || ('─'..='╿').contains(&c)
}

fn is_drawing(c: char) -> bool {
    is_separator(c) || DASHES.contains(&c)
}

/// Whether the line is only drawing, such as `---+---+---`, `.-----.-----.` or a bracket.
pub fn is_rule(line: &str) -> bool {
    let has_corners = line.contains("--");
    line.chars().all(|c| is_drawing(c) || has_corners && (c == '.' || c == '*'))
}

pub fn is_empty(cell: &str) -> bool {
    Empty::of(cell).is_some()
}

fn is_letter(cell: &str) -> bool {
    cell.len() == 1 && cell.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_empty(cell)
}

/// A mark for an empty cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Empty {
    MinusOne,
    Cross,
    Dash,
    /// Also a spreadsheet's empty field.
    Dot,
    Zero,
}

impl Empty {
    fn of(cell: &str) -> Option<Self> {
        match cell {
            "x" | "X" => Some(Self::Cross),
            _ if cell.chars().all(|c| DOTS.contains(&c)) => Some(Self::Dot),
            _ if cell.chars().all(|c| c == '0') => Some(Self::Zero),
            _ => match cell.strip_prefix(DASHES)? {
                "1" => Some(Self::MinusOne),
                rest => rest.chars().all(|c| DASHES.contains(&c)).then_some(Self::Dash),
            },
        }
    }

    /// Dots and zeros may be mixed. Any other mark among them could mean something else.
    fn family(self) -> Self {
        if self == Self::Zero { Self::Dot } else { self }
    }
}

/// The symbols of the digits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alphabet {
    Numbers,
    /// 1 to 9, then A for 10.
    FromOne,
    /// 0 to 9, then A. Each stands for the next higher digit.
    FromZero,
    /// A for 1.
    FromA,
}

impl Alphabet {
    fn of(cells: &[&str], size: usize) -> Self {
        let has = |test: &dyn Fn(&str) -> bool| cells.iter().any(|cell| test(cell));
        let has_number_from =
            |least: u32| has(&|cell| cell.parse().is_ok_and(|it: u32| it >= least));
        if size <= MAX_UNSPACED || !has(&is_letter) || has_number_from(10) {
            Self::Numbers
        } else if !has_number_from(1) {
            Self::FromA
        } else if has(&|cell| cell == "0") && has(&|cell| cell != "0" && is_empty(cell)) {
            Self::FromZero
        } else {
            Self::FromOne
        }
    }

    fn digit(self, cell: &str, size: usize) -> Option<u32> {
        let place = || cell.chars().exactly_one().ok()?.to_digit(36);
        let digit = match self {
            Self::Numbers => cell.parse().ok(),
            Self::FromOne => place(),
            Self::FromZero => place().map(|place| place + 1),
            Self::FromA => place()?.checked_sub(9),
        };
        digit.filter(|&digit| (1..=size).contains(&(digit as usize)))
    }

    fn range(self, size: usize) -> String {
        let symbol = |place: usize| {
            char::from_digit(place.min(35) as u32, 36).unwrap_or_default().to_ascii_uppercase()
        };
        match self {
            Self::Numbers => format!("1 to {size}"),
            Self::FromOne => format!("1 to {}", symbol(size)),
            Self::FromZero => format!("0 to {}", symbol(size - 1)),
            Self::FromA => format!("A to {}", symbol(size + 9)),
        }
    }
}

/// The digit in each cell of a grid, or `None` where it is empty.
pub fn digits<'a>(cells: &[&'a str], size: usize) -> Reading<'a, Vec<Option<u32>>> {
    let alphabet = Alphabet::of(cells, size);
    let others = cells.iter().filter(|cell| alphabet.digit(cell, size).is_none());
    let marks = others.filter_map(|cell| Empty::of(cell)).map(Empty::family).counts();
    let usual = marks.into_iter().max_by_key(|&(mark, count)| (count, mark)).map(|(mark, _)| mark);
    let read = |cell: &'a str| match alphabet.digit(cell, size) {
        None if usual.is_none() || Empty::of(cell).map(Empty::family) != usual => {
            let needed = format!("a digit from {}", alphabet.range(size));
            Err(Mistake::needed(&needed, cell).help(EMPTY_HELP))
        }
        digit => Ok(digit),
    };
    let mut mistakes = vec![];
    let digits = cells.iter().filter_map(|cell| recover(read(cell), &mut mistakes)).collect_vec();
    if alphabet == Alphabet::Numbers {
        mistakes.extend(doubtful_zero(cells, size));
    }
    unless_any(mistakes, digits)
}

/// A large grid may count from 0. It then has dots too, no highest digit, and one 0 to a row at most.
fn doubtful_zero<'a>(cells: &[&'a str], size: usize) -> Option<Mistake<'a>> {
    let zero = cells.iter().find(|cell| **cell == "0")?;
    let could_be_a_digit = size > MAX_UNSPACED
        && cells.iter().any(|cell| Empty::of(cell) == Some(Empty::Dot))
        && !cells.contains(&size.to_string().as_str())
        && cells.chunks(size).all(|row| row.iter().filter(|cell| *cell == zero).count() < 2);
    could_be_a_digit.then(|| {
        Mistake::new(zero, "this 0 could be a digit or an empty cell")
            .help(format!("write the digits as 1 to {size}, and `.` for each empty cell"))
    })
}

/// One cell by itself, as a number. `None` for an empty cell.
pub fn digit(cell: &str, size: usize) -> Result<Option<u32>, Mistake<'_>> {
    match Alphabet::Numbers.digit(cell, size) {
        None if !is_empty(cell) => {
            Err(Mistake::needed(&format!("a digit from 1 to {size}"), cell).help(EMPTY_HELP))
        }
        digit => Ok(digit),
    }
}

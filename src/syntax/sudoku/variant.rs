//! Signs that a grid has other rules than a plain Sudoku's.
//!
//! New variants are invented all the time, so the lists that decide are of harmless words. A word
//! that qualifies "Sudoku", or that stands below the grid, is taken for a rule unless it is in them.

use std::ops::Range;

use itertools::Itertools;

use super::notation::{self, Notation, is_empty};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::MAX_SIZE;
use crate::syntax::grid::{names_a_cell, stated_sides};
use crate::syntax::mistake::Mistake;
use crate::syntax::token::{characters, is_blank, is_punctuation, onward, words};

/// Words that say nothing of the rules.
const HARMLESS: &str = "\
    a an the my our your this that another one first second third last next new old some solve \
    of for from by in on at to is and no nr number id \
    sudoku sudokus su doku hexadoku shidoku puzzle puzzles grid board game problem example sample \
    test input data file export sheet table exercise homework assignment lab lecture class course \
    challenge practice demo benchmark instance title name solution solutions answer answers solved \
    unsolved solver givens clues hint start end page book volume collection set \
    classic classical standard plain normal regular ordinary basic traditional original vanilla \
    mini small little big large giant empty random generated minimal unique valid printable free \
    favourite favorite nice good fun famous quantum grover wikipedia euler \
    easy easier easiest simple gentle mild beginner beginners kids medium moderate intermediate \
    hard harder hardest difficult tough tricky challenging advanced expert master evil extreme \
    fiendish diabolical insane very super level difficulty rating \
    leicht mittel schwer facile moyen difficile fácil difícil \
    daily weekly monthly today day week weekend morning evening holiday christmas \
    monday tuesday wednesday thursday friday saturday sunday january february march april may \
    june july august september october november december \
    newspaper times nyt guardian telegraph post web online com org txt csv";

/// Words that open a note about the puzzle, whatever follows them.
const NOTES: &str = "\
    source author by from copyright date difficulty level rating generated created exported \
    printed number total time seed title name id http https www dtype";

/// Words that name other rules even without "Sudoku" beside them.
const RULES: &str = "\
    futoshiki killer jigsaw irregular squiggly nonomino diagonal diagonals latin samurai hyper \
    anti antiknight antiking knight knights thermo thermometer thermometers kropki sandwich \
    consecutive nonconsecutive renban whispers palindrome disjoint argyle asterisk girandola \
    arrow arrows xv variant cage cages kakuro hitori skyscrapers fillomino suguru str8ts kenken";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').contains(word.to_lowercase().as_str())
}

/// Runs of letters and digits. `knight's` is one.
fn terms(line: &str) -> Vec<&str> {
    let is_inner = |c: char| c.is_alphanumeric() || "'’".contains(c);
    let runs = line.split(|c| !is_inner(c)).map(|run| run.trim_matches(['\'', '’']));
    runs.filter(|run| !run.is_empty()).collect()
}

fn owner(term: &str) -> Option<&str> {
    term.strip_suffix(['s', 'S'])?.strip_suffix(['\'', '’'])
}

fn is_harmless(term: &str) -> bool {
    term.contains(|c: char| c.is_ascii_digit()) || owner(term).is_some() || is_among(term, HARMLESS)
}

pub fn has_word(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.chars().nth(2).is_some() && !word.chars().all_equal())
}

/// Whether a title speaks of a Sudoku or a Killer.
pub fn is_named_in(title: &str) -> bool {
    terms(title).iter().any(|term| is_among(term, "sudoku killer sumdoku sumoku"))
}

/// Whether the line is a clue about named cells, or the signs between two rows.
pub fn is_clue(line: &str) -> bool {
    let cells = Notation::PLAIN.cells(line, 1);
    let are_signs = !cells.is_empty() && cells.iter().all(|cell| "<>^vV∧∨".contains(cell));
    are_signs || names_a_cell(line) && words(line).next().is_some_and(|it| !has_word(it))
}

/// The mistake in reading a plain Sudoku from a file that has this line.
pub fn stated_in(line: &str) -> Option<Mistake<'_>> {
    if is_clue(line) {
        return Some(misfit(line));
    }
    let terms = terms(line);
    let is_sudoku = |at: usize| terms.get(at).is_some_and(|it| it.eq_ignore_ascii_case("sudoku"));
    let names_rules = |(at, term): (usize, &&str)| {
        let rest = onward(line, term)[term.len()..].trim_start_matches(is_blank);
        let precedes = is_sudoku(at + 1) && !rest.starts_with(is_punctuation);
        let qualifies = precedes || at.checked_sub(1).is_some_and(is_sudoku);
        is_among(owner(term).unwrap_or(term), RULES)
            || (qualifies || term.to_lowercase().contains("doku")) && !is_harmless(term)
    };
    terms.iter().enumerate().any(names_rules).then(|| {
        let message = format!(
            "without a header a grid is a plain Sudoku, and {} may be a variant with other rules",
            quoted(line)
        );
        Mistake::new(line, message).help(
            "if it is plain, put a line such as `sudoku 9` below the title; a Killer or a \
             Futoshiki takes `killer 9` or `futoshiki 5` and its clues; other rules need a `problem`",
        )
    })
}

/// Refuses a line below the top of a grid, unless it is a caption or a note.
pub fn check_footnote(line: &str) -> Result<(), Mistake<'_>> {
    let terms = terms(line);
    let is_note = line.starts_with('©') || terms.first().is_some_and(|it| is_among(it, NOTES));
    let is_caption = has_word(line) && terms.iter().all(|term| is_harmless(term));
    let says_nothing = terms.is_empty() || stated_sides(line).is_some();
    if is_note || is_caption || says_nothing { Ok(()) } else { Err(misfit(line)) }
}

fn misfit(line: &str) -> Mistake<'_> {
    let message = "without a header a grid is a plain Sudoku, which this line does not fit";
    Mistake::new(line, message).help(
        "if it is a remark, put `#` before it; cages and inequalities go below a line such as \
         `killer 9` or `futoshiki 5`; other rules need a `problem`",
    )
}

/// The mistake in a file that has a grid of givens, and another that cuts it into regions.
pub fn jigsaw<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let squares = squares(&lines[..lines.len().min(3 * MAX_SIZE)]);
    let regions = squares.iter().find(|square| square.is_regions())?;
    let is_apart =
        |it: &Square| it.lines.end <= regions.lines.start || regions.lines.end <= it.lines.start;
    let is_its_grid = |it: &Square| it.size == regions.size && is_apart(it) && it.is_givens();
    squares.iter().any(is_its_grid).then(|| {
        Mistake::new(regions.place, "this is a jigsaw Sudoku, which qcage does not read")
            .help("write its regions as `distinct` lines of a `problem`")
    })
}

struct Square<'a> {
    place: &'a str,
    /// Empty for a square that is one word.
    lines: Range<usize>,
    size: usize,
    cells: Vec<&'a str>,
}

impl Square<'_> {
    /// Each label fills as many cells as a row has, and unlike an answer's digits they touch.
    fn is_regions(&self) -> bool {
        self.cells.iter().all(|cell| cell.chars().all(char::is_alphanumeric))
            && self.cells.iter().counts().values().all(|&count| count == self.size)
            && self.cells.chunks(self.size).any(|row| !row.iter().all_unique())
    }

    fn is_givens(&self) -> bool {
        self.cells.iter().any(|cell| is_empty(cell))
            && self.cells.iter().all(|cell| notation::digit(cell, self.size).is_ok())
            && !self.is_regions()
    }
}

/// Each run of n lines of n words or n characters, and each word of n² characters.
fn squares<'a>(lines: &[&'a str]) -> Vec<Square<'a>> {
    let entries = |line: &&'a str| {
        line.split(|c| is_blank(c) || is_punctuation(c)).filter(|it| !it.is_empty()).collect_vec()
    };
    let spaced = lines.iter().map(entries).collect_vec();
    let unspaced = spaced.iter().map(|row| row.iter().copied().flat_map(characters).collect_vec());
    let sizes = 4..=MAX_SIZE;
    let mut squares = vec![];
    for rows in [&spaced, &unspaced.collect_vec()] {
        for (at, size) in rows.iter().map(Vec::len).enumerate().filter(|it| sizes.contains(&it.1)) {
            let run = rows.get(at..at + size).filter(|run| run.iter().all(|it| it.len() == size));
            let square = |cells| Square { place: lines[at], lines: at..at + size, size, cells };
            squares.extend(run.map(<[_]>::concat).map(square));
        }
    }
    for &place in spaced.iter().flatten() {
        let size = place.len().isqrt();
        if sizes.contains(&size) && size * size == place.len() && place.is_ascii() {
            squares.push(Square { place, lines: 0..0, size, cells: characters(place).collect() });
        }
    }
    squares
}

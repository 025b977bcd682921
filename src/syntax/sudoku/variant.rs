//! Signs that a grid has other rules than a plain Sudoku's.
//!
//! New variants are invented all the time, so the lists that decide are of harmless words. A word
//! that qualifies "Sudoku", or that stands below the grid, is taken for a rule unless it is in them.

use std::ops::Range;

use itertools::Itertools;
use nom::Offset;

use super::notation::{self, Notation, is_empty};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::MAX_SIZE;
use crate::syntax::grid::{names_a_cell, stated_sides};
use crate::syntax::mistake::Mistake;
use crate::syntax::token::{characters, is_blank, is_punctuation, words};

/// Words that say nothing of the rules.
const HARMLESS: &str = "\
    a an the my our your this that these another one first second third last next new old some \
    following given of for from by with in on at to is and no nr number id i ii iii iv b c d \
    de du del des der di da le la el un une ein das vom von für \
    solve solving fill complete taken used copied found made published rated have luck eof \
    sudoku sudokus su doku hexadoku shidoku puzzle puzzles grid board game problem example sample \
    test input data dataset file export sheet worksheet table exercise task homework assignment \
    lab lecture class course tutorial project exam quiz challenge practice demo benchmark \
    instance instances title name solution solutions answer answers solved unsolved unfinished \
    partial solver generator givens digits numbers clue clues hint hints star stars start end page book volume \
    collection set \
    classic classical standard plain normal regular ordinary basic traditional original vanilla \
    mini small little tiny toy big large giant empty blank random generated minimal minimum \
    unique valid symmetric only printable free \
    favourite favorite nice good fun famous quantum grover wikipedia euler norvig inkala kaggle \
    leetcode nikoli hodoku \
    easy easier easiest simple gentle mild beginner beginners kids medium moderate intermediate \
    hard harder hardest difficult tough tricky challenging advanced expert master evil extreme \
    fiendish diabolical insane very super extra level difficulty rating \
    leicht mittel schwer facile moyen difficile fácil difícil \
    daily weekly monthly today day week weekend morning evening holiday christmas \
    monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun \
    january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec \
    newspaper magazine times nyt guardian telegraph post monde web online com org txt csv";

/// Words that open a note about the puzzle, whatever follows them.
const NOTES: &str = "\
    source author by from copyright date difficulty level rating generated created exported \
    printed number total time seed title name id http https www dtype";

/// Words that name other rules even without "Sudoku" beside them.
const RULES: &str = "\
    futoshiki killer jigsaw irregular squiggly nonomino diagonal diagonals latin samurai hyper \
    anti antiknight antiking knight knights thermo thermometer thermometers kropki sandwich \
    consecutive nonconsecutive renban whispers palindrome disjoint argyle asterisk girandola \
    miracle toroidal offset odd parity regions windows \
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

/// Whether the word is a web address. Sites have names such as `websudoku.com`.
fn is_address(word: &str) -> bool {
    let host = word.split('/').next();
    let domain = host.and_then(|host| host.trim_matches(is_punctuation).rsplit_once('.'));
    word.contains("://") || domain.is_some_and(|(_, top)| is_among(top, "com org net de uk at fr"))
}

/// Whether a term stands next to "Sudoku" in the same phrase, and so says which kind it is.
fn qualifies_sudoku(line: &str, terms: &[&str], at: usize) -> bool {
    let is_sudoku = |at: usize| terms.get(at).is_some_and(|it| it.eq_ignore_ascii_case("sudoku"));
    let gap_after =
        |at: usize| &line[line.offset(terms[at]) + terms[at].len()..line.offset(terms[at + 1])];
    // What follows a colon or a dash is the puzzle's own name, as in "Sudoku: Escargot".
    let opens_name = |gap: &str| gap.contains([':', ',', '–', '—']) || gap.contains(" - ");
    is_sudoku(at + 1) && !gap_after(at).contains(is_punctuation)
        || at > 0 && is_sudoku(at - 1) && !opens_name(gap_after(at - 1))
}

/// Whether a title may name a variant.
fn names_rules(line: &str) -> bool {
    let (addresses, prose): (Vec<_>, Vec<_>) = words(line).partition(|word| is_address(word));
    if addresses.into_iter().flat_map(terms).any(|term| is_among(term, RULES)) {
        return true;
    }
    let terms = prose.into_iter().flat_map(terms).collect_vec();
    let is_number = |term: &&str| term.starts_with(|c: char| c.is_ascii_digit());
    let speaks_of_sudoku = terms.iter().any(|term| term.eq_ignore_ascii_case("sudoku"));
    // In "Sudoku with mirrors", all that follows "with" describes the puzzle.
    let with = terms.iter().position(|term| speaks_of_sudoku && term.eq_ignore_ascii_case("with"));
    terms.iter().enumerate().any(|(at, term)| {
        // The x in `9 x 9` is no diagonal.
        let is_cross = term.eq_ignore_ascii_case("x") && !terms.get(at + 1).is_some_and(is_number);
        let is_name = qualifies_sudoku(line, &terms, at)
            || with.is_some_and(|with| with < at)
            || term.to_lowercase().contains("doku");
        is_among(owner(term).unwrap_or(term), RULES)
            || speaks_of_sudoku && is_cross
            || is_name && !is_harmless(term)
    })
}

/// The mistake in reading a plain Sudoku from a file that has this line.
pub fn stated_in(line: &str) -> Option<Mistake<'_>> {
    if is_clue(line) {
        return Some(misfit(line));
    }
    names_rules(line).then(|| {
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
    let is_credit = matches!(terms[..], [first, second, ..]
        if is_harmless(first) && is_among(second, "by from"));
    let is_note = ["©", "(c)", "(C)"].iter().any(|sign| line.starts_with(sign))
        || terms.first().is_some_and(|it| is_among(it, NOTES))
        || is_credit
        || words(line).all(is_address);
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

//! IQ Digits: a drawing of the board and `sum` lines, or the same in JSON.

use itertools::Itertools;
use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{anychar, satisfy};
use nom::combinator::{eof, not};
use nom::error::context;
use nom::multi::{many_till, many1};
use nom::sequence::{preceded, terminated};

use super::grid::named;
use super::literal::Datum;
use super::mistake::{Mistake, Reading, recover, unless_any};
use super::token::{At, Parsed, characters, filler, is_blank, keyword, located, number, whole};
use crate::diagnostic::quoted;
use crate::puzzle::digits::{
    Board, COLUMNS, Clue, Digits, Edge, Fault, HEIGHT, Piece, ROWS, Side, Square, WIDTH,
};

const SUM_EXAMPLE: &str = "a sum is written `sum 14 r1c5`, or with markings `sum 14 r1c5 NE S W`";

/// The symbol drawn on each edge, in the order of the edges.
type Drawing<'a> = Vec<&'a str>;

/// A clue as written, not yet known to be on the board.
struct Sum<'a> {
    total: At<'a, u64>,
    square: At<'a, Square>,
    markings: Vec<At<'a, Vec<Side>>>,
}

pub fn is_header(line: &str) -> bool {
    let joint = take_while(|c| is_blank(c) || "-_–—‐‑".contains(c));
    whole((tag_no_case("iq"), joint, tag_no_case("digits")), line).is_ok()
}

/// Whether the line belongs to this language and no other: its header, or a row of corners.
pub fn is_header_or_corners(line: &str) -> bool {
    is_header(line) || row(0, line).is_ok()
}

pub fn is_sum(line: &str) -> bool {
    whole(sum, line).is_ok()
}

pub fn read<'a>(lines: &[&'a str]) -> Reading<'a, Digits> {
    let body = lines.iter().copied().skip_while(|line| is_header(line));
    let (sums, rows): (Vec<_>, Vec<_>) =
        body.partition(|line| line.starts_with(char::is_alphabetic));
    let mut mistakes = Vec::new();
    let drawing = drawing(&rows, &mut mistakes);
    let sums =
        sums.iter().map(|line| whole(sum, line).map_err(|it| Mistake::from(it).help(SUM_EXAMPLE)));
    let sums = sums.filter_map(|sum| recover(sum, &mut mistakes)).collect_vec();
    assemble(drawing, &sums, mistakes)
}

fn drawing<'a>(lines: &[&'a str], mistakes: &mut Vec<Mistake<'a>>) -> Option<Drawing<'a>> {
    let last = lines.last()?;
    if lines.len() != HEIGHT {
        let is_out_of_turn = |(y, line): &(usize, &&str)| line.starts_with('+') != (y % 2 == 0);
        let place = lines.iter().enumerate().find(is_out_of_turn).map_or(last, |(_, line)| line);
        let message = format!("needed {HEIGHT} lines for the board, found {}", lines.len());
        let help = "lines like `+ . + . + . + . + . +` take turns with lines of six edges";
        mistakes.push(Mistake::new(place, message).help(help));
        return None;
    }
    let rows = lines.iter().enumerate().map(|(y, line)| recover(row(y, line), mistakes));
    rows.collect_vec().into_iter().collect::<Option<Vec<_>>>().map(|rows| rows.concat())
}

/// The edges in line `y` of the drawing. Spacing does not matter.
fn row(y: usize, line: &str) -> Result<Vec<&str>, Mistake<'_>> {
    let mut symbols = characters(line).filter(|symbol| !symbol.starts_with(is_blank));
    let mut edges = Vec::new();
    for x in (0..WIDTH).filter(|x| y.is_multiple_of(2) || x % 2 == 0) {
        let symbol = symbols.next().unwrap_or(&line[line.len()..]);
        match Edge::at(y, x) {
            Some(_) => edges.push(edge_symbol(symbol)?),
            None if symbol == "+" => {}
            None => return Err(Mistake::needed("`+` for a corner", symbol)),
        }
    }
    match symbols.next() {
        Some(extra) => Err(Mistake::new(extra, "this is beyond the edge of the board")
            .help(format!("the board is {COLUMNS} squares wide"))),
        None => Ok(edges),
    }
}

fn edge_symbol(symbol: &str) -> Result<&str, Mistake<'_>> {
    if symbol.starts_with(|c: char| c == '.' || c.is_ascii_digit()) {
        return Ok(symbol);
    }
    Err(Mistake::needed("an edge", symbol)
        .help("write the digit of its piece, or `.` if it is empty"))
}

fn sum(input: &str) -> Parsed<'_, Sum<'_>> {
    let square = named
        .map(|(row, column)| Square { row: row.wrapping_sub(1), column: column.wrapping_sub(1) });
    (
        preceded((context("`sum` or a line of the board", keyword("sum")), filler), located(total)),
        preceded(filler, context("a square such as `r1c5`", located(square))),
        preceded(filler, many_till(terminated(located(marking), filler), eof)),
    )
        .map(|(total, square, (markings, _))| Sum { total, square, markings })
        .parse(input)
}

fn total(input: &str) -> Parsed<'_, u64> {
    context("the sum", number).parse(input)
}

fn marking(input: &str) -> Parsed<'_, Vec<Side>> {
    let side = anychar.map_opt(|letter| {
        Side::ALL.into_iter().find(|side| side.letter().eq_ignore_ascii_case(&letter))
    });
    let sides = terminated(many1(side), not(satisfy(char::is_alphanumeric)));
    context("sides among N, E, S and W", sides).parse(input)
}

/// Whether a JSON object is an IQ Digits puzzle, or just its board.
pub fn is_json(root: &Datum<'_>) -> bool {
    let has = |node: &Datum<'_>, key| !matches!(node.member(&[key]), Ok(None));
    has(root, "sums") || has(root, "h") || root.required(&["board"]).is_ok_and(|it| has(it, "h"))
}

pub fn read_json<'a>(root: &Datum<'a>) -> Reading<'a, Digits> {
    root.allow_lists(&["sums", "h", "v"])?;
    let mut mistakes = Vec::new();
    let board = root.member(&["board"])?.or(root.member(&["h"])?.and(Some(root)));
    let drawing = board.and_then(|board| recover(json_drawing(board), &mut mistakes));
    let sums = root.member(&["sums"])?.map(|sums| sums.list("a list of sums")).transpose()?;
    let sums = sums.into_iter().flatten().filter_map(|it| recover(json_sum(it), &mut mistakes));
    let sums = sums.collect_vec();
    assemble(drawing, &sums, mistakes)
}

fn json_drawing<'a>(board: &Datum<'a>) -> Result<Drawing<'a>, Mistake<'a>> {
    let rows = |key, height: usize, width: usize| {
        let node = board.required(&[key])?;
        let misshapen =
            |place| Mistake::new(place, format!("`{key}` is {height} strings of {width} edges"));
        let strings = node.list("a list of strings")?;
        if strings.len() != height {
            return Err(misshapen(node.opening()));
        }
        let row = |string: &Datum<'a>| {
            let edges: Vec<_> =
                characters(string.scalar("a string")?).map(edge_symbol).try_collect()?;
            if edges.len() == width { Ok(edges) } else { Err(misshapen(string.place)) }
        };
        strings.iter().map(row).collect::<Result<Vec<_>, _>>()
    };
    let (across, down) = (rows("h", ROWS + 1, COLUMNS)?, rows("v", ROWS, COLUMNS + 1)?);
    Ok(across.into_iter().interleave(down).concat())
}

fn json_sum<'a>(node: &Datum<'a>) -> Result<Sum<'a>, Mistake<'a>> {
    node.allow_lists(&["square", "markings"])?;
    let (total, square) = (node.required(&["sum"])?, node.required(&["square"])?);
    let (row, column) = square.pair()?;
    let markings =
        node.member(&["markings"])?.map(|it| it.list("a list of markings")).transpose()?;
    let read_marking = |word: &Datum<'a>| word.parse(located(marking), "sides among N, E, S and W");
    Ok(Sum {
        total: total.with(total.parse(number, "the sum")?),
        square: square.with(Square { row, column }),
        markings: markings.into_iter().flatten().map(read_marking).try_collect()?,
    })
}

fn assemble<'a>(
    drawing: Option<Drawing<'a>>,
    sums: &[Sum<'a>],
    mut mistakes: Vec<Mistake<'a>>,
) -> Reading<'a, Digits> {
    let drawing = drawing.unwrap_or_default();
    let mut board = Board::default();
    for (edge, symbol) in Edge::all().zip(&drawing) {
        if let Ok(digit) = symbol.parse() {
            board.cover(Piece(digit), edge);
        }
    }
    mistakes.extend(board.faults().into_iter().map(|fault| explain(fault, &board, &drawing)));
    let mut clues = Vec::new();
    for sum in sums {
        let checked = sum.clue().and_then(|clue| agreeing(sum, clue, &clues));
        clues.extend(recover(checked, &mut mistakes).flatten().map(|clue| (sum, clue)));
    }
    let clues = unless_any(mistakes, clues)?;
    Ok(Digits::new(board, clues.into_iter().map(|(_, clue)| clue).collect()))
}

fn explain<'a>(fault: Fault, board: &Board, drawing: &[&'a str]) -> Mistake<'a> {
    let places = fault.edges(board).iter().map(|edge| drawing[edge.index()]).collect_vec();
    let help = match fault {
        Fault::Mirrored(_) => "pieces may be turned, but not flipped over".to_owned(),
        Fault::Misshapen(Piece(0)) => "piece 0 is the four sides of one square".to_owned(),
        Fault::Misshapen(piece) => {
            format!("it covers {} edges, as on a seven-segment display", piece.size())
        }
        Fault::Twice(..) => "there is one piece of each digit".to_owned(),
        Fault::Overlap(..) | Fault::Crossing(..) => {
            "pieces may meet at a corner, but not share an edge or pass through each other"
                .to_owned()
        }
    };
    Mistake::new(places[0], fault.to_string()).also(places[1..].iter().copied()).help(help)
}

impl<'a> Sum<'a> {
    fn clue(&self) -> Result<Clue, Mistake<'a>> {
        let At { place, value: square } = self.square;
        if square.row >= ROWS || square.column >= COLUMNS {
            return Err(Mistake::new(
                place,
                format!("the square {} is off the board", quoted(place)),
            )
            .help(format!("the board has {ROWS} rows and {COLUMNS} columns")));
        }
        let too_large = |_| Mistake::new(self.total.place, "this sum is too large");
        let mut markings = self.markings.iter().map(|word| word.value.clone()).collect_vec();
        markings.iter_mut().for_each(|sides| sides.sort());
        markings.sort();
        let clue = Clue { square, sum: self.total.value.try_into().map_err(too_large)?, markings };
        match clue.repeated_side() {
            None => Ok(clue),
            Some(side) => {
                let words = self.naming(side).take(2).collect_vec();
                Err(Mistake::new(words[0], format!("side {} is marked twice", side.letter()))
                    .also(words[1..].iter().copied())
                    .help("each word is the sides that one piece covers, and pieces share no edge"))
            }
        }
    }

    fn naming(&self, side: Side) -> impl Iterator<Item = &'a str> {
        self.markings.iter().filter(move |word| word.value.contains(&side)).map(|word| word.place)
    }
}

/// The clue, unless it contradicts an earlier one or only repeats it.
fn agreeing<'a>(
    sum: &Sum<'a>,
    clue: Clue,
    earlier: &[(&Sum<'a>, Clue)],
) -> Result<Option<Clue>, Mistake<'a>> {
    for (other_sum, other) in earlier {
        let contradiction = |place, message: String| {
            Mistake::new(place, message).related(other_sum.square.place, "the other clue")
        };
        let square = clue.square;
        if *other == clue {
            return Ok(None);
        }
        let both_marked = !other.markings.is_empty() && !clue.markings.is_empty();
        if other.square == square && (other.sum != clue.sum || both_marked) {
            return Err(contradiction(
                sum.square.place,
                format!("{square} has two different clues"),
            ));
        }
        if let Some(side) = clue.disputed_side(other) {
            let place = sum.naming(side).next().unwrap_or(sum.square.place);
            let message = format!("the markings disagree about side {} of {square}", side.letter());
            return Err(contradiction(place, message)
                .help("the squares share that edge, and a side that is not listed is empty"));
        }
    }
    Ok(Some(clue))
}

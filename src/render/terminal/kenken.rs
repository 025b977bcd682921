//! A grid in box-drawing characters. With cages, each cell is two lines: its clue, then its digit.

use std::cmp::Ordering;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::styled;
use crate::puzzle::kenken::{BoxShape, Cell, Grid, KenKen, Rules};
use crate::render::cages::{Partition, Signs, captions};

const MIN_CELL_WIDTH: usize = 5;
const CLUE: Style = AnsiColor::Cyan.on_default();
const DIGIT: Style = Style::new().bold();

/// By the walls that meet: up is 1, down 2, left 4 and right 8.
const LIGHT: [char; 16] =
    ['·', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
const HEAVY: [char; 16] =
    ['·', '╹', '╻', '┃', '╸', '┛', '┓', '┫', '╺', '┗', '┏', '┣', '━', '┻', '┳', '╋'];
/// A straight heavy wall, by the light ones that meet it from its two sides.
const HEAVY_ACROSS: [char; 4] = ['━', '┷', '┯', '┿'];
const HEAVY_DOWN: [char; 4] = ['┃', '┨', '┠', '╂'];

pub fn draw(puzzle: &KenKen, grid: Option<&Grid>) -> String {
    let drawing = Drawing { puzzle, grid };
    match puzzle.rules() {
        Rules::Futoshiki => drawing.with_signs(),
        Rules::Sudoku(shape) if puzzle.cages().is_empty() => drawing.with_boxes(shape),
        Rules::Sudoku(_) | Rules::KenKen => drawing.with_cages(),
    }
}

struct Drawing<'a> {
    puzzle: &'a KenKen,
    grid: Option<&'a Grid>,
}

impl Drawing<'_> {
    /// A given digit has the colour of a clue.
    fn digit(&self, cell: Cell, empty: &str, pad: impl Fn(&str) -> String) -> String {
        let given = self.puzzle.digits().get(&cell).copied();
        match self.grid.map(|grid| grid[cell]).or(given) {
            Some(digit) => {
                styled(if given == Some(digit) { CLUE } else { DIGIT }, pad(&digit.to_string()))
            }
            None => pad(empty),
        }
    }

    fn digit_width(&self) -> usize {
        self.puzzle.size().to_string().len()
    }

    fn narrow_digit(&self, row: usize, column: usize) -> String {
        self.digit(Cell { row, column }, "·", |text| format!("{text:>0$}", self.digit_width()))
    }

    fn with_boxes(&self, BoxShape { rows, columns }: BoxShape) -> String {
        let stretches = vec!["─".repeat(columns * (self.digit_width() + 1) + 1); rows];
        let line = |row| {
            let part = |part: usize| {
                (part * columns..(part + 1) * columns)
                    .map(|column| self.narrow_digit(row, column))
                    .join(" ")
            };
            format!("│ {} │\n", (0..rows).map(part).join(" │ "))
        };
        let bands = (0..columns).map(|band| (band * rows..(band + 1) * rows).map(line).join(""));
        let bands = bands.collect_vec().join(&format!("├{}┤\n", stretches.join("┼")));
        format!("┌{}┐\n{bands}└{}┘\n", stretches.join("┬"), stretches.join("┴"))
    }

    fn with_signs(&self) -> String {
        let (size, width, signs) = (self.puzzle.size(), self.digit_width(), Signs::of(self.puzzle));
        let sign = |(row, column), next, [less, greater]: [char; 2]| match signs
            .between
            .get(&(Cell { row, column }, next))
        {
            Some(Ordering::Less) => styled(CLUE, less),
            Some(_) => styled(CLUE, greater),
            None => " ".into(),
        };
        let digits = |row| {
            let cell = |column| {
                let sign = sign((row, column), Cell { row, column: column + 1 }, ['<', '>']);
                format!("{} {sign} ", self.narrow_digit(row, column))
            };
            (0..size).map(cell).join("")
        };
        let below = |row| {
            let cell = |column| {
                let sign = sign((row, column), Cell { row: row + 1, column }, ['∧', '∨']);
                format!("{}{sign}   ", " ".repeat(width - 1))
            };
            (0..size).map(cell).join("")
        };
        let lines = (0..size).map(digits).interleave((0..size - 1).map(below));
        let lines = lines.map(|line| format!("│   {line}│\n")).join("");
        let others = signs.others.iter().map(|sign| styled(CLUE, sign) + "\n").join("");
        format!("┌{0}┐\n{lines}└{0}┘\n{others}", "─".repeat(size * (width + 3) + 3))
    }

    fn with_cages(&self) -> String {
        let (size, cages) = (self.puzzle.size(), Partition::cages(self.puzzle));
        let captions = captions(self.puzzle, &cages);
        let caption = |row, column| captions.get(&Cell { row, column }).map_or("", String::as_str);
        let column_width = |column| {
            (0..size)
                .map(|row| caption(row, column).chars().count())
                .fold(MIN_CELL_WIDTH, usize::max)
        };
        let boxes = self.puzzle.boxes().map(|_| Partition::boxes(self.puzzle));
        let walls = Walls { cages, boxes, widths: (0..size).map(column_width).collect() };
        let mut text = String::new();
        for row in 0..size {
            text += &walls.rule(row);
            text += &walls.cells(row, |column, width| {
                styled(CLUE, format!("{:width$}", caption(row, column)))
            });
            text += &walls.cells(row, |column, width| {
                self.digit(Cell { row, column }, "", |text| format!("{text:^width$}"))
            });
        }
        text + &walls.rule(size)
    }
}

/// Light walls around cages, and heavy ones around a Killer's boxes.
struct Walls {
    cages: Partition,
    boxes: Option<Partition>,
    widths: Vec<usize>,
}

impl Walls {
    /// The line above a row.
    fn rule(&self, row: usize) -> String {
        let stretches = self.widths.iter().enumerate().map(|(column, &width)| {
            let stretch = self.wall(|parts| parts.has_wall_above(row, column), ['─', '━', '┅']);
            format!("{}{}", self.junction(row, column), stretch.to_string().repeat(width))
        });
        format!("{}{}\n", stretches.format(""), self.junction(row, self.widths.len()))
    }

    fn cells(&self, row: usize, content: impl Fn(usize, usize) -> String) -> String {
        let wall = |column| self.wall(|parts| parts.has_wall_before(row, column), ['│', '┃', '┇']);
        let cells = self.widths.iter().enumerate();
        let cells =
            cells.map(|(column, &width)| format!("{}{}", wall(column), content(column, width)));
        format!("{}{}\n", cells.format(""), wall(self.widths.len()))
    }

    /// Where a cage reaches across a box's wall, that wall is broken.
    fn wall(&self, stands: impl Fn(&Partition) -> bool, [light, heavy, broken]: [char; 3]) -> char {
        match (stands(&self.cages), self.boxes.as_ref().is_some_and(stands)) {
            (true, true) => heavy,
            (true, false) => light,
            (false, true) => broken,
            (false, false) => ' ',
        }
    }

    /// The top left corner of a cell.
    fn junction(&self, row: usize, column: usize) -> char {
        let arms = |parts: &Partition| {
            let walls = [
                row > 0 && parts.has_wall_before(row - 1, column),
                parts.has_wall_before(row, column),
                column > 0 && parts.has_wall_above(row, column - 1),
                parts.has_wall_above(row, column),
            ];
            walls.iter().positions(|&wall| wall).map(|bit| 1 << bit).sum::<usize>()
        };
        match (self.boxes.as_ref().map_or(0, arms), arms(&self.cages)) {
            (0, light) => LIGHT[light],
            (0b1100, light) => HEAVY_ACROSS[light & 0b11],
            (0b0011, light) => HEAVY_DOWN[light >> 2],
            (heavy, _) => HEAVY[heavy],
        }
    }
}

//! Writers for the formats that qcage only reads. They share no code with the readers.

use itertools::{Itertools, iproduct};
use qcage::puzzle::kenken::{Cage, Cell, KenKen};
use qcage::syntax::Letters;

pub struct Sample {
    pub text: String,
    pub letters: Option<Letters>,
}

/// The puzzle in every dialect. It may have up to 26 rows.
pub fn all(puzzle: &KenKen) -> Vec<Sample> {
    let writer = Writer { puzzle, n: puzzle.size() };
    let families =
        [writer.label_grids(), writer.clue_grids(), writer.lines(), writer.lists(), writer.keen()];
    let plain = families.concat().into_iter().chain([writer.matrices()]);
    let lettered = [Letters::Rows, Letters::Columns].into_iter().flat_map(|letters| {
        writer.lettered(letters).map(|text| Sample { text, letters: Some(letters) })
    });
    plain.map(|text| Sample { text, letters: None }).chain(lettered).collect()
}

struct Writer<'p> {
    puzzle: &'p KenKen,
    n: usize,
}

/// The cage's operator from a dialect's spellings of `+ - * /` and of a given.
fn spelt<'s>(cage: &Cage, spellings: [&'s str; 5]) -> &'s str {
    spellings["+-*/".find(|symbol| cage.clue().ends_with(symbol)).unwrap_or(4)]
}

fn op(cage: &Cage, given: &'static str) -> &'static str {
    spelt(cage, ["+", "-", "*", "/", given])
}

fn cells(cage: &Cage, separator: &str, name: impl Fn(usize, usize) -> String) -> String {
    cage.cells.iter().map(|cell| name(cell.row, cell.column)).join(separator)
}

impl Writer<'_> {
    fn owner(&self, row: usize, column: usize) -> usize {
        let mut cages = self.puzzle.cages().iter();
        cages.position(|cage| cage.cells.contains(&Cell { row, column })).unwrap()
    }

    fn each(&self, separator: &str, write: impl Fn(usize, &Cage) -> String) -> String {
        self.puzzle.cages().iter().enumerate().map(|(at, cage)| write(at, cage)).join(separator)
    }

    fn each_line(&self, write: impl Fn(&Cage) -> String) -> String {
        self.each("\n", |_, cage| write(cage))
    }

    /// `entry` gets the number of a cell's cage, and the cage itself in its first cell.
    fn square(&self, separator: &str, entry: impl Fn(usize, Option<&Cage>) -> String) -> String {
        let cell = |row, column| {
            let owner = self.owner(row, column);
            let cage = &self.puzzle.cages()[owner];
            entry(owner, (cage.cells[0] == Cell { row, column }).then_some(cage))
        };
        (0..self.n).map(|row| (0..self.n).map(|it| cell(row, it)).join(separator)).join("\n")
    }

    fn label_grids(&self) -> Vec<String> {
        let n = self.n;
        let letter = |at| ('a'..='z').chain('A'..='Z').chain('\u{4e00}'..).nth(at).unwrap();
        let letters = |separator| self.square(separator, |at, _| letter(at).to_string());
        let numbers = self.square(" ", |at, _| at.to_string());
        let (spaced, tight) = (letters(" "), letters(""));
        let typed =
            |cage: &Cage| format!("{}{}", cage.target, spelt(cage, ["+", "-", "x", "/", ""]));
        let colons = self.each("\n", |at, cage| format!("{}: {}", letter(at), typed(cage)));
        let equals = self.each(" ", |at, cage| format!("{}={}", letter(at), typed(cage)));
        let prefixed =
            self.each("\n", |at, it| format!("{}{}{}", letter(at), op(it, "="), it.target));
        let numbered =
            self.each("\n", |at, cage| format!("{at} {} {}", op(cage, "+"), cage.target));
        // Above a 2×2, two numbers would be one more row.
        let heading =
            if n > 2 { format!("{n} {}", self.puzzle.cages().len()) } else { String::new() };
        vec![
            format!("{tight}\n\n{colons}"),
            format!("kenken {n}\n{spaced}\n{colons}"),
            format!("{equals}\n{spaced}"),
            format!("{n}\n{tight}\n{prefixed}"),
            format!("{numbers}\n{}", self.each("\n", |at, cage| format!("{at}: {}", typed(cage)))),
            format!("{heading}\n{numbers}\n{numbered}"),
        ]
    }

    fn clue_grids(&self) -> Vec<String> {
        let clues = self.square(" ", |_, cage| cage.map_or(".".to_owned(), Cage::clue));
        let inline = self.square(",", |at, cage| match cage {
            Some(cage) => format!("r{at}.{}", cage.clue()),
            None => format!("r{at}"),
        });
        vec![
            format!("{0} {0}\n{clues}\n{1}", self.n, self.square(" ", |at, _| at.to_string())),
            inline,
        ]
    }

    fn lines(&self) -> Vec<String> {
        let n = self.n;
        let from_zero = |cage: &Cage| cells(cage, " ", |r, c| (r * n + c).to_string());
        let from_one = |cage: &Cage| cells(cage, ",", |r, c| (r * n + c + 1).to_string());
        let tuples = |cage: &Cage| cells(cage, ",", |r, c| format!("({r},{c})"));
        let pairs = |cage: &Cage| cells(cage, " ", |r, c| format!("{},{}", r + 1, c + 1));
        let word = |cage: &Cage| spelt(cage, ["'add'", "'sub'", "'mult'", "'div'", "''"]);
        let worded = self.each_line(|it| format!("[{}] {} {}", tuples(it), word(it), it.target));
        let paired = self.each_line(|it| format!("{} {} {}", op(it, "!"), it.target, pairs(it)));
        vec![
            self.each_line(|it| format!("{} {} {}", it.target, op(it, "."), from_zero(it))),
            self.each_line(|it| format!("{} {}", it.clue(), from_one(it))),
            format!("{n}\n{worded}"),
            format!("size={n}\n{paired}"),
        ]
    }

    fn lettered(&self, letters: Letters) -> [String; 2] {
        let name = |row, column| {
            let (letter, number) =
                if letters == Letters::Rows { (row, column) } else { (column, row) };
            format!("{}{}", ('A'..='Z').nth(letter).unwrap(), number + 1)
        };
        let names = |cage: &Cage| cells(cage, " ", name);
        let after = self.each_line(|it| format!("{} {} {}", it.target, op(it, "="), names(it)));
        let before = self.each_line(|it| format!("{}{} {}", op(it, "+"), it.target, names(it)));
        [format!("{}\n{after}", self.n), before.to_lowercase()]
    }

    fn lists(&self) -> Vec<String> {
        let numbers = |cage: &Cage| cells(cage, ", ", |r, c| (r * self.n + c).to_string());
        let tuple = |_, it: &Cage| format!("({}, '{}', [{}])", it.target, op(it, ""), numbers(it));
        vec![
            format!("boxes = [{}]", self.each(", ", tuple)),
            format!("boxes = [\n    {},\n]", self.each(",  # a cage\n    ", tuple)),
        ]
    }

    /// Along each row in turn, then down each column.
    fn walls(&self) -> Vec<bool> {
        let lines = || iproduct!(0..self.n, 1..self.n);
        let across = lines().map(|(row, at)| self.owner(row, at - 1) != self.owner(row, at));
        let down = lines().map(|(column, at)| self.owner(at - 1, column) != self.owner(at, column));
        across.chain(down).collect()
    }

    fn keen(&self) -> Vec<String> {
        let walls = self.walls();
        let runs = walls.split(|&wall| wall).flat_map(|open| {
            let last = "_abcdefghijklmnopqrstuvwx".chars().nth(open.len() % 25);
            std::iter::repeat_n('y', open.len() / 25).chain(last)
        });
        let runs = runs.dedup_with_count().map(|(times, run)| match times {
            1 | 2 => run.to_string().repeat(times),
            _ => format!("{run}{times}"),
        });
        let clues =
            self.each("", |_, it| format!("{}{}", spelt(it, ["a", "s", "m", "d", "a"]), it.target));
        let (parameters, game) = (format!("{}dn", self.n), format!("{},{clues}", runs.format("")));
        let fields = [
            ("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"),
            ("GAME", "Keen"),
            ("PARAMS", &parameters),
            ("DESC", &game),
        ];
        let saved = fields.map(|(key, value)| format!("{key:8}:{}:{value}", value.len()));
        vec![format!("{parameters}:{game}"), saved.join("\n")]
    }

    fn matrices(&self) -> String {
        let targets = self.square(" ", |_, cage| cage.map_or(0, |it| it.target).to_string());
        let operators = self.square(" ", |_, cage| cage.map_or("0", |it| op(it, "1")).to_owned());
        let walls = self.walls().into_iter().map(u8::from).collect_vec();
        let (across, down) = walls.split_at(walls.len() / 2);
        let (across, down) = (across.iter().join(" "), down.iter().join(" "));
        let answer = self.square(" ", |_, _| "1".to_owned());
        let data = format!("A\n{answer}\nT\n{targets}\nS\n{operators}\nV\n{across}\nH\n{down}\n");
        serde_json::json!({ "id": 1, "data": data.replace('\n', " \r\n") }).to_string()
    }
}

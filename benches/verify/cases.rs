//! Random puzzles and flags, which the benchmark and the tests both hold the prover against.

#[path = "expressions.rs"]
mod expressions;
#[path = "problems.rs"]
mod problems;

use itertools::Itertools;
use qcage::{CompileOptions, Compiled, Encoding, Error, Level, Puzzle, Style, Toffoli, Unwatched};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Case {
    pub text: String,
    pub options: CompileOptions,
    pub style: Style,
}

impl Case {
    /// A KenKen of at most `largest_grid`, under any flags.
    pub fn random(seed: u64, largest_grid: usize) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let size = random.random_range(1..=largest_grid);
        let text = kenken(size, *[2, 3, 3, 4, 4, 6, 9, 12].choose(random).unwrap(), random);
        Self::under_any_flags(text, random)
    }

    /// A problem of any other kind, under any flags.
    pub fn random_problem(seed: u64) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        Self::under_any_flags(problems::any(random), random)
    }

    /// A problem with expressions or an objective. One in three is a tree, and the rest are under any flags.
    pub fn random_expressions(seed: u64) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let text = expressions::any(random);
        if random.random_ratio(1, 3) {
            let options = CompileOptions { encoding: Encoding::Tree, ..CompileOptions::default() };
            return Self { text, options, style: Style::Blocks };
        }
        Self::under_any_flags(text, random)
    }

    /// One in four has the fewest qubits that it can have, and one in four a budget between that and
    /// what it would take.
    fn under_any_flags(text: String, random: &mut ChaCha8Rng) -> Self {
        let form = random.random_range(0..4);
        let mut options = CompileOptions {
            encoding: *[Encoding::Choices, Encoding::Cells].choose(random).unwrap(),
            level: *[Level::Optimised, Level::Optimised, Level::Textbook].choose(random).unwrap(),
            toffoli: *[None, Some(Toffoli::Exact), Some(Toffoli::Relative)].choose(random).unwrap(),
            iterations: (form <= 1).then(|| random.random_range(1..3_u8).into()),
            solutions: (form == 2).then(|| 1_u8.into()),
            part: if form == 3 { qcage::Part::Oracle } else { qcage::Part::Search },
            ..CompileOptions::default()
        };
        if text.starts_with("iq-digits") {
            options.encoding = Encoding::Choices;
        }
        let budget = random.random_range(0..4);
        if budget < 2 {
            let puzzle = read(&text);
            let least = least_qubits(&puzzle, &options);
            let most =
                if budget == 0 { least } else { compile(&puzzle, &options).estimate().qubits };
            options.max_qubits = Some(random.random_range(least..=most.max(least)));
        }
        Self { text, options, style: if form == 0 { Style::Flat } else { Style::Blocks } }
    }

    pub fn file(&self) -> qcage::Source {
        compile(&read(&self.text), &self.options).qasm(self.style).unwrap()
    }
}

pub fn read(text: &str) -> Puzzle {
    qcage::parse(&qcage::Source::new("puzzle", text), &Default::default()).unwrap()
}

fn compile(puzzle: &Puzzle, options: &CompileOptions) -> Compiled {
    qcage::compile(puzzle, options, &Unwatched).unwrap()
}

pub fn least_qubits(puzzle: &Puzzle, options: &CompileOptions) -> usize {
    let none = CompileOptions { max_qubits: Some(0), ..options.clone() };
    match qcage::compile(puzzle, &none, &Unwatched) {
        Err(Error::TooFewQubits { least, .. }) => least,
        other => panic!("no circuit has no qubits, but got {:?}", other.err()),
    }
}

/// Connected cages over a Latin square. Some operations are hidden and a few clues are wrong, so there
/// may be no solution, one, or many.
fn kenken(size: usize, largest_cage: usize, random: &mut ChaCha8Rng) -> String {
    let mut shuffled = |count: usize| {
        let mut items = (0..count).collect_vec();
        items.shuffle(random);
        items
    };
    let (rows, columns, digits, mut free) =
        (shuffled(size), shuffled(size), shuffled(size), shuffled(size * size));
    let digit = |cell: &usize| digits[(rows[cell / size] + columns[cell % size]) % size] as u64 + 1;
    let touch =
        |a: usize, b: usize| (a / size).abs_diff(b / size) + (a % size).abs_diff(b % size) == 1;
    let mut text = format!("kenken {size}\n");
    while let Some(first) = free.pop() {
        let mut cells = vec![first];
        for _ in 1..random.random_range(1..=largest_cage) {
            let next = free.iter().position(|&cell| cells.iter().any(|&own| touch(own, cell)));
            cells.extend(next.map(|place| free.remove(place)));
        }
        let digits = cells.iter().map(digit).sorted().collect_vec();
        let (&largest, rest) = digits.split_last().unwrap();
        let (sum, product) = (rest.iter().sum::<u64>(), rest.iter().product::<u64>());
        let clues = [
            Some(('+', largest + sum)),
            Some(('*', largest * product)),
            largest.checked_sub(sum).filter(|_| !rest.is_empty()).map(|target| ('-', target)),
            (largest % product == 0 && !rest.is_empty()).then_some(('/', largest / product)),
        ];
        let &(shown, target) = clues.into_iter().flatten().collect_vec().choose(random).unwrap();
        let operator = if random.random_ratio(1, 6) { '?' } else { shown };
        let target = target + u64::from(random.random_ratio(1, 64));
        let names = cells.iter().map(|cell| format!("r{}c{}", cell / size + 1, cell % size + 1));
        text += &format!("{target}{operator} {}\n", names.format(" "));
    }
    text
}

//! Random problems of every kind but KenKen, as text. Most have a planted solution.

use itertools::Itertools;
use qcage::{Puzzle, Unwatched, generate, syntax};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand_chacha::ChaCha8Rng;

pub fn any(random: &mut ChaCha8Rng) -> String {
    match random.random_range(0..16) {
        0 => syntax::write(&Puzzle::Digits(generate::digits(random.random(), &Unwatched).unwrap())),
        1..4 => formula(random),
        4..7 => colouring(random),
        7..11 => grid(random),
        _ => integers(random),
    }
}

fn formula(random: &mut ChaCha8Rng) -> String {
    let count = random.random_range(5..60);
    let clauses = random.random_range(count..5 * count);
    let clause = |_| {
        let length = *[2, 3, 3, 3, 3, 3, 4, 5].choose(random).unwrap();
        let chosen = index::sample(random, count, length).into_iter();
        let literal = |at: usize| format!("{}{} ", ["", "-"].choose(random).unwrap(), at + 1);
        chosen.map(literal).join("") + "0"
    };
    format!("p cnf {count} {clauses}\n{}\n", (0..clauses).map(clause).join("\n"))
}

fn colouring(random: &mut ChaCha8Rng) -> String {
    let (count, colours) = (random.random_range(4..30), random.random_range(2..7));
    let density = random.random_range(0.1..0.6);
    let edges = (0..count).array_combinations().filter(|[a, b]| a % colours != b % colours);
    let edges = edges.filter(|_| random.random_bool(density)).map(|[a, b]| format!("v{a} != v{b}"));
    let names = (0..count).map(|at| format!("v{at}")).join(" ");
    format!("problem\nvar {names} in 1..{colours}\n{}\n", edges.format("\n"))
}

/// A Sudoku with some Killer cages, or a Futoshiki.
fn grid(random: &mut ChaCha8Rng) -> String {
    let (height, width) = *[(2, 2), (2, 3), (2, 3), (3, 3)].choose(random).unwrap();
    let (size, mut digits) = (height * width, (1..=height * width).collect_vec());
    digits.shuffle(random);
    let digit = |cell: usize| {
        let (row, column) = (cell / size, cell % size);
        digits[(row % height * width + row / height + column) % size]
    };
    let name = |cell: usize| format!("r{}c{}", cell / size + 1, cell % size + 1);
    let (is_sudoku, given) = (random.random_ratio(2, 3), random.random_range(0.0..0.6));
    let mut shown = |cell| if random.random_bool(given) { digit(cell) } else { 0 };
    let rows = (0..size).map(|row| (0..size).map(|at| shown(row * size + at)).join(" ")).join("\n");

    let (mut clues, density) = (vec![], *[0.0, 0.3, 0.8].choose(random).unwrap());
    for first in (0..size * size).step_by(width) {
        let cells = first..first + random.random_range(2..=width);
        if !random.random_bool(density) {
            continue;
        }
        clues.push(if is_sudoku {
            format!("{}+ {}", cells.clone().map(digit).sum::<usize>(), cells.map(name).join(" "))
        } else {
            cells.sorted_by_key(|&cell| digit(cell)).map(name).join(" < ")
        });
    }
    format!(
        "{} {size}\n{rows}\n{}\n",
        if is_sudoku { "sudoku" } else { "futoshiki" },
        clues.join("\n")
    )
}

fn integers(random: &mut ChaCha8Rng) -> String {
    let (count, mut lines) = (random.random_range(4..20), vec!["problem".to_owned()]);
    let ranges = (0..count).map(|at| {
        let lowest = *[-2, 0, 0, 1, 1].choose(random).unwrap();
        let highest = lowest + [0, 1, 1, 2, 3, 4, 5, 7, 8, 9, 20].choose(random).unwrap();
        lines.push(format!("var x{at} in {lowest}..{highest}"));
        lowest..=highest
    });
    let ranges: Vec<std::ops::RangeInclusive<i64>> = ranges.collect();
    let planted = ranges.iter().map(|it| random.random_range(it.clone())).collect_vec();
    let comparison = |random: &mut ChaCha8Rng| {
        let length = *[1, 2, 2, 2, 3, 3, 4].choose(random).unwrap();
        let terms = index::sample(random, count, length).into_iter();
        let terms = terms.map(|at| (at, *[1, 1, 1, -1, 2, -3, 10].choose(random).unwrap()));
        let terms = terms.collect_vec();
        let sum = terms.iter().map(|&(at, factor)| factor * planted[at]).sum::<i64>();
        let relations = [("==", 0), ("==", 0), ("!=", 1), ("<=", 1), (">", -2), ("<", 1)];
        let (relation, offset) = relations.choose(random).unwrap();
        let term = |&(at, factor): &(usize, i64)| {
            format!("{} {}*x{at}", if factor < 0 { '-' } else { '+' }, factor.abs())
        };
        format!("0 {} {relation} {}", terms.iter().map(term).join(" "), sum + offset)
    };
    for _ in 0..random.random_range(2..2 * count) {
        let length = random.random_range(2..=4);
        let some = index::sample(random, count, length).into_iter();
        let some = some.unique_by(|&at| planted[at]).collect_vec();
        let names = some.iter().map(|at| format!("x{at}")).join(" ");
        lines.push(match random.random_range(0..8) {
            0 if some.len() > 1 => format!("distinct {names}"),
            1 => {
                let row =
                    |_| some.iter().map(|&at| random.random_range(ranges[at].clone())).join(" ");
                let own = some.iter().map(|&at| planted[at]).join(" ");
                format!("table {names}: {own}, {}", (0..12).map(row).join(", "))
            }
            2 | 3 => (0..length).map(|_| comparison(random)).join(" or "),
            _ => comparison(random),
        });
    }
    lines.join("\n") + "\n"
}

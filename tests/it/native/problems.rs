//! General problems and grids, against trying every assignment.

use insta::assert_snapshot;
use itertools::Itertools;
use qcage::model::{Groups, Invalid, Model, Value, Variable};
use qcage::native::{self, Limits};
use qcage::puzzle::{Board, Puzzle};
use qcage::{Unwatched, advice, syntax};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::model::groups_accept;
use super::{LATIN_SQUARES, parse, solutions};

/// Up to 6 variables and 4,096 assignments. Among them are negative and one-value ranges, a variable
/// in no constraint or twice in one, and clauses that are never or always true.
pub fn random_problem(seed: u64) -> Puzzle {
    let random = &mut Random::seed_from_u64(seed);
    let count = random.random_range(1..=6);
    let mut lines = vec!["problem".to_owned()];
    for at in 0..count {
        let (lowest, most) = (random.random_range(-2..=1), if count < 5 { 7 } else { 4 });
        lines.push(format!("var x{at} in {lowest}..{}", lowest + random.random_range(0..most)));
    }
    let name = |random: &mut Random| format!("x{}", random.random_range(0..count));
    let comparison = |random: &mut Random| {
        let term = |random: &mut Random| {
            format!("{}*{}", [1, 1, 1, -1, -1, 2, -3, 0].choose(random).unwrap(), name(random))
        };
        let terms = (0..random.random_range(1..=3)).map(|_| term(random)).join(" + ");
        let relation = ["==", "!=", "!=", "<", "<=", ">", ">="].choose(random).unwrap();
        format!("{terms} {relation} {}", random.random_range(-1..=2))
    };
    for _ in 0..random.random_range(0..=count + 1) {
        let arity = random.random_range(1..=3);
        let mut names =
            (0..count).sample(random, arity).iter().map(|at| format!("x{at}")).collect_vec();
        names.extend(random.random_bool(0.05).then(|| name(random)));
        lines.push(match random.random_range(0..8) {
            0 | 1 => format!("distinct {}", names.join(" ")),
            2 => {
                let rows = (0..names.len()).map(|_| -2..=3).multi_cartesian_product();
                let rows =
                    rows.filter(|_| random.random_bool(0.45)).map(|row| row.iter().join(" "));
                format!("table {}: {}", names.join(" "), rows.format(", "))
            }
            _ => (0..arity).map(|_| comparison(random)).join(" or "),
        });
    }
    parse(&lines.join("\n"))
}

/// A 4×4 Sudoku, Killer or Futoshiki, whose clues are mostly read off one square.
pub fn random_grid(seed: u64) -> Puzzle {
    let random = &mut Random::seed_from_u64(seed);
    let header = ["sudoku 4", "sudoku 4", "futoshiki 4"][seed as usize % 3];
    let Some(Board::KenKen(grid)) = solutions(&parse(header)).choose(random).cloned() else {
        panic!()
    };
    let digit = |at: usize| grid.rows[at / 4][at % 4];
    let cell = |at: usize| format!("r{}c{}", at / 4 + 1, at % 4 + 1);
    let mut given = |at| match random.random_range(0..60) {
        0 => digit(at) % 4 + 1,
        1..20 => digit(at),
        _ => 0,
    };
    let mut lines = vec![header.to_owned(), (0..16).map(&mut given).join("")];
    let mut cells = (0..16).collect_vec();
    rand::seq::SliceRandom::shuffle(&mut cells[..], random);
    for part in cells.chunks(random.random_range(2..=3)).take(4) {
        let (a, b) = (part[0], part[1]);
        match seed % 3 {
            0 => {}
            1 => {
                let sum: u32 = part.iter().map(|&at| digit(at)).sum();
                lines.push(format!("{sum}+ {}", part.iter().map(|&at| cell(at)).join(" ")));
            }
            _ if digit(a) == digit(b) => {}
            _ => lines.push(format!(
                "{} {} {}",
                cell(a),
                if digit(a) < digit(b) { '<' } else { '>' },
                cell(b)
            )),
        }
    }
    parse(&lines.join("\n"))
}

fn assignments(model: &Model) -> impl Iterator<Item = Vec<Value>> {
    model.variables().iter().map(Variable::values).multi_cartesian_product()
}

/// Holds the model, each view of its groups and the solver against the puzzle's own checker, on
/// candidates that include every solution. Says whether there was one.
fn agree(puzzle: &Puzzle, candidates: impl Iterator<Item = Vec<Value>>) -> bool {
    let (model, text) = (puzzle.model(), syntax::write(puzzle));
    let views = [
        Groups::new(&model),
        Groups::listing(&model, |_| 0, |_| true),
        Groups::unrestricted(&model),
    ];
    let mut expected = vec![];
    for values in candidates {
        let is_solution = puzzle.is_solved_by(&puzzle.board(&values));
        assert_eq!(model.accepts(&values), is_solution, "{text}");
        assert!(views.iter().all(|it| groups_accept(&model, it, &values) == is_solution), "{text}");
        expected.extend(is_solution.then(|| puzzle.board(&values)));
    }
    expected.sort();
    assert_eq!(solutions(puzzle), expected, "{text}");
    assert_eq!(puzzle.constraint_names().len(), model.constraints().len());
    assert_eq!(
        [&text, &syntax::to_json(puzzle).to_string()].map(|it| parse(it)).each_ref(),
        [puzzle; 2]
    );
    if expected.is_empty() {
        let givens = advice::conflict(puzzle, &Unwatched).unwrap().givens;
        assert_eq!(solutions(&puzzle.with_only(&givens)), [], "{text}");
        for part in givens.iter().combinations(givens.len() - 1) {
            assert_ne!(solutions(&puzzle.with_only(part)), [], "{text}");
        }
    }
    !expected.is_empty()
}

#[test]
fn random_problems_agree_with_brute_force() {
    let (mut solvable, mut grouped) = (0, 0);
    for puzzle in (0..1000).map(random_problem) {
        let model = puzzle.model();
        solvable += usize::from(agree(&puzzle, assignments(&model)));
        grouped += usize::from(Groups::new(&model).ids().len() < model.variables().len());
    }
    assert!(
        (400..900).contains(&solvable) && grouped > 10,
        "{solvable} solvable, {grouped} grouped"
    );
}

#[test]
fn random_grids_agree_with_brute_force() {
    let squares = LATIN_SQUARES[4].iter();
    let squares =
        squares.map(|it| it.rows.concat().iter().map(|digit| Value(digit - 1)).collect_vec());
    let solvable = (0..60).filter(|&seed| agree(&random_grid(seed), squares.clone())).count();
    assert!((25..60).contains(&solvable), "{solvable} solvable");
}

#[test]
fn random_formulas_agree_with_brute_force() {
    let formula = |seed| {
        let random = &mut Random::seed_from_u64(seed);
        let mut clause = |_| {
            let (length, literals) = (*[1, 2, 3, 3, 3, 3, 3, 4].choose(random).unwrap(), -7..=7);
            literals.filter(|&it| it != 0).sample(random, length).iter().join(" ") + " 0"
        };
        parse(&format!("p cnf 8 16\n{}", (0..16).map(&mut clause).join("\n")))
    };
    let solvable = (0..60).map(formula).filter(|it| agree(it, assignments(&it.model()))).count();
    assert!((10..60).contains(&solvable), "{solvable} solvable");
}

#[test]
fn known_counts_are_found() {
    let count = |text: &str| {
        native::solve(&parse(text).model(), &Limits::default(), &Unwatched).unwrap().count
    };
    assert_eq!(count("sudoku 4"), 288);
    assert_eq!(count("futoshiki 4\nr1c1 < r1c2 < r1c3 < r1c4"), 24);
    assert_eq!(count("problem\nvar a b in 1..4096\na + b == 4000\na < b"), 1999);
    assert_eq!(
        count("problem\nvar a in 1..3\nvar b in 3..70\nvar c in 900..901\ndistinct a b c"),
        406
    );
}

#[test]
fn counting_arguments_need_no_search() {
    let names = (0..30).map(|at| format!("x{at}")).collect_vec();
    let start = format!("problem\nvar {} in 1..29\n", names.join(" "));
    for line in
        [format!("distinct {}", names.join(" ")), format!("2*{} == 901", names.join(" + 2*"))]
    {
        let limits = Limits { steps: Some(1), ..Limits::default() };
        let found =
            native::solve(&parse(&(start.clone() + &line)).model(), &limits, &Unwatched).unwrap();
        assert_eq!((found.count, found.complete), (0, true), "{line}");
    }
}

fn groups(lines: &str) -> String {
    let model = parse(&format!("problem\n{lines}")).model();
    Groups::new(&model).display(&model).to_string()
}

#[test]
fn a_given_removes_values_in_one_step_only() {
    assert_snapshot!(groups("var a b c in 0..1\na == 0\na != b\nb != c"), @r"
    a: 1
    b: 1
    c: 2
    check b - c != 0
    ");
}

#[test]
fn only_a_tight_constraint_is_listed_and_never_the_whole_problem() {
    assert_snapshot!(groups("var a b c d in 1..4\na + b == 5\nb != c\nc != d"), @r"
    a b: 4
    c: 4
    d: 4
    check b - c != 0
    check c - d != 0
    ");
    assert_snapshot!(groups("var a b c d e in 1..4\na + b == 5\na < b"), @r"
    a: 4
    b: 4
    c: 4
    d: 4
    e: 4
    check a + b == 5
    check a - b < 0
    ");
}

#[test]
fn a_model_is_checked_when_it_is_built() {
    use qcage::model::{Constraint, ConstraintId, VariableId};
    let bit = Variable { name: "a".into(), lowest: 0, size: 2 };
    let table = |rows| Constraint::Table { variables: vec![VariableId(0)], rows };
    for constraint in [
        Constraint::AllDifferent(vec![VariableId(1)]),
        Constraint::Fixed(VariableId(0), Value(2)),
        Constraint::OneOf(VariableId(0), vec![Value(2), Value(0)]),
        table(vec![vec![Value(2)]]),
        table(vec![vec![Value(0), Value(0)]]),
    ] {
        assert_eq!(
            Model::new(vec![bit.clone()], vec![constraint]),
            Err(Invalid::Malformed(ConstraintId(0)))
        );
    }
    assert_eq!(Model::new(vec![], vec![]), Err(Invalid::VariableCount));
    let empty = Variable { size: 0, ..bit };
    assert_eq!(Model::new(vec![empty], vec![]), Err(Invalid::Range(VariableId(0))));
}

#[test]
fn the_examples_have_their_known_answers() {
    let answers = |name| serde_json::json!(solutions(&super::example(name)));
    let money = answers("send-more-money");
    assert_eq!("MONEY".chars().map(|letter| &money[0][letter.to_string()]).join(""), "10652");
    for (name, count) in [
        ("send-more-money", 1),
        ("queens", 92),
        ("kakuro", 1),
        ("ibm-2019", 9),
        ("classiq-kakuro", 1),
        ("sudoku-4x4", 2),
        ("sudoku-9x9", 1),
        ("killer", 1),
        ("futoshiki", 1),
    ] {
        assert_eq!(answers(name).as_array().unwrap().len(), count, "{name}");
    }
}

#[test]
fn hints_and_conflicts_speak_of_what_the_file_says() {
    let hint = |text: &str| {
        advice::hint(&parse(text), &solutions(&parse(text))[0]).map(|it| it.to_string())
    };
    assert_eq!(hint("problem\nvar a b c in 1..3\na == 1\nc < a + 2\nb > c").unwrap(), "c is 1");
    assert_eq!(hint("sudoku 4\n123. .... .... ....").unwrap(), "r1c4 is 4");
    assert_eq!(hint("problem\nvar a in 1..3\na > 2"), None);
    let conflict = |text| advice::conflict(&parse(text), &Unwatched).unwrap().to_string();
    assert_snapshot!(conflict("sudoku 4\n1... .1.. ..2. ...."), @r"
    these 2 conflict, so change at least one of them:
      the 1 in r1c1
      the 1 in r2c2
    ");
    assert_eq!(conflict("sudoku 4\n2+ r1c1 r3c3"), "no digits satisfy the cage `2+ r1c1 r3c3`");
    assert_eq!(
        conflict("problem\nvar a b in 1..3\na < b\na + b > 6"),
        "no values satisfy `a + b > 6`"
    );
}

/// Every two of the vertices differ, each pair by a constraint of its own.
pub fn complete_graph(vertices: usize, colors: usize) -> Puzzle {
    let names = (1..=vertices).map(|at| format!("v{at}")).collect_vec();
    let edges = names.iter().array_combinations().map(|[a, b]| format!("{a} != {b}")).join("\n");
    parse(&format!("problem\nvar {} in 1..{colors}\n{edges}", names.join(" ")))
}

#[test]
fn a_clique_is_counted_and_not_searched() {
    let limits = Limits { steps: Some(50_000_000), ..Limits::default() };
    for (vertices, colors, count) in [(21, 20, 0), (6, 6, 720), (5, 6, 720)] {
        let found = native::solve(&complete_graph(vertices, colors).model(), &limits, &Unwatched);
        assert_eq!(found.map(|it| (it.count, it.complete)).unwrap(), (count, true));
    }
}

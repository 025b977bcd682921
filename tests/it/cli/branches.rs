//! A tree's branches in `explain` and `draw`, and the pictures of graphs.

use itertools::Itertools;
use qcage::{BoardTrial, BranchEnd, CompileOptions, Encoding, Level, Unwatched};

use super::{UNSOLVABLE, assert_current, report, run};
use crate::syntax::read;

const SUMS: &str = "problem\nvar a b c in 1..5\ndistinct a b c\na + b == 2*c\na < b\n";

/// What `explain` makes of every board of a problem whose variables share a range.
fn trials(text: &str, numbers: &[u8], options: CompileOptions) -> Vec<BoardTrial> {
    let (puzzle, options) = (read(text), CompileOptions { encoding: Encoding::Tree, ..options });
    let compiled = qcage::compile(&puzzle, &options, &Unwatched).unwrap();
    let boards = vec![numbers; puzzle.model().variables().len()].into_iter();
    let trial = |board: Vec<&u8>| {
        qcage::explain(&compiled, Some(&board.iter().join(",")), &Unwatched).unwrap().trial.unwrap()
    };
    boards.multi_cartesian_product().map(trial).filter(|it| it.bits.is_some()).collect()
}

#[test]
fn a_branch_has_the_weight_of_its_board_and_dies_only_where_no_solution_follows() {
    let formula = run("generate sat 7 --seed 2", "").text();
    let problems: [(&str, &[u8]); 2] = [(&formula, &[0, 1]), (SUMS, &[1, 2, 3, 4, 5])];
    let builds = [(Level::Optimised, 0), (Level::Textbook, 0), (Level::Optimised, 1)];
    for ((text, numbers), (level, rounds)) in problems.into_iter().cartesian_product(builds) {
        let options = CompileOptions { level, lookahead: Some(rounds), ..Default::default() };
        let trials = trials(text, numbers, options);
        for trial in &trials {
            let branch = trial.branch.as_ref().unwrap();
            assert_eq!(branch.end == BranchEnd::Solution, read(text).is_solved_by(&trial.board));
            if trial.prepared > 0.0 {
                assert_ne!(branch.end, BranchEnd::Diverges);
                assert!((branch.weight() - trial.prepared).abs() < 1e-9, "{trial:?}");
            }
        }
        let ending = |end| trials.iter().flat_map(|it| &it.branch).filter(move |it| it.end == end);
        for dead in ending(BranchEnd::DeadEnd) {
            assert!(ending(BranchEnd::Solution).all(|it| !it.steps.starts_with(&dead.steps)));
        }
    }
}

#[test]
fn a_story_names_the_clauses_that_force_a_step_and_end_a_branch() {
    let formula = &run("generate sat 7 --seed 2", "").text();
    let clause =
        |line: &str| line.strip_suffix(" 0")?.split(' ').map(|it| it.parse().ok()).collect();
    let clauses: Vec<Vec<i32>> = formula.lines().filter_map(clause).collect();
    let options = CompileOptions { lookahead: Some(0), ..Default::default() };
    let (mut named, mut dead) = (0, 0);
    for branch in trials(formula, &[0, 1], options).into_iter().flat_map(|it| it.branch) {
        let mut literals = vec![];
        for step in &branch.steps {
            let (name, value) = step.picks.split_once('=').unwrap();
            let literal = name[1..].parse::<i32>().unwrap() * if value == "1" { 1 } else { -1 };
            if let Some(rule) = &step.forced_by {
                let clause = &clauses[rule["clause ".len()..].parse::<usize>().unwrap() - 1];
                assert!(clause.iter().all(|&it| it == literal || literals.contains(&-it)));
                named += 1;
            }
            assert!(step.odds.is_some() != step.forced_by.is_some(), "{branch:?}");
            literals.push(literal);
        }
        if branch.end == BranchEnd::DeadEnd {
            let reason = branch.reason.as_ref().unwrap();
            let (open, numbers) = reason[1..].split_once(" has no value left (clauses ").unwrap();
            let left = numbers.trim_end_matches(')').split(", ").flat_map(|number| {
                let clause = &clauses[number.parse::<usize>().unwrap() - 1];
                clause.iter().copied().filter(|it| !literals.contains(&-it))
            });
            let open: i32 = open.parse().unwrap();
            assert_eq!(left.sorted().collect_vec(), [-open, open], "{branch:?}");
            dead += 1;
        }
    }
    assert!(named > 0 && dead > 0);
}

#[test]
fn the_checks_of_a_formula_name_every_clause_by_its_number() {
    let formula = run("generate sat 12 --seed 1", "").text();
    let count = formula.lines().filter(|line| line.ends_with(" 0")).count();
    let checks = report("explain - --encoding cells", &formula)["checks"].take();
    let names = checks.as_array().unwrap().iter().map(|check| check["name"].as_str().unwrap());
    let lists = names.map(|name| name.split(':').next().unwrap().split([' ', ',']));
    let numbers = lists.flatten().filter_map(|word| word.parse::<usize>().ok());
    assert_eq!(numbers.sorted().dedup().collect_vec(), (1..=count).collect_vec());
}

/// The weight and the words at each end of a tree's picture.
fn ends(picture: &str) -> Vec<(f64, &str)> {
    let texts = picture.lines().filter(|line| !line.starts_with('<')).collect_vec();
    let is_end = |text: &str| ["solution", "dead", "more"].iter().any(|it| text.starts_with(it));
    let weight = |text: &str| 1.0 / text.trim_start_matches("1/").parse::<f64>().unwrap();
    texts.windows(2).filter(|it| is_end(it[1])).map(|it| (weight(it[0]), it[1])).collect()
}

#[test]
fn the_ends_of_a_picture_weigh_one_and_hold_every_solution() {
    let large = run("generate sat 24 --seed 1", "").text();
    for (text, is_folded) in [(SUMS, false), (&large, true)] {
        let estimate = report("estimate - --encoding tree", text);
        let picture = run("draw - --tree", text).text();
        let ends = ends(&picture);
        assert_eq!(ends.iter().map(|end| end.0).sum::<f64>(), 1.0);
        assert_eq!(ends.iter().any(|end| end.1.starts_with("more coins")), is_folded);

        let solved = || ends.iter().filter(|end| end.1 == "solution");
        let words = ends.iter().flat_map(|end| end.1.strip_prefix("more coins, and "));
        let folded: usize =
            words.filter_map(|it| it.split(' ').next()?.parse::<usize>().ok()).sum();
        assert_eq!(estimate["solution_count"], solved().count() + folded);
        if !is_folded {
            assert_eq!(estimate["start_probability"], solved().map(|end| end.0).sum::<f64>());
        }
    }
    assert_current("docs/pictures/tree.svg", &run("draw examples/4x4.puzzle --tree", "").text());
    let hopeless = run("draw - --tree --iterations 0", UNSOLVABLE).text();
    assert!(matches!(ends(&hopeless)[..], [(1.0, end)] if end.starts_with("dead end")));
    run("draw - --tree --encoding cells", SUMS).refuses(2, "--encoding tree");
}

#[test]
fn a_graph_is_drawn_with_its_edges_and_its_colours() {
    let ring = "p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n";
    let picture = run("draw - --colors 3 --solved", ring).text();
    let tags = |name| picture.lines().filter(move |line| line.starts_with(name));
    let fills = tags("<circle").map(|it| it.split("fill=").nth(1).unwrap()[..9].to_owned());
    let fills = fills.collect_vec();
    assert_eq!((fills.len(), fills.iter().unique().count()), (5, 3));
    assert!((0..5).all(|at| fills[at] != fills[(at + 1) % 5]));
    assert_eq!(tags("<path").map(|path| path.matches('M').count()).collect_vec(), [5]);
}

#[test]
fn a_board_that_is_never_prepared_has_no_sign_and_is_told_what_it_breaks() {
    let formula = "p cnf 3 3\n1 2 0\n-1 3 0\n-2 -3 0\n";
    let trials = trials(formula, &[0, 1], CompileOptions::default());
    assert!(trials.iter().any(|it| it.prepared == 0.0));
    assert!(trials.iter().all(|it| it.prepared.is_sign_positive()));
    assert!(trials.iter().all(|it| it.marked == it.broken.is_none()));
    assert_eq!(trials[0].broken.as_deref(), Some("clause 1"));
}

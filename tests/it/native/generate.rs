//! Random puzzles.

use insta::assert_snapshot;
use qcage::{Error, generate};

use super::*;

fn kenken(size: usize, seed: u64) -> KenKen {
    generate::kenken(size, seed, &Unwatched).unwrap()
}

fn is_connected(cage: &Cage) -> bool {
    let mut reached = vec![cage.cells[0]];
    for _ in &cage.cells {
        let near = cage.cells.iter().copied().filter(|a| {
            reached.iter().any(|b| a.row.abs_diff(b.row) + a.column.abs_diff(b.column) <= 1)
        });
        reached = near.collect();
    }
    reached == cage.cells
}

#[test]
fn a_kenken_has_one_solution_and_connected_cages_that_cover_the_grid() {
    for (size, seed) in (1..=9).cartesian_product(0..8).chain([(16, 0), (32, 0)]) {
        let puzzle = kenken(size, seed);
        assert!(
            puzzle.cages().iter().flat_map(|cage| cage.cells.clone()).sorted().eq(puzzle.cells())
        );
        assert!(puzzle.cages().iter().all(is_connected));
        let shown = puzzle.cages().iter().filter(|cage| cage.cells.len() == 1).count();
        assert!(size < 6 || shown < size * size / 4, "{shown} digits are shown at size {size}");
        let puzzle = Puzzle::KenKen(puzzle);
        assert_eq!(parse(&syntax::write(&puzzle)), puzzle);
        assert_eq!(solutions(&puzzle).len(), 1, "size {size}, seed {seed}");
    }
}

#[test]
fn a_challenge_has_one_solution_and_needs_all_its_givens() {
    for seed in 0..4 {
        let puzzle = Puzzle::Digits(generate::digits(seed, &Unwatched).unwrap());
        assert_eq!(parse(&syntax::write(&puzzle)), puzzle);
        assert_eq!(solutions(&puzzle).len(), 1);
        let givens = puzzle.givens();
        for fewer in givens.iter().combinations(givens.len() - 1) {
            assert!(solutions(&puzzle.with_only(fewer)).len() > 1);
        }
    }
}

#[test]
fn the_seed_decides_the_puzzle() {
    assert_ne!(kenken(6, 1), kenken(6, 2));
    assert_snapshot!(syntax::write(&Puzzle::KenKen(kenken(4, 1))));
}

#[test]
fn refuses_a_size_out_of_range() {
    assert!(matches!(generate::kenken(0, 0, &Unwatched), Err(Error::Usage(_))));
    assert!(matches!(generate::kenken(33, 0, &Unwatched), Err(Error::Limit(_))));
}

#[test]
fn a_sudoku_has_one_solution_and_symmetric_givens() {
    for (size, seed) in [1, 4, 6, 8, 9].into_iter().cartesian_product(0..3).chain([(12, 0)]) {
        let puzzle = generate::sudoku(size, seed, &Unwatched).unwrap();
        let is_given = puzzle.cells().map(|cell| puzzle.digits().contains_key(&cell)).collect_vec();
        assert!(is_given.iter().eq(is_given.iter().rev()));
        assert!(2 * puzzle.digits().len() <= size * size, "size {size}, seed {seed}");
        assert_eq!(solutions(&Puzzle::KenKen(puzzle)).len(), 1, "size {size}, seed {seed}");
    }
    assert!(matches!(generate::sudoku(5, 0, &Unwatched), Err(Error::Usage(_))));
}

#[test]
fn a_batch_has_different_puzzles_in_its_range() {
    use generate::Genre;
    let batch = |genre, count, range: &str| {
        generate::batch(genre, count, &range.parse().unwrap(), 1, &Unwatched)
    };
    for (genre, count, low, high) in
        [(Genre::KenKen(4), 30, 500_u32, 2000_u32), (Genre::Sudoku(4), 5, 4, 64)]
    {
        let puzzles = batch(genre, count, &format!("{low}..{high}")).unwrap();
        assert_eq!(puzzles.iter().map(syntax::write).unique().count(), count);
        for puzzle in &puzzles {
            let options =
                qcage::CompileOptions { solutions: Some(1_u8.into()), ..Default::default() };
            let size =
                qcage::compile(puzzle, &options, &Unwatched).unwrap().estimate().search_space;
            assert!((low.into()..=high.into()).contains(&size) && solutions(puzzle).len() == 1);
        }
    }
    assert_eq!(batch(Genre::KenKen(4), 1, "..").unwrap(), [Puzzle::KenKen(kenken(4, 1))]);
    assert!(matches!(batch(Genre::KenKen(2), 1, "1e6.."), Err(Error::Limit(_))));
    assert_eq!("(10, 1000)".parse::<generate::CandidateRange>(), "10..1e3".parse());
    assert!(
        ["5..4", "5", "a..b", "-1..3"]
            .iter()
            .all(|it| it.parse::<generate::CandidateRange>().is_err())
    );
}

fn formula(variables: usize, ratio: f64, is_planted: bool) -> generate::Formula {
    generate::Formula { variables, width: 3, ratio: Some(ratio), is_planted }
}

fn dimacs(text: &str, colors: Option<usize>) -> qcage::puzzle::problem::Problem {
    let options = qcage::ReadOptions { colors, ..Default::default() };
    match syntax::parse(&qcage::Source::new("test", text), &options).unwrap() {
        Puzzle::Problem(problem) => problem,
        other => panic!("{other:?}"),
    }
}

/// The numbers in a file's `c solution` lines.
fn planted(text: &str) -> Vec<i64> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("c solution "));
    lines.flat_map(str::split_whitespace).map(|it| it.parse().unwrap()).collect()
}

#[test]
fn a_planted_formula_has_its_solution_and_a_uniform_one_need_not() {
    for (variables, seed) in [3, 20, 1000].into_iter().cartesian_product(0..3) {
        let text = formula(variables, 10.0, true).text(seed).unwrap();
        let problem = dimacs(&text, None);
        let numbers = planted(&text).iter().map(|&it| i64::from(it > 0).into()).collect_vec();
        assert_eq!((numbers.len(), problem.statements().len()), (variables, 10 * variables));
        assert!(problem.statements().iter().all(|clause| clause.is_met_by(&numbers)));
        assert!(problem.model().constraints().iter().all(|it| it.variables().len() == 3));
    }
    let uniform = formula(12, 20.0, false).text(0).unwrap();
    assert!(planted(&uniform).is_empty() && solutions(&parse(&uniform)).is_empty());
}

#[test]
fn a_graph_has_its_edges_and_its_planted_colouring() {
    use generate::EdgeCount::{Density, PerVertex};
    let graph = |vertices, edges, planted_colors| {
        generate::Graph { vertices, edges, planted_colors }.text(1)
    };
    for (vertices, edges, count) in [
        (50, None, 115),
        (4, None, 5),
        (30, Some(Density(0.6)), 261),
        (1000, Some(PerVertex(2.0)), 2000),
    ] {
        let text = graph(vertices, edges, Some(3)).unwrap();
        let (problem, colors) = (dimacs(&text, Some(3)), planted(&text));
        assert_eq!(problem.statements().len(), count);
        assert!(colors.iter().all(|color| (1..=3).contains(color)));
        let colors = colors.into_iter().map(Into::into).collect_vec();
        assert!(problem.statements().iter().all(|edge| edge.is_met_by(&colors)));
    }
    assert_eq!(
        dimacs(&graph(9, Some(Density(1.0)), None).unwrap(), Some(3)).statements().len(),
        36
    );
    for (edges, colors) in
        [(Density(1.0), Some(3)), (Density(f64::NAN), None), (PerVertex(-1.0), None)]
    {
        assert!(matches!(graph(9, Some(edges), colors), Err(Error::Usage(_))));
    }
    assert!(matches!(graph(100_000, Some(Density(0.5)), None), Err(Error::Limit(_))));
}

#[test]
fn the_seed_decides_the_formula_and_the_graph() {
    let graph = generate::Graph { vertices: 6, edges: None, planted_colors: Some(2) };
    assert_snapshot!(formula(6, 1.0, true).text(1).unwrap() + &graph.text(1).unwrap());
    let batch =
        |count| generate::files(|seed| formula(6, 1.0, true).text(seed), count, 1, &Unwatched);
    assert_eq!(batch(5).unwrap().iter().unique().count(), 5);
    assert_eq!(batch(5).unwrap()[..2], batch(2).unwrap());
    assert!(matches!(formula(2, 1.0, true).text(0), Err(Error::Usage(_))));
    assert!(matches!(formula(9, 1e300, true).text(0), Err(Error::Limit(_))));
}

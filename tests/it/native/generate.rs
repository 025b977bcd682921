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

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

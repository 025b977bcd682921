//! Hints and conflicts.

use insta::assert_snapshot;
use qcage::advice::{self, Conflict, Hint};

use super::*;

fn hint(puzzle: &Puzzle) -> Option<Hint> {
    advice::hint(puzzle, &solutions(puzzle)[0])
}

fn conflict(text: &str) -> Conflict {
    advice::conflict(&parse(text), &Unwatched).unwrap()
}

#[test]
fn a_hint_is_a_cell_that_is_not_given() {
    assert_snapshot!(hint(&example("2x2")).unwrap(), @"r1c1 is 1");
    assert_eq!(hint(&parse("kenken 1\n1 r1c1")), None);
}

#[test]
fn a_hint_names_a_pieces_edges_by_squares() {
    assert_snapshot!(hint(&example("iq-digits-001")).unwrap());
}

#[test]
fn hints_lead_to_the_solution_a_piece_at_a_time() {
    let mut puzzle = example("iq-digits-120");
    let solution = solutions(&puzzle);
    for _ in 0..9 {
        let Some(Hint::Piece { piece, edges }) = hint(&puzzle) else {
            panic!("no piece was revealed")
        };
        puzzle =
            Puzzle::Digits(puzzle.givens().iter().chain([&Given::Piece(piece, edges)]).collect());
        assert_eq!(solutions(&puzzle), solution);
    }
    assert_eq!(hint(&puzzle), None);
}

#[test]
fn names_a_cage_that_no_digits_satisfy() {
    assert_snapshot!(conflict("kenken 2\n3+ r1c1 r1c2\n4* r2c1 r2c2"), @"no digits satisfy the cage `4* r2c1 r2c2`");
}

#[test]
fn names_an_impossible_cage_that_is_too_large_to_list() {
    let cage = |target| {
        let cells = KenKen::new(32, vec![]).cells().filter(|cell| cell.row == cell.column);
        let cage = Cage {
            target,
            operation: Operation::Shown(Operator::Multiply),
            cells: cells.collect(),
        };
        advice::impossible_cage(&KenKen::new(32, vec![cage]), &Unwatched).unwrap()
    };
    assert!(cage(37 << 40).is_some());
    assert!(cage(31 << 40).is_none());
}

#[test]
fn leaves_out_the_cages_that_play_no_part() {
    let text = "kenken 3\n1 r1c1\n3+ r1c2 r1c3\n6+ r2c1 r2c2 r2c3\n6* r3c1 r3c2 r3c3";
    assert_snapshot!(conflict(text));
}

#[test]
fn tells_a_player_what_to_take_back() {
    assert_snapshot!(conflict(&(example_text("iq-digits-001") + "sum 12 r3c1 S W E N")));
    assert_snapshot!(conflict("iq-digits\nsum 31 r2c2"));
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 1000, ..seeded(40) })]

    #[test]
    fn a_conflict_is_a_smallest_one(puzzle in prop_oneof![any_kenken(), any_digits()]) {
        let (givens, boards) = (puzzle.givens(), candidates(&puzzle));
        let met = |board: &Board| givens.iter().filter(|given| given.is_met_by(board)).collect_vec();
        let met = boards.iter().map(met).collect_vec();
        let conflicts = |subset: &Vec<&Given>| !met.iter().any(|met| subset.iter().all(|given| met.contains(given)));
        let Some(smallest) = givens.iter().powerset().find(conflicts) else {
            return Err(TestCaseError::reject("it has a solution"));
        };
        let found = advice::conflict(&puzzle, &Unwatched).unwrap();
        prop_assert!(conflicts(&found.givens.iter().collect()));
        prop_assert_eq!((found.givens.len(), found.is_smallest), (smallest.len(), true));
    }
}

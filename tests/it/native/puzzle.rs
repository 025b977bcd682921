//! The rules of both puzzles.

use qcage::puzzle::digits::{EDGES, Edge, Edges, Fault, Piece};

use super::*;

/// The edges at points `(y, x)` of the drawing.
fn edges(points: &[(usize, usize)]) -> Edges {
    points.iter().map(|&(y, x)| Edge::at(y, x).unwrap()).collect()
}

fn faults(pieces: &[(u32, Edges)]) -> Vec<Fault> {
    pieces.iter().map(|&(digit, edges)| (Piece(digit), edges)).collect::<digits::Board>().faults()
}

#[test]
fn the_pieces_leave_two_edges_empty() {
    assert_eq!(Piece::all().map(Piece::size).sum::<usize>(), EDGES - 2);
    for piece in Piece::all() {
        assert!(piece.placements().iter().all(|edges| edges.len() == piece.size()));
        assert!(piece.placements().is_sorted_by(|a, b| a < b));
    }
}

#[test]
fn a_piece_must_have_its_shape() {
    let seven = edges(&[(0, 1), (1, 2), (3, 2)]);
    let other_seven = edges(&[(0, 5), (1, 6), (3, 6)]);
    assert_eq!(faults(&[(7, seven)]), []);
    assert_eq!(faults(&[(7, edges(&[(0, 1), (1, 0), (3, 0)]))]), [Fault::Mirrored(Piece(7))]);
    assert_eq!(faults(&[(4, seven)]), [Fault::Misshapen(Piece(4))]);
    assert_eq!(faults(&[(7, seven | other_seven)]), [Fault::Twice(Piece(7), other_seven)]);
}

#[test]
fn pieces_may_touch_at_a_corner_but_not_overlap_or_cross() {
    let (one, seven) = (Piece(1), Piece(7));
    let upright = edges(&[(0, 1), (1, 2), (3, 2)]);
    let beside = edges(&[(2, 3), (3, 2), (3, 4), (4, 3)]);
    assert_eq!(faults(&[(0, beside), (7, edges(&[(5, 4), (4, 5), (4, 7)]))]), []);
    assert_eq!(
        faults(&[(1, edges(&[(3, 2), (5, 2)])), (7, upright)]),
        [Fault::Overlap(one, seven, edges(&[(3, 2)]))]
    );
    let vertex = edges(&[(1, 2), (2, 1), (2, 3), (3, 2)]);
    assert_eq!(
        faults(&[(1, edges(&[(2, 1), (2, 3)])), (7, upright)]),
        [Fault::Crossing(one, seven, vertex)]
    );
}

#[test]
fn a_sum_counts_each_piece_once() {
    let Board::Digits(board) = solutions(&example("iq-digits-073")).remove(0) else { panic!() };
    assert_eq!(
        Clue::read_from(&board, Square { row: 0, column: 4 }).to_string(),
        "sum 14 r1c5 NE S W"
    );
}

#[test]
fn a_grid_must_be_latin_and_meet_its_cages() {
    let is_solved = |clue: &str, rows: [[u32; 3]; 3]| {
        let puzzle =
            parse(&format!("kenken 3\n{clue} r1c1 r1c2 r2c1\nfree r1c3 r2c2 r2c3 r3c1 r3c2 r3c3"));
        puzzle.is_solved_by(&Board::KenKen(Grid { rows: rows.map(Vec::from).into() }))
    };
    let square = [[3, 1, 2], [1, 2, 3], [2, 3, 1]];
    for clue in ["5+", "1-", "3*", "3/", "5?", "3?"] {
        assert!(is_solved(clue, square), "{clue}");
    }
    for clue in ["6+", "2-", "4*", "1/", "1?"] {
        assert!(!is_solved(clue, square), "{clue}");
    }
    assert!(!is_solved("5+", [[3, 1, 2], [1, 2, 3], [3, 2, 1]]));
    assert!(!is_solved("5+", [[3, 1, 2], [1, 3, 3], [2, 2, 1]]));
}

#[test]
fn a_puzzle_is_its_givens() {
    for puzzle in ["6x6", "iq-digits-073"].map(example) {
        assert_eq!(puzzle.with_only(puzzle.givens().iter().rev()), puzzle);
    }
}
